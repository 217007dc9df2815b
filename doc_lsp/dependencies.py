"""What an answer rests on, and whether that still holds.

A *fact* is something about Python source, such as the body of one function. It stays the same for as long
as a `Project` lives, and one answer can rest on thousands, so each is a bit in an integer. A *question* is
about pages or the index, whose answers change as the user types and as the index fills. It is put again, in
its turn, to see whether it gets the same answer.

Whoever remembers an answer must hand on what it rests on to each later caller, as `Answers` does.
"""

import contextlib
import functools
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar, cast

from doc_lsp.plain_data import digest

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)
F = TypeVar("F", bound=Callable[..., Any])

UNREPEATABLE = 1
"""The bit of a fact that never holds, for work that rests on an import, a fault or the like."""
HURRIED = 2
"""The same for work that could not wait, and that is to be done again when the background has caught up."""
NEVER_HOLD = UNREPEATABLE | HURRIED

Call = tuple[str, str, tuple[Any, ...]]
"""A fact or question: the class of its subject, its name, and its other arguments."""
Asked = tuple[Call, str]
"""A question, and the digest of its answer."""


class Dependencies(NamedTuple):
    facts: int = 0
    questions: tuple[Asked, ...] = ()

    def files(self, asked: Callable[..., object]) -> set[Path]:
        """Return the paths that one kind of question was asked about."""
        calls = (call for call, _ in self.questions if _FUNCTIONS.get(call[1]) is asked)
        return {each for call in calls for each in call[2] if isinstance(each, Path)}


class Fact(NamedTuple):
    call: Call
    digest: str
    basis: int
    """The facts that it follows from. While those hold, so does this one. Zero if it must be looked at."""


_Essence = Callable[[Any], object]
_FUNCTIONS: dict[str, Callable[..., object]] = {}


