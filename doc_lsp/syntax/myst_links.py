"""The links and labels of a file that is not reStructuredText, restated as a page.

Markdown, notebooks, comments, templates and `conf.py` get no diagnostics, but a rename that passed them
over would break the build.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate, takewhile
from pathlib import Path
from typing import NamedTuple

from doc_lsp.syntax.nodes import Line
from doc_lsp.syntax.rst.tables import as_csv_table
from doc_lsp.text import Position, Word, split_lines

MARKDOWN = (".md", ".ipynb")

# A notebook keeps its pictures on lines of a megabyte.
_MAX_LINE = 10_000
_JSON_STRING = re.compile(r'\s*"(.*?)(?:\\n)?",?')
_ROLE = re.compile(
    r"(?<![\w:`])(?:\{([\w:+-]{1,60})\}|:([\w:+-]{1,60}):)`(?:[^`<]{1,500}+<([^`<>\n]+)>|([^`<\n]+))`"
)
_LABEL = re.compile(r"\s*\((\S+)\)=\s*|\s*(?:# )?\.\. _`?([^`:]+)`?:\s*")
_LINK = re.compile(
    r"(?:\]\((?:project:|path:)?|(?<!\]\()<(?:project|path):|^\[[^\]^]+\]: +)"
    r"(?:#(?P<label>[^\s()<>]+)|(?P<path>[^\s()<>#:]+))(?=[#)>\s]|$)"
)
_BRACKETED_LINK = re.compile(
    r"\](?:\(|: +)<(?:project:|path:)?(?:#(?P<label>[^<>]+)|(?P<path>[^<>#:]+))(?=[#>])"
)
_FENCE = re.compile(r"\s*(?P<marks>`{3,}+|:{3,}+|~{3,}+)\s*(?:\{(?P<name>[\w:-]+)\})?\s*(?P<rest>[^`]*)")
_OPTION = re.compile(r"\s*:[\w-]+:(?:\s.*)?")
_CLASS = re.compile(r"class +(\w+) *[:(\[]")
_REMARK = re.compile(r"#(?!:)")
_CODE = ("", "code", "code-block", "code-cell", "sourcecode")
_LISTS = ("toctree", "autosummary")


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


RestatedBlock = list[RestatedLine]


class _Fence(NamedTuple):
    marks: str
    name: str
    content: list[Word]


def restated_lines(path: Path, text: str, suffixes: tuple[str, ...]) -> list[RestatedLine]:
    """Return a file restated as reStructuredText. `suffixes` are those of the project's documents."""
    words, blocks = _words(path, text), list[RestatedBlock]()
    if path.suffix in MARKDOWN:
        blocks, words, _ = _fences(words)
        blocks += (block for word in words for block in _links(word, suffixes))
    blocks += [*_labels(words), *_roles(words)]
    blocks.sort(key=lambda block: block[0].word.line)
    return _spaced(blocks)


def rst_passages(path: Path, text: str) -> Iterator[list[Line]]:
    """Yield the blocks of a Markdown file that docutils lays out: `eval-rst` and `csv-table`."""
    for fence in _fences(_words(path, text))[2]:
        lines = [Line.at(*word) for word in fence.content]
        if fence.name == "eval-rst":
            yield lines
        elif fence.name == "csv-table":
            options = len(list(takewhile(lambda word: _OPTION.fullmatch(word.text), fence.content)))
            yield as_csv_table(lines[:options], lines[options:])


def _words(path: Path, text: str) -> list[Word]:
    lines = (line if len(line) < _MAX_LINE else "" for line in split_lines(text))
    words = [Word(line, row, 0) for row, line in enumerate(lines)]
    if path.suffix == ".ipynb":
        return [word.group(m, 1) for word in words if (m := _JSON_STRING.fullmatch(word.text))]
    return words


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
        if blocks := list(_roles(words)):
            yield owner, _spaced(blocks)


def _spaced(blocks: list[RestatedBlock]) -> list[RestatedLine]:
    return [line for block in blocks for line in (*block, _markup("", block[-1].word))]


def _markup(text: str, near: Word) -> RestatedLine:
    return RestatedLine(text, near.slice(0, 0))


def _fences(words: list[Word]) -> tuple[list[RestatedBlock], list[Word], list[_Fence]]:
    """Return MyST's directives, the lines that are left as prose, and the fences as they are written."""
    blocks: list[RestatedBlock] = []
    prose, fences, open_fences = [], [], [_Fence("", "document", [])]
    for word in words:
        marks, name, content = open_fences[-1]
        fence = _FENCE.fullmatch(word.text)
        if fence and marks and fence["marks"].startswith(marks) and not (fence["name"] or fence["rest"]):
            open_fences.pop()
            continue
        content.append(word)
        if name in _CODE and not (name and word.text.lstrip().startswith(":name:")):
            continue
        if name == "eval-rst":
            blocks[-1].append(RestatedLine("", word))
        elif marks and _OPTION.fullmatch(word.text) and blocks[-1][-1].word.line == word.line - 1:
            blocks[-1].append(RestatedLine("   ", word.strip()))
        elif name in _LISTS:
            blocks[-1] += [_markup("", word), RestatedLine("   ", word.strip())]
        elif fence:
            name = fence["name"] or ("div" if fence["marks"][0] == ":" else "")
            fences.append(_Fence(fence["marks"], name, []))
            open_fences.append(fences[-1])
            blocks.append([_directive(name, word.group(fence, "rest").strip())])
        else:
            prose.append(word)
    return blocks, prose, fences


def _directive(name: str, argument: Word) -> RestatedLine:
    if name in ("", "eval-rst"):
        return _markup("", argument)
    # What Markdown includes is Markdown, so only its path is of interest.
    return RestatedLine(f".. {'literalinclude' if name == 'include' else name}:: ", argument)


def _links(word: Word, suffixes: tuple[str, ...]) -> Iterator[RestatedBlock]:
    for link in (*_LINK.finditer(word.text), *_BRACKETED_LINK.finditer(word.text)):
        address = word.group(link, link.lastgroup or 0)
        if link["label"]:
            yield [RestatedLine(":ref:`title <", address, ">`")]
        elif address.text.endswith(suffixes):
            # Unlike `:doc:`, a toctree takes a name with its suffix.
            yield [_markup(".. toctree::", word), _markup("", word), RestatedLine("   ", address)]
        else:
            yield [RestatedLine(":any:`", address, "`")]
            if Path(address.text).suffix:
                yield [RestatedLine(":download:`", address, "`")]


def _labels(words: list[Word]) -> Iterator[RestatedBlock]:
    for word in words:
        if label := _LABEL.fullmatch(word.text):
            yield [RestatedLine(".. _", word.last_group(label), ":")]


def _roles(words: list[Word]) -> Iterator[RestatedBlock]:
    """Yield the roles, whose titles can run over several lines."""
    starts = [0, *accumulate(len(word.text) + 1 for word in words)]
    for role in _ROLE.finditer("\n".join(word.text for word in words)):
        name, (start, end) = role[1] or role[2], role.span(role.lastindex or 0)
        index = bisect_right(starts, start) - 1
        target = words[index].slice(start - starts[index], end - starts[index])
        before, after = ("`title <", ">`") if role[3] else ("`", "`")
        yield [RestatedLine(f":{name}:{before}", target, after)]
