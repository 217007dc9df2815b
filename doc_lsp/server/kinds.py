"""The protocol's icons for our kinds of names."""

from lsprotocol.types import CompletionItemKind, SymbolKind

from doc_lsp.answers import Syntax
from doc_lsp.symbols import Kind

_KINDS: dict[Kind | Syntax, tuple[CompletionItemKind, SymbolKind]] = {
    Kind.MODULE: (CompletionItemKind.Module, SymbolKind.Module),
    Kind.CLASS: (CompletionItemKind.Class, SymbolKind.Class),
    Kind.EXCEPTION: (CompletionItemKind.Class, SymbolKind.Class),
    Kind.FUNCTION: (CompletionItemKind.Function, SymbolKind.Function),
    Kind.METHOD: (CompletionItemKind.Method, SymbolKind.Method),
    Kind.PROPERTY: (CompletionItemKind.Property, SymbolKind.Property),
    Kind.ATTRIBUTE: (CompletionItemKind.Field, SymbolKind.Field),
    Kind.DATA: (CompletionItemKind.Variable, SymbolKind.Variable),
    Syntax.DIRECTIVE: (CompletionItemKind.Keyword, SymbolKind.Namespace),
    Syntax.ROLE: (CompletionItemKind.Keyword, SymbolKind.Function),
    Syntax.OPTION: (CompletionItemKind.Property, SymbolKind.Property),
    Syntax.CHOICE: (CompletionItemKind.Value, SymbolKind.Constant),
    Syntax.SECTION: (CompletionItemKind.Reference, SymbolKind.String),
    Syntax.LABEL: (CompletionItemKind.Reference, SymbolKind.Constant),
    Syntax.DOCUMENT: (CompletionItemKind.File, SymbolKind.File),
    Syntax.TERM: (CompletionItemKind.Text, SymbolKind.String),
    Syntax.SUBSTITUTION: (CompletionItemKind.Variable, SymbolKind.Variable),
    Syntax.FILE: (CompletionItemKind.File, SymbolKind.File),
    Syntax.FOLDER: (CompletionItemKind.Folder, SymbolKind.Package),
}


def completion_kind(kind: Kind | Syntax) -> CompletionItemKind:
    return _KINDS[kind][0]


def symbol_kind(kind: Kind | Syntax) -> SymbolKind:
    return _KINDS[kind][1]
