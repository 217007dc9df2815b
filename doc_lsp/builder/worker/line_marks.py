"""Marking the elements of a page with the lines that they come from."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from docutils import nodes
from docutils.parsers.rst import states
from sphinx import addnodes

from .log import WarningStream

ATTRIBUTE = "data-doc-lsp"
_LOCATION = "doc_lsp_location"
# The lines of other nodes are missing or wrong in some version of docutils.
_WITH_TRUE_LINE = (
    nodes.paragraph,
    nodes.title,
    nodes.literal_block,
    nodes.doctest_block,
    nodes.math_block,
    nodes.image,
    nodes.rubric,
    nodes.table,
    nodes.term,
    addnodes.desc_signature,
)


def track_directives(warnings: WarningStream) -> None:
    """Note each directive's line on what it makes, which autodoc would trace to the docstrings alone."""
    run: Any = states.Body.run_directive

    def run_directive(state: Any, *arguments: Any) -> Any:
        machine, first = state.state_machine, state.state_machine.line_offset
        source, line = machine.get_source_and_line(machine.abs_line_number())
        location, outer = f"{source}:{line}", warnings.directive
        warnings.directive = outer or location
        try:
            result = run(state, *arguments)
        finally:
            warnings.directive = outer
        for node in result[0] if source and line else ():
            if type(node).__name__ == "autosummary_table":
                _locate_rows(node, machine.input_lines[first : machine.line_offset + 1], source, line)
            elif not outer and isinstance(node, nodes.Element) and not isinstance(node, nodes.paragraph):
                setattr(node, _LOCATION, location)
        return result

    states.Body.run_directive = run_directive  # type: ignore[method-assign]


def _locate_rows(table: Any, lines: Iterable[str], source: str, first: int) -> None:
    """Give each row the line of its entry. Autosummary gives them all the line after the directive."""
    numbers = {line.strip().lstrip("~").rpartition(".")[2]: n for n, line in enumerate(lines, first)}
    for row in table.findall(nodes.row):
        name = row[0].astext().partition("(")[0].strip().rpartition(".")[2]
        setattr(row, _LOCATION, f"{source}:{numbers.get(name, first)}")


def mark_lines(translator: Any, locations: list[str]) -> None:
    """Have a translator give each element the index at which it adds the element's location to a list."""
    starttag = translator.starttag

    def marked(node: Any, *arguments: Any, **attributes: Any) -> Any:
        if location := _location(node):
            attributes[ATTRIBUTE] = str(len(locations))
            locations.append(location)
        return starttag(node, *arguments, **attributes)

    translator.starttag = marked


def track_writing(translator: Any, warnings: WarningStream) -> None:
    """Note the location of each block as it is written, since warnings about graphs and maths have none."""
    visit = translator.dispatch_visit

    def dispatch_visit(node: Any) -> Any:
        warnings.directive = _location(node) or warnings.directive
        return visit(node)

    translator.dispatch_visit = dispatch_visit


def owner_of(node: Any) -> str:
    """Return the Python object in whose description a node stands, if any."""
    while node is not None and not isinstance(node, addnodes.desc):
        node = node.parent
    signature: Any = node[0] if node is not None and node.get("domain") == "py" and len(node) else {}
    return ".".join(filter(None, (signature.get("module"), signature.get("fullname"))))


def _location(node: Any) -> str:
    if location := getattr(node, _LOCATION, ""):
        return location
    if not (isinstance(node, _WITH_TRUE_LINE) and node.source and node.line) or str(node.source).endswith(
        ">"
    ):
        return ""
    is_underlined = isinstance(node, nodes.title) and not str(node.source).endswith((".md", ".ipynb"))
    return f"{node.source}:{node.line - is_underlined}"
