"""All of a project's Javadoc as one set of packages and types."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from doc_lsp.java.javadoc.members import JavaMember, element_type
from doc_lsp.java.javadoc.source import JavadocSource, JavaType
from doc_lsp.java.lookup.outcomes import Entity
from doc_lsp.outcomes import Unknown

_PRIMITIVES = frozenset("boolean byte char short int long float double".split())
FETCH_HINT = "run 'doc-lsp fetch'"


class Javadoc:
    """Where two sources have a type, the first one counts."""

    def __init__(self, sources: Sequence[JavadocSource]) -> None:
        self.sources = sources
        self.packages: dict[str, list[JavadocSource]] = {}
        for source in sources:
            for package in sorted(source.packages):
                self.packages.setdefault(package, []).append(source)
        self.singles = [source.single for source in sources if source.single]
        self._types: dict[str, dict[str, JavaType]] = {}

    @cached_property
    def known_packages(self) -> list[str]:
        """Return all packages, with those of single pages, of which nothing else is known."""
        return sorted({*self.packages, *(single.package for single in self.singles)} - {""})

    def types(self, package: str) -> dict[str, JavaType]:
        """Return a package's types by name, which is dotted for a nested type."""
        if package not in self.packages:
            return {single.name: single for single in reversed(self.singles) if single.package == package}
        if package not in self._types:
            types = self._types[package] = {s.name: s for s in self.singles if s.package == package}
            for source in reversed(self.packages[package]):
                types.update(source.types(package))
        return self._types[package]

    def lists_all_types(self, package: str) -> bool:
        return package in self.packages and all(s.lists_all_types(package) for s in self.packages[package])

    def type_named(self, full_name: str) -> JavaType | None:
        for dot in re.finditer(r"\.", full_name):
            if found := self.types(full_name[: dot.start()]).get(full_name[dot.end() :]):
                return found
        return self.types("").get(full_name)

    @cached_property
    def homes(self) -> dict[str, list[str]]:
        """Return the packages that have a type, by its name. Only indexes are read for this."""
        pairs = {(single.name, single.package) for single in self.singles}
        for source in self.sources:
            for package in source.packages:
                pairs.update(
                    (name, package) for name in source.index.types.get(package) or source.types(package)
                )
        homes: dict[str, list[str]] = {}
        for name, package in sorted(pairs):
            homes.setdefault(name, []).append(package)
        return homes

    def nested(self, outer: JavaType) -> dict[str, JavaType]:
        """Return a type's own and inherited nested types, by simple name."""
        nested = {}
        for name, full_name in outer.outline.nested.items() if outer.outline else ():
            owner = full_name.removesuffix(f".{name}")
            nested[name] = self.type_named(full_name) or JavaType(owner, name)
        for name, inner in self.types(outer.package).items():
            if name.rpartition(".")[0] == outer.name:
                nested[name.rpartition(".")[2]] = inner
        return nested

    def declared(self, entity: Entity) -> Entity:
        """Return an inherited member as the type that declares it has it, if that type is indexed."""
        member = entity.member
        owner = self.type_named(member.inherited_from) if member and member.inherited_from else None
        if member is None or owner is None:
            return entity
        own = (m for m in owner.members.get(member.name, ()) if m.inherited_from is None)
        same = (m for m in own if member.parameters in (m.parameters, m.erased, None))
        found = next((m for m in same if m.is_method == member.is_method), None)
        return Entity(owner.package, owner, found) if found else entity

    def unknown(self, package: str) -> Unknown:
        if package in self.packages:
            return Unknown(f"the Javadoc of {package} does not list its types")
        waiting = [source.address for source in self.sources if source.awaits_fetch]
        hint = f", and {waiting[0]} is not downloaded ({FETCH_HINT})" if waiting else ""
        return Unknown(f"no indexed Javadoc has the package {package}{hint}")


def incomplete(owner: JavaType) -> Unknown:
    if owner.store is None:
        return Unknown(f"no indexed Javadoc has {owner.full_name}")
    state = "is damaged" if owner.damage else f"is not downloaded ({FETCH_HINT})"
    return Unknown(f"the page of {owner.full_name} {state}")


def overloads(owner: JavaType, name: str, written: tuple[str, ...] | None) -> Iterator[JavaMember]:
    """Yield the members that a link may mean, best first. Without parameters, a field comes first."""
    members = owner.members.get(name, [])
    if written is None:
        yield from sorted(members, key=lambda member: member.is_method)
        return
    yield from (member for member in members if member.parameters == written)
    for loosely in (False, True):
        yield from (member for member in members if _takes(member, written, loosely))


def _takes(member: JavaMember, written: tuple[str, ...], loosely: bool) -> bool:
    """Return whether the parameters fit. Loosely, a type variable of unknown bound stands for any class."""
    if member.parameters is None or len(member.parameters) != len(written):
        return loosely and member.is_method and member.parameters is None
    triples = zip(written, member.parameters, member.erased or member.parameters, strict=True)
    return all(
        _same(given, declared)
        or _same(given, erased)
        or (loosely and member.erased is None and _may_stand_for(given, declared, member))
        for given, declared, erased in triples
    )


def _same(one: str, other: str) -> bool:
    """Return whether two types agree. Either may lack its package, or write varargs as an array."""
    one, other = ("." + name.replace("...", "[]").replace("$", ".") for name in (one, other))
    return one.endswith(other) or other.endswith(one)


def _may_stand_for(given: str, declared: str, member: JavaMember) -> bool:
    name = element_type(declared)
    # Anchors qualify every class, but a page saved as text does not.
    is_variable = "." not in name and name not in _PRIMITIVES and bool(member.anchor or name.isupper())
    return is_variable and given not in _PRIMITIVES
