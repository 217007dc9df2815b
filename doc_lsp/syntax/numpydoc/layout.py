"""The reStructuredText in which numpydoc lays out the parts of a docstring."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from doc_lsp.mapped_text import Piece, Row
from doc_lsp.syntax.docstring_sections import dedented
from doc_lsp.syntax.numpydoc.entries import ListEntry, list_entries, see_also_entries
from doc_lsp.syntax.numpydoc.outline import EXTENDED_SUMMARY, INDEX, TYPED_LISTS, DocstringOutline
from doc_lsp.syntax.numpydoc.type_links import TypeLinks
from doc_lsp.text import Word

ORDER = tuple(
    """index summary extended_summary parameters attributes methods returns yields receives other_parameters
    raises warns warnings see_also notes references examples""".split()
)
"""The variables of numpydoc's template."""

_CITATION = re.compile(r".. \[([A-Za-z0-9._-]+)\]")
_IMPORTS_MATPLOTLIB = re.compile(r"\b(?:import +matplotlib|from +matplotlib +import)\b")


@dataclass(frozen=True)
class NumpydocOptions:
    use_plots: bool = False
    attributes_as_param_list: bool = True
    type_links: TypeLinks | None = None
    order: Sequence[str] = ORDER
    has_own_text: Callable[[str], bool] = lambda name: False
    """Whether a member of the object may have a docstring, which then replaces its entry's text."""


def lay_out(outline: DocstringOutline, options: NumpydocOptions) -> list[Row]:
    return [row for variable in options.order for row in [*_section(outline, variable, options)] or [[]]]


def _section(outline: DocstringOutline, variable: str, options: NumpydocOptions) -> Iterator[Row]:
    name = INDEX if variable == "index" else variable.replace("_", " ").title()
    body = outline.body_of(name)
    if name == "Summary":
        yield from _block(outline.summary)
    elif name == EXTENDED_SUMMARY:
        yield from _block(body or outline.extended_summary)
    elif name == INDEX:
        titles = [part.title for part in outline.parts if part.name == INDEX]
        yield from _index(titles[-1], body) if titles else ()
    elif not body:
        return
    elif name == "Warnings":
        yield from ([".. warning::"], [], *_block(body, 4))
    elif name == "See Also":
        yield from _see_also(body)
    elif name == "References":
        cited = (f"[{match[1]}]_" for line in body if (match := _CITATION.match(line.text)))
        yield from (*_rubric(name), *_block(body), [".. only:: latex"], [], ["   ", ", ".join(cited)], [])
    elif name == "Examples" and options.use_plots and _is_plot("\n".join(line.text for line in body)):
        yield from (*_rubric(name), [".. plot::"], [], *_block(body, 4))
    elif name in ("Notes", "Examples"):
        yield from (*_rubric(name), *_block(dedented(body)))
    elif name == "Methods" or (name == "Attributes" and not options.attributes_as_param_list):
        entries = list_entries(body, is_typed=False)
        yield from _rubric(name)
        yield from _table([e for e in entries if not (e.name and options.has_own_text(e.name.text))])
    else:
        yield from _field(name, body, options)


def _block(lines: Iterable[Word], indent: int = 0) -> list[Row]:
    rows: list[Row] = [[" " * indent if line.text else "", line] for line in lines]
    return [*rows, []]


def _rubric(name: str) -> list[Row]:
    return [[f".. rubric:: {name}"], []]


def _with_between(separator: str, rows: Iterable[Row]) -> list[Piece]:
    return [piece for row in rows for piece in (separator, *row)][1:]


def _is_plot(examples: str) -> bool:
    return bool(_IMPORTS_MATPLOTLIB.search(examples)) and "plot::" not in examples


def _index(title: Word, body: Sequence[Word]) -> Iterator[Row]:
    yield [title.slice(0, len(INDEX)), " ", title.slice(len(INDEX)).find_all(r"^(?:(?!::)[^,])*")[0].strip()]
    fields = (parts for line in body if len(parts := line.text.split(":")) > 2)
    for kind, names in {parts[1]: parts[2] for parts in fields}.items():
        kind, comma = ("single", ", ") if kind == "refguide" else (kind, ",")
        yield [f"   {kind}: {comma.join(name.strip() for name in names.split(','))}"]
    yield []


def _field(title: str, body: Sequence[Word], options: NumpydocOptions) -> Iterator[Row]:
    yield from ([f":{title}:"], [])
    for name, type, description in list_entries(body, title in TYPED_LISTS):
        term: list[Row] = []
        if name and title == "Attributes" and options.has_own_text(name.text):
            term, description = [[":obj:`!", name, "`"]], []
        elif name:
            stars = 0 if title in TYPED_LISTS else len(name.text[:2]) - len(name.text[:2].lstrip("*"))
            escaped = (piece for at in range(stars) for piece in ("\\", name.slice(at, at + 1)))
            term = [["**", *escaped, name.slice(stars), "**"]]
        if type:
            term.append(options.type_links.pieces(type) if options.type_links else [type])
        yield ["    ", *_with_between(" : ", term)]
        yield from _block(description, 8) if description else ([" " * 8 + ".."], [])


def _table(entries: Sequence[ListEntry]) -> Iterator[Row]:
    names = [entry.name for entry in entries if entry.name]
    width = max((len(name.text) for name in names), default=0)
    border = [[f"{'=' * (width + 4)}  {'=' * 10}"]] if entries else []
    yield from border
    for name, (_, type, description) in zip(names, entries, strict=True):
        cell: list[Row] = [["(", type, ")"]] if type else []
        cell += ([line.strip()] for line in description)
        yield [" " * (width - len(name.text)), "**", name, "**  ", *_with_between(" ", cell)]
    yield from (*border, [])


def _see_also(body: Sequence[Word]) -> Iterator[Row]:
    entries = [entry for entry in see_also_entries(body) if entry.names]
    yield from ([".. seealso::"], []) if entries else ()
    for _, names, description in entries:
        links: list[Row] = [[name] if name.text[0] == ":" else [":obj:`", name, "`"] for name in names]
        yield ["    ", *_with_between(", ", links)]
        yield [" " * 8, *(_with_between(" ", ([line] for line in description)) or [".."])]
    yield []
