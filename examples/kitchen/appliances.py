"""Things with a plug."""


class Appliance:
    """Anything that draws current."""

    #: Whether current is flowing.
    running: bool = False

    def switch_on(self) -> None:
        """Let the current flow."""
        self.running = True

    def switch_off(self) -> None:
        """Cut the current."""
        self.running = False


class Kettle(Appliance):
    """Heats water.

    Args:
        litres: How much water it starts with.
    """

    def __init__(self, litres: float = 1.5) -> None:
        self.litres = litres  #: How much water is in it.
        self._degrees = 20

    def boil(self, degrees: int = 100) -> float:
        """Heat the water, then call :meth:`~Appliance.switch_off`.

        Args:
            degrees: Where to stop. Green tea wants about ``80``.

        Returns:
            The seconds that it took.

        Example:
            >>> Kettle(litres=1).boil()
            160.0
        """
        self.switch_on()
        seconds = 2.0 * self.litres * (degrees - self._degrees)
        self._degrees = degrees
        self.switch_off()
        return seconds

    def pour(self, litres: float) -> float:
        """Take out some water, and return how much there was to take."""
        poured = min(litres, self.litres)
        self.litres -= poured
        return poured

    def refill(self, litres: float) -> None:
        """Add cold water."""
        self.litres += litres
        self._degrees = 20

    @property
    def hot(self) -> bool:
        """Whether the water would scald."""
        return self._degrees > 50
