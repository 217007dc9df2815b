"""What is being typed at a position."""

import re
from dataclasses import dataclass

from doc_lsp.page.page import Page
from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.nodes import Directive, Option
from doc_lsp.syntax.specs.autodoc import API_DIRECTIVES
from doc_lsp.syntax.specs.content import PARSED_AT_ONCE
from doc_lsp.syntax.unfinished import open_role, prose_at
from doc_lsp.text import Position, Span, match_end

_NAME = r"[\w+.-]*+(?::[\w+.-]++)*+"
_DIRECTIVE_NAME = re.compile(
    rf"\s*(?:(?:[-*+]|[\d#]+[.)]) +)*\.\.\s+(?P<substitution>\|[^|]+\|\s+)?(?!_)(?P<name>{_NAME}:?)$"
)
_ROLE_NAME = re.compile(rf"(?<![^\s(\[{{<'\"/-]):(?!:)({_NAME}:?)$")
_FENCE_NAME = re.compile(
    rf"[\s>]*(?:(?:[-*+]|\d+[.)]) +)*(?P<fence>`{{3,}}|~{{3,}}|:{{3,}}) *\{{(?P<name>{_NAME}:?)$"
)
_MYST_ROLE_NAME = re.compile(rf"(?<![{{\\])\{{({_NAME}:?)$")
_OPTION_NAME = re.compile(r"\s+:([\w-]*)$")
_MYST_OPTION_NAME = re.compile(r"[\s>]*:([\w-]*)$")
_ITEM = re.compile(r"(?<=[\s,+])\w*$")
_FILE_NAME = re.compile(r"(?<=\s)\S*$")
_FIRST_WORD = re.compile(r"\s+(\S*)")
_DOTTED = re.compile(r"(?:([\w.]+)::)?([\w.]*)$")


@dataclass(frozen=True, slots=True)
class CompletionContext:
    typed: str
    """The part of the word that is before the cursor."""
    span: Span
    """The whole word."""


@dataclass(frozen=True, slots=True)
class DirectiveContext(CompletionContext):
    in_substitution: bool


@dataclass(frozen=True, slots=True)
class FenceContext(CompletionContext):
    """The name of a MyST directive."""

    fence: str


@dataclass(frozen=True, slots=True)
class RoleContext(CompletionContext):
    pass


@dataclass(frozen=True, slots=True)
class ArgumentContext(CompletionContext):
    """The first word after a directive that names no Python object."""

    directive: Directive


@dataclass(frozen=True, slots=True)
class OptionNameContext(CompletionContext):
    directive: Directive
    may_be_role: bool


@dataclass(frozen=True, slots=True)
class OptionValueContext(CompletionContext):
    directive: Directive
    option: Option


@dataclass(frozen=True, slots=True)
class ApiNameContext(CompletionContext):
    directive: Directive
    before: tuple[str, ...]
    """The components that are already written."""
    module_length: int


def completion_context(page: Page, position: Position) -> CompletionContext | None:
    row, column = position
    markup = page.own.markup
    if row >= len(page.lines):
        return None
    line = page.lines[row]
    before = line[:column]

    def word(start: int, letters: str = r"\w*") -> tuple[str, Span]:
        return line[start:column], Span.on_line(row, start, match_end(letters, line, column))

    directive, is_myst = markup.directive_at(position), markup.dialect_at(row) is Dialect.MYST
    if directive and _in_options(page, directive, row):
        if name := (_MYST_OPTION_NAME if is_myst else _OPTION_NAME).match(before):
            may_be_role = (
                directive.kind in PARSED_AT_ONCE and directive.marker.line == row - 1 and not is_myst
            )
            return OptionNameContext(*word(name.start(1), r"[\w-]*"), directive, may_be_role)
        option = next((o for o in reversed(directive.options) if o.name.span.end < position), None)
        pattern = _FILE_NAME if option and option.name.text == "template" else _ITEM
        if option and option.lines[-1].line >= row and (item := pattern.search(before[-200:])):
            return OptionValueContext(*word(column - len(item[0])), directive, option)
    if markup.is_inert(row):
        return None
    if is_myst and (name := _FENCE_NAME.match(before)):
        has_colons = markup.myst is not None and markup.myst.settings.may_enable("colon_fence")
        is_fence = has_colons or name["fence"][0] != ":"
        return FenceContext(*word(name.start("name"), _NAME), name["fence"]) if is_fence else None
    if not is_myst and (name := _DIRECTIVE_NAME.match(before)):
        return DirectiveContext(*word(name.start("name"), _NAME), bool(name["substitution"]))
    role_name = _MYST_ROLE_NAME if is_myst else _ROLE_NAME
    if (name := role_name.search(before, max(column - 200, 0))) and _is_prose(page, position):
        return RoleContext(*word(name.start(1), _NAME))
    if directive is None or any(o.name.line <= row <= o.lines[-1].line for o in directive.options):
        return None
    marker = directive.marker
    if directive.kind not in API_DIRECTIVES:
        first = _FIRST_WORD.fullmatch(before, marker.span.end.column) if row == marker.line else None
        return ArgumentContext(*word(first.start(1), r"\S*"), directive) if first else None

    start = _name_start(directive, row, before)
    text = before[start:].lstrip()
    dotted = _DOTTED.match(text.removeprefix("~") if directive.kind == "autosummary" else text)
    if start is None or column < start or dotted is None:
        return None
    module = dotted[1].split(".") if dotted[1] else []
    *written, last = dotted[2].split(".")
    return ApiNameContext(*word(column - len(last)), directive, (*module, *written), len(module))


def _in_options(page: Page, directive: Directive, row: int) -> bool:
    """Return whether a line is below the directive's own, with no blank line between."""
    above = range(directive.marker.line, row)
    if directive.dialect is Dialect.MYST and not all(
        page.lines[i].lstrip(" \t>")[:1] == ":" for i in above[1:]
    ):
        return False
    return bool(above) and all(page.lines[index].strip() for index in above)


def _is_prose(page: Page, position: Position) -> bool:
    markup, lines = page.own.markup, page.lines
    return prose_at(lines, markup, position) is not None and open_role(lines, markup, position) is None


def _name_start(directive: Directive, row: int, before: str) -> int | None:
    """Return the column from which this line can hold an entry or the directive's argument."""
    marker = directive.marker
    if row == marker.line:
        return marker.span.end.column + 1
    argument_is_below = row == marker.line + 1 and all(
        word.line > marker.line for word in directive.arguments
    )
    if directive.kind != "autosummary" and not (argument_is_below and directive.dialect is Dialect.RST):
        return None
    # In a table's cell, other cells come first on the line.
    start = next((entry.line.column for entry in directive.entries if entry.line.line == row), None)
    return start if start is not None else 0 if len(before.expandtabs()) > marker.column else None
