"""The tables behind the target index: which page or request makes each target."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from doc_lsp.config.conf import glob_pattern
from doc_lsp.index.contribution import Autodoc, Contribution, GeneratedPage, Request
from doc_lsp.page.descriptions import Description
from doc_lsp.spelling import Spellings
from doc_lsp.symbols import Location
from doc_lsp.targets import PYTHON, TERM, Doubt, Target, TargetOrigin, namespace_of

Contributor = Path | Request | None
"""A page, a request, or Sphinx itself."""

_MAX_PREFIX = 300


def _key(namespace: str, name: str) -> str:
    return name.lower() if namespace == TERM else name


class TargetTable:
    """What a request makes is kept when no page asks for it any more, and passed over until one does."""

    def __init__(self) -> None:
        self.pending: dict[Request, None] = {}
        self._contributions: dict[Contributor, Contribution] = {}
        self._targets: dict[str, dict[str, dict[Contributor, list[Target]]]] = defaultdict(dict)
        self._endings: dict[str, dict[str, None]] = defaultdict(dict)
        """Python names by their last component."""
        self._doubts: dict[tuple[str, str], dict[Contributor, list[Doubt]]] = {}
        self._askers: dict[Request, dict[Contributor, list[Location | None]]] = {}
        self._requests: dict[str, dict[Request, None]] = defaultdict(dict)
        """By the name of their object."""
        self._autodocs: dict[str, dict[Request, None]] = defaultdict(dict)
        """By their document."""
        self._answers: dict[tuple[str, str], list[Target]] = {}
        self._covering: dict[tuple[str, str | None], list[Doubt]] = {}
        self._listers: dict[str, dict[Contributor, None]] = {}
        """For a document or a pattern, what lists or includes it."""
        self._descriptions: dict[Path, dict[Contributor, list[Description]]] = defaultdict(dict)
        """By the Python file that their text comes from."""
        self._names: dict[tuple[str, int], Spellings] = {}
        self._patterns: set[str] = set()
        self._packages: set[str] | None = None
        self._listed: list[str] | None = None

    def contribution(self, contributor: Contributor) -> Contribution | None:
        return self._contributions.get(contributor)

    def listed(self) -> list[str]:
        if self._listed is None:
            wanted = filter(self.places, self._contributions)
            self._listed = [name for key in wanted for name in self._contributions[key].listed]
        return self._listed

    def is_listed(self, document: str) -> bool:
        patterns = (pattern for pattern in self._patterns if glob_pattern(pattern).fullmatch(document))
        return any(any(map(self.places, self._listers.get(name, ()))) for name in (document, *patterns))

    def docstrings(self, document: str | None) -> list[str | None]:
        groups = self._autodocs.values() if document is None else [self._autodocs.get(document, {})]
        requests = (r for group in groups for r in group if r in self._contributions and self.places(r))
        return [text for request in requests for text in self._contributions[request].docstrings]

    def descriptions(self, path: Path) -> list[Description]:
        groups = self._descriptions.get(path, {}).items()
        return list(
            dict.fromkeys(each for request, group in groups if self.places(request) for each in group)
        )

    def add(self, contributor: Contributor, contribution: Contribution) -> None:
        old = self._contributions.get(contributor) or Contribution()
        self._remove(contributor, old)
        # A request that comes or goes takes its targets along, if it has been worked out before.
        requests = (request for request, _ in (*old.requests, *contribution.requests))
        is_wide = any(request in self._contributions for request in requests)
        changed = {namespace_of(target.type) for target in (*old.targets, *contribution.targets)}
        self._names = {
            key: names
            for key, names in self._names.items()
            if key[0] not in changed and (key[0] == PYTHON or not is_wide)
        }
        self._contributions[contributor] = contribution
        self._packages = self._listed = None
        self._answers.clear()
        self._covering.clear()
        if isinstance(contributor, Request):
            self.pending.pop(contributor, None)
        for target in contribution.targets:
            namespace = namespace_of(target.type)
            contributors = self._targets[namespace].setdefault(_key(namespace, target.name), {})
            contributors.setdefault(contributor, []).append(target)
            if namespace == PYTHON:
                self._endings[target.name.rpartition(".")[2]][target.name] = None
        for doubt in contribution.doubts:
            by_contributor = self._doubts.setdefault((doubt.namespace, doubt.prefix[:_MAX_PREFIX]), {})
            by_contributor.setdefault(contributor, []).append(doubt)
        for description in contribution.descriptions:
            for path in description.files:
                self._descriptions[path].setdefault(contributor, []).append(description)
        for name in (*contribution.listed, *contribution.included):
            self._listers.setdefault(name, {})[contributor] = None
            self._patterns |= {name} if set(name) & set("*?[") else set()
        for request, place in contribution.requests:
            self._askers.setdefault(request, {}).setdefault(contributor, []).append(place)
            self._requests[request.name][request] = None
            if isinstance(request, Autodoc):
                self._autodocs[request.document][request] = None
            if request not in self._contributions:
                self.pending[request] = None

    def _remove(self, contributor: Contributor, contribution: Contribution) -> None:
        for target in contribution.targets:
            namespace = namespace_of(target.type)
            self._targets[namespace][_key(namespace, target.name)].pop(contributor, None)
        for doubt in contribution.doubts:
            self._doubts[doubt.namespace, doubt.prefix[:_MAX_PREFIX]].pop(contributor, None)
        for path in (path for description in contribution.descriptions for path in description.files):
            self._descriptions[path].pop(contributor, None)
        for name in (*contribution.listed, *contribution.included):
            self._listers[name].pop(contributor, None)
        for request, _ in contribution.requests:
            self._askers[request].pop(contributor, None)
            if not self._askers[request]:
                self.pending.pop(request, None)

    def places(self, contributor: Contributor, within: tuple[Request, ...] = ()) -> list[Location | None]:
        """Return where pages ask for a request, directly or through others, once for each run of it."""
        if not isinstance(contributor, Request):
            return [None]
        found: list[Location | None] = []
        for asker, places in self._askers[contributor].items():
            if not isinstance(asker, Request):
                found += places
            elif asker != contributor and asker not in within:
                found += self.places(asker, (*within, contributor))[:1] * len(places)
            if found and (within or isinstance(contributor, GeneratedPage)):
                return found[:1]
        return found

    def named(self, namespace: str, name: str) -> list[Target]:
        """Return a name's targets, with certain ones first and aliases last. The list is shared."""
        if (namespace, name) not in self._answers:
            self._answers[namespace, name] = self._named(namespace, name)
        return self._answers[namespace, name]

    def _named(self, namespace: str, name: str) -> list[Target]:
        found: list[Target] = []
        for contributor, targets in self._targets[namespace].get(_key(namespace, name), {}).items():
            if not isinstance(contributor, Request):
                found += targets
                continue
            is_generated = any(isinstance(asker, GeneratedPage) for asker in self._askers[contributor])
            for place in self.places(contributor):
                found += (
                    replace(t, location=place, origin=TargetOrigin.GENERATED if is_generated else t.origin)
                    for t in targets
                )
        # The order in which the index was filled must not show.
        return sorted(
            found,
            key=lambda t: (bool(t.alias_of), not t.certain, t.origin is TargetOrigin.GENERATED, t.document),
        )

    def names(self, namespace: str, length: int = 0) -> Spellings:
        """Return the names of a namespace or, with `length`, that many components from the end of each."""
        if (namespace, length) not in self._names:
            table = self._targets[namespace]
            names: Iterable[str]
            if length:
                names = {".".join(name.split(".")[-length:]) for name in self.names(namespace)}
            else:
                # Python names are too many to ask of each, on every keystroke, whether a page still wants it.
                names = (
                    table if namespace == PYTHON else (n for n in table if any(map(self.places, table[n])))
                )
            self._names[namespace, length] = Spellings(names)
        return self._names[namespace, length]

    def ending_in(self, name: str) -> list[Target]:
        """Return the Python targets whose names end in a dot and this."""
        names = (full for full in self._endings.get(name.rpartition(".")[2], ()) if full.endswith(f".{name}"))
        return [found[0] for full in sorted(names) if (found := self.named(PYTHON, full))]

    def packages(self) -> set[str]:
        """Return the top-level packages of which the project documents anything."""
        if self._packages is None:
            asked = (name for name, requests in self._requests.items() if any(map(self.places, requests)))
            described = (name for name, contributors in self._targets[PYTHON].items() if contributors)
            self._packages = {name.partition(".")[0] for name in chain(asked, described)}
        return self._packages

    def doubts(self, namespace: str, name: str | None) -> list[Doubt]:
        """Return the doubts that cover a name, or for None any name. The list is shared."""
        if (namespace, name) not in self._covering:
            self._covering[namespace, name] = list(self._find_doubts(namespace, name))
        return self._covering[namespace, name]

    def _find_doubts(self, namespace: str, name: str | None) -> Iterator[Doubt]:
        if name is None:
            keys = [key for key in self._doubts if key[0] == namespace]
        else:
            keys = [(namespace, name[:end]) for end in range(min(len(name), _MAX_PREFIX), -1, -1)]
        for key in keys:
            for contributor, doubts in self._doubts.get(key, {}).items():
                covering = [doubt for doubt in doubts if name is None or doubt.covers(namespace, name)]
                yield from covering if covering and self.places(contributor) else ()

    def requests_above(self, name: str) -> Iterator[Request]:
        """Yield the requests for the object of a name, or for one that holds it."""
        parts = name[:_MAX_PREFIX].split(".")
        for end in range(len(parts), 0, -1):
            yield from self._requests.get(".".join(parts[:end]), ())

    def pending_around(self, last: str) -> list[Request]:
        return [
            r for r in self.pending if r.name.endswith(f".{last}") or (isinstance(r, Autodoc) and r.members)
        ]

    def pending_in(self, document: str) -> list[Request]:
        return [request for request in self._autodocs.get(document, ()) if request in self.pending]

    def pending_above(self, names: Iterable[str]) -> list[Request]:
        return list(
            dict.fromkeys(r for name in names for r in self.requests_above(name) if r in self.pending)
        )
