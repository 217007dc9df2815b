"""A Python file as a page: the markup of its docstrings, at their true positions, and their scopes."""

import re
from collections.abc import Sequence
from dataclasses import fields
from itertools import pairwise, takewhile
from pathlib import Path

from doc_lsp.library.queries import ENTRY, Dotted, Query
from doc_lsp.outcomes import Missing
from doc_lsp.page.context import Scope
from doc_lsp.project.project import Project
from doc_lsp.python.docstrings import DOC_COMMENT, Docstring, Quoting
from doc_lsp.python.parted_source import parted
from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.nodes import Line
from doc_lsp.syntax.rst.lines import read_lines
from doc_lsp.syntax.rst.scanner import scan_lines
from doc_lsp.text import Offsets, Position, Span, Word, split_lines

# Libraries fill such gaps in their docstrings on import.
PLACEHOLDER = re.compile(r"%\(\w+\)s|%s|\{\w*\}|\$\{?\w")
_MARKUP_LISTS = [field.name for field in fields(Markup) if field.default_factory is list]

_Place = tuple[Position, Quoting, str]
"""Where a docstring starts, how it is quoted, and what it holds."""


class _LastScans(dict[Path, dict[_Place, Markup]]):
    """The markup of each docstring of an open file. Most keystrokes change one, and move no other."""

    def __init__(self, project: Project) -> None:
        super().__init__()


def read_docstrings(
    project: Project, path: Path, text: str, scope: Scope | None = None, only_code: bool = False
) -> tuple[Markup, list[tuple[Position, Scope]]]:
    """Return the markup of a file's docstrings, and each scope with the position from which it holds.

    Without `scope`, that of each docstring is a guess: where it is read depends on the pages that show it.
    """
    position, spans, scopes = Offsets(text).position, list[Span](), []
    markup, module = Markup(text, spans), module_name(project, path)
    earlier, scans, parts = project.derived(_LastScans).get(path, {}), {}, []
    for docstring in parted(text).docstrings:
        spans.append(Span(position(docstring.start), position(docstring.end)))
        content = text[docstring.start : docstring.end]
        if only_code and "doc-lsp" not in content:
            continue
        has_markup = "`" in content or ".." in content or "|" in content
        scopes.append((spans[-1].start, scope or _scope(project, module, docstring, has_markup)))
        place = spans[-1].start, docstring.quoting, content
        scans[place] = earlier.get(place) or _scan(markup, *place)
        parts.append(scans[place])
    if path in project.buffers and not only_code:
        project.derived(_LastScans)[path] = scans
    _gather(markup, parts)
    return markup, scopes


def _scan(file: Markup, start: Position, quoting: Quoting, content: str) -> Markup:
    markup, is_raw = Markup(file.source), quoting is not Quoting.PLAIN
    markup.lines = file.lines
    if quoting is Quoting.COMMENT:
        lines, joined = _comment_lines(content, start), set[int]()
    else:
        lines, joined = string_lines(content, start, is_raw)
    escaped = {word.line for word, _ in lines if not is_raw and "\\" in word.text}
    scan_lines(lines, markup)
    _drop_rewritten(markup, escaped, joined)
    return markup


def _gather(markup: Markup, parts: Sequence[Markup]) -> None:
    for name in (*_MARKUP_LISTS, "roles"):
        setattr(markup, name, [node for part in parts for node in getattr(part, name)])
    markup.excess = next(filter(None, (part.excess for part in parts)), None)


def string_lines(content: str, start: Position, is_raw: bool) -> tuple[list[Line], set[int]]:
    """Return the lines without Python's own indent, and the rows that a backslash joins to the one above."""
    first, *rest = read_lines(content)
    text = "" if first.word.text == "\\" and not is_raw else first.word.text
    lines = [Line(Word(text, start.line, start.column + first.word.column), 0)]
    lines += (Line(Word(w.text, start.line + w.line, w.column), indent) for w, indent in rest)
    joined = {below.word.line for above, below in pairwise(lines) if not is_raw and _runs_on(above.word.text)}
    margin = min((indent for word, indent in lines[1:] if word.text and word.line not in joined), default=0)
    for index, (word, indent) in enumerate(lines[1:], 1):
        least = lines[index - 1].indent if word.line in joined else 0
        lines[index] = Line(word, max(indent - margin, least))
    return lines, joined


def _comment_lines(content: str, start: Position) -> list[Line]:
    first, *rest = split_lines(content)
    below = ((row, DOC_COMMENT.match(line)) for row, line in enumerate(rest, start.line + 1))
    return [Line.at(first, *start), *(Line.at(m[1], row, m.start(1)) for row, m in below if m)]


def _runs_on(line: str) -> bool:
    return (len(line) - len(line.rstrip("\\"))) % 2 == 1


def _drop_rewritten(markup: Markup, escaped: set[int], continued: set[int]) -> None:
    """Drop the names with an escape or placeholder, which Sphinx sees only after Python has replaced it."""

    def is_final(word: Word) -> bool:
        return not (PLACEHOLDER.search(word.text) or (word.line in escaped and "\\" in word.text))

    def is_row(word: Word) -> bool:
        return word.line not in continued and is_final(word)

    markup.blocks.clear()
    markup.passages.clear()
    markup.near_directives = [near for near in markup.near_directives if near.name.line not in continued]
    markup.roles = [role for role in markup.roles if all(map(is_final, role.target.words))]
    for directive in markup.directives:
        directive.entries = [entry for entry in directive.entries if is_row(entry.name)]
        directive.dropped = list(filter(is_row, directive.dropped))
        values = (word for option in directive.options for word in option.lines)
        directive.tentative |= not all(map(is_final, (*directive.arguments, *directive.strays, *values)))


def module_name(project: Project, path: Path) -> Dotted:
    """Return the shortest name that leads to the file, or else the one that its packages suggest."""
    parts = path.parent.parts if path.stem == "__init__" else (*path.parent.parts, path.stem)
    packages = len(list(takewhile(lambda folder: project.disk.exists(folder / "__init__.py"), path.parents)))
    shortest = max(packages + (path.stem != "__init__"), 1)
    names = takewhile(lambda name: name[0].isidentifier(), (parts[-n:] for n in range(shortest, len(parts))))
    specs = ((name, project.finder.find(".".join(name))) for name in names)
    return next((name for name, spec in specs if spec and spec.source == path), parts[-shortest:])


def _scope(project: Project, module: Dotted, docstring: Docstring, has_markup: bool) -> Scope:
    """Return a docstring's scope. Sphinx may read it in any module that exports its object."""
    owners = docstring.owners
    classes = tuple(owner.name for owner in takewhile(lambda owner: owner.is_class, owners))
    sure = has_markup and project.finder.find(".".join(module)) is not None
    if sure and owners:
        aliases = (Query(ENTRY, (*module[:end], owners[0].name)) for end in range(1, len(module)))
        is_public = not any(name.startswith("_") for name in module)
        sure = is_public and all(isinstance(project.library.read(alias), Missing) for alias in aliases)
    return Scope(module, classes, sure, owner=owners[0].name if owners else "")
