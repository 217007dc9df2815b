"""Semantic tokens."""

from pathlib import Path

from lsprotocol import types

from doc_lsp.features.semantic_tokens import semantic_tokens
from doc_lsp.server.convert import View
from doc_lsp.server.session import Session
from doc_lsp.symbols import Kind

_TYPES = {
    Kind.MODULE: "namespace",
    Kind.CLASS: "class",
    Kind.EXCEPTION: "class",
    Kind.FUNCTION: "function",
    Kind.METHOD: "method",
    Kind.PROPERTY: "property",
    Kind.ATTRIBUTE: "property",
    Kind.DATA: "variable",
}
_LEGEND = types.SemanticTokensLegend(list(dict.fromkeys(_TYPES.values())), ["deprecated", "declaration"])


def register(session: Session) -> None:
    def outdated(paths: list[Path] | None) -> None:
        """Ask for new tokens, since a change in the code or the docs can alter those of any page."""
        if paths is None and session.supports("workspace.semantic_tokens.refresh_support"):
            session.server.workspace_semantic_tokens_refresh(None)

    session.on_outdated.append(outdated)

    @session.on_request(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, _LEGEND, session.ask_at_leisure)
    def on_tokens(view: View, params: types.SemanticTokensParams) -> types.SemanticTokens | None:
        return _tokens(view, None)

    @session.on_request(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, _LEGEND, session.ask_at_leisure)
    def on_range(view: View, params: types.SemanticTokensRangeParams) -> types.SemanticTokens | None:
        start, end = view.positions.read_range(params.range)
        return _tokens(view, range(start.line, end.line + 1))


def _tokens(view: View, rows: range | None) -> types.SemanticTokens | None:
    """Encode the tokens, each of which gives its place from that of the one before."""
    # An editor takes one server's tokens, and a Python file's are for its Python server to give.
    if view.page.is_python:
        return None
    data, last = [], types.Position(0, 0)
    for token in (token for token in semantic_tokens(view.page, rows) if view.positions.holds(token.span)):
        span = view.positions.write_range(token.span)
        start = span.start
        data += [
            start.line - last.line,
            start.character - (last.character if start.line == last.line else 0),
            span.end.character - start.character,
            _LEGEND.token_types.index(_TYPES[token.kind]),
            token.deprecated | token.defines << 1,
        ]
        last = start
    return types.SemanticTokens(data)
