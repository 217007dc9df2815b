"""The values that a `conf.py` assigns, worked out without running it.

Only literals and a fixed set of pure path and string functions are evaluated. All else is UNKNOWN.
"""

import ast
import math
import operator
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

from doc_lsp import recorded_io
from doc_lsp.disk import Disk
from doc_lsp.python.parser import Fidelity
from doc_lsp.python.source import SourceFile

UNKNOWN: Any = object()
"""A value we cannot tell. In a list, or as a key, it stands for any number of further items."""

_MAX_STEPS = 20_000
_MAX_FILES = 20
_MAX_LENGTH = 100_000
_PURE_METHODS = {
    str: {"split", "rsplit", "splitlines", "strip", "lstrip", "rstrip", "replace", "join", "lower"},
    PurePath: {"joinpath", "with_name", "as_posix"},
    dict: {"get", "copy"},
    list: {"copy"},
}
_IDLE = ("print", "warnings.", "logging.")
_PATH_FUNCTIONS = ("join", "dirname", "basename", "normpath", "split")
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Div: operator.truediv,
    ast.BitOr: operator.or_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


@dataclass(frozen=True, slots=True)
class _Imported:
    name: str


def _known(value: Any) -> bool:
    return value is not UNKNOWN and not (isinstance(value, list | dict) and UNKNOWN in value)


def _is_modest(value: Any) -> bool:
    """Return whether a value is small. A few lines can double one over and over, or put it in itself."""
    pending, size = [value], 0
    while pending and size <= _MAX_LENGTH:
        item = pending.pop()
        size += len(str(item)) // 10 + 1 if isinstance(item, str | PurePath) else 1
        size += item.bit_length() // 64 if isinstance(item, int) else 0
        size += len(item) if isinstance(item, bytes) else 0
        pending += item.values() if isinstance(item, dict) else item if isinstance(item, list) else ()
    return size <= _MAX_LENGTH


