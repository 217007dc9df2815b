"""An `automodule` asks for members and shows none, because the module only imports them.

    .. automodule:: kitchen
       :members:

Autodoc passes over a member that another module defines, unless `__all__` lists it or `:imported-members:`
is set. Sphinx does not warn. Nothing is reported if the project documents any of those members elsewhere,
as the pages of sphinx-apidoc do.

Give the module an `__all__`, add `:imported-members:`, or list the names after `:members:`.

A faulty `__all__` is reported here too: a name in it that the module lacks, which autodoc passes over, and
as a warning one that is no list or tuple of strings, which autodoc ignores.
"""

from collections.abc import Iterator
from dataclasses import replace

from doc_lsp.diagnostics import Code, Diagnostic, Severity
from doc_lsp.index.collect.autodoc_options import read_selection
from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.library.autodoc_object import AutodocObject
from doc_lsp.library.member_filter import Selection, select
from doc_lsp.library.queries import MODULE, Definition, Dotted
from doc_lsp.outcomes import Found
from doc_lsp.page.context import ObjectName
from doc_lsp.page.page import Page
from doc_lsp.rules.added_option import add_option
from doc_lsp.rules.context import RuleContext
from doc_lsp.rules.name_failures import imported_names
from doc_lsp.targets import PYTHON

CODE = Code.EMPTY_AUTOMODULE


def check(context: RuleContext) -> Iterator[Diagnostic]:
    page = context.page
    for name in imported_names(page):
        outcome = page.verdicts[name][1]
        if name.query.directive != MODULE or not isinstance(outcome, Found):
            continue
        module, selection = outcome.value.route.path, read_selection(page.project, name.directive)
        yield from _invalid_all(page, name, module)
        if not selection or not selection.wants_all or selection.hooked:
            continue
        yield from () if selection.ignores_all else _lacking_from_all(page, name, module)
        if passed_over := _passed_over(page, name, outcome.value, selection):
            message = (
                f"No member of '{name.word.text}' is shown: it only imports them, as it does "
                f"'{passed_over[0].name}', and has no __all__."
            )
            fixes = add_option(name.file, name.directive, "imported-members")
            yield Diagnostic(name.file.path, name.word.span, CODE, message, fixes=fixes)


def _invalid_all(page: Page, name: ObjectName, module: Dotted) -> Iterator[Diagnostic]:
    if (line := page.library.invalid_exports(module)) and not page.project.conf.may_suppress("autodoc"):
        message = (
            f"Autodoc ignores the __all__ on line {line} of '{name.word.text}': it is no list of strings."
        )
        yield Diagnostic(name.file.path, name.word.span, CODE, message, level=Severity.WARNING)


def _lacking_from_all(page: Page, name: ObjectName, module: Dotted) -> Iterator[Diagnostic]:
    if lacking := page.library.lacking_exports(module):
        names = ", ".join(f"'{other}'" for other in lacking[:5]) + (" and more" if lacking[5:] else "")
        message = f"Module '{name.word.text}' lacks {names}, which its __all__ lists, so autodoc shows less."
        yield Diagnostic(name.file.path, name.word.span, CODE, message)


def _passed_over(
    page: Page, name: ObjectName, found: Definition, selection: Selection
) -> list[AutodocObject]:
    """Return the members that a module takes from its own package, if nothing shows them or any other."""
    library, path = page.library, found.route.path
    if selection.imported or not library.only_imports(path):
        return []
    module = library.autodoc_object(found)
    if library.exported(module) is not None or any(select(library, module, selection)):
        return []
    wider = (
        member for member, is_sure in select(library, module, replace(selection, imported=True)) if is_sure
    )
    members = [member for member in wider if member.home.partition(".")[0] == path[0]]
    if not members or page.project.extensions.skips_members or _is_listed(page, name, members):
        return []
    names = [f"{owner}.{member.name}" for member in members for owner in (".".join(path), member.home)]
    index = target_index(page.project)
    if any(index.find(PYTHON, full, Effort.ALL) or any(index.why_unknown(PYTHON, full)) for full in names):
        return []
    return members


def _is_listed(page: Page, name: ObjectName, members: list[AutodocObject]) -> bool:
    """Return whether the page names one of them in a table, or under another module's name."""
    named = {other.query.name[-1] for other in page.object_names if other is not name}
    return any(member.name in named for member in members)