class Tracker:
    """The dependencies of the work under way in one project. One that is not `is_on` notes nothing."""

    def __init__(self, is_on: bool = True) -> None:
        self.is_on = is_on
        self.facts = 0
        self.table: list[Fact | None] = [None, None]
        """Each fact, at the number of its bit."""
        self._questions: dict[Asked, None] | None = None
        self._numbers: dict[Call, int] = {}
        self._free: list[int] = []
        self.renew()

    def renew(self) -> None:
        """Take no fact for granted any more. All that was worked out with this tracker must be dropped."""
        self._subjects: dict[str, object] = {}
        self._values: dict[Call, tuple[Any, int]] = {}
        self._last_answers: dict[Call, tuple[object, str]] = {}
        self._shared: dict[int, int] = {}
        self._held, self.failed = 0, NEVER_HOLD

    def attach(self, subject: object) -> None:
        """Name the object whose facts and questions are meant, when they are to be checked."""
        self._subjects[type(subject).__name__] = subject

    def adopt(self, table: list[Fact | None]) -> None:
        self.table = table
        self._numbers = {fact.call: number for number, fact in enumerate(table) if fact}
        self._free = [number for number, fact in enumerate(table) if number > 1 and not fact][::-1]

    def release_failed(self) -> None:
        """Free the numbers of the facts that have failed. Nothing that rests on one may be kept."""
        bits = bin(self.failed)[:1:-1].ljust(len(self.table), "0")
        kept = (fact if bit == "0" else None for fact, bit in zip(self.table, bits, strict=True))
        self.adopt([f._replace(basis=0) if f and f.basis & self.failed else f for f in kept])
        self.failed = NEVER_HOLD

    def shared(self, facts: int) -> int:
        """Return one object for equal sets of facts, since a million answers may have a thousand sets."""
        return self._shared.setdefault(facts, facts)

    def add(self, dependencies: Dependencies) -> None:
        self.facts |= dependencies.facts
        if dependencies.questions and self._questions is not None:
            self._questions.update(dict.fromkeys(dependencies.questions))

    def spoil(self) -> None:
        """Note that the work under way might come out differently another time."""
        self.facts |= UNREPEATABLE

    def hurry(self) -> None:
        self.facts |= HURRIED

    def trace(self, compute: Callable[[], T]) -> tuple[T, Dependencies]:
        """Return a value with what it rests on. The work under way rests on that too."""
        outer, questions = (self.facts, self._questions), dict[Asked, None]()
        self.facts, self._questions = 0, questions
        try:
            value = compute()
        finally:
            found = Dependencies(self.shared(self.facts), tuple(questions))
            self.facts, self._questions = outer
            self.add(found)
        return value, found

    def holds(self, dependencies: Dependencies) -> bool:
        return self._facts_hold(dependencies.facts) and all(map(self._is_answered_so, dependencies.questions))

    def _facts_hold(self, facts: int) -> bool:
        while not facts & self.failed and (rest := facts & ~self._held):
            bit = rest & -rest
            fact = self.table[bit.bit_length() - 1]
            if fact and fact.basis and self._facts_hold(fact.basis):
                self._held |= bit
            elif fact:
                self._repeat(fact.call)
            if not self._held & bit:
                self.failed |= bit
        return not facts & self.failed

    def _is_answered_so(self, asked: Asked) -> bool:
        return asked in self._repeat(asked[0])

    def _repeat(self, call: Call) -> dict[Asked, None]:
        (cls, name, arguments), outer, questions = call, (self.facts, self._questions), dict[Asked, None]()
        subject, function = self._subjects.get(cls), _FUNCTIONS.get(name)
        self._questions = questions
        try:
            # An error is an answer too, and has been noted as one.
            with contextlib.suppress(Exception):
                if subject and function:
                    function(subject, *arguments)
        finally:
            self.facts, self._questions = outer
        return questions

    def fact(self, call: Call, function: Callable[..., T], subject: object, essence: _Essence | None) -> T:
        if (known := self._values.get(call)) is None:
            outer, self.facts = self.facts, 0
            try:
                value = function(subject, *call[2])
                basis = self.shared(self.facts)
            finally:
                self.facts = outer
            noted = self.is_on and Fact(call, digest(essence(value) if essence else value), basis)
            known = self._values[call] = value, self._number(noted) if noted else 0
        if known[1]:
            self.facts |= 1 << known[1]
        return cast(T, known[0])

    def _number(self, fact: Fact) -> int:
        number = self._numbers.get(fact.call, 0)
        if (old := self.table[number]) and old.digest != fact.digest:
            self.failed |= 1 << number
        if self.failed >> number & 1:
            if not self._free:
                self._free.append(len(self.table))
                self.table.append(None)
            number = self._numbers[fact.call] = self._free.pop()
        self.table[number] = fact
        self._held |= 1 << number
        return number

    def question(
        self, call: Call, function: Callable[..., T], subject: object, essence: _Essence | None
    ) -> T:
        facts, questions = self.facts, self._questions if self.is_on else None
        outer, self._questions = self._questions, None
        try:
            value = function(subject, *call[2])
        except Exception as error:
            if questions is not None:
                questions[call, digest(repr(error))] = None
            raise
        finally:
            self.facts, self._questions = facts, outer
        if questions is not None:
            # A long answer tends to be the same many times over, and comparing is cheaper than a digest.
            last = self._last_answers.get(call)
            if last is None or not (last[0] is value or last[0] == value):
                last = self._last_answers[call] = value, digest(essence(value) if essence else value)
            questions[call, last[1]] = None
        return value


def fact(function: F) -> F:
    """Remember a function's answers, and make each a fact. It must ask no question.

    Its first argument has a tracker, and is attached to it. The others are plain data, given by position.
    """
    return _noted(function, Tracker.fact, None)


def question(function: F) -> F:
    """Let callers rest on a function's answer, which nobody may change, and not on what it reads.

    It takes arguments as a fact does.
    """
    return _noted(function, Tracker.question, None)


def fact_by(essence: _Essence) -> Callable[[F], F]:
    """Do as `fact` does, where callers rest on only some of the answer."""
    return lambda function: _noted(function, Tracker.fact, essence)


def question_by(essence: _Essence) -> Callable[[F], F]:
    return lambda function: _noted(function, Tracker.question, essence)


def _noted(function: F, note: Callable[..., object], essence: _Essence | None) -> F:
    name = f"{function.__module__.rpartition('.')[2]}.{function.__name__}"
    assert name not in _FUNCTIONS

    @functools.wraps(function)
    def ask(subject: Any, *arguments: object) -> object:
        return note(subject.tracker, (type(subject).__name__, name, arguments), function, subject, essence)

    _FUNCTIONS[name] = ask
    return cast(F, ask)


class Answers(Generic[K, T]):
    """Remembered answers, each of which hands on what it rests on."""

    def __init__(self, tracker: Tracker) -> None:
        self._tracker = tracker
        self.known: dict[K, tuple[T, Dependencies]] = {}

    def get(self, key: K, compute: Callable[[], T]) -> T:
        if (known := self.known.get(key)) is None:
            known = self.known[key] = self._tracker.trace(compute)
        else:
            self._tracker.add(known[1])
        return known[0]
