"""The parameters with which a function or class is called."""

import abc
import ast
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from doc_lsp.library.def_statements import DefStatement, class_named, full_name
from doc_lsp.library.library import Library
from doc_lsp.python.parser import Fidelity
from doc_lsp.python.scope import FunctionNode, called_name, first_line
from doc_lsp.python.source import SourceFile

_DATACLASS = "dataclasses.dataclass"
_NAMED_TUPLE = "typing.NamedTuple"
_KEEP_PARAMETERS = frozenset(
    "builtins.staticmethod builtins.classmethod abc.abstractmethod typing.final typing.override "
    "typing.no_type_check typing.runtime_checkable typing.deprecated warnings.deprecated functools.cache "
    "functools.lru_cache functools.total_ordering contextlib.contextmanager "
    f"contextlib.asynccontextmanager {_DATACLASS}".split()
)
_WITHOUT_CONSTRUCTOR = ("builtins.object", "abc.ABC", "typing.Generic", "typing.Protocol", _NAMED_TUPLE)
_NO_FIELD = re.compile(r"\b(?:ClassVar|KW_ONLY)\b")
_MAX_ANCESTORS = 50
_TAMPERED = re.compile(r"\.__(?:doc|signature|wrapped)__|\.__(?:init|new)__\s*=(?!=)")


class Parameter(NamedTuple):
    name: str
    annotation: ast.expr | None = None
    stars: str = ""


class CallSignature(NamedTuple):
    parameters: tuple[Parameter, ...] = ()
    """Without `self` or `cls`."""
    certain: bool = False
    """False if running the code may give it other parameters, or another docstring."""
    related: frozenset[str] = frozenset()
    """Other names that its docstring has reason to list: `self`, and the parameters of a class's methods."""
    function: FunctionNode | None = None
    """For a class, its constructor, unless that is generated."""

    @property
    def is_closed(self) -> bool:
        """Return whether a call can take no other parameter."""
        return self.certain and not any(parameter.stars for parameter in self.parameters)


def call_signature(library: Library, statement: DefStatement) -> CallSignature:
    if isinstance(statement.node, FunctionNode):
        return _of_function(statement, statement.node)
    ancestors, is_whole = _ancestors(library, statement)
    written = [each for each in ancestors if isinstance(each, DefStatement)]
    inits, news, calls = (list(_methods(ancestors, name)) for name in ("__init__", "__new__", "__call__"))
    # A built-in class's `__new__` takes whatever the `__init__` of a subclass does, and the other way round.
    makers = [maker for maker in (*inits[:1], *news[:1]) if maker]
    if not makers:
        return CallSignature()
    names = {tuple(parameter.name for parameter in maker.parameters) for maker in makers}
    is_plain = is_whole and not any(map(_may_be_rebuilt, written))
    # Its docstring may be about what an instance is called with.
    is_plain &= not any(each.stars for call in calls[:1] if call for each in call.parameters)
    certain = is_plain and len(names) == 1 and all(maker.certain for maker in makers)
    methods = (node for node in statement.node.body if isinstance(node, FunctionNode) and node.name[0] != "_")
    others = (*filter(None, calls[:1]), *(_of_function(statement.inner(node), node) for node in methods))
    related = (parameter.name for other in others for parameter in other.parameters)
    return makers[0]._replace(certain=certain, related=makers[0].related.union(related))


def _of_function(statement: DefStatement, node: FunctionNode) -> CallSignature:
    arguments, decorators = node.args, set(map(called_name, node.decorator_list))
    groups = (
        ("", (*arguments.posonlyargs, *arguments.args)),
        ("*", (arguments.vararg,)),
        ("", arguments.kwonlyargs),
        ("**", (arguments.kwarg,)),
    )
    parameters = [Parameter(arg.arg, arg.annotation, stars) for stars, args in groups for arg in args if arg]
    is_method = statement.owner and isinstance(statement.owner.node, ast.ClassDef)
    is_bound = bool(is_method and "staticmethod" not in decorators and groups[0][1])
    related = frozenset(parameter.name for parameter in parameters[:is_bound])
    return CallSignature(tuple(parameters[is_bound:]), _is_as_written(statement), related, node)


def _is_as_written(statement: DefStatement) -> bool:
    """Return whether no decorator, overload or later statement has a say in what the name stands for."""
    node, file = statement.node, statement.file
    decorators = {full_name(statement, decorator) for decorator in node.decorator_list}
    if file.is_stub or not decorators <= _KEEP_PARAMETERS or node.name in _tampered_with(file):
        return False
    for binding in statement.outer_scope.bindings.get(node.name, ()):
        if isinstance(binding.source, FunctionNode | ast.ClassDef):
            if "overload" in map(called_name, binding.source.decorator_list):
                return False
        elif binding.start[0] > node.lineno:
            return False
    return file.fidelity is not Fidelity.PARTIAL or not _may_have_lost_decorator(statement)


