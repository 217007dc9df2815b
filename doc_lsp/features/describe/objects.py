"""What is known about the Python object that a name in an API directive or an example stands for."""

from dataclasses import dataclass

from doc_lsp.answers import Hover
from doc_lsp.index.documented import documented_symbols
from doc_lsp.library.queries import Dotted, Outcome
from doc_lsp.outcomes import Found, Unknown
from doc_lsp.page.examples import example_name_at
from doc_lsp.page.page import Page
from doc_lsp.render.escaping import below_rule, code_block, escape, escape_around_code, writers
from doc_lsp.resolve.occurrences import meant_name
from doc_lsp.symbols import Deprecation, Location, Symbol
from doc_lsp.text import Position, Span


@dataclass(frozen=True, slots=True)
class ObjectDescription:
    name: str
    symbol: Symbol | None
    caveat: str = ""
    """Why the source could not tell."""


def description_of(page: Page, path: Dotted, outcome: Outcome | None = None) -> ObjectDescription | None:
    name, outcome = ".".join(path), outcome or page.library.find(path)
    if isinstance(outcome, Found):
        return ObjectDescription(name, page.library.describe(outcome.value))
    if isinstance(outcome, Unknown):
        return ObjectDescription(name, None, f"Not checked: {outcome.reason}.")
    if not page.library.lacks_package(path):
        return None
    symbols = [symbol for other, symbol in documented_symbols(page) if other == path]
    if not symbols:
        return None
    # A hand-written description says more than a line in a table, and another page more than this one.
    best = max(symbols, key=lambda s: (bool(s.signature), bool(s.location and s.location.path != page.path)))
    return ObjectDescription(
        name, best, f"'{path[0]}' is not installed, so this is what the project's pages say."
    )


def _description_at(page: Page, position: Position) -> tuple[ObjectDescription, Span] | None:
    """Describe the component at the cursor. Each component of a name stands for its own object."""
    object_name = page.object_name_at(position)
    if object_name is None:
        return _in_example(page, position)
    index, outcome = object_name.component_at(position), page.outcome(object_name)
    after = len(object_name.components) - 1 - index
    path = meant_name(page, object_name)
    path = path[: len(path) - after]
    description = description_of(page, path, None if after else outcome) if path else None
    return (description, object_name.components[index].span) if description else None


def _in_example(page: Page, position: Position) -> tuple[ObjectDescription, Span] | None:
    if (found := example_name_at(page, position)) is None:
        return None
    name, index = found
    description = description_of(page, name.path[: len(name.path) - len(name.words) + index + 1])
    return (description, name.words[index].span) if description else None


def documentation(description: ObjectDescription | None, markdown: bool, note: str = "") -> str:
    """Return the text of a hover. `note` is already in the right format."""
    # Imported here so that the first diagnostics do not wait for docutils.
    from doc_lsp.render.markdown import to_markdown

    if description is None:
        return ""
    code, prose = writers(markdown)
    symbol = description.symbol
    if symbol is None:
        return f"{code(description.name)}\n\n{prose(description.caveat)}"
    origin = f"{symbol.kind.capitalize()} {code(symbol.name)}"
    if symbol.inherited_from:
        origin += f", inherited from {code(symbol.inherited_from)}"
    signature, docstring = symbol.signature, symbol.docstring
    if markdown:
        signature = signature and code_block(signature, "python")
        docstring = below_rule(docstring and to_markdown(docstring))
    warning = _deprecated(symbol.deprecation, markdown) if symbol.deprecation else ""
    return "\n\n".join(filter(None, (signature, origin, warning, prose(description.caveat), note, docstring)))


def _deprecated(deprecation: Deprecation, markdown: bool) -> str:
    """Return a notice that reads like that of `.. deprecated::`."""
    since = f" since {deprecation.since}" if deprecation.since else ""
    label = f"Deprecated{since}{':' if deprecation.message else '.'}"
    if markdown:
        return f"> **{escape(label)}** {escape_around_code(deprecation.message)}".rstrip()
    return f"{label} {deprecation.message}".rstrip()


def object_documentation(page: Page, path: Dotted, markdown: bool) -> str:
    return documentation(description_of(page, path), markdown)


def hover(page: Page, position: Position, markdown: bool) -> Hover | None:
    found = _description_at(page, position)
    return Hover(documentation(found[0], markdown), found[1]) if found else None


def definition(page: Page, position: Position) -> Location | None:
    found = _description_at(page, position)
    return found[0].symbol.location if found and found[0].symbol else None
