"""Looking up a link that gives a page's path and an anchor, as `extlinks` roles do."""

import re
from functools import cached_property
from urllib.parse import unquote

from doc_lsp.download import without_credentials
from doc_lsp.java.javadoc.html_page import anchors_in, is_whole
from doc_lsp.java.javadoc.members import JavaMember, member_of
from doc_lsp.java.javadoc.source import PACKAGE_PAGE, JavadocSource, JavaType
from doc_lsp.java.lookup.javadoc import Javadoc, incomplete, overloads
from doc_lsp.java.lookup.names import by_likeness
from doc_lsp.java.lookup.outcomes import Entity, JavaOutcome, Mistake, Verdict
from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.spelling import near_misses
from doc_lsp.text import Word

NOT_JAVADOC = Unknown("this is not the path of a page in an indexed package")
_PATH = re.compile(
    r"(?:\.?/|index\.html\?)?(?P<folder>[^#?]+)/(?P<page>[^/#?]+)\.html(?:\?[^#]*)?(?:#(?P<anchor>.*))?"
)
# Whether these are made depends on javadoc's flags.
_OPTIONAL_PAGES = ("package-tree", "package-use", "package-frame")


class Paths:
    """The pages that one role reaches. Its address is `before`, the link's target, and `after`."""

    def __init__(self, javadoc: Javadoc, before: str | None, after: str) -> None:
        """Keep the role's address. `before` is None if it is not known."""
        address = without_credentials(before or "").partition("://")[2]
        own = [s for s in javadoc.sources if address.startswith(s.address.partition("://")[2] + "/")]
        own = [source for source in own if "://" in source.address]
        self.javadoc = Javadoc(own) if own else javadoc
        self.is_published = bool(own)
        self._before = before
        self.after = after

    @cached_property
    def folders(self) -> dict[str, str]:
        """Return the package in each folder."""
        packages = self.javadoc.packages
        return {source.folder(package): package for package in packages for source in packages[package]}

    @cached_property
    def base(self) -> str:
        """Return the end of the role's address that lies inside the tree."""
        head, slash, tail = (self._before or "").replace("index.html?", "").rpartition("/")
        segments = head.split("/")
        for start in range(len(segments)):
            inside = "/".join(segments[start:]) + slash
            if inside and any(f"{folder}/".startswith(inside) for folder in self.folders):
                return inside + tail
        return ""

    def look_up(self, target: str) -> Verdict:
        after = self.after
        if self._before is None and ".html" not in target + after:
            after = "" if "#" in target else ".html"
        path = Word(self.base + target + after, 0, -len(self.base))
        match = _PATH.fullmatch(path.text)
        if match is None:
            return Verdict(NOT_JAVADOC)
        folder, page = path.group(match, "folder"), path.group(match, "page")
        anchor = path.group(match, "anchor") if match["anchor"] else None
        package = self.folders.get(folder.text) or self._misplaced(folder.text)
        if package is None:
            return Verdict(NOT_JAVADOC)
        source = self.javadoc.packages[package][0]
        # An address that conf.py computes may end with the module.
        if folder.text not in self.folders and self._before is not None:
            message = f"The pages of {package} are not in '{folder.text}'."
            return Verdict(Missing(Mistake(folder, message, (source.folder(package),))))
        trail = ((folder, Entity(package)),)
        owner = self.javadoc.types(package).get(unquote(page.text))
        if owner is None:
            return Verdict(self._other_page(source, package, folder, page, anchor), trail)
        entity = Entity(package, owner)
        whole = path.slice(match.start("folder"))
        outcome = self._anchor(owner, anchor, whole) if anchor else Found(entity)
        return Verdict(outcome, (*trail, (page, entity)))

    def _misplaced(self, folder: str) -> str | None:
        """Return the package, if the path has a module too few, one too many or the wrong one."""
        module, _, rest = folder.partition("/")
        places = (folder, rest) if re.fullmatch(r"[a-z]\w*(?:\.[a-z]\w*)+", module) else (folder,)
        names = (place.replace("/", ".") for place in places if "." not in place)
        return next((name for name in names if name in self.javadoc.packages), None)

    def _other_page(
        self, source: JavadocSource, package: str, folder: Word, page: Word, anchor: Word | None
    ) -> JavaOutcome:
        if page.text == PACKAGE_PAGE and anchor:
            text = source.package_text(package)
            if is_whole(text) and unquote(anchor.text) not in anchors_in(text):
                message = f"The page of {package} has no anchor '{anchor.text}'."
                return Missing(Mistake(anchor, message, near_misses(anchor.text, anchors_in(text))))
        if page.text in (PACKAGE_PAGE, *_OPTIONAL_PAGES):
            return Found(Entity(package))
        if not self.javadoc.lists_all_types(package):
            return self.javadoc.unknown(package)
        suggestions = near_misses(page.text, [*self.javadoc.types(package), PACKAGE_PAGE])
        if not suggestions and page.text[0].islower():
            # A one-word package can have the name of any site's folder.
            return NOT_JAVADOC
        whole = Word(f"{folder.text}/{page.text}", 0, folder.column)
        homes = (self.javadoc.types(home).get(page.text) for home in self.javadoc.homes.get(page.text, ()))
        places = (home.file.removesuffix(".html") for home in homes if home and not home.stands_alone)
        message = f"The package {package} has no page '{page.text}.html'."
        return Missing(Mistake(page, message, suggestions, tuple((whole, place) for place in places)[:3]))

    def _anchor(self, owner: JavaType, word: Word, whole: Word) -> JavaOutcome:
        anchor = unquote(word.text)
        written = member_of(anchor, owner.name)
        meant = next(overloads(owner, written.name, written.parameters), None) if written else None
        is_own = meant is not None and meant.inherited_from is None
        if anchor in (owner.outline.anchors if owner.outline else ()) or anchor in owner.indexed:
            return Found(Entity(owner.package, owner, meant if is_own else None))
        message = f"The page of {owner.name} has no anchor '{word.text}'."
        # An index shows which form the anchors have, but it lacks the erased ones.
        if meant and written and is_own and (owner.is_complete or meant.dashed != written.dashed):
            is_foreign = meant.dashed != written.dashed and written.is_method
            message += " That is another JDK's form." if is_foreign else ""
            return Missing(Mistake(word, message, (meant.anchor,)))
        if not owner.is_complete or anchor.startswith(":~:"):
            return incomplete(owner)
        if meant is None:
            return Missing(Mistake(word, message, _near_anchors(owner, anchor, written)))
        declared = self.javadoc.declared(Entity(owner.package, owner, meant))
        message += f" It is inherited from {meant.inherited_from}."
        if declared.type is None or declared.member is None or declared.type is owner:
            return Missing(Mistake(word, message))
        place = f"{declared.type.file}#{declared.member.anchor}"
        return Missing(Mistake(word, message, (), ((whole, place),)))


def own_members(owner: JavaType) -> list[JavaMember]:
    return [member for same in owner.members.values() for member in same if member.inherited_from is None]


def _near_anchors(owner: JavaType, anchor: str, written: JavaMember | None) -> tuple[str, ...]:
    own = own_members(owner)
    if written:
        names = {member.name for member in own}
        for name in (written.name,) if written.name in names else near_misses(written.name, names):
            alike = by_likeness([member for member in own if member.name == name], written.parameters or ())
            return tuple(member.anchor for member in alike[:3])
    return near_misses(anchor, owner.outline.anchors if owner.outline else ())
