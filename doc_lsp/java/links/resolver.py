"""The one resolver behind every role that links to Java."""

from collections.abc import Iterator
from functools import cached_property, partial

from doc_lsp.cancellation import checkpoint
from doc_lsp.java.javadoc.members import JavaMember, dashed_parameters, without_package
from doc_lsp.java.javadoc.places import find_places
from doc_lsp.java.javadoc.source import JavadocSource, JavaType
from doc_lsp.java.links.links import Imports, JavaLink, JavaPage, java_page
from doc_lsp.java.links.roles import JavaDialect, extlinks
from doc_lsp.java.lookup import names
from doc_lsp.java.lookup.declared import Declared
from doc_lsp.java.lookup.javadoc import Javadoc
from doc_lsp.java.lookup.outcomes import Mistake, Verdict
from doc_lsp.java.lookup.paths import Paths
from doc_lsp.java.lookup.targets import JavaName, dotted, parse_target
from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.page.cache import page_cache
from doc_lsp.page.page import Page
from doc_lsp.project.project import Project
from doc_lsp.spelling import near_misses
from doc_lsp.text import Word

_NOT_A_NAME = Verdict(Unknown("this is not a Java name"))
# javasphinx links these to the pages of JDK 8 unless it is told otherwise.
_DEFAULT_FORMS = dict.fromkeys(("java", "javax", "org.xml", "org.w3c"), "javadoc8")


def javadoc_of(project: Project) -> Javadoc:
    return project.derived(_open_javadoc)


def _open_javadoc(project: Project) -> Javadoc:
    places = find_places(project.disk, project.folder, project.conf, project.settings)
    return Javadoc([JavadocSource(project.disk, place) for place in places])


def paths_of(project: Project, role: str) -> Paths:
    return project.derived(_paths)[role if role in project.derived(extlinks) else ""]


def _paths(project: Project) -> dict[str, Paths]:
    templates = {"": (None, ""), **project.derived(extlinks)}
    return {role: Paths(javadoc_of(project), *template) for role, template in templates.items()}


def declared_in(project: Project, page: Page | None = None) -> Declared:
    """Return what the pages declare. `page` may be a fragment, or be in no Sphinx project."""
    pages = dict.fromkeys([*filter(None, [page]), *page_cache(project).pages()])
    groups = [java_page(other).declarations for other in pages if _may_declare(other)]
    latest = project.derived(_Latest)
    if groups != latest.groups:
        latest.declared = Declared(dict.fromkeys(declaration for group in groups for declaration in group))
        latest.groups = groups
    return latest.declared


def _may_declare(page: Page) -> bool:
    checkpoint()
    return any("java" in p.text for p in page.files) or page.project.conf.primary_domain == "java"


class _Latest:
    """The declarations as last indexed. Most edits change none."""

    def __init__(self, project: Project) -> None:
        self.groups: object = None
        self.declared = Declared(())


def spelling(project: Project, dialect: JavaDialect, owner: JavaType, member: JavaMember) -> str:
    """Return a member, as the role's extension must be given it to make a link that works."""
    if dialect is JavaDialect.PATH:
        return member.anchor
    is_javasphinx = dialect in (JavaDialect.EXTDOC, JavaDialect.DOMAIN)
    if member.parameters is None:
        return f"{member.name}()" if member.is_method and is_javasphinx else member.name
    # JDLinker takes a parameter's package for part of the link's own. It needs imported names.
    if dialect is JavaDialect.JAVADOC and project.conf.javadoc_links.known:
        return f"{member.name}({', '.join(map(without_package, member.parameters))})"
    form = _form(project, owner.package) if is_javasphinx else None
    # javasphinx copies the text into the anchor. For JDK 8 it replaces the parentheses, and nothing else.
    if form == "javadoc8":
        return f"{member.name}({dashed_parameters(member.parameters)})"
    if form == "javadoc" and member.anchor and not member.dashed:
        return member.anchor
    return f"{member.name}({','.join(member.parameters)})"


def _form(project: Project, package: str) -> str | Unknown | None:
    """Return how javasphinx writes a link into a package, or None if it writes none."""
    mapping = project.conf.javadoc_url_map
    if not mapping.complete:
        return Unknown("conf.py computes javadoc_url_map")
    forms = {**_DEFAULT_FORMS, **{prefix: form for prefix, (_, form) in mapping.known.items()}}
    covering = (prefix for prefix in forms if f"{package}.".startswith(f"{prefix}."))
    return forms.get(max(covering, key=len, default=""))


