"""Document symbols and folding ranges."""

from collections.abc import Iterator

from lsprotocol import types

from doc_lsp.features.outline import DocumentSymbol, document_symbols, folding_ranges
from doc_lsp.server.convert import View
from doc_lsp.server.kinds import symbol_kind
from doc_lsp.server.session import Session
from doc_lsp.syntax.dialect import NOTEBOOK_SUFFIX

_Symbols = list[types.DocumentSymbol] | list[types.SymbolInformation]


def register(session: Session) -> None:
    @session.on_request(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    def on_symbols(view: View, params: types.DocumentSymbolParams) -> _Symbols | None:
        if _has_own_outline(view):
            return None
        nests = session.supports("text_document.document_symbol.hierarchical_document_symbol_support")
        top = document_symbols(view.alone)
        return _nested(view, top) if nests else list(_flat(view, top, None))

    @session.on_request(types.TEXT_DOCUMENT_FOLDING_RANGE)
    def on_folding(view: View, params: types.FoldingRangeParams) -> list[types.FoldingRange] | None:
        if _has_own_outline(view):
            return None
        comment = types.FoldingRangeKind.Comment
        return [
            types.FoldingRange(fold.first_line, fold.last_line, kind=comment if fold.is_comment else None)
            for fold in folding_ranges(view.alone)
        ]


def _has_own_outline(view: View) -> bool:
    """Return whether a Python server or the notebook editor gives them."""
    return view.page.is_python or view.page.path.suffix == NOTEBOOK_SUFFIX


def _nested(view: View, level: list[DocumentSymbol]) -> list[types.DocumentSymbol]:
    return [
        types.DocumentSymbol(
            name=symbol.name,
            kind=symbol_kind(symbol.kind),
            detail=symbol.detail or None,
            range=view.positions.write_range(symbol.span),
            selection_range=view.positions.write_range(symbol.name_span),
            children=_nested(view, symbol.children) or None,
        )
        for symbol in level
    ]


def _flat(view: View, level: list[DocumentSymbol], owner: str | None) -> Iterator[types.SymbolInformation]:
    for symbol in level:
        place = types.Location(view.uri, view.positions.write_range(symbol.span))
        yield types.SymbolInformation(place, symbol.name, symbol_kind(symbol.kind), container_name=owner)
        yield from _flat(view, symbol.children, symbol.name)
