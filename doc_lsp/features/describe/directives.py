"""Hover and definition for the names of directives, options and roles."""

from typing import NamedTuple

from doc_lsp.answers import Hover, Syntax
from doc_lsp.page.page import Page
from doc_lsp.project import registry
from doc_lsp.project.registry import Meaning, Spec
from doc_lsp.render.escaping import code_span, writers
from doc_lsp.symbols import Location
from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.nodes import Directive
from doc_lsp.syntax.specs.autodoc import CANCELLATIONS
from doc_lsp.syntax.specs.types import DirectiveSpec, RoleSpec
from doc_lsp.text import Position, Word


class _Name(NamedTuple):
    word: Word
    kind: Syntax
    meaning: Meaning[DirectiveSpec | RoleSpec]


def directive_meaning(page: Page, directive: Directive) -> Meaning[DirectiveSpec] | None:
    domain = page.context_at(directive.name.span.start).domain.name
    return registry.directives(page.project).find(directive.kind, domain)


def _name_at(page: Page, position: Position) -> _Name | None:
    directive, role = page.own.markup.directive_at(position), page.own.markup.role_at(position)
    if directive and directive.name.span.touches(position):
        found = directive_meaning(page, directive)
        return _Name(directive.name, Syntax.DIRECTIVE, found) if found else None
    if role and role.name and role.name.span.touches(position):
        if definition := page.defined_roles.get(role.kind):
            base = f" It builds on {code_span(definition.base)}." if definition.base else ""
            return _Name(role.name, Syntax.ROLE, Meaning(role.kind, RoleSpec(f"Defined in this page.{base}")))
        meaning = registry.roles(page.project).find(role.kind, page.context_at(position).domain.name)
        return _Name(role.name, Syntax.ROLE, meaning) if meaning else None
    return None


def describe(name: str, kind: Syntax, meaning: Meaning[Spec], dialect: Dialect, markdown: bool) -> str:
    code, text = writers(markdown)
    spec, added = meaning.spec, meaning.addition
    if kind is Syntax.ROLE:
        paragraphs = [code(dialect.role(name, spec.usage if spec else "text"))]
    else:
        paragraphs = [code(dialect.directive(name, spec.usage.replace("...", "") if spec else ""))]
    if spec:
        paragraphs.append(spec.summary)
    if added:
        summary = " ".join(added.docstring.partition("\n\n")[0].split())
        paragraphs += [text(summary), f"From {text(added.extension)}." if added.extension else ""]
    if options := [code(name) for name, option in meaning.options.items() if not option.deprecated]:
        paragraphs.append(f"Options: {', '.join(options)}")
    return "\n\n".join(filter(None, paragraphs))


def hover(page: Page, position: Position, markdown: bool) -> Hover | None:
    if name := _name_at(page, position):
        dialect = page.own.markup.dialect_at(position.line)
        return Hover(
            describe(name.word.text.lower(), name.kind, name.meaning, dialect, markdown), name.word.span
        )
    directive = page.own.markup.directive_at(position)
    for option in directive.options if directive else ():
        if directive and option.name.span.touches(position) and (owner := directive_meaning(page, directive)):
            key = option.name.text.lower()
            if spec := registry.options_of(directive, owner).get(key) or CANCELLATIONS.get(
                directive.kind, {}
            ).get(key):
                summary = spec.summary or f"An option of {code_span(directive.kind)}."
                choices = f" One of {', '.join(map(code_span, spec.choices))}." if spec.choices else ""
                return Hover(f"{code_span(f':{key}:')}\n\n{summary}{choices}", option.name.span)
    return None


def definition(page: Page, position: Position) -> Location | None:
    name = _name_at(page, position)
    if name is None:
        return None
    defined = (
        file.location(role.name)
        for file in (page.files if name.kind is Syntax.ROLE else ())
        for role in file.markup.role_definitions
        if role.name.text.lower() == name.meaning.name
    )
    added = name.meaning.addition
    return next(defined, added.location if added else None)
