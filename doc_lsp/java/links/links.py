"""A page's links to Java and its Java declarations, each with the imports and scope that apply."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from doc_lsp.java.links.declarations import declaration_of
from doc_lsp.java.links.roles import JavaDialect, dialect_for, dialect_of, target_range
from doc_lsp.java.lookup.outcomes import Declaration, Sort
from doc_lsp.page import includes
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.project.project import Project
from doc_lsp.syntax.nodes import Directive, Phrase, is_template
from doc_lsp.text import Position, Span, Word

IMPORTS = {
    "javadoc-import": JavaDialect.JAVADOC,
    "javaimport": JavaDialect.JAVAREF,
    "java:import": JavaDialect.DOMAIN,
}


@dataclass(frozen=True, slots=True)
class JavaScope:
    package: str = ""
    outer: str = ""
    """The type whose description this is in."""
    java_is_default: bool = False

    @property
    def prefixes(self) -> list[str]:
        return [name for name in (self.package, f"{self.package}.{self.outer}".strip(".")) if name]


@dataclass(eq=False, slots=True)
class JavaLink:
    file: PageFile
    dialect: JavaDialect
    role: str
    """Empty for an import."""
    whole: Span
    """With the title."""
    phrase: Phrase
    text: str
    """The target. It has the same offsets as the phrase."""
    scope: JavaScope
    checked: bool
    prefix: str = ""
    """What an import's shorthand stands for."""

    def span(self, word: Word) -> Span | None:
        """Return a word's place, or None if an import or the role's address supplies it."""
        end = word.column + len(word.text)
        return self.phrase.slice(word.column, end).span if 0 <= word.column <= end <= len(self.text) else None


@dataclass
class Imports:
    """The imports of one extension, which hold for the whole page."""

    names: dict[str, str] = field(default_factory=dict)
    """What stands before each simple name."""
    packages: list[str] = field(default_factory=list)
    """Those imported with `*`."""


class JavaPage:
    def __init__(self, page: Page) -> None:
        self.project = page.project
        self.links: list[JavaLink] = []
        self.declarations: list[Declaration] = []
        self.imports = {dialect: Imports() for dialect in IMPORTS.values()}
        self._path = page.path
        self._package = ""
        self._changes: dict[PageFile, list[tuple[Position, str]]] = {}
        self._outers: dict[Directive | None, str] = {None: ""}
        self._aliases = {d.name.text.lower(): d.base for p in page.files for d in p.markup.role_definitions}
        self._unread = {file.path: file for file in page.files[1:] if file.path != page.path}
        self._read(page.files[0])

    def scope_at(self, file: PageFile, position: Position, parent: Directive | None) -> JavaScope:
        changes = self._changes[file]
        package = changes[bisect_right(changes, position, key=lambda change: change[0]) - 1][1]
        return JavaScope(package, self._outers[parent], file.context_at(position).domain.name == "java")

    def role_name(self, file: PageFile, position: Position, written: str) -> str:
        """Return the role that a name stands for, through `default-role` and `role`."""
        written = written or file.context_at(position).role.name
        return self._aliases.get(written) or written

    def _read(self, file: PageFile) -> None:
        changes = self._changes[file] = [(Position(0, 0), self._package)]
        for directive in file.markup.directives:
            self._outers[directive] = self._outers[directive.parent]
            self._directive(file, directive)
            changes.append((directive.name.span.end, self._package))
        for role in file.markup.roles:
            scope = self.scope_at(file, role.span.start, role.parent)
            name, content = self.role_name(file, role.span.start, role.kind), role.content
            dialect = dialect_of(self.project, name, scope.java_is_default)
            if dialect and not is_template(content.text) and not content.text.startswith("!"):
                target = content.slice(*target_range(content.text, dialect))
                dialect = dialect_for(dialect, target.text)
                self.links.append(
                    JavaLink(
                        file, dialect, name, content.span, target, target.text, scope, not role.tentative
                    )
                )

    def _directive(self, file: PageFile, directive: Directive) -> None:
        kind = java_kind(directive, self.scope_at(file, directive.name.span.start, directive.parent))
        if kind in IMPORTS:
            self.links += self._imports(file, directive, IMPORTS[kind])
        elif kind.startswith("java:") and kind[5:] in tuple(Sort):
            self._declare(file, directive, Sort(kind[5:]))
        elif directive.kind == "include" and includes.is_parsed(directive):
            path = includes.included_path(self.project, self._path, directive)
            if included := self._unread.pop(path, None):
                self._read(included)

    def _declare(self, file: PageFile, directive: Directive, sort: Sort) -> None:
        def option(name: str, otherwise: str) -> str:
            return given.value if (given := directive.option(name)) else otherwise

        package, outer = option("package", self._package), option("outertype", self._outers[directive])
        owner = "" if sort is Sort.PACKAGE else f"{package}.{outer}".strip(".")
        found = [
            d for line in directive.arguments if (d := declaration_of(file, directive, sort, owner, line))
        ]
        if found and sort is Sort.PACKAGE:
            self._package = found[0].name
        elif found and sort is Sort.TYPE:
            self._outers[directive] = f"{self._outers[directive]}.{found[0].name}".lstrip(".")
        # javasphinx registers a package even with this option.
        if sort is Sort.PACKAGE or not directive.option("noindex"):
            self.declarations += found

    def _imports(self, file: PageFile, directive: Directive, dialect: JavaDialect) -> Iterator[JavaLink]:
        imports = self.imports[dialect]
        for line in _lines(file, directive):
            short, colon, _ = line.text.rpartition(":")
            prefix = self.project.derived(_shorthands).get(short, "")
            if colon and not prefix:
                continue
            word = line.slice(len(short + colon), len(line.text.removesuffix(".*")))
            text = re.sub(r"(?<=\S)\s", ".", word.text) if dialect is JavaDialect.DOMAIN else word.text
            name = "".join(f"{prefix}.{text}".lstrip(".").split())
            if line.text.endswith(".*"):
                imports.packages.append(name)
            else:
                imports.names.setdefault(name.rpartition(".")[2], name.rpartition(".")[0])
            phrase, scope = Phrase((word,)), JavaScope(self._package)
            yield JavaLink(file, dialect, "", line.span, phrase, text, scope, not directive.tentative, prefix)


def java_kind(directive: Directive, scope: JavaScope) -> str:
    is_short = scope.java_is_default and directive.kind in (*Sort, "import")
    return f"java:{directive.kind}" if is_short else directive.kind


def _lines(file: PageFile, directive: Directive) -> Iterator[Word]:
    first, end = directive.marker.span.end
    words = (Word(file.lines[row], row, 0) for row in range(first, directive.last_line + 1))
    return (w for word in words if (w := word.slice(end if word.line == first else 0).strip()).text)


def _shorthands(project: Project) -> dict[str, str]:
    """Return the short names that `javadoc_links` gives to packages, to be written before a colon."""
    pairs = project.conf.javadoc_links.known.values()
    return {short: package for package, short in pairs if isinstance(short, str) and isinstance(package, str)}


def _java_pages(project: Project) -> WeakKeyDictionary[Page, JavaPage]:
    return WeakKeyDictionary()


def java_page(page: Page) -> JavaPage:
    known = page.project.derived(_java_pages)
    if page not in known:
        known[page] = JavaPage(page)
    return known[page]
