"""Napoleon's two passes over a docstring: one for NumPy sections, and then one for Google sections."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from doc_lsp.mapped_text import MappedText
from doc_lsp.syntax.napoleon import fields
from doc_lsp.syntax.napoleon.items import (
    NapoleonItem,
    google_items,
    google_result,
    numpy_items,
    split_at_colon,
)
from doc_lsp.syntax.napoleon.lines import BLANK, Lines, MappedLine, line_of, without_margin
from doc_lsp.syntax.napoleon.outline import NapoleonSection, Outline, may_have_sections
from doc_lsp.syntax.napoleon.see_also import linked_names
from doc_lsp.syntax.napoleon.settings import ADMONITIONS, NapoleonSettings
from doc_lsp.syntax.napoleon.type_links import OpenValue, linked_type, open_values
from doc_lsp.text import Word

_VARIABLES = ("attribute", "data", "property")
"""The types of object whose docstring may start with `type:`."""
_MAX_NESTING = 20


def convert(source: Sequence[str], settings: NapoleonSettings, what: str, indexed: bool = True) -> MappedText:
    """Return what napoleon makes of the lines of a docstring, given the type of its object."""
    words = [Word(text, row, 0) for row, text in enumerate(source)]
    if what not in _VARIABLES and not may_have_sections("\n".join(source)):
        return MappedText([[word] for word in words], source)
    lines = _passes(words, settings, what, indexed, [])
    # Autodoc ends each docstring with an empty line.
    lines = lines if lines and not lines[-1] else [*lines, BLANK]
    return MappedText([line.pieces for line in lines], source)


def find_open_values(words: Sequence[Word], settings: NapoleonSettings, what: str) -> list[OpenValue]:
    """Return the values in a docstring's types that napoleon warns of."""
    found: list[OpenValue] = []
    if settings.preprocess_types:
        _passes(words, settings, what, True, found)
    return found


def _passes(
    words: Sequence[Word], settings: NapoleonSettings, what: str, indexed: bool, warnings: list[OpenValue]
) -> Lines:
    lines: Lines = [MappedLine(word.text, (word,)) for word in words]
    for is_numpy, is_on in ((True, settings.numpy_docstring), (False, settings.google_docstring)):
        if is_on:
            step = _Pass(settings, is_numpy, indexed, warnings)
            lines = step.variable(lines) if what in _VARIABLES else step.text(lines)
    return lines


@dataclass(frozen=True)
class _Pass:
    settings: NapoleonSettings
    is_numpy: bool
    indexed: bool
    warnings: list[OpenValue]
    depth: int = 0

    def text(self, lines: Lines) -> Lines:
        result: list[MappedLine] = []
        for part in Outline([line.rstrip() for line in lines], self.settings.kinds, self.is_numpy):
            if not isinstance(part, NapoleonSection):
                result.append(part)
            elif result and result[-1].text.strip():
                result += _led_by_title(part, list(self._section(part)))
            else:
                result += self._section(part)
        return result

    def variable(self, lines: Lines) -> Lines:
        lines = [line.rstrip() for line in lines]
        if (start := next((row for row, line in enumerate(lines) if line), None)) is None:
            return lines
        type, text = split_at_colon(lines[start])
        if not text:
            type, text = BLANK, type if text is None else line_of(type, ":")
        description = self._description([text, *without_margin(lines[start + 1 :])])
        return [*lines[:start], *fields.typed_text(type, description)]

    def _description(self, lines: Lines) -> Lines:
        """Return an item's description. It can have sections too, which never get `:no-index:`."""
        is_deep = self.depth >= _MAX_NESTING
        return lines if is_deep else replace(self, indexed=True, depth=self.depth + 1).text(lines)

    def _section(self, section: NapoleonSection) -> Iterable[MappedLine]:
        title, body, gap = section
        if section.is_index:
            return [title, *body, *gap]
        settings = self.settings
        match kind := settings.kinds[title.text.lower()]:
            case "parameters" | "other parameters" | "receives" if settings.use_param:
                return fields.parameter_fields(_one_for_each_name(self._items(body)), "param", "type")
            case "keyword arguments" if settings.use_keyword:
                return fields.parameter_fields(self._items(body), "keyword", "kwtype")
            case "parameters" | "other parameters" | "receives" | "keyword arguments" | "warns":
                return fields.one_field(title.replaced(kind.title()), self._items(body))
            case "params_style":
                return fields.one_field(title, self._items(body))
            case "returns":
                return fields.returns_fields(self._results(body, links_type=False), settings.use_rtype)
            case "yields":
                return fields.one_field(title.replaced("Yields"), self._results(body, links_type=True))
            case "returns_style":
                return fields.one_field(title, self._results(body, links_type=True))
            case "raises":
                return fields.raises_fields(self._items(body, has_types=False, name_is_type=True))
            case "attributes" if settings.use_ivar:
                return fields.variable_fields(self._items(body))
            case "attributes":
                return fields.attribute_directives(self._items(body), self.indexed)
            case "methods":
                return fields.method_directives(self._items(body, has_types=False), self.indexed)
            case "see also":
                links = linked_names(body, settings) if self.is_numpy else None
                return [] if links == [] else fields.admonition(title.replaced("seealso"), links or body)
            case _ if kind in ADMONITIONS:
                return fields.admonition(title.replaced(kind), body)
        return self._titled(kind, title, body)

    def _titled(self, kind: str, title: MappedLine, body: Lines) -> Lines:
        is_admonition = {
            "examples": self.settings.use_admonition_for_examples,
            "notes": self.settings.use_admonition_for_notes,
            "references": self.settings.use_admonition_for_references,
        }
        if kind == "examples" and title.text.lower() in ("example", "examples"):
            title = title.replaced(title.text.title())
        elif kind in ("notes", "references"):
            title = title.replaced(kind.title())
        return fields.titled_text(title, body, is_admonition.get(kind, False))

    def _items(self, body: Lines, has_types: bool = True, name_is_type: bool = False) -> list[NapoleonItem]:
        items = []
        for name, type, description in (numpy_items if self.is_numpy else google_items)(body, has_types):
            if name_is_type and not type:
                name, type = BLANK, name
            type, description = (
                self._linked(type),
                self._description(description),
            )
            items += [NapoleonItem(name, type, description)] if name or type or description else []
        return items

    def _results(self, body: Lines, links_type: bool) -> list[NapoleonItem]:
        if self.is_numpy:
            return self._items(body, name_is_type=True)
        name, type, description = google_result(body)
        type = self._linked(type) if links_type else type
        return [NapoleonItem(name, type, self._description(description))]

    def _linked(self, type: MappedLine) -> MappedLine:
        self.warnings.extend(open_values(type, self.settings, self.is_numpy))
        return linked_type(type, self.settings, self.is_numpy)


def _led_by_title(section: NapoleonSection, lines: Lines) -> Lines:
    """Let the start of a section stand for its title, which is where a lacking empty line must go."""
    if not (lines and lines[0] and isinstance(lead := lines[0].pieces[0], str)):
        return lines
    return [line_of(section.title.replaced(lead), lines[0].slice(len(lead))), *lines[1:]]


def _one_for_each_name(items: Iterable[NapoleonItem]) -> list[NapoleonItem]:
    return [item._replace(name=name.strip()) for item in items for name in item.name.split(",")]
