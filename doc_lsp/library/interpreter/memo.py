"""Remembered answers to questions that can depend on themselves."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from doc_lsp.cancellation import checkpoint

T = TypeVar("T")

_BUDGET = 200_000
_NO_CYCLE = 1 << 30


class TooComplexError(Exception):
    """One lookup needed more work than any real library does."""


class Memo:
    def __init__(self) -> None:
        self._answers: dict[Hashable, Any] = {}
        self._depths: dict[Hashable, int] = {}
        # Answers that rest on an open question, kept until that question is answered.
        self._provisional: dict[Hashable, tuple[Any, int]] = {}
        self._reached = _NO_CYCLE
        self._budget = _BUDGET

    def renew_budget(self, steps: int = _BUDGET) -> None:
        self._budget = steps

    def get(self, key: Hashable, compute: Callable[[], T], on_cycle: T) -> T:
        answer: T
        if key in self._answers:
            answer = self._answers[key]
            return answer
        if key in self._depths or key in self._provisional:
            answer, depth = self._provisional.get(key) or (on_cycle, self._depths[key])
            self._reached = min(self._reached, depth)
            return answer
        checkpoint()
        self._budget -= 1
        if self._budget < 0:
            raise TooComplexError
        depth = self._depths[key] = len(self._depths)
        outer, self._reached = self._reached, _NO_CYCLE
        earlier = len(self._provisional)
        try:
            answer = compute()
        finally:
            del self._depths[key]
            reached = self._reached
            self._reached = min(outer, reached) if reached < depth else outer
            while (reached >= depth or not self._depths) and len(self._provisional) > earlier:
                self._provisional.popitem()
        if reached >= depth:
            self._answers[key] = answer
        else:
            self._provisional[key] = answer, reached
        return answer
