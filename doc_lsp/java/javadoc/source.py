"""One entry of the `javadoc` setting, opened. Pages are read when they are asked about."""

import contextlib
from functools import cached_property
from html import escape
from pathlib import Path
from types import ModuleType

from doc_lsp.disk import Disk
from doc_lsp.download import cached_copy, without_credentials
from doc_lsp.java.javadoc import html_page, text_page
from doc_lsp.java.javadoc.indexes import Index
from doc_lsp.java.javadoc.members import DOTTED, JavaMember, member_of
from doc_lsp.java.javadoc.outline import ClassPage, DamageError, Details
from doc_lsp.java.javadoc.stores import Archive, FetchedSite, Folder, Store
from doc_lsp.recorded_io import is_folder

ARCHIVES = (".jar", ".zip")
PAGES = (".html", ".htm", ".txt")
PACKAGE_PAGE = "package-summary"
OBJECT = "java.lang.Object"
# Pages list these without parameters unless they link to the JDK, and an interface's page not at all.
_OBJECT_METHODS = """clone() equals(java.lang.Object) finalize() getClass() hashCode() notify() notifyAll()
    toString() wait() wait(long) wait(long,int)""".split()


def is_tree(url: str) -> bool:
    return not url.lower().endswith(ARCHIVES + PAGES)


def damage_message(address: str, cause: object) -> str:
    return f"Cannot read the Javadoc {address}: {cause}."


class JavaType:
    """A class, interface or enum. Without a store, only its name is known."""

    def __init__(self, package: str, name: str, store: Store | None = None, file: str = "") -> None:
        self.package = package
        self.name = name
        self.full_name = f"{package}.{name}".lstrip(".")
        self.store = store
        self.file = file
        self.indexed: list[str] = []
        """The anchors of its members, as the tree's index has them."""
        self.stands_alone = False
        """Whether it comes from a single page, which says nothing about its neighbours."""

    @cached_property
    def _page(self) -> tuple[ClassPage | None, str]:
        if self.store is None:
            return None, ""
        file = self.file
        try:
            text = self.store.text(file)
            if text is None:
                folder = file.rpartition("/")[0]
                siblings = self.store.listing(folder)
                if siblings is None:
                    return None, ""
                file = file if siblings else folder
                raise DamageError("it is in the index, but missing from the tree")
            outline: ClassPage = self._reader(text).read_outline(text)
        except DamageError as error:
            return None, damage_message(self.store.address(file), error)
        return outline, damage_message(
            self.store.address(file), "it is cut short"
        ) if outline.cut_short else ""

    def _reader(self, text: str) -> ModuleType:
        return text_page if self.stands_alone and not html_page.is_html(text) else html_page

    @property
    def outline(self) -> ClassPage | None:
        return self._page[0]

    @property
    def damage(self) -> str:
        return self._page[1]

    @property
    def is_complete(self) -> bool:
        """Return whether every member is known. An index has no inherited ones."""
        return self.outline is not None and not self.damage

    @cached_property
    def members(self) -> dict[str, list[JavaMember]]:
        """Return the overloads of each name, the type's own first."""
        listed = self.outline.members if self.outline else []
        own = {member.anchor for member in listed if member.inherited_from is None}
        indexed = (member_of(anchor, self.name) for anchor in self.indexed if anchor not in own)
        of_object = (member_of(anchor, OBJECT, OBJECT) for anchor in _OBJECT_METHODS)
        found: dict[object, JavaMember] = {}
        for member in (*listed, *indexed, *of_object):
            if member and (member.inherited_from != OBJECT or member.parameters is not None):
                found.setdefault((member.name, member.parameters, member.is_method), member)
        members: dict[str, list[JavaMember]] = {}
        for member in found.values():
            members.setdefault(member.name, []).append(member)
        return members

    def details(self, member: JavaMember | None) -> Details | None:
        if self.store is None or self.outline is None:
            return None
        # The text is read again, since keeping every checked page would cost more than this does.
        with contextlib.suppress(DamageError):
            text = self.store.text(self.file) or ""
            details: Details | None = self._reader(text).read_details(text, self.name, member)
            return details
        return None

    def line_of(self, member: JavaMember) -> int:
        """Return the line of a member from the index, which is much cheaper than `details`."""
        if self.store and not self.stands_alone:
            text = self.store.readable_text(self.file)
            return text.count("\n", 0, max(text.find(f'="{escape(member.anchor)}"'), 0))
        same = (
            self.details(m) for m in self.members.get(member.name, ()) if m.parameters == member.parameters
        )
        return next((details.line for details in same if details), 0)


