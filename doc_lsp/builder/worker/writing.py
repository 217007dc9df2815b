"""Resolving and writing single pages, as a build of the whole site would."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from sphinx import addnodes, version_info
from sphinx.util.parallel import SerialTasks

from .line_marks import mark_lines, owner_of, track_writing
from .log import WarningStream

_LAST = 10_000
# Its handler downloads the indexes of other sites, to link the code in examples.
_DOWNLOADER = "sphinx_gallery."


class PageWriter:
    def __init__(self, app: Any, warnings: WarningStream) -> None:
        self._app, self._env, self._builder, self._warnings = app, app.env, app.builder, warnings
        self._dead: set[str] = set()
        self._generated: set[str] = set()
        self._outlines: dict[str, str | None] = {}
        self._kept_by_themes: set[str] = set()
        app.connect("missing-reference", self._note_dead_link, _LAST)
        builder = self._builder
        builder.finish_tasks = SerialTasks()
        if "write-started" in app.events.events:
            app.events.emit("write-started", builder)
        # This must not be repeated, or one page's scripts would leak into the others.
        builder.prepare_writing(set(app.env.found_docs))
        self._indexer, builder.indexer = builder.indexer, None

    def copy_assets(self) -> None:
        with _replaced(self._builder, "indexer", self._indexer):
            self._builder.copy_static_files()
        self._builder.copy_extra_files()
        # Themes and extensions add some of their files only then.
        self.finish()

    def forget(self, read: set[str]) -> None:
        """Drop what rests on the order and the titles of the documents, after some have been read."""
        self._builder.relations = self._env.collect_relations()
        self._generated.clear()
        tocs = self._env.tocs
        outlines = {name: tocs[name].pformat() if name in read else self._outlines.get(name) for name in tocs}
        if outlines != self._outlines:
            self._outlines = outlines
            # A theme may keep its sidebar on the application, as if that lasted for one build.
            for name in self._kept_by_themes:
                vars(self._app).pop(name, None)

    def _note_dead_link(self, app: Any, env: Any, node: Any, content: Any) -> None:
        self._dead.add(node["reftarget"])
        self._warnings.owner = owner_of(node)

    def _write(self, name: str, tree: Any, adapt: Callable[[Any], None]) -> None:
        """Write a resolved tree. `adapt` is given its translator, and not those of the sidebar."""
        builder, create = self._builder, self._builder.create_translator

        def create_translator(document: Any, *arguments: Any) -> Any:
            translator = create(document, *arguments)
            if document is tree:
                adapt(translator)
            return translator

        builder.images, self._warnings.owner = {}, ""
        with _replaced(builder, "create_translator", create_translator), self._noting_attributes():
            builder.write_doc_serialized(name, tree)
            builder.write_doc(name, tree)

    @contextlib.contextmanager
    def _noting_attributes(self) -> Iterator[None]:
        before = set(vars(self._app))
        yield
        self._kept_by_themes |= vars(self._app).keys() - before

    def _resolved(self, name: str, tree: Any = None) -> Any:
        tags = {"tags": self._builder.tags} if version_info >= (9,) else {}
        return self._env.get_and_resolve_doctree(name, self._builder, doctree=tree, **tags)

    def write_page(self, name: str) -> tuple[str, list[str]]:
        """Return a page with marks on its elements, and the location for each mark."""
        builder, tree, locations = self._builder, self._resolved(name), list[str]()
        self._write(name, tree, lambda translator: mark_lines(translator, locations))
        builder.copy_image_files()
        if any(tree.findall(addnodes.download_reference)):
            builder.copy_download_files()
        file = Path(builder.get_outfilename(name))
        html = file.read_text(encoding=builder.config.html_output_encoding)
        # Otherwise it would still be served when its document is gone.
        file.unlink()
        return html, locations

    def write_nothing(self, name: str) -> tuple[set[str], set[str]]:
        """Make a page's body, for its warnings. Returns the targets of all links and of dead ones."""
        builder, tree = self._builder, self._env.get_doctree(name)
        links = (node for node in tree.findall(addnodes.pending_xref) if node.get("refdomain"))
        targets = {node["reftarget"] for node in links if node["refdomain"] != "doc"}
        self._dead.clear()
        tree = self._resolved(name, tree)
        with _replaced(builder, "handle_page", lambda *arguments, **options: None):
            self._write(name, tree, lambda translator: track_writing(translator, self._warnings))
        return targets, set(self._dead)

    def write_generated(self, name: str) -> None:
        builder = self._builder
        kind = name if name in (builder.searchindex_filename, "objects.inv") else "pages"
        if kind in self._generated:
            return
        self._generated.add(kind)
        if kind == "objects.inv":
            builder.dump_inventory()
        elif kind == "pages":
            with self._noting_attributes():
                builder.gen_indices()
                builder.gen_pages_from_extensions()
                builder.gen_additional_pages()
        elif self._indexer:
            with _replaced(builder, "indexer", self._indexer):
                for document in sorted(self._env.found_docs):
                    builder.write_doc_serialized(document, self._resolved(document))
                builder.dump_search_index()

    def finish(self) -> None:
        """Call the handlers of `build-finished`. One that needs the pages fails, which is no fault of it."""
        for listener in sorted(self._app.events.listeners["build-finished"], key=lambda each: each.priority):
            if not str(getattr(listener.handler, "__module__", "")).startswith(_DOWNLOADER):
                with self._warnings.collecting(), contextlib.suppress(Exception):
                    listener.handler(self._app, None)


@contextlib.contextmanager
def _replaced(owner: object, name: str, value: object) -> Iterator[None]:
    before = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)
