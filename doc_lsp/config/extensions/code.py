"""What an expression in an extension may stand for, whatever the order in which the code runs."""

import ast
import itertools
import re
from collections.abc import Iterator

from doc_lsp.cancellation import checkpoint
from doc_lsp.config.extensions.bindings import Binding, Block, Element, Imported, Module, Origin, Site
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
    """Whether a module is one whose effect on the markup we know without reading it."""
    return name.partition(".")[0] in ("sphinx", "docutils") or stdlib.is_standard(name)


class Code:
    """The modules of an environment."""

    def __init__(self, finder: Finder, sources: SourceCache) -> None:
        self._sources = sources
        self._finder = finder
        self._modules: dict[str, Module | None] = {}
        self._steps = 0

    def add(self, spec: ModuleSpec) -> Module | None:
        if spec.name not in self._modules:
            checkpoint()
            file = self._sources.get(self._finder.disk, spec.source) if spec.source else None
            self._modules[spec.name] = Module(spec, file) if file else None
        return self._modules[spec.name]

    def find(self, name: str) -> ModuleSpec | None:
        return None if is_built_in(name) else self._finder.find(name)

    def origins(self, binding: Binding, depth: int = 0) -> list[Origin]:
        self._steps = self._steps + 1 if depth else 0
        if depth > _MAX_DEPTH or self._steps > _MAX_STEPS:
            return [None]
        if (steps := self._step(binding, depth + 1)) is not None:
            return [origin for step in steps for origin in self.origins(step, depth + 1)] or [None]
        return [None if isinstance(binding, Element) else binding]

    def _step(self, binding: Binding, depth: int) -> list[Binding] | None:
        """What a binding leads to. None if it is an origin itself."""
        match binding:
            case Imported(name) if not (self.find(name) or name.endswith(".__name__")):
                package, _, last = name.rpartition(".")
                module = self.add(spec) if package and (spec := self.find(package)) else None
                return module.top.names.get(last, [None]) if module else None
            case Element(collection, position):
                return list(self._elements(collection, position, depth))
            case Site(ast.Name(name), block):
                return block.owner(name).names.get(name, [None])
            case Site(ast.Attribute(value, name), block):
                owners = self.origins(Site(value, block), depth)
                return [found for owner in owners for found in self.attribute(owner, name, depth)]
            case Site(ast.IfExp(_, body, orelse), block):
                return [Site(body, block), Site(orelse, block)]
            case Site(ast.arg() as parameter, block):
                return _arguments(parameter, block)
        return None

    def attribute(self, owner: Origin, name: str, depth: int = 0) -> list[Binding]:
        """Empty for a class that does not have it, as far as we read its bases."""
        match owner:
            case Imported(module):
                return [Imported(f"{module}.{name}")]
            case Site(ast.ClassDef(bases=bases) as node, block) if depth < _MAX_DEPTH:
                if own := block.module.blocks[node].names.get(name):
                    return own
                parents = [origin for base in bases for origin in self.origins(Site(base, block), depth + 1)]
                return next(filter(None, (self.attribute(base, name, depth + 1) for base in parents)), [])
        return [None]

    def _elements(self, collection: Site, position: int | None, depth: int) -> Iterator[Binding]:
        view = "keys"
        match collection.node:
            case ast.Call(ast.Attribute(value, "items" | "keys" | "values" as view), []):
                collection = Site(value, collection.block)
        for origin in self.origins(collection, depth):
            items: list[ast.expr | None] = [None]
            match origin:
                case Site(ast.List(elts) | ast.Tuple(elts) | ast.Set(elts)):
                    items = list(elts)
                case Site(ast.Dict(keys, values)) if all(keys):
                    pairs = [ast.Tuple([key, value]) for key, value in zip(keys, values, strict=True) if key]
                    items = [*(pairs if view == "items" else keys if view == "keys" else values)]
            for item in items:
                if position is not None:
                    parts = item.elts if isinstance(item, ast.Tuple | ast.List) else []
                    item = parts[position] if position < len(parts) else None
                yield Site(item, origin.block) if item and isinstance(origin, Site) else None

    def strings(self, binding: Binding, depth: int = 0) -> list[str]:
        """Every text that it may be, with ANY for the parts that we cannot tell."""
        found: list[str] = []
        for origin in self.origins(binding, depth):
            match origin:
                case Site(ast.Constant(str(text))):
                    found.append(text)
                case Imported(name) if name.endswith(".__name__"):
                    found.append(name.removesuffix(".__name__"))
                case Imported(name) if documenter := _OBJTYPE.fullmatch(name):
                    found.append(documenter[1].lower())
                case Site(ast.FormattedValue(value), block):
                    found += self.strings(Site(value, block), depth + 1)
                case Site(ast.JoinedStr(parts), block):
                    found += self._joined([Site(part, block) for part in parts], depth)
                case Site(ast.BinOp(left, ast.Add(), right), block):
                    found += self._joined([Site(left, block), Site(right, block)], depth)
                case _:
                    found.append(ANY)
        return list(dict.fromkeys(found))

    def describe(self, extension: str, implementation: Binding) -> Addition:
        """Return what the class or function of a directive or role says about it."""
        origins = self.origins(implementation)
        if isinstance(origin := origins[0], Site) and isinstance(origin.node, ast.Call):
            origins = self.origins(Site(origin.node.func, origin.block))
        match origins:
            case [Site(ast.FunctionDef() | ast.ClassDef() as node, block) as site]:
                tables = self.attribute(site, "option_spec")
                keys = (self.strings(Element(t, None)) if isinstance(t, Site) else [ANY] for t in tables)
                names = [name for names in keys for name in names]
                options = tuple(name for name in names if ANY not in name)
                is_altered = bool(node.decorator_list or getattr(node, "keywords", ()))
                # Without any option, docutils looks for none.
                is_open = not options or len(options) < len(names) or is_altered
                location = block.module.file.location(node, node.name)
                return Addition(extension, ast.get_docstring(node) or "", location, options, is_open)
        return Addition(extension)

    def _joined(self, parts: list[Site], depth: int) -> list[str]:
        choices = itertools.product(*(self.strings(part, depth + 1) for part in parts))
        names = ["".join(choice) for choice in itertools.islice(choices, _MAX_NAMES)]
        return names if len(names) < _MAX_NAMES and all(len(name) < 200 for name in names) else [ANY]


def argument(call: ast.Call, position: int, *keywords: str) -> ast.expr | None:
    named = (keyword.value for keyword in call.keywords if keyword.arg in keywords)
    return call.args[position] if position < len(call.args) else next(named, None)


def _arguments(parameter: ast.arg, block: Block) -> list[Binding]:
    """What a local function is called with. Any other may be called from anywhere."""
    function = block.node
    is_local = block.parent and isinstance(block.parent.node, ast.FunctionDef)
    if not (isinstance(function, ast.FunctionDef) and is_local and parameter in function.args.args):
        return [None]
    position, found = function.args.args.index(parameter), list[Binding]()
    for node, caller in block.module.sites:
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == function.name:
            given = argument(node, position, parameter.arg)
            found.append(Site(given, caller) if given else None)
    return found
