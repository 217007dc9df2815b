"""Code actions."""

from lsprotocol import types

from doc_lsp.features.code_actions import Purpose, actions
from doc_lsp.server.convert import View
from doc_lsp.server.session import Session


def register(session: Session) -> None:
    options = types.CodeActionOptions([purpose.value for purpose in Purpose])

    @session.server.feature(types.TEXT_DOCUMENT_CODE_ACTION, options)
    async def on_code_action(params: types.CodeActionParams) -> list[types.CodeAction] | None:
        only = [str(getattr(kind, "value", kind)) for kind in params.context.only or ()]
        purposes = {p for p in Purpose if not only or any(f"{p}.".startswith(f"{kind}.") for kind in only)}

        def answer(view: View) -> list[types.CodeAction]:
            span = view.positions.read_range(params.range)
            return [view.action(action) for action in actions(session.workspace, view.alone, span, purposes)]

        return await session.ask(params.text_document.uri, answer)
