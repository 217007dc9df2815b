"""Remembered answers to questions that can depend on themselves."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from doc_lsp.cancellation import checkpoint
from doc_lsp.dependencies import Tracker

T = TypeVar("T")

_BUDGET = 200_000
_NO_CYCLE = 1 << 30


class TooComplexError(Exception):
    """One lookup needed more work than any real library does."""


class Memo:
    """Each answer is kept with the facts that it rests on, and hands them on."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self._answers: dict[Hashable, tuple[Any, int]] = {}
        self._depths: dict[Hashable, int] = {}
        # Answers that rest on an open question, kept until that question is answered.
        self._provisional: dict[Hashable, tuple[Any, int, int]] = {}
        self._reached = _NO_CYCLE
        self._budget = _BUDGET

    def renew_budget(self, steps: int = _BUDGET) -> None:
        self._budget = steps

    def get(self, key: Hashable, compute: Callable[[], T], on_cycle: T) -> T:
        answer: T
        tracker, depths = self._tracker, self._depths
        if known := self._answers.get(key):
            answer, facts = known
            if facts:
                tracker.facts |= facts
            return answer
        if key in depths or (self._provisional and key in self._provisional):
            answer, facts, depth = self._provisional.get(key) or (on_cycle, 0, depths[key])
            tracker.facts |= facts
            self._reached = min(self._reached, depth)
            return answer
        checkpoint()
        self._budget -= 1
        if self._budget < 0:
            raise TooComplexError
        depth = depths[key] = len(depths)
        outer, self._reached = self._reached, _NO_CYCLE
        outer_facts, tracker.facts = tracker.facts, 0
        earlier = len(self._provisional)
        try:
            answer = compute()
        finally:
            depths.popitem()
            facts, reached = tracker.facts, self._reached
            tracker.facts = outer_facts | facts if facts else outer_facts
            self._reached = min(outer, reached) if reached < depth else outer
            while (reached >= depth or not depths) and len(self._provisional) > earlier:
                self._provisional.popitem()
        if reached >= depth:
            self._answers[key] = answer, facts and tracker.shared(facts)
        else:
            self._provisional[key] = answer, facts, reached
        return answer
