"""The results of work on one file or directive, each kept for as long as what it rests on holds."""

import zlib
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar, cast

from doc_lsp.cancellation import checkpoint
from doc_lsp.dependencies import NEVER_HOLD, Dependencies, Fact, Tracker
from doc_lsp.plain_data import decode, encode

T = TypeVar("T")

MAX_RESULTS = 100_000
MAX_FACTS = 200_000


@dataclass(slots=True)
class _StoredResult:
    version: str
    facts: int
    text: str = ""
    """The two fields below, encoded. An entry has either or both."""
    content: tuple[tuple[Any, ...], Any] | None = None
    """The questions and the value."""

    def opened(self) -> tuple[Any, Dependencies]:
        self.content = self.content or decode(self.text)
        assert self.content
        return self.content[1], Dependencies(self.facts, self.content[0])


class Results:
    """Keys and values are plain data, which nobody may change. A value can be from an earlier process."""

    def __init__(self, tracker: Tracker) -> None:
        self.tracker = tracker
        self.has_news = False
        self._entries: dict[str, _StoredResult] = {}
        """Those that were used last come last."""
        self._keys: dict[Hashable, str] = {}
        self._confirmed: set[str] | None = None
        """While no answer can change, the results that have been found to hold."""

    @property
    def is_empty(self) -> bool:
        return not self._entries

    def get(self, key: Hashable, compute: Callable[[], T], version: str = "") -> T:
        return self.traced(key, compute, version)[0]

    def traced(self, key: Hashable, compute: Callable[[], T], version: str = "") -> tuple[T, Dependencies]:
        """Return a result with what it rests on. `version` stands for any input that is not tracked."""
        if found := self.recall(key, version):
            return cast(T, found[0]), found[1]
        value, dependencies = self.tracker.trace(compute)
        if self.tracker.is_on and not dependencies.facts & NEVER_HOLD:
            entry = _StoredResult(version, dependencies.facts, content=(dependencies.questions, value))
            self._put(self._text_of(key), entry)
            self.has_news = True
        return value, dependencies

    def recall(self, key: Hashable, version: str = "") -> tuple[Any, Dependencies] | None:
        """Return a result if it still holds, without working it out otherwise."""
        entry = self._entries.get(name := self._text_of(key)) if self._entries else None
        if entry is None or entry.version != version or not self.tracker.holds(Dependencies(entry.facts)):
            return None
        value, dependencies = entry.opened()
        if name not in (self._confirmed or ()) and not self.tracker.holds(dependencies):
            return None
        self._put(name, entry)
        self.tracker.add(dependencies)
        return value, dependencies

    def _text_of(self, key: Hashable) -> str:
        if (text := self._keys.get(key)) is None:
            text = self._keys[key] = encode(key)
        return text

    def _put(self, name: str, entry: _StoredResult) -> None:
        self._entries.pop(name, None)
        self._entries[name] = entry
        if self._confirmed is not None:
            self._confirmed.add(name)

    def settle(self) -> None:
        """Note that each question gets the same answer until `unsettle`, so a result is checked only once."""
        self._confirmed = self._confirmed or set()

    def unsettle(self) -> None:
        self._confirmed = None

    def clear(self) -> None:
        self._entries, self._keys, self._confirmed = {}, {}, None
        self.tracker.renew()
        self.tracker.adopt([None, None])

    def renew(self) -> None:
        """Check each result again before it is next used, since Python source has changed."""
        self.unsettle()
        self._drop_failed()
        self.tracker.renew()
        if len(self.tracker.table) > MAX_FACTS:
            self.clear()

    def _drop_failed(self) -> None:
        failed, surplus = self.tracker.failed, max(len(self._entries) - MAX_RESULTS, 0)
        if surplus or failed != NEVER_HOLD:
            recent = islice(self._entries.items(), surplus, None)
            self._entries = {name: entry for name, entry in recent if not entry.facts & failed}
            self._keys = {} if surplus else self._keys
            self.tracker.release_failed()

    def dump(self) -> bytes:
        self._drop_failed()
        sets: dict[int, int] = {}
        facts = [
            fact and [*fact.call, fact.digest, sets.setdefault(fact.basis, len(sets))]
            for fact in (self.tracker.table if len(self.tracker.table) <= MAX_FACTS else ())
        ]
        lines = []
        for name, entry in self._entries.items() if facts else ():
            if not entry.text:
                checkpoint()
                entry.text = encode(entry.content)
            lines.append(f"{name}\t{entry.version}\t{sets.setdefault(entry.facts, len(sets))}\t{entry.text}")
        head = encode([facts or [None, None], [f"{each:x}" for each in sets]])
        self.has_news = False
        return zlib.compress("\n".join((head, *lines)).encode(), 1)

    def load(self, content: bytes) -> None:
        """Take what `dump` gave in place of the present results, before anything has been worked out."""
        head, *lines = zlib.decompress(content).decode().split("\n")
        facts, numerals = decode(head)
        sets = [int(numeral, 16) for numeral in numerals]
        self.tracker.adopt([row and Fact(tuple(row[:3]), row[3], sets[row[4]]) for row in facts])
        rows = (line.split("\t") for line in lines)
        self._entries = {
            name: _StoredResult(version, sets[int(at)], text) for name, version, at, text in rows
        }
