"""Which unsaved Python text the library reads in place of its file.

Taking in a new text starts the library anew. So that waits until it is asked for, and passes over a text
that is half-typed, or that differs only in the prose of its docstrings.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from doc_lsp.disk import Disk
from doc_lsp.index.collect.pages import collect
from doc_lsp.page.context import Scope
from doc_lsp.page.descriptions import Description
from doc_lsp.page.docstring_page import DocstringPage
from doc_lsp.project.project import Project
from doc_lsp.python.docstring_text import docstring_text
from doc_lsp.python.docstrings import Docstring
from doc_lsp.python.parser import Fidelity, parse
from doc_lsp.python.parted_source import parted
from doc_lsp.python.source import decode, encode
from doc_lsp.text import Offsets, Span, split_lines, with_line_feeds

_META = re.compile(r"^\s*:meta .*", re.MULTILINE)


class UnsavedCode:
    def __init__(self, buffers: Mapping[Path, str], project_of: Callable[[Path], Project]) -> None:
        self.contents: dict[Path, bytes] = {}
        """What has been taken in. A `Disk` that is given this reads it in place of the files."""
        self._buffers = buffers
        self._project_of = project_of
        self._edited: set[Path] = set()
        """A buffer that nobody has touched must not hide a change on disk."""

    def note_edit(self, path: Path) -> None:
        if path.suffix == ".py" and self._buffer(path) != self._taken(path):
            self._edited.add(path)
        else:
            self._edited.discard(path)

    def forget(self, path: Path) -> list[Path]:
        """Go back to the saved text of a file. Like each change, it returns the files that it affects."""
        self._edited.discard(path)
        return [] if self.contents.pop(path, None) is None else [path]

    def forget_saved(self) -> list[Path]:
        saved = [path for path in self.contents if self._buffer(path) == _saved(path)]
        return [each for path in saved for each in self.forget(path)]

    def is_new(self, path: Path) -> bool:
        """Return whether a file has been edited in a way that another text could notice."""
        if path not in self._edited or (new := self._buffer(path)) == (old := self._taken(path)):
            return False
        # Half a setting can change every verdict, so conf.py counts only when it is saved.
        project = self._project_of(path)
        return path != project.conf.path and _differs(project, path, old, new)

    def take_in(self) -> list[Path]:
        texts = {path: self._buffer(path) for path in self._edited if self.is_new(path)}
        # A file that did not parse before may be for a Python that we do not know, and so never will.
        sound = [path for path, text in texts.items() if _parses(text) or not _parses(self._taken(path))]
        self.contents.update({path: encode(texts[path]) for path in sound})
        self._edited.clear()
        return sound

    def _buffer(self, path: Path) -> str:
        return with_line_feeds(self._buffers[path]).removeprefix("\ufeff")

    def _taken(self, path: Path) -> str:
        return decode(self.contents[path]) if path in self.contents else _saved(path)


def _saved(path: Path) -> str:
    return decode(Disk().read(path) or b"")


@lru_cache(maxsize=2)
def _parses(text: str) -> bool:
    return parse(text)[1] is Fidelity.EXACT


def _differs(project: Project, path: Path, old: str, new: str) -> bool:
    before, after = parted(old), parted(new)
    if before.code != after.code and _code_lines(before.code) != _code_lines(after.code):
        return True
    pairs = zip(before.docstrings, after.docstrings, strict=False)
    changed = [(a, b) for a, b in pairs if old[a.start : a.end] != new[b.start : b.end]]
    olds = _effects(project, path, old, [docstring for docstring, _ in changed])
    news = _effects(project, path, new, [docstring for _, docstring in changed])
    return any(a != b for a, b in zip(olds, news, strict=True))


def _code_lines(code: tuple[str, ...]) -> list[str]:
    """Return the lines that are not blank, with a mark in place of each docstring."""
    return [line.rstrip() for line in "\0".join(code).split("\n") if line.strip()]


def _effects(project: Project, path: Path, text: str, docstrings: list[Docstring]) -> Iterator[object]:
    """Yield for each docstring what it means to the page that shows it, and to the targets of the project."""
    position, lines = Offsets(text).position, split_lines(text)
    for docstring in docstrings:
        span = Span(position(docstring.start), position(docstring.end))
        written = docstring_text(docstring, span, lines)
        # Of all objects, a class has the most sections that make targets.
        what = "class" if docstring.names else "module"
        description = Description((path.stem, *docstring.names), what, Scope((path.stem,), sure=False))
        page = DocstringPage(project, path, span, written, description).page
        markup, context = page.own.markup, page.own.contexts[-1]
        names = [each.name.text for each in markup.labels], [each.name.text for each in markup.substitutions]
        notes = [[note.label.text for note in notes] for notes in (markup.notes, markup.note_references)]
        yield (
            bool(_META.sub("", written.text).strip()),
            _META.findall(written.text),
            collect(page, page.document).outline(),
            (names, notes),
            (context.scope.module, context.domain, context.role, page.defined_roles.keys()),
        )
