"""The public objects of some modules, each with whether a page describes it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property, partial
from itertools import accumulate, chain
from pathlib import Path

from doc_lsp.cancellation import checkpoint
from doc_lsp.index.target_index import indexer
from doc_lsp.library.public_names import Wanted
from doc_lsp.library.public_objects import PublicName, place_of, public_names
from doc_lsp.library.queries import Definition, Dotted, Route
from doc_lsp.outcomes import Found, Missing
from doc_lsp.project.ownership import own_source
from doc_lsp.project.project import Project
from doc_lsp.resolve.object_targets import Described, ObjectTargets
from doc_lsp.resolve.public_modules import public_modules
from doc_lsp.symbols import CLASS_KINDS, Location


@dataclass(eq=False, slots=True)
class PublicObject:
    names: list[PublicName]
    """The first is the one that it is called by."""
    outcome: Described
    owners: list["PublicObject"] = field(default_factory=list)
    """The documented class that defines it, or else those that inherit it."""

    @property
    def name(self) -> PublicName:
        return self.names[0]

    @property
    def dotted(self) -> str:
        return ".".join(self.name.path)

    @property
    def module(self) -> Dotted:
        return self.name.path[: self.name.module_length]


class Coverage:
    """The index must be as complete as the answers are to be: what it may still gain is unknown."""

    def __init__(
        self,
        project: Project,
        modules: Iterable[Dotted],
        only: Path | None = None,
        among: frozenset[str] | None = None,
    ) -> None:
        """Judge the objects of some modules or, with `only`, those that are defined at or under that path.

        `among` has the names that those are defined with. It saves work, and leaves out their siblings.
        """
        self.project, self._targets, self._only = project, ObjectTargets(project), only
        self.unreadable: list[Dotted] = []
        """The modules whose names we cannot list."""
        modules = list(modules)
        self.packages = sorted({module[0] for module in modules})
        self._wanted = Wanted(frozenset({*project.own_packages(), *self.packages}), among)
        self._locations: dict[PublicObject, Location] = {}
        self._by_key: dict[Hashable, PublicObject] = {}
        level = self._add(name for module in modules for name in self._names_in(module, len(module)))
        while classes := list(filter(self._has_members, level)):
            members = {cls: self._names_in(cls.name.path, cls.name.module_length) for cls in classes}
            level = self._add(chain.from_iterable(members.values()))
            for cls, names in members.items():
                for name in names:
                    member = self._by_key.get(name.key)
                    if member and member.name.is_member and name.is_inherited == member.name.is_inherited:
                        member.owners.append(cls)
        self.objects = [public for public in self._by_key.values() if self._is_wanted(public)]

    @property
    def undocumented(self) -> list[PublicObject]:
        return [each for each in self.objects if isinstance(each.outcome, Missing)]

    def location(self, public: PublicObject) -> Location:
        """Return where an object is defined."""
        if public not in self._locations:
            project, found = self.project, definition_of(self.project, public.name)
            place = found and place_of(project.library, found)
            place = place or Location(public.name.source or project.root)
            self._locations[public] = Location(own_source(project, place.path), place.span)
        return self._locations[public]

    def documented_siblings(self, public: PublicObject) -> list[PublicObject]:
        """Return the documented members of its classes, or the documented objects of its module and file."""
        found = (other for group in _groups(public) for other in self._documented.get(group, ()))
        return list(dict.fromkeys(found))

    @cached_property
    def _documented(self) -> dict[object, list[PublicObject]]:
        by_group = defaultdict(list)
        for public in self._by_key.values():
            for group in _groups(public) if isinstance(public.outcome, Found) else ():
                by_group[group].append(public)
        return by_group

    def _names_in(self, owner: Dotted, module_length: int) -> list[PublicName]:
        checkpoint()
        find = partial(public_names, self.project.library, owner, module_length, self._wanted)
        names = self.project.results.get(("public names", owner, module_length, self._wanted), find)
        if names is None and len(owner) == module_length and not self._is_ignored(owner):
            self.unreadable.append(owner)
        return names or []

    def _add(self, names: Iterable[PublicName]) -> list[PublicObject]:
        """Gather names by their objects, and return the new objects that count."""
        groups: dict[Hashable, list[PublicName]] = defaultdict(list)
        for name in names:
            groups[name.key].append(name)
        added = []
        for key, group in groups.items():
            group.sort(key=lambda name: (bool(name.doubt), name.remoteness, name.path))
            if key not in self._by_key and self._counts(group[0]):
                added.append(self._by_key.setdefault(key, PublicObject(group, self._targets.find(group))))
        return added

    def _counts(self, name: PublicName) -> bool:
        is_excluded = name.source and self.project.settings.excludes(own_source(self.project, name.source))
        return not (is_excluded or self._is_ignored(name.path))

    def _is_wanted(self, public: PublicObject) -> bool:
        source = public.name.source
        return not self._only or bool(source and own_source(self.project, source).is_relative_to(self._only))

    def _has_members(self, public: PublicObject) -> bool:
        return (
            public.name.kind in CLASS_KINDS and isinstance(public.outcome, Found) and self._is_wanted(public)
        )

    def _is_ignored(self, path: Dotted) -> bool:
        globs = self.project.settings.coverage_ignore or ()
        return any(fnmatchcase(name, glob) for glob in globs for name in accumulate(path, "{}.{}".format))


def _groups(public: PublicObject) -> list[object]:
    return [*public.owners] or [public.name.source, *(name.path[:-1] for name in public.names)]


def definition_of(project: Project, name: PublicName) -> Definition | None:
    found = project.library.find_first((Route(name.path, 0, name.module_length),), prove=True)
    return found.value if isinstance(found, Found) else None


def project_coverage(project: Project, packages: Sequence[str], path: Path) -> Coverage:
    """Return the coverage of some packages or, if `path` is a part of their code, of that part."""
    indexer(project).complete()
    places = (own_source(project, spec.place) for spec in filter(None, map(project.finder.find, packages)))
    is_code = any(path.is_relative_to(p.parent if p.stem == "__init__" else p) for p in places)
    modules = (module for package in packages for module in public_modules(project, (package,)))
    return Coverage(project, modules, path if is_code else None)
