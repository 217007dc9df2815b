"""Requests that lead from a name to places."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from lsprotocol import types

from doc_lsp.features import navigation
from doc_lsp.server.convert import View
from doc_lsp.server.kinds import symbol_kind
from doc_lsp.server.session import Session
from doc_lsp.server.worker import Priority
from doc_lsp.symbols import Location
from doc_lsp.workspace.search import projects_in


def register(session: Session) -> None:
    server, documents, workspace = session.server, session.documents, session.workspace

    def locations(places: Iterable[Location]) -> list[types.Location]:
        """Convert places, reading each file once."""
        places_in = cache(session.places)
        return [places_in(place.path).location(place.span) for place in places]

    @session.on_request(types.TEXT_DOCUMENT_DEFINITION, ask=session.ask_patiently)
    def on_definition(view: View, params: types.DefinitionParams) -> types.Location | None:
        place = navigation.definition(view.page, view.positions.read(params.position))
        return locations([place])[0] if place else None

    @session.on_request(types.TEXT_DOCUMENT_REFERENCES, ask=session.ask_at_leisure)
    def on_references(view: View, params: types.ReferenceParams) -> list[types.Location]:
        found = navigation.references(workspace, view.page, view.positions.read(params.position))
        return locations(r.location for r in found if params.context.include_declaration or not r.defines)

    @session.on_request(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT, ask=session.ask_at_leisure)
    def on_highlight(
        view: View, params: types.DocumentHighlightParams
    ) -> list[types.DocumentHighlight] | None:
        return [
            types.DocumentHighlight(
                view.positions.write_range(found.location.span),
                types.DocumentHighlightKind.Write if found.defines else types.DocumentHighlightKind.Read,
            )
            for found in navigation.highlights(view.page, view.positions.read(params.position))
            if view.positions.holds(found.location.span)
        ] or None

    @session.on_request(types.TEXT_DOCUMENT_DOCUMENT_LINK, ask=session.ask_at_leisure)
    def on_links(view: View, params: types.DocumentLinkParams) -> list[types.DocumentLink]:
        return [
            types.DocumentLink(
                view.positions.write_range(link.span),
                documents.uri_of(link.target) if isinstance(link.target, Path) else link.target,
            )
            for link in navigation.links(view.page)
            if view.positions.holds(link.span)
        ]

    @server.feature(types.WORKSPACE_SYMBOL)
    async def on_symbols(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
        def answer() -> list[types.SymbolInformation]:
            projects = projects_in(workspace, documents.folders, documents.paths())
            found = navigation.workspace_symbols(projects, params.query)
            return [
                types.SymbolInformation(
                    place, symbol.name, symbol_kind(symbol.kind), container_name=symbol.container or None
                )
                for symbol, place in zip(found, locations(symbol.location for symbol in found), strict=True)
            ]

        return await session.run(answer, Priority.OPEN_PAGES)
