"""The script behind `importer`. It runs in the project's Python, on the standard library of 3.9."""

from __future__ import annotations

import contextlib
import importlib
import importlib.machinery
import importlib.util
import inspect
import os
import re
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any

Report = Callable[[dict[str, Any]], None]


class AutodocMock:
    """A mock has every attribute, and serves as a base class or a decorator."""

    def __getattr__(self, name: str) -> Any:
        if name in ("__wrapped__", "__file__"):
            raise AttributeError(name)
        return [] if name in ("__all__", "__path__") else AutodocMock()

    def __call__(self, *args: Any, **kwargs: Any) -> AutodocMock:
        return AutodocMock()

    def __mro_entries__(self, bases: object) -> tuple[type]:
        return (type("Mocked", (MockBase,), {}),)

    def __iter__(self) -> Iterator[Any]:
        return iter(())

    __getitem__ = __or__ = __ror__ = __call__


class MockBase:
    def __init__(self, *args: Any, **kwargs: Any) -> None: ...
    def __init_subclass__(cls, **kwargs: Any) -> None: ...

    __len__ = __contains__ = __iter__ = __getitem__ = __call__ = __init__


class MockFinder:
    def __init__(self, names: list[str]) -> None:
        self.names = names
        self.loaded: list[str] = []

    def find_spec(self, name: str, path: object, target: object = None) -> Any:
        if any(f"{name}.".startswith(f"{mocked}.") for mocked in self.names):
            return importlib.machinery.ModuleSpec(name, self)  # type: ignore[arg-type]
        return None

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> AutodocMock:
        self.loaded.append(spec.name)
        return AutodocMock()

    def exec_module(self, module: object) -> None: ...


class FallbackFinder:
    """The project's own folders, for packages found nowhere else. A searched folder is no package."""

    def __init__(self, folders: list[str]) -> None:
        self.folders = folders

    def find_spec(self, name: str, path: object, target: object = None) -> Any:
        searched = {*sys.path, *self.folders}
        folders = [folder for folder in self.folders if os.path.join(folder, name) not in searched]
        return None if path else importlib.machinery.PathFinder.find_spec(name, folders)


@contextlib.contextmanager
def mocked(names: list[str]) -> Iterator[None]:
    finder = MockFinder(names)
    sys.meta_path.insert(0, finder)
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
        for name in finder.loaded:
            sys.modules.pop(name, None)


def load(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        # Autodoc runs the stub of a compiled module in its place.
        stub = os.path.join(os.path.dirname(error.path or ""), name.rpartition(".")[2] + ".pyi")
        if not (error.path or "").endswith((".so", ".pyd")) or not os.path.isfile(stub):
            raise
        module = sys.modules[name] = types.ModuleType(name)
        importlib.machinery.SourceFileLoader(name, stub).exec_module(module)
        return module


def longest_module(path: list[str], report: Report) -> tuple[Any, int, str]:
    """Return the module, how many components name it, and why the next failed if it is a module too."""
    module, length = None, 0
    for end in range(1, len(path) + 1):
        name = ".".join(path[:end])
        report({"importing": name})
        try:
            module, length = load(name), end
        except BaseException as error:
            absent = isinstance(error, ModuleNotFoundError) and error.name == name
            cause = f"{type(error).__name__}: {error}".splitlines()[0][:300]
            return module, length, "" if absent else f"Importing '{name}' fails with {cause}"
    return module, length, ""


def answer(path: list[str], module_length: int, report: Report) -> dict[str, Any]:
    owner = None
    target, length, error = longest_module(path[: module_length or max(1, len(path) - 1)], report)
    if not length:
        return {"depth": 0, "error": error}
    for depth in range(length, len(path)):
        owner, name = target, path[depth]
        if module_length and isinstance(owner, type) and name.startswith("__") and not name.endswith("__"):
            name = f"_{owner.__name__}{name}"
        try:
            target = getattr(owner, name)
        except Exception:
            # Some earlier page may have imported a submodule of that name.
            target, reached, failure = longest_module(path[: depth + 1], report)
            if reached <= depth:
                declared = depth == len(path) - 1 and is_declared(owner, name)
                error = failure if reached == depth else ""
                return {"depth": depth, "error": error, "declared": declared, "names": names_of(owner)}
    return {"depth": len(path), **describe(target, owner, path[-1])}


def names_of(owner: object) -> list[str]:
    try:
        return [name for name in dir(owner) if isinstance(name, str)]
    except Exception:
        return []


def is_declared(owner: object, name: str) -> bool:
    for holder in owner.__mro__ if isinstance(owner, type) else (owner,):
        with contextlib.suppress(Exception):
            if name in vars(holder) or name in getattr(holder, "__annotations__", {}):
                return True
            word = re.escape(name)
            pattern = rf"^\s*(?:{word}\s*:|\w+\.{word}\b[^=\n(]*=)"
            if isinstance(holder, type) and re.search(pattern, inspect.getsource(holder), re.MULTILINE):
                return True
    return False


def describe(target: Any, owner: object, name: str) -> dict[str, Any]:
    facts: dict[str, Any] = {"signature": name}
    with contextlib.suppress(Exception):
        facts["kind"] = kind_of(target, in_class=not (owner is None or inspect.ismodule(owner)))
        if type(target).__module__ != "builtins" or callable(target) or facts["kind"] != "data":
            facts["docstring"] = "" if isinstance(target, AutodocMock) else inspect.getdoc(target) or ""
    with contextlib.suppress(Exception):
        facts["signature"] = (
            f"{'class' if isinstance(target, type) else 'def'} {name}{inspect.signature(target)}"
        )
    with contextlib.suppress(Exception):
        plain = inspect.unwrap(getattr(target, "fget", target))
        facts.update(
            line=max(inspect.getsourcelines(plain)[1] - 1, 0), file=inspect.getsourcefile(plain) or ""
        )
    return facts


def kind_of(target: object, in_class: bool) -> str:
    if inspect.ismodule(target):
        return "module"
    if isinstance(target, type):
        return "exception" if issubclass(target, BaseException) else "class"
    if isinstance(target, property):
        return "property"
    if callable(target):
        return "method" if in_class else "function"
    return "attribute" if in_class else "data"


def serve(receive: Callable[[], Any], report: Report) -> None:
    before, after, fallbacks = receive()
    sys.path[:] = [*before, *sys.path, *after]
    sys.meta_path.append(FallbackFinder(fallbacks))
    while request := receive():
        path, module_length, mocks = request
        with mocked(mocks):
            report(answer(path, module_length, report))
