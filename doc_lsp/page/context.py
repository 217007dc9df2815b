"""A name in a page, with the context in which Sphinx reads it."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from doc_lsp.library.queries import ENTRY, Dotted, Query
from doc_lsp.symbols import Location
from doc_lsp.syntax.arguments import argument_components, components
from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.nodes import Directive, Entry, Phrase
from doc_lsp.syntax.specs.types import DOMAIN_NAMES
from doc_lsp.text import Position, Word, split_lines


@dataclass(eq=False)
class PageFile:
    """A page, or a file that it includes."""

    path: Path
    text: str
    markup: Markup
    inclusion: Directive | None = None
    """The directive that includes it."""
    contexts: list[Context] = field(default_factory=list)

    def context_at(self, position: Position) -> Context:
        return self.contexts[max(bisect_right(self.contexts, position, key=lambda c: c.start) - 1, 0)]

    def program_at(self, position: Position) -> str:
        """Return the program to which an option belongs here, as far as this file tells."""
        count = bisect_right(self._programs, position, key=lambda word: word.span.start)
        name = self._programs[count - 1].text if count else "None"
        return "" if name == "None" else "-".join(name.split())

    @cached_property
    def _programs(self) -> list[Word]:
        directives = self.markup.directives
        return [d.argument for d in directives if d.kind in ("program", "std:program") and d.argument]

    def location(self, written: Word | Phrase) -> Location:
        return Location(self.path, written.span)

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    @cached_property
    def used_substitutions(self) -> set[Directive]:
        used = {use.name.value.lower() for use in self.markup.substitution_uses}
        return {other.directive for other in self.markup.substitutions if other.name.text.lower() in used}


@dataclass(frozen=True, slots=True)
class Scope:
    module: Dotted = ()
    cls: Dotted = ()
    sure: bool = True
    """False after something that may have changed the module in a way that we cannot tell."""
    broken: ObjectName | None = None
    """The directive that was meant to set the module or class, if its own name is wrong."""
    intended: Scope | None = None
    """What the scope would be with that name mended."""
    owner: str = ""
    """In a Python file, the class or function at the top of the module that holds the text."""

    def query(self, directive: str, name: Dotted, module_length: int = 0) -> Query:
        return Query(directive, name, self.module, self.cls, module_length)

    @property
    def prefixes(self) -> list[Dotted]:
        """Return what a name may be relative to, innermost first."""
        return self.query(ENTRY, ()).prefixes


class Default(NamedTuple):
    """The default domain, or the default role."""

    name: str
    sure: bool = True
    """False if it is only the likeliest, since conf.py or an including page may set another."""


class Context(NamedTuple):
    """What decides the meaning of a directive or role, from one position on."""

    start: Position
    scope: Scope
    domain: Default
    role: Default

    @property
    def domains(self) -> tuple[str, ...]:
        """Return the domains that a name without a prefix may be in, the likeliest first."""
        return (self.domain.name,) if self.domain.sure else (self.domain.name, *DOMAIN_NAMES)


@dataclass(eq=False, slots=True)
class ObjectName:
    file: PageFile
    directive: Directive
    word: Word
    query: Query
    scope: Scope
    entry: Entry | None = None
    checked: bool = True
    """False where Sphinx says nothing about a wrong name, or may never read it."""

    @property
    def components(self) -> list[Word]:
        """Return where each part of the query's name stands."""
        if len(self.query.name) == 1:
            return [self.word]
        return argument_components(self.word) if self.query.module_length else components(self.word)

    def component_at(self, position: Position) -> int:
        return next(
            (i for i, word in enumerate(self.components) if position <= word.span.end),
            len(self.components) - 1,
        )
