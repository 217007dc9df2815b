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

import builtins
import re
from collections.abc import Callable, Iterator
from functools import partial

from doc_lsp.diagnostics import Code, Diagnostic, Fix, Severity
from doc_lsp.index.collect import rst
from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.library.queries import path_of
from doc_lsp.outcomes import Found, Missing
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import PATH_ROLES, Xref
from doc_lsp.project.documents import absolute_name
from doc_lsp.resolve import paths
from doc_lsp.resolve.nitpick import Nitpick
from doc_lsp.resolve.suggestions import suggest
from doc_lsp.resolve.xrefs import (
    is_own_and_absent,
    is_self_link,
    python_object,
    resolve,
    resolve_inside,
    resolve_outside,
    rivals,
)
from doc_lsp.rules.context import RuleContext
from doc_lsp.spelling import did_you_mean, near_misses
from doc_lsp.syntax.nodes import Phrase, Role, TocEntry, is_template, normal_name
from doc_lsp.targets import LABEL, PYTHON, SUBSTITUTION, Resolution
from doc_lsp.text import Span

CODE = Code.UNRESOLVED_REFERENCE

# Each suggestion searches the whole index.
_MAX_SUGGESTED = 200


def check(context: RuleContext) -> Iterator[Diagnostic]:
    page, count = context.page, 0
    for xref in (*page.xrefs, *_rows(page)):
        if not xref.checked:
            continue
        nitpick = page.project.derived(Nitpick)
        is_note = xref.is_python and xref.external is None and not nitpick.is_on
        if (dead := _dead(page, xref, nitpick.is_on)) and not (
            nitpick.excuses(xref) or _is_ignored(page, xref)
        ):
            count += 1
            span, suggestions = (
                suggest(page, xref, not is_note) if count <= _MAX_SUGGESTED else (xref.span, ())
            )
            message = f"{_problem(page, xref, dead)}.{did_you_mean(suggestions)}"
            level = Severity.INFORMATION if is_note else None
            yield Diagnostic(xref.file.path, span, CODE, message, suggestions, _fixes(page, xref), level)
        elif not dead:
            yield from _ambiguous(page, xref)
    for file, use, suggestions in _undefined_substitutions(page):
        message = f"The substitution '{use.value}' is not defined.{did_you_mean(suggestions)}"
        yield Diagnostic(file.path, use.span, CODE, message, suggestions)


def _rows(page: Page) -> Iterator[Xref]:
    """Yield the rows of autosummary tables as links, which `nitpicky` holds to the same standard."""
    for object_name in page.object_names:
        is_bare = object_name.entry and object_name.checked and not object_name.directive.option("toctree")
        if is_bare and page.project.derived(Nitpick).is_on:
            outcome, phrase = page.outcome(object_name), Phrase((object_name.word,))
            if isinstance(outcome, Found):
                name = ".".join(outcome.value.route.path)
                yield Xref(object_name.file, "py:obj", name, phrase, object_name.scope, object_name.directive)


def _dead(page: Page, xref: Xref, nitpicky: bool) -> Missing[str] | None:
    """Return why a link is dead. Whatever shows it sound without the project's index is tried first."""
    if xref.role in ("toctree", "std:doc") and xref.external is None:
        is_entry = xref.role == "toctree"
        name = paths.entry_name(page, xref) if is_entry else absolute_name(page.document, xref.name)
        if name != page.document and paths.is_written(page, name):
            return None
    if xref.role == "glob" and paths.matches_written(page, xref):
        return None
    needs_index = xref.role in ("toctree", "glob") or is_self_link(page, xref)
    if needs_index or xref.external is not None or xref.role in PATH_ROLES:
        return _confirmed(partial(resolve, page, xref), exhaustively=needs_index)
    is_note = xref.is_python and not nitpicky
    if is_note and _is_foreign(page, xref) and resolve_outside(page, xref):
        return None
    if (is_note and not _is_nowhere(page, xref, prove=False)) or (xref.role == "std:envvar" and not nitpicky):
        return None
    outside = resolve_outside(page, xref)
    if isinstance(outside, Found) or (outside and not is_own_and_absent(page, xref)):
        return None
    if is_note and not _is_nowhere(page, xref):
        return None
    return _confirmed(partial(resolve_inside, page, xref), exhaustively=xref.specific or not is_note)


def _confirmed(search: Callable[[Effort], Resolution], exhaustively: bool) -> Missing[str] | None:
    """Search all of the index only for what seems dead, since more of it lifts no doubt."""
    resolution = search(Effort.NEAR)
    if isinstance(resolution, Missing) and exhaustively:
        resolution = search(Effort.ALL)
    return resolution if isinstance(resolution, Missing) else None


def _is_foreign(page: Page, xref: Xref) -> bool:
    """Return whether it starts with another project's package, whose inventory is cheaper than its source."""
    package, dot, _ = xref.name.partition(".")
    is_package = bool(dot) and (package,) != xref.scope.module[:1] and page.project.finder.find(package)
    return bool(is_package) and not target_index(page.project).covers(package)


def _is_nowhere(page: Page, xref: Xref, prove: bool = True) -> bool:
    """Return whether an object does not exist at all, and is not just unreachable under this name."""
    (first, dot, _), module = xref.name.partition("."), xref.scope.module
    # The first word of a dotted name can be a variable, or a package that is not installed.
    may_be_foreign = dot and not first[:1].isupper()
    is_local = bool(module) and not (xref.implicit or xref.role == "py:mod" or may_be_foreign)
    if not re.fullmatch(r"\w+(?:\.\w+)*", xref.name) or hasattr(builtins, first) or not (dot or is_local):
        return False
    missing = python_object(page, xref, prove)
    if not isinstance(missing, Missing) or missing.cause.index < 0:
        return False
    return missing.cause.index > 0 or (is_local and not page.library.defines(module[0], first))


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
        if xref.is_python and _is_nowhere(page, xref):
            return f"'{xref.name}' does not exist in '{'.'.join(xref.scope.module)}'"
    return dead.cause


def _fixes(page: Page, xref: Xref) -> tuple[Fix, ...]:
    node = xref.node
    if isinstance(node, TocEntry):
        line = node.target.line
        if line == node.directive.name.line or xref.file.lines[line].lstrip().startswith(("|", "+")):
            return ()
        return (Fix.of(f"Remove '{xref.name}'", Span.of_lines(line, line), ""),)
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
            if normal_name(name.text) not in imported and not is_template(name.text):
                yield file, name, suggestions.get(name.value, ())


def _from_docstrings(page: Page) -> set[str] | None:
    """Return the names that docstrings define for a page, or None if we may not see all definitions."""
    conf, index = page.project.conf, target_index(page.project)
    if page.is_fragment or conf.may_suppress("docutils") or not conf.knows_surroundings:
        return None
    if any(other.unread for other in (page, *rst.surroundings(page.project))):
        return None
    targets = [t for name in index.names(SUBSTITUTION, Effort.ALL) for t in index.find(SUBSTITUTION, name)]
    names = {normal_name(target.name) for target in targets if target.document == page.document}
    return None if any(index.why_unknown(SUBSTITUTION, page.document)) else names
