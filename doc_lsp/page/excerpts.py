"""The lines that `literalinclude`, `include` and `code-block` show, once their options have cut them."""

import re
import textwrap
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from doc_lsp.dependencies import question
from doc_lsp.page.includes import included_path
from doc_lsp.page.page import Page
from doc_lsp.project.project import Project
from doc_lsp.python.definitions import definitions
from doc_lsp.spelling import did_you_mean, near_misses, plural
from doc_lsp.syntax.nodes import Directive, Option, is_template
from doc_lsp.syntax.rst.lines import block_text
from doc_lsp.text import Word, indent_of, split_lines

CODE_BLOCKS = ("code-block", "sourcecode")
_CONFLICTS = {
    "lineno-match": ("lineno-start", "append", "prepend"),
    "start-after": ("start-at",),
    "end-before": ("end-at",),
    "diff": tuple("pyobject lineno-start lineno-match lines start-after start-at end-before end-at".split()),
}
_LINE_RANGE = re.compile(r"\s*(\d{1,9})?\s*(-)?\s*(\d{1,9})?\s*")
_MAX_COMPARED_LINES = 5_000
_MAX_RANGES = 200


@dataclass(frozen=True, slots=True)
class Mismatch:
    """An option that does not fit the text."""

    word: Word
    message: str
    suggestions: tuple[str, ...] = ()


@dataclass(slots=True)
class Excerpt:
    lines: list[str] | None = None
    """None if Sphinx drops the directive, or if we cannot tell."""
    mismatches: list[Mismatch] = field(default_factory=list)
    path: Path | None = None
    """The file that it is cut from."""


class _Dropped(Exception):
    """The directive shows nothing, or nothing that we can tell."""


def excerpt(page: Page, directive: Directive) -> Excerpt:
    cutter = _Cutter(page, directive)
    cut = {"include": cutter.include, "literalinclude": cutter.literalinclude}
    try:
        if not any(is_template(option.value) for option in directive.options):
            cutter.excerpt.lines = cut.get(directive.kind, cutter.content)()
    except _Dropped:
        pass
    return cutter.excerpt


def read_shown(page: Page, path: Path, directive: Directive) -> str | None:
    """Return the text of a file that a directive shows, or None if there is none. It raises UnicodeError."""
    option = directive.option("encoding")
    return _decoded(page.project, path, option.value if option else page.project.conf.encoding)


@question
def _decoded(project: Project, path: Path, encoding: str) -> str | None:
    if path in project.buffers:
        return project.buffers[path]
    content = project.page_disk.read(path)
    try:
        return None if content is None else content.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        return None


@lru_cache(maxsize=16)
def _definitions(text: str) -> dict[str, range] | None:
    return definitions(split_lines(text))


def _value(option: Option) -> Word:
    return next((word for word in option.lines if word.text), option.name)


