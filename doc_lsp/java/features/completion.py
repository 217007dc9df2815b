"""Completion in Java links and imports, one component at a time."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from doc_lsp.answers import CompletionItem, matches, without_repeats
from doc_lsp.java.features.cursor import JavaNameContext, completion_context
from doc_lsp.java.features.descriptions import describe
from doc_lsp.java.javadoc.members import JavaMember, without_generics
from doc_lsp.java.javadoc.source import OBJECT, PACKAGE_PAGE, JavaType
from doc_lsp.java.links.resolver import Resolver, paths_of, spelling
from doc_lsp.java.links.roles import DOMAIN_ROLES, JavaDialect, is_about_java
from doc_lsp.java.lookup.outcomes import Declaration, Entity, Sort, Thing
from doc_lsp.java.lookup.paths import Paths, own_members
from doc_lsp.outcomes import Found
from doc_lsp.page.page import Page
from doc_lsp.symbols import Kind
from doc_lsp.text import Edit, Position, Span, match_end

KINDS = {
    Sort.PACKAGE: Kind.MODULE,
    Sort.TYPE: Kind.CLASS,
    Sort.FIELD: Kind.ATTRIBUTE,
    Sort.CONSTRUCTOR: Kind.FUNCTION,
    Sort.METHOD: Kind.METHOD,
}
_NAME = re.compile(r"(?s)(?:(?P<owner>[^(#]*)(?P<separator>[#. ]))?(?P<word>[\w$<>]*+(?:\([^)\n]*)?)")
_REST_OF_NAME = re.compile(r"[\w$]*+(?:\([^()`]*\))?")
_REST_OF_LIST = re.compile(r"(?:[^()`]*\))?")
_REST_OF_PATH = re.compile(r"[\w$.-]*+/?")
_REST_OF_ANCHOR = re.compile(r"(?:<init>|[^`>\s])*")

_Offer = tuple[str, Thing]


def complete(page: Page, position: Position) -> Iterable[CompletionItem] | None:
    resolver = Resolver(page)
    context = completion_context(page, resolver.java, position)
    if context is None:
        return None
    if context.dialect is JavaDialect.PATH:
        paths = paths_of(page.project, context.role)
        if not (paths.base or paths.is_published or is_about_java(page.project, context.role)):
            return None
        word = re.split("[/#]", context.typed)[-1]
        offers = _in_path(paths, context.typed.removesuffix(word))
        rest = _REST_OF_ANCHOR if "#" in context.typed else _REST_OF_PATH
    elif name := _NAME.fullmatch(without_generics(context.typed)):
        word = name["word"]
        offers = _in_name(resolver, context, name["owner"] or "", name["separator"] or "", word)
        rest = _REST_OF_LIST if "(" in word else _REST_OF_NAME
    else:
        return ()
    end = match_end(rest, page.lines[position.line], position.column)
    span = Span.on_line(position.line, max(position.column - len(word), 0), end)
    return without_repeats(_item(resolver, label, thing, span) for label, thing in offers)


def _item(resolver: Resolver, label: str, thing: Thing, span: Span) -> CompletionItem:
    if isinstance(thing, Declaration):
        detail = thing.owner
    elif thing.member:
        detail = "" if thing.member.inherited_from is None else thing.member.inherited_from or "inherited"
    else:
        detail = thing.package
    is_qualified = isinstance(thing, Entity) and thing.type and label == thing.type.full_name
    return CompletionItem(
        label,
        KINDS[thing.sort],
        Edit(span, label),
        detail=detail,
        filter_text=label.rpartition(".")[2] if is_qualified else "",
        describe=partial(describe, resolver.javadoc, thing),
    )


def _in_name(
    resolver: Resolver, context: JavaNameContext, owner: str, separator: str, word: str
) -> Iterator[_Offer]:
    is_dotted = context.dialect in (JavaDialect.EXTDOC, JavaDialect.DOMAIN)
    # `java:import` takes a package, a space and a type.
    is_split = context.dialect is JavaDialect.DOMAIN and not context.role
    if (separator == " " and not is_split) or (separator == "#" and (is_dotted or not context.role)):
        return
    owner = "".join(owner.split())
    if context.dialect is JavaDialect.DOMAIN:
        yield from _declared(resolver, context, owner, separator)
    if separator in ("", "."):
        yield from _subpackages(resolver.javadoc.known_packages, owner)
    if is_split and separator != " ":
        return
    if not owner:
        yield from _short_names(resolver, context, word)
        return
    types = resolver.javadoc.types(owner) if separator != "#" else {}
    yield from ((name, Entity(owner, found)) for name, found in sorted(types.items()) if "." not in name)
    outcome = resolver.in_javadoc(context.dialect, owner).outcome
    if isinstance(outcome, Found) and isinstance(outcome.value, Entity) and (outer := outcome.value.type):
        if context.role and (separator == "#" or is_dotted):
            yield from _members(resolver, context.dialect, outer, word.partition("(")[0])
        if separator == ".":
            nested = resolver.javadoc.nested(outer)
            # A link to an inherited one would name a page that does not exist.
            own = (name for name in sorted(nested) if nested[name].full_name == f"{outer.full_name}.{name}")
            yield from ((name, Entity(outer.package, nested[name])) for name in own)


def _subpackages(packages: Iterable[str], owner: str) -> Iterator[_Offer]:
    prefix = f"{owner}.".lstrip(".")
    for package in packages:
        if package.startswith(prefix):
            name = package.removeprefix(prefix).partition(".")[0]
            yield name, Entity(prefix + name)


def _short_names(resolver: Resolver, context: JavaNameContext, word: str) -> Iterator[_Offer]:
    """Yield the imported types and, after a capital, any type, which is then written in full."""
    javadoc = resolver.javadoc
    offered = set()
    if context.role and context.dialect is not JavaDialect.EXTDOC:
        imports = resolver.java.imports[context.dialect]
        named = {name: javadoc.type_named(f"{owner}.{name}") for name, owner in sorted(imports.names.items())}
        short = {name: found or JavaType(imports.names[name], name) for name, found in named.items()}
        implied = ["java.lang"] if word and context.dialect is not JavaDialect.JAVADOC else []
        for package in (*imports.packages, *implied):
            short |= {name: found for name, found in javadoc.types(package).items() if name not in short}
        offered = set(short.values())
        yield from ((name, Entity(found.package, found)) for name, found in short.items())
    yield from ((single.full_name, Entity(single.package, single)) for single in javadoc.singles)
    if word[:1].isupper():
        names = (
            name for name in javadoc.homes if name.rpartition(".")[2].lower().startswith(word[0].lower())
        )
        for name in sorted(names, key=lambda name: (not name.startswith(word), len(name))):
            for package in javadoc.homes[name] if matches(word, name) else ():
                if (found := javadoc.types(package).get(name)) and found not in offered:
                    yield found.full_name, Entity(package, found)


def _members(resolver: Resolver, dialect: JavaDialect, owner: JavaType, typed: str) -> Iterator[_Offer]:
    members = [member for same in owner.members.values() for member in same]
    # javasphinx would take a field for a nested type, and javalink looks at no base class.
    if dialect in (JavaDialect.EXTDOC, JavaDialect.DOMAIN):
        members = [member for member in members if member.is_method]
    elif dialect is JavaDialect.JAVAREF:
        members = own_members(owner)

    def rank(member: JavaMember) -> tuple[object, ...]:
        name, base = member.name, member.inherited_from
        return not name.startswith(typed), base is not None, base == OBJECT, name, member.parameters or ()

    # The letters of a name must not be looked for among the parameters.
    for member in sorted((member for member in members if matches(typed, member.name)), key=rank):
        yield spelling(resolver.project, dialect, owner, member), Entity(owner.package, owner, member)


def _declared(resolver: Resolver, context: JavaNameContext, owner: str, separator: str) -> Iterator[_Offer]:
    declared, scopes = resolver.declared, context.scope.prefixes
    wanted = DOMAIN_ROLES.get(context.role.removeprefix("java:"))
    if separator != " ":
        packages = (d.name for d in declared.all if d.sort is Sort.PACKAGE)
        yield from _subpackages(sorted(packages), owner)
    if not context.role and separator != " ":
        return
    if owner:
        found = declared.find(owner, None, scopes)
        inside = declared.by_owner.get(found.full_name if found else owner, [])
    else:
        inside = [d for scope in reversed(scopes) for d in declared.by_owner.get(scope, ())]
        inside += (
            d for d in declared.all if d.sort is Sort.TYPE and declared.find(d.name, None, scopes) is d
        )
    yield from ((d.spelling, d) for d in inside if wanted in (None, d.sort) or d.sort is Sort.TYPE)


def _in_path(paths: Paths, before: str) -> Iterator[_Offer]:
    if before.endswith("#") or "#" in paths.base:
        found = paths.look_up(before).outcome
        if isinstance(found, Found) and isinstance(found.value, Entity) and (owner := found.value.type):
            members = sorted(own_members(owner), key=lambda member: (member.name, member.parameters or ()))
            yield from ((member.anchor, Entity(owner.package, owner, member)) for member in members)
        return
    folder, suffix = paths.base + before, "" if paths.after.startswith(".html") else ".html"
    for other, package in sorted(paths.folders.items()):
        if other.startswith(folder):
            name, _, deeper = other.removeprefix(folder).partition("/")
            yield f"{name}/", Entity(package.rsplit(".", deeper.count("/") + bool(deeper))[0])
    if own := paths.folders.get(folder.removesuffix("/")):
        yield from (
            (name + suffix, Entity(own, found)) for name, found in sorted(paths.javadoc.types(own).items())
        )
        yield PACKAGE_PAGE + suffix, Entity(own)
