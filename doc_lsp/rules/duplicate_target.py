"""A label, glossary term or Python object is defined twice, so a link to it can lead to either.

    .. autoclass:: Kettle
       :members:

       .. automethod:: boil

Between pages both are marked, and within a page the later one. A description with `:no-index:` makes no
target, and so no duplicate.

Rename or remove one of them, or give one description `:no-index:`.
"""

import re
from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic, Fix
from doc_lsp.project.documents import document_name
from doc_lsp.project.duplicates import Clash, find_clashes
from doc_lsp.project.page import Page
from doc_lsp.project.references import Part
from doc_lsp.rst.nodes import Directive
from doc_lsp.rules.subject import Subject
from doc_lsp.targets import LABEL, TERM, Source
from doc_lsp.text import Edit, Span

CODE = Code.DUPLICATE_TARGET


def check(subject: Subject) -> Iterator[Diagnostic]:
    page = subject.page
    directives = {
        (part.path, word.line): (part, directive)
        for part in page.parts
        for directive in part.markup.directives
        for word in directive.arguments
    }
    for clash in find_clashes(page):
        sections = [t.document for t in (clash.target, clash.other) if t.source is Source.SECTION]
        if not page.project.conf.may_suppress(*(f"autosectionlabel.{document}" for document in sections)):
            place = clash.place
            owner = directives.get((place.path, place.span.start.line))
            fixes = _fixes(clash, *owner) if owner else ()
            yield Diagnostic(place.path, place.span, CODE, _message(page, clash), fixes=fixes)


def _message(page: Page, clash: Clash) -> str:
    target, other = clash.target, clash.other
    where = f"in '{other.document}'"
    if place := other.location:
        name = (
            place.path.relative_to(page.project.folder).as_posix()
            if place.path.is_relative_to(page.project.folder)
            else place.path.name
        )
        line = place.span.start.line + 1
        where = f"on line {line}" if place.path == clash.place.path else f"in {name}:{line}"
        if place == clash.place:
            where = _second_reading(page, clash)
    if target.type in (LABEL, TERM):
        return f"The {'label' if target.type == LABEL else 'term'} '{target.name}' is also defined {where}."
    how = {Source.IMPLIED: " by the directive", Source.GENERATED: " by the page generated"}.get(
        other.source, ""
    )
    return f"'{target.name}' is also described{how} {where}."


def _second_reading(page: Page, clash: Clash) -> str:
    """Sphinx reads the same line twice, for two pages."""
    own = document_name(page.project, clash.place.path)
    documents = clash.target.document, clash.other.document
    if own in documents and (includer := next((name for name in documents if name != own), None)):
        return f"in '{includer}', which includes this page"
    return f"in '{clash.other.document}', which includes this file too"


def _fixes(clash: Clash, part: Part, directive: Directive) -> tuple[Fix, ...]:
    is_description = clash.target.type.startswith("py:") and clash.target.source is not Source.GENERATED
    if not is_description or clash.other.location == clash.place:
        return ()
    last = directive.arguments[-1]
    before = part.lines[directive.marker.line][: directive.marker.column]
    if re.search(r"[|+]", before):
        return ()
    indent = " " * (directive.body_indent or len(before.expandtabs()) + 3)
    end = len(part.lines[last.line])
    return (Fix("Add ':no-index:'", (Edit(Span.on_line(last.line, end, end), f"\n{indent}:no-index:"),)),)
