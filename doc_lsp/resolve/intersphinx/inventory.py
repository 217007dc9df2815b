"""Reading `objects.inv`, the list of targets that a Sphinx build publishes."""

import re
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

MAX_TEXT_BYTES = 64_000_000
MAX_LINES = 1_000_000

_HEADER = b"# Sphinx inventory version "
_CASELESS = ("std:label", "std:term")
# Names can hold spaces. The possessive quantifiers keep a long line from taking quadratic time.
_LINE = re.compile(r"(.*?\S)\s++(\S++)\s++-?\d++\s(\S*+)\s++(.*)")


class InventoryError(ValueError):
    """The message completes "cannot be read: ..."."""


class Listing(NamedTuple):
    type: str
    name: str
    address: str
    """From the top of the published site."""
    title: str


@dataclass(slots=True)
class Inventory:
    project: str
    """With its version, if it has one."""
    tables: dict[str, dict[str, tuple[str, str]]] = field(default_factory=dict)
    """By type and name, the address and the title as the file abbreviates them."""
    _spellings: dict[str, dict[str, str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return sum(map(len, self.tables.values()))

    def find(self, type: str, name: str) -> Listing | None:
        table = self.tables.get(type, {})
        if name not in table and type in _CASELESS:
            if type not in self._spellings:
                self._spellings[type] = {known.lower(): known for known in reversed(table)}
            name = self._spellings[type].get(name.lower(), name)
        if name not in table:
            return None
        address, title = table[name]
        if address.endswith("$"):
            address = address[:-1] + name
        return Listing(type, name, address, "" if title == "-" else title)


def parse_inventory(content: bytes) -> Inventory:
    """Parse the bytes of an `objects.inv`. It raises InventoryError."""
    first, _, rest = content.partition(b"\n")
    if not first.startswith(_HEADER):
        raise InventoryError("not a Sphinx inventory")
    version, header = first.removeprefix(_HEADER).strip(), rest.split(b"\n", 2)
    if version not in (b"1", b"2"):
        raise InventoryError("an inventory of an unknown version")
    if len(header) < 3:
        raise InventoryError("the inventory's header is cut short")
    words = (line.partition(b":")[2].decode(errors="replace").strip() for line in header[:2])
    inventory = Inventory(" ".join(words).strip())
    rows = _version_1(_lines(header[2])) if version == b"1" else _version_2(_lines(_inflate(header[2])))
    for name, type, address, title in rows:
        table = inventory.tables.setdefault(type, {})
        # Sphinx 1.1 wrote each module twice, and the first is right.
        if type != "py:module" or name not in table:
            table[name] = address, title
    return inventory


def _inflate(body: bytes) -> bytes:
    notice, _, compressed = body.partition(b"\n")
    if b"zlib" not in notice:
        raise InventoryError("the inventory is not compressed")
    inflater = zlib.decompressobj()
    try:
        text = inflater.decompress(compressed, MAX_TEXT_BYTES + 1)
    except zlib.error:
        raise InventoryError("the inventory is damaged") from None
    if len(text) > MAX_TEXT_BYTES:
        raise InventoryError(f"the inventory unpacks to more than {MAX_TEXT_BYTES // 1_000_000} MB")
    if not inflater.eof:
        raise InventoryError("the inventory is cut short")
    return text


def _lines(text: bytes) -> list[str]:
    if text.count(b"\n") > MAX_LINES:
        raise InventoryError(f"the inventory has more than {MAX_LINES:,} lines")
    return text.decode(errors="replace").split("\n")


def _version_1(lines: Iterable[str]) -> Iterator[tuple[str, ...]]:
    for line in lines:
        match line.rstrip().split(None, 2):
            case [name, "mod", page]:
                yield name, "py:module", f"{page}#module-$", "-"
            case [name, type, page]:
                yield name, f"py:{type}", f"{page}#$", "-"


def _version_2(lines: Iterable[str]) -> Iterator[tuple[str, ...]]:
    for line in lines:
        if (row := _LINE.match(line.rstrip())) and ":" in row[2]:
            yield row.groups()
