"""Where code could get a name from: its own text, or any file of the repository.

Code that puts names together has to take their words from somewhere. So a word that stands nowhere but in
links is no part of a name that it makes.
"""

import re
from collections import deque
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from doc_lsp.cancellation import checkpoint
from doc_lsp.dependencies import question
from doc_lsp.disk import Disk
from doc_lsp.file_names import relative_path
from doc_lsp.plain_data import digest
from doc_lsp.project.discovery import files_in, is_bounded, walk
from doc_lsp.project.project import Project

_MAX_FILES = 10_000
_MAX_CHARACTERS = 30_000_000
_BINARY = re.compile(r"\.(?:png|jpe?g|gif|ico|webp|svg|pdf|woff2?|ttf|eot|mp4|gz|zip|npy|npz|pyc|so|inv)$")
_LINKS = re.compile(
    r"(?<!`)`(?!`)[^`]{1,500}`(?!`)|\]\([^\s()]{1,500}\)|(?:include|image|figure)(?:::|\}).*"
    r"|(?<!\.\. )\|\w[\w .-]{0,100}+\|"
    r"|(?m:^)(?P<indent> *+)\.\. toctree::.*(?:\n(?:(?P=indent)[ \t].*|\s*?(?m:$)))*+"
    r"|\{toctree\}(?:(?!```|:::)(?s:.))*+"
)
_IN_BACKQUOTES = re.compile(r"`(?<!``)[^`\n]{1,500}+`(?!`)")
_LETTERS = re.compile(r"[^\W_]+")
_DEFINES = re.compile(r"\.\. +[\w:-]++::.*|[`:]{3}\{.*|^ *+:[\w-]++: .*", re.MULTILINE)


@question
def may_be_composed(project: Project, name: str) -> bool:
    """Return whether each word of a name stands somewhere other than in a link, if only within another."""
    return all(map(project.derived(_Vocabulary).has_part, re.findall(r"[^\W\d_]{3,}", name.lower())))


@question
def is_mentioned(project: Project, name: str) -> bool:
    """Return whether each part of a dotted name stands somewhere as a whole word, other than in a link."""
    return all(map(project.derived(_Vocabulary).has_word, re.findall(r"\w+", name.lower())))


@question
def is_spelled_out(project: Project, name: str) -> bool:
    """Return whether conf.py, an extension, or a directive in a page holds the whole name."""
    return project.derived(_Vocabulary).defines(_spaced(name.lower()))


def _spaced(text: str) -> str:
    return f" {' '.join(_LETTERS.findall(text))} "


class _Words(NamedTuple):
    words: str
    definitions: str
    size: int


class _Vocabulary:
    """The words of the repository, read only as far as a question needs. None is ever taken out again."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._words: set[str] = set()
        self._runs: list[str] = []
        """For each text that was read, the words that it added."""
        self._definitions: set[str] = set()
        self._read: dict[Path, object] = {}
        """The stamp or the unsaved text with which each file was read."""
        self._size = 0
        self._generation = -1
        self._near: deque[Path] = deque()
        self._far: deque[Path] = deque()

    def has_word(self, word: str) -> bool:
        self._catch_up()
        while word not in self._words and self._read_next():
            pass
        return word in self._words or self._is_cut_short

    def has_part(self, part: str) -> bool:
        self._catch_up()
        found = part in self._words or any(part in run for run in self._runs)
        while not found and self._read_next():
            found = part in self._runs[-1]
        return found or self._is_cut_short

    def defines(self, words: str) -> bool:
        self._catch_up()
        while self._near and self._read_next():
            pass
        return bool(self._near) or any(words in text for text in self._definitions)

    @property
    def _is_cut_short(self) -> bool:
        """Return whether the repository is too large to search, so that any word may stand in it."""
        return bool(self._near or self._far) or not is_bounded(self._project.root)

    def _catch_up(self) -> None:
        project = self._project
        if self._generation != project.page_disk.generation:
            tops = [project.folder, project.root] if is_bounded(project.root) else []
            folders = (pair for top in tops for pair in walk(top, project.page_disk.listing))
            files = list(
                islice(
                    (folder / name for folder, names in folders for name in files_in(names, "")),
                    2 * _MAX_FILES,
                )
            )
            pages = (path for path in files if self._is_page(path) and path.is_relative_to(project.folder))
            near = dict.fromkeys(
                (
                    *project.results.get(("custom files",), lambda: list(project.extensions.custom_files)),
                    *pages,
                )
            )
            self._near, self._far = deque(near), deque(dict.fromkeys(p for p in files if p not in near))
            self._generation = project.page_disk.generation
        for path, text in project.buffers.items():
            if self._read.get(path) is not text:
                self._add(self._words_in(path, text, is_near=self._is_page(path)))
                self._read[path] = text

    def _read_next(self) -> bool:
        checkpoint()
        paths, disk = self._near or self._far, self._project.page_disk
        if not paths or len(self._read) > _MAX_FILES or self._size > _MAX_CHARACTERS:
            return False
        path, stamp = paths[0], None if _BINARY.search(paths[0].name) else disk.watch(paths[0])
        if path not in self._read or self._read[path] != stamp:
            is_near = paths is self._near
            search = partial(self._search, path, is_near)
            found = (
                self._project.results.get(("words", path, is_near), search, digest(stamp)) if stamp else None
            )
            self._add(found := found or self._words_in(path, "", is_near))
            self._size += 0 if path in self._read else found.size
            self._read[path] = stamp
        paths.popleft()
        return True

    def _is_page(self, path: Path) -> bool:
        return path.name.endswith((*self._project.conf.all_suffixes, ".rst", ".md", ".inc"))

    def _search(self, path: Path, is_near: bool) -> _Words:
        # The stamp stands for the text, so that the result can be checked without reading that.
        return self._words_in(path, Disk().read_text(path), is_near)

    def _words_in(self, path: Path, text: str, is_near: bool) -> _Words:
        size, text, is_page = len(text), text.lower(), self._is_page(path)
        if is_page:
            text = _LINKS.sub(_without_link, text)
        elif path.suffix == ".py" and not is_near:
            text = _IN_BACKQUOTES.sub(" ", text)
        definitions = _spaced(" ".join(_DEFINES.findall(text)) if is_page else text) if is_near else ""
        name = str(relative_path(path, self._project.root)).lower()
        # Splitting first leaves the pattern a fraction of the text.
        words = re.findall(r"\w+", " ".join({name, *text.split()}))
        return _Words(" ".join(set(words)), definitions, size)

    def _add(self, found: _Words) -> None:
        self._definitions.add(found.definitions)
        new = set(found.words.split()) - self._words
        self._words |= new
        self._runs.append(" ".join(new))


def _without_link(link: re.Match[str]) -> str:
    """Keep a quoted label, which defines its name."""
    return link[0] if link.string[link.start() - 1 : link.start()] == "_" else " "
