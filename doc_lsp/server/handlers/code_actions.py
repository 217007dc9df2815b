"""Code actions."""

from lsprotocol import types

from doc_lsp.features.code_actions import CodeAction, CodeActionKind, code_actions
from doc_lsp.server.convert import View
from doc_lsp.server.session import Session
from doc_lsp.server.workspace_edit import workspace_edit

_CAPABILITIES = "text_document.code_action"


def register(session: Session) -> None:
    @session.on_request(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([*map(str, CodeActionKind)]))
    def on_code_action(view: View, params: types.CodeActionParams) -> list[types.CodeAction]:
        if not session.supports(f"{_CAPABILITIES}.code_action_literal_support"):
            return []
        only = tuple(f"{getattr(kind, 'value', kind)}." for kind in params.context.only or ())
        kinds = {kind for kind in CodeActionKind if not only or f"{kind}.".startswith(only)}
        span = view.positions.read_range(params.range)
        shows_refusals = session.supports(f"{_CAPABILITIES}.disabled_support")
        actions = code_actions(session.workspace, view.alone, span, kinds)
        # In a notebook, fixing all can take edits in other cells.
        actions = (
            action for action in actions if all(view.positions.holds(e.span) for e in action.fix.edits)
        )
        return [convert(view, action) for action in actions if shows_refusals or not action.refusal]

    def convert(view: View, action: CodeAction) -> types.CodeAction:
        converted = view.action(action)
        if action.elsewhere:
            converted.edit = workspace_edit(session, action.elsewhere)
        return converted
