"""What an expression in an extension may stand for, whatever the order in which the code runs."""

import ast
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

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
from doc_lsp.config.extensions.records import Addition
from doc_lsp.known_extensions import known_extension
from doc_lsp.python import stdlib
from doc_lsp.python.finder import Finder, ModuleSpec
from doc_lsp.python.source import SourceCache
from doc_lsp.targets import ANY

# What a subclass of one of autodoc's documenters inherits as its name.
_OBJTYPE = re.compile(
    r"sphinx\.ext\.autodoc\.(?:\w+\.)*"
    r"(Module|Class|Exception|Function|Decorator|Method|Property|Attribute|Data)Documenter\.objtype"
)
ELSEWHERE = "<elsewhere>"
"""In a path, a folder that holds no sources, such as that of the output."""
CONF_MODULE = "__conf__"
_OUTPUT_FOLDERS = frozenset("outdir doctreedir mkdtemp TemporaryDirectory gettempdir".split())
_SAME_TEXT = frozenset("str Path PurePath fspath abspath normpath realpath relpath".split())
_SAME_AS_OWNER = frozenset("resolve absolute as_posix".split())
_FIELD = re.compile(r"\{[^{}]*\}|%(?:\(\w+\))?[sdr]")
# The library itself, and what it builds on, is large and makes no targets.
_CONCERNS_DOCS = re.compile(r"""(?:from|import) (?:sphinx|docutils)\b|\.rst\b|["']\.\. """)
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
        self.defaults: dict[str, Bound] = {}
        """The settings that extensions add, each with its default."""
        self.constants: dict[ast.expr, object] = {}
        self.homes: list[Path] = []
        """The folders of conf.py and of the extensions' own code."""
        self.callers: list[ExtensionModule] = []
        """Once all is read, the modules whose calls tell what a function is given."""

    def add(self, spec: ModuleSpec) -> ExtensionModule | None:
        if spec.name not in self._modules:
            checkpoint()
            file = self._sources.get(self._finder.disk, spec.source) if spec.source else None
            self._modules[spec.name] = ExtensionModule(spec, file) if file else None
        return self._modules[spec.name]

    def find(self, name: str) -> ModuleSpec | None:
        return None if is_built_in(name) else self._finder.find(name)

    def followed(self, imported: ImportedName) -> list[Referent]:
        """Return what a name is, if it is defined in code that has to do with the docs."""
        package, _, last = imported.name.rpartition(".")
        spec = (
            self.find(package)
            if package and not (known_extension(package) or self.find(imported.name))
            else None
        )
        if spec is None or spec.source is None:
            return [imported]
        is_near = any(map(spec.source.is_relative_to, self.homes))
        is_read = is_near or _CONCERNS_DOCS.search(self._finder.disk.read_text(spec.source))
        bindings = module.top.names.get(last, []) if is_read and (module := self.add(spec)) else []
        # An import that leads back to itself ends here.
        others = [binding for binding in bindings if binding != imported]
        return [referent for binding in others for referent in self.referents(binding)] or [imported]

    def setting(self, node: ast.Attribute) -> list[Bound]:
        """Return what `app.config.name` is bound to. It is empty for any other attribute."""
        conf = self._modules.get(CONF_MODULE)
        if conf is None or called_name(ast.Call(node.value, [], [])) != "config":
            return []
        is_open = ANY in conf.top.names or any(node.attr in module.assigned for module in self.callers)
        return [None] if is_open else conf.top.names.get(node.attr) or [self.defaults.get(node.attr)]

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
            case ScopedNode(ast.Attribute(_, name)) if name in _OUTPUT_FOLDERS:
                return None
            case ScopedNode(ast.Attribute() as node) if self.callers and (setting := self.setting(node)):
                return setting
            case ScopedNode(ast.Attribute(value, name), block):
                owners = self.referents(ScopedNode(value, block), depth)
                return [found for owner in owners for found in self.attribute(owner, name, depth)]
            case ScopedNode(ast.IfExp(_, body, orelse), block):
                return [ScopedNode(body, block), ScopedNode(orelse, block)]
            case ScopedNode(ast.arg() as parameter, block):
                return _arguments(parameter, block, self.callers)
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
                case ScopedNode(ast.BinOp(left, ast.Div(), right), block):
                    found += self._joined([ScopedNode(left, block), ScopedNode(right, block)], depth, "/")
                case ScopedNode(ast.BinOp(text, ast.Mod()) | ast.Call(ast.Attribute(text, "format")), block):
                    found += (_FIELD.sub(ANY, t) for t in self.strings(ScopedNode(text, block), depth + 1))
                case ScopedNode(ast.Attribute(_, name)) if name in _OUTPUT_FOLDERS:
                    found.append(ELSEWHERE)
                case ScopedNode(ast.Call() as call, block):
                    found += self._result(call, block, depth)
                case _:
                    found.append(ANY)
        return list(dict.fromkeys(found))

    def _result(self, call: ast.Call, block: CodeBlock, depth: int) -> list[str]:
        """Return the texts that a call gives, if it puts a path together or only tidies a text."""
        name, parts = called_name(call), [ScopedNode(part, block) for part in call.args]
        owner = ScopedNode(call.func.value, block) if isinstance(call.func, ast.Attribute) else None
        if name in _OUTPUT_FOLDERS:
            return [ELSEWHERE]
        if owner and (name in _SAME_AS_OWNER or name == "joinpath"):
            return self._joined([owner, *parts], depth, "/")
        is_join = name == "join" and not (owner and isinstance(owner.node, ast.Constant))
        return self._joined(parts, depth, "/") if parts and (name in _SAME_TEXT or is_join) else [ANY]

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

    def _joined(self, parts: list[ScopedNode], depth: int, separator: str = "") -> list[str]:
        choices = itertools.product(*(self.strings(part, depth + 1) for part in parts))
        names = [separator.join(choice) for choice in itertools.islice(choices, _MAX_NAMES)]
        return names if len(names) < _MAX_NAMES and all(len(name) < 200 for name in names) else [ANY]


def argument(call: ast.Call, position: int, *keywords: str) -> ast.expr | None:
    named = (keyword.value for keyword in call.keywords if keyword.arg in keywords)
    return call.args[position] if position < len(call.args) else next(named, None)


def called_name(node: ast.AST) -> str:
    """Return the last part of the name that a call calls. It is empty for any other node."""
    function = node.func if isinstance(node, ast.Call) else None
    return function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")


def _arguments(parameter: ast.arg, block: CodeBlock, callers: list[ExtensionModule]) -> list[Bound]:
    """Return what a function is called with. Until all is read, that is only known of a local one."""
    function, around = block.node, block.parent and block.parent.node
    modules = [block.module] if isinstance(around, ast.FunctionDef) else callers
    if not isinstance(function, ast.FunctionDef) or isinstance(around, ast.ClassDef):
        return [None]
    if parameter not in function.args.args:
        return [None]
    position, found = function.args.args.index(parameter), list[Bound]()
    for node, caller in (site for module in modules for site in module.sites):
        if isinstance(node, ast.Call) and called_name(node) == function.name:
            given = argument(node, position, parameter.arg)
            found.append(ScopedNode(given, caller) if given else None)
    return found
