"""What each public name of a module or class stands for, as plain data."""

import ast
from collections.abc import Collection, Hashable, Iterator
from pathlib import Path
from typing import NamedTuple

from doc_lsp.library.autodoc_object import AutodocObject
from doc_lsp.library.interpreter.values import Member
from doc_lsp.library.library import Library
from doc_lsp.library.member_filter import meta_of
from doc_lsp.library.public_names import Publicity, Wanted
from doc_lsp.library.queries import Definition, Dotted, Route
from doc_lsp.outcomes import Found, Unknown
from doc_lsp.symbols import CLASS_KINDS, Kind, Location

_VARIABLES = (Kind.DATA, Kind.ATTRIBUTE)


class PublicName(NamedTuple):
    path: Dotted
    module_length: int
    key: Hashable
    """Equal for all the names of one object."""
    kind: Kind = Kind.DATA
    source: Path | None = None
    """The file that defines it."""
    remoteness: tuple[int, ...] = ()
    """The name with the least is the one to call the object by."""
    doubt: str = ""
    """Why we cannot tell what it is, or whether it is public."""

    @property
    def is_inherited(self) -> bool:
        return any(self.remoteness[:1])

    @property
    def is_member(self) -> bool:
        return len(self.path) > self.module_length + 1


def public_names(
    library: Library, owner: Dotted, module_length: int, wanted: Wanted
) -> list[PublicName] | None:
    """Return the public objects of a module or class, but no submodules. None means that it is unreadable."""
    offered = library.offered_names(owner, wanted, is_module=len(owner) == module_length)
    if offered is None:
        return None
    routes = ((Route((*owner, name), 0, module_length), publicity) for name, publicity in offered.items())
    return [
        name for route, publicity in routes for name in _judged(library, route, publicity, wanted.packages)
    ]


def _judged(
    library: Library, route: Route, publicity: Publicity, packages: Collection[str]
) -> Iterator[PublicName]:
    path, length = route.path, route.module_length
    outcome = library.find_first((route,), prove=publicity is Publicity.EXPORTED)
    if isinstance(outcome, Unknown) and publicity is Publicity.EXPORTED:
        yield PublicName(path, length, path, doubt=outcome.reason)
    if not (isinstance(outcome, Found) and isinstance(member := outcome.value.member, Member)):
        return
    obj, identity = library.autodoc_object(outcome.value), library.identity_of(outcome.value)
    is_class_alias = len(path) > length + 1 and obj.kind in CLASS_KINDS and member.assigned is not None
    is_variable = obj.kind in _VARIABLES or is_class_alias
    is_plain_variable = is_variable and member.comment is None and not obj.noted
    if obj.kind is Kind.MODULE or (is_plain_variable and publicity is not Publicity.EXPORTED):
        return
    if identity and _is_own(member, obj, packages) and meta_of(obj) != "private":
        doubt = (
            f"the __all__ of '{'.'.join(path[:-1])}' is computed" if publicity is Publicity.DOUBTFUL else ""
        )
        remoteness = _remoteness(outcome.value, obj, member)
        source = made.path if (made := _made_at(member)) else obj.source
        yield PublicName(path, length, identity.key, obj.kind, source, remoteness, doubt)


def _made_at(member: Member) -> Location | None:
    """Return the assignment of a call's result. That defines it, wherever the function that makes it is."""
    if isinstance(member.assigned, ast.Call) and member.frame and member.binding:
        return member.frame.file.location(member.binding.target, member.name)
    return None


def place_of(library: Library, found: Definition) -> Location | None:
    made = _made_at(found.member) if isinstance(found.member, Member) else None
    return made or library.describe(found).location


def _is_own(member: Member, obj: AutodocObject, packages: Collection[str]) -> bool:
    """Return whether the packages define it. What another's function makes for them is theirs."""
    is_bound_here = member.frame is not None and member.frame.module.package in packages
    is_made_here = not obj.home or obj.home.partition(".")[0] in packages
    return is_bound_here and (is_made_here or isinstance(member.assigned, ast.Call))


def _remoteness(found: Definition, obj: AutodocObject, member: Member) -> tuple[int, ...]:
    """Prefer a member's own class, a package above the definition, a short name, and one that is no alias."""
    path, length = found.route.path, found.route.module_length
    home = tuple(member.frame.module.name.split(".")) if member.frame else ()
    is_above = len(path) > length + 1 or home[:length] == path[:length]
    is_alias = isinstance(member.assigned, ast.Name | ast.Attribute) or member.name != path[-1]
    return bool(obj.inherited_from), not is_above, len(path), is_alias