def _tampered_with(file: SourceFile) -> frozenset[str]:
    """Return the names whose docstring or signature the file's code reads or sets."""
    if not file.findall(_TAMPERED.pattern):
        return frozenset()
    text = file.text
    ends = (match.start() for match in _TAMPERED.finditer(text))
    return frozenset(re.split(r"\W", text[max(end - 100, 0) : end])[-1] for end in ends)


def _may_have_lost_decorator(statement: DefStatement) -> bool:
    """Return whether a half-typed decorator, which the parser drops, stands directly above."""
    lines, node = statement.file.lines, statement.node
    for line in (lines[row] for row in reversed(range(first_line(node) - 1))):
        if line[node.col_offset :][:1].strip(" \t)]}#") or line[: node.col_offset].strip():
            return line.lstrip().startswith("@")
    return False


def _ancestors(library: Library, cls: DefStatement) -> tuple[list[DefStatement | type], bool]:
    """Return a class and its ancestors, each before its own bases, and whether those are all."""
    order: list[DefStatement | type] = []
    waiting: list[DefStatement | type | None] = [cls]
    is_whole = True
    while waiting and len(order) < _MAX_ANCESTORS:
        each = waiting.pop()
        is_whole &= each is not None
        order += [each] if each else []
        if isinstance(each, DefStatement) and isinstance(each.node, ast.ClassDef):
            bases = (base for base in each.node.bases if full_name(each, base) not in _WITHOUT_CONSTRUCTOR)
            waiting += reversed([class_named(library, each, base) for base in bases])
    is_plain = all(type(each) in (DefStatement, type, abc.ABCMeta) for each in order)
    return list(dict.fromkeys(reversed(order)))[::-1], is_whole and is_plain and not waiting


def _may_be_rebuilt(cls: DefStatement) -> bool:
    """Return whether a decorator, a metaclass or a hook may change how a class is called, or its text."""
    keywords = cls.node.keywords if isinstance(cls.node, ast.ClassDef) else ()
    bindings = cls.scope.bindings
    # A half-typed field or constructor is not in the tree.
    is_incomplete = not cls.file.is_whole(cls.node) and "__init__" not in bindings
    return (
        is_incomplete
        or not _is_as_written(cls)
        or any(name in bindings for name in ("__init_subclass__", "__signature__", "__doc__"))
        or any(full_name(cls, keyword.value) != "abc.ABCMeta" for keyword in keywords)
    )


def _methods(ancestors: Sequence[DefStatement | type], name: str) -> Iterator[CallSignature | None]:
    """Yield the definitions of a method, nearest first. None stands for that of a built-in class."""
    for index, cls in enumerate(ancestors):
        if not isinstance(cls, DefStatement):
            yield from [None] if getattr(cls, name) is not getattr(object, name, None) else ()
        elif bindings := cls.scope.bindings.get(name):
            node = bindings[-1].source
            found = _of_function(cls.inner(node), node) if isinstance(node, FunctionNode) else CallSignature()
            yield found if len(bindings) == 1 else found._replace(certain=False)
        elif name == "__init__" and _generates_constructor(cls):
            yield CallSignature(_fields(ancestors[index:]), certain=True)


def _generates_constructor(cls: DefStatement) -> bool:
    marks = (*cls.node.decorator_list, *getattr(cls.node, "bases", ()))
    return any(full_name(cls, mark) in (_DATACLASS, _NAMED_TUPLE) and _allows_init(mark) for mark in marks)


def _allows_init(call: ast.expr | None) -> bool:
    """Return whether a call of `dataclass` or `field` lacks `init=False`."""
    keywords = call.keywords if isinstance(call, ast.Call) else ()
    return not any(each.arg == "init" and getattr(each.value, "value", None) is False for each in keywords)


def _fields(ancestors: Sequence[DefStatement | type]) -> tuple[Parameter, ...]:
    fields: dict[str, ast.AnnAssign] = {}
    for cls in (each for each in reversed(ancestors) if isinstance(each, DefStatement)):
        if cls is ancestors[0] or _DATACLASS in (full_name(cls, mark) for mark in cls.node.decorator_list):
            statements = ((name, bindings[-1].statement) for name, bindings in cls.scope.annotations.items())
            fields |= {name: each for name, each in statements if isinstance(each, ast.AnnAssign)}
    return tuple(
        Parameter(name, field.annotation)
        for name, field in fields.items()
        if _allows_init(field.value) and not _NO_FIELD.search(ast.unparse(field.annotation))
    )
