"""Completion."""

from dataclasses import replace

from lsprotocol import types

from doc_lsp.answers import CompletionItem
from doc_lsp.features.completion.complete import complete
from doc_lsp.server import convert
from doc_lsp.server.convert import View
from doc_lsp.server.kinds import completion_kind
from doc_lsp.server.session import Session

_ITEM = "text_document.completion.completion_item"
_TRIGGERS = ".~:`</|#"


def register(session: Session) -> None:
    options = types.CompletionOptions(trigger_characters=list(_TRIGGERS), resolve_provider=True)
    # An editor asks about the items of its latest list only.
    latest: dict[str, CompletionItem] = {}

    def takes_markdown() -> bool:
        return session.takes_markdown(f"{_ITEM}.documentation_format")

    def documentation(text: str) -> types.MarkupContent | str:
        return convert.markup(text, markdown=True) if takes_markdown() else text

    def converted(view: View, rank: int, item: CompletionItem) -> types.CompletionItem:
        result = types.CompletionItem(
            label=item.label,
            kind=completion_kind(item.kind),
            detail=item.detail or None,
            sort_text=f"{rank:04}",
            filter_text=item.filter_text or None,
            text_edit=view.edit(item.edit),
        )
        if item.snippet and session.supports(f"{_ITEM}.snippet_support"):
            result.text_edit = view.edit(replace(item.edit, text=item.snippet))
            result.insert_text_format = types.InsertTextFormat.Snippet
        if item.documentation:
            result.documentation = documentation(item.documentation)
        if item.describe:
            result.data = f"{item.label} {item.detail}"
            latest[result.data] = item
        return result

    @session.on_request(types.TEXT_DOCUMENT_COMPLETION, options)
    def on_completion(view: View, params: types.CompletionParams) -> types.CompletionList:
        found = complete(view.page, view.positions.read(params.position))
        latest.clear()
        items = [converted(view, rank, item) for rank, item in enumerate(found.items)]
        return types.CompletionList(is_incomplete=found.incomplete, items=items)

    @session.server.feature(types.COMPLETION_ITEM_RESOLVE)
    async def on_resolve(chosen: types.CompletionItem) -> types.CompletionItem:
        def answer() -> types.CompletionItem:
            item = latest.get(str(chosen.data))
            if item and item.describe and (text := item.describe(takes_markdown())):
                chosen.documentation = documentation(text)
            return chosen

        return await session.run(answer)
