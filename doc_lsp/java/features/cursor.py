"""The Java name at a position, whether it is finished or being typed."""

import re
from dataclasses import dataclass

from doc_lsp.java.links.links import IMPORTS, JavaPage, JavaScope, java_kind
from doc_lsp.java.links.resolver import Resolver
from doc_lsp.java.links.roles import JavaDialect, dialect_for, dialect_of, opens_target
from doc_lsp.java.lookup.outcomes import Thing
from doc_lsp.outcomes import Found, Unknown
from doc_lsp.page.page import Page
from doc_lsp.syntax.rst.inline import NAME
from doc_lsp.syntax.tokens import title_end
from doc_lsp.syntax.unfinished import open_role, prose_at
from doc_lsp.text import Position, Span

_OPEN_ROLE = re.compile(rf":({NAME}):`([^`]*)\Z")


def thing_at(resolver: Resolver, position: Position) -> tuple[Thing | Unknown, Span] | None:
    """Return what the cursor is on. Each package and type in a link stands for itself."""
    own = resolver.page.own
    for declaration in resolver.java.declarations:
        if declaration.location.path == own.path and declaration.location.span.touches(position):
            return declaration, declaration.location.span
    link = next((k for k in resolver.java.links if k.file is own and k.whole.touches(position)), None)
    if link is None:
        return None
    verdict, (start, end) = resolver.verdict(link), link.phrase.span
    for word, thing in verdict.trail if start <= position else ():
        if span := link.span(word):
            if position <= span.end and span.end != end:
                return thing, Span(min(start, span.start), span.end)
            following = Position(span.end.line, span.end.column + 1)
            start = following if following < end else start
    outcome = verdict.outcome
    span = Span(start, end) if start <= position <= end else link.whole
    if isinstance(outcome, Found):
        return outcome.value, span
    return (outcome, span) if isinstance(outcome, Unknown) else None


@dataclass(frozen=True, slots=True)
class JavaNameContext:
    dialect: JavaDialect
    role: str
    """Empty in an import."""
    typed: str
    """The target up to the cursor."""
    scope: JavaScope


def completion_context(page: Page, java: JavaPage, position: Position) -> JavaNameContext | None:
    if position.line >= len(page.lines):
        return None
    return _in_import(page, java, position) or _in_role(page, java, position)


def _in_import(page: Page, java: JavaPage, position: Position) -> JavaNameContext | None:
    directive = page.own.markup.directive_at(position)
    if directive is None:
        return None
    scope, marker = java.scope_at(page.own, position, directive), directive.marker
    dialect = IMPORTS.get(java_kind(directive, scope))
    start = (marker.span.end.column if position.line == marker.line else marker.column) + 1
    if dialect is None or position.column < start:
        return None
    return JavaNameContext(dialect, "", page.lines[position.line][start : position.column].lstrip(), scope)


def _in_role(page: Page, java: JavaPage, position: Position) -> JavaNameContext | None:
    markup = page.own.markup
    around = prose_at(page.lines, markup, position)
    if around is None:
        return None
    # `open_role` takes every `<` for the end of a title, so it serves for the default role only.
    if named := _OPEN_ROLE.search(around.before[-2_000:]):
        written, typed = named[1].lower(), named[2]
    elif (role := open_role(page.lines, markup, position)) and not role.kind:
        written, typed = "", role.typed
    else:
        return None
    scope = java.scope_at(page.own, position, around.parent)
    name = java.role_name(page.own, position, written)
    dialect = dialect_of(page.project, name, scope.java_is_default)
    if dialect is None:
        return None
    if dialect is JavaDialect.PATH:
        bracket = title_end(f"{typed}>") if "#<" not in typed.partition(" ")[0] else None
    else:
        brackets = (found.start() for found in re.finditer("<", typed))
        bracket = next((at for at in brackets if opens_target(typed[:at], typed[at:])), None)
    typed = typed[bracket + 1 if bracket else 0 :].removeprefix("~")
    return JavaNameContext(dialect_for(dialect, typed), name, typed, scope)
