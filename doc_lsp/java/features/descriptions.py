"""What a hover says about a Java package, type or member."""

from collections.abc import Callable

from doc_lsp.answers import Hover
from doc_lsp.java.features.cursor import thing_at
from doc_lsp.java.javadoc.html_page import read_package_details
from doc_lsp.java.javadoc.outline import Details
from doc_lsp.java.links.resolver import Resolver
from doc_lsp.java.lookup.javadoc import Javadoc, incomplete
from doc_lsp.java.lookup.outcomes import Declaration, Entity, Thing
from doc_lsp.java.lookup.paths import NOT_JAVADOC
from doc_lsp.outcomes import Unknown
from doc_lsp.page.page import Page
from doc_lsp.render.escaping import below_rule, code_block, escape, writers
from doc_lsp.render.html import to_text
from doc_lsp.text import Position


def hover(page: Page, position: Position, markdown: bool) -> Hover | None:
    resolver = Resolver(page)
    found = thing_at(resolver, position)
    if found is None or found[0] is NOT_JAVADOC:
        return None
    thing, span = found
    if isinstance(thing, Unknown):
        text = f"Not checked: {thing.reason}."
        return Hover(escape(text) if markdown else text, span)
    return Hover(describe(resolver.javadoc, thing, markdown), span)


def details_of(javadoc: Javadoc, entity: Entity) -> Details | None:
    if entity.type:
        return entity.type.details(entity.member)
    sources = javadoc.packages.get(entity.package)
    return read_package_details(sources[0].package_text(entity.package)) if sources else None


def describe(javadoc: Javadoc, thing: Thing, markdown: bool) -> str:
    code, prose = writers(markdown)
    if isinstance(thing, Declaration):
        signature, note, text = thing.signature, "", _from_rst(thing.description, markdown)
        origin = f"{thing.sort.capitalize()} {code(thing.full_name)}"
    else:
        declared = javadoc.declared(thing)
        details = details_of(javadoc, declared)
        signature = (details and details.signature) or _bare_signature(declared)
        origin = _origin(thing, code)
        if details is None:
            note, text = prose(_why_undescribed(declared)), ""
        else:
            note, text = to_text(details.deprecation, markdown), to_text(details.description, markdown)
    if markdown:
        signature, text = code_block(signature, "java"), below_rule(text)
    return "\n\n".join(filter(None, (signature, origin, note, text)))


def _from_rst(text: str, markdown: bool) -> str:
    # Imported here because Javadoc's own text does without docutils.
    from doc_lsp.render.markdown import to_markdown

    return to_markdown(text) if markdown and text else text


def _bare_signature(entity: Entity) -> str:
    member = entity.member
    if member is None:
        return entity.type.name if entity.type else f"package {entity.package}"
    if not member.is_method:
        return member.name
    return f"{member.name}({'…' if member.parameters is None else ', '.join(member.parameters)})"


def _origin(entity: Entity, code: Callable[[str], str]) -> str:
    sort, owner, member = entity.sort.capitalize(), entity.type, entity.member
    if owner is None or member is None:
        return f"{sort} {code(owner.full_name if owner else entity.package)}"
    origin = f"{sort} of {code(owner.full_name)}"
    if member.inherited_from is None:
        return origin
    return f"{origin}, inherited" + (f" from {code(member.inherited_from)}" if member.inherited_from else "")


def _why_undescribed(entity: Entity) -> str:
    if entity.type is None or (entity.member and entity.member.inherited_from is not None):
        return ""
    return "" if entity.type.is_complete else f"No description: {incomplete(entity.type).reason}."
