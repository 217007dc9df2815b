"""Keeping Sphinx's environment up to date, one document at a time."""

from __future__ import annotations

import contextlib
import inspect
import os
import pickle
import sys
import types
from collections.abc import Iterable
from typing import Any

from sphinx.application import ENV_PICKLE_FILENAME

from .file_use import FileUse
from .log import WarningStream
from .summary_rows import remember_rows

_AUTOSUMMARY = "sphinx.ext.autosummary"
_WITH_CODE = (types.FunctionType, types.MethodType, classmethod, staticmethod, property)


class DocumentReader:
    def __init__(self, app: Any, warnings: WarningStream, files: FileUse, is_live: bool) -> None:
        """Read what is outdated. If it `is_live`, the environment is stored for the next start."""
        self._app, self._env, self._warnings, self._files = app, app.env, warnings, files
        self._texts: dict[str, str] = {}
        self._read_warnings: dict[str, list[dict[str, str]]] = {}
        """For each document that this process has read."""
        self._failures: dict[str, Exception] = {}
        self._just_read: set[str] = set()
        self._is_blank = self._has_started = False
        self.objects: dict[str, set[str]] = {}
        """For each document, the objects that autodoc has imported at any time."""
        self._read_doc, app.builder.read_doc = app.builder.read_doc, self._read
        self._stored = os.path.join(app.doctreedir, ENV_PICKLE_FILENAME)
        self._connect()
        if is_live and _AUTOSUMMARY in app.extensions:
            remember_rows(sys.modules[_AUTOSUMMARY].Autosummary, warnings)
        listener = app.connect("env-get-outdated", self._read_since_stored)
        updated = self._read_outdated()
        app.disconnect(listener)
        self._has_started = True
        if is_live and updated:
            self._store()
        elif not is_live:
            self._env.check_consistency()
        files.report("read", {path for name in self._env.found_docs for path in self.files_of(name)})

    def _connect(self) -> None:
        app, env = self._app, self._env

        def supply(path: object, source: list[str]) -> None:
            source[0] = "" if self._is_blank else self._texts.get(os.path.realpath(str(path)), source[0])

        def note_object(app: Any, what: str, name: str, target: Any, options: Any, lines: list[str]) -> None:
            self._warnings.docstrings[name] = lines
            # Any attribute of the project's objects can raise, and an extension can emit this at any time.
            with contextlib.suppress(Exception):
                self.objects.setdefault(env.docname, set()).add(name)
                for file in _code_files(target) if what != "module" else ():
                    env.note_dependency(file)
                if what in ("class", "exception", "function", "method"):
                    self._warnings.docstrings[f"{target.__module__}.{target.__qualname__}"] = lines

        # These come first, so that the project's handlers get the unsaved text.
        app.connect("source-read", lambda _, name, source: supply(env.doc2path(name), source), 0)
        if "include-read" in app.events.events:
            app.connect("include-read", lambda _, path, __, source: supply(app.srcdir / path, source), 0)
        if "autodoc-process-docstring" in app.events.events:
            app.connect("autodoc-process-docstring", note_object)

    def _read_since_stored(self, app: Any, env: Any, *sets: object) -> list[str]:
        """Return the documents whose stored tree is newer than the environment, and may hold unsaved text."""
        trees = {name: os.path.join(app.doctreedir, f"{name}.doctree") for name in env.all_docs}
        return [name for name, tree in trees.items() if _modified(tree) > _modified(self._stored)]

    def _store(self) -> None:
        # A setting that cannot be stored costs a slower start, and is no fault of the docs.
        with self._warnings.collecting(), contextlib.suppress(Exception):
            with open(f"{self._stored}.new", "wb") as file:
                pickle.dump(self._env, file, pickle.HIGHEST_PROTOCOL)
            os.replace(file.name, self._stored)

    def _read(self, name: str, **options: Any) -> None:
        self._failures.pop(name, None)
        self._just_read.add(name)
        with self._warnings.collecting(name) as self._read_warnings[name]:
            try:
                self._read_doc(name, **options)
            except Exception as error:
                if not self._has_started:
                    raise
                self._failures[name] = error
                self._read_blank(name)
        getattr(self._env, "_pickled_doctree_cache", {}).pop(name, None)
        vars(self._env).pop("master_doctree", None)
        self._files.report("read", self.files_of(name))

    def _read_blank(self, name: str) -> None:
        """Read a document that crashes an extension as an empty one, since the others need it."""
        self._env.temp_data.clear()
        self._env.ref_context.clear()
        self._purge(name)
        self._is_blank = True
        try:
            self._read_doc(name)
        finally:
            self._is_blank = False

    def _purge(self, name: str) -> None:
        self._app.events.emit("env-purge-doc", self._env, name)
        self._env.clear_doc(name)

    def _read_outdated(self) -> set[str]:
        updated = set(self._app.builder.read())
        list(self._env.check_dependents(self._app, updated))
        return updated

    def _read_again(self, names: Iterable[str]) -> None:
        for name in sorted(names):
            self._purge(name)
            self._read(name)
        with self._warnings.collecting():
            self._app.events.emit("env-updated", self._env)
            list(self._env.check_dependents(self._app, set()))

    def ensure_read(self, name: str) -> list[dict[str, str]]:
        """Return a document's warnings. A stored one is read again, as Sphinx misses some changes to code."""
        if name not in self._read_warnings:
            self._read_again([name])
        if name in self._failures:
            raise self._failures[name]
        return self._read_warnings[name]

    def update(self, saved: list[str], texts: dict[str, str | None]) -> set[str]:
        """Take in saved files and unsaved texts, and return the documents that have been read for that."""
        for path, text in texts.items():
            if text is None:
                self._texts.pop(os.path.realpath(path), None)
            else:
                self._texts[os.path.realpath(path)] = text
        self._just_read.clear()
        outdated = self._refresh(saved) if saved or not all(map(os.path.exists, texts)) else set()
        # Sphinx goes by the time of a file, and misses one that is moved into place.
        outdated.update(name for path in (*saved, *texts) for name in self.documents_using(path))
        # The cause of a crash may lie in a file that Sphinx had not yet noted.
        outdated.update(self._failures.keys() & self._env.found_docs)
        if outdated := outdated - self._just_read:
            self._read_again(outdated)
        return self._just_read

    def _refresh(self, saved: list[str]) -> set[str]:
        """Read what has changed on disk. Returns the documents whose warnings that may have outdated."""
        before = set(self._env.found_docs)
        with self._warnings.collecting():
            if _AUTOSUMMARY in self._app.extensions:
                self._write_stubs(saved)
            self._read_outdated()
        # A missing document or stub is warned of while the page that names it is read.
        names = self._env.found_docs
        return {name for name in names if self._read_warnings.get(name)} if names != before else set()

    def _write_stubs(self, saved: list[str]) -> None:
        """Generate the pages for the new entries of some files. Sphinx does that only at its start."""
        config, env = self._app.config, self._env
        env.find_files(config, self._app.builder)
        names = {env.path2doc(os.path.realpath(path)) for path in saved} & env.found_docs
        if names and (wanted := config.autosummary_generate):
            files = [str(env.doc2path(name, False)) for name in sorted(names)]
            config.autosummary_generate = files if wanted is True else wanted
            try:
                sys.modules[_AUTOSUMMARY].process_generate_options(self._app)
            finally:
                config.autosummary_generate = wanted

    def files_of(self, name: str) -> set[str]:
        paths = (self._env.doc2path(name), *self._env.dependencies.get(name, ()))
        return {os.path.normpath(os.path.join(self._app.srcdir, path)) for path in paths}

    def documents_using(self, path: str) -> list[str]:
        """Return the document that a file is, and those that include it or show its docstrings."""
        paths, env = {path, os.path.realpath(path)}, self._env
        if os.path.isdir(path):
            folders = tuple(os.path.join(folder, "") for folder in paths)
            return [
                name for name in env.found_docs if any(f.startswith(folders) for f in self.files_of(name))
            ]
        # Making every path absolute would take longer than reading a page.
        last = tuple(map(os.path.basename, paths))
        near = [name for name, files in env.dependencies.items() if any(str(f).endswith(last) for f in files)]
        own = [name for name in map(env.path2doc, paths) if name]
        return [n for n in dict.fromkeys(own + near) if n in env.found_docs and paths & self.files_of(n)]

    def is_saved(self, name: str) -> bool:
        return self._texts.keys().isdisjoint(map(os.path.realpath, self.files_of(name)))


def _code_files(target: object) -> set[str]:
    """Return the files of an object's code. Autodoc goes by `__module__`, which a package may change."""
    members = vars(target).values() if isinstance(target, type) else [target]
    plain = (getattr(m, "fget", None) or getattr(m, "__func__", m) for m in members if type(m) in _WITH_CODE)
    files = {inspect.unwrap(each).__code__.co_filename for each in plain if inspect.isfunction(each)}
    return set(filter(os.path.isfile, files))


def _modified(path: str) -> int:
    return os.stat(path).st_mtime_ns if os.path.exists(path) else 0
