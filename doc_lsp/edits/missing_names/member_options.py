"""The options with which an `automodule` or `autoclass` would show some more members, and none twice."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from doc_lsp.index.collect import napoleon
from doc_lsp.index.target_index import target_index
from doc_lsp.library.autodoc_object import AutodocObject
from doc_lsp.library.member_filter import EVERY, Selection, select
from doc_lsp.library.queries import Dotted
from doc_lsp.outcomes import Found
from doc_lsp.project.project import Project
from doc_lsp.symbols import CLASS_KINDS
from doc_lsp.syntax.rst.scanner import scan
from doc_lsp.targets import PYTHON

MEMBERS, UNDOCUMENTED = "members", "undoc-members"
_MAX_DEPTH = 3


def widened(
    project: Project, path: Dotted, selection: Selection | None, wanted: Collection[Dotted]
) -> tuple[Selection, set[Dotted]] | None:
    """Return the nearest selection that shows some wanted objects too, and which of them it shows.

    A directive without members gets them only if it then shows nothing but what is wanted.
    """
    if not isinstance(found := project.library.find(path), Found):
        return None
    owner, index = project.library.autodoc_object(found.value), target_index(project)
    first, direct = selection or Selection(EVERY), {name[-1] for name in wanted if name[:-1] == path}
    first = first if first.wants_all else replace(first, members=first.members | direct)
    before = dict(_shown(project, path, owner, selection)) if selection else {}
    best, most = None, set[Dotted]()
    for candidate in (first, replace(first, undocumented=True)):
        added = {
            name: is_once for name, is_once in _shown(project, path, owner, candidate) if name not in before
        }
        gained = added.keys() & wanted
        is_safe = all(added.values()) and not any(index.find(PYTHON, ".".join(name)) for name in added)
        is_whole = candidate.wants_all or all((*path, name) in gained for name in direct)
        is_plain = selection is not None or all(name[: len(path) + 1] in gained for name in added)
        if is_safe and is_whole and is_plain and len(gained) > len(most):
            best, most = candidate, gained
    return (best, most) if best else None


def new_options(selection: Selection | None, wider: Selection) -> list[str]:
    """Return the flags that turn one selection into another."""
    lacks_flag = wider.undocumented and not (selection and selection.undocumented)
    return [flag for flag, is_new in ((MEMBERS, selection is None), (UNDOCUMENTED, lacks_flag)) if is_new]


def _shown(
    project: Project, path: Dotted, owner: AutodocObject, selection: Selection, depth: int = 0
) -> Iterator[tuple[Dotted, bool]]:
    """Yield the members at every depth, each with whether it is sure to be shown, and just once."""
    described = described_by_docstring(project, owner)
    for member, is_sure in select(project.library, owner, selection):
        yield (*path, member.name), is_sure and member.name not in described
        if member.kind in CLASS_KINDS and not member.is_alias and depth < _MAX_DEPTH:
            inner = replace(selection, members=EVERY)
            yield from _shown(project, (*path, member.name), member, inner, depth + 1)


def described_by_docstring(project: Project, owner: AutodocObject) -> set[str]:
    if not project.conf.lists_extension("sphinx.ext.napoleon"):
        return set()
    made = scan("".join(napoleon.directives(project.conf, owner.docstring))).directives
    return {directive.argument.text for directive in made if directive.argument}
