"""A class page that was saved or copied as text.

Headings and anchors may be gone, so each line is judged by its shape. A doubtful line is taken for a member:
one too many hides a mistake, but one too few would raise a false alarm.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from doc_lsp.java.javadoc.members import (
    ANNOTATION,
    IDENTIFIER,
    JavaMember,
    parameter_types,
    without_generics,
    without_package,
)
from doc_lsp.java.javadoc.outline import ClassPage, DamageError, Details, tidy_signature
from doc_lsp.render.html import Element
from doc_lsp.text import split_lines

_MAX_DECLARATION = 2_000
_DOTTED = rf"{IDENTIFIER}(?:\.{IDENTIFIER})*+"
_PRIMITIVES = "void|boolean|byte|char|short|int|long|float|double"
_MODIFIERS = r"(?:(?:public|protected|private|abstract|static|final|default|native|sealed|non-sealed)\s++)*+"
_TYPE = rf"(?:{_PRIMITIVES}|(?:[a-z]\w*+\.)*+[A-Z][\w$.]*+)(?:\s*+\[\])*+"
_TYPE_DECLARATION = re.compile(
    rf"(?=public|protected|private|abstract|static|final){_MODIFIERS}"
    rf"(?:class|@?interface|enum|record) ({_DOTTED})"
)
_MEMBER = re.compile(
    rf"(?P<prefix>{_MODIFIERS}(?:{_TYPE}\s++)?)(?P<name>{IDENTIFIER})(?:\((?P<parameters>[^()]*+)\).*)?"
)
_TYPE_CELL = re.compile(rf"{_MODIFIERS}{_TYPE}")
_NAMES = re.compile(rf"{_DOTTED}(?:, {_DOTTED})*+")
_INHERITED = re.compile(rf"\w+(?: classes/interfaces)? (?:inherited from|declared in) \w+ ({_DOTTED})")
_HEADING = re.compile(
    r"[A-Z][\w /]{0,40} (?:Summary|Details?|and Description)\b|Modifier and Type|---|Copyright"
)


@dataclass(slots=True)
class _Description:
    line: int
    signature: str
    text: list[str] = field(default_factory=list)


def read_outline(text: str) -> ClassPage:
    return _TextReader(text).outline


def read_details(text: str, type_name: str, member: JavaMember | None) -> Details | None:
    entry = _TextReader(text).entries.get(member)
    if entry is None:
        return None
    deprecated = bool(entry.text) and entry.text[0].startswith("Deprecated")
    paragraphs = [Element("p", [], [line]) for line in entry.text]
    return Details(
        entry.line, tidy_signature(entry.signature), paragraphs[:deprecated], paragraphs[deprecated:]
    )


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield the lines that have text, with each declaration on one."""
    held, start = "", 0
    for number, raw in enumerate(split_lines(text)):
        line = " ".join(raw.replace("\u200b", "").split())
        if held and line.startswith(("extends ", "implements ", "throws ")):
            held += f" {line}"
            continue
        is_open = held.endswith(",") or (held.startswith("@") and not _bare(held))
        if is_open and len(held) < _MAX_DECLARATION:
            held += f" {line}"
        elif line:
            if held:
                yield start, held
            held, start = line, number
    if held:
        yield start, held


def _bare(line: str) -> str:
    """Return a declaration without annotations and generics."""
    return " ".join(without_generics(ANNOTATION.sub(" ", line[:_MAX_DECLARATION])).split())


class _TextReader:
    def __init__(self, text: str) -> None:
        self.entries: dict[JavaMember | None, _Description] = {}
        lines = list(_lines(text))
        for index, (number, line) in enumerate(lines):
            if declared := _TYPE_DECLARATION.match(_bare(line)):
                self.outline = ClassPage(declared[1], _package([line for _, line in lines[:index]]))
                self.entries[None] = _Description(number, line)
                self._read(lines[index + 1 :])
                self.outline.members[:0] = (member for member in self.entries if member)
                self.outline.calls = frozenset(re.findall(rf"(?<![\w$])({IDENTIFIER})\u200b?\(", text))
                return
        raise DamageError("it declares no Java class, interface or enum")

    def _read(self, lines: list[tuple[int, str]]) -> None:
        current: _Description | None = self.entries[None]
        cell, owner, in_details = "", "", False
        for number, line in lines:
            # The full stop of the sentence before can stick to a signature.
            line, ends_cell = line.lstrip(".").rstrip("| "), line.endswith("|")
            bare = _bare(line)
            member, prefix = _member(bare)
            if heading := _INHERITED.fullmatch(line):
                current, owner = None, heading[1]
            elif not line or _HEADING.match(line):
                current, cell, owner = None, "", ""
            elif member and (member.is_method or prefix or cell or member.name.isupper()) and not owner:
                in_details = in_details or prefix.startswith("public ")
                current = self._add(member, number, f"{cell} {line}".strip())
                cell = ""
            elif _TYPE_CELL.fullmatch(bare) and not (owner or in_details) and (ends_cell or "." not in bare):
                current, cell = None, line
            elif _NAMES.fullmatch(line.removesuffix(",")) and (owner or not in_details):
                self._inherit(line.removesuffix(",").split(", "), owner)
                current, owner = None, ""
            elif current and not _NAMES.fullmatch(line):
                current.text.append(line)

    def _add(self, member: JavaMember, number: int, signature: str) -> _Description | None:
        """Add a member, and return the entry that takes the following text."""
        entry = self.entries.get(member)
        if entry is None:
            entry = self.entries[member] = _Description(number, signature)
            return entry
        if len(signature) > len(entry.signature):
            entry.line, entry.signature = number, signature
        # The summary's sentence is kept, since extractors often leave only scraps of the full description.
        return None if entry.text else entry

    def _inherit(self, names: list[str], owner: str) -> None:
        for name in dict.fromkeys(names):
            if "." in name:
                self.outline.nested[name.rpartition(".")[2]] = name
            else:
                self.outline.members.append(
                    JavaMember(name, inherited_from=owner, is_method=not name.isupper())
                )


def _member(bare: str) -> tuple[JavaMember | None, str]:
    """Return the member that a line may declare, and the modifiers and type before its name."""
    match = _MEMBER.fullmatch(bare)
    if match is None:
        return None, ""
    member, prefix = JavaMember(match["name"]), match["prefix"]
    if match["parameters"] is None:
        # Two words of prose also look like a type and a name.
        return (member if not prefix[:1].isupper() else None), prefix
    parameters = parameter_types(match["parameters"])
    if parameters is None:
        return None, ""
    simple = tuple(map(without_package, parameters))
    return replace(member, parameters=simple, is_method=True), prefix


def _package(lines: list[str]) -> str:
    """Return the line above the title, which a browser keeps. It is the package, with or without a label."""
    for above, line in pairwise(lines):
        package = re.fullmatch(r"(?:Package )?([a-z]\w*(?:\.\w+)*)", above)
        if package and re.match(r"(?:Class|Interface|Enum|Annotation|Record) ", line):
            return package[1]
    return ""
