"""A Sphinx application that stays alive between requests."""

from __future__ import annotations

import contextlib
import gc
import os
import sys
from collections.abc import Callable
from typing import Any

from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace, patch_docutils

from . import configuration
from .file_use import FileUse
from .line_marks import track_directives
from .log import StatusStream, WarningStream
from .reading import DocumentReader
from .writing import PageWriter

_FIRST, _LAST = 0, 10_000


class WarmSphinx:
    """Each public method answers the request of its name."""

    def __init__(
        self, options: dict[str, Any], files: FileUse, send: Callable[[dict[str, Any]], None]
    ) -> None:
        self._options, self._files, self._status = options, files, StatusStream(send)
        self._warnings = WarningStream()
        self._started: dict[str, Any] = {}
        self._first_path = list(sys.path)
        self._patches = contextlib.ExitStack()

    def start(self) -> dict[str, Any]:
        options = self._options
        self._patches.enter_context(patch_docutils(options["conf_folder"]))
        self._patches.enter_context(docutils_namespace())
        track_directives(self._warnings)
        app = self._app = self._create_application()
        self._files.is_configuring = False
        self._reader = DocumentReader(app, self._warnings, self._files, is_live=options["is_live"])
        self._writer = PageWriter(app, self._warnings)
        if options["is_live"]:
            self._files.kept_folder = str(app.srcdir)
            self._writer.copy_assets()
            self._files.kept_folder = ""
            # Otherwise an edit would now and then wait for a scan of all that has been imported.
            gc.collect()
            gc.freeze()
        self._started["root_doc"] = app.config.root_doc
        return {**self._started, "warnings": self._warnings.general, "documents": self._documents()}

    def _create_application(self) -> Any:
        options, connect = self._options, self._connect

        class Application(Sphinx):
            def preload_builder(self, name: str) -> None:
                # This comes after conf.py has run, and before the first event.
                super().preload_builder(name)
                connect(self)

        folders = (options[name] for name in ("source_folder", "conf_folder", "output", "doctrees"))
        overrides = {} if options["nitpicky"] is None else {"nitpicky": options["nitpicky"]}
        arguments: list[Any] = [*folders, "html", overrides, self._status, self._warnings]
        return Application(*arguments)

    def _connect(self, app: Any) -> None:
        options = self._options

        def note_settings(app: Any, config: Any) -> None:
            self._started["settings"] = configuration.plain_settings(config, options["settings"])
            self._started["search_path"] = [os.path.abspath(p) for p in sys.path if p not in self._first_path]

        def adjust(app: Any, config: Any) -> None:
            self._started["absent_inventories"] = configuration.use_local_inventories(
                config, options["inventories"], options["empty_inventory"], str(app.srcdir)
            )
            self._files.report("loaded", configuration.template_folders(config, str(app.confdir)))
            if "show_warning_types" in config:
                config.show_warning_types = True

        app.connect("config-inited", note_settings, _FIRST)
        app.connect("config-inited", adjust, _LAST)

    def _documents(self) -> dict[str, str]:
        env = self._app.env
        return {name: str(env.doc2path(name)) for name in sorted(env.found_docs)}

    def update(self, saved: list[str], texts: dict[str, str | None]) -> dict[str, str] | None:
        """Take in saved files and unsaved texts, and return the documents if they are others now."""
        before = set(self._app.env.found_docs)
        self._writer.forget(self._reader.update(saved, texts))
        return self._documents() if self._app.env.found_docs != before else None

    def documents_using(self, path: str) -> list[str]:
        return self._reader.documents_using(path)

    def page(self, document: str) -> dict[str, Any]:
        """Return a document's HTML, the locations of its marks, and its warnings."""
        warnings = self._reader.ensure_read(document)
        with self._warnings.collecting(document) as later:
            html, locations = self._writer.write_page(document)
        is_saved = self._reader.is_saved(document)
        return {"html": html, "locations": locations, "warnings": warnings + later, "is_saved": is_saved}

    def check(self, document: str) -> dict[str, Any]:
        """Return a document's warnings, its links, the objects that it shows, and its files."""
        warnings = self._reader.ensure_read(document)
        with self._warnings.collecting(document) as later:
            links, dead_links = self._writer.write_nothing(document)
        return {
            "warnings": warnings + later,
            "links": sorted(links),
            "dead_links": sorted(dead_links),
            "objects": sorted(self._reader.objects.get(document, ())),
            "files": sorted(self._reader.files_of(document)),
        }

    def write_generated(self, name: str) -> None:
        """Write a file of the site that no document stands for."""
        with self._warnings.collecting():
            self._writer.write_generated(name)

    def finish(self) -> None:
        """End the build, at which some extensions remove the pages that they have generated."""
        self._writer.finish()
