"""The names that an object offers. The list may be too long: look a name up before relying on it."""

from collections.abc import Iterator
from enum import IntEnum

from doc_lsp.library.interpreter import classes, data, flow, hierarchy, modules, patches, stubs
from doc_lsp.library.interpreter.values import Class, Frame, Instance, Module, Native, Program, Value
from doc_lsp.python.scope import Import


class Origin(IntEnum):
    """Where a name comes from, in the order in which an author is likely to want them."""

    OWN = 0
    INHERITED = 1
    """Also a module's name that is merely imported."""
    OBJECT = 2


def member_names(program: Program, owner: Value, *, traced: bool = True) -> dict[str, Origin]:
    """Return an object's names. `traced` takes in those assigned from outside its body, which is slow."""

    def compute() -> dict[str, Origin]:
        names: dict[str, Origin] = {}
        for name, origin in _names(program, owner, traced):
            if name.isidentifier() and origin < names.get(name, len(Origin)):
                names[name] = origin
        return names

    return program.memo.get(("names", owner, traced), compute, {})


def _names(program: Program, owner: Value, traced: bool) -> Iterator[tuple[str, Origin]]:
    if isinstance(owner, Instance):
        yield from member_names(program, owner.cls, traced=traced).items()
    elif isinstance(owner, Native):
        own = getattr(owner.target, "__dict__", {})
        yield from ((name, Origin.OWN if name in own else Origin.INHERITED) for name in dir(owner.target))
    elif isinstance(owner, Module):
        yield from _module_names(program, owner, traced)
        yield from ((name, Origin.OWN) for name in (_written(program, owner) if traced else ()))
    elif isinstance(owner, Class):
        for ancestor in hierarchy.mro(program, owner):
            origin = Origin.OWN if ancestor == owner else Origin.INHERITED
            if isinstance(ancestor, Class):
                yield from ((name, origin) for name in class_names(program, ancestor, traced=traced))
            elif isinstance(ancestor, Native):
                yield from (
                    (n, Origin.OBJECT if ancestor.target is object else origin) for n in vars(ancestor.target)
                )


def class_names(program: Program, cls: Class, *, traced: bool = True) -> list[str]:
    body = classes.body(program, cls)
    return [
        *body.scope.bindings,
        *data.strings(classes.slots(program, cls)),
        *(_written(program, cls) if traced else ()),
        *body.scope.annotations,
        *body.file.instance_attributes(cls.node),
    ]


def _written(program: Program, holder: Module | Class) -> list[str]:
    writes = patches.own_writes(program, holder)
    return [name for write in writes if write.target == holder for name in data.strings(write.names)]


def _module_names(program: Program, module: Module, traced: bool) -> Iterator[tuple[str, Origin]]:
    listed = modules.exports(program, module)
    yield from ((name, Origin.OWN) for name in (listed[0] if listed else ()))
    yield from ((name, Origin.OWN) for name in program.finder.children(module.spec))
    for frame in filter(None, (program.module_frame(module), program.module_frame(module, stub=True))):
        names = dict.fromkeys(frame.scope.annotations, Origin.OWN)
        for name, bindings in frame.scope.bindings.items():
            names.setdefault(name, _origin(frame, bindings[-1].source))
        is_beside_source = frame.file.is_stub and module.spec.source
        published = (n for n in names if not is_beside_source or stubs.is_published(program, frame, n))
        yield from ((name, names[name]) for name in published)
        for star in frame.scope.stars:
            if isinstance(star.source, Import) and flow.holds(program, frame, star.guards) is not False:
                yield from _starred(program, frame, star.source, traced)


def _origin(frame: Frame, source: object) -> Origin:
    """Rank an import. A package's imports from its own modules are its API, and others are its tools."""
    if not isinstance(source, Import):
        return Origin.OWN
    from_package = source.level or source.module.partition(".")[0] == frame.module.package
    return Origin.OWN if from_package and source.name and frame.module.spec.folders else Origin.INHERITED


def _starred(program: Program, frame: Frame, source: Import, traced: bool) -> Iterator[tuple[str, Origin]]:
    module, origin = modules.origin(program, frame, source), _origin(frame, source)
    listed = modules.exports(program, module)
    if listed:
        yield from ((name, origin) for name in listed[0])
    if listed is None or listed[1]:
        names = member_names(program, module, traced=traced).items()
        yield from ((name, max(origin, other)) for name, other in names if not name.startswith("_"))
