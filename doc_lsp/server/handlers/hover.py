"""Hover."""

from lsprotocol import types

from doc_lsp.features.hover import hover
from doc_lsp.server import convert
from doc_lsp.server.convert import View
from doc_lsp.server.session import Session


def register(session: Session) -> None:
    @session.on_request(types.TEXT_DOCUMENT_HOVER, ask=session.ask_patiently)
    def on_hover(view: View, params: types.HoverParams) -> types.Hover | None:
        markdown = session.takes_markdown("text_document.hover.content_format")
        if found := hover(view.page, view.positions.read(params.position), markdown):
            return types.Hover(convert.markup(found.text, markdown), view.positions.write_range(found.span))
        return None
