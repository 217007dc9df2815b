"""How each directive treats its content."""

import re
from collections.abc import Iterable

from doc_lsp.known_extensions import KNOWN_EXTENSIONS
from doc_lsp.syntax.specs.autodoc import API_DIRECTIVES, FORMER_AUTODOC, SUMMARIES


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


PYTHON_OBJECTS = _names(
    "class exception function decorator data method classmethod staticmethod decoratormethod "
    "attribute property type"
)
# Content that is shown or run as it stands.
LITERAL = _names(
    "code code-block sourcecode parsed-literal raw math literalinclude include doctest testcode testoutput "
    "testsetup testcleanup graphviz graph digraph productionlist toctree index meta csv-table line-block "
    "highlight image unicode date role javadoc-import javaimport"
).union(*(extension.literal for extension in KNOWN_EXTENSIONS.values()))
# Content that is parsed, and that can start on the directive's own line.
PARSED_AT_ONCE = _names(
    "attention caution danger error hint important note tip warning seealso todo compound epigraph "
    "highlights pull-quote header footer glossary hlist acks replace"
)
NO_ARGUMENTS = PARSED_AT_ONCE | _names("autosummary toctree parsed-literal line-block meta")
NO_OPTIONS = _names("epigraph highlights pull-quote header footer acks replace meta")
CARDS = frozenset(name for extension in KNOWN_EXTENSIONS.values() for name in extension.cards)
TITLED_PANELS = CARDS.union(*(extension.titled for extension in KNOWN_EXTENSIONS.values()))
PANELS = TITLED_PANELS.union(*(extension.panels for extension in KNOWN_EXTENSIONS.values()))
# Content that is parsed, after arguments, and that may hold sections.
_SECTIONED = _names("only ifconfig describe object option cmdoption envvar confval")
# Content that is parsed, after arguments.
PARSED = (
    PANELS
    | _SECTIONED
    | _names(
        "admonition container topic sidebar figure table list-table rst-class cssclass rubric "
        "versionadded versionchanged versionremoved deprecated version-added version-changed version-removed "
        "version-deprecated contents centered"
    )
)
_CARD_RULE = re.compile(r"\^{3,}|\+{3,}")


def card_separators(lines: Iterable[tuple[int, str]]) -> list[int]:
    """Return, of a card's numbered lines, the first of nothing but `^` and the last of nothing but `+`."""
    rules = [(number, text[0]) for number, text in lines if _CARD_RULE.fullmatch(text)]
    return [n for n, mark in rules if mark == "^"][:1] + [n for n, mark in rules if mark == "+"][-1:]


def parses_content(kind: str) -> bool:
    """Return whether we know that Sphinx reads directives inside this one."""
    return (
        kind in PARSED
        or kind in PARSED_AT_ONCE
        or (kind in API_DIRECTIVES and kind not in SUMMARIES)
        or kind in FORMER_AUTODOC
        or kind.removeprefix("py:") in PYTHON_OBJECTS
        or kind.startswith(("c:", "cpp:", "java:", "js:", "rst:", "std:"))
    )


def allows_sections(kind: str) -> bool:
    return kind in _SECTIONED or not (kind in PARSED or kind in PARSED_AT_ONCE)
