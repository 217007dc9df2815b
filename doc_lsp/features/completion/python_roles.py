"""Completion inside a Python role, one component at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from doc_lsp.answers import CompletionItem, matches, without_repeats
from doc_lsp.features.completion.api_names import guess_kind, privacy
from doc_lsp.features.describe.targets import describe_object
from doc_lsp.index.collect.descriptions import kind_of
from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.library.members import Origin
from doc_lsp.library.queries import Dotted
from doc_lsp.outcomes import Found
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import TYPES
from doc_lsp.resolve.intersphinx.lookup import inventories
from doc_lsp.symbols import Kind
from doc_lsp.targets import PYTHON, Resolution, Target
from doc_lsp.text import Edit, Span, match_end

_TYPED = re.compile(r"(?P<marks>[!~]*)(?P<dot>\.?)(?P<before>(?:\w+\.)*+)(?P<last>\w*)")
MIN_FAR_LETTERS = 3


@dataclass(frozen=True, slots=True)
class Slot:
    """The target of a role that is being typed."""

    typed: str
    span: Span
    closing: str
    """What the role still lacks at its end."""
    has_title: bool

    def after(self, length: int) -> "Slot":
        start = self.span.start._replace(column=self.span.start.column + length)
        return Slot(self.typed[length:], Span(start, self.span.end), self.closing, self.has_title)


class Choice(NamedTuple):
    label: str
    name: str
    kind: Kind
    leads_on: bool
    """It is true if the author may want to go on with a dot."""
    resolution: Resolution | None = None
    detail: str = ""

    @classmethod
    def of(cls, label: str, target: Target, leads_on: bool = False, detail: str = "") -> "Choice":
        return cls(label, target.name, kind_of(target.type) or Kind.DATA, leads_on, Found((target,)), detail)


def object_items(page: Page, role: Slot, name: str, external: str | None) -> Iterator[CompletionItem]:
    typed = _TYPED.fullmatch(role.typed)
    if typed is None:
        return
    row, start = role.span.start.line, role.span.start.column + typed.start("last")
    span = Span.on_line(row, start, match_end(r"\w*", page.lines[row], start))
    scope, before = page.context_at(span.start).scope, tuple(typed["before"].split(".")[:-1])
    owners = [before] if name == "py:mod" else [prefix + before for prefix in scope.prefixes]
    search = _Search(page, name, external, owners, before, typed["last"], bool(typed["dot"]))

    def item(choice: Choice) -> CompletionItem:
        closing = "" if choice.leads_on or span.end < role.span.end else role.closing
        describe = partial(describe_object, page, tuple(choice.name.split(".")), choice.resolution)
        edit = Edit(span, choice.label + closing)
        return CompletionItem(choice.label, choice.kind, edit, detail=choice.detail, describe=describe)

    yield from without_repeats(map(item, search.choices()))


@dataclass(frozen=True, slots=True)
class _Search:
    page: Page
    role: str
    external: str | None
    owners: list[Dotted]
    """What the components before the cursor can stand for."""
    before: Dotted
    typed: str
    by_ending: bool

    @property
    def types(self) -> tuple[str, ...]:
        return TYPES.get(self.role, TYPES["py:obj"])

    def choices(self) -> Iterator[Choice]:
        """Yield the names that start with the typed letters, and then all that merely hold them."""
        names = target_index(self.page.project).names(PYTHON, Effort.ALL) if self.external is None else []
        steps = self._steps(names)
        for exact in (True, False):
            yield from self._documented(steps, exact)
            yield from self._far(names) if exact and self.typed and not self.before else ()
            yield from self._published(exact)
            yield from self._undocumented(exact) if self.external is None else ()
            yield from self._far_published() if exact and not (self.before or self.by_ending) else ()
        if self.typed and not self.by_ending:
            # Without the leading dot, Sphinx links to a target of any type.
            yield from replace(self, role="py:obj")._documented(steps, exact=True)

    def _sorted(self, labels: Iterable[str], exact: bool) -> list[str]:
        typed = self.typed.lower()
        kept = (
            label for label in labels if label.lower().startswith(typed) == exact and matches(typed, label)
        )
        return sorted(kept, key=lambda label: (privacy(label), label.lower(), label))

    def _by_last_component(self, names: Iterable[str]) -> list[str]:
        typed = self.typed.lower()
        # The first test is far cheaper, and rules out most of a large inventory.
        near = {n for n in names if typed in n.lower() and n.rpartition(".")[2].lower().startswith(typed)}
        return sorted(near, key=lambda name: (len(name.rpartition(".")[2]), len(name), name))

    def _steps(self, names: Sequence[str]) -> list[dict[str, tuple[str, list[str]]]]:
        """Return each owner's members by name, each with its full name and the targets at or below it."""
        prefixes = ["".join(f"{part}." for part in owner) for owner in self.owners]
        if self.by_ending and self.before:
            ending = f".{'.'.join(self.before)}."
            prefixes += sorted({name[: name.index(ending)] + ending for name in names if ending in name})
        steps = []
        for prefix in prefixes:
            members: dict[str, tuple[str, list[str]]] = {}
            for name in [name for name in names if name.startswith(prefix)]:
                label = name[len(prefix) :].partition(".")[0]
                members.setdefault(label, (prefix + label, []))[1].append(name)
            steps.append(members)
        return steps

    def _documented(self, steps: list[dict[str, tuple[str, list[str]]]], exact: bool) -> Iterator[Choice]:
        named = partial(target_index(self.page.project).find, PYTHON)
        for members in steps:
            for label in self._sorted(members, exact):
                full, below = members[label]
                leads_on = any(
                    t.type in self.types for name in below if name != full for t in named(name)[:1]
                )
                targets = named(full)
                if targets and (leads_on or targets[0].type in self.types) and not targets[0].alias_of:
                    yield Choice.of(label, targets[0], leads_on)
                elif leads_on and not targets:
                    yield Choice(label, full, guess_kind(label), True)

    def _far(self, names: Sequence[str]) -> Iterator[Choice]:
        """Yield targets anywhere in the project, by their last component."""
        for name in self._by_last_component(names):
            target = next(iter(target_index(self.page.project).find(PYTHON, name)), None)
            is_offered = tuple(name.split(".")[:-1]) in self.owners
            if target and target.type in self.types and not (target.alias_of or is_offered):
                label, detail = (self._shortest(name), name) if self.by_ending else (name, "")
                yield Choice.of(label, target, detail=detail)

    def _shortest(self, name: str) -> str:
        """Return the shortest ending that only this target has, since Sphinx warns of a shared one."""
        parts, index = name.split("."), target_index(self.page.project)
        endings = (".".join(parts[start:]) for start in range(len(parts) - 1, 0, -1))
        rivals = (
            (e, [t for t in index.ending_in(e) if t.type in self.types and not t.alias_of]) for e in endings
        )
        return next((ending for ending, found in rivals if len(found) == 1), name)

    def _published(self, exact: bool) -> Iterator[Choice]:
        sites = inventories(self.page.project)
        tree = sites.python_tree(self.role, self.external)
        for owner in self.owners:
            members = tree.get(".".join(owner), {})
            for label in self._sorted(members, exact):
                name = ".".join((*owner, label))
                listing = sites.look_up(self.role, name, external=self.external) if members[label] else None
                if isinstance(listing, Target):
                    yield Choice.of(label, listing, name in tree, listing.document)
                else:
                    yield Choice(label, name, guess_kind(label), True)

    def _far_published(self) -> Iterator[Choice]:
        """Yield other projects' targets by their last component. A letter or two would fit thousands."""
        if len(self.typed) < MIN_FAR_LETTERS:
            return
        sites = inventories(self.page.project)
        for name in self._by_last_component(sites.names(self.role, self.external)):
            listing = sites.look_up(self.role, name, external=self.external)
            if isinstance(listing, Target) and listing.type.startswith("py:"):
                yield Choice.of(name, listing, detail=listing.document)

    def _undocumented(self, exact: bool) -> Iterator[Choice]:
        """Yield what no page documents, since an author may well write the link before the entry."""
        library, wants_members = self.page.library, "py:method" in self.types or "py:attribute" in self.types
        for owner in filter(None, self.owners):
            origins = library.names(owner, hurried=True)
            for label in self._sorted(origins, exact):
                if origins[label] is Origin.OBJECT or (privacy(label) and not self.typed.startswith("_")):
                    continue
                if isinstance(found := library.look_up_quickly((*owner, label)), Found):
                    kind, name = library.kind(found.value), ".".join((*owner, label))
                    is_submodule = kind is Kind.MODULE and origins[label] is Origin.OWN
                    leads_on = is_submodule or (kind is Kind.CLASS and wants_members)
                    if leads_on or (kind is not Kind.MODULE and f"py:{kind}" in self.types):
                        yield Choice(label, name, kind, leads_on, detail="" if leads_on else "not documented")
