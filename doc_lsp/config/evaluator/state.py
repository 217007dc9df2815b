"""Where the evaluation stands: its scopes, what is certain, and the work that is left."""

import ast
import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from doc_lsp.config.evaluator.values import merged

_MAX_STEPS = 200_000
_MAX_INNER_STEPS = 30_000
_MAX_CALL_DEPTH = 12

Namespace = dict[Any, Any]


class StepLimitError(Exception):
    """The work allowed for a file or a call is spent."""


class UnreachableError(Exception):
    """The next statement is not reached, because of a jump or an exception."""


@dataclass(eq=False, slots=True)
class ConfModule:
    path: Path
    package: str
    """Where its relative imports start."""
    names: Namespace
    lines: list[str]
    is_own: bool
    """Whether it counts as a part of conf.py, and is not just a module that conf.py takes a value from."""
    is_parsed: bool = True
    relevant: set[ast.stmt] = field(default_factory=set)
    functions: list["ConfFunction"] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Jump:
    """A `return`, `break` or `continue` that may have been taken."""

    kind: type[ast.stmt]
    names: Namespace
    value: Any = None


@dataclass(eq=False, slots=True)
class ConfFrame:
    module: ConfModule
    names: Namespace
    outer: tuple[Namespace, ...] = ()
    is_relevant: bool = False
    """Whether a setting depends on all that happens in it."""
    global_names: set[str] = field(default_factory=set)
    jumps: list[Jump] = field(default_factory=list)

    def take_jumps(self, kind: type[ast.stmt], start: int = 0) -> list[Jump]:
        taken = [jump for jump in self.jumps[start:] if jump.kind is kind]
        self.jumps[start:] = [jump for jump in self.jumps[start:] if jump.kind is not kind]
        return taken


@dataclass(eq=False, slots=True)
class ConfFunction:
    node: ast.FunctionDef | ast.Lambda
    frame: ConfFrame
    """Where it was defined."""
    defaults: dict[str, Any]
    was_called: bool = False


class State:
    def __init__(self, conf: ConfModule) -> None:
        self._frames = [ConfFrame(conf, conf.names)]
        self._open_branches = 0
        self._steps, self._limit = 0, _MAX_STEPS
        self.is_relevant = False
        """Whether a setting depends on the current statement."""

    @property
    def frame(self) -> ConfFrame:
        return self._frames[-1]

    @property
    def is_certain(self) -> bool:
        """Return whether every build gets here."""
        return not self._open_branches and not any(frame.jumps for frame in self._frames)

    def spend(self, steps: int = 1) -> None:
        self._steps += steps
        if self._steps > self._limit:
            raise StepLimitError

    @contextlib.contextmanager
    def inside(self, frame: ConfFrame) -> Iterator[None]:
        """Enter a call or a module, which gets only a share of the work that is left."""
        if len(self._frames) > _MAX_CALL_DEPTH:
            raise StepLimitError
        outer = self._limit, self.is_relevant
        self._limit = min(self._limit, self._steps + _MAX_INNER_STEPS)
        self._frames.append(frame)
        try:
            yield
        finally:
            self._frames.pop()
            self._limit, self.is_relevant = outer

    @contextlib.contextmanager
    def uncertain(self, is_uncertain: bool = True) -> Iterator[None]:
        self._open_branches += is_uncertain
        try:
            yield
        finally:
            self._open_branches -= is_uncertain

    @contextlib.contextmanager
    def afresh(self) -> Iterator[None]:
        """Run a module, whose own statements are certain however uncertain its import is."""
        outer = self._open_branches, [frame.jumps for frame in self._frames]
        self._open_branches = 0
        for frame in self._frames:
            frame.jumps = []
        try:
            yield
        finally:
            self._open_branches = outer[0]
            for frame, jumps in zip(self._frames, outer[1], strict=True):
                frame.jumps = jumps

    def snapshot(self) -> Namespace:
        self.spend(len(self.frame.names) // 20)
        return dict(self.frame.names)

    def ending_of(self, run: Callable[[], object]) -> list[Namespace]:
        """Return the names as they are after some code, or nothing if it never gets to its end."""
        try:
            run()
        except UnreachableError:
            return []
        return [self.snapshot()]

    def resume(self, endings: list[Namespace]) -> None:
        """Go on from any one of several points."""
        if not endings:
            raise UnreachableError
        self.spend(sum(map(len, endings)) // 10)
        names = merged(endings) if len(endings) > 1 else endings[0]
        self.frame.names.clear()
        self.frame.names.update(names)

    def branch(self, *ways: Callable[[], object]) -> None:
        """Run several pieces of code, of which a build runs one."""
        start, endings = self.snapshot(), []
        with self.uncertain():
            for way in ways:
                self.resume([start])
                endings += self.ending_of(way)
        self.resume(endings)
