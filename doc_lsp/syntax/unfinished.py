"""The role or Markdown link that is being typed at a position, which is not valid markup yet."""

import re
from dataclasses import dataclass

from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.nodes import Directive
from doc_lsp.syntax.rst.inline import tokens
from doc_lsp.syntax.tokens import Inline, title_end
from doc_lsp.text import Position, Span, match_end

_REST_OF_TARGET = re.compile(r"[^`<>]*+(?<![\s:])(?=>?`(?![^\W_]))")
_OPEN_MYST_ROLE = re.compile(r"(?<!\\)\{([\w+:-]+)\}`([^`]*)\Z")
_DESTINATION = r"[^\s()<>]*"
_OPEN_LINK = re.compile(
    r"(?:(?:(?P<image>!\[[^\[\]]*)?\]\(|(?P<definition>^[\s>]*\[[^\]^]+\]: +))<?|<(?=(?:project|path|inv):))"
    rf"(?P<typed>{_DESTINATION})$"
)
_REST_OF_WORD = re.compile(r"(?:[\w/-]|\.(?=\w))*")


@dataclass(frozen=True, slots=True)
class Surroundings:
    """The paragraph around a cursor."""

    before: str
    after: str
    parent: Directive | None
    dialect: Dialect


@dataclass(frozen=True, slots=True)
class OpenLink:
    typed: str
    """The destination up to the cursor."""
    span: Span
    """The whole destination."""
    is_image: bool


@dataclass(frozen=True, slots=True)
class OpenRole:
    kind: str
    """Empty for the default role."""
    typed: str
    """The target up to the cursor, with any `~`, `.` or `!`."""
    span: Span
    """The whole target, as far as it is on this line."""
    has_title: bool
    closed: bool
    parent: Directive | None


def prose_at(lines: list[str], markup: Markup, position: Position) -> Surroundings | None:
    """Return the paragraph around the cursor, or None in comments, code and inline literals."""
    row, column = position
    starts = [
        (word.column, index, prose)
        for prose in markup.prose
        if prose.phrase.words[0].line <= row <= prose.phrase.words[-1].line
        for index, word in enumerate(prose.phrase.words)
        if word.line == row and word.column <= column and word.text
    ]
    if not starts:
        return None
    start, index, prose = max(starts, key=lambda found: found[0])
    words = [word.text for word in prose.phrase.words]
    before = "\n".join([*words[:index], lines[row][start:column]])
    after = "\n".join([words[index][column - start :], *words[index + 1 :]])
    is_myst = prose.dialect is Dialect.MYST
    for token in prose.tokens if is_myst else tokens(f"{before}x{after}"):
        if token.kind is Inline.LITERAL and token.content[0] <= len(before) < token.content[1] + is_myst:
            return None
    return Surroundings(before, after, prose.parent, prose.dialect)


def open_link(lines: list[str], markup: Markup, position: Position) -> OpenLink | None:
    row, column = position
    before = lines[row][max(column - 1_000, 0) : column]
    if markup.dialect_at(row) is not Dialect.MYST or not (match := _OPEN_LINK.search(before)):
        return None
    if markup.is_inert(row) or not (match["definition"] or prose_at(lines, markup, position)):
        return None
    span = Span.on_line(row, column - len(match["typed"]), match_end(_DESTINATION, lines[row], column))
    return OpenLink(match["typed"], span, bool(match["image"]))


def _unclosed_role(around: Surroundings) -> tuple[str, str] | None:
    """Return the name of the role that is open at the cursor, and what it holds so far."""
    if around.dialect is Dialect.MYST:
        match = _OPEN_MYST_ROLE.search(around.before[-2_000:])
        return (match[1], match[2]) if match else None
    # Close the role at the cursor, and see what that gives.
    text = around.before + "x`"
    token = next((token for token in tokens(text) if token.whole[1] == len(text)), None)
    if token is None or token.kind is not Inline.INTERPRETED:
        return None
    return text[slice(*token.role)] if token.role else "", around.before[token.content[0] :]


def open_role(lines: list[str], markup: Markup, position: Position) -> OpenRole | None:
    around = prose_at(lines, markup, position)
    if around is None or not (unclosed := _unclosed_role(around)):
        return None
    name, typed = unclosed
    bracket = title_end(typed + ">")
    typed = typed[bracket + 1 :] if bracket else typed
    after = around.after.partition("\n")[0]
    closing = _REST_OF_TARGET.match(after)
    is_link = closing and after[closing.end() :].lstrip(">").startswith("`_")
    # A backquote inside means that this role was closed, if wrongly, before the cursor.
    if is_link or "`" in typed or (bracket and ">" in typed):
        return None
    rest = closing.end() if closing else match_end(_REST_OF_WORD, after, 0)
    start = position.column - len(typed.rpartition("\n")[2])
    span = Span.on_line(position.line, start, position.column + rest)
    return OpenRole(name.lower(), typed, span, bool(bracket), bool(closing), around.parent)
