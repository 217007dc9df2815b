"""The targets that an extension's code makes only for a page that uses its markup, or that it rewrites."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from doc_lsp.cancellation import checkpoint
from doc_lsp.config.extensions.records import EVERYTHING, JINJA, Rewrite, SourceHandler
from doc_lsp.config.extensions.snippets import snippet_doubts
from doc_lsp.page.cache import page_cache
from doc_lsp.page.rewrites import rewrites, stretches
from doc_lsp.project.discovery import files_under
from doc_lsp.project.documents import source_path
from doc_lsp.project.files import UnreadableError
from doc_lsp.project.markup_sources import find_in_markup_sources
from doc_lsp.project.project import Project
from doc_lsp.targets import ANY, DOCUMENT, Basis, Doubt, doubt_all

# A statement that brings in a template, or an expression that has its line to itself, can give any markup.
_GIVES_MARKUP = re.compile(r"\{%[-+]?\s*(?:include|import|from|extends)\b|^\s*\{\{.*\}\}\s*$", re.MULTILINE)


class DoubtsByUse:
    """This searches the text of the documents, so its answer does not depend on how much is indexed."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._by_page: dict[Path, list[Doubt]] = {}
        self._all: list[Doubt] | None = None

    def doubts(self, namespace: str) -> list[Doubt]:
        project = self._project
        if not project.results.get(("doubts by use", namespace), partial(self._may_doubt, namespace)):
            return []
        if self._all is None:
            for path, document in list(page_cache(self._project).documents.items()):
                if path not in self._by_page:
                    self._by_page[path] = self._stored(path, document)
            by_page = (doubt for doubts in self._by_page.values() for doubt in doubts)
            elsewhere = project.results.get(("doubts by use",), self._elsewhere)
            self._all = list(dict.fromkeys((*by_page, *elsewhere)))
        return self._all

    def _may_doubt(self, namespace: str) -> bool:
        extensions = self._project.extensions
        possible = (doubt for doubts in extensions.made_by.values() for doubt in doubts)
        is_open = extensions.source_handlers or extensions.suffixes
        return bool(is_open) or any(doubt.namespace == namespace for doubt in possible)

    def _stored(self, path: Path, document: str) -> list[Doubt]:
        project = self._project
        page_cache(project).watch(path)
        return project.results.get(
            ("doubts by use", path), lambda: list(dict.fromkeys(self._of_page(path, document)))
        )

    def forget(self, *paths: Path) -> None:
        self._all = None
        for path in paths:
            self._by_page.pop(path, None)

    def _of_page(self, path: Path, document: str) -> Iterator[Doubt]:
        checkpoint()
        project, pages = self._project, page_cache(self._project)
        with contextlib.suppress(UnreadableError):
            yield from self._used_in(text := project.text_of(path))
            for handler, rewrite, source in rewrites(project, document, text):
                yield from _rewritten(handler, rewrite, source)
            if ("include::" in text or "{include}" in text) and path.name.endswith(
                project.conf.page_suffixes
            ):
                yield from (d for file in pages.get(path).files[1:] for d in self._used_in(file.text))

    def _elsewhere(self) -> list[Doubt]:
        """Return the doubts from docstrings, templates and code, and from pages that we cannot parse."""
        extensions = self._project.extensions
        # Starting at the mark after a name is many times faster than trying each name everywhere.
        names = sorted(extensions.made_by, key=lambda name: (-len(name), name))
        before = "|".join(f"(?<=({re.escape(name)}).)" for name in names)
        uses = (
            find_in_markup_sources(self._project, rf"[:}}](?:(?<=\}})|(?=[:`]))(?i:{before})")
            if names
            else ()
        )
        found = list(self._used_in(" ".join(f"{''.join(groups)}::" for groups in uses)))
        for suffix, cause in extensions.suffixes.items():
            found += self._foreign(suffix, cause)
        return found

    def _foreign(self, suffix: str, cause: Doubt) -> Iterator[Doubt]:
        project = self._project
        if ANY in suffix:
            yield from _like(cause, doubt_all(cause.reason, Basis.COMPUTED))
        for path in (
            ()
            if suffix in project.conf.all_suffixes
            else files_under(project.folder, project.page_disk.listing, suffix)
        ):
            name = source_path(project, path).removesuffix(suffix)
            doubts = doubt_all(cause.reason, Basis.COMPUTED)
            yield from _like(cause, [doubt for doubt in doubts if doubt.namespace != DOCUMENT])
            yield replace(cause, pattern=name)

    def _used_in(self, text: str) -> Iterator[Doubt]:
        lower = text.lower()
        for name, doubts in self._project.extensions.made_by.items():
            if f"{name}::" in lower or f"{name}:`" in lower or f"{name}}}" in lower:
                yield from doubts


def _rewritten(handler: SourceHandler, rewrite: Rewrite, text: str) -> Iterator[Doubt]:
    cause = handler.cause
    yield from handler.doubts
    for addition in rewrite.additions:
        yield from _like(cause, list(snippet_doubts(addition, cause.reason)))
    if EVERYTHING in rewrite.marks or (JINJA in rewrite.marks and _GIVES_MARKUP.search(text)):
        doubts = doubt_all(cause.reason, Basis.COMPUTED)
        yield from _like(cause, [doubt for doubt in doubts if doubt.namespace != DOCUMENT])
    yield from _like(cause, list(snippet_doubts(_changed_lines(rewrite, text), cause.reason)))


def _changed_lines(rewrite: Rewrite, text: str) -> str:
    """Return the lines that may change, as a template, with the directive above each."""
    pieces = []
    for start, end in stretches(rewrite.marks, text):
        before, after = text[text.rfind("\n", 0, start) + 1 : start], text[end : end + 200].partition("\n")[0]
        middle = text[start:end] if "\n" in text[start:end] else "{}"
        head = text.rfind(".. ", max(start - 5_000, 0), start) if before[:1].isspace() else -1
        pieces += [text[head:start].partition("\n")[0] if head >= 0 else "", before + middle + after]
    return "\n".join(pieces)


def _like(cause: Doubt, doubts: list[Doubt]) -> Iterator[Doubt]:
    return (replace(doubt, remedy=cause.remedy, place=cause.place) for doubt in doubts)
