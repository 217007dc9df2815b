"""The tables behind the catalog: which page or request makes each target."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from doc_lsp.index.contribution import Autodoc, Request, Stub, Summary
from doc_lsp.symbols import Location
from doc_lsp.targets import PYTHON, TERM, Doubt, Source, Target, namespace_of

Owner = Path | Request | None
"""A page, a request, or Sphinx itself."""

_MAX_PREFIX = 300


def _key(namespace: str, name: str) -> str:
    return name.lower() if namespace == TERM else name


class Ledger:
    """What a request makes is kept when no page asks for it any more, and passed over until one does."""

    def __init__(self) -> None:
        self.pending: dict[Request, None] = {}
        self._summaries: dict[Owner, Summary] = {}
        self._targets: dict[str, dict[str, dict[Owner, list[Target]]]] = defaultdict(dict)
        self._endings: dict[str, dict[str, None]] = defaultdict(dict)
        """Python names by their last component."""
        self._doubts: dict[tuple[str, str], dict[Owner, list[Doubt]]] = {}
        self._askers: dict[Request, dict[Owner, list[Location | None]]] = {}
        self._requests: dict[str, dict[Request, None]] = defaultdict(dict)
        """By the name of their object."""
        self._answers: dict[tuple[str, str], list[Target]] = {}
        self._packages: set[str] | None = None
        self._listed: list[str] | None = None

    def summary(self, owner: Owner) -> Summary | None:
        return self._summaries.get(owner)

    def listed(self) -> list[str]:
        if self._listed is None:
            summaries = (summary for owner, summary in self._summaries.items() if self.places(owner))
            self._listed = [name for summary in summaries for name in summary.listed]
        return self._listed

    def add(self, owner: Owner, summary: Summary) -> None:
        self._remove(owner)
        self._summaries[owner] = summary
        self._packages = self._listed = None
        self._answers.clear()
        if isinstance(owner, Request):
            self.pending.pop(owner, None)
        for target in summary.targets:
            namespace = namespace_of(target.type)
            owners = self._targets[namespace].setdefault(_key(namespace, target.name), {})
            owners.setdefault(owner, []).append(target)
            if namespace == PYTHON:
                self._endings[target.name.rpartition(".")[2]][target.name] = None
        for doubt in summary.doubts:
            owners_of = self._doubts.setdefault((doubt.namespace, doubt.prefix[:_MAX_PREFIX]), {})
            owners_of.setdefault(owner, []).append(doubt)
        for request, place in summary.requests:
            self._askers.setdefault(request, {}).setdefault(owner, []).append(place)
            self._requests[request.name][request] = None
            if request not in self._summaries:
                self.pending[request] = None

    def _remove(self, owner: Owner) -> None:
        summary = self._summaries.get(owner) or Summary()
        for target in summary.targets:
            namespace = namespace_of(target.type)
            self._targets[namespace][_key(namespace, target.name)].pop(owner, None)
        for doubt in summary.doubts:
            self._doubts[doubt.namespace, doubt.prefix[:_MAX_PREFIX]].pop(owner, None)
        for request, _ in summary.requests:
            self._askers[request].pop(owner, None)
            if not self._askers[request]:
                self.pending.pop(request, None)

    def places(self, owner: Owner, within: tuple[Request, ...] = ()) -> list[Location | None]:
        """Where pages ask for a request, directly or through others: one place for each time it is run."""
        if not isinstance(owner, Request):
            return [None]
        found: list[Location | None] = []
        for asker, places in self._askers[owner].items():
            if not isinstance(asker, Request):
                found += places
            elif asker != owner and asker not in within:
                found += self.places(asker, (*within, owner))[:1] * len(places)
            if found and (within or isinstance(owner, Stub)):
                return found[:1]
        return found

    def named(self, namespace: str, name: str) -> list[Target]:
        """Certain ones first, and aliases last. The list is shared."""
        if (namespace, name) not in self._answers:
            self._answers[namespace, name] = self._named(namespace, name)
        return self._answers[namespace, name]

    def _named(self, namespace: str, name: str) -> list[Target]:
        found: list[Target] = []
        for owner, targets in self._targets[namespace].get(_key(namespace, name), {}).items():
            if not isinstance(owner, Request):
                found += targets
                continue
            is_generated = any(isinstance(asker, Stub) for asker in self._askers[owner])
            for place in self.places(owner):
                found += (
                    replace(t, location=place, source=Source.GENERATED if is_generated else t.source)
                    for t in targets
                )
        return sorted(found, key=lambda t: (bool(t.alias_of), not t.certain, t.source is Source.GENERATED))

    def names(self, namespace: str) -> list[str]:
        # Python names are too many to ask of each, on every keystroke, whether a page still wants it.
        table = self._targets[namespace]
        return list(table) if namespace == PYTHON else [n for n in table if any(map(self.places, table[n]))]

    def ending_in(self, name: str) -> list[Target]:
        """The Python targets whose names end in a dot and this."""
        names = (full for full in self._endings.get(name.rpartition(".")[2], ()) if full.endswith(f".{name}"))
        return [found[0] for full in names if (found := self.named(PYTHON, full))]

    def covers(self, package: str) -> bool:
        """Whether the project documents a package, or anything in it."""
        if self._packages is None:
            asked = (name for name, requests in self._requests.items() if any(map(self.places, requests)))
            described = (name for name, owners in self._targets[PYTHON].items() if owners)
            self._packages = {name.partition(".")[0] for name in chain(asked, described)}
        return package in self._packages

    def doubts(self, namespace: str, name: str | None) -> Iterator[Doubt]:
        """Those that cover a name, or for None any name."""
        if name is None:
            keys = [key for key in self._doubts if key[0] == namespace]
        else:
            keys = [(namespace, name[:end]) for end in range(min(len(name), _MAX_PREFIX), -1, -1)]
        for key in keys:
            for owner, doubts in self._doubts.get(key, {}).items():
                covering = [doubt for doubt in doubts if name is None or doubt.covers(namespace, name)]
                yield from covering if covering and self.places(owner) else ()

    def requests_above(self, name: str) -> Iterator[Request]:
        """Those for the object of a name, or for one that holds it."""
        parts = name[:_MAX_PREFIX].split(".")
        for end in range(len(parts), 0, -1):
            yield from self._requests.get(".".join(parts[:end]), ())

    def pending_around(self, last: str) -> list[Request]:
        return [
            r for r in self.pending if r.name.endswith(f".{last}") or (isinstance(r, Autodoc) and r.members)
        ]

    def pending_above(self, names: Iterable[str]) -> list[Request]:
        return list(
            dict.fromkeys(r for name in names for r in self.requests_above(name) if r in self.pending)
        )
