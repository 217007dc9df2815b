"""The kind of object that each Python name on a page stands for, for an editor to colour."""

from dataclasses import dataclass

from doc_lsp.page.page import Page
from doc_lsp.resolve.occurrences import OBJECT, mentions
from doc_lsp.symbols import Kind
from doc_lsp.text import Span


@dataclass(frozen=True, slots=True)
class Colour:
    span: Span
    kind: Kind
    deprecated: bool
    defines: bool


def colours(page: Page, rows: range | None = None) -> list[Colour]:
    """In document order. A name that leads nowhere gets none, which makes it stand out."""
    found = {}
    for mention in mentions(page, OBJECT, rows):
        span, profile = mention.location.span, page.library.profile(mention.name)
        kind = profile.kind if profile else mention.kind
        if kind and mention.location.path == page.own.path and (rows is None or span.start.line in rows):
            found[span] = Colour(span, kind, bool(profile and profile.deprecated), mention.defines)
    return [found[span] for span in sorted(found)]
