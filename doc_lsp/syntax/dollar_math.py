"""The roles that texext makes of `$...$` in a docstring."""

import re
from collections import defaultdict

from doc_lsp.mapped_text import MappedText, Piece
from doc_lsp.text import Edit, Offsets, Span

# In this order: an underline, literals, roles, and braces that hold a formula of their own.
_KEPT = (r"(?m)^`++[^\S\n]*+$", r"``[^`]*+``", r"`[^`]*+`", r"\{[^{}$]*+\$[^{}$]*+\$[^{}]*+\}")
_FORMULA = re.compile(r"(?<![$\\])\$[^$]++\$|\\\$")


def with_math_roles(text: MappedText) -> MappedText:
    if "$" not in text.text:
        return MappedText([[word] for word in text.words], text.lines)
    searched, position = text.text, Offsets(text.text).position
    for pattern in _KEPT:
        searched = re.sub(pattern, lambda match: "x" * len(match[0]), searched)
    edits = defaultdict[int, list[Edit]](list)
    for match in _FORMULA.finditer(searched):
        marks = {match.start(): ""} if match[0] == "\\$" else {match.start(): ":math:`", match.end() - 1: "`"}
        for offset, new in marks.items():
            row, column = position(offset)
            edits[row].append(Edit(Span.on_line(row, column, column + 1), new))
    rows = []
    for word in text.words:
        pieces, done = list[Piece](), 0
        for edit in edits[word.line]:
            pieces += word.slice(done, edit.span.start.column), edit
            done = edit.span.end.column
        rows.append([*pieces, word.slice(done)])
    return MappedText(rows, text.lines)
