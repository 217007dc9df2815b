"""Hover for the names of the roles and directives that link to Java."""

from doc_lsp.answers import Hover
from doc_lsp.java.links.roles import DOMAIN_ROLES, JavaDialect, dialect_of
from doc_lsp.page.page import Page
from doc_lsp.render.escaping import code_span
from doc_lsp.text import Position

_IN_JAVADOC = "Link to a package, type or member in Javadoc."
_ROLES = {
    JavaDialect.JAVADOC: ("package.Type#member(types)", _IN_JAVADOC),
    JavaDialect.JAVAREF: ("package.Type#member(types)", _IN_JAVADOC),
    JavaDialect.EXTDOC: ("package.Type.member(types)", _IN_JAVADOC),
}
_DIRECTIVES = {
    "javadoc-import": (
        "package.Type",
        "Let the Javadoc links of this page name types without their package.",
    ),
    "javaimport": ("package.Type", "Let javaref links name types without their package."),
    "java:import": ("package Type", "Let the Java links of this page name a type without its package."),
}


def hover(page: Page, position: Position, markdown: bool) -> Hover | None:
    code = code_span if markdown else str
    directive, role = page.own.markup.directive_at(position), page.own.markup.role_at(position)
    if directive and directive.kind in _DIRECTIVES and directive.name.span.touches(position):
        usage, summary = _DIRECTIVES[directive.kind]
        return Hover(f"{code(f'.. {directive.kind}:: {usage}')}\n\n{summary}", directive.name.span)
    if role and role.name and role.name.span.touches(position) and (help := _role_help(page, role.kind)):
        return Hover(f"{code(f':{role.kind}:`{help[0]}`')}\n\n{help[1]}", role.name.span)
    return None


def _role_help(page: Page, role: str) -> tuple[str, str] | None:
    """Return a role's usage and summary. One of `extlinks` has its own, which gives the address."""
    dialect = dialect_of(page.project, role, java_is_default=False)
    if dialect is JavaDialect.DOMAIN:
        sort = DOMAIN_ROLES[role.removeprefix("java:")] or "package, type or member"
        return "name", f"Link to a Java {sort} that a page declares or that Javadoc has."
    return _ROLES.get(dialect) if dialect else None
