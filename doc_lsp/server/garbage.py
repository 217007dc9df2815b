"""Python's cycle collector, whose pauses would otherwise fall between a keystroke and its answer."""

import gc
import sys

_GROWTH_WORTH_A_PAUSE = 1.3
_EDITS_WITHOUT_A_LULL = 250
_NEVER = 1 << 30


class Garbage:
    def __init__(self) -> None:
        self._live_blocks = self._edits = 0
        # Parsing makes objects by the million. Each is scanned once, in a small lot, until `collect`.
        gc.freeze()
        gc.set_threshold(5_000, _NEVER, _NEVER)
        gc.enable()

    def edited(self) -> None:
        self._edits += 1
        if self._edits >= _EDITS_WITHOUT_A_LULL:
            self.collect()

    def collect(self) -> None:
        """Collect, in an idle moment, what changes to the library have left behind."""
        self._edits = 0
        if self._live_blocks:
            if sys.getallocatedblocks() < self._live_blocks * _GROWTH_WORTH_A_PAUSE:
                return
            gc.collect()
        self._live_blocks = sys.getallocatedblocks()
