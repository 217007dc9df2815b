"""The request behind the VS Code extension's status item. It is no part of the public interface."""

from typing import Any

from doc_lsp.python.environment import other_environments
from doc_lsp.resolve.intersphinx.mapping import FETCH
from doc_lsp.rules.unchecked import Tally, absent_extensions
from doc_lsp.server.convert import View
from doc_lsp.server.session import Session


def register(session: Session) -> None:
    @session.server.feature("doc-lsp/environment")
    async def environment(params: Any) -> dict[str, object] | None:
        await session.configured.wait()
        return await session.ask(
            params.uri, lambda view: _describe(view, session.tallies.get(view.uri, Tally()))
        )


def _describe(view: View, tally: Tally) -> dict[str, object]:
    project, causes = view.page.project, tally.causes()
    environment = project.environment
    absent = [f"The extension '{name}' is not installed." for name in absent_extensions(project)]
    return {
        "prefix": str(environment.prefix),
        "version": ".".join(map(str, environment.version)),
        "reason": environment.reason,
        "others": list(map(str, other_environments(project.disk, project.conf_folder, environment))),
        "unchecked": sum(cause.size for cause in causes),
        "causes": [*(cause.sentences for cause in causes), *absent],
        "needsFetch": any(cause.unknown.remedy == FETCH for cause in causes),
    }
