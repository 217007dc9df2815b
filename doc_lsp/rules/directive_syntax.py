"""The part of `syntax` that Sphinx's directives and roles report once they run."""

import re
from collections import defaultdict
from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic, Severity
from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.page.context import PageFile
from doc_lsp.page.excerpts import read_shown
from doc_lsp.page.includes import included_path
from doc_lsp.page.page import Page
from doc_lsp.project import registry
from doc_lsp.project.documents import written_path
from doc_lsp.project.versions import versions
from doc_lsp.rules.certainty import may_be_overwritten, may_be_rewritten, runs_as_written
from doc_lsp.syntax.nodes import Block, Directive
from doc_lsp.syntax.rst.faults import Fault, csv_faults, directive_faults, role_faults
from doc_lsp.syntax.rst.lines import block_text
from doc_lsp.syntax.specs.types import DOMAIN_NAMES
from doc_lsp.targets import ROLE

_ROLE_NAMES = {
    "default-role": re.compile(r"([\w.+:-]+)"),
    "role": re.compile(r"[\w.+:-]+ *\( *([\w.+:-]+) *\)"),
}
_MAX_CSV_LENGTH = 1_000_000


def check(page: Page, file: PageFile) -> Iterator[Diagnostic]:
    for word, message, level, fixes in (
        *_in_directives(page, file),
        *_in_roles(page, file),
        *_in_titles(page, file),
    ):
        yield Diagnostic(file.path, word.span, Code.SYNTAX, message, fixes=fixes, level=level)


def _in_directives(page: Page, file: PageFile) -> Iterator[Fault]:
    inside: dict[Directive | None, list[Block]] = defaultdict(list)
    for block in file.markup.blocks:
        inside[block.parent].append(block)
    for directive in file.markup.directives:
        faults = list(directive_faults(file.markup, directive, inside.get(directive, ())))
        if directive.kind == "csv-table" and not faults:
            faults += _in_csv(page, file, directive)
        elif directive.kind == "include" and directive.argument and not directive.options:
            is_circular = included_path(page.project, page.path, directive) in (page.path, file.path)
            faults += (
                [Fault(directive.argument, "Circular inclusion.", Severity.WARNING)] if is_circular else []
            )
        elif directive.kind in ("default-role", "role"):
            faults += _unknown_role(page, directive)
        if faults and runs_as_written(page, file, directive) and not _is_suppressed(page, directive):
            yield from faults


def _is_suppressed(page: Page, directive: Directive) -> bool:
    return directive.kind == "index" and page.project.conf.may_suppress("index")


def _in_csv(page: Page, file: PageFile, directive: Directive) -> list[Fault]:
    if not (option := directive.option("file")):
        lines = block_text(directive.literal, directive.body_indent)
        return list(csv_faults(directive, lines)) if lines else []
    path = written_path(page.project, file.path, option.value)
    try:
        text = read_shown(page, path, directive) or ""
    except UnicodeError:
        return []
    faults = list(csv_faults(directive, text.splitlines())) if 0 < len(text) < _MAX_CSV_LENGTH else []
    return [] if faults and may_be_overwritten(page, path) else faults


def _unknown_role(page: Page, directive: Directive) -> Iterator[Fault]:
    """Yield the role that is to be the default, or the base of another, if there is none of that name."""
    word = directive.argument
    match = word and _ROLE_NAMES[directive.kind].fullmatch(word.text)
    if not (word and match) or page.is_fragment or page.unread:
        return
    name, roles = match[1].lower(), registry.roles(page.project)
    if name in page.defined_roles or any(
        roles.find(name, d) or roles.may_have(name, d) for d in DOMAIN_NAMES
    ):
        return
    index = target_index(page.project)
    if not (index.find(ROLE, name, Effort.NEAR) or index.is_out_of_time or name.startswith("external")):
        yield Fault(word.group(match, 1), f'Unknown interpreted text role "{match[1]}".')


def _in_titles(page: Page, file: PageFile) -> Iterator[Fault]:
    titles = {section.title.line for section in file.markup.sections if not section.tentative}
    for role in file.markup.roles:
        is_download = (
            role.kind == "download" and role.span.start.line in titles and role.content.text[0] != "!"
        )
        if role.name and is_download and (versions(page.project).sphinx or (9, 0)) <= (9, 0):
            yield Fault(role.name, "Sphinx stops with a KeyError on a ':download:' in a title.")


def _in_roles(page: Page, file: PageFile) -> Iterator[Fault]:
    for role in file.markup.roles:
        faults = [] if role.tentative or role.kind in page.defined_roles else list(role_faults(role))
        if faults and not registry.roles(page.project).is_replaced(role.kind, "py"):
            yield from (
                () if may_be_rewritten(page, file, role.span.start.line, role.span.end.line) else faults
            )
