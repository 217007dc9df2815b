"""Code actions."""

from lsprotocol import types

from doc_lsp.features.code_actions import CodeActionKind, code_actions
from doc_lsp.server.convert import View
from doc_lsp.server.session import Session


def register(session: Session) -> None:
    @session.on_request(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([*map(str, CodeActionKind)]))
    def on_code_action(view: View, params: types.CodeActionParams) -> list[types.CodeAction]:
        only = tuple(f"{getattr(kind, 'value', kind)}." for kind in params.context.only or ())
        kinds = {kind for kind in CodeActionKind if not only or f"{kind}.".startswith(only)}
        span = view.positions.read_range(params.range)
        return [view.action(action) for action in code_actions(session.workspace, view.alone, span, kinds)]
