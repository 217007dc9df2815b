"""The edits that keep dotted names right when a Python file or package moves."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from doc_lsp.edits.change import Change, FileEdits
from doc_lsp.edits.search import edit_at, files_to_edit
from doc_lsp.features.generated_pages import renamed_pages
from doc_lsp.index.target_index import indexer
from doc_lsp.library.queries import Dotted
from doc_lsp.page.docstrings import module_name
from doc_lsp.page.page import Page
from doc_lsp.project.ownership import is_own_file, own_source
from doc_lsp.project.project import Project
from doc_lsp.resolve.occurrences import OBJECT, Occurrence, occurrences
from doc_lsp.symbols import Kind, Location
from doc_lsp.text import Span
from doc_lsp.workspace.search import SearchedFile, holding
from doc_lsp.workspace.workspace import Workspace


def module_path(project: Project, module: Dotted) -> Path | None:
    """Return the file of one of the project's own modules, or the folder of a package."""
    spec = project.finder.find(".".join(module))
    source = spec and spec.source and own_source(project, spec.source)
    if not (source and is_own_file(project, source)):
        return None
    return source.parent if source.stem == "__init__" else source


def add_edits_for_modules(
    workspace: Workspace, project: Project, moves: Mapping[Path, Path], change: Change
) -> dict[Path, Path]:
    """Add the edits for the modules among some moves, and return the generated pages that follow them."""
    modules, generated = dict(_new_names(project, moves)), dict[Path, Path]()
    if not modules:
        return generated

    def renamed(path: Dotted) -> Dotted:
        old = next((path[:end] for end in range(len(path), 0, -1) if path[:end] in modules), ())
        is_module = old and (path != old or _is_module(project, old))
        return modules[old] + path[len(old) :] if is_module else path

    indexer(project).complete()
    for searched in files_to_edit(workspace, project, holding([old[-1] for old in modules]), change):
        for occurrence in occurrences(searched.page, OBJECT):
            if occurrence.name in modules and _names_module(searched.page, occurrence):
                change.files += _respelt(searched, occurrence, modules[occurrence.name])
        generated.update(renamed_pages(searched.page, renamed))
    return generated


def _new_names(project: Project, moves: Mapping[Path, Path]) -> Iterator[tuple[Dotted, Dotted]]:
    """Yield the old and new name of each module that can still be imported from where it was found."""
    for old, new in moves.items():
        module = module_name(project, old if old.suffix == ".py" else old / "__init__.py")
        if module_path(project, module) != old or new.suffix != old.suffix:
            continue
        top = old.parents[len(module) - 1]
        parts = new.relative_to(top).with_suffix("").parts if new.is_relative_to(top) else ()
        parts = parts[:-1] if parts[-1:] == ("__init__",) else parts
        if parts and parts != module and all(map(str.isidentifier, parts)):
            yield module, parts


def _is_module(project: Project, name: Dotted) -> bool:
    """Return whether a name is the module's, and not that of a function which its package takes from it."""
    identity = project.library.identify(name)
    return identity is None or identity.kind is Kind.MODULE


def _names_module(page: Page, occurrence: Occurrence) -> bool:
    place = occurrence.location
    (row, start), (_, end) = place.span
    line = page.viewing(place.path).lines[row]
    before, after = line[:start].rstrip(), line[end:]
    is_said = (
        occurrence.kind is Kind.MODULE or "module::" in before or after.startswith((".", "::", " import"))
    )
    return is_said or _is_module(page.project, occurrence.name)


def _respelt(searched: SearchedFile, occurrence: Occurrence, new: Dotted) -> Iterator[FileEdits]:
    """Yield the edit of a module's name, which takes in as many of the packages before it as are written."""
    old, place = occurrence.name, occurrence.location
    if new[:-1] == old[:-1]:
        yield edit_at(searched, place, new[-1])
        return
    start, end = place.span
    before = searched.page.viewing(place.path).lines[start.line][: start.column]
    prefixes = (".".join((*old[first:-1], "")) for first in range(len(old)))
    prefix = next(each for each in prefixes if before.endswith(each))
    unwritten = old[: len(old) - 1 - prefix.count(".")]
    is_still_below = new[: len(unwritten)] == unwritten and len(new) > len(unwritten)
    # An example's import would have to be written anew. Its advice then points there.
    if not occurrence.is_imported:
        span = Span(start._replace(column=start.column - len(prefix)), end)
        yield edit_at(
            searched, Location(place.path, span), ".".join(new[len(unwritten) if is_still_below else 0 :])
        )