class ConfValues:
    def __init__(self, disk: Disk, path: Path, version: Callable[[], tuple[int, int] | None]) -> None:
        self._disk = disk
        self._version = version
        self._path, self._folder = path, path.parent
        self._steps = 0
        self._modules: dict[str, dict[str, Any]] = {}
        """The names of each imported file that we have read."""
        self.sys_path: list[Any] = [Ellipsis]
        """Ellipsis marks where the environment's own entries are."""
        self.sys_modules: dict[Any, Any] = {}
        self.complete = True
        """False if code that we could not read may have set any name."""
        self.unparsed: Path | None = None
        self.has_side_effects = False
        """Whether it calls into, or assigns to, a module beyond what we evaluate."""
        self.imports: set[str] = set()
        """The modules that it may import."""
        self.names: dict[str, Any] = {"__file__": str(path)}
        self.conditional: set[str] = set()
        """The names that are assigned only in code that may not run."""
        self._constants = {
            "os.pardir": os.pardir,
            "os.path.pardir": os.pardir,
            "os.curdir": os.curdir,
            "os.sep": os.sep,
            "os.path.sep": os.sep,
            "sys.path": self.sys_path,
            "sys.modules": self.sys_modules,
        }
        self._functions: dict[str, Callable[..., Any]] = {
            **{f"os.path.{name}": getattr(os.path, name) for name in _PATH_FUNCTIONS},
            **dict.fromkeys(("os.path.abspath", "os.path.realpath"), lambda p: str(self.absolute(p))),
            **dict.fromkeys(("pathlib.Path", "pathlib.PurePath"), PurePath),
            **dict.fromkeys(("list", "tuple", "set", "sorted"), list),
            "os.path.expanduser": lambda path: recorded_io.with_home(os.fspath(path)),
            "os.fspath": os.fspath,
            "str": os.fspath,
            "os.getcwd": lambda: str(self._folder),
            "pathlib.Path.cwd": lambda: PurePath(self._folder),
            "site.addsitedir": self.sys_path.append,
        }
        self._read(path)

    @property
    def replaced_modules(self) -> list[Any]:
        return [name for name, value in self.sys_modules.items() if value != _Imported(name)]

    def get(self, name: str, default: Any) -> Any:
        return self.names.get(name, default if self.complete else UNKNOWN)

    def absolute(self, path: str | PurePath) -> Path:
        # Sphinx runs conf.py with its folder as the working directory.
        return Path(os.path.normpath(self._folder / path))

    def _read(self, path: Path) -> None:
        source = SourceFile(path, self._disk.read(path))
        if source.fidelity is Fidelity.PARTIAL:
            self.complete, self.unparsed = False, path
        try:
            self._run(source.tree.body, certain=True)
        except RecursionError:
            self.complete = False

    def _run(self, body: Sequence[ast.stmt], certain: bool) -> None:
        for statement in body:
            self._steps += 1
            if self._steps > _MAX_STEPS:
                self.complete = False
                return
            self._statement(statement, certain)

    def _statement(self, node: ast.stmt, certain: bool) -> None:
        match node:
            case ast.Import():
                self.imports.update(alias.name for alias in node.names)
                for alias in node.names:
                    name = alias.name if alias.asname else alias.name.partition(".")[0]
                    self._import(alias.name)
                    self.names[alias.asname or name] = _Imported(name)
            case ast.ImportFrom():
                self.imports.add(module := node.module or "")
                for alias in node.names:
                    if alias.name == "*":
                        self._star(module, certain)
                    else:
                        name = f"{'.' * node.level}{module}.{alias.name}"
                        self._import(name.rpartition(".")[0])
                        self._import(name)
                        self._assign(ast.Name(alias.asname or alias.name), self._imported(name), certain)
            case ast.Assign():
                value = self._value(node.value)
                for target in node.targets:
                    self._assign(target, value, certain)
            case ast.AnnAssign(value=ast.expr() as expression):
                self._assign(node.target, self._value(expression), certain)
            case ast.AugAssign():
                if isinstance(items := self._value(node.target), list):
                    self._mutate(items, "extend", [self._value(node.value)])
                else:
                    value = self._value(ast.BinOp(node.target, node.op, node.value))
                    self._assign(node.target, value, certain)
            case ast.Expr(ast.Call(func=function) as call):
                self._value(call)
                callee = self._value(function)
                if isinstance(callee, _Imported) and callee.name not in self._functions:
                    self.has_side_effects |= not callee.name.startswith(_IDLE)
            case ast.FunctionDef() | ast.ClassDef():
                self.names[node.name] = UNKNOWN
                self._distrust(node)
            case _:
                self._compound(node, certain)

    def _compound(self, node: ast.stmt, certain: bool) -> None:
        match node:
            case ast.If() | ast.While():
                test = self._value(node.test)
                if isinstance(node, ast.If) and _known(test) and not isinstance(test, _Imported):
                    self._run(node.body if test else node.orelse, certain)
                else:
                    self._run([*node.body, *node.orelse], certain=False)
            case ast.For():
                items = self._value(node.iter)
                for item in list(items) if isinstance(items, list) else [UNKNOWN]:
                    self._assign(node.target, item, certain=True)
                    self._run(node.body, certain)
            case ast.Try():
                handlers = [statement for handler in node.handlers for statement in handler.body]
                self._run([*node.body, *node.orelse, *handlers], certain=False)
                self._run(node.finalbody, certain)
            case ast.With():
                self._run(node.body, certain)
            case ast.Match():
                self._run([statement for case in node.cases for statement in case.body], certain=False)

    def _file_of(self, module: str) -> Path | None:
        """Return the file of a module on conf.py's own search path or beside it."""
        folders = [self.absolute(entry) for entry in self.sys_path if isinstance(entry, str | PurePath)]
        files = (folder / f"{module.replace('.', '/')}.py" for folder in (*folders, self._folder))
        return next((file for file in files if file != self._path and self._disk.exists(file)), None)

    def _star(self, module: str, certain: bool) -> None:
        """Take in a file's names. Projects often share settings as `from base_conf import *`."""
        self._import(module, is_star=True)
        for name, value in list(self._modules.get(module, {UNKNOWN: UNKNOWN}).items()):
            if name is UNKNOWN:
                self.complete = False
            elif not name.startswith("_"):
                self._assign(ast.Name(name), value, certain)

    def _import(self, module: str, is_star: bool = False) -> None:
        """Read a file in conf.py's folder or below. One further off is most often the library itself."""
        is_due = module not in self._modules and len(self._modules) < _MAX_FILES
        is_local = module[:1] != "." and module.partition(".")[0] not in sys.stdlib_module_names
        path = self._file_of(module) if is_due and is_local else None
        if path is None or not (is_star or path.is_relative_to(self._folder)):
            return
        outer, unparsed = (self.names, self.conditional, self.complete), self.unparsed
        self.names = names = self._modules[module] = {"__file__": str(path)}
        self.conditional, self.complete = set(), True
        self._read(path)
        # A list that may be unset still counts, as it does in conf.py itself.
        names |= {name: UNKNOWN for name in self.conditional if not isinstance(names[name], list | dict)}
        names |= {} if self.complete else {UNKNOWN: UNKNOWN}
        self.names, self.conditional, self.complete = outer
        self.unparsed = self.unparsed if is_star else unparsed

    def _distrust(self, definition: ast.stmt) -> None:
        """Mark as unknown what a function may change when called: the search path, a list or a global."""
        for node in ast.walk(definition):
            match node:
                case ast.Global():
                    self.names.update(dict.fromkeys(node.names, UNKNOWN))
                case ast.Attribute(ast.Name() | ast.Attribute(ast.Name()), "append" | "insert" | "extend"):
                    if isinstance(items := self._value(node.value), list):
                        items.append(UNKNOWN)

    def _assign(self, target: ast.expr, value: Any, certain: bool) -> None:
        match target:
            case ast.Name(id=name):
                if certain:
                    self.conditional.discard(name)
                elif name not in self.names:
                    self.conditional.add(name)
                old = self.names.get(name, value)
                if not certain and old != value:
                    both_lists = isinstance(old, list) and isinstance(value, list)
                    value = [*old, *(item for item in value if item not in old)] if both_lists else UNKNOWN
                self.names[name] = value
            case ast.Tuple() | ast.List():
                fits = isinstance(value, list) and len(value) == len(target.elts)
                for index, item in enumerate(target.elts):
                    self._assign(item, value[index] if fits else UNKNOWN, certain)
            case ast.Attribute() if self._value(target) is self.sys_path:
                self.sys_path[:] = value if isinstance(value, list) else [*self.sys_path, UNKNOWN]
            case ast.Attribute() | ast.Subscript() if isinstance(self._value(target.value), _Imported):
                self.has_side_effects = True
            case ast.Subscript():
                container = self._value(target.value)
                if isinstance(container, dict):
                    key = self._value(target.slice)
                    container[key if isinstance(key, str) else UNKNOWN] = value
                elif isinstance(container, list):
                    container[:0] = value if isinstance(value, list) else [value]

    def _imported(self, name: str) -> Any:
        module, _, last = name.rpartition(".")
        value = self._modules.get(module, {}).get(last, UNKNOWN)
        return self._constants.get(name, _Imported(name) if value is UNKNOWN else value)

    def _value(self, node: ast.expr) -> Any:
        try:
            value = self._evaluate(node)
        except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
            return UNKNOWN
        return value if isinstance(node, ast.Name) or _is_modest(value) else UNKNOWN

    def _evaluate(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant():
                return node.value
            case ast.Name(id=name):
                return self.names.get(name, _Imported(name))
            case ast.List() | ast.Tuple() | ast.Set():
                items: list[Any] = []
                for item in node.elts:
                    if isinstance(item, ast.Starred):
                        self._mutate(items, "extend", [self._value(item.value)])
                    else:
                        items.append(self._value(item))
                return items
            case ast.Dict():
                pairs = zip(node.keys, node.values, strict=True)
                return {self._value(key) if key else UNKNOWN: self._value(value) for key, value in pairs}
            case ast.JoinedStr():
                parts = (part.value if isinstance(part, ast.FormattedValue) else part for part in node.values)
                return "".join(os.fspath(self._value(part)) for part in parts)
            case ast.Compare(left, [ast.Lt() | ast.GtE() as op], [ast.Tuple([_, _]) as right]):
                # Only these two comparisons come out the same whatever the micro version.
                if isinstance(left, ast.Subscript) and ast.unparse(left).endswith("[:2]"):
                    left = left.value
                if self._value(left) == _Imported("sys.version_info") and (version := self._version()):
                    return (list(version) < self._value(right)) == isinstance(op, ast.Lt)
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
                operands = [self._value(left), self._value(right)]
                if any(isinstance(operand, list) for operand in operands) and isinstance(op, ast.Add):
                    return [i for part in operands for i in (part if isinstance(part, list) else [UNKNOWN])]
                if all(_known(operand) and not isinstance(operand, _Imported) for operand in operands):
                    return _OPERATORS[type(op)](*operands)
            case ast.Subscript():
                container = self._value(node.value)
                return container[self._value(node.slice)] if _known(container) else UNKNOWN
            case ast.Attribute():
                owner = self._value(node.value)
                if isinstance(owner, _Imported):
                    return self._imported(f"{owner.name}.{node.attr}")
                if isinstance(owner, PurePath) and node.attr in ("parent", "parents", "name", "stem"):
                    return getattr(owner, node.attr)
            case ast.Call():
                return self._call(node)
        return UNKNOWN

    def _call(self, node: ast.Call) -> Any:
        arguments = [self._value(argument) for argument in node.args]
        callee = self._value(node.func)
        if isinstance(callee, _Imported):
            if callee.name in ("exec", "globals", "locals"):
                self.complete = False
            if callee.name == "dict" and not arguments:
                return {keyword.arg or UNKNOWN: self._value(keyword.value) for keyword in node.keywords}
            result = self._functions[callee.name](*arguments)
            return list(result) if isinstance(result, tuple) else result
        if not isinstance(node.func, ast.Attribute):
            return UNKNOWN
        owner, method = self._value(node.func.value), node.func.attr
        if isinstance(owner, PurePath) and method in ("resolve", "absolute"):
            return PurePath(self.absolute(owner))
        if any(isinstance(owner, kind) and method in methods for kind, methods in _PURE_METHODS.items()):
            # `replace` and `join` can multiply lengths.
            sizes = (len(part) for part in (owner, *arguments[-1:]) if isinstance(part, str | list))
            return getattr(owner, method)(*arguments) if _known(owner) and math.prod(sizes) < 1e8 else UNKNOWN
        if isinstance(owner, list | dict):
            self._mutate(owner, method, arguments)
        return UNKNOWN

    def _mutate(self, owner: list[Any] | dict[Any, Any], method: str, arguments: list[Any]) -> None:
        """Follow additions only. A skipped removal leaves a list too long, which errs towards silence."""
        last = arguments[-1] if arguments else UNKNOWN
        if isinstance(owner, dict):
            if method in ("update", "setdefault"):
                owner.update(last if method == "update" and isinstance(last, dict) else {UNKNOWN: UNKNOWN})
        elif method == "append":
            owner.append(last)
        elif method == "insert":
            owner.insert(arguments[0] if isinstance(arguments[0], int) else 0, last)
        elif method == "extend":
            owner.extend(last if isinstance(last, list) and len(owner) < _MAX_LENGTH else [UNKNOWN])
