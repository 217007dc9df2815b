"""From a module's name to its files, by the rules of Python's import system."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from doc_lsp.disk import Disk

BINARY_SUFFIXES = ("so", "pyd")
# Cython source and bare bytecode stand for modules that we cannot read either.
_COMPILED_SUFFIXES = (*BINARY_SUFFIXES, "pyx", "pyc")
_READ_SUFFIXES = ("py", "pyi", *_COMPILED_SUFFIXES)
_VERSION = re.compile(r"""^__version__\b[^=\n]*= *["'](\d+)\.(\d+)""", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class ModuleSpec:
    name: str
    source: Path | None = None
    stub: Path | None = None
    compiled: Path | None = None
    folders: tuple[Path, ...] = ()
    """Where its submodules are, if it is a package."""

    @property
    def parent(self) -> str:
        """Return the package that its relative imports start from."""
        return self.name if self.folders else self.name.rpartition(".")[0]

    @property
    def place(self) -> Path:
        """Return its file, or the first folder of a namespace package."""
        return self.source or self.compiled or self.stub or next(iter(self.folders), Path())

    @property
    def is_namespace(self) -> bool:
        return not (self.source or self.stub or self.compiled)


class Finder:
    def __init__(
        self, disk: Disk, path: Sequence[Path], redirects: Mapping[str, Path], fallbacks: Sequence[Path]
    ) -> None:
        self.disk = disk
        self.path = tuple(dict.fromkeys(path))
        self.redirects = redirects
        self.fallbacks = tuple(folder for folder in fallbacks if folder not in self.path)
        self._specs: dict[str, ModuleSpec | None] = {}
        self._versions: dict[str, tuple[int, ...]] = {}
        self._files: dict[Path, dict[str, dict[str, str]]] = {}

    def find(self, name: str) -> ModuleSpec | None:
        if name not in self._specs:
            self._specs[name] = self._find(name)
        return self._specs[name]

    def version_of(self, package: str) -> tuple[int, ...]:
        """Return the version that a package's source states, which is empty if there is none."""
        if package not in self._versions:
            spec = self.find(package)
            found = _VERSION.search(self.disk.read_text(spec.source)) if spec and spec.source else None
            self._versions[package] = tuple(map(int, found.groups())) if found else ()
        return self._versions[package]

    def fallback_of(self, package: str) -> Path | None:
        """Return the folder that holds a top-level package, if no folder of the search path does."""
        is_redirected = any(name.partition(".")[0] == package for name in self.redirects)
        spec = None if is_redirected else self.find(package)
        place = spec and (spec.folders[0] if spec.folders else spec.source)
        return place.parent if place and place.parent in self.fallbacks else None

    def children(self, package: ModuleSpec | None) -> set[str]:
        """Return the names of a package's submodules, or of all top-level modules."""
        folders = package.folders if package else (*self.path, *self.fallbacks)
        prefix = f"{package.name}." if package else ""
        names = {
            name.removeprefix(prefix).partition(".")[0] for name in self.redirects if name.startswith(prefix)
        }
        for folder in folders:
            names.update(self._module_files(folder))
            names.update(name for name, is_folder in self.disk.listing(folder).items() if is_folder)
        return {name for name in names if name.isidentifier()} - {"__init__", "__main__"}

    def modules_below(self, package: str, skip: frozenset[str]) -> Iterator[str]:
        """Yield the names of a package's source files, but for those in the folders that `skip` names."""
        for folder in spec.folders if (spec := self.find(package)) else ():
            for path in self.disk.files_below(folder, skip, endings=(".py",)):
                parts = path.relative_to(folder).with_suffix("").parts
                yield ".".join((package, *parts)).removesuffix(".__init__")

    def _find(self, name: str) -> ModuleSpec | None:
        parent, _, last = name.rpartition(".")
        if not last:
            return None
        if parent:
            package = self.find(parent)
            spec = self._search(name, last, package.folders) if package else None
        else:
            spec = self._search(name, last, self.path)
        if (spec is None or spec.is_namespace) and (target := self.redirects.get(name)):
            return self._search(name, target.name, [target.parent])
        if spec is None and any(other.startswith(f"{name}.") for other in self.redirects):
            return ModuleSpec(name)
        if spec is None and not parent:
            # A folder that is itself searched, such as `src`, is no package.
            searched = {*self.path, *self.fallbacks}
            return self._search(name, last, [f for f in self.fallbacks if f / last not in searched])
        return spec

    def _search(self, name: str, last: str, folders: Iterable[Path]) -> ModuleSpec | None:
        folders = list(folders)
        portions = [folder / last for folder in folders if self.disk.listing(folder).get(last)]
        only_stub = None
        for folder in folders:
            inside = folder / last
            package = self._spec(name, inside, "__init__", (inside,)) if inside in portions else None
            if package and package.source and self._extends_path(package.source, portions):
                return ModuleSpec(name, package.source, package.stub, None, tuple(portions))
            for spec in filter(None, (package, self._spec(name, folder, last, ()))):
                if spec.source or spec.compiled:
                    return spec
                only_stub = only_stub or spec
        return only_stub or (ModuleSpec(name, folders=tuple(portions)) if portions else None)

    def _extends_path(self, init: Path, portions: Sequence[Path]) -> bool:
        """Return whether this is a namespace package of the kind that came before PEP 420."""
        text = self.disk.read_text(init) if len(portions) > 1 else ""
        return "extend_path" in text or "declare_namespace" in text

    def _spec(self, name: str, folder: Path, stem: str, folders: tuple[Path, ...]) -> ModuleSpec | None:
        files = {suffix: folder / file for suffix, file in self._module_files(folder).get(stem, {}).items()}
        if not files:
            return None
        compiled = next((files[suffix] for suffix in _COMPILED_SUFFIXES if suffix in files), None)
        stub = files.get("pyi")
        if stub is None and compiled and self.disk.listing(folder).get(stem):
            # The stubs of a compiled module with submodules form a package beside it.
            stubs = self._spec(name, folder / stem, "__init__", (folder / stem,))
            stub, folders = (stubs.stub, stubs.folders) if stubs else (None, folders)
        # A module compiled from the source beside it, as by mypyc, holds what that source defines.
        return ModuleSpec(name, files.get("py"), stub, None if "py" in files else compiled, folders)

    def _module_files(self, folder: Path) -> dict[str, dict[str, str]]:
        """Return file names by module name and suffix."""
        if folder not in self._files:
            files = self._files[folder] = {}
            for file, is_folder in self.disk.listing(folder).items():
                stem, *suffixes = file.split(".")
                if is_folder or not suffixes:
                    continue
                if suffixes[-1] in BINARY_SUFFIXES or (len(suffixes) == 1 and suffixes[0] in _READ_SUFFIXES):
                    files.setdefault(stem, {})[suffixes[-1]] = file
        return self._files[folder]
