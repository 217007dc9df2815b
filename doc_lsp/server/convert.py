"""Our records as the protocol's."""

from dataclasses import dataclass

from lsprotocol import types

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.features.code_actions import CodeAction
from doc_lsp.page.page import Page
from doc_lsp.server.positions import Positions
from doc_lsp.text import Edit, line_end_of


def markup(text: str, markdown: bool) -> types.MarkupContent:
    return types.MarkupContent(types.MarkupKind.Markdown if markdown else types.MarkupKind.PlainText, text)


def text_edit(edit: Edit, positions: Positions, text: str) -> types.TextEdit:
    return types.TextEdit(positions.write_range(edit.span), edit.text.replace("\n", line_end_of(text)))


def diagnostic(found: Diagnostic, where: types.Range) -> types.Diagnostic:
    return types.Diagnostic(
        range=where,
        message=found.message,
        severity=types.DiagnosticSeverity[found.severity.title()],
        code=found.code.value,
        source="doc-lsp",
        tags=[types.DiagnosticTag.Deprecated] if found.code is Code.DEPRECATED_NAME else None,
    )


@dataclass(frozen=True, slots=True)
class View:
    """A page as one editor addresses it."""

    uri: str
    page: Page
    """As Sphinx reads it, which for an included file is through the first of `includers`."""
    positions: Positions
    alone: Page
    includers: list[Page]

    def edit(self, edit: Edit) -> types.TextEdit:
        return text_edit(edit, self.positions, self.page.own.text)

    def action(self, action: CodeAction) -> types.CodeAction:
        edit = types.WorkspaceEdit(changes={self.uri: [self.edit(edit) for edit in action.fix.edits]})
        found = action.diagnostic
        return types.CodeAction(
            title=action.fix.title,
            kind=action.kind.value,
            diagnostics=[diagnostic(found, self.positions.write_range(found.span))] if found else None,
            is_preferred=action.preferred or None,
            disabled=types.CodeActionDisabled(action.refusal) if action.refusal else None,
            edit=None if action.refusal else edit,
        )
