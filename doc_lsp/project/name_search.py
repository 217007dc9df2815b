"""Where code could get a name from: its own text, or any file of the repository.

Code that puts names together has to take their words from somewhere. So a word that stands nowhere but in
links is no part of a name that it makes.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from doc_lsp.cancellation import checkpoint
from doc_lsp.project.discovery import is_bounded, walk
from doc_lsp.project.project import Project

_MAX_FILES = 10_000
_MAX_CHARACTERS = 50_000_000
_BINARY = re.compile(r"\.(?:png|jpe?g|gif|ico|webp|svg|pdf|woff2?|ttf|eot|mp4|gz|zip|npy|npz|pyc|so|inv)$")
_LINKS = re.compile(
    r"(?<!`)`(?!`)[^`]{1,500}`(?!`)|\]\([^\s()]{1,500}\)|(?:include|image|figure)(?:::|\}).*"
    r"|(?<!\.\. )\|\w[\w .-]{0,100}+\|"
    r"|(?m:^)(?P<indent> *+)\.\. toctree::.*(?:\n(?:(?P=indent)[ \t].*|\s*?(?m:$)))*+"
    r"|\{toctree\}(?:(?!```|:::)(?s:.))*+"
)
_DEFINES = re.compile(r"\.\. +[\w:-]++::.*|[`:]{3}\{.*|^ *+:[\w-]++: .*", re.MULTILINE)


def may_be_composed(project: Project, name: str) -> bool:
    """Return whether each word of a name stands somewhere other than in a link."""
    return all(map(project.derived(_RepositoryText).finds, re.findall(r"[^\W\d_]{3,}", name.lower())))


def is_mentioned(project: Project, name: str) -> bool:
    """Return whether each part of a dotted name stands somewhere as a whole word, other than in a link."""
    finds = project.derived(_RepositoryText).finds
    return all(finds(part, whole=True) for part in re.findall(r"\w+", name.lower()))


def is_spelled_out(project: Project, name: str) -> bool:
    """Return whether conf.py, an extension, or a directive in a page holds the whole name."""
    words = re.findall(r"[^\W_]+", name.lower())
    pattern = re.compile(r"(?<![^\W_])" + r"[\W_]*".join(words) + r"(?![^\W_])")
    return any(map(pattern.search, project.derived(_RepositoryText).definitions()))


class _RepositoryText:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._found: set[tuple[str, bool]] = set()
        self._generation = -1
        self._texts: dict[Path, str] = {}
        self._files: list[Path] | None = None

    def finds(self, word: str, whole: bool = False) -> bool:
        """Return whether a word stands anywhere. In a repository too large to search, any may."""
        # The word comes first, since a pattern that starts with a literal is searched for far faster.
        pattern = re.compile(rf"{word}(?<!\w{word})(?!\w)" if whole else word)
        size = 0
        for count, path in enumerate(() if (word, whole) in self._found else self._paths()):
            checkpoint()
            size += len(text := self._text(path))
            if pattern.search(text) or count > _MAX_FILES or size > _MAX_CHARACTERS:
                self._found.add((word, whole))
                break
        return (word, whole) in self._found or not is_bounded(self._project.root)

    def definitions(self) -> Iterator[str]:
        project = self._project
        yield from map(self._text, project.extensions.files)
        for path in self._paths():
            if path.is_relative_to(project.folder) and self._is_page(path):
                yield from _DEFINES.findall(self._text(path))

    def _paths(self) -> Iterator[Path]:
        project = self._project
        if self._generation != project.page_disk.generation:
            self._generation, self._texts, self._files = project.page_disk.generation, {}, None
        yield from project.extensions.files
        if self._files is None:
            tops = [project.folder, project.root] if is_bounded(project.root) else []
            folders = (pair for top in tops for pair in walk(top, project.page_disk.listing))
            self._files = list(dict.fromkeys(folder / name for folder, names in folders for name in names))
        yield from self._files

    def _is_page(self, path: Path) -> bool:
        return path.name.endswith((*self._project.conf.all_suffixes, ".rst", ".md", ".inc"))

    def _text(self, path: Path) -> str:
        """Return a file's path and text in lower case, and without its links if it can have any."""
        project = self._project
        if path in project.buffers or path not in self._texts:
            saved = (
                ""
                if _BINARY.search(path.name) or path in project.buffers
                else project.page_disk.read_text(path)
            )
            text = project.buffers.get(path, saved).lower()
            if self._is_page(path):
                text = _LINKS.sub(_without_link, text)
            elif path.suffix == ".py" and path not in project.extensions.files:
                text = re.sub(r"(?<!`)`(?!`)[^`\n]{1,500}`(?!`)", " ", text)
            self._texts[path] = f"{os.path.relpath(path, project.root).lower()}\n{text}"
        return self._texts[path]


def _without_link(link: re.Match[str]) -> str:
    """Keep a quoted label, which defines its name."""
    return link[0] if link.string[link.start() - 1 : link.start()] == "_" else " "
