"""The style in which a project's docstrings list their parameters."""

from collections.abc import Iterator
from itertools import chain, islice, takewhile
from pathlib import Path

from doc_lsp.config.conf import Config
from doc_lsp.page.callables import FileCallables
from doc_lsp.project.project import Project
from doc_lsp.python.source import decode
from doc_lsp.syntax.docstring_parameters import DocstringFormat
from doc_lsp.syntax.docstring_style import USUAL_STYLES, DocstringStyle, commonest_style, style_of

_MAX_FILES = 40
_MAX_DOCSTRINGS = 25


def project_style(file: FileCallables) -> DocstringStyle:
    """Return the style of a file's docstrings, or else of its package's, or else one that conf.py reads."""
    project = file.project
    texts = ((path, decode(project.page_disk.read(path) or b"")) for path in _neighbours(project, file.path))
    others = (style for path, text in texts for style in _styles(FileCallables(project, path, text)))
    return (
        commonest_style(_styles(file))
        or commonest_style(islice(others, _MAX_DOCSTRINGS))
        or USUAL_STYLES[next(iter(converted_formats(project.conf)), DocstringFormat.FIELDS)]
    )


def _styles(file: FileCallables) -> Iterator[DocstringStyle]:
    return filter(None, (style_of(each.entries) for each in file.listing_parameters()))


def _neighbours(project: Project, path: Path) -> Iterator[Path]:
    """Yield other modules of a file's package, from its own folder outwards."""
    disk, seen = project.page_disk.disk, {path}
    packages = takewhile(lambda folder: disk.exists(folder / "__init__.py"), path.parents)
    beside = (path.parent / name for name in disk.listing(path.parent) if name.endswith(".py"))
    below = (disk.files_below(folder, frozenset({"tests"}), endings=(".py",)) for folder in packages)
    for other in chain(beside, chain.from_iterable(below)):
        if len(seen) > _MAX_FILES:
            break
        if other not in seen:
            seen.add(other)
            yield other


def converted_formats(conf: Config) -> list[DocstringFormat]:
    """Return the formats of sections that an extension is sure to read, the likeliest first."""
    has_napoleon = conf.lists_extension("sphinx.ext.napoleon")
    readers = (
        (DocstringFormat.NUMPY, conf.lists_extension("numpydoc")),
        (DocstringFormat.GOOGLE, has_napoleon and conf.napoleon_google_docstring is True),
        (DocstringFormat.NUMPY, has_napoleon and conf.napoleon_numpy_docstring is True),
    )
    return [format for format, is_read in readers if is_read]
