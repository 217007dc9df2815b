"""The names that a Markdown link may have after its `#`: the slugs of headings, and the ids of a page."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.page.reading_order import in_reading_order
from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.myst_nodes import Heading
from doc_lsp.syntax.myst_settings import MystSettings
from doc_lsp.syntax.nodes import Directive


class PlacedHeading(NamedTuple):
    file: PageFile
    heading: Heading
    level: int
    """With the `heading-offset` of an include."""
    slug: str
    """What it has if `myst_heading_anchors` reaches its level."""
    has_anchor: bool


def make_id(text: str) -> str:
    """Return the id that docutils gives a name."""
    if not text.isascii():
        # Imported here because it takes 20 ms, and only other letters need its tables.
        from docutils.nodes import make_id as docutils_id

        return docutils_id(text)
    return re.sub(r"^[-\d]+|-+$", "", re.sub("[^a-z0-9]+", "-", text.lower()))


def _github_slug(text: str) -> str:
    return re.sub(r"[^\w-]", "", text.lower().replace(" ", "-"))


def _gitlab_slug(text: str) -> str:
    slug = re.sub("--+", "-", _github_slug(text.strip()))
    return f"anchor-{slug}" if slug.isdecimal() else slug


_SLUG_FUNCTIONS: dict[str, Callable[[str], str]] = {
    "": _github_slug,
    "github": _github_slug,
    "gitlab": _gitlab_slug,
    "docutils": make_id,
    "docutils.nodes.make_id": make_id,
}


def knows_slugs(settings: MystSettings) -> bool:
    return settings.heading_slug_func in _SLUG_FUNCTIONS and "heading_slug_func" not in settings.unknown


def in_order(page: Page) -> Iterator[tuple[PageFile, Heading | Directive]]:
    """Yield the headings of a page and its includes, and each `include` whose text may not be there."""

    def headings(markup: Markup) -> Iterator[tuple[int, Heading]]:
        return ((heading.title.line, heading) for heading in (markup.myst.headings if markup.myst else ()))

    return in_reading_order(page, headings)


def heading_offset(file: PageFile) -> int:
    is_myst = file.inclusion is not None and file.inclusion.dialect is Dialect.MYST
    option = file.inclusion.option("heading-offset") if file.inclusion and is_myst else None
    return int(option.value) if option and re.fullmatch(r"\d{1,9}", option.value, re.ASCII) else 0


@lru_cache(maxsize=8)
def placed_headings(page: Page) -> list[PlacedHeading]:
    found: list[PlacedHeading] = []
    taken: dict[str, int] = {}
    for file in page.files:
        if not (myst := file.markup.myst):
            continue
        for heading in myst.headings:
            found.append(PlacedHeading(file, heading, heading.level + heading_offset(file), "", False))
    order = {heading: rank for rank, (_, heading) in enumerate(in_order(page))}
    found.sort(key=lambda placed: order.get(placed.heading, len(order)))
    return [_with_slug(placed, taken) for placed in found]


def _with_slug(placed: PlacedHeading, taken: dict[str, int]) -> PlacedHeading:
    """Give a heading its slug. `taken` has the slugs so far, each with how often it was wanted again."""
    assert placed.file.markup.myst
    settings = placed.file.markup.myst.settings
    slug = stem = _SLUG_FUNCTIONS.get(settings.heading_slug_func, _github_slug)(placed.heading.slug_text)
    has_anchor = placed.level <= settings.heading_anchors or "heading_anchors" in settings.unknown
    if has_anchor and slug:
        while slug in taken:
            taken[stem] += 1
            slug = f"{stem}-{taken[stem]}"
        taken[slug] = 0
    return placed._replace(slug=slug, has_anchor=has_anchor and bool(slug))
