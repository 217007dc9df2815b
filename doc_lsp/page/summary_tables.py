"""Autosummary tables: which of them Sphinx generated, and edits that keep the rest of a page as it is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from doc_lsp.library.class_tables import ATTRIBUTES, METHODS, Row
from doc_lsp.library.queries import CLASS_DIRECTIVES, Definition
from doc_lsp.outcomes import Found, Missing
from doc_lsp.page.context import ObjectName, PageFile
from doc_lsp.page.page import Page
from doc_lsp.syntax.nodes import Directive, Entry
from doc_lsp.text import Edit, Position, Span

# A short list in an author's own order is often one move away from Sphinx's.
_IN_ORDER_PER_STRAY = 3


@dataclass(frozen=True, slots=True)
class RubricTable:
    """A table directly under a Methods or Attributes rubric, after the directive of its class."""

    directive: Directive
    rubric: str
    cls: Definition


@dataclass(frozen=True, slots=True)
class MemberTable:
    """A table in the form that Sphinx's class template generates."""

    file: PageFile
    directive: Directive
    rubric: str
    owner: str
    """The class, as the entries spell it."""
    rows: Sequence[Row]
    """What it would list today."""
    strays: frozenset[str]
    """The members that stand out of Sphinx's order, which shows that an author has edited it."""

    @property
    def unlisted(self) -> list[str]:
        # Templates differ on `__init__`, so its absence is taken as intended.
        listed = {"__init__", *map(member_name, self.directive.entries)}
        return [row.name for row in self.rows if row.rubric == self.rubric and row.name not in listed]

    def update(self) -> tuple[Edit, ...]:
        lines, entries = self.file.lines, self.directive.entries
        rank = {row.name: index for index, row in enumerate(self.rows) if row.name not in self.strays}
        additions: dict[Entry | None, list[str]] = {}
        for name in self.unlisted:
            later = next((e for e in entries if rank.get(member_name(e), -1) > rank[name]), None)
            additions.setdefault(later, []).append(f"~{self.owner}.{name}")
        return tuple(
            insert_before(lines, entry, texts) if entry else insert_after(lines, entries[-1], texts)
            for entry, texts in additions.items()
        )


def member_name(entry: Entry) -> str:
    return entry.name.text.rpartition(".")[2]


def margin(lines: Sequence[str], line: int, column: int) -> str:
    """Return the space that puts text on a new line under this column."""
    return re.sub(r"[^\t]", " ", lines[line][:column])


def stands_alone(lines: Sequence[str], entry: Entry) -> bool:
    """Return whether an entry has its line to itself, unlike one in a cell or beside the directive."""
    return lines[entry.line.line].strip() == entry.line.text


def insert_before(lines: Sequence[str], entry: Entry, texts: Sequence[str]) -> Edit:
    line, space = entry.line.line, margin(lines, entry.line.line, entry.line.column)
    return Edit(Span.on_line(line, 0, 0), "".join(f"{space}{text}\n" for text in texts))


def insert_after(lines: Sequence[str], entry: Entry, texts: Sequence[str]) -> Edit:
    line, space = entry.line.line, margin(lines, entry.line.line, entry.line.column)
    if line + 1 < len(lines):
        return Edit(Span.on_line(line + 1, 0, 0), "".join(f"{space}{text}\n" for text in texts))
    end = len(lines[line])
    return Edit(Span.on_line(line, end, end), "".join(f"\n{space}{text}" for text in texts))


def remove(lines: Sequence[str], entry: Entry) -> tuple[Edit, ...]:
    """Return the edit that removes an entry, or none where it shares its line."""
    line = entry.line.line
    if not stands_alone(lines, entry):
        return ()
    if line + 1 < len(lines):
        return (Edit(Span.of_lines(line, line), ""),)
    return (Edit(Span(Position(line - 1, len(lines[line - 1])), Position(line, len(lines[line]))), ""),)


def class_of(page: Page, directive: Directive) -> Definition | None:
    object_names = page.by_directive[directive] if directive.kind in CLASS_DIRECTIVES else []
    outcome = page.outcome(object_names[0]) if object_names else None
    return outcome.value if isinstance(outcome, Found) else None


def rubric_tables(page: Page, file: PageFile) -> Iterator[RubricTable]:
    cls: Definition | None = None
    for before, directive in pairwise(file.markup.directives):
        cls = class_of(page, before) if before.kind in CLASS_DIRECTIVES else cls
        rubric = before.argument.text if before.kind == "rubric" and before.argument else ""
        follows = before.last_line + 1 == directive.name.line and not directive.tentative
        if cls and rubric in (METHODS, ATTRIBUTES) and follows:
            yield RubricTable(directive, rubric, cls)


def member_tables(page: Page) -> Iterator[MemberTable]:
    for file in page.files:
        tables = [table for table in rubric_tables(page, file) if table.directive.entries]
        for table in tables:
            siblings = [other.directive for other in tables if other.cls is table.cls]
            if generated := _generated(page, file, table, siblings):
                yield generated


def _generated(
    page: Page, file: PageFile, table: RubricTable, siblings: list[Directive]
) -> MemberTable | None:
    directive, cls = table.directive, table.cls
    entries, object_names = directive.entries, page.by_directive[directive]
    owners = {entry.name.text.rpartition(".")[0] for entry in entries}
    owner, lines = owners.pop(), file.lines
    plain = all(e.shortened and e.line.text[1:] == e.name.text and stands_alone(lines, e) for e in entries)
    if owners or not plain or directive.dropped or owner.rpartition(".")[2] != cls.route.path[-1]:
        return None
    rows = page.library.class_rows(cls)
    rank = {row.name: index for index, row in enumerate(rows)}
    names = list(dict.fromkeys(map(member_name, entries)))
    known = [name for name in names if name in rank]
    strays = min(_strays(known, sorted(known, key=rank.__getitem__)), _strays(known, sorted(known)), key=len)
    # The template lists `__init__`, which few authors would.
    if len(strays) > max((len(known) - len(strays)) // _IN_ORDER_PER_STRAY, int("__init__" in known)):
        return None
    inherited = {row.name for row in rows if row.inherited} - {"__init__"}
    if not inherited.intersection(names):
        rows = [row for row in rows if not row.inherited]
    # A name that is listed elsewhere in the page, or is there with a typo, is not lacking.
    taken = {member_name(entry) for other in siblings if other is not directive for entry in other.entries}
    taken.update(_meant(page, object_names))
    rows = [row for row in rows if row.name not in taken]
    return MemberTable(file, directive, table.rubric, owner, rows, strays)


def _strays(names: list[str], ordered: list[str]) -> frozenset[str]:
    """Return the names that would have to move to give this order."""
    runs = SequenceMatcher(None, names, ordered, autojunk=False).get_matching_blocks()
    return frozenset(names).difference(*(names[run.a : run.a + run.size] for run in runs))


def _meant(page: Page, object_names: Sequence[ObjectName]) -> Iterator[str]:
    for object_name in object_names:
        query, outcome = page.verdicts[object_name]
        if isinstance(outcome, Missing):
            yield from page.library.suggest(query, outcome.cause)[:1]
