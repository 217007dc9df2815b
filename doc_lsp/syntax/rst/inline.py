"""Inline markup in a run of text, by docutils' recognition rules but in linear time."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from doc_lsp.syntax.tokens import Inline, Token, masked, title_end, unescaped

# Bounded, so that a long chain of hyphenated words is not read again from each hyphen.
NAME = r"[^\W_]++(?:[-._+:][^\W_]++){0,30}+"
_ANY_MARKUP = re.compile(r"[*`|]|_(?![^\W_])")
_FOREIGN_PUNCTUATION = re.compile(r"[^\x00-\x7f\w]")


_KINDS = {
    "*": Inline.EMPHASIS,
    "**": Inline.EMPHASIS,
    "``": Inline.LITERAL,
    "`": Inline.INTERPRETED,
    "_`": Inline.TARGET,
    "|": Inline.SUBSTITUTION,
}


class _Grammar:
    def __init__(self, before: str, after: str, are_quotes: Callable[[str, str], bool]) -> None:
        end = rf"(?![^\s\0\\.,;!?{after}])"
        start = (
            r"(?:(?P<mark>\*\*|\*(?!\*)|``|_`|\|(?!\|))(?!\s)"
            rf"|(?P<name>{NAME})(?P<underscores>__?){end}"
            rf"|\[(?P<note>#?{NAME}|[#*])\]_{end}"
            rf"|(?::(?P<role>{NAME}):)?(?P<quote>`)(?![`\s]))"
        )
        self.are_quotes = are_quotes
        self.start = re.compile(rf"(?<![^\s{before}]){start}")
        self.start_here = re.compile(start)
        self.ends = {
            "*": re.compile(rf"\*(?<![\s\0].){end}"),
            "**": re.compile(rf"\*\*(?<![\s\0]..){end}"),
            "``": re.compile(rf"``(?<!\s..){end}"),
            "`": re.compile(rf"`(?<!(?<!\0)[\s\0].)(?::(?P<role>{NAME}):)?(?P<underscores>__?)?{end}"),
            "_`": re.compile(rf"`(?<![\s\0].){end}"),
            "|": re.compile(rf"\|(?<![\s\0].)_{{0,2}}{end}"),
        }


@cache
def _grammar(foreign: bool) -> _Grammar:
    if not foreign:
        pairs = ('""', "''", "()", "<>", "[]", "{}")
        return _Grammar(r"""\-/:"'(<\[{""", r"""\-/:"')>\]}""", lambda left, right: left + right in pairs)
    # Imported here because it takes 40 ms, and ASCII punctuation does without.
    from docutils.utils.punctuation_chars import closers, delimiters, match_chars, openers

    return _Grammar(openers + delimiters, delimiters + closers, match_chars)


def tokens(text: str) -> Iterator[Token]:
    if not _ANY_MARKUP.search(text):
        return
    grammar = _grammar(not text.isascii() and bool(_FOREIGN_PUNCTUATION.search(text)))
    text, done = masked(text), 0
    never_closed = set()
    while start := grammar.start_here.match(text, done) or grammar.start.search(text, done):
        follows_text, done = start.start() > done, start.end()
        if start["name"]:
            kind = Inline.LINK if start["underscores"] == "_" else Inline.ANONYMOUS_LINK
            yield Token(kind, start.span(), start.span("name"))
            continue
        if start["note"]:
            yield Token(Inline.FOOTNOTE, start.span(), start.span("note"))
            continue
        may_be_quoted = follows_text and not start["role"]
        if may_be_quoted and (done == len(text) or grammar.are_quotes(text[start.start() - 1], text[done])):
            continue
        mark = start["mark"] or start["quote"]
        end = None if mark in never_closed else grammar.ends[mark].search(text, done)
        if end is None:
            never_closed.add(mark)
        if end is None or end.start() == done:
            yield Token(Inline.BROKEN, start.span(), (done, done))
            continue
        done = end.end()
        yield _token(_KINDS[mark], start, end)


def _token(kind: Inline, start: re.Match[str], end: re.Match[str]) -> Token:
    whole, content = (start.start(), end.end()), (start.end(), end.start())
    if kind is not Inline.INTERPRETED:
        return Token(kind, whole, content)
    roles = [match.span("role") for match in (start, end) if match["role"]]
    if len(roles) + bool(end["underscores"]) > 1:
        return Token(Inline.BROKEN, whole, content)
    if end["underscores"]:
        return Token(Inline.LINK if end["underscores"] == "_" else Inline.ANONYMOUS_LINK, whole, content)
    return Token(kind, whole, content, roles[0] if roles else None)


def plain_text(text: str) -> str:
    """Return the text as a reader sees it, as far as that can be told without running its roles."""
    pieces, done = [], 0
    for token in tokens(text):
        if token.kind is Inline.BROKEN:
            continue
        content = text[slice(*token.content)]
        if token.kind is not Inline.LITERAL:
            content = unescaped(_shown(content, token))
        pieces += [unescaped(text[done : token.whole[0]]), content]
        done = token.whole[1]
    return " ".join("".join([*pieces, unescaped(text[done:])]).split())


def _shown(content: str, token: Token) -> str:
    if token.role is None and token.kind not in (Inline.LINK, Inline.ANONYMOUS_LINK):
        return content
    if bracket := title_end(content):
        return content[:bracket].rstrip()
    return content.rpartition(".")[2].lstrip("~") if content.startswith("~") else content.removeprefix("!")
