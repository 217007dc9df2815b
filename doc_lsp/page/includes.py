"""The text that an `include` directive brings in."""

import importlib.util
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from doc_lsp.known_extensions import KNOWN_EXTENSIONS
from doc_lsp.project.documents import written_path
from doc_lsp.project.project import Project
from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.nodes import Directive
from doc_lsp.syntax.rst.scanner import scan
from doc_lsp.text import split_lines

_STANDARD = re.compile(r"<([\w-]+\.\w+)>")
_MARKDOWN = {name for extension in KNOWN_EXTENSIONS.values() for name in extension.includes}
_MYST_PARSERS = ("myst_parser.sphinx_", "myst_parser.parsers.sphinx_")
_scan = lru_cache(maxsize=8)(scan)


def included_dialect(directive: Directive) -> Dialect | None:
    """Return how an `include` parses its file, or None if another parser does. MyST ignores `:parser:`."""
    if directive.dialect is Dialect.MYST or not (parser := directive.option("parser")):
        return directive.dialect
    return Dialect.MYST if parser.value in _MYST_PARSERS else None


def is_parsed(directive: Directive) -> bool:
    """Return whether the file is read as a part of the page. `<name>` is a list that comes with docutils."""
    is_markup = included_dialect(directive) and not (directive.option("literal") or directive.option("code"))
    return directive.argument is not None and not directive.argument.text.startswith("<") and bool(is_markup)


def is_foreign(directive: Directive) -> bool:
    """Return whether it brings in a file that another parser reads."""
    is_parsed_otherwise = directive.kind == "include" and included_dialect(directive) is None
    return directive.argument is not None and (is_parsed_otherwise or directive.kind in _MARKDOWN)


def standard_markup(project: Project, markup: Markup) -> Iterator[Markup]:
    """Yield the files of docutils that a text includes as `<name>`. They define substitutions."""
    names = (d.argument.text for d in markup.directives if d.kind == "include" and d.argument)
    for match in filter(None, map(_STANDARD.fullmatch, names)):
        if (package := importlib.util.find_spec("docutils")) and package.origin:
            folder = Path(package.origin).parent / "parsers/rst/include"
            yield _scan(project.disk.read_text(folder / match[1]))


def included_path(project: Project, page: Path, directive: Directive) -> Path:
    return written_path(project, page, "".join(word.text for word in directive.arguments))


def clipped(text: str, directive: Directive) -> str:
    """Return the text with everything that the options cut off made blank, so that positions still hold."""

    def option(name: str) -> str:
        return found.value if (found := directive.option(name)) else ""

    def number(name: str) -> int | None:
        return int(option(name)) if re.fullmatch(r"-?\d{1,9}", option(name)) else None

    lines = split_lines(text.removesuffix("\n"))
    kept = range(len(lines))[number("start-line") : number("end-line")]
    text = "\n".join(line if index in kept else "" for index, line in enumerate(lines))
    start = 0
    if (marker := option("start-after")) and marker in text:
        start = text.index(marker) + len(marker)
    if (marker := option("end-before")) and marker in text[start:]:
        text = text[: text.index(marker, start)]
    return re.sub(r"[^\n]", " ", text[:start]) + text[start:]
