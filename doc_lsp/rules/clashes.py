"""Two definitions of one name: whether Sphinx warns of them, and what to tell the author."""

from pathlib import Path
from typing import NamedTuple

from doc_lsp.diagnostics import Fix
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.project.documents import document_name, source_path
from doc_lsp.project.versions import versions
from doc_lsp.rules.added_option import add_option
from doc_lsp.symbols import Location
from doc_lsp.syntax.dialect import NOTEBOOK_SUFFIX
from doc_lsp.syntax.nodes import Directive
from doc_lsp.targets import LABEL, TERM, Target, TargetOrigin


class Clash(NamedTuple):
    place: Location
    target: Target
    other: Target


def is_conflict(one: Target, other: Target) -> bool:
    """Return whether Sphinx warns. It lets another page overwrite a label without a title."""
    first, second = sorted((one, other), key=lambda t: (t.document, t.origin is TargetOrigin.SECTION))
    is_local = first.document == second.document and second.origin is not TargetOrigin.SECTION
    return first.type != LABEL or is_local or bool(first.title)


def clash_message(page: Page, clash: Clash) -> str:
    target, other, where = clash.target, clash.other, _other_place(page, clash)
    if target.type in (LABEL, TERM):
        return f"The {'label' if target.type == LABEL else 'term'} '{target.name}' is also defined {where}."
    how = {TargetOrigin.IMPLIED: " by the directive", TargetOrigin.GENERATED: " by the page generated"}
    return f"'{target.name}' is also described{how.get(other.origin, '')} {where}."


def _other_place(page: Page, clash: Clash) -> str:
    if (place := clash.other.location) is None:
        return f"in '{clash.other.document}'"
    if place == clash.place:
        return _second_reading(page, clash)
    line = place.span.start.line + 1
    if place.path.suffix == NOTEBOOK_SUFFIX:
        return "earlier in this notebook" if place.path == clash.place.path else f"in {place.path.name}"
    if place.path == clash.place.path:
        return "earlier in this docstring" if page.description else f"on line {line}"
    return f"in {source_path(page.project, place.path) or place.path.name}:{line}"


def _second_reading(page: Page, clash: Clash) -> str:
    """Say where else Sphinx reads a line that it reads for two pages."""
    own = document_name(page.project, clash.place.path)
    documents = clash.target.document, clash.other.document
    if own in documents and (includer := next((name for name in documents if name != own), None)):
        return f"in '{includer}', which includes this page"
    return f"in '{clash.other.document}', which includes this file too"


def no_index_fixes(page: Page, clash: Clash, file: PageFile, directive: Directive) -> tuple[Fix, ...]:
    is_description = clash.target.type.startswith("py:") and clash.target.origin is not TargetOrigin.GENERATED
    if not is_description or clash.other.location == clash.place:
        return ()
    # The older spelling is valid in every version, so a page that has it gets it again.
    is_older = versions(page.project).lacks_option(directive.kind, "no-index") or ":noindex:" in file.text
    return add_option(file, directive, "noindex" if is_older else "no-index")


def directives_by_line(page: Page) -> dict[tuple[Path, int], tuple[PageFile, Directive]]:
    """Return the directives by the lines of their arguments."""
    return {
        (file.path, word.line): (file, directive)
        for file, directive in page.directives
        for word in directive.arguments
    }
