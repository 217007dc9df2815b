"""What an expression in an extension may stand for, whatever the order in which the code runs."""

import ast
import itertools
import re
from collections.abc import Iterator

from doc_lsp.cancellation import checkpoint
from doc_lsp.config.extensions.bindings import (
    Bound,
    CodeBlock,
    ExtensionModule,
    ImportedName,
    LoopItem,
    Referent,
    ScopedNode,
)
from doc_lsp.config.extensions.records import ANY, Addition
from doc_lsp.python import stdlib
from doc_lsp.python.finder import Finder, ModuleSpec
from doc_lsp.python.source import SourceCache

# What a subclass of one of autodoc's documenters inherits as its name.
_OBJTYPE = re.compile(
    r"sphinx\.ext\.autodoc\.(?:\w+\.)*"
    r"(Module|Class|Exception|Function|Decorator|Method|Property|Attribute|Data)Documenter\.objtype"
)
_MAX_DEPTH = 30
_MAX_STEPS = 50_000
_MAX_NAMES = 500


def is_built_in(name: str) -> bool:
    """Return whether a module is one whose effect on the markup we know without reading it."""
    return name.partition(".")[0] in ("sphinx", "docutils") or stdlib.is_standard(name)


class ExtensionCode:
    """The modules of an environment."""

    def __init__(self, finder: Finder, sources: SourceCache) -> None:
        self._sources = sources
        self._finder = finder
        self._modules: dict[str, ExtensionModule | None] = {}
        self._steps = 0

    def add(self, spec: ModuleSpec) -> ExtensionModule | None:
        if spec.name not in self._modules:
            checkpoint()
            file = self._sources.get(self._finder.disk, spec.source) if spec.source else None
            self._modules[spec.name] = ExtensionModule(spec, file) if file else None
        return self._modules[spec.name]

    def find(self, name: str) -> ModuleSpec | None:
        return None if is_built_in(name) else self._finder.find(name)

    def referents(self, binding: Bound, depth: int = 0) -> list[Referent]:
        self._steps = self._steps + 1 if depth else 0
        if depth > _MAX_DEPTH or self._steps > _MAX_STEPS:
            return [None]
        if (steps := self._step(binding, depth + 1)) is not None:
            return [referent for step in steps for referent in self.referents(step, depth + 1)] or [None]
        return [None if isinstance(binding, LoopItem) else binding]

    def _step(self, binding: Bound, depth: int) -> list[Bound] | None:
        """Return what a binding leads to, or None if it is a referent itself."""
        match binding:
            case ImportedName(name) if not (self.find(name) or name.endswith(".__name__")):
                package, _, last = name.rpartition(".")
                module = self.add(spec) if package and (spec := self.find(package)) else None
                return module.top.names.get(last, [None]) if module else None
            case LoopItem(collection, position):
                return list(self._elements(collection, position, depth))
            case ScopedNode(ast.Name(name), block):
                return block.owner(name).names.get(name, [None])
            case ScopedNode(ast.Attribute(value, name), block):
                owners = self.referents(ScopedNode(value, block), depth)
                return [found for owner in owners for found in self.attribute(owner, name, depth)]
            case ScopedNode(ast.IfExp(_, body, orelse), block):
                return [ScopedNode(body, block), ScopedNode(orelse, block)]
            case ScopedNode(ast.arg() as parameter, block):
                return _arguments(parameter, block)
        return None

    def attribute(self, owner: Referent, name: str, depth: int = 0) -> list[Bound]:
        """Return what an attribute is bound to. It is empty if a class and its readable bases lack it."""
        match owner:
            case ImportedName(module):
                return [ImportedName(f"{module}.{name}")]
            case ScopedNode(ast.ClassDef(bases=bases) as node, block) if depth < _MAX_DEPTH:
                if own := block.module.blocks[node].names.get(name):
                    return own
                parents = [r for base in bases for r in self.referents(ScopedNode(base, block), depth + 1)]
                return next(filter(None, (self.attribute(base, name, depth + 1) for base in parents)), [])
        return [None]

    def _elements(self, collection: ScopedNode, position: int | None, depth: int) -> Iterator[Bound]:
        view = "keys"
        match collection.node:
            case ast.Call(ast.Attribute(value, "items" | "keys" | "values" as view), []):
                collection = ScopedNode(value, collection.block)
        for referent in self.referents(collection, depth):
            items: list[ast.expr | None] = [None]
            match referent:
                case ScopedNode(ast.List(elts) | ast.Tuple(elts) | ast.Set(elts)):
                    items = list(elts)
                case ScopedNode(ast.Dict(keys, values)) if all(keys):
                    pairs = [ast.Tuple([key, value]) for key, value in zip(keys, values, strict=True) if key]
                    items = [*(pairs if view == "items" else keys if view == "keys" else values)]
            for item in items:
                if position is not None:
                    parts = item.elts if isinstance(item, ast.Tuple | ast.List) else []
                    item = parts[position] if position < len(parts) else None
                yield ScopedNode(item, referent.block) if item and isinstance(referent, ScopedNode) else None

    def strings(self, binding: Bound, depth: int = 0) -> list[str]:
        """Return every text that it may be, with ANY for the parts that we cannot tell."""
        found: list[str] = []
        for referent in self.referents(binding, depth):
            match referent:
                case ScopedNode(ast.Constant(str(text))):
                    found.append(text)
                case ImportedName(name) if name.endswith(".__name__"):
                    found.append(name.removesuffix(".__name__"))
                case ImportedName(name) if documenter := _OBJTYPE.fullmatch(name):
                    found.append(documenter[1].lower())
                case ScopedNode(ast.FormattedValue(value), block):
                    found += self.strings(ScopedNode(value, block), depth + 1)
                case ScopedNode(ast.JoinedStr(parts), block):
                    found += self._joined([ScopedNode(part, block) for part in parts], depth)
                case ScopedNode(ast.BinOp(left, ast.Add(), right), block):
                    found += self._joined([ScopedNode(left, block), ScopedNode(right, block)], depth)
                case _:
                    found.append(ANY)
        return list(dict.fromkeys(found))

    def describe(self, extension: str, implementation: Bound) -> Addition:
        """Return what the class or function of a directive or role says about it."""
        referents = self.referents(implementation)
        if isinstance(referent := referents[0], ScopedNode) and isinstance(referent.node, ast.Call):
            referents = self.referents(ScopedNode(referent.node.func, referent.block))
        match referents:
            case [ScopedNode(ast.FunctionDef() | ast.ClassDef() as node, block) as site]:
                tables = self.attribute(site, "option_spec")
                keys = (
                    self.strings(LoopItem(t, None)) if isinstance(t, ScopedNode) else [ANY] for t in tables
                )
                names = [name for names in keys for name in names]
                options = tuple(name for name in names if ANY not in name)
                is_altered = bool(node.decorator_list or getattr(node, "keywords", ()))
                # Without any option, docutils looks for none.
                is_open = not options or len(options) < len(names) or is_altered
                location = block.module.file.location(node, node.name)
                return Addition(extension, ast.get_docstring(node) or "", location, options, is_open)
        return Addition(extension)

    def _joined(self, parts: list[ScopedNode], depth: int) -> list[str]:
        choices = itertools.product(*(self.strings(part, depth + 1) for part in parts))
        names = ["".join(choice) for choice in itertools.islice(choices, _MAX_NAMES)]
        return names if len(names) < _MAX_NAMES and all(len(name) < 200 for name in names) else [ANY]


def argument(call: ast.Call, position: int, *keywords: str) -> ast.expr | None:
    named = (keyword.value for keyword in call.keywords if keyword.arg in keywords)
    return call.args[position] if position < len(call.args) else next(named, None)


def _arguments(parameter: ast.arg, block: CodeBlock) -> list[Bound]:
    """Return what a local function is called with. Any other may be called from anywhere."""
    function = block.node
    is_local = block.parent and isinstance(block.parent.node, ast.FunctionDef)
    if not (isinstance(function, ast.FunctionDef) and is_local and parameter in function.args.args):
        return [None]
    position, found = function.args.args.index(parameter), list[Bound]()
    for node, caller in block.module.sites:
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == function.name:
            given = argument(node, position, parameter.arg)
            found.append(ScopedNode(given, caller) if given else None)
    return found
