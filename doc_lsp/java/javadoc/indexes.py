"""The lists of a tree's packages, types and members, which are read before any page."""

import json
import re
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from html import unescape
from urllib.parse import unquote

from doc_lsp.java.javadoc.html_page import is_whole
from doc_lsp.java.javadoc.members import DOTTED
from doc_lsp.java.javadoc.outline import DamageError
from doc_lsp.java.javadoc.stores import MAX_BYTES, PACKAGE_LISTS, Store

SEARCH_INDEXES = ("type-search-index.js", "member-search-index.js")
HTML_INDEXES = ("allclasses-noframe.html", "index-all.html")
SPLIT_INDEXES = tuple(f"index-files/index-{number}.html" for number in range(1, 100))
NOT_LISTED = "it has neither an element-list nor a package-list"
_INDEX_LINK = re.compile(
    r'<(?:dt|li)>(?:<span class="\w++">)?<a href="(?:\.\./)?([\w$./]++)(?<=\.html)(?:#([^"]{1,4000}+))?"'
)


def search_entries(text: str) -> list[dict[str, object]]:
    """Return the entries of a search index, which is a script that assigns one JSON array."""
    try:
        entries = json.JSONDecoder().raw_decode(text, text.index("["))[0]
    except (ValueError, RecursionError):
        raise DamageError("it is not a search index, or it is cut short") from None
    return [entry for entry in entries if isinstance(entry, dict)]


def package_modules(text: str) -> dict[str, str]:
    """Return each listed package with its module, which may be empty."""
    modules, module = {}, ""
    for line in map(str.strip, text.splitlines()):
        if line.startswith("module:") and DOTTED.fullmatch(line[7:]):
            module = line[7:]
        elif DOTTED.fullmatch(line):
            modules[line] = module
        elif line and "unnamed" not in line.lower():
            raise DamageError("it is not a list of packages")
    return modules


# Saving any Python file renews the project, which should not mean parsing 50,000 members again.
@lru_cache(maxsize=8)
def _member_anchors(text: str) -> dict[tuple[str, str], list[str]]:
    anchors: dict[tuple[str, str], list[str]] = {}
    for entry in search_entries(text):
        # JDK 11 calls the anchor `url`. Where it equals the label, it is left out.
        anchor = entry.get("u") or entry.get("url") or entry.get("l")
        package, name = entry.get("p"), entry.get("c")
        if isinstance(package, str) and isinstance(name, str) and isinstance(anchor, str):
            anchors.setdefault((package, name), []).append(unquote(anchor))
    return anchors


class Index:
    """A tree's lists, as far as they can be read. Its files tell the JDK, whose comment may be stripped."""

    def __init__(self) -> None:
        self.modules: dict[str, str] = {}
        """By package."""
        self.types: defaultdict[str, set[str]] = defaultdict(set)
        """By package."""
        self.is_listed = False
        self.has_all_types = False
        self.anchors: dict[tuple[str, str], list[str]] = {}
        """Of the members, by package and type."""
        self.damage: dict[str, str] = {}
        """Causes, by the name of the file."""
        self._room = 2 * MAX_BYTES

    def read(self, store: Store) -> None:
        self.is_listed = any(self._read(store, name, self._add_packages) for name in PACKAGE_LISTS)
        # Asking a wrong address for every kind of index would only take time.
        if not self.is_listed and store.listing("") is None:
            return
        type_index, member_index = SEARCH_INDEXES
        searchable = self._read(store, type_index, self._add_types)
        self.has_all_types = searchable and type_index not in self.damage
        if not self._read(store, member_index, self._add_members) and not searchable:
            for name in HTML_INDEXES:
                self._read(store, name, self._add_links)
                self.has_all_types |= bool(self.types)
            for name in () if self.anchors else SPLIT_INDEXES:
                if not self._read(store, name, self._add_links):
                    break
        if self.types.keys() - self.modules.keys():
            self._read(store, "package-search-index.js", self._add_modules)
        if not self.is_listed:
            self.damage[""] = NOT_LISTED

    def _read(self, store: Store, name: str, add: Callable[[str], None]) -> bool:
        """Read one index, and return whether its file is there."""
        try:
            text = store.text(name)
            if text is None:
                return False
            self._room -= len(text)
            if self._room < 0:
                self.damage[name] = f"the indexes pass the limit of {2 * MAX_BYTES // 1_000_000} MB in all"
                return False
            add(text)
        except DamageError as error:
            self.damage[name] = str(error)
        return True

    def _add_packages(self, text: str) -> None:
        self.modules.update(package_modules(text))

    def _add_modules(self, text: str) -> None:
        for entry in search_entries(text):
            if (package := _name(entry.get("l"))) and (module := _name(entry.get("m"))):
                self.modules.setdefault(package, module)

    def _add_types(self, text: str) -> None:
        for entry in search_entries(text):
            if (package := _name(entry.get("p"))) and (name := _name(entry.get("l"))):
                self.types[package].add(name)

    def _add_members(self, text: str) -> None:
        self.anchors = _member_anchors(text)

    def _add_links(self, text: str) -> None:
        if not is_whole(text):
            raise DamageError("it is cut short")
        for path, anchor in _INDEX_LINK.findall(text):
            folder, _, name = path.removesuffix(".html").rpartition("/")
            if (package := _name(folder.replace("/", "."))) and _name(name):
                self.types[package].add(name)
                if anchor:
                    self.anchors.setdefault((package, name), []).append(unquote(unescape(anchor)))


def _name(value: object) -> str:
    """Return the value if it has only identifiers and dots, since a name becomes part of a path."""
    return value if isinstance(value, str) and DOTTED.fullmatch(value) else ""
