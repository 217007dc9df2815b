"""The links that autodoc makes of annotations and base classes, as pages like those of docstrings."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path

from rapidfuzz.distance import Indel

from doc_lsp.library.type_hints.evaluation import NameForm, PrintedName
from doc_lsp.library.type_hints.shown import Part, TypeLink
from doc_lsp.library.written_types import written_links
from doc_lsp.mapped_text import MappedText, Row
from doc_lsp.outcomes import Unknown
from doc_lsp.page.descriptions import Description
from doc_lsp.page.docstring_page import DocstringPage
from doc_lsp.page.docstring_processing import Processed
from doc_lsp.page.docstrings import module_name
from doc_lsp.page.hint_options import hint_options, signature_handler
from doc_lsp.page.page import Page
from doc_lsp.project.ownership import own_source
from doc_lsp.project.project import Project
from doc_lsp.text import Edit, Position, Span

_COMPUTED = Unknown("only an import can tell what autodoc prints for the annotation")


@dataclass(eq=False)
class SignaturePage(DocstringPage):
    """Its text is made up: a field or a role for each name, which stands for the annotation."""

    unknown: Sequence[tuple[Position, Unknown]] = ()

    @cached_property
    def processed(self) -> Processed:
        return Processed([self.written])


def signature_pages(
    page: Page, descriptions: Sequence[Description], is_wanted: Callable[[str], bool] | None
) -> Iterator[SignaturePage]:
    """Yield the pages for the objects of a Python file. `is_wanted` limits them to some annotations."""
    project, rows_now = page.project, cache(partial(_rows_now, page))
    for description in descriptions:
        if description.source != page.path or description.what == "module":
            continue
        links = _links(project, description, is_wanted)
        doubt = signature_handler(project) if links else None
        by_part: dict[Part, list[tuple[PrintedName, Span]]] = defaultdict(list)
        for part, name in dict.fromkeys(links):
            path, ((line, start), (_, end)) = name.place.path, name.place.span
            if own_source(project, path) == page.path and line in (rows := rows_now(path)):
                by_part[part].append((name, Span.on_line(rows[line], start, end)))
        for part, names in by_part.items():
            scope = description.outer if part is Part.SIGNATURE else description.scope
            known = [_row(part, *each) for each in names if not (doubt or each[0].form is NameForm.UNKNOWN)]
            unknown = [
                (at.start, doubt or _COMPUTED) for n, at in names if doubt or n.form is NameForm.UNKNOWN
            ]
            yield SignaturePage(
                project,
                page.path,
                names[0][1],
                MappedText(known or [[]], page.lines),
                replace(description, scope=scope, docstrings=()),
                unknown if is_wanted is None else (),
            )


def _links(
    project: Project, description: Description, is_wanted: Callable[[str], bool] | None
) -> list[TypeLink]:
    if not (description.written_name and description.source):
        return project.library.type_links(description.path, hint_options(project, description, is_wanted))
    file, module = (
        project.python_files.get(description.source),
        module_name(project, description.source),
    )
    links = written_links(file, module, description.written_name, description.shows_bases)
    in_signature = project.conf.autodoc_typehints in ("signature", "both")
    shown = (link for link in links if in_signature or link.part is not Part.SIGNATURE)
    return [link for link in shown if is_wanted is None or is_wanted(link.printed.name)]


def _row(part: Part, printed: PrintedName, span: Span) -> Row:
    if part in (Part.ROLE, Part.OBJECT_ROLE):
        role = "obj" if part is Part.OBJECT_ROLE or printed.form is NameForm.TYPE_VARIABLE else "class"
        return [f":py:{role}:`", Edit(span, printed.name), "`"]
    # An underscore at the end of a word would make a hyperlink of it.
    return [":rtype: ", Edit(span, re.sub(r"_\b", r"\\_", printed.name))]


def _rows_now(page: Page, read: Path) -> dict[int, int]:
    """Return where each line that the library has read stands in the page, unless it has been edited."""
    blocks = Indel.opcodes(page.library.source_lines(read), page.lines).as_matching_blocks()
    return {block.a + step: block.b + step for block in blocks for step in range(block.size)}
