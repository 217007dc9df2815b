"""A slip in a role, link or list that Sphinx silently prints as plain text.

    See :ref: `boiling` and `the maker <https://example.org>`. You need:
    - water
    - leaves

The built page shows the markup itself, and Sphinx gives no warning. This covers a role with a character too
many or too few, a role or link inside emphasis, a link without its underscore, Markdown's links, headings and
fences, a list, a literal block or a field such as `:param x:` without a blank line before it, and a hyperlink
to a source file such as `<start.rst>`. A hyperlink to a page that no document makes is a note. A docstring is
read as napoleon or numpydoc leaves it.

Apply the fix. To show such text on purpose, put it in double backquotes or escape it with a backslash.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from doc_lsp.diagnostics import Code, Diagnostic, Fix
from doc_lsp.page.context import PageFile
from doc_lsp.page.docstring_page import DocstringPage
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import role_name
from doc_lsp.project import registry
from doc_lsp.resolve.nitpick import Nitpick
from doc_lsp.rules import relative_links
from doc_lsp.rules.certainty import checked_files, is_in_patched_section, may_be_rewritten
from doc_lsp.rules.context import RuleContext
from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.docstring_sections import docstring_lines, read_sections
from doc_lsp.syntax.rst.block_slips import GLUED_FIELD, block_slips
from doc_lsp.syntax.rst.slips import TextSlip, links_without_underscore, markdown_links, role_slips
from doc_lsp.syntax.tokens import Inline
from doc_lsp.text import Edit, Position

CODE = Code.MALFORMED_TEXT
_AS_TEXT = "Sphinx prints it as text."
_UNCLOSED_TARGET = re.compile(r"[^<>`]+\s<[~.]?\w[^<>`\s]*()")
_UNOPENED_TARGET = re.compile(r"[^<>`]+\s()[~.]?\w[\w.]*>")
_RUNS_ON = re.compile(r"[^`\\]+`()[^\W_]")


def check(context: RuleContext) -> Iterator[Diagnostic]:
    page, docstring = context.page, context.docstring
    for file in checked_files(page):
        slips = list(_inline_slips(page, file))
        if docstring and slips and file is page.own and docstring.stages[1:]:
            slips = _as_written(docstring, slips)
        for phrase, message, edits in (*slips, *block_slips(file.markup)):
            if not may_be_rewritten(page, file, phrase.span.start.line, phrase.span.end.line):
                fixes = (Fix("Mend the markup", edits),) if edits else ()
                found = Diagnostic(
                    file.path, phrase.words[0].span, CODE, f"{message} {_AS_TEXT}", fixes=fixes
                )
                if docstring and message == GLUED_FIELD and phrase.text not in docstring.written.text:
                    found = _glued_section(docstring, found)
                yield from () if is_in_patched_section(docstring, found) else [found]
        yield from relative_links.check(page, file)


def _as_written(docstring: DocstringPage, slips: list[TextSlip]) -> list[TextSlip]:
    """Return the slips that the author made. An extension makes others when it takes prose for a type."""
    page = docstring.page
    written = Page(page.project, page.path, docstring.written.text, description=page.description)
    messages = {slip.message for slip in _inline_slips(written, written.own)}
    return [slip for slip in slips if slip.message in messages]


def _glued_section(docstring: DocstringPage, field: Diagnostic) -> Diagnostic:
    """Return a finding about a field that napoleon made as one about the title of its section."""
    written, place = docstring.written, docstring.written.position_of(docstring.source_span(field.span).start)
    for section in read_sections(docstring_lines(written.text)):
        if place and place.line in section.rows:
            row, message = section.rows.start, f"A section needs a blank line before it. {_AS_TEXT}"
            found = replace(field, span=written.words[row].span, message=message)
            return docstring.in_file(replace(found, fixes=(Fix.blank_line_before(row),)), as_written=True)
    return field


def _inline_slips(page: Page, file: PageFile) -> Iterator[TextSlip]:
    @cache
    def is_role(name: str) -> bool:
        return name in page.defined_roles or bool(registry.roles(page.project).find(name, "py"))

    for prose in file.markup.prose:
        # A parsed literal often shows markup, and unclosed markup is `syntax`.
        if (
            prose.dialect is Dialect.MYST
            or prose.tentative
            or (prose.parent and prose.parent.kind == "parsed-literal")
        ):
            continue
        found = [*role_slips(prose, is_role), *markdown_links(prose)]
        found += (
            s for s in links_without_underscore(prose) if _is_silent(page, file, "", s.phrase.span.start)
        )
        if found and not any(token.kind is Inline.BROKEN for token in prose.tokens):
            yield from found
    yield from _inside_roles(page, file)


def _is_silent(page: Page, file: PageFile, kind: str, position: Position) -> bool:
    """Return whether a role takes any text as a title or a name, with no warning from Sphinx."""
    context = file.context_at(position)
    if named := role_name(context, kind):
        return named[0].startswith("py:") and named[1] is None and not page.project.derived(Nitpick).is_on
    return kind in page.project.conf.extlinks.known or (
        not kind and context.role.sure and not context.role.name
    )


def _inside_roles(page: Page, file: PageFile) -> Iterator[TextSlip]:
    for role in file.markup.roles:
        content = role.content
        if role.tentative or not role.kind or not re.search("[<>`]", content.text):
            continue
        if match := _UNCLOSED_TARGET.fullmatch(content.text):
            message, missing = "The target of this role lacks its '>'.", ">"
        elif match := _UNOPENED_TARGET.fullmatch(content.text):
            message, missing = "The target of this role lacks its '<'.", "<"
        elif role.dialect is Dialect.RST and (match := _RUNS_ON.match(content.text)):
            message, missing = "A letter follows the backquote, so this role runs on to the next one.", "\\ "
        else:
            continue
        if _is_silent(page, file, role.kind, role.span.start):
            yield TextSlip(content, message, (Edit(content.slice(*match.span(1)).span, missing),))
