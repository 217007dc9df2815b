"""Things to make."""

from kitchen.appliances import Kettle


def steep(leaves: str) -> int:
    """The minutes that these leaves need."""
    return 2 if leaves == "green" else 4


def brew(kettle: Kettle, leaves: str = "black") -> str:
    """Make a cup of tea.

    Parameters
    ----------
    kettle : Kettle
        It must hold at least a quarter of a litre.
    leaves : str, optional
        The kind of tea. See :func:`steep`.
    """
    kettle.boil()
    kettle.pour(0.25)
    return f"{leaves} tea, in {steep(leaves)} minutes"
