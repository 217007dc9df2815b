"""The last good HTML of each page, and where its elements come from."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from doc_lsp.builder.builder import Builder
from doc_lsp.builder.live import LiveBuilder
from doc_lsp.builder.locations import SphinxLocation, parse_location
from doc_lsp.builder.messages import shortened
from doc_lsp.builder.records import BuildError, BuildSpec, BuildWarning, BuiltPage
from doc_lsp.plain_data import digest

_MARK = re.compile(r' data-doc-lsp="\d+"')


@dataclass(frozen=True)
class ShownPage:
    spec: BuildSpec
    built: BuiltPage | None
    """None if Sphinx has never got as far."""
    problem: str = ""
    """Why it is not the present one."""

    @cached_property
    def html(self) -> str:
        """Return it as `sphinx-build` writes it."""
        return _MARK.sub("", self.built.html) if self.built else ""

    @cached_property
    def version(self) -> str:
        return digest(self.html)

    @cached_property
    def locations(self) -> list[SphinxLocation]:
        return [parse_location(self.spec, each) for each in (self.built.locations if self.built else ())]

    def mark_at(self, path: Path, row: int) -> int | None:
        """Return the mark of the first element that starts nearest above a line."""
        own = [
            (each.row, mark)
            for mark, each in enumerate(self.locations)
            if each.path == path and not each.owner and each.row is not None
        ]
        above = [(-start, mark) for start, mark in own if start <= row]
        return min(above or own)[1] if own else None


class ShownPages:
    def __init__(self, builder: LiveBuilder) -> None:
        self._builder = builder
        self._pages: dict[str, ShownPage] = {}
        self._current: set[str] = set()
        builder.on_change.append(self._outdate)

    def _outdate(self, saved: set[Path]) -> None:
        self._current = set()

    def is_current(self, document: str) -> bool:
        return document in self._current

    def last(self, document: str) -> ShownPage | None:
        return self._pages.get(document)

    async def get(self, document: str) -> ShownPage | None:
        """Return None if the project has no such document."""

        def write(builder: Builder) -> BuiltPage | None:
            return builder.page(document) if document in builder.documents else None

        if document not in (current := self._current):
            last = page.built if (page := self._pages.get(document)) else None
            try:
                built = await self._builder.ask(write)
                if built is None:
                    return None
                problem = _new_error(last, built) if last else ""
            except BuildError as error:
                built, problem = None, str(error)
            self._pages[document] = ShownPage(self._builder.spec, last if problem else built, problem)
            current.add(document)
        return self._pages[document]


def _new_error(last: BuiltPage, built: BuiltPage) -> str:
    """Return an error that typing has brought. Sphinx leaves a broken block out, and the page would jump."""

    def errors(page: BuiltPage) -> list[BuildWarning]:
        return [warning for warning in page.warnings if warning.level != "WARNING"]

    if built.is_saved or len(errors(built)) <= len(errors(last)):
        return ""
    known = {warning.message for warning in errors(last)}
    error = min(errors(built), key=lambda warning: warning.message in known)
    return f"{shortened(error.message)}\nMend it, or save the file, to see the page as it is."
