"""A public definition that no page documents, although its siblings are documented.

    def descale(kettle):

Only an editor shows this, as a hint with a fix that adds the name beside its siblings. `doc-lsp coverage`
lists all such names.

If it is not meant for users, start its name with an underscore or leave it out of `__all__`. If it is left
undocumented on purpose, list it in `coverage-ignore`.
"""

import re
from collections.abc import Iterator
from functools import cache, partial

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.index.target_index import TargetIndex, target_index
from doc_lsp.library.queries import Dotted
from doc_lsp.page.docstrings import module_name
from doc_lsp.page.page import Page
from doc_lsp.project.buffer_places import in_buffer
from doc_lsp.project.ownership import is_own_file
from doc_lsp.resolve.coverage import Coverage, PublicObject
from doc_lsp.resolve.public_modules import modules_exposing
from doc_lsp.rules.context import RuleContext
from doc_lsp.targets import PYTHON
from doc_lsp.text import Span

CODE = Code.UNDOCUMENTED_NAME
_DEFINITION = re.compile(r"^(?:[ \t]*(?:(?:async )?def|class) +|(?=\w+ *[:=]))(\w+)", re.MULTILINE)


def check(context: RuleContext) -> Iterator[Diagnostic]:
    for public, span in undocumented_in(context.page):
        message = f"No page documents '{public.dotted}'."
        yield Diagnostic(context.page.path, span, CODE, message)


def exposing_modules(page: Page) -> list[Dotted]:
    return modules_exposing(page.project, module_name(page.project, page.path))


def undocumented_in(page: Page) -> Iterator[tuple[PublicObject, Span]]:
    """Yield nothing until the index is complete. The server then checks the open files again."""
    project, index = page.project, target_index(page.project)
    if not (
        page.is_python and project.conf.path and index.indexer.is_complete and is_own_file(project, page.path)
    ):
        return
    modules = exposing_modules(page)
    if not (modules and index.covers(modules[0][0])):
        return
    coverage = Coverage(project, modules, page.path, frozenset(_DEFINITION.findall(page.own.text)))
    has_objects = cache(partial(_documents_objects_of, index))
    for public in coverage.undocumented:
        is_beside = not public.owners and any(has_objects(name.path[:-1]) for name in public.names)
        place = in_buffer(project, coverage.location(public))
        if (is_beside or coverage.documented_siblings(public)) and place.path == page.path:
            yield public, place.span


def _documents_objects_of(index: TargetIndex, module: Dotted) -> bool:
    owner = ".".join(module)
    names = (name for name in index.names(PYTHON) if name.rpartition(".")[0] == owner)
    return any(target.type != "py:module" for name in names for target in index.find(PYTHON, name))
