"""The kind of object that each Python name on a page stands for, for an editor to colour."""

from dataclasses import dataclass

from doc_lsp.page.page import Page
from doc_lsp.resolve.occurrences import OBJECT, occurrences
from doc_lsp.symbols import Kind
from doc_lsp.text import Span


@dataclass(frozen=True, slots=True)
class SemanticToken:
    span: Span
    kind: Kind
    deprecated: bool
    defines: bool


def semantic_tokens(page: Page, rows: range | None = None) -> list[SemanticToken]:
    """Return the tokens in document order. A name that leads nowhere gets none, so it stands out."""
    found = {}
    for occurrence in occurrences(page, OBJECT, rows):
        span, identity = occurrence.location.span, page.library.identify(occurrence.name)
        kind = identity.kind if identity else occurrence.kind
        if kind and occurrence.location.path == page.own.path and (rows is None or span.start.line in rows):
            found[span] = SemanticToken(
                span, kind, bool(identity and identity.deprecated), occurrence.defines
            )
    return [found[span] for span in sorted(found)]
