"""Finding the calls by which conf.py and its extensions register things.

A call counts wherever it stands, reached or not. A name too many costs a missed mistake, and one too few
a false alarm.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from doc_lsp.cancellation import checkpoint
from doc_lsp.config.conf import Config
from doc_lsp.config.extensions.bindings import (
    Bound,
    CodeBlock,
    ExtensionModule,
    ImportedName,
    LoopItem,
    ScopedNode,
)
from doc_lsp.config.extensions.code import CONF_MODULE, ExtensionCode, argument, is_built_in
from doc_lsp.config.extensions.effects import Effects, ExtensionParts, without_conf
from doc_lsp.config.extensions.records import CONF, Addition, Extensions
from doc_lsp.config.extensions.themes import theme_module
from doc_lsp.python.finder import Finder, ModuleSpec
from doc_lsp.python.source import SourceCache
from doc_lsp.syntax.rst.contents import ROLE_DIRECTIVE
from doc_lsp.syntax.specs.bundled import LOADS
from doc_lsp.targets import ANY

_DIRECTIVE_CALLS = ("add_directive", "register_directive")
_ROLE_CALLS = """add_role add_generic_role register_role register_local_role register_canonical_role
    register_generic_role""".split()
_OTHER_CALLS = """add_directive_to_domain add_role_to_domain add_domain add_object_type add_crossref_type
    add_autodocumenter add_lexer setup_extension""".split()
_CALLS = frozenset((*_DIRECTIVE_CALLS, *_ROLE_CALLS, *_OTHER_CALLS))
_LEXERS = ("lexers", "lexer_classes", "LEXERS")
_REGISTERS = re.compile(
    rf"\b(?:{'|'.join(_CALLS)})\b|(?:\._?(?:roles|directives)|{'|'.join(_LEXERS)})(?:\[|\.update)|app\.(?:connect|add_\w*transform|add_source_\w+)\("
    r"|(?:from|import) (?:sphinx\.ext\.napoleon|numpydoc\.docscrape)"
)
_EARLY_EVENTS = ("config-inited", "builder-inited", "env-before-read-docs", "source-read")
_TESTS = frozenset({"test", "tests"})


def read_extensions(
    finder: Finder, conf: Config, sources: SourceCache, root: Path, no_targets: Collection[str] = ()
) -> Extensions:
    """Return what a project's conf.py and extensions register and may do. This parses third-party code."""
    if conf.path is None:
        return without_conf()
    # An HTML build sets up the theme's package like an extension.
    theme = theme_module(finder, conf)
    reader = _ExtensionReader(finder, sources, conf.path, conf.shared_modules, conf.extensions.known, theme)
    found = reader.found
    found.unread |= set() if conf.is_whole and conf.extensions.complete else {CONF}
    effects = Effects(found, reader.code, finder, conf, no_targets)
    for name in (CONF, *sorted(found.loaded)):
        # A theme that is not installed is taken to make no targets.
        if name != theme or name not in found.unread:
            effects.note(name, reader.parts[name])
    found.adds_options |= bool(found.unread)
    effects.note_build_files(dict.fromkeys((conf.path.parent, conf.path.parent.parent, root)))
    return found


