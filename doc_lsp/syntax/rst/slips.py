"""Markup with one thing wrong, which docutils takes for plain text without a word."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from doc_lsp.syntax.nodes import Phrase, Prose
from doc_lsp.syntax.rst.inline import tokens
from doc_lsp.syntax.tokens import Inline, Token, masked
from doc_lsp.text import Edit

LINK_ROLE = r"(?:py:|std:)?(?:ref|doc|func|meth|class|mod|attr|exc|term|obj|data|numref|download)"
_NAME = r"[a-z][\w+-]{0,30}+(?::[a-z][\w+-]{0,30}+){0,3}"
_MAX_NAME = 130
_BEFORE_BACKQUOTE = re.compile(rf"(?P<lead>[:;]?)(?P<name>{_NAME})(?P<colons>::?)(?P<gap>\s*)\Z", re.ASCII)
_OPENING = r"(?<![^\s(\[\"'/-])"
_IN_PLAIN_TEXT = {
    "A role needs a colon after its name.": rf":(?P<name>{_NAME})[;.]?`(?P<text>[^`\s][^`]{{0,300}})`",
    "A role takes backquotes.": (
        rf":(?P<name>{_NAME}):['\"\u2018\u201c\u00b4]"
        r"(?P<text>[^`'\"\u2019\u201d\u00b4]{1,300})[`'\"\u2019\u201d\u00b4]"
    ),
    "A role has no space after its backquote.": rf":(?P<name>{_NAME}):` +(?P<text>[^`\s][^`]{{0,300}})`",
    "A role needs backquotes around its text.": (
        rf":(?P<name>{LINK_ROLE}):(?P<text>[~.]?[A-Za-z_/](?:[\w./-]{{0,300}}\w)?)(?:`|(?![\w:`]))"
    ),
}
_PLAIN_PATTERNS = {message: re.compile(_OPENING + pattern) for message, pattern in _IN_PLAIN_TEXT.items()}
_MAY_BE_ROLE = re.compile(r":[a-z]")
_ADDRESS = re.compile(r"(?:\A|\s)<(?:https?://|ftp://|mailto:)[^<>]+>\Z")
_MARKDOWN_LINK = re.compile(
    r"(?<![\w\0\])])(?P<image>!?)\[(?P<title>[^\[\]]{1,300})\]"
    r"\((?P<address>https?://(?:[^\s()]|\([^\s()]*\)){1,1000}|[\w./-]{1,300}\.(?:md|rst|html)(?:#[\w-]+)?)\)"
)
_RUNS_ON = re.compile(r"[^\s`\0](``)[^\W_].*\s``[^\s`]", re.DOTALL)


class TextSlip(NamedTuple):
    phrase: Phrase
    message: str
    edits: tuple[Edit, ...] = ()


def _replacing(phrase: Phrase, message: str, text: str) -> TextSlip:
    """Return a slip with its repair. Line ends stay, so one that runs over lines gets none."""
    return TextSlip(phrase, message, (Edit(phrase.span, text),) if phrase.word else ())


def _inserting(phrase: Phrase, message: str, offset: int, text: str) -> TextSlip:
    return TextSlip(phrase, message, (Edit(phrase.slice(offset, offset).span, text),))


def role_slips(prose: Prose, is_role: Callable[[str], bool]) -> Iterator[TextSlip]:
    phrase, done = prose.phrase, 0
    if not ("`" in phrase.text or _MAY_BE_ROLE.search(phrase.text)):
        return
    text = masked(phrase.text)
    for token in (*prose.tokens, None):
        end = token.whole[0] if token else len(text)
        if text.find(":", done, end) >= 0:
            for message, pattern in _PLAIN_PATTERNS.items():
                for match in pattern.finditer(text, done, end):
                    if is_role(match["name"]):
                        mended = f":{match['name']}:`{phrase.slice(*match.span('text')).text.strip()}`"
                        yield _replacing(phrase.slice(*match.span()), message, mended)
            if token and token.role is None and token.kind in (Inline.INTERPRETED, Inline.LITERAL):
                yield from _before_backquote(phrase, text, done, token, is_role)
        if token and token.kind is Inline.EMPHASIS:
            yield from _in_emphasis(phrase, token, is_role)
        elif token and token.kind is Inline.LITERAL:
            yield from _literal_that_runs_on(phrase.slice(*token.whole))
        done = token.whole[1] if token else end


def _before_backquote(
    phrase: Phrase, text: str, done: int, token: Token, is_role: Callable[[str], bool]
) -> Iterator[TextSlip]:
    """Yield the slip in a role's name that leaves the text after it on its own."""
    start = token.whole[0]
    if not (match := _BEFORE_BACKQUOTE.search(text, max(done, start - _MAX_NAME), start)):
        return
    name, at, whole = match["name"], match.start(), phrase.slice(match.start(), token.whole[1])
    before = text[at - 1 : at] if at else ""
    is_opened = match["lead"] == ":" and not before.isalnum()
    if before == "\0" or (match["gap"] and not is_opened):
        return
    if match["gap"] or match["colons"] == "::" or token.kind is Inline.LITERAL:
        # A field, such as `:type:`, is followed by a space too.
        is_field = match["gap"] and before in ("", "\n") and not re.fullmatch(LINK_ROLE, name)
        if (
            is_opened
            and is_role(name)
            and not is_field
            and not (match["gap"] and token.kind is Inline.LITERAL)
        ):
            message = "A role's name is followed by one colon and one backquote, with nothing between."
            yield _replacing(whole, message, f":{name}:`{phrase.slice(*token.content).text}`")
    elif match["lead"] != ":" and not before.isalnum() and is_role(name):
        edit = Edit(phrase.slice(*match.span("lead")).span, ":")
        yield TextSlip(whole, "A role needs a colon before its name.", (edit,))
    else:
        for colon in re.finditer(":", text[at : match.end("name")]):
            if is_role(text[at + colon.end() : match.end("name")]):
                glued = phrase.slice(at + colon.start(), token.whole[1])
                space = " " if text[at + colon.start() - 1].isascii() else "\\ "
                yield _inserting(glued, "A role needs a space before it.", 0, space)
                return


