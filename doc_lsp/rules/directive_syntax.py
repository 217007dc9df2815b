"""The part of `syntax` that Sphinx's directives and roles report once they run."""

from collections import defaultdict
from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.page.context import PageFile
from doc_lsp.page.excerpts import read_shown
from doc_lsp.page.page import Page
from doc_lsp.project import registry
from doc_lsp.project.documents import written_path
from doc_lsp.project.generated_files import generator_of
from doc_lsp.rules.certainty import may_be_rewritten, runs_as_written
from doc_lsp.syntax.nodes import Block, Directive
from doc_lsp.syntax.rst.faults import Fault, csv_faults, directive_faults, role_faults
from doc_lsp.syntax.rst.lines import block_text

_MAX_CSV_LENGTH = 1_000_000


def check(page: Page, file: PageFile) -> Iterator[Diagnostic]:
    for word, message, level, fixes in (*_in_directives(page, file), *_in_roles(page, file)):
        yield Diagnostic(file.path, word.span, Code.SYNTAX, message, fixes=fixes, level=level)


def _in_directives(page: Page, file: PageFile) -> Iterator[Fault]:
    inside: dict[Directive | None, list[Block]] = defaultdict(list)
    for block in file.markup.blocks:
        inside[block.parent].append(block)
    for directive in file.markup.directives:
        faults = list(directive_faults(file.markup, directive, inside.get(directive, ())))
        if directive.kind == "csv-table" and not faults:
            faults += _in_csv(page, file, directive)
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
    return [] if faults and generator_of(page.project, path) else faults


def _in_roles(page: Page, file: PageFile) -> Iterator[Fault]:
    for role in file.markup.roles:
        faults = [] if role.tentative or role.kind in page.defined_roles else list(role_faults(role))
        if faults and not registry.roles(page.project).is_replaced(role.kind, "py"):
            yield from () if may_be_rewritten(page, file, role.content.text) else faults
