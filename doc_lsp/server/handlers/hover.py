"""Hover."""

from lsprotocol import types

from doc_lsp.features.hover import hover
from doc_lsp.server import convert
from doc_lsp.server.convert import View
from doc_lsp.server.session import Session


def register(session: Session) -> None:
    @session.server.feature(types.TEXT_DOCUMENT_HOVER)
    async def on_hover(params: types.HoverParams) -> types.Hover | None:
        markdown = session.takes_markdown("text_document.hover.content_format")

        def answer(view: View) -> types.Hover | None:
            found = hover(view.page, view.positions.read(params.position), markdown)
            if found is None:
                return None
            return types.Hover(convert.markup(found.text, markdown), view.positions.write_range(found.span))

        return await session.ask_patiently(params.text_document.uri, answer)
