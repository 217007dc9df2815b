"""Base classes, metaclasses and the method resolution order."""

import contextlib
import types
import typing
from collections import namedtuple
from functools import cache

from doc_lsp.library.interpreter.values import Class, Constant, Mock, Native, Opaque, Program, Value, union

Ancestor = Class | Native | Opaque


class _MockObject:
    """What a subclass inherits from one of Sphinx's mocks: these methods, and no others."""

    __len__ = __contains__ = __iter__ = __getitem__ = __call__ = __mro_entries__ = object.__init__


# These two are functions that build a class of another kind.
_STAND_INS = {
    Native(typing.NamedTuple): Native(namedtuple("NamedTuple", ())),
    Native(typing.TypedDict): Native(typing.TypedDict("TypedDict", {})),  # type: ignore[operator]
}
NAMED_TUPLE = _STAND_INS[Native(typing.NamedTuple)]
_OBJECT = Native(object)


def _as_class(value: Value, role: str, cls: Class) -> Ancestor:
    if isinstance(value, Native):
        value = _STAND_INS.get(value, value)
        origin = typing.get_origin(value.target) or value.target
        if isinstance(origin, type):
            return Native(origin)
    if isinstance(value, Class):
        return value
    cause = f": {value.reason}" if isinstance(value, Opaque) else ""
    return Opaque(f"{role} of {cls.node.name} cannot be read{cause}")


def _bases(program: Program, cls: Class) -> list[Ancestor]:
    """Return the bases. One that may be any of several classes counts as all of them."""
    values = union(program.evaluate(base, cls.frame) for base in cls.node.bases)
    classes = (Native(_MockObject) if isinstance(v, Mock) else v for v in values if v != Constant(None))
    return list(dict.fromkeys(_as_class(value, "a base class", cls) for value in classes)) or [_OBJECT]


def mro(program: Program, cls: Ancestor) -> tuple[Ancestor, ...]:
    if isinstance(cls, Opaque):
        return cls, _OBJECT
    if isinstance(cls, Native):
        return tuple(map(Native, typing.cast(type, cls.target).__mro__))

    def linearise() -> tuple[Ancestor, ...]:
        bases = _bases(program, cls)
        orders = [*(list(mro(program, base)) for base in bases), bases]
        return cls, *(base for base in _merge(orders) if base != cls)

    return program.memo.get(("mro", cls), linearise, (cls, Opaque(f"{cls.node.name} inherits from itself")))


def _merge(orders: list[list[Ancestor]]) -> list[Ancestor]:
    """Merge orders by C3. Where that has no answer, as with alternative bases, the leftmost goes next."""
    merged = []
    while orders := [order for order in orders if order]:
        heads = (order[0] for order in orders)
        head = next((head for head in heads if not any(head in order[1:] for order in orders)), orders[0][0])
        merged.append(head)
        orders = [[other for other in order if other != head] for order in orders]
    return merged


def metaclasses(program: Program, cls: Class) -> tuple[Ancestor, ...]:
    """Return the classes that the class itself is an instance of."""

    def declared(ancestor: Ancestor) -> tuple[Ancestor, ...]:
        if isinstance(ancestor, Native):
            return (Native(type(ancestor.target)),)
        if isinstance(ancestor, Opaque):
            return ()
        keywords = (keyword.value for keyword in ancestor.node.keywords if keyword.arg == "metaclass")
        values = union(program.evaluate(keyword, ancestor.frame) for keyword in keywords)
        return tuple(_as_class(value, "the metaclass", ancestor) for value in values)

    def compute() -> tuple[Ancestor, ...]:
        return union(mro(program, meta) for meta in union(map(declared, mro(program, cls))))

    return program.memo.get(("metaclasses", cls), compute, ())


def inherits(program: Program, cls: Class, base: type) -> bool:
    return Native(base) in mro(program, cls)


def written_ancestors(program: Program, cls: Class) -> list[Class]:
    """Return the class and those of its bases that have source or a stub, in resolution order."""
    return [ancestor for ancestor in mro(program, cls) if isinstance(ancestor, Class)]


def name_of(cls: Value | None) -> str:
    if isinstance(cls, Class):
        return cls.node.name
    return getattr(cls.target, "__name__", "") if isinstance(cls, Native) else ""


@cache
def added_by(native: Native) -> frozenset[str]:
    """Return the attributes that a standard base class or metaclass gives to each class made with it."""
    target = typing.cast(type, native.target)
    with contextlib.suppress(TypeError):
        bases, keywords = ((), {"metaclass": target}) if issubclass(target, type) else ((target,), {})
        return frozenset(vars(types.new_class("_", bases, keywords)))
    return frozenset()
