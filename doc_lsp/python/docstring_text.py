"""A docstring or `#:` comment as autodoc hands it on: without escapes, tabs and Python's own indent."""

import contextlib
import re
from collections.abc import Iterator, Sequence

from doc_lsp.mapped_text import MappedText, Piece, text_of
from doc_lsp.python.docstrings import DOC_COMMENT, Docstring, Quoting
from doc_lsp.text import Edit, Span, Word, indent_of

_ESCAPE = (
    r"""\\(?:[\\'"abfnrtv]|[0-3]?[0-7]{1,2}|x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|N\{[ -|]+\}|$)"""
)
_CONTROL = "[\t\v\f\x1c-\x1e\x85\u2028\u2029]"
_SPECIAL = {Quoting.PLAIN: re.compile(f"{_ESCAPE}|{_CONTROL}")}
_ANY_CONTROL = re.compile(_CONTROL)
_TAB_WIDTH = 8


def docstring_text(docstring: Docstring, span: Span, source: Sequence[str]) -> MappedText:
    """Return the text of a docstring, given its span among the lines of its file."""
    words = [
        Word(source[row][: span.end.column] if row == span.end.line else source[row], row, 0)
        for row in range(span.start.line, span.end.line + 1)
    ]
    words[0] = words[0].slice(span.start.column)
    if docstring.quoting is Quoting.COMMENT:
        words[1:] = (word.slice(m.start(1)) for word in words[1:] if (m := DOC_COMMENT.match(word.text)))
    rows = list(_rows(words, docstring.quoting))
    texts = ["".join(map(text_of, row)) for row in rows]
    # A comment's first line has a margin like any other.
    first = 0 if docstring.quoting is Quoting.COMMENT else 1
    margin = min((indent_of(text) for text in texts[first:] if text.strip()), default=0)
    margins = [indent_of(texts[0]), *[margin] * len(rows)]
    rows = [_without(row, margins[index]) for index, row in enumerate(rows)]
    start = next((index for index, text in enumerate(texts) if text.strip()), len(rows))
    is_ended = not texts[-1].strip()
    return MappedText([*rows[start:], *([] if is_ended else [[]])] or [[]], source)


def _rows(words: Sequence[Word], quoting: Quoting) -> Iterator[list[Piece]]:
    """Yield the lines of the string's value, which escapes can join and part."""
    row, special = list[Piece](), _SPECIAL.get(quoting, _ANY_CONTROL)
    for word in words:
        if not (row or special.search(word.text)):
            yield [word]
            continue
        done, runs_on = 0, False
        for match in special.finditer(word.text):
            row.append(word.slice(done, match.start()))
            done, runs_on = match.end(), match[0] == "\\"
            value = "" if runs_on else _value(match[0])
            if value == "\t":
                value = " " * (_TAB_WIDTH - sum(len(text_of(piece)) for piece in row) % _TAB_WIDTH)
            if value.splitlines() == [""]:
                yield row
                row = []
            else:
                row.append(Edit(word.group(match).span, value))
        row.append(word.slice(done))
        if not runs_on:
            yield row
            row = []
    yield from [row] if row else ()


def _value(written: str) -> str:
    with contextlib.suppress(UnicodeError):
        return written.encode("ascii").decode("unicode_escape")
    return written


def _without(row: Sequence[Piece], margin: int) -> list[Piece]:
    """Return a row less its first columns."""
    if len(row) == 1 and isinstance(word := row[0], Word):
        return [word.slice(min(margin, len(word.text)))]
    kept: list[Piece] = []
    for piece in row:
        text = text_of(piece)
        if isinstance(piece, Word):
            kept.append(piece.slice(min(margin, len(text))))
        elif isinstance(piece, Edit):
            kept.append(Edit(piece.span, text[margin:]))
        margin = max(margin - len(text), 0)
    return [piece for piece in kept if text_of(piece)] or kept[-1:]
