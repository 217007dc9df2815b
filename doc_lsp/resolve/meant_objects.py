"""The object that a dead link was meant for, and the names under which a link does find it."""

from collections.abc import Iterator

from doc_lsp.index.target_index import target_index
from doc_lsp.library.queries import Definition, Outcome
from doc_lsp.outcomes import Found
from doc_lsp.page.docstrings import module_name
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import Xref
from doc_lsp.resolve.intersphinx.lookup import inventories
from doc_lsp.resolve.names import python_object

_MAX_TRIES = 30


def meant_object(page: Page, xref: Xref) -> Definition | None:
    """Return what a name means to Sphinx or, in a docstring, to the code around it."""

    def outcomes() -> Iterator[Outcome]:
        yield python_object(page, xref)
        for path in sorted(page.description.files) if page.description else ():
            yield page.library.look_up_quickly((*module_name(page.project, path), *xref.name.split(".")))

    return next((outcome.value for outcome in outcomes() if isinstance(outcome, Found)), None)


def defining_name(page: Page, found: Definition) -> str:
    """Return the full name under which a class is defined. Any other object keeps the name that it has."""
    return page.library.autodoc_object(found).canonical or ".".join(found.route.path)


def other_names(page: Page, found: Definition) -> Iterator[str]:
    """Yield where the same object is documented: as it is exported, on its own class, or by its project."""
    own, defining = page.library.identify(found.route.path), defining_name(page, found).split(".")
    for last in dict.fromkeys((found.route.path[-1], defining[-1])) if own else ():
        documented = (t.name for t in target_index(page.project).ending_in(last) if not t.alias_of)
        published = inventories(page.project).ending_in(last)
        names = [*documented, *(name for name in published if name.startswith(f"{defining[0]}."))]
        for name in names[:_MAX_TRIES]:
            other = page.library.identify(tuple(name.split(".")))
            if own and other and other.key == own.key:
                yield name
