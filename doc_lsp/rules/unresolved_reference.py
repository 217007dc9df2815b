"""A role, toctree entry, path or substitution leads nowhere.

    See :ref:`instalation` and :meth:`kitchen.Kettle.boill`.

A link needs a target that some page documents, so the message says whether a Python object does not exist, or
exists and is not documented. Sphinx warns about Python roles only under `nitpicky`. Without it you get a
note, and only for an object that does not exist at all.

Nothing is reported where an inventory that is not downloaded, an extension or a generated file may hold the
target. Hover gives the reason.

Correct the name, or document the object. A `!` before a name shows it without a link, and `nitpick_ignore`
works as it does in Sphinx.
"""

import re
from collections.abc import Iterable, Iterator

from doc_lsp.diagnostics import Code, Diagnostic, Fix, Severity
from doc_lsp.index.collect import rst
from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.library.queries import path_of
from doc_lsp.outcomes import Found, Missing
from doc_lsp.page.cache import page_cache
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import Xref
from doc_lsp.project.name_search import is_spelled_out, may_be_composed
from doc_lsp.resolve.names import is_nowhere, python_object
from doc_lsp.resolve.nitpick import Nitpick
from doc_lsp.resolve.suggestions import suggest
from doc_lsp.resolve.xrefs import rivals
from doc_lsp.rules.context import RuleContext
from doc_lsp.rules.toctree_entries import removal
from doc_lsp.spelling import did_you_mean, is_typo, near_misses
from doc_lsp.syntax.nodes import Phrase, Role, TocEntry, is_template, normal_name
from doc_lsp.targets import LABEL, PYTHON, SUBSTITUTION, Basis

CODE = Code.UNRESOLVED_REFERENCE

# Each suggestion searches the whole index.
_MAX_SUGGESTED = 200
_NUMBERED = {"figure", "table", "csv-table", "list-table", "code-block", "sourcecode", "literalinclude"}


def check(context: RuleContext) -> Iterator[Diagnostic]:
    page, count = context.page, 0
    for xref, dead in context.verdicts.items():
        is_note = xref.is_python and xref.external is None and not page.project.derived(Nitpick).is_on
        if isinstance(dead, Missing) and not _is_ignored(page, xref):
            count += 1
            span, suggestions = (
                suggest(page, xref, not is_note) if count <= _MAX_SUGGESTED else (xref.span, ())
            )
            message = f"{_problem(page, xref, dead)}.{did_you_mean(suggestions)}"
            level = Severity.INFORMATION if is_note else None
            yield Diagnostic(xref.file.path, span, CODE, message, suggestions, _fixes(page, xref), level)
        elif dead is None:
            yield from _ambiguous(page, xref)
            yield from _without_number(page, xref)
    for file, use, suggestions in _undefined_substitutions(page):
        message = f"The substitution '{use.value}' is not defined.{did_you_mean(suggestions)}"
        yield Diagnostic(file.path, use.span, CODE, message, suggestions)


def _is_ignored(page: Page, xref: Xref) -> bool:
    full_name = ".".join(path_of(python_object(page, xref))) if xref.is_python else xref.name
    return page.project.settings.ignores_name(xref.name, full_name)


def _problem(page: Page, xref: Xref, dead: Missing[str]) -> str:
    outcome = python_object(page, xref) if xref.may_be_python and xref.external is None else None
    if isinstance(outcome, Found):
        name = ".".join(outcome.value.route.path)
        if documented := target_index(page.project).find(PYTHON, name):
            kind = documented[0].type.removeprefix("py:")
            return f"This role does not find the {kind} '{name}'"
        return f"'{name}' exists, but no page documents it"
    if isinstance(outcome, Missing) and re.fullmatch(r"[\w.]+", xref.name):
        if outcome.cause.index > 0:
            return f"'{'.'.join(outcome.cause.route.path[: outcome.cause.depth + 1])}' does not exist"
        if xref.is_python and is_nowhere(page, xref):
            return f"'{xref.name}' does not exist in '{'.'.join(xref.scope.module)}'"
    return dead.cause


