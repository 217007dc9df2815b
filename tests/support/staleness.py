"""Comparing what the cache and a long-lived workspace say after an edit with what a fresh run says."""

import contextlib
from dataclasses import replace

from doc_lsp.features.navigation import references
from doc_lsp.index.target_index import indexer
from doc_lsp.project.files import UnreadableError
from doc_lsp.resolve.occurrences import occurrences
from doc_lsp.rules.checker import check_file, check_shown
from doc_lsp.settings import Settings
from doc_lsp.workspace.shown_sources import shown_sources
from doc_lsp.workspace.workspace import Workspace


def line_edits(text):
    """Yield the text without each of its lines in turn, and with a line more at its top."""
    lines = text.splitlines(keepends=True)
    yield from ("".join(lines[:row] + lines[row + 1 :]) for row, line in enumerate(lines) if line.strip())
    yield "\n" + text


class Witness:
    """Looks at one project through `check` and through a workspace that lives as long as a server's."""

    def __init__(self, box, folder=".", python=None):
        self.box, self.folder = box, box.root / folder
        self.flags = ["--format", "json", folder, *(["--python", python] if python else [])]
        self.settings = replace(Settings(), python=python)
        self.restart()

    def restart(self):
        self.live = Workspace(self.settings, lambda problem: None, stepwise=True, cached=True)

    def agree(self, searched=None):
        """Assert that all three give the same findings, and the same references for the names in a page."""
        assert self.box.cli("check", *self.flags) == self.box.cli("check", "--no-cache", *self.flags)
        self.live.refresh()
        fresh = Workspace(self.settings, lambda problem: None)
        assert self._findings(self.live) == self._findings(fresh)
        if searched:
            assert self._references(self.live, searched) == self._references(fresh, searched)

    def _findings(self, workspace):
        for project in workspace.projects_under(self.folder):
            indexer(project).restore()
            indexer(project).complete()
        found = [each for page in workspace.pages_under(self.folder) for each in check_file(workspace, page)]
        return found + [
            each for source in shown_sources(workspace, [self.folder]) for each in check_shown(source)
        ]

    def _references(self, workspace, name):
        with contextlib.suppress(UnreadableError):
            page = workspace.page(self.box.root / name)
            places = [each.location for each in occurrences(page) if each.location.path == page.path]
            return [references(workspace, page, place.span.start) for place in places]
        return None
