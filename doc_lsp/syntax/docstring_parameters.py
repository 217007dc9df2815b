"""The parameters that a docstring lists, in Google or NumPy sections or in Sphinx's fields."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from doc_lsp.syntax.docstring_sections import (
    KNOWN_SECTIONS,
    PARAMETER_SECTIONS,
    DocstringSection,
    SectionItem,
    read_sections,
)
from doc_lsp.text import Word

PARAMETER_FIELDS = ("param", "parameter", "arg", "argument", "key", "keyword", "kwarg", "kwparam")
TYPE_FIELDS = ("type", "kwtype")
_VARIABLE_FIELDS = ("var", "ivar", "cvar")
MAY_LIST_PARAMETERS = re.compile(r"(?i)arg|param|:key|type ")
"""A quick test of a docstring, which spares most of them the reading."""

_FIELD = re.compile(r":(?P<field>\w+)(?: ++(?P<argument>(?:[^:`]|`[^`]*+`|:(?=[\w:]*+`))++))?:(?= |$)")
_NAME = r"(?:\\*+\*){0,2}[^\W\d](?:\w|\\_)*+"
_NAMES = re.compile(rf"{_NAME}(?: *+, *+{_NAME})*+")
_UNDERLINE = re.compile(r"[-=~^]{2,}")


class DocstringFormat(Enum):
    GOOGLE = auto()
    NUMPY = auto()
    FIELDS = auto()


class ParameterEntry(NamedTuple):
    word: Word
    """The name as written, with its stars and backslashes."""
    lines: Sequence[Word]
    """The whole item or field."""
    format: DocstringFormat
    heading: Word
    """The title of its section, or the name of its field."""
    has_type: bool = False
    certain: bool = True
    """False if it may be a word of prose, or be about something else."""

    @property
    def name(self) -> str:
        """Return the name as Python has it."""
        return unicodedata.normalize("NFKC", re.sub(r"[\\*]", "", self.word.text))

    @property
    def is_type_field(self) -> bool:
        return self.format is DocstringFormat.FIELDS and self.heading.text in TYPE_FIELDS


def parameter_entries(lines: Sequence[Word]) -> list[ParameterEntry]:
    """Return the entries in order, given the lines of a docstring without its margin."""
    lines = list(_without_examples(lines))
    sections = (section for section in read_sections(lines) if section.title.lower() in PARAMETER_SECTIONS)
    listed = (entry for section in sections for entry in _in_section(section, lines[section.rows.start]))
    return sorted((*listed, *_in_fields(lines)), key=lambda entry: entry.word.span)


def has_sections_or_fields(lines: Sequence[Word]) -> bool:
    lines = list(_without_examples(lines))
    return any(read_sections(lines)) or any(_FIELD.match(line.text) for line in lines)


def _without_examples(lines: Sequence[Word]) -> Iterator[Word]:
    """Yield the lines without space at their ends. A doctest's output, which can be anything, is emptied."""
    in_example = False
    for line in lines:
        text = line.text.rstrip()
        yield line.slice(0, 0 if in_example else len(text))
        in_example = text.startswith(">>>") or (in_example and bool(text))


def _in_section(section: DocstringSection, title: Word) -> Iterator[ParameterEntry]:
    format = DocstringFormat.NUMPY if section.is_numpy else DocstringFormat.GOOGLE
    heading, is_on_topic = title.slice(0, len(section.title)), True
    for item in section.items:
        head = item.lines[0].text
        # The NumPy style wants a space before the colon, and napoleon does not.
        names = item.name and item.name.slice(0, len(item.name.text.partition(":")[0].rstrip()))
        if _is_broken_title(head) or (section.is_numpy and not (names and _NAMES.fullmatch(names.text))):
            is_on_topic = is_on_topic and not _may_change_topic(item)
        if names is None or not _NAMES.fullmatch(names.text):
            continue
        has_type = bool(head.partition(":")[2]) if section.is_numpy else item.type is not None
        is_bare = section.is_numpy and not has_type and not any(line.text for line in item.lines[1:])
        for word in names.find_all(_NAME):
            # A note or a default that has lost its indent looks like an item.
            is_prose = re.fullmatch(r"[A-Z][a-z]+|[A-Z]{4,}|default", word.text) and not item.type
            certain = is_on_topic and not (is_bare or is_prose)
            yield ParameterEntry(word, item.lines, format, heading, has_type, certain)


def _is_broken_title(text: str) -> bool:
    return text[0].isupper() and text.lower().rstrip(":") in KNOWN_SECTIONS


def _may_change_topic(item: SectionItem) -> bool:
    """Return whether a line that names no parameter may start a list of something else."""
    head = item.lines[0].text
    return _is_broken_title(head) or head.endswith(":") or bool(_UNDERLINE.fullmatch(head))


def _in_fields(lines: Sequence[Word]) -> Iterator[ParameterEntry]:
    """Yield the entries of the fields at the margin. An indented one is about something else."""
    starts = [row for row, line in enumerate(lines) if line.text[:1].strip()]
    fields = [
        (field, lines[start:end])
        for start, end in pairwise([*starts, len(lines)])
        if (field := _FIELD.match(lines[start].text)) and field["argument"]
    ]
    variables = {field["argument"].split()[-1] for field, _ in fields if field["field"] in _VARIABLE_FIELDS}
    for field, block in fields:
        argument, is_type = block[0].group(field, "argument").strip(), field["field"] in TYPE_FIELDS
        if not (is_type or field["field"] in PARAMETER_FIELDS) or (is_type and argument.text in variables):
            continue
        names = argument if _NAMES.fullmatch(argument.text) else argument.find_all(r"\S+")[-1]
        heading, has_type = block[0].group(field, "field"), is_type or names != argument
        for word in names.find_all(_NAME) if _NAMES.fullmatch(names.text) else ():
            yield ParameterEntry(word, block, DocstringFormat.FIELDS, heading, has_type)
