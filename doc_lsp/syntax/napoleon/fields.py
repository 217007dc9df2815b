"""The field lists and directives that napoleon writes for the items of a section."""

import re
from collections.abc import Iterator, Sequence

from doc_lsp.syntax.napoleon.items import NapoleonItem
from doc_lsp.syntax.napoleon.lines import (
    BLANK,
    Lines,
    MappedLine,
    first_indent,
    hanging,
    indented,
    joined,
    line_of,
    trimmed,
    without_margin,
)
from doc_lsp.syntax.napoleon.see_also import OBJECT_NAME
from doc_lsp.syntax.napoleon.type_links import ROLE

Items = Sequence[NapoleonItem]

_NUMBER = r"(?:\d+|#|[ivxlcdm]+|[IVXLCDM]+|[a-zA-Z])"
_LIST_ITEM = re.compile(rf"(?:[-+*]|{_NUMBER}\.|\({_NUMBER}\))(?:\s|$)")
# This spelling is valid in every version of Sphinx.
_NO_INDEX = line_of("   :noindex:")


def parameter_fields(items: Items, name_field: str, type_field: str) -> Iterator[MappedLine]:
    for name, type, description in items:
        yield from hanging(line_of(f":{name_field} ", name, ": "), _field_body(description) or [BLANK])
        if type:
            yield line_of(f":{type_field} ", name, ": ", type)
    yield BLANK


def variable_fields(items: Items) -> Iterator[MappedLine]:
    for name, type, description in items:
        yield from hanging(line_of(":ivar ", name, ": "), description)
        if type:
            yield line_of(":vartype ", name, ": ", type)
    yield BLANK


def raises_fields(items: Items) -> Iterator[MappedLine]:
    for _, type, description in items:
        if (name := OBJECT_NAME.match(type.text)) and name["quoted"]:
            type = type.group(name, "quoted")
        elif ROLE.match(type.text):
            type = type.slice(type.text.index("`") + 1, -1)
        # Docutils gets the whole description as one line, and so sees no blocks in it.
        text = joined(" ", trimmed(description))
        yield line_of(":raises", type and line_of(" ", type), ":", text and line_of(" ", text))
    yield from [BLANK] if items else []


def returns_fields(items: Items, use_rtype: bool) -> Lines:
    if len(items) != 1:
        return one_field(line_of("returns"), items)
    type = items[0].type if use_rtype else BLANK
    body = _in_words(items[0]._replace(type=BLANK) if use_rtype else items[0])
    lines = hanging(line_of(":returns: "), body) if any(body) else []
    lines += [line_of(":rtype: ", type)] if type else []
    return lines and [*lines, BLANK]


def one_field(label: MappedLine, items: Items) -> Lines:
    """Return a field that holds all the items, as a list if there are several."""
    lines: list[MappedLine] = []
    marker, bullet = line_of(":", label.strip(), ":"), " * " if len(items) > 1 else " "
    for item in items:
        lines += hanging(line_of(" " * len(marker.text) if lines else marker, bullet), _in_words(item))
    return lines and [*lines, BLANK]


def attribute_directives(items: Items, indexed: bool) -> Iterator[MappedLine]:
    for name, type, description in items:
        yield line_of(".. attribute:: ", name)
        yield from [BLANK] if indexed else [_NO_INDEX, BLANK]
        yield from indented(typed_text(type, description), 3)
        yield BLANK


def method_directives(items: Items, indexed: bool) -> Iterator[MappedLine]:
    for name, _, description in items:
        yield line_of(".. method:: ", name)
        yield from [] if indexed else [_NO_INDEX]
        yield from [BLANK, *indented(description, 3), BLANK] if description else [BLANK]


def typed_text(type: MappedLine, description: Lines) -> Lines:
    """Return the description of an attribute, and then its type."""
    lines = _in_words(NapoleonItem(BLANK, BLANK, description))
    return [*lines, BLANK, line_of(":type: ", type)] if type else lines


def admonition(name: MappedLine, body: Lines) -> Lines:
    body = trimmed(body)
    if len(body) == 1:
        return [line_of(".. ", name, ":: ", body[0].strip()), BLANK]
    content = [*indented(without_margin(body), 3), BLANK] if body else []
    return [line_of(".. ", name, "::"), BLANK, *content]


def titled_text(title: MappedLine, body: Lines, is_admonition: bool) -> Lines:
    lines = without_margin(trimmed(body))
    head = line_of(".. admonition:: " if is_admonition else ".. rubric:: ", title)
    return [head, BLANK, *(indented(lines, 3) if is_admonition else lines), *([BLANK] if lines else [])]


def _in_words(item: NapoleonItem) -> Lines:
    """Return an item as `**name** (*type*) -- description`, less the parts that it lacks."""
    name, type, description = item
    if type and "`" not in type.text:
        type = line_of("*", type, "*")
    head = line_of("**", name, "**", type and line_of(" (", type, ")")) if name else type
    if not (body := _field_body(description)):
        return [head]
    head = head and line_of(head, " -- ")
    return [line_of(head, body[0]), *body[1:]] if body[0] else [head, *body]


def _field_body(description: Lines) -> Lines:
    """Return a description, with an empty line first if it starts with a list or leads to a literal block."""
    if not (lines := trimmed(description)):
        return []
    first, rest = lines[0], lines[1:]
    if _LIST_ITEM.match(first.text) or first_indent(rest) > first.indent:
        return [BLANK, *lines]
    return [BLANK, first, *indented(rest, 4)] if first.text.endswith("::") else lines
