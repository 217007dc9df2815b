"""The documents that an autosummary table with `:toctree:` lists, whether or not they exist."""

import posixpath
from collections.abc import Collection, Iterator

from doc_lsp.index.collect.generated import prefix_of
from doc_lsp.index.contribution import Contribution, GeneratedPage
from doc_lsp.library.queries import path_of
from doc_lsp.outcomes import Found, Unknown
from doc_lsp.page.context import ObjectName
from doc_lsp.page.page import Page
from doc_lsp.project.project import Project
from doc_lsp.syntax.nodes import is_template
from doc_lsp.targets import LISTING, Doubt


def stub_folder(document: str, toctree: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(document), toctree))


def stub_name(project: Project, folder: str, name: str) -> str:
    """Return the document in a folder that is meant for an object."""
    stem = project.conf.autosummary_filename_map.known.get(name, name)
    return posixpath.normpath(posixpath.join(folder, stem))


def ungenerated(
    page: Page, document: str, generated: Collection[GeneratedPage]
) -> Iterator[tuple[ObjectName, str]]:
    """Yield each entry that wants a page and is none of those that get one, with the folder of that page."""
    asked = {(request.folder, request.name) for request in generated}
    for _, directive in page.directives:
        if directive.kind == "autosummary" and (option := directive.option("toctree")):
            folder = stub_folder(document, option.value)
            for entry in page.by_directive[directive]:
                first, *others = [route.path for route in entry.query.routes()]
                paths = (first, *(path for path in others if page.project.finder.find(path[0])))
                if asked.isdisjoint((folder, ".".join(path)) for path in paths):
                    yield entry, folder


def collect(page: Page, document: str, generated: Collection[GeneratedPage]) -> Contribution:
    """A generated page is listed once it is worked out, which spares looking its entry up here."""
    project, contribution = page.project, Contribution()
    reason = f"an autosummary table in '{document}' may list it"
    for entry, folder in ungenerated(page, document, generated):
        if isinstance(outcome := page.library.read(entry.query), Found):
            contribution.listed.append(stub_name(project, folder, ".".join(path_of(outcome))))
        elif isinstance(outcome, Unknown) or not outcome.cause.depth or not entry.scope.sure:
            contribution.doubts.append(Doubt(LISTING, reason, prefix_of(folder), suffix=entry.query.name[-1]))
        else:
            # The entry has a finding, and the page that was meant needs no second one.
            owner = ".".join(path_of(outcome)[: outcome.cause.depth])
            contribution.doubts.append(Doubt(LISTING, reason, prefix_of(folder) + owner))
    for _, directive in page.directives:
        if directive.kind == "autosummary" and (option := directive.option("toctree")):
            is_whole = len(page.by_directive[directive]) == len(directive.entries) and not directive.dropped
            if not (is_whole and project.conf.autosummary_filename_map.complete) or is_template(option.value):
                folder = "." if is_template(option.value) else stub_folder(document, option.value)
                contribution.doubts.append(Doubt(LISTING, reason, prefix_of(folder)))
    return contribution
