"""The Python objects of one project, as the layers above ask for them."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from doc_lsp.dependencies import Answers, fact
from doc_lsp.library import (
    autodoc_object,
    class_tables,
    describe,
    identity,
    import_hooks,
    imported,
    lookup,
    public_names,
    quick_lookup,
    usability,
)
from doc_lsp.library.autodoc_object import AutodocObject
from doc_lsp.library.import_graph import ImportGraph
from doc_lsp.library.interpreter import hierarchy, modules, reach
from doc_lsp.library.interpreter.memo import TooComplexError
from doc_lsp.library.interpreter.values import ANYTHING, Class, Member, Module, Program, Value, Values
from doc_lsp.library.members import Origin, member_names
from doc_lsp.library.public_names import Publicity, Wanted
from doc_lsp.library.queries import ENTRY, Absence, Definition, Dotted, Outcome, Query, Route
from doc_lsp.library.type_hints.shown import HintOptions, TypeLink, type_links
from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.python.importer import Importer
from doc_lsp.python.scope import FunctionNode
from doc_lsp.spelling import best_three, remoteness
from doc_lsp.symbols import Kind, Symbol

T = TypeVar("T")

_DEFINITION = r"\n[ \t]*(?:(?:async )?def |class |self\.|(?=\w+ ?[:=]))(\w+)"


class Library:
    def __init__(self, program: Program, importer: Importer | None) -> None:
        self._program = program
        self._importer = importer
        self.tracker = tracker = program.tracker
        self._outcomes = Answers[Query, Outcome](tracker)
        self._firsts = Answers[tuple[tuple[Route, ...], bool], Outcome](tracker)
        self._identities = Answers[Dotted, identity.ObjectIdentity | None](tracker)
        self._suggestions = Answers[tuple[Query, int, tuple[str, ...]], dict[str, tuple[int, ...]]](tracker)
        self._autodoc_members = Answers[tuple[Value, str], AutodocObject | None](tracker)
        self.misses = 0
        """How many different names have been asked for in vain."""
        self.shortcuts = 0
        """How often a hurried list of names has been left incomplete."""

    def _bounded(self, compute: Callable[[], T], otherwise: T) -> T:
        self._program.memo.renew_budget()
        try:
            return compute()
        except (TooComplexError, RecursionError):
            return otherwise

    def read(self, query: Query) -> Outcome:
        """Return what the source says."""
        return self._outcomes.get(query, lambda: self._counted(lookup.look_up(self._program, query)))

    def _counted(self, outcome: Outcome) -> Outcome:
        self.misses += not isinstance(outcome, Found)
        return outcome

    def look_up(self, query: Query) -> Outcome:
        """Return what the source says, or the import where that is allowed."""
        outcome = self.read(query)
        if self._importer and (self._importer.blocking or isinstance(outcome, Unknown)):
            self.tracker.spoil()
            judged = imported.judge(self._importer, self._program.conf, query, outcome)
            is_absent = isinstance(judged, Missing) and not judged.cause.note
            return outcome if is_absent and self._may_be_plugged_in(query, outcome) else judged
        return outcome

    def _may_be_plugged_in(self, query: Query, outcome: Outcome) -> bool:
        """Return whether another package adds it. The worker imports only what a name passes through."""
        if not (isinstance(outcome, Found) and reach.plug_ins(self._program, outcome.value.route.path[0])):
            return False
        quick = lookup.first(self._program, query.directive, [outcome.value.route], prove=False)
        return not isinstance(quick, Found)

    def find(self, path: Dotted) -> Outcome:
        return lookup.find(self._program, path)

    def lacks_package(self, path: Dotted) -> bool:
        return isinstance(self.find(path[:1]), Missing)

    def look_up_quickly(self, name: Query | Dotted) -> Outcome:
        """Do as `read` or `find` does, for one of `names` that is about to be offered."""
        directive = name.directive if isinstance(name, Query) else lookup.ANY
        routes = name.routes() if isinstance(name, Query) else [Route(name, 0, 1)]
        unclear: Outcome = Unknown(lookup.TOO_INTRICATE, routes[0].path)
        return self._bounded(lambda: quick_lookup.outcome(self._program, directive, routes), unclear)

    def find_first(self, routes: tuple[Route, ...], prove: bool) -> Outcome:
        """Do as `find` does, for a name that can be read in several ways."""
        first = partial(lookup.first, self._program, lookup.ANY, list(routes), prove=prove)
        return self._firsts.get((routes, prove), lambda: self._counted(first()))

    def kind(self, found: Definition) -> Kind:
        return self._bounded(lambda: describe.kind_of(self._program, found), Kind.DATA)

    def identify(self, path: Dotted) -> identity.ObjectIdentity | None:
        """Return the identity of a full name, or None unless the source has such an object."""

        def identify() -> identity.ObjectIdentity | None:
            return self.identity_of(found.value) if isinstance(found := self.find(path), Found) else None

        return self._identities.get(path, identify)

    def identity_of(self, found: Definition) -> identity.ObjectIdentity | None:
        return self._bounded(lambda: identity.identify(self._program, found), None)

    def describe(self, found: Definition) -> Symbol:
        bare = Symbol(".".join(found.route.path), Kind.DATA, found.route.path[-1])
        symbol = self._bounded(lambda: describe.describe(self._program, found), bare)
        if not self._importer or symbol.docstring or not _may_gain_docstring(found):
            return symbol
        self.tracker.spoil()
        answer = imported.ask(self._importer, self._program.conf, ENTRY, found.route)
        if answer is None or answer.depth < len(found.route.path):
            return symbol
        return replace(symbol, docstring=answer.docstring)

    def _values(self, found: Definition) -> Values:
        members = (found.member,) if isinstance(found.member, Member) else ()
        return self._bounded(lambda: self._program.values_of(members), ())

    def _names_on(self, owners: Values, *, hurried: bool = False) -> dict[str, Origin]:
        def names(owner: Value) -> dict[str, Origin]:
            if not hurried:
                return member_names(self._program, owner)
            found, whole = quick_lookup.names(self._program, owner)
            self.shortcuts += not whole
            return found

        return self._bounded(lambda: dict(pair for o in reversed(owners) for pair in names(o).items()), {})

    def names(self, owner: Dotted, *, hurried: bool = False) -> dict[str, Origin]:
        """Return what may follow a full name and a dot, or for no name the top-level modules."""
        if not owner:
            return dict.fromkeys(self._program.finder.children(None), Origin.OBJECT)
        found = self.find(owner)
        module = self._program.import_module(".".join(owner))
        owners = self._values(found.value) if isinstance(found, Found) else ()
        owners = (*owners, module) if module and module not in owners else owners
        return self._names_on(owners, hurried=hurried)

    def submodules(self, package: Dotted) -> set[str]:
        spec = self._program.finder.find(".".join(package)) if package else None
        return self._program.finder.children(spec) if spec or not package else set()

    def offered_names(self, owner: Dotted, wanted: Wanted, is_module: bool) -> dict[str, Publicity] | None:
        """Return the names that a module or class may mean to be public, or None if it cannot be read."""
        program = self._program
        if not is_module:
            cls = self._class(found.value) if isinstance(found := self.find(owner), Found) else None
            return self._bounded(partial(public_names.in_class, program, cls, wanted), None) if cls else None
        value = program.import_module(".".join(owner))
        if isinstance(value, Module) and (value.spec.source or value.spec.stub or value.spec.is_namespace):
            return self._bounded(partial(public_names.in_module, program, value, wanted), None)
        return None

    def _class(self, found: Definition) -> Class | None:
        return next((value for value in self._values(found) if isinstance(value, Class)), None)

    def bases(self, found: Definition) -> list[str]:
        cls = self._class(found)
        order: Values = self._bounded(lambda: hierarchy.mro(self._program, cls), ()) if cls else ()
        return list(filter(None, map(hierarchy.name_of, order[1:])))

    def class_rows(self, found: Definition) -> list[class_tables.Row]:
        cls, program = self._class(found), self._program
        if cls is None:
            return []
        return self._bounded(
            lambda: program.memo.get(("rows", cls), lambda: class_tables.class_rows(program, cls), []), []
        )

    def module_docstring(self, module: Dotted) -> str:
        value = self._program.import_module(".".join(module))
        return describe.docstring(self._program.module_frame(value)) if isinstance(value, Module) else ""

    def autodoc_object(self, found: Definition) -> AutodocObject:
        unclear = AutodocObject(found.route.path[-1], Kind.DATA, vague=True, opaque=True)
        return self._bounded(lambda: autodoc_object.of_found(self._program, found), unclear)

    def type_links(self, path: Dotted, options: HintOptions) -> list[TypeLink]:
        """Return the names that autodoc links in an object's signature, fields and bases."""
        if not isinstance(owner := self.find(path[:-1]), Found):
            return []
        return self._bounded(lambda: type_links(self._program, owner.value, path[-1], options), [])

    def source_lines(self, path: Path) -> list[str]:
        """Return the lines of a Python file, as our answers have them."""
        return self._program.files.text(path).split("\n")

    def autodoc_member(self, owner: AutodocObject, name: str) -> AutodocObject | None:
        """Return a member. It is remembered, since autodoc describes a class under each that holds it."""
        if (value := owner.value) is None:
            return None

        def find() -> AutodocObject | None:
            unclear: AutodocObject | None = AutodocObject(name, Kind.DATA, vague=True, opaque=True)
            return self._bounded(lambda: autodoc_object.of_member(self._program, value, name), unclear)

        return self._autodoc_members.get((value, name), find)

    def member_names(self, owner: AutodocObject) -> dict[str, Origin]:
        return self._names_on((owner.value,) if owner.value else ())

    def exported(self, owner: AutodocObject) -> tuple[frozenset[str], bool] | None:
        """Return the names in a module's `__all__` and whether that is all, or None if it has none."""
        module = owner.value
        if owner.kind is not Kind.MODULE or module is None:
            return None
        unclear: tuple[frozenset[str], Values] | None = frozenset(), ANYTHING
        listed = self._bounded(lambda: modules.exports(self._program, module), unclear)
        if listed is None:
            return None
        is_empty = self._bounded(lambda: modules.exports_nothing(self._program, module), False)
        return listed[0], is_empty or not listed[1]

    def module_length(self, path: Dotted) -> int:
        """Return how many leading components can be imported."""
        return lookup.longest_module(self._program, path)[1]

    def _of_module(self, module: Dotted, ask: Callable[[Program, Module], T], otherwise: T) -> T:
        value = self._program.import_module(".".join(module))
        return (
            self._bounded(lambda: ask(self._program, value), otherwise)
            if isinstance(value, Module)
            else otherwise
        )

    def import_graph(self, root: Path, own: Collection[str]) -> ImportGraph:
        return ImportGraph(self._program, root, own)

    def conf_changes_imports(self, own: Collection[str]) -> bool:
        return self._bounded(lambda: import_hooks.conf_changes_imports(self._program, own), True)

    def changes_imports(self, package: str) -> bool:
        return self._bounded(lambda: import_hooks.package_changes_imports(self._program, package), True)

    def shadows_submodule(self, module: Dotted) -> bool:
        """Return whether a package may give the name of a submodule to something else."""
        return self._of_module(module[:-1], partial(usability.assigns, name=module[-1]), False)

    def only_imports(self, module: Dotted) -> bool:
        return self._of_module(module, usability.only_imports, False)

    def is_uncallable(self, found: Definition) -> bool:
        return self._bounded(lambda: usability.is_uncallable(self._program, found), False)

    def invalid_exports(self, module: Dotted) -> int | None:
        return self._of_module(module, usability.invalid_exports, None)

    def lacking_exports(self, module: Dotted) -> list[str]:
        unbound: list[str] = self._of_module(module, usability.unbound_exports, [])
        return [name for name in unbound if isinstance(self.find((*module, name)), Missing)]

    def defines(self, package: str, name: str) -> bool:
        """Return whether any file of a package seems to define a name, at whatever depth."""
        return _defines(self._program, package, name)

    def suggest(self, query: Query, missing: Absence, avoid: Collection[str] = ()) -> tuple[str, ...]:
        """Return replacements for the wrong component. Each is a name that Sphinx would get past."""
        key = query, missing.index, missing.known
        near = self._suggestions.get(key, lambda: self._near(query, missing) if missing.index >= 0 else {})
        return best_three(near, avoid)

    def _near(self, query: Query, missing: Absence) -> dict[str, tuple[int, ...]]:
        def progress(replacement: str) -> int:
            outcome = self.read(query.with_component(missing.index, replacement))
            if not isinstance(outcome, Missing):
                return 2
            return int(outcome.cause.index > missing.index + replacement.count(".") and missing.depth > 0)

        likely = remoteness(query.name[missing.index], self._known(query, missing))
        candidates = dict(sorted(likely.items(), key=lambda pair: pair[::-1])[:6])
        candidates |= {name: (-1, order) for order, name in enumerate(self._requalified(query, missing))}
        scores = {name: progress(name) for name in candidates}
        return {n: (-score, *candidates[n]) for n, score in scores.items() if score or n in missing.known}

    def _known(self, query: Query, missing: Absence) -> set[str]:
        names = {*missing.known, *self._names_on(missing.owners)}
        for route in query.routes() if missing.index == 0 else ():
            owner = route.path[: route.supplied]
            # A lone word under a current module is rarely meant as a top-level package.
            if owner or not query.module or len(query.name) > 1:
                names.update(self.names(owner))
        return names

    def _requalified(self, query: Query, missing: Absence) -> Iterator[str]:
        """Yield spellings of the first component for a name that is right, but not for this directive."""
        if missing.index == 0:
            first = query.name[0]
            if query.module and query.directive != ENTRY:
                yield ".".join((*query.module, first))
            if query.cls:
                yield ".".join((*query.cls, first))


@fact
def _defines(program: Program, package: str, name: str) -> bool:
    def defined() -> set[str]:
        spec, names = program.finder.find(package), set[str]()
        folders = spec.folders if spec else ()
        below = (p for folder in folders for p in program.disk.files_below(folder, endings=(".py", ".pyi")))
        for path in filter(None, (spec.source if spec else None, *below)):
            names.update((path.stem, path.parent.name), program.files.findall(path, _DEFINITION))
        return names

    return name in program.memo.get(("defined", package), defined, set[str]())


def _may_gain_docstring(found: Definition) -> bool:
    """Return whether it may get a docstring at run time, as anything but a plain `def` in source may."""
    member = found.member
    if not isinstance(member, Member):
        return False
    return member.in_stub or not isinstance(member.source, FunctionNode) or bool(member.source.decorator_list)
