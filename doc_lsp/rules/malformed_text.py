"""A slip in a role, link or list that Sphinx silently prints as plain text.

    See :ref: `boiling` and `the maker <https://example.org>`. You need:
    - water
    - leaves

The built page shows the markup itself, and Sphinx gives no warning. This covers a role with a character too
many or too few, a role or link inside emphasis, a link without its underscore, Markdown's links, headings and
fences, a list or literal block without a blank line before it, and a hyperlink to a source file such as
`<start.rst>`. A hyperlink to a page that no document makes is a note.

Apply the fix. To show such text on purpose, put it in double backquotes or escape it with a backslash.
"""

import re
from collections.abc import Iterator
from functools import cache

from doc_lsp.diagnostics import Code, Diagnostic, Fix
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import role_name
from doc_lsp.project import registry
from doc_lsp.resolve.nitpick import Nitpick
from doc_lsp.rules import relative_links
from doc_lsp.rules.certainty import checked_files, may_be_rewritten
from doc_lsp.rules.context import RuleContext
from doc_lsp.syntax.rst.block_slips import block_slips
from doc_lsp.syntax.rst.slips import TextSlip, links_without_underscore, markdown_links, role_slips
from doc_lsp.syntax.tokens import Inline
from doc_lsp.text import Edit, Position

CODE = Code.MALFORMED_TEXT
_UNCLOSED_TARGET = re.compile(r"[^<>`]+\s<[~.]?\w[^<>`\s]*()")
_UNOPENED_TARGET = re.compile(r"[^<>`]+\s()[~.]?\w[\w.]*>")
_RUNS_ON = re.compile(r"[^`\\]+`()[^\W_]")


def check(context: RuleContext) -> Iterator[Diagnostic]:
    page = context.page
    for file in checked_files(page):
        for phrase, message, edits in _slips(page, file):
            if not may_be_rewritten(page, file, phrase.span.start.line, phrase.span.end.line):
                fixes = (Fix("Mend the markup", edits),) if edits else ()
                message = f"{message} Sphinx prints it as text."
                yield Diagnostic(file.path, phrase.words[0].span, CODE, message, fixes=fixes)
        yield from relative_links.check(page, file)


def _slips(page: Page, file: PageFile) -> Iterator[TextSlip]:
    @cache
    def is_role(name: str) -> bool:
        return name in page.defined_roles or bool(registry.roles(page.project).find(name, "py"))

    for prose in file.markup.prose:
        # A parsed literal often shows markup, and unclosed markup is `syntax`.
        if prose.tentative or (prose.parent and prose.parent.kind == "parsed-literal"):
            continue
        found = [*role_slips(prose, is_role), *markdown_links(prose)]
        found += (
            s for s in links_without_underscore(prose) if _is_silent(page, file, "", s.phrase.span.start)
        )
        if found and not any(token.kind is Inline.BROKEN for token in prose.tokens):
            yield from found
    yield from _inside_roles(page, file)
    yield from block_slips(file.markup)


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
        elif match := _RUNS_ON.match(content.text):
            message, missing = "A letter follows the backquote, so this role runs on to the next one.", "\\ "
        else:
            continue
        if _is_silent(page, file, role.kind, role.span.start):
            yield TextSlip(content, message, (Edit(content.slice(*match.span(1)).span, missing),))
