"""One process of Sphinx, and the requests to it. Each call waits for its answer."""

import os
import time
import zlib
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from doc_lsp.builder.records import (
    BuildError,
    BuildReport,
    BuildSpec,
    BuildStart,
    BuildWarning,
    BuiltPage,
    NoSphinxError,
)
from doc_lsp.builder.worker import OLDEST_SPHINX
from doc_lsp.config.built import BuiltConfig
from doc_lsp.config.reader import WANTED
from doc_lsp.python.worker_process import WorkerEndedError, WorkerProcess

SILENCE_LIMIT = 600.0
"""The seconds for which Sphinx may show no progress. One example of a gallery can take minutes."""

_WORKER = Path(__file__).with_name("worker") / "__init__.py"
_EMPTY_INVENTORY = b"# Sphinx inventory version 2\n# Project: \n# Version: \n# zlib\n" + zlib.compress(b"")

OnFiles = Callable[[str, list[Path]], None]
"""It is told which files Sphinx has `loaded` once for all, which it has `read` for a page, and `wrote`."""


class Builder:
    """Its methods raise BuildError."""

    def __init__(
        self,
        spec: BuildSpec,
        folder: Path,
        on_progress: Callable[[str], None],
        on_files: OnFiles | None = None,
    ) -> None:
        self._spec, self._folder = spec, folder
        self._on_progress, self._on_files = on_progress, on_files
        self.documents: Mapping[str, Path] = {}
        self.has_ended = False
        self.heard_at = time.monotonic()
        # As in an activated environment, whose programs a build may run.
        path = os.pathsep.join([str(spec.executable.parent), os.environ.get("PATH", os.defpath)])
        try:
            (folder / "empty.inv").write_bytes(_EMPTY_INVENTORY)
            self._process = WorkerProcess(spec.executable, _WORKER, spec.conf.parent, {"PATH": path})
        except OSError as error:
            raise BuildError(f"Sphinx cannot be started with '{spec.executable}': {error}") from None

    def start(self, *, is_live: bool) -> BuildStart:
        """Run `conf.py`, and read the documents. Only a builder that `is_live` can give pages."""
        spec = self._spec
        options = {
            "root": str(spec.root),
            "conf_folder": str(spec.conf.parent),
            "source_folder": str(spec.source_folder),
            "output": str(output_folder(self._folder)),
            "doctrees": str(self._folder / "doctrees"),
            "path_before": list(map(str, spec.path_before)),
            "path_after": list(map(str, spec.path_after)),
            "inventories": {name: str(path) for name, path in spec.inventories},
            "empty_inventory": str(self._folder / "empty.inv"),
            "nitpicky": spec.nitpicky,
            "settings": WANTED,
            "is_live": is_live,
        }
        started = self._ask(options)
        self._take_documents(started["documents"])
        config = BuiltConfig(started["settings"], tuple(map(Path, started["search_path"])))
        return BuildStart(started["root_doc"], config, _warnings(started), started["absent_inventories"])

    def update(self, saved: Iterable[Path], texts: Mapping[Path, str | None]) -> None:
        """Take in the files that have changed on disk, and unsaved texts. None stands for the saved text."""
        by_name = {str(path): text for path, text in texts.items()}
        if documents := self._ask(["update", list(map(str, saved)), by_name]):
            self._take_documents(documents)

    def documents_using(self, path: Path) -> list[str]:
        """Return the documents that show text from a file, or from the files in a folder."""
        return list(self._ask(["documents_using", str(path)]))

    def documents_using_any(self, paths: Iterable[Path]) -> list[str]:
        return sorted({name for path in paths for name in self.documents_using(path)})

    def page(self, document: str) -> BuiltPage:
        page = self._ask_about("page", document)
        return BuiltPage(page["html"], page["locations"], _warnings(page), page["is_saved"])

    def check(self, document: str, report: BuildReport) -> None:
        """Add what Sphinx says of a document to a report."""
        checked = self._ask_about("check", document)
        report.warnings += _warnings(checked)
        report.links.update(checked["links"])
        report.dead_links.update(checked["dead_links"])
        report.objects.update(checked["objects"])
        report.files.update(map(self._spec.spelt, checked["files"]))

    def write_generated(self, name: str) -> None:
        self._ask(["write_generated", name])

    def finish(self) -> None:
        """Let extensions remove what they have generated."""
        self._ask(["finish"])

    def stop(self) -> None:
        """End the process, from any thread."""
        self.has_ended = True
        self._process.stop()

    def release(self) -> None:
        """Let the process finish the build, and end."""
        self.has_ended = True
        self._process.release()

    def _take_documents(self, documents: Mapping[str, str]) -> None:
        self.documents = {name: self._spec.spelt(path) for name, path in documents.items()}

    def _ask_about(self, method: str, document: str) -> Any:
        try:
            return self._ask([method, document])
        except BuildError as error:
            error.place = error.place or (self.documents.get(document, self._spec.conf), 0)
            raise

    def _ask(self, request: object) -> Any:
        self._process.send(request)
        while True:
            self.heard_at = time.monotonic()
            message = self._receive()
            if "result" in message:
                return message["result"]
            if "error" in message:
                places = ((self._spec.spelt(file), line - 1) for file, line in reversed(message["frames"]))
                raise BuildError(message["error"], next((p for p in places if self._is_own(p[0])), None))
            if "lacks_sphinx" in message:
                raise NoSphinxError(_what_to_install(self._spec.executable, message["lacks_sphinx"]))
            ((event, value),) = message.items()
            if event == "progress":
                self._on_progress(value)
            elif self._on_files:
                self._on_files(event, list(map(self._spec.spelt, value)))

    def _receive(self) -> dict[str, Any]:
        try:
            return self._process.receive(SILENCE_LIMIT)
        except TimeoutError:
            self.stop()
            raise BuildError(
                f"Sphinx showed no progress for {SILENCE_LIMIT:.0f} s, and was stopped."
            ) from None
        except WorkerEndedError:
            self.has_ended = True
            status, printed = self._process.last_words()
            raise BuildError(f"Sphinx ended with status {status}.\n{printed}".strip()) from None

    def _is_own(self, path: Path) -> bool:
        is_installed = any(map(path.is_relative_to, self._spec.site_folders))
        return path.is_relative_to(self._spec.root) and not is_installed and path.is_file()


def output_folder(folder: Path) -> Path:
    return folder / "html"


def _warnings(answer: Mapping[str, Any]) -> list[BuildWarning]:
    return [BuildWarning(**warning) for warning in answer["warnings"]]


def _what_to_install(executable: Path, version: int) -> str:
    lack = f"has Sphinx {version}" if version else "has no Sphinx"
    return (
        f"'{executable}' {lack}. Install 'sphinx>={OLDEST_SPHINX}' and the extensions of conf.py there, "
        "or choose the environment that builds the docs."
    )