class _ExtensionReader:
    def __init__(
        self,
        finder: Finder,
        sources: SourceCache,
        conf: Path,
        shared: tuple[str, ...],
        names: tuple[str, ...],
        theme: str | None,
    ) -> None:
        self._finder = finder
        self.code = ExtensionCode(finder, sources)
        self._seen: set[tuple[str, Path]] = set()
        self._pending: list[tuple[str, ModuleSpec]] = []
        self._read: set[str] = set()
        self.found = Extensions()
        self.parts: dict[str, ExtensionParts] = defaultdict(ExtensionParts)
        self.code.homes.append(conf.parent)
        for name in names:
            self._load(name)
        self._follow(CONF, ModuleSpec(CONF_MODULE, conf), surely=True)
        for spec in filter(None, map(self.code.find, shared)):
            self._follow(CONF, spec)
        if theme:
            self._load(theme)
        while self._pending:
            checkpoint()
            self._module(*self._pending.pop(0))
        self.code.callers = [module for parts in self.parts.values() for module in parts.modules]

    def _load(self, name: str) -> None:
        if name in self.found.loaded:
            return
        self.found.loaded.add(name)
        for other in LOADS.get(name, ()):
            self._load(other)
        spec = self.code.find(name)
        if spec and spec.source:
            self._follow(name, spec, surely=True)
            is_packaged = spec.folders or "." in name
            self.code.homes.append(spec.source.parent if is_packaged else spec.source)
            for inner in filter(None, map(self.code.find, self._finder.modules_below(name, _TESTS))):
                self._follow(name, inner)
        elif not name.startswith("sphinx."):
            self.found.unread.add(name)

    def _follow(self, extension: str, spec: ModuleSpec, surely: bool = False) -> None:
        """Queue a module. Parsing is costly, so one that only might register is first searched as text."""
        if spec.source and (extension, spec.source) not in self._seen:
            self._seen.add((extension, spec.source))
            text = self._finder.disk.read_text(spec.source)
            self.parts[extension].files.append(spec.source)
            for name in ROLE_DIRECTIVE.findall(text):
                self.found.roles.setdefault(name.lower(), Addition(extension))
            surely = surely or bool(_REGISTERS.search(text))
        if surely and spec.name not in self._read:
            self._read.add(spec.name)
            self._pending.append((extension, spec))

    def _module(self, extension: str, spec: ModuleSpec) -> None:
        module = self.code.add(spec)
        if module is None or not module.is_whole:
            self.found.unread.add(extension)
        if module is None:
            return
        self.parts[extension].modules.append(module)
        for name in dict.fromkeys(module.imports):
            if imported := self.code.find(name):
                self._follow(extension, imported)
        for binding in module.top.names.get("setup", ()):
            self._hand_over(extension, binding)
        called = {site.node.func for site in module.sites if isinstance(site.node, ast.Call)}
        applications = _application_names(module)
        for node, block in module.sites:
            match node:
                case ast.Call(function):
                    self._call(extension, _method(function), node, block)
                    given = (*node.args, *(keyword.value for keyword in node.keywords))
                    if any(isinstance(value, ast.Name) and value.id in applications for value in given):
                        self._hand_over(extension, ScopedNode(function, block))
                case ast.Subscript(ast.Attribute(ast.Name("self"))):
                    pass  # A domain's own table, which we take to be open anyway.
                case ast.Subscript(ast.Name(table) | ast.Attribute(_, table), key, ast.Store()) if (
                    table in _LEXERS
                ):
                    self.found.lexers.update(self.code.strings(ScopedNode(key, block)))
                case ast.Attribute(ast.Name(table) | ast.Attribute(_, table), "update") if table in _LEXERS:
                    self.found.lexers.add(ANY)
                case ast.Subscript(ast.Attribute(_, table), key, ast.Store()):
                    self._stored(extension, table, self.code.strings(ScopedNode(key, block)))
                case ast.Attribute(ast.Attribute(_, table), "update"):
                    self._stored(extension, table, [ANY])
                case ast.Attribute(_, method, ast.Load()) if method in _CALLS and node not in called:
                    # The method is kept, to be called in a way that we do not follow.
                    self._stored(extension, "roles" if "role" in method else "directives", [ANY])

    def _hand_over(self, extension: str, function: Bound) -> None:
        """Read on in a function that is given the application."""
        for referent in self.code.referents(function):
            if isinstance(referent, ScopedNode) and isinstance(referent.node, ast.FunctionDef | ast.ClassDef):
                self._follow(extension, referent.block.module.spec, surely=True)
            elif isinstance(referent, ImportedName):
                if not is_built_in(referent.name):
                    self.found.unread.add(extension)
                elif referent.name.endswith(".setup"):
                    self._load(referent.name.removesuffix(".setup"))
            elif isinstance(function, ScopedNode) and getattr(function.node, "attr", "") == "setup":
                self.found.unread.add(extension)

    def _stored(self, extension: str, table: str, names: list[str]) -> None:
        """Note a name that is put straight into a registry, which may be a domain's."""
        added = {"directives": self.found.directives, "roles": self.found.roles}.get(table.lstrip("_"))
        if added is not None:
            for name in filter(None, map(str.lower, names)):
                added[name] = added[f"{ANY}:{name}"] = Addition(extension)

    def _call(self, extension: str, method: str, call: ast.Call, block: CodeBlock) -> None:
        code, directives, roles = self.code, self.found.directives, self.found.roles
        parts = self.parts[extension]

        def given(position: int, *keywords: str) -> Bound:
            node = argument(call, position, *keywords)
            return ScopedNode(node, block) if node else None

        def add(table: dict[str, Addition], names: list[str], code_of: Bound, prefix: str = "") -> None:
            for name in names:
                # Of two registrations we cannot tell which is in effect.
                key = f"{prefix}{name}".lower()
                parts.markup.append((key, code_of))
                table[key] = code.describe(extension, None if key in table or len(names) > 1 else code_of)

        def attribute(owner: Bound, name: str) -> list[str]:
            values = [value for referent in code.referents(owner) for value in code.attribute(referent, name)]
            return [text for value in values or [None] for text in code.strings(value)]

        if method in _DIRECTIVE_CALLS or method in _ROLE_CALLS:
            table = directives if method in _DIRECTIVE_CALLS else roles
            add(table, code.strings(given(0, "name")), given(1, "cls", "directive", "role", "role_fn"))
        elif method in ("add_directive_to_domain", "add_role_to_domain"):
            for domain in code.strings(given(0, "domain")):
                table = roles if "role" in method else directives
                add(table, code.strings(given(1, "name")), given(2, "cls", "role"), f"{domain}:")
        elif method in ("add_object_type", "add_crossref_type"):
            add(directives, code.strings(given(0, "directivename")), None, "std:")
            add(roles, code.strings(given(1, "rolename")), None, "std:")
        elif method == "add_autodocumenter":
            add(directives, attribute(given(0, "cls"), "objtype"), None, "auto")
        elif method == "add_config_value":
            code.defaults |= dict.fromkeys(code.strings(given(0, "name")), given(1, "default"))
        elif method in ("add_transform", "add_post_transform"):
            parts.handlers.append(("", given(0, "transform")))
        elif method == "add_source_suffix":
            parts.suffixes += code.strings(given(0, "suffix"))
        elif method == "add_lexer":
            self.found.lexers.update(code.strings(given(0, "alias")))
        elif method == "add_domain":
            cls = argument(call, 0, "domain") or ast.Constant(0)
            for domain in attribute(given(0, "domain"), "name"):
                parts.domains.append(domain)
                for table, listing in ((directives, "directives"), (roles, "roles")):
                    names = ScopedNode(ast.Attribute(cls, listing), block)
                    # A domain can make further ones on request.
                    add(table, list({*code.strings(LoopItem(names, None)), ANY}), None, f"{domain}:")
        elif method == "setup_extension":
            for name in code.strings(given(0, "extname")):
                if ANY in name:
                    self.found.unread.add(extension)
                elif extension == CONF or name.startswith("sphinx.") or code.find(name):
                    # What an installed extension needs is installed too. Anything else is optional.
                    self._load(name)
        elif method == "connect" and len(call.args) + len(call.keywords) > 1:
            for event in code.strings(given(0, "event")):
                parts.handlers.append((event, given(1, "callback")))
                if event in _EARLY_EVENTS:
                    self._hand_over(extension, given(1, "callback"))


def _method(function: ast.expr) -> str:
    """Return the method that is called, or the function if it is docutils', which are imported by name."""
    if isinstance(function, ast.Name) and function.id.startswith("register_"):
        return function.id
    return function.attr if isinstance(function, ast.Attribute) else ""


def _application_names(module: ExtensionModule) -> set[str]:
    setups = (node for node in module.blocks if isinstance(node, ast.FunctionDef) and node.name == "setup")
    return {"app", *(parameter.arg for setup in setups for parameter in setup.args.args[:1])} - {"self"}
