"""The request behind the VS Code extension's status item. It is no part of the public interface."""

from typing import Any

from doc_lsp.server.convert import View
from doc_lsp.server.session import Session


def register(session: Session) -> None:
    @session.server.feature("doc-lsp/environment")
    async def environment(params: Any) -> dict[str, str] | None:
        await session.configured.wait()
        return await session.ask(params.uri, _describe)


def _describe(view: View) -> dict[str, str]:
    environment = view.page.project.environment
    return {
        "prefix": str(environment.prefix),
        "version": ".".join(map(str, environment.version)),
        "reason": environment.reason,
    }
