"""The roles and labels of a file that no scanner reads, restated as a page.

Comments, templates and `conf.py` get no diagnostics, but a rename that passed them over would break the
build.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from doc_lsp.text import Position, Word, split_lines

_MAX_LINE = 10_000
_ROLE = re.compile(
    r"(?<![\w:`])(?:\{([\w:+-]{1,60})\}|:([\w:+-]{1,60}):)`(?:[^`<]{1,500}+<([^`<>\n]+)>|([^`<\n]+))`"
)
_LABEL = re.compile(r"\s*(?:# )?\.\. _`?([^`:]+)`?:\s*")
_CLASS = re.compile(r"class +(\w+) *[:(\[]")
_REMARK = re.compile(r"#(?!:)")


class RestatedLine(NamedTuple):
    """A piece of the file, with the markup that it needs around it."""

    before: str
    word: Word
    after: str = ""

    @property
    def text(self) -> str:
        return self.before + self.word.text + self.after

    def true_position(self, column: int) -> Position:
        return Position(self.word.line, self.word.column + column - len(self.before))


def restated_lines(text: str) -> list[RestatedLine]:
    words = [
        Word(line if len(line) < _MAX_LINE else "", row, 0) for row, line in enumerate(split_lines(text))
    ]
    return _spaced(sorted([*_labels(words), *_roles(words)], key=lambda line: line.word.line))


def attribute_comments(text: str) -> Iterator[tuple[tuple[str, ...], list[RestatedLine]]]:
    """Yield the roles in Python's `#:` comments, by the class in whose scope autodoc reads them."""
    comments: dict[tuple[str, ...], list[Word]] = defaultdict(list)
    classes: list[tuple[int, str]] = []
    for row, line in enumerate(split_lines(text) if "#:" in text else ()):
        code = line.lstrip()
        indent = len(line) - len(code)
        # A bracket at the margin closes the head of a class, not its body.
        while classes and code[:1] not in ("", ")") and indent <= classes[-1][0] and not _REMARK.match(code):
            classes.pop()
        if head := _CLASS.match(code):
            classes.append((indent, head[1]))
        elif "#:" in line and len(line) < _MAX_LINE:
            comments[tuple(name for _, name in classes)].append(Word(line, row, 0).slice(line.index("#:")))
    for owner, words in comments.items():
        if roles := list(_roles(words)):
            yield owner, _spaced(roles)


def _spaced(lines: list[RestatedLine]) -> list[RestatedLine]:
    return [each for line in lines for each in (line, RestatedLine("", line.word.slice(0, 0)))]


def _labels(words: list[Word]) -> Iterator[RestatedLine]:
    for word in words:
        if label := _LABEL.fullmatch(word.text):
            yield RestatedLine(".. _", word.group(label, 1), ":")


def _roles(words: list[Word]) -> Iterator[RestatedLine]:
    """Yield the roles, whose titles can run over several lines."""
    starts = [0, *accumulate(len(word.text) + 1 for word in words)]
    for role in _ROLE.finditer("\n".join(word.text for word in words)):
        name, (start, end) = role[1] or role[2], role.span(role.lastindex or 0)
        index = bisect_right(starts, start) - 1
        target = words[index].slice(start - starts[index], end - starts[index])
        before, after = ("`title <", ">`") if role[3] else ("`", "`")
        yield RestatedLine(f":{name}:{before}", target, after)
