"""Which objects a page of sphinx-autoapi shows, and with which docstrings."""

import ast
import inspect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatch
from importlib.util import resolve_name
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from doc_lsp.library.autodoc_object import DocstringPlace, ObjectDocstring
from doc_lsp.library.queries import Dotted
from doc_lsp.page.context import Scope
from doc_lsp.page.descriptions import Description
from doc_lsp.project.project import Project
from doc_lsp.python.scope import Assignment, FunctionNode, called_name
from doc_lsp.python.source import SourceFile

_IGNORED = ("*migrations*",)
_CONSTRUCTORS = ("__init__", "__new__")
_NOT_SHOWN = frozenset({"overload", "setter", "deleter"})
_PROPERTIES = frozenset({"property", "cached_property", "abstractproperty"})
_MAX_IMPORTS = 10


class _WrittenObject(NamedTuple):
    path: Path
    names: Dotted
    """Its name within that file."""
    node: ast.stmt
    text: str

    @property
    def docstring(self) -> ObjectDocstring:
        return ObjectDocstring(self.text, DocstringPlace(self.path, self.names))


@dataclass(frozen=True)
class ShownMembers:
    """The objects on the page of one module."""

    project: Project
    modules: Mapping[str, Path]
    """All those that autoapi reads."""
    module: Dotted
    document: str

    def descriptions(self) -> Iterator[Description]:
        name = ".".join(self.module)
        source = self._source(name)
        if source is None or not all(map(self._admits, self.module)):
            return
        text = ObjectDocstring(ast.get_docstring(source.tree) or "", DocstringPlace(source.path, ()))
        exported = _exported(source)
        yield Description(self.module, "module", Scope(self.module), self.document, self._is_sure, (text,))
        is_computed = exported is None and "__all__" in source.scope(source.tree).bindings
        takes_imports = self._has("imported-members") and (exported or source.path.stem == "__init__")
        members = dict(self._imported(name, source)) if takes_imports else {}
        for own, member in (members | _defined(source.path, (), source.tree)).items():
            if exported is None or own in exported:
                yield from self._of_member((own,), member, self._is_sure and not is_computed)

    @property
    def _is_sure(self) -> bool:
        conf = self.project.conf
        is_known = conf.autoapi_options.complete and conf.autoapi_ignore.complete
        is_plain = conf.autoapi_template_dir == "" and conf.autoapi_generate_api_docs is True
        return is_known and is_plain and not self.project.extensions.skips_members

    def _has(self, option: str) -> bool:
        return option in self.project.conf.autoapi_options.known

    def _admits(self, name: str) -> bool:
        if name.startswith("__") and name.endswith("__"):
            return self._has("special-members")
        return not name.startswith("_") or self._has("private-members")

    def _source(self, module: str) -> SourceFile | None:
        path, ignored = self.modules.get(module), self.project.conf.autoapi_ignore
        if path is None or path.suffix != ".py" or not ignored.complete:
            return None
        # Autoapi also tries its patterns on each folder, and on paths as conf.py spells them.
        places = [f"{place.as_posix()}{end}" for place in (path, *path.parents) for end in ("", "/")]
        patterns = [f"*{pattern.lstrip('./')}" for pattern in ignored.known or _IGNORED]
        if any(fnmatch(place, pattern) for place in places for pattern in patterns):
            return None
        source = self.project.python_files.get(path)
        # It leaves out a module without a docstring as it does any undocumented member.
        return source if self._has("undoc-members") or ast.get_docstring(source.tree) else None

    def _imported(self, module: str, source: SourceFile) -> Iterator[tuple[str, _WrittenObject]]:
        for name in _imports(module, source):
            at, inner, file = module, name, source
            for _ in range(_MAX_IMPORTS):
                at, inner = _imports(at, file).get(inner, ("", ""))
                if (found := self._source(at)) is None:
                    break
                if member := _defined(found.path, (), found.tree).get(inner):
                    yield name, member
                    break
                file = found

    def _of_member(self, names: Dotted, member: _WrittenObject, certain: bool) -> Iterator[Description]:
        node = member.node
        inner = _defined(member.path, member.names, node) if isinstance(node, ast.ClassDef) else {}
        texts = tuple(each for each in self._docstrings(member, inner) if each.text)
        if not self._admits(names[-1]) or not (texts or self._has("undoc-members")):
            return
        yield Description(
            (*self.module, *names),
            _what(node, is_in_class=len(names) > 1),
            Scope(self.module, names if isinstance(node, ast.ClassDef) else names[:-1]),
            self.document,
            certain,
            texts,
            source=member.path,
            outer=Scope(self.module, names[:-1]),
            has_signature=True,
            shows_bases=self._has("show-inheritance"),
            written_name=member.names,
        )
        for name, each in inner.items():
            yield from () if name in _CONSTRUCTORS else self._of_member((*names, name), each, certain)

    def _docstrings(
        self, member: _WrittenObject, inner: Mapping[str, _WrittenObject]
    ) -> list[ObjectDocstring]:
        makers = [inner[name].docstring for name in _CONSTRUCTORS if name in inner and inner[name].text][:1]
        match self.project.conf.autoapi_python_class_content:
            case "class":
                return [member.docstring]
            case "both":
                return [member.docstring, *makers]
            case "init":
                return makers or [member.docstring]
        return [] if makers else [member.docstring]


def _defined(path: Path, owner: Dotted, block: ast.Module | ast.ClassDef) -> dict[str, _WrittenObject]:
    """Return the first definition of each name that stands right in a body. A `#:` comment is no text."""
    found: dict[str, _WrittenObject] = {}
    for node, below in zip_longest(block.body, block.body[1:]):
        match node, below:
            case ast.ClassDef() | ast.FunctionDef() | ast.AsyncFunctionDef(), _:
                if not _NOT_SHOWN.isdisjoint(map(called_name, node.decorator_list)):
                    continue
                name, text = node.name, ast.get_docstring(node) or ""
            case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)), ast.Expr(
                ast.Constant(str(text))
            ):
                text = inspect.cleandoc(text)
            case _:
                continue
        found.setdefault(name, _WrittenObject(path, (*owner, name), node, text))
    return found


def _imports(module: str, source: SourceFile) -> dict[str, tuple[str, str]]:
    """Return the module and the name there of each name that a `from` statement binds."""
    package = module if source.path.stem == "__init__" else module.rpartition(".")[0]
    statements = (node for node in source.tree.body if isinstance(node, ast.ImportFrom))
    return {
        alias.asname or alias.name: (
            resolve_name("." * node.level + (node.module or ""), package),
            alias.name,
        )
        for node in statements
        if node.level <= len(package.split(".")) * bool(package)
        for alias in node.names
    }


def _exported(source: SourceFile) -> set[str] | None:
    """Return the names in `__all__`, or None unless it is one list that is written out."""
    match [binding.source for binding in source.scope(source.tree).bindings.get("__all__", ())]:
        case [Assignment(ast.List(items) | ast.Tuple(items))]:
            return {str(item.value) for item in items if isinstance(item, ast.Constant)}
    return None


def _what(node: ast.stmt, is_in_class: bool) -> str:
    if isinstance(node, ast.ClassDef):
        return "class"
    if not isinstance(node, FunctionNode):
        return "attribute" if is_in_class else "data"
    is_property = not _PROPERTIES.isdisjoint(map(called_name, node.decorator_list))
    return "function" if not is_in_class else "property" if is_property else "method"