def _in_emphasis(phrase: Phrase, token: Token, is_role: Callable[[str], bool]) -> Iterator[TextSlip]:
    content = phrase.slice(*token.content)
    for inner in tokens(content.text) if "`" in content.text else ():
        is_link = inner.kind in (Inline.LINK, Inline.ANONYMOUS_LINK) and content.text[inner.whole[0]] == "`"
        if is_link or (inner.role and is_role(content.text[slice(*inner.role)])):
            stars = (
                phrase.slice(token.whole[0], token.content[0]),
                phrase.slice(token.content[1], token.whole[1]),
            )
            message = f"A {'link' if is_link else 'role'} cannot stand inside emphasis."
            yield TextSlip(content.slice(*inner.whole), message, tuple(Edit(each.span, "") for each in stars))
            return


def _literal_that_runs_on(literal: Phrase) -> Iterator[TextSlip]:
    first_end = literal.text.find("``", 3)
    if first_end < len(literal.text) - 3 and (match := _RUNS_ON.match(literal.text, first_end - 1)):
        message = "A letter follows these backquotes, so the literal runs on to the next one."
        yield _inserting(literal.slice(0, match.end(1)), message, match.end(1), "\\ ")


def links_without_underscore(prose: Prose) -> Iterator[TextSlip]:
    phrase = prose.phrase
    for token in prose.tokens if ">`" in phrase.text else ():
        is_bare = token.kind is Inline.INTERPRETED and token.role is None
        if is_bare and _ADDRESS.search(phrase.text[slice(*token.content)]):
            end = token.whole[1]
            stray = re.match(r" _+(?!\w|`)", phrase.text[end : end + 4])
            edit = Edit(phrase.slice(end, end + bool(stray)).span, "" if stray else "_")
            yield TextSlip(phrase.slice(*token.whole), "A link needs '_' right after its backquote.", (edit,))


def markdown_links(prose: Prose) -> Iterator[TextSlip]:
    phrase = prose.phrase
    for match in _MARKDOWN_LINK.finditer(masked(phrase.text)) if "](" in phrase.text else ():
        if prose.is_plain_at(match.start()) and prose.is_plain_at(match.end("title")):
            whole, message = phrase.slice(*match.span()), "This is a link in Markdown."
            title, address = (phrase.text[slice(*match.span(name))] for name in ("title", "address"))
            if match["image"] or "<" in title or not address.startswith("http"):
                yield TextSlip(whole, message)
            else:
                yield _replacing(whole, message, f"`{title.replace('`', '').strip()} <{address}>`__")