class _Cutter:
    def __init__(self, page: Page, directive: Directive) -> None:
        self._page, self._directive = page, directive
        self._options = {option.name.text.lower(): option for option in directive.options}
        self.excerpt = Excerpt()

    def content(self) -> list[str]:
        lines = block_text(self._directive.literal, self._directive.body_indent)
        if self._directive.kind not in CODE_BLOCKS:
            return lines
        if len(self._directive.arguments) > 1 or self._directive.strays:
            raise _Dropped
        self._rows("emphasize-lines", lines)
        return self._dedented(lines)

    def include(self) -> list[str]:
        lines = self._read().splitlines()
        text = "\n".join([*lines[self._number("start-line") : self._number("end-line")], ""])
        if option := self._given("start-after"):
            if option.value not in text:
                raise self._not_found(option, lines, text.split("\n"))
            text = text.partition(option.value)[2]
        if option := self._given("end-before"):
            if option.value not in text:
                raise self._not_found(option, lines, text.split("\n"))
            text = text.partition(option.value)[0]
        return text.splitlines()

    def literalinclude(self) -> list[str]:
        for name, others in _CONFLICTS.items():
            if name in self._options and (other := next(filter(self._options.get, others), None)):
                word = max(self._options[name].name, self._options[other].name, key=lambda word: word.line)
                raise self._drop(word, f"':{name}:' and ':{other}:' cannot be used together.")
        text = self._read()
        if "diff" in self._options:
            raise _Dropped
        if (width := self._number("tab-width")) is not None:
            text = text.expandtabs(min(width, 100))
        whole = text.splitlines()
        lines = self._between(whole, self._object(text, whole))
        if rows := self._rows("lines", lines):
            if "lineno-match" in self._options and any(a.stop != b.start for a, b in pairwise(rows)):
                word = self._options["lineno-match"].name
                raise self._drop(word, "':lineno-match:' needs ':lines:' without a gap.")
            lines = [line for part in rows for line in lines[part.start : part.stop]]
            if not lines:
                raise _Dropped
        first, last = ([o.value] if (o := self._given(name)) else [] for name in ("prepend", "append"))
        lines = [*first, *self._dedented(lines), *last]
        self._rows("emphasize-lines", lines)
        return lines

    def _given(self, name: str) -> Option | None:
        option = self._options.get(name)
        return option if option and option.value else None

    def _number(self, name: str) -> int | None:
        option = self._given(name)
        if option and not re.fullmatch(r"[-+]?\d{1,9}", option.value):
            raise _Dropped
        return int(option.value) if option else None

    def _drop(self, word: Word, message: str, suggestions: tuple[str, ...] = ()) -> _Dropped:
        self.excerpt.mismatches.append(Mismatch(word, message + did_you_mean(suggestions), suggestions))
        return _Dropped()

    def _read(self) -> str:
        page, word = self._page, self._directive.argument
        # The paths in a fragment start from whichever page includes it.
        if word is None or (page.is_fragment and not word.text.startswith("/")):
            raise _Dropped
        path = self.excerpt.path = included_path(page.project, page.path, self._directive)
        try:
            text = read_shown(page, path, self._directive)
        except UnicodeError:
            if isinstance(page.project.conf.source_encoding, str):
                raise self._drop(word, f"'{path.name}' cannot be decoded. Give its ':encoding:'.") from None
            text = None
        if text is None:
            raise _Dropped
        return text

    def _object(self, text: str, lines: list[str]) -> list[str]:
        if not (option := self._given("pyobject")):
            return lines
        if (found := _definitions(text)) is None:
            # Sphinx needs only the tokens, and so also reads files that do not parse.
            if option.value.rpartition(".")[2] in text:
                raise _Dropped
            found = {}
        if option.value not in found:
            nested = (name for name in found if name.endswith(f".{option.value}"))
            suggestions = (*nested, *near_misses(option.value, found))[:3]
            message = f"The file defines no class or function '{option.value}'."
            raise self._drop(_value(option), message, suggestions)
        return lines[found[option.value].start : found[option.value].stop]

    def _between(self, whole: list[str], lines: list[str]) -> list[str]:
        def row_of(option: Option, first: int = 0) -> int:
            row = next((row for row in range(first, len(lines)) if option.value in lines[row]), None)
            if row is None:
                raise self._not_found(option, whole, lines[first:])
            return row

        if option := self._given("start-at"):
            lines = lines[row_of(option) :]
        elif option := self._given("start-after"):
            lines = lines[row_of(option) + 1 :]
        if option := self._given("end-at"):
            lines = lines[: row_of(option) + 1]
        elif option := self._given("end-before"):
            lines = lines[: row_of(option, 1)]
        return lines

    def _not_found(self, option: Option, whole: list[str], part: list[str]) -> _Dropped:
        text = option.value
        if any(text in line for line in whole):
            return self._drop(_value(option), f"'{text}' is only in a part of the file that is left out.")
        lines = [line.strip() for line in part[:_MAX_COMPARED_LINES]]
        known = {*lines, *(line.lstrip("#/.<!-* ").rstrip("->*/ ") for line in lines)}
        unquoted = (
            [text[1:-1]] if text[0] + text[-1] in ('""', "''") and text[1:-1] in "\n".join(part) else []
        )
        suggestions = tuple(unquoted) or near_misses(text, known) if "\n" not in text else ()
        return self._drop(_value(option), f"The file does not hold '{text}'.", suggestions)

    def _rows(self, name: str, lines: list[str]) -> list[range]:
        """Return the rows that an option such as `1,4-6,9-` names."""
        if not (option := self._given(name)):
            return []
        if option.value.count(",") > _MAX_RANGES:
            raise _Dropped
        rows = []
        for part in option.value.split(","):
            match = _LINE_RANGE.fullmatch(part)
            first, dash, last = match.groups() if match else (None, None, None)
            start = int(first or 1)
            end = int(last or max(start, len(lines))) if dash else start
            if not (first or last) or (last and not dash) or start > end:
                raise self._drop(_value(option), f"'{option.value}' is no list of lines such as '1,4-6'.")
            rows.append(range(max(start - 1, 0), end))
        if (last_line := max(part.stop for part in rows)) > len(lines):
            message = f"There is no line {last_line}: the text has {plural(len(lines), 'line')}."
            self.excerpt.mismatches.append(Mismatch(_value(option), message))
        return rows

    def _dedented(self, lines: list[str]) -> list[str]:
        if "dedent" not in self._options:
            return lines
        if (width := self._number("dedent")) is None:
            return textwrap.dedent("\n".join(lines)).split("\n") if lines else []
        if width > 0 and any(line[:width].strip() for line in lines):
            least = min(indent_of(line) for line in lines if line.strip())
            message = f"This cuts off text: a line is indented by only {least}."
            self.excerpt.mismatches.append(Mismatch(_value(self._options["dedent"]), message, (str(least),)))
            raise _Dropped
        return [line[width:] for line in lines]
