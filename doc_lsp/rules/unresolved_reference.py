"""A role, Markdown link, type, toctree entry, path or substitution leads nowhere.

    See :ref:`instalation` and :meth:`kitchen.Kettle.boill`.

A link needs a target that some page documents, so the message says whether a Python object does not exist, or
exists and is not documented. Sphinx warns about Python roles only under `nitpicky`. Without it you get a
note, and only for an object that does not exist at all, or that the same page describes in another scope.

Sphinx also links annotations, and the types in fields such as `:type:` and `:raises:`. A dead one is reported
only under `nitpicky`, but for the note on an exception. One that fits several targets is always reported.

Nothing is reported where an inventory that is not downloaded, an extension or a generated file may hold the
target. Hover gives the reason.

Correct the name, or document the object. A `!` before a name shows it without a link, and `nitpick_ignore`
works as it does in Sphinx.
"""

import re
from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic, Fix, Severity
from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.library.queries import path_of
from doc_lsp.outcomes import Missing
from doc_lsp.page.cache import page_cache
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import INVENTORY, Xref
from doc_lsp.resolve.hyperlinks import hyperlink_rivals
from doc_lsp.resolve.names import python_object
from doc_lsp.resolve.nitpick import Nitpick
from doc_lsp.resolve.suggestions import suggest
from doc_lsp.resolve.xrefs import rivals
from doc_lsp.rules import dead_python_links, undefined_substitutions
from doc_lsp.rules.context import RuleContext
from doc_lsp.rules.myst import substitutions as myst_substitutions
from doc_lsp.rules.toctree_entries import removal
from doc_lsp.spelling import did_you_mean
from doc_lsp.syntax.nodes import Role, TocEntry
from doc_lsp.targets import LABEL
from doc_lsp.text import Position, Span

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
            is_python = xref.may_be_python and xref.external is None and not xref.hyperlink
            problem = (is_python and dead_python_links.problem(page, xref)) or dead.cause
            names_first = bool(suggestions) and problem.endswith(f"'{suggestions[0]}'")
            message = f"{problem}.{'' if names_first else did_you_mean(suggestions)}"
            level = Severity.INFORMATION if is_note else None
            yield Diagnostic(xref.file.path, span, CODE, message, suggestions, _fixes(page, xref), level)
        elif dead is None:
            yield from _ambiguous(page, xref)
            yield from _without_number(page, xref)
    yield from undefined_substitutions.check(page)
    yield from myst_substitutions.check(page)


def _is_ignored(page: Page, xref: Xref) -> bool:
    full_name = ".".join(path_of(python_object(page, xref))) if xref.is_python else xref.name
    return page.project.settings.ignores_name(xref.name, full_name)


def _fixes(page: Page, xref: Xref) -> tuple[Fix, ...]:
    node = xref.node
    if isinstance(node, TocEntry):
        return removal(xref)
    if xref.is_type and xref.name == "optional":
        (line, column), end = xref.span
        comma = re.search(r" *, *$", xref.file.lines[line][:column])
        return (Fix.of("Remove 'optional'", Span(Position(line, comma.start()), end), ""),) if comma else ()
    if not isinstance(node, Role) or xref.role == "download" or xref.external is not None:
        return ()
    if xref.role == "std:ref" and target_index(page.project).find(LABEL, xref.name.lower()):
        return (Fix.of("Give the link a title", xref.span, f"{xref.name} <{xref.name}>"),)
    text = node.title.text if node.title else node.content.text
    return (Fix.of("Show it without a link", node.content.span, f"!{text}"),)


def _ambiguous(page: Page, xref: Xref) -> Iterator[Diagnostic]:
    if not (xref.specific or xref.role in ("any", INVENTORY)):
        return
    targets = (hyperlink_rivals if xref.hyperlink else rivals)(page, xref)
    if targets and not _may_be_ambiguous(page, xref):
        names = [target.name for target in targets if target.python_name and target.name != xref.name]
        shown = ", ".join(f"the {target.type.partition(':')[2]} '{target.name}'" for target in targets[:3])
        message = f"'{xref.name}' has {len(targets)} targets: {shown}{', ...' if targets[3:] else '.'}"
        yield Diagnostic(xref.file.path, xref.span, CODE, message, tuple(names[:3]))


def _may_be_ambiguous(page: Page, xref: Xref) -> bool:
    if xref.hyperlink:
        nitpick = page.project.derived(Nitpick)
        return nitpick.excuses_hyperlink(xref, "ambiguous") or nitpick.doubt_about(xref) is not None
    return page.project.conf.may_suppress("ref.python" if xref.is_python else "ref.any")


def _without_number(page: Page, xref: Xref) -> Iterator[Diagnostic]:
    """Yield a `:numref:` to a figure, table or code block, which only `numfig` numbers."""
    project = page.project
    if xref.role != "std:numref" or project.conf.numfig is not False or project.conf.path is None:
        return
    for target in target_index(project).find(LABEL, xref.name.lower(), Effort.NEAR)[:1]:
        place = target.location
        if place and target.certain and place.path.name.endswith(project.conf.page_suffixes):
            labels = page_cache(project).get(place.path).own.markup.block_labels
            numbered = {
                label.before.kind for label in labels if label.name.span == place.span and label.before
            }
            if target.title and numbered & _NUMBERED and isinstance(xref.node, Role) and xref.node.name:
                fix = Fix.of("Link to it by its caption", xref.node.name.span, "ref")
                message = "Sphinx ignores ':numref:', since conf.py does not set 'numfig = True'."
                yield Diagnostic(xref.file.path, xref.span, CODE, message, fixes=(fix,))
