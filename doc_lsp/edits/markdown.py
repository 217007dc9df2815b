"""Edits to Markdown pages and to the cells of notebooks."""

import re
from collections.abc import Iterator

from doc_lsp.edits.change import EditError
from doc_lsp.edits.layout import laid_out
from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.myst_nodes import Hyperlink, LinkForm
from doc_lsp.syntax.notebook import cell_index, find_cells
from doc_lsp.text import Edit, Span

_QUOTED = re.compile(r"[\s\d.)*+-]*>")


def fitted(markup: Markup, edits: list[Edit]) -> list[Edit]:
    """Return the edits, escaped and laid out. It raises EditError."""
    links: dict[int, list[Hyperlink]] = {}
    for link in markup.myst.hyperlinks if markup.myst else ():
        links.setdefault(link.destination.line, []).append(link)
    found = list(edits)
    for edit in edits:
        _require_same_container(markup, edit)
        near = links.get(edit.span.start.line, ())
        for link in (link for link in near if all(map(link.destination.span.touches, edit.span))):
            found += _brackets(markup.lines[link.destination.line], link, edit)
    _require_one_cell(markup, edits)
    return laid_out(markup, found)


def require_same_constructs(before: Markup, after: Markup) -> None:
    """Refuse a new name that makes text of a label, a link or a role."""

    def counts(markup: Markup) -> tuple[int, ...]:
        links = markup.myst.hyperlinks if markup.myst else []
        return len(markup.labels), len(links), len(markup.roles), len(markup.directives), len(markup.terms)

    if counts(before) != counts(after):
        raise EditError("Markdown would not read the new name as a name")


def _require_same_container(markup: Markup, edit: Edit) -> None:
    row = edit.span.start.line
    new_lines = edit.text.split("\n")[bool(edit.span.start.column) :] if "\n" in edit.text else []
    is_quoted = row < len(markup.lines) and _QUOTED.match(markup.lines[row])
    if is_quoted and not all(_QUOTED.match(line) for line in new_lines if line):
        raise EditError(f"line {row + 1} is in a quotation, which the new lines would end")


def _require_one_cell(markup: Markup, edits: list[Edit]) -> None:
    cells = find_cells(markup.lines)
    for start, end in (edit.span for edit in edits if cells):
        rows = cells[cell_index(cells, start.line)].rows
        if start.line not in rows or end.line not in rows:
            raise EditError("the edit would reach beyond its cell")


def _brackets(line: str, link: Hyperlink, edit: Edit) -> Iterator[Edit]:
    """Yield the angle brackets without which a link would end at a space or a round bracket."""
    (start, end), row = link.destination.span, link.destination.line
    # MyST reads `%` as `%25`, and never decodes that.
    if "%" in edit.text and "%" not in line[edit.span.start.column : edit.span.end.column]:
        raise EditError(f"the link on line {row + 1} cannot hold a percent sign")
    if link.form is LinkForm.AUTOLINK and " " in edit.text:
        raise EditError(f"the link on line {row + 1} cannot hold a space")
    is_bare = (
        link.form in (LinkForm.INLINE, LinkForm.DEFINITION) and line[start.column - 1 : start.column] != "<"
    )
    if is_bare and re.search("[ ()]", edit.text):
        yield from (Edit(Span(start, start), "<"), Edit(Span(end, end), ">"))
