"""The cross-references that Markdown links and images make, as myst-parser tells them apart."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from doc_lsp.page.context import PageFile, Scope
from doc_lsp.page.xrefs import INVENTORY, MAX_NAME, Xref
from doc_lsp.syntax.myst_nodes import Hyperlink, LinkForm
from doc_lsp.syntax.myst_settings import MystSettings
from doc_lsp.syntax.nodes import Phrase
from doc_lsp.targets import ANCHOR
from doc_lsp.text import Word

PROJECT, PATH = "project", "path"

SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*):")


class Destination(NamedTuple):
    """The parts of `scheme:path#fragment`. Any scheme but MyST's own three stays a part of the path."""

    scheme: str
    path: str
    fragment: str | None

    @classmethod
    def of(cls, text: str) -> "Destination":
        scheme = match[1] if (match := SCHEME.match(text)) and match[1] in (PROJECT, PATH, INVENTORY) else ""
        path, mark, fragment = text[len(scheme) + bool(scheme) :].partition("#")
        return cls(scheme, path, fragment if mark else None)


def read(file: PageFile) -> Iterator[Xref]:
    if myst := file.markup.myst:
        for link in myst.hyperlinks:
            if len(link.value) <= MAX_NAME and not _is_url(myst.settings, link):
                yield from _xrefs(file, link, _is_followed(myst.settings, link))


def start_of(page: Path, xref: Xref) -> Path:
    """Return the file from whose folder a path starts. An `{include}` can make that the included file."""
    inclusion, link = xref.file.inclusion, xref.hyperlink
    if not (inclusion and link):
        return page
    if link.is_image:
        return xref.file.path if inclusion.option("relative-images") else page
    prefix, path = inclusion.option("relative-docs"), Destination.of(link.value).path
    return xref.file.path if prefix and path.startswith(prefix.value) else page


def _is_url(settings: MystSettings, link: Hyperlink) -> bool:
    scheme = SCHEME.match(link.value)
    if link.is_image:
        return not link.value or "://" in link.value or link.value.startswith("data:")
    if scheme and scheme[1] in settings.url_schemes:
        return True
    return link.form is LinkForm.AUTOLINK and not Destination.of(link.value).scheme


def _is_followed(settings: MystSettings, link: Hyperlink) -> bool:
    may_be_url = settings.all_links_external or "all_links_external" in settings.unknown
    may_be_url |= settings.is_plain_markdown or ("url_schemes" in settings.unknown and ":" in link.value)
    return link.is_followed and (link.is_image or not may_be_url)


def _xrefs(file: PageFile, link: Hyperlink, is_followed: bool) -> Iterator[Xref]:
    def xref(role: str, name: str, word: Word) -> Xref:
        found = Xref(file, role, name, Phrase((word,)), Scope(), link, link.titled)
        found.checked, found.is_tentative = is_followed and not link.tentative, is_followed and link.tentative
        return found

    word, value, written = link.destination, Destination.of(link.value), Destination.of(link.destination.text)
    rest = word.slice(len(written.scheme) + bool(written.scheme))
    path, fragment = rest.slice(0, len(written.path)), rest.slice(len(written.path) + 1)
    if link.is_image:
        yield xref("image", link.value, word)
    elif value.scheme == PATH:
        yield xref("download", link.value.partition(":")[2], rest)
    elif value.scheme == INVENTORY:
        yield xref(INVENTORY, value.fragment or "", fragment if value.fragment else word)
    elif value.path:
        yield xref("any", value.path, path)
        yield from [xref(ANCHOR, value.fragment, fragment)] if value.fragment and written.fragment else ()
    else:
        yield xref("any", value.fragment or "", fragment if value.fragment else word)
