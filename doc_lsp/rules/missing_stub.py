"""An autosummary table with `:toctree:` has an entry whose page is neither written nor generated.

    .. py:currentmodule:: kitchen

    .. autosummary::
       :toctree: api

       Kettle

Sphinx generates no page if `autosummary_generate` is off or leaves the document out. Its search for entries
also passes over included files, `py:currentmodule` and the class around a table. numpydoc puts such a table
of methods into the docstring of every class, where that search never looks. automodapi lists what a module
without `__all__` imports, and generates pages only for what it defines.

Write the page, or move the entry to where Sphinx finds it. For numpydoc, set
`numpydoc_class_members_toctree = False`.
"""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.index.collect import autosummary_entries, autosummary_toctrees, rst
from doc_lsp.index.collect.extensions import automodapi, numpydoc
from doc_lsp.index.collect.generated import file_of
from doc_lsp.library.queries import path_of
from doc_lsp.outcomes import Found, Missing
from doc_lsp.page.context import ObjectName
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import Xref
from doc_lsp.resolve import paths
from doc_lsp.rules.context import RuleContext
from doc_lsp.syntax.dialect import NOTEBOOK_SUFFIX, Dialect
from doc_lsp.syntax.nodes import Phrase

CODE = Code.MISSING_STUB


def check(context: RuleContext) -> Iterator[Diagnostic]:
    page, conf = context.page, context.page.project.conf
    if page.object_names and conf.path and not page.is_fragment and conf.knows_autosummary:
        yield from _entries(page)
        yield from _module_tables(page)
        yield from _method_tables(page) if numpydoc.wants_stubs(page.project) else ()


def _entries(page: Page) -> Iterator[Diagnostic]:
    if not any(name.entry and name.directive.option("toctree") for name in page.object_names):
        return
    generated = [request for request, _ in rst.generated_pages(page, page.own.text, page.document)]
    for entry, folder in autosummary_toctrees.ungenerated(page, page.document, generated):
        outcome = page.library.look_up(entry.query)
        # A table that is a MyST directive has a finding of its own.
        if (
            entry.checked
            and entry.scope.sure
            and entry.directive.dialect is Dialect.RST
            and isinstance(outcome, Found)
        ):
            document = autosummary_toctrees.stub_name(page.project, folder, ".".join(path_of(outcome)))
            if _is_absent(page, entry, document):
                message = f"There is no page '{document}' for this entry: {_cause(page, entry, document)}."
                yield Diagnostic(entry.file.path, entry.word.span, CODE, message)


def _cause(page: Page, entry: ObjectName, document: str) -> str:
    if page.project.page_disk.exists(file_of(page.project, document)):
        return "conf.py excludes it"
    if not autosummary_entries.generates(page.project, page.document):
        return "autosummary_generate leaves this document out"
    if entry.file.path != page.path:
        return "Sphinx generates none for an included file"
    if page.path.suffix == NOTEBOOK_SUFFIX:
        return "Sphinx generates none for a notebook"
    if entry.file.markup.myst:
        return "Sphinx generates one only for a full name, or below a '.. currentmodule::' in 'eval-rst'"
    return "Sphinx generates one only for a full name, or for one that starts in the 'currentmodule'"


def _module_tables(page: Page) -> Iterator[Diagnostic]:
    for file, directive in page.directives:
        collect = automodapi.COLLECTORS.get(directive.kind)
        for request, _ in collect(page, file, directive, page.document).requests if collect else ():
            if isinstance(request, automodapi.ModuleTable):
                module = page.by_directive[directive][0]
                wanted = automodapi.strangers(page.project, directive, request)
                if names := [name for name, document in wanted if _is_absent(page, module, document)]:
                    message = (
                        f"The table lists what '{request.name}' imports, which gets no page: "
                        f"{', '.join(names)}. Give the module an __all__, or name these in ':skip:'."
                    )
                    yield Diagnostic(file.path, module.word.span, CODE, message)


def _method_tables(page: Page) -> Iterator[Diagnostic]:
    folder = autosummary_toctrees.stub_folder(page.document, "")
    for object_name in page.object_names:
        names = numpydoc.linked_methods(page, object_name)
        stubs = ((name, autosummary_toctrees.stub_name(page.project, folder, name)) for name in names)
        if name := next((name for name, document in stubs if _is_absent(page, object_name, document)), None):
            message = (
                f"numpydoc's table of methods wants a page for '{name}', and there is none. "
                "Set numpydoc_class_members_toctree = False."
            )
            yield Diagnostic(object_name.file.path, object_name.word.span, CODE, message)


def _is_absent(page: Page, name: ObjectName, document: str) -> bool:
    entry = Xref(name.file, "toctree", f"/{document}", Phrase((name.word,)), name.scope, name.directive)
    is_there = document == page.document or paths.is_written(page, document)
    return not is_there and isinstance(paths.resolve_entry(page, entry), Missing)
