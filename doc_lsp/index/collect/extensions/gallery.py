"""sphinx-gallery: a page and labels for each example file, and an index for each folder of them."""

import re
from pathlib import Path

from doc_lsp.config.extensions.gallery import gallery_folders
from doc_lsp.index.collect import rst, scripts
from doc_lsp.index.contribution import Contribution
from doc_lsp.page.context import Scope
from doc_lsp.page.page import Page
from doc_lsp.project.project import Project
from doc_lsp.symbols import Location
from doc_lsp.targets import DOCUMENT, LABEL, LISTING, Doubt, Target, TargetOrigin

_TEXT = (".py", ".rst", ".txt")
_HEADERS = ("readme", "gallery_header", "index")
_COMMENT_OR_QUOTES = re.compile(r"""(?m)^(?:# ?%%.*|#{20,}|# ?|r?"{3}|r?'{3})""")
_MAKES_MORE = re.compile(r"\.\. +(?:\[[^\W\d]|py:|auto|glossary|envvar|confval|option|toctree|include)")


def collect(project: Project) -> Contribution:
    """Settings may leave out a file or take in another kind, so every file counts, and none for certain."""
    contribution = Contribution()
    for name in ("sg_execution_times", "sg_api_usage"):
        contribution.add(_page(name, name, None))
    for folder in gallery_folders(project.disk, project.conf) or ():
        contribution.add(_page(f"{folder.target}/index", folder.target, None))
        times = f"{folder.target}/sg_execution_times"
        contribution.add(_page(times, times, None))
        # Settings can also copy pages into the folder.
        contribution.doubts.append(Doubt(LISTING, "sphinx-gallery may list it", f"{folder.target}/"))
        for path in folder.files:
            is_header = path.stem.lower() in _HEADERS and path.suffix != ".py"
            document = f"{folder.target}/{'index' if is_header else path.stem}"
            if not is_header:
                contribution.add(_page(document, f"{folder.target}/{path.name}", Location(path)))
                contribution.targets.append(_label(f"download_{folder.target}/{path.name}", document, None))
            if path.name.endswith((*_TEXT, *project.conf.all_suffixes)):
                contribution.add(_text(project, path, document))
    contribution.doubt()
    return contribution


def _page(document: str, label: str, place: Location | None) -> Contribution:
    target = Target(DOCUMENT, document, document, place, document.rpartition("/")[2], TargetOrigin.GENERATED)
    return Contribution([target, _label(label, document, place)])


def _label(name: str, document: str, place: Location | None) -> Target:
    name = f"sphx_glr_{name.replace('/', '_')}".lower()
    return Target(LABEL, name, document, place, origin=TargetOrigin.GENERATED)


def _text(project: Project, path: Path, document: str) -> Contribution:
    """Return what a file spells out. Most hold only labels, and are spared being read as a page."""
    text = project.page_disk.read_text(path)
    contribution = Contribution(list(scripts.labels(path, text, document)))
    if _MAKES_MORE.search(text) or project.conf.lists_extension("sphinx.ext.autosectionlabel"):
        prose = _COMMENT_OR_QUOTES.sub("", text) if path.suffix == ".py" else text
        found = rst.collect(Page(project, project.folder / f"{document}.rst", prose, Scope()), document)
        found.targets = [
            Target(t.type, t.name, document, Location(path), t.title, TargetOrigin.GENERATED)
            for t in found.targets
        ]
        found.requests = [(request, Location(path)) for request, _ in found.requests]
        contribution.add(found)
    return contribution