class JavadocSource:
    """A source that cannot be opened is an empty one, with a message in `damage`."""

    def __init__(self, disk: Disk, place: Path | str) -> None:
        self.address = str(place) if isinstance(place, Path) else without_credentials(place)
        self.store: Store | None = None
        self.index = Index()
        self.single: JavaType | None = None
        self.damage: list[str] = []
        self.awaits_fetch = False
        self._types: dict[str, dict[str, JavaType]] = {}
        try:
            if isinstance(place, Path):
                self._open_path(disk, place)
            else:
                self._open_url(disk, place)
        except DamageError as error:
            self.damage.append(damage_message(self.address, error))
        self.packages = {*self.index.modules, *self.index.types}

    def _open_path(self, disk: Disk, path: Path) -> None:
        if not disk.exists(path):
            raise DamageError("it does not exist")
        if is_folder(path):
            self._open_tree(Folder(disk, path))
        elif path.suffix.lower() in ARCHIVES:
            self._open_tree(Archive(path, self.address))
        else:
            self._open_page(Folder(disk, path.parent), path.name)

    def _open_url(self, disk: Disk, url: str) -> None:
        if is_tree(url):
            self._open_tree(FetchedSite(disk, url))
        elif not disk.exists(cached_copy(url)):
            self.awaits_fetch = True
        elif url.lower().endswith(ARCHIVES):
            self._open_tree(Archive(cached_copy(url), self.address))
        else:
            folder, _, name = url.rpartition("/")
            self._open_page(FetchedSite(disk, folder), name)

    def _open_tree(self, store: Store) -> None:
        self.store = store
        self.index.read(store)
        self.awaits_fetch = isinstance(store, FetchedSite) and not self.index.is_listed
        self.damage += (damage_message(store.address(n), cause) for n, cause in self.index.damage.items())

    def _open_page(self, store: Store, file: str) -> None:
        unnamed = JavaType("", "", store, file)
        unnamed.stands_alone = True
        if unnamed.outline is None:
            self.damage.append(unnamed.damage)
            return
        self.single = JavaType(unnamed.outline.package, unnamed.outline.name, store, file)
        self.single.stands_alone = True

    def folder(self, package: str) -> str:
        plain, module = package.replace(".", "/"), self.index.modules.get(package)
        # Up to JDK 11, javadoc can be told to list modules without giving them folders.
        if not module or (self.store and self.store.listing(plain)):
            return plain
        return f"{module}/{plain}"

    def lists_all_types(self, package: str) -> bool:
        return self.index.has_all_types or bool(self.store and self.store.listing(self.folder(package)))

    def package_page(self, package: str) -> str:
        return f"{self.folder(package)}/{PACKAGE_PAGE}.html"

    def package_text(self, package: str) -> str:
        return self.store.readable_text(self.package_page(package)) if self.store else ""

    def types(self, package: str) -> dict[str, JavaType]:
        """Return the types by name. The folder's pages count too, since a tree may have no index."""
        if package not in self._types and self.store and package in self.packages:
            folder = self.folder(package)
            pages = (name[:-5] for name in self.store.listing(folder) or () if name.endswith(".html"))
            names = self.index.types.get(package, set()).union(filter(DOTTED.fullmatch, pages))
            types = self._types[package] = {}
            for name in sorted(names):
                types[name] = JavaType(package, name, self.store, f"{folder}/{name}.html")
                types[name].indexed = self.index.anchors.get((package, name), [])
        return self._types.get(package, {})
