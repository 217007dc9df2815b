"""The public objects of some modules, each with whether a page describes it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property, partial
from itertools import accumulate, chain
from pathlib import Path

from doc_lsp.cancellation import checkpoint
from doc_lsp.index.target_index import indexer, target_index
from doc_lsp.library.public_names import Wanted
from doc_lsp.library.public_objects import CLASSES, PublicName, public_names
from doc_lsp.library.queries import Definition, Dotted, Route
from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.project.markup_sources import has_stray_descriptions
from doc_lsp.project.ownership import own_source
from doc_lsp.project.project import Project
from doc_lsp.resolve import paths
from doc_lsp.resolve.public_modules import public_modules
from doc_lsp.symbols import Location
from doc_lsp.targets import PYTHON, Basis, Doubt, Target, TargetOrigin


@dataclass(eq=False, slots=True)
class PublicObject:
    names: list[PublicName]
    """The first is the one that it is called by."""
    outcome: Found[Target] | Missing[None] | Unknown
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
        self.project, self._index, self._only = project, target_index(project), only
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
            place = found and project.library.describe(found).location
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
                added.append(self._by_key.setdefault(key, PublicObject(group, self._judge(group))))
        return added

    def _counts(self, name: PublicName) -> bool:
        is_excluded = name.source and self.project.settings.excludes(own_source(self.project, name.source))
        return not (is_excluded or self._is_ignored(name.path))

    def _is_wanted(self, public: PublicObject) -> bool:
        source = public.name.source
        return not self._only or bool(source and own_source(self.project, source).is_relative_to(self._only))

    def _has_members(self, public: PublicObject) -> bool:
        return public.name.kind in CLASSES and isinstance(public.outcome, Found) and self._is_wanted(public)

    def _is_ignored(self, path: Dotted) -> bool:
        globs = self.project.settings.coverage_ignore or ()
        return any(fnmatchcase(name, glob) for glob in globs for name in accumulate(path, "{}.{}".format))

    def _judge(self, names: list[PublicName]) -> Found[Target] | Missing[None] | Unknown:
        checkpoint()
        doubt = Unknown(names[0].doubt) if names[0].doubt else None
        for target, is_same in self._targets(names):
            if is_same and (target.certain or _is_asked_for(target)):
                return Found(target)
            other_name = f"'{target.name}' may be another name for it"
            doubt = doubt or Unknown(
                "only a build can tell whether a page shows it" if is_same else other_name
            )
        standing = (each.unknown for each in self._doubts(names) if self._stands(each))
        return doubt or next(standing, Missing(None))

    def _targets(self, names: Sequence[PublicName]) -> Iterator[tuple[Target, bool]]:
        """Yield the targets that may be the object, each with whether it surely is."""
        own = (target for name in names for target in self._index.find(PYTHON, ".".join(name.path))[:1])
        for target in (each for each in own if each.type != "py:module"):
            yield next(iter(self._index.find(PYTHON, target.alias_of)), target), True
        for last in sorted({name.path[-1] for name in names}):
            for target in (each for each in self._index.ending_in(last) if each.type != "py:module"):
                if (is_same := self._is_same(target.python_name, names[0])) is not False:
                    yield target, bool(is_same)

    def _is_same(self, path: Dotted, name: PublicName) -> bool | None:
        """Return whether a full name stands for an object, or None if only an import could tell."""
        library = self.project.library
        outcome = library.find_first((Route(path, 0, max(library.module_length(path[:-1]), 1)),), False)
        if isinstance(outcome, Unknown):
            return None
        identity = library.identity_of(outcome.value) if isinstance(outcome, Found) else None
        return identity is not None and identity.key == name.key

    def _doubts(self, names: Sequence[PublicName]) -> Iterator[Doubt]:
        for name in names:
            yield from self._index.why_unknown(PYTHON, ".".join(name.path))
        for last in sorted({name.path[-1] for name in names}):
            for doubt in self._doubts_by_ending.get(last, ()):
                if self._is_same(tuple(doubt.prefix.split(".")), names[0]) is not False:
                    yield doubt
        yield from (doubt for doubt in paths.gaps(self.project) if doubt.namespace == PYTHON)

    @cached_property
    def _doubts_by_ending(self) -> dict[str, list[Doubt]]:
        """Return the doubts about one name each, as an extension's own auto* directive raises them."""
        by_ending = defaultdict(list)
        for doubt in self._index.why_unknown(PYTHON, None):
            by_ending[doubt.prefix.rpartition(".")[2]].append(doubt)
        return by_ending

    def _stands(self, doubt: Doubt) -> bool:
        """Return whether a doubt holds. Code that describes nothing can only copy what the repository has."""
        is_copied = doubt.is_about_text and doubt.basis is Basis.COMPUTED
        return not is_copied or has_stray_descriptions(self.project)


def _is_asked_for(target: Target) -> bool:
    """Return whether a directive or a table names it, so that only its type can be in doubt."""
    return target.origin is TargetOrigin.AUTODOC or f"/{target.document}".endswith(f"/{target.name}")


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