def _fixes(page: Page, xref: Xref) -> tuple[Fix, ...]:
    node = xref.node
    if isinstance(node, TocEntry):
        return removal(xref)
    if not isinstance(node, Role) or xref.role == "download" or xref.external is not None:
        return ()
    if xref.role == "std:ref" and target_index(page.project).find(LABEL, xref.name.lower()):
        return (Fix.of("Give the link a title", xref.span, f"{xref.name} <{xref.name}>"),)
    text = node.title.text if node.title else node.content.text
    return (Fix.of("Show it without a link", node.content.span, f"!{text}"),)


def _ambiguous(page: Page, xref: Xref) -> Iterator[Diagnostic]:
    if not (xref.specific or xref.role == "any"):
        return
    targets = rivals(page, xref)
    if targets and not page.project.conf.may_suppress("ref.python" if xref.is_python else "ref.any"):
        names = [target.name for target in targets if target.python_name and target.name != xref.name]
        shown = ", ".join(f"the {target.type.partition(':')[2]} '{target.name}'" for target in targets[:3])
        message = f"'{xref.name}' has {len(targets)} targets: {shown}{', ...' if targets[3:] else '.'}"
        yield Diagnostic(xref.file.path, xref.span, CODE, message, tuple(names[:3]))


def _without_number(page: Page, xref: Xref) -> Iterator[Diagnostic]:
    """Yield a `:numref:` to a figure, table or code block, which only `numfig` numbers."""
    project = page.project
    if xref.role != "std:numref" or project.conf.numfig is not False or project.conf.path is None:
        return
    for target in target_index(project).find(LABEL, xref.name.lower(), Effort.NEAR)[:1]:
        place = target.location
        if place and target.certain and place.path.name.endswith(project.conf.suffixes):
            labels = page_cache(project).get(place.path).own.markup.block_labels
            numbered = {
                label.before.kind for label in labels if label.name.span == place.span and label.before
            }
            if target.title and numbered & _NUMBERED and isinstance(xref.node, Role) and xref.node.name:
                fix = Fix.of("Link to it by its caption", xref.node.name.span, "ref")
                message = "Sphinx ignores ':numref:', since conf.py does not set 'numfig = True'."
                yield Diagnostic(xref.file.path, xref.span, CODE, message, fixes=(fix,))


def _undefined_substitutions(page: Page) -> Iterator[tuple[PageFile, Phrase, tuple[str, ...]]]:
    """Yield the uses of undefined substitutions, each with its suggestions."""
    uses = [(file, u.name) for file in page.files for u in file.markup.substitution_uses if not u.tentative]
    if not uses:
        return
    known = {normal_name(target.name): target.name for target in rst.substitutions(page)}
    uses = [(file, name) for file, name in uses if normal_name(name.text) not in known]
    if uses and (imported := _from_docstrings(page)) is not None:
        texts = {name.value for _, name in uses[:_MAX_SUGGESTED]}
        suggestions = {text: near_misses(text, known.values()) for text in texts}
        for file, name in uses:
            is_unseen = normal_name(name.text) in imported or is_template(name.text)
            if not (is_unseen or _may_be_defined(page, name.value, known.values())):
                yield file, name, suggestions.get(name.value, ())


def _from_docstrings(page: Page) -> set[str] | None:
    """Return the names that docstrings define for a page, or None if we may not see all definitions."""
    conf, index = page.project.conf, target_index(page.project)
    if page.is_fragment or conf.may_suppress("docutils") or not conf.knows_surroundings:
        return None
    if any(other.unread for other in (page, *rst.surroundings(page.project))):
        return None
    targets = [t for name in index.names(SUBSTITUTION, Effort.ALL) for t in index.find(SUBSTITUTION, name)]
    return {normal_name(target.name) for target in targets if target.document == page.document}


def _may_be_defined(page: Page, name: str, known: Iterable[str]) -> bool:
    project = page.project
    doubts = target_index(project).why_unknown(SUBSTITUTION, f"{page.document}|{name.lower()}")
    bases = {doubt.basis for doubt in doubts}
    if Basis.NAMED in bases or not bases:
        return bool(bases)
    if Basis.UNREAD not in bases and not may_be_composed(project, name):
        return False
    return is_spelled_out(project, name) or not any(is_typo(name, other) for other in known)
