"""Completion."""

from dataclasses import replace

from lsprotocol import types

from doc_lsp.answers import CompletionItem
from doc_lsp.features.completion.complete import complete
from doc_lsp.features.completion.while_typing import fit_to_typing
from doc_lsp.features.docstring_cursor import in_shown_scope
from doc_lsp.server import convert
from doc_lsp.server.convert import View
from doc_lsp.server.kinds import completion_kind
from doc_lsp.server.session import Session

_ITEM = "text_document.completion.completion_item"
_TRIGGERS = '.~:`</|#"{('


def register(session: Session) -> None:
    options = types.CompletionOptions(trigger_characters=list(_TRIGGERS), resolve_provider=True)
    # An editor asks about the items of its latest list only.
    latest: dict[str, CompletionItem] = {}

    def takes_markdown() -> bool:
        return session.takes_markdown(f"{_ITEM}.documentation_format")

    def completes_while_typing() -> bool:
        extras = session.server.capability("experimental")
        return isinstance(extras, dict) and extras.get("completionWhileTyping") is True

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
            # Such an editor makes of a tab the indent that Enter gives. Others may leave it a tab.
            text = item.snippet if completes_while_typing() else item.snippet.replace("\t", " " * 3)
            result.text_edit = view.edit(replace(item.edit, text=text))
            result.insert_text_format = types.InsertTextFormat.Snippet
        if item.documentation:
            result.documentation = documentation(item.documentation)
        if item.describe:
            result.data = f"{item.label} {item.detail}"
            latest[result.data] = item
        return result

    @session.on_request(types.TEXT_DOCUMENT_COMPLETION, options)
    def on_completion(view: View, params: types.CompletionParams) -> types.CompletionList:
        position = view.positions.read(params.position)
        found = complete(in_shown_scope(view.page, position), position)
        if completes_while_typing():
            invoked = not params.context or params.context.trigger_kind == types.CompletionTriggerKind.Invoked
            found = fit_to_typing(view.page, position, found, invoked=invoked)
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
