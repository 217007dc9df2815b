"""Which members autodoc documents, given a directive's options."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from doc_lsp.library.autodoc_object import AutodocObject
from doc_lsp.library.library import Library
from doc_lsp.library.members import Origin
from doc_lsp.symbols import Kind

EVERY = frozenset({"*"})

_SPECIAL = re.compile(r"__\S+__")
_META = re.compile(r"^\s*:meta (private|public):", re.MULTILINE)
_META_LINE = re.compile(r"^\s*:meta .*", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Selection:
    """A directive's options on members. Each set holds the names that an option lists, or is EVERY."""

    members: frozenset[str] = frozenset()
    private: frozenset[str] = frozenset()
    special: frozenset[str] = frozenset()
    excluded: frozenset[str] = frozenset()
    inherited: frozenset[str] = frozenset()
    """The classes whose members are left out. Empty if no inherited member is wanted."""
    undocumented: bool = False
    imported: bool = False
    ignores_all: bool = False
    forced: frozenset[str] = frozenset()
    """Which of `init`, `private` and `special` napoleon adds where they have a docstring."""
    hooked: bool = False
    """Whether code that we cannot run has the last word on each member."""

    @property
    def wants_all(self) -> bool:
        return self.members == EVERY or bool(self.inherited)

    @property
    def listed(self) -> frozenset[str]:
        return (self.members | self.private | self.special) - EVERY


def select(
    library: Library, owner: AutodocObject, selection: Selection
) -> Iterator[tuple[AutodocObject, bool]]:
    """Yield the members that are or may be documented, each with whether that is certain."""
    exported = None if selection.ignores_all else library.exported(owner)
    is_exact = exported is not None and exported[1]
    checks_home = owner.kind is Kind.MODULE and selection.wants_all and not (is_exact or selection.imported)
    for name in _names(library, owner, selection, exported):
        member = library.autodoc_member(owner, name)
        if member is None:
            continue
        if member.inherited_from and selection.wants_all and not selection.inherited:
            if name not in owner.adopted:
                continue
            member = replace(member, inherited_from="", opaque=True)
        is_listed = exported is not None and name in exported[0]
        is_variable = member.noted or member.declared
        is_foreign = checks_home and not (is_listed or is_variable) and member.home not in ("", owner.home)
        if _has_type(member) and not is_foreign and _keeps(member, selection):
            unsure = selection.hooked or member.opaque or (exported is not None and not is_listed)
            yield member, not unsure
        elif member.kind is not Kind.MODULE and _may_keep(
            member, selection, is_foreign, exported is not None
        ):
            yield member, False


def _names(
    library: Library, owner: AutodocObject, selection: Selection, exported: tuple[frozenset[str], bool] | None
) -> list[str]:
    if not selection.wants_all:
        return sorted(selection.listed)
    if exported is not None and exported[1]:
        return sorted(exported[0])
    # What a module imports from other packages, or a class inherits, need not be read unless it is wanted.
    is_wide = selection.imported or exported is not None if owner.kind is Kind.MODULE else selection.inherited
    origins = library.member_names(owner)
    return sorted(
        name for name, origin in origins.items() if is_wide or origin is Origin.OWN or name in owner.adopted
    )


def _has_type(member: AutodocObject) -> bool:
    """Return whether autodoc has a directive for it, unlike a submodule or a variable without a comment."""
    return member.kind is not Kind.MODULE and (
        member.kind is not Kind.DATA or member.noted or member.declared
    )


def _may_keep(member: AutodocObject, selection: Selection, is_foreign: bool, may_be_exported: bool) -> bool:
    if not (_has_type(member) or member.opaque) or (is_foreign and not (member.vague or may_be_exported)):
        return False
    at_best = replace(member, docstring=member.docstring or "?") if member.vague else member
    return selection.hooked or _keeps(at_best, selection)


def _keeps(member: AutodocObject, selection: Selection) -> bool:
    name = member.name
    has_text = bool(_META_LINE.sub("", member.docstring).strip()) and not member.uncounted
    has_doc = has_text or selection.undocumented
    if has_text and not member.inherited_from and _napoleon_group(member) in selection.forced:
        return True
    if name in selection.excluded:
        return False
    if not selection.wants_all:
        return has_doc or member.noted
    if member.inherited_from in selection.inherited:
        return False
    if _SPECIAL.fullmatch(name):
        return has_doc and name != "__doc__" and _admits(selection.special, name)
    if meta == "private" if (meta := meta_of(member)) else name.startswith("_"):
        return (has_doc or member.noted) and _admits(selection.private, name)
    return has_doc or member.noted


def meta_of(member: AutodocObject) -> str:
    """Return `private` or `public` if its docstring has such a `:meta:` field."""
    return found[1] if (found := _META.search(member.docstring)) else ""


def _admits(names: frozenset[str], name: str) -> bool:
    return "*" in names or name in names


def _napoleon_group(member: AutodocObject) -> str:
    if member.kind not in (Kind.METHOD, Kind.FUNCTION, Kind.CLASS) or member.name == "__weakref__":
        return ""
    if member.name == "__init__":
        return "init"
    return "special" if _SPECIAL.fullmatch(member.name) else "private" if member.name[0] == "_" else ""