class Resolver:
    """This resolves the Java links in one state of one page."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.project = page.project
        self.java: JavaPage = java_page(page)
        self._verdicts: dict[object, Verdict] = {}

    @property
    def javadoc(self) -> Javadoc:
        return javadoc_of(self.project)

    @cached_property
    def declared(self) -> Declared:
        return declared_in(self.project, self.page)

    def verdicts(self) -> Iterator[tuple[JavaLink, Verdict]]:
        for link in self.java.links:
            checkpoint()
            yield link, self.verdict(link)

    def verdict(self, link: JavaLink) -> Verdict:
        key = link.dialect, link.role, link.prefix, link.text, link.scope
        if key not in self._verdicts:
            self._verdicts[key] = self._look_up(link)
        return self._verdicts[key]

    def _look_up(self, link: JavaLink) -> Verdict:
        if link.dialect is JavaDialect.PATH:
            return paths_of(self.project, link.role).look_up(link.text)
        target = parse_target(link.text)
        if target is None:
            return _NOT_A_NAME
        target = target.under(link.prefix)
        if link.dialect is JavaDialect.DOMAIN:
            verdict = self._in_domain(link, target)
        else:
            verdict = self._in_javadoc(link.dialect, target, bool(link.role))
        outcome, first = verdict.outcome, next(iter(target.names), None)
        if first is None or not link.role:
            return verdict
        if first.text in self._imports(link.dialect).names:
            is_reported = isinstance(outcome, Missing) and outcome.cause.word is first
            return Verdict(Unknown("its import is wrong")) if is_reported else verdict
        if link.dialect is JavaDialect.JAVADOC and isinstance(outcome, Unknown):
            return self._misspelt_import(first) or verdict
        return verdict

    def _imports(self, dialect: JavaDialect) -> Imports:
        return self.java.imports[JavaDialect.DOMAIN if dialect is JavaDialect.EXTDOC else dialect]

    def in_javadoc(self, dialect: JavaDialect, text: str) -> Verdict:
        target = parse_target(text)
        return self._in_javadoc(dialect, target, True) if target else _NOT_A_NAME

    def _in_javadoc(self, dialect: JavaDialect, target: JavaName, with_imports: bool) -> Verdict:
        look_up = partial(names.look_up, self.javadoc, spell=partial(spelling, self.project, dialect))
        if not (with_imports and target.names and target.names[0].text[0].isupper()):
            return look_up(target)
        first, imports = target.names[0].text, self._imports(dialect)
        if first in imports.names:
            return look_up(target.under(imports.names[first]))
        packages = (p for p in (*imports.packages, "java.lang") if first in self.javadoc.types(p))
        return look_up(target.under(next(packages, "")))

    @cached_property
    def _indexed_imports(self) -> list[str]:
        imported = self.java.imports[JavaDialect.JAVADOC].names
        return [name for name, owner in imported.items() if self.javadoc.type_named(f"{owner}.{name}")]

    def _misspelt_import(self, word: Word) -> Verdict | None:
        # A name that exists somewhere was probably meant, and may be imported by a page that includes this.
        if not (word.text[0].isupper() and self._indexed_imports) or word.text in self.javadoc.homes:
            return None
        near = near_misses(word.text, self._indexed_imports)
        return Verdict(Missing(Mistake(word, f"'{word.text}' is not imported.", near))) if near else None

    def _in_domain(self, link: JavaLink, target: JavaName) -> Verdict:
        imports = self.java.imports[JavaDialect.DOMAIN].names
        package = imports.get(target.names[0].text, "") if link.role and target.names else ""
        full, scopes = target.under(package), link.scope.prefixes
        for attempt in (full, target):
            words = (*attempt.names, *filter(None, [attempt.member]))
            if found := self.declared.find(dotted(words), target.parameters, scopes):
                return Verdict(Found(found), self.declared.trail(words[:-1], scopes))
        verdict = self._in_javadoc(link.dialect, target, bool(link.role))
        miss = None if isinstance(verdict.outcome, Found) else self.declared.miss(full, scopes)
        # What no page declares, javasphinx links to any Javadoc that it has for the package.
        if miss and isinstance(verdict.outcome, Unknown) and _form(self.project, dotted(full.names)) is None:
            return miss
        return verdict
