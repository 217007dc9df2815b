"""Reading a page from the top as Sphinx does, keeping track of the module, class, domain and default role."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from doc_lsp.config.extensions.gallery import is_backreference
from doc_lsp.library.queries import CLASS_DIRECTIVES, ENTRY, LISTED, MODULE, Dotted, Query
from doc_lsp.outcomes import Missing, Unknown
from doc_lsp.page import command_names, includes
from doc_lsp.page.context import Context, Default, ObjectName, PageFile, Scope
from doc_lsp.page.docstrings import read_docstrings
from doc_lsp.page.scanning import scan_included, scan_page
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.project import Project
from doc_lsp.syntax.arguments import argument_components, parse_argument
from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.nodes import Directive, NearDirective, is_template
from doc_lsp.syntax.rst.scanner import scan
from doc_lsp.syntax.signatures import read_signatures
from doc_lsp.syntax.specs.autodoc import AUTODOC, MODULE_SETTERS, SUMMARIES, base_directive, option_spec
from doc_lsp.syntax.specs.content import PYTHON_OBJECTS
from doc_lsp.syntax.specs.extensions import AUTOMODAPI, AUTOMODSUMM
from doc_lsp.syntax.specs.types import OptionType
from doc_lsp.text import Position, Word

_SETS_MODULE = re.compile(r"automod\w*|[\w-]*module|cur+\w*mod\w*")
_MAY_SET_CONTEXT = re.compile(r"(?:module|include|default-domain|default-role) ?::", re.IGNORECASE)
_MAX_INCLUDES = 500
_MAX_INCLUDE_DEPTH = 50


def dotted(name: Word) -> Dotted:
    return tuple(name.text.split("."))


class PageReader:
    def __init__(
        self,
        project: Project,
        path: Path,
        text: str,
        scope: Scope | None,
        texts: Mapping[Path, str],
        defaults: tuple[Default, Default] | None = None,
        only_code: bool = False,
    ) -> None:
        self._texts = texts
        self.project = project
        self.path = path
        self.files: list[PageFile] = []
        self.object_names: list[ObjectName] = []
        self.scopes: dict[Directive, Scope] = {}
        """The scope that each directive starts in."""
        self.inner_scopes: dict[Directive, Scope] = {}
        """The scope of its body, for a directive that describes an object."""
        self.unread: list[Path] = []
        """The included files that are missing, or that we could not follow."""
        self.foreign: list[Path] = []
        """The included files that another parser reads."""
        conf = project.conf
        self._including: list[Path] = []
        # A file that Sphinx does not read as a page is a fragment, whose includer sets the scope.
        is_page = conf.path is None or (path.name.endswith(conf.page_suffixes) and not conf.excludes(path))
        domain, role = conf.primary_domain, conf.default_role
        prolog = "" if conf.is_markdown(path) else conf.rst_prolog
        knows_prolog = isinstance(prolog, str)
        knows_domain = knows_prolog and (is_page or path.suffix in (".py", ".docstring"))
        self._domain = (
            Default(domain or "std", knows_domain) if isinstance(domain, str) else Default("py", False)
        )
        self._role = Default(role.lower() if isinstance(role, str) else "", knows_prolog)
        self._scope = Scope(sure=is_page and knows_prolog)
        if isinstance(prolog, str):
            self._follow_modules(prolog)
        self._scope = scope or self._scope
        self._domain, self._role = defaults or (self._domain, self._role)
        # The prolog of conf.py also comes under the name of a Python file, but in no module.
        if path.suffix == ".py" and (scope is None or scope.module):
            markup, docstrings = read_docstrings(project, path, text, scope, only_code)
            self._read(PageFile(path, text, markup), docstrings)
        else:
            self._read(PageFile(path, text, scan_page(project, path, text)))

    def _read(self, file: PageFile, docstrings: Sequence[tuple[Position, Scope]] = ()) -> None:
        """Read one file. Each docstring starts afresh, in a scope of its own."""
        self.files.append(file)
        self._including.append(file.path)
        bodies: list[tuple[Directive, Scope]] = []
        near_directives = file.markup.near_directives[::-1]
        self._note_context(file, Position(0, 0))
        unstarted, defaults = list(reversed(docstrings)), (self._domain, self._role)

        def start_docstrings(before: Position) -> None:
            while unstarted and unstarted[-1][0] <= before:
                (start, self._scope), (self._domain, self._role) = unstarted.pop(), defaults
                self._note_context(file, start)

        for directive in file.markup.directives:
            while bodies and not _is_inside(directive, bodies[-1][0]):
                self._leave(file, *bodies.pop())
            start_docstrings(directive.name.span.start)
            while near_directives and near_directives[-1].name.line < directive.name.line:
                self._near_directive(near_directives.pop())
            outer = self.scopes[directive] = self._scope
            if inner := self._directive(file, directive):
                bodies.append((directive, outer))
                self._scope = self.inner_scopes[directive] = inner
            self._note_context(file, directive.name.span.start)
        while bodies:
            self._leave(file, *bodies.pop())
        start_docstrings(Position(len(file.text), 0))
        # The cells of a table are read one after the other, not line by line.
        file.contexts.sort(key=lambda context: context.start)
        self._including.pop()

    def _note_context(self, file: PageFile, start: Position) -> None:
        file.contexts.append(Context(start, self._scope, self._domain, self._role))

    def _leave(self, file: PageFile, directive: Directive, outer: Scope) -> None:
        """End a body. A module set inside it outlives it, unless the directive itself set one for it."""
        restores = directive.kind in AUTODOC or directive.option("module")
        self._scope = outer if restores else replace(self._scope, cls=outer.cls)
        self._note_context(file, Position(directive.last_line + 1, 0))

    def _directive(self, file: PageFile, directive: Directive) -> Scope | None:
        """Follow a directive, and return the scope of its body if it has its own."""
        kind = directive.kind
        is_python = kind.startswith("py:") or self._domain.name == "py"
        if kind == "autosummary":
            self._entries(file, directive)
        elif kind in AUTODOC:
            return self._autodoc(file, directive)
        elif kind in SUMMARIES:
            self._summary(file, directive)
        elif names := command_names.read(self.project.conf, directive):
            self._command(file, directive, *names)
        elif kind in MODULE_SETTERS and is_python:
            self._set_module(file, directive)
        elif kind.removeprefix("py:") in PYTHON_OBJECTS and is_python:
            return self._described(directive)
        elif kind == "include" and includes.is_parsed(directive):
            self._include(file, directive)
        elif includes.is_foreign(directive):
            self.foreign.append(includes.included_path(self.project, self.path, directive))
        elif kind in ("default-domain", "default-role"):
            self._set_default(directive)
        elif _SETS_MODULE.fullmatch(kind) and directive.argument:
            # A misspelt `currentmodule`, or an extension's own way to set the module.
            self._scope = replace(self._scope, sure=False)
        return None

    def _set_default(self, directive: Directive) -> None:
        name = directive.argument.text.lower() if directive.argument else ""
        if directive.kind == "default-domain":
            self._domain = Default(name)
        else:
            self._role = Default(name)

    def _add(self, file: PageFile, directive: Directive, word: Word, query: Query) -> ObjectName:
        object_name = ObjectName(file, directive, word, query, self._scope, checked=not directive.tentative)
        self.object_names.append(object_name)
        return object_name

    def _entries(self, file: PageFile, directive: Directive) -> None:
        for entry in directive.entries:
            if not is_template(entry.line.text):
                query = self._scope.query(ENTRY, dotted(entry.name))
                self._add(file, directive, entry.name, query).entry = entry

    def _near_directive(self, near: NearDirective) -> None:
        """Follow a mistyped `currentmodule`. It has its own message, so the names below it need none."""
        if near.name.text.lower() in (*MODULE_SETTERS, MODULE):
            meant = dotted(near.rest.strip())
            self._scope = replace(self._scope, intended=Scope(meant, self._scope.cls))

    def _set_module(self, file: PageFile, directive: Directive) -> None:
        word = directive.argument
        if word is None:
            return
        if ":" not in directive.kind:
            # Under another default domain, Sphinx would not know this directive.
            self._domain = Default("py")
        if is_template(word.text) or directive.tentative:
            self._scope = replace(self._scope, sure=False)
        elif word.text == "None" and directive.kind.endswith("currentmodule"):
            self._scope = Scope(cls=self._scope.cls)
        else:
            object_name = self._add(file, directive, word, Query(MODULE, dotted(word)))
            object_name.checked = False
            self._scope = Scope(dotted(word), self._scope.cls)
            if isinstance(self.project.library.read(object_name.query), Missing):
                mended = self._mended(object_name)
                intended = Scope(mended.name, self._scope.cls) if mended else None
                self._scope = replace(self._scope, broken=object_name, intended=intended)

    def _mended(self, object_name: ObjectName) -> Query | None:
        library, query = self.project.library, object_name.query
        missing = library.read(query)
        if isinstance(missing, Missing) and (suggestions := library.suggest(query, missing.cause)):
            return query.with_component(missing.cause.index, suggestions[0])
        return None

    def _autodoc(self, file: PageFile, directive: Directive) -> Scope | None:
        word, kind, scope = directive.argument, base_directive(directive.kind), self._scope
        argument = parse_argument(word) if word else None
        if word is None or is_template(word.text) or (directive.tentative and kind == MODULE):
            unsure = replace(scope, sure=False)
            self._scope = unsure if kind == MODULE and word else scope
            return None if kind == MODULE else unsure
        name = argument.name if argument else word
        words = argument_components(name) if argument else [word]
        query = scope.query(kind, tuple(w.text for w in words), argument.module_length if argument else 0)
        object_name = self._add(file, directive, name, query)
        inner = self._scope_of(query) or replace(scope, sure=False)
        if isinstance(self.project.library.read(query), Missing) and not self._inherits_doubt(object_name):
            mended = self._mended(object_name)
            intended = self._scope_of(mended) if mended else None
            inner = replace(scope if kind == MODULE else inner, broken=object_name, intended=intended)
        elif scope.broken or scope.intended or not scope.sure:
            inner = self._in_doubt(object_name, inner)
        self._listed_members(file, directive, inner, object_name)
        # In a MyST directive, the `py:module` that autodoc writes is only text.
        if kind != MODULE or directive.dialect is Dialect.MYST:
            return inner
        self._scope = inner
        self.inner_scopes[directive] = replace(inner, module=query.name, cls=())
        if not inner.broken:
            self._follow_modules(self.project.library.module_docstring(inner.module))
        return None

    def _summary(self, file: PageFile, directive: Directive) -> None:
        """Follow a directive that lists an object's members. Only those of automodapi set the module."""
        scope = self._scope
        inner = self._autodoc(file, directive)
        if directive.kind not in ("automodapi", "automodsumm"):
            self._scope = scope
        elif directive.option("no-main-docstr"):
            # It is then left to the tables, of which there may be none.
            self._scope = replace(self._scope, sure=self._scope.module == scope.module and scope.sure)
        if inner:
            self.inner_scopes[directive] = inner

    def _command(self, file: PageFile, directive: Directive, module: Word, name: Word) -> None:
        """Follow a directive that imports a command-line interface."""
        owner, scope = (
            self._add(file, directive, module, Query(MODULE, dotted(module))),
            Scope(dotted(module)),
        )
        checked = owner.checked and not isinstance(self.project.library.read(owner.query), Missing)
        query = scope.query(LISTED, (name.text,))
        self.object_names.append(ObjectName(file, directive, name, query, scope, checked=checked))

    def _inherits_doubt(self, object_name: ObjectName) -> bool:
        scope, routes = object_name.scope, object_name.query.routes()
        relative = not routes or routes[0].supplied > 0
        return relative and bool(scope.broken or scope.intended or not scope.sure)

    def _in_doubt(self, object_name: ObjectName, inner: Scope) -> Scope:
        """Return the scope of a body, which shares the doubt about its directive's own scope."""
        scope, query = object_name.scope, object_name.query
        if not (self._inherits_doubt(object_name) and isinstance(self.project.library.read(query), Missing)):
            return inner
        intended = (
            self._scope_of(scope.intended.query(query.directive, query.name)) if scope.intended else None
        )
        return replace(inner, sure=scope.sure, broken=scope.broken, intended=intended)

    def _scope_of(self, query: Query) -> Scope | None:
        """Return the module and class that autodoc's output sets for the body."""
        for route in query.routes():
            module, path = route.path[: route.module_length], route.path[route.module_length :]
            return Scope(module, path if query.directive in CLASS_DIRECTIVES else path[:-1] or query.cls)
        return None

    def _listed_members(self, file: PageFile, directive: Directive, inner: Scope, owner: ObjectName) -> None:
        defaults = self.project.conf.autodoc_default_options
        every = directive.option("members")
        # A default of True, or a bare `:members:`, means all members, and then no list is checked.
        takes_all = isinstance(defaults, Unknown) or defaults.get("members") is True
        is_cancelled = directive.option("no-members") and not isinstance(defaults, Unknown)
        checks = bool(every and every.items and (is_cancelled or not takes_all))
        scope = replace(inner, cls=()) if owner.query.directive == MODULE else inner
        for option in directive.options:
            spec = option_spec(directive.kind, option.name.text.lower())
            is_list = spec and spec.value is OptionType.MEMBERS and not is_template(option.value)
            for word in option.items if is_list else ():
                query = scope.query(LISTED, (word.text,))
                checked = owner.checked and _is_checked(directive.kind, checks and option is every)
                self.object_names.append(ObjectName(file, directive, word, query, scope, checked=checked))

    def _described(self, directive: Directive) -> Scope:
        """Return the scope of the body of `py:class` or one of its relatives."""
        scope = self._scope
        if module := directive.option("module"):
            scope = Scope(tuple(module.value.split(".")) if module.value else (), scope.cls)
        signatures = read_signatures(directive)
        path = signatures[-1].path if signatures else ()
        if directive.kind.removeprefix("py:") not in ("class", "exception"):
            return replace(scope, cls=path[:-1] or scope.cls)
        return replace(scope, cls=path if path[: len(scope.cls)] == scope.cls else scope.cls + path)

    def _follow_modules(self, text: str) -> None:
        """Follow the module through text that Sphinx reads along with the page, and that we do not check."""
        for directive in scan(text).directives if _MAY_SET_CONTEXT.search(text) else ():
            if (directive.kind in MODULE_SETTERS or directive.kind == MODULE) and directive.argument:
                module = () if directive.argument.text == "None" else dotted(directive.argument)
                self._scope = Scope(module, self._scope.cls, sure=not directive.tentative)
            elif directive.kind == "include" and includes.is_parsed(directive):
                self._scope = replace(self._scope, sure=False)
            elif directive.kind in ("default-domain", "default-role"):
                self._set_default(directive)

    def _include(self, file: PageFile, directive: Directive) -> None:
        path = includes.included_path(self.project, self.path, directive)
        if path in self._including or is_backreference(self.project.conf, path):
            return
        self.project.page_disk.watch(path)
        is_too_much = len(self.files) > _MAX_INCLUDES or len(self._including) > _MAX_INCLUDE_DEPTH
        try:
            if is_too_much or directive.tentative:
                raise UnreadableError("")
            text = self._texts[path] if path in self._texts else self.project.text_of(path)
        except (UnreadableError, ValueError):
            # It may be generated during the build.
            self.unread.append(path)
            self._scope = replace(self._scope, sure=False)
            return
        self._read(PageFile(path, text, scan_included(self.project, file, directive, text), directive))


def _is_checked(kind: str, by_autodoc: bool) -> bool:
    """Return whether a wrong name in one of a directive's lists of members has any effect."""
    if kind in AUTOMODAPI or kind in AUTOMODSUMM:
        return kind != "automod-diagram"
    return by_autodoc and kind in AUTODOC


def _is_inside(directive: Directive, outer: Directive) -> bool:
    parent = directive.parent
    # Parents come earlier in the page, so the search can stop at the outer directive's line.
    while parent is not None and parent is not outer and parent.name.span > outer.name.span:
        parent = parent.parent
    return parent is outer
