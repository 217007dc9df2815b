"""The records in which every provider answers the editor, whatever kind of name it knows about."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from pathlib import Path

from doc_lsp.symbols import Kind, Location
from doc_lsp.text import Edit, Span


class Syntax(Enum):
    """What a name stands for, if not for an object of an API."""

    DIRECTIVE = auto()
    ROLE = auto()
    OPTION = auto()
    CHOICE = auto()
    SECTION = auto()
    LABEL = auto()
    DOCUMENT = auto()
    TERM = auto()
    SUBSTITUTION = auto()
    FILE = auto()
    FOLDER = auto()


@dataclass(frozen=True, slots=True)
class CompletionItem:
    label: str
    kind: Kind | Syntax
    edit: Edit
    """Plain text. Its span is on the cursor's line and holds the cursor."""
    documentation: str = ""
    """Markdown."""
    detail: str = ""
    """A few words to show beside the label."""
    snippet: str = ""
    """The edit's text with tab stops, for editors that take them. A tab is one step of indentation."""
    filter_text: str = ""
    """What the typed letters are matched against, if not the label."""
    describe: Callable[[bool], str] | None = None
    """Documentation that is too costly to make for every item. Its argument asks for Markdown."""


@dataclass(frozen=True, slots=True)
class Completions:
    items: tuple[CompletionItem, ...] = ()
    """Best first."""
    incomplete: bool = False


@dataclass(frozen=True, slots=True)
class Hover:
    text: str
    span: Span


@dataclass(frozen=True, slots=True)
class WorkspaceSymbol:
    """Something that a search of the workspace by name can find."""

    name: str
    kind: Kind | Syntax
    location: Location
    container: str = ""


@dataclass(frozen=True, slots=True)
class Reference:
    location: Location
    defines: bool = False


@dataclass(frozen=True, slots=True)
class DocumentLink:
    span: Span
    target: Path | str
    """A file or a web address."""


def snippet_text(name: str) -> str:
    """Return a name with nothing left in it that an editor would take for a tab stop."""
    return re.sub(r"[\\$}]", r"\\\g<0>", name)


def without_repeats(items: Iterable[CompletionItem]) -> Iterator[CompletionItem]:
    """Yield the first item of each label."""
    seen = set()
    for item in items:
        if item.label not in seen:
            seen.add(item.label)
            yield item


def matches(typed: str, name: str) -> bool:
    """Return whether a name holds the typed letters in order, which is how editors filter."""
    return _in_order(typed).match(name.lower()) is not None


@lru_cache(maxsize=8)
def _in_order(typed: str) -> re.Pattern[str]:
    return re.compile("".join(f"[^{letter}]*+{letter}" for letter in map(re.escape, typed.lower()[:200])))
