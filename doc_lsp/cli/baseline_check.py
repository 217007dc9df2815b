"""The baselines of one run of `check`: leaving out what they hold, or bringing them up to date."""

import contextlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from os.path import normpath
from pathlib import Path

from doc_lsp import recorded_io
from doc_lsp.atomic import write_atomically
from doc_lsp.baseline import BaselineEntry, BaselineError, baseline_text, new_findings
from doc_lsp.cli.reports import shown_path
from doc_lsp.cli.result import BaselineUse
from doc_lsp.diagnostics import Diagnostic
from doc_lsp.project.files import ChangedError, UnreadableError, read_page, write_page
from doc_lsp.project.project import Project
from doc_lsp.rules.reporting import can_be_known, entry_of, read_baseline
from doc_lsp.settings import SettingsError
from doc_lsp.text import line_end_of


@dataclass(slots=True)
class _Baseline:
    known: Counter[BaselineEntry]
    found: dict[object, BaselineEntry] = field(default_factory=dict)
    """By their keys among the findings of the run."""


class Baselines:
    """Each project's settings can name another file."""

    def __init__(self, *, updates: bool) -> None:
        self._updates = updates
        self._files: dict[Path, _Baseline] = {}

    def open(self, project: Project) -> Path | None:
        """Read a project's baseline, if it has one, and return its path. It raises SettingsError."""
        path = project.settings.baseline
        if path and path not in self._files:
            # A folder has no size on Windows.
            is_empty = not (recorded_io.exists(path) and (path.stat().st_size or recorded_io.is_folder(path)))
            is_new = self._updates and is_empty
            with _naming(path):
                self._files[path] = _Baseline(Counter() if is_new else read_baseline(project, path))
        return path

    def note(self, key: object, project: Project, found: Diagnostic, lines: Sequence[str]) -> None:
        if (path := self.open(project)) and can_be_known(found):
            self._files[path].found[key] = entry_of(path, found, lines)

    def settle(
        self, keys: Collection[object], is_covered: Callable[[Path], bool]
    ) -> tuple[set[object], list[BaselineUse]]:
        """Return the keys of the known findings, and what came of each file. It raises SettingsError.

        The entries of a file that the run has not covered in full are neither counted as mended nor dropped.
        """
        if self._updates and not self._files:
            raise SettingsError("--update-baseline needs --baseline FILE, or the 'baseline' setting")
        known_keys, uses = set[object](), []
        for path, baseline in self._files.items():
            found = {key: baseline.found[key] for key in keys if key in baseline.found}
            names = {entry.path for entry in baseline.known}
            covered = {name for name in names if is_covered(Path(normpath(path.parent / name)))}
            new, earlier = (
                set(new_findings(baseline.known, found)),
                dict(enumerate(baseline.known.elements())),
            )
            unseen = [earlier[index] for index in new_findings(Counter(found.values()), earlier)]
            kept = [entry for entry in unseen if entry.path not in covered]
            if self._updates:
                with _naming(path):
                    _write(path, baseline_text(Counter([*found.values(), *kept])))
            known_keys |= found.keys() if self._updates else found.keys() - new
            added = len(new) if self._updates else None
            uses.append(BaselineUse(shown_path(path), len(found) - len(new), len(unseen) - len(kept), added))
        return known_keys, uses


@contextlib.contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except BaselineError as error:
        raise SettingsError(f"the baseline {shown_path(path)} {error}") from None


def _write(path: Path, text: str) -> None:
    try:
        if not recorded_io.exists(path):
            write_atomically(path, text.encode())
            return
        old = read_page(path, "utf-8")
        if old != (new := text.replace("\n", line_end_of(old))):
            write_page(path, old, new, "utf-8")
    except OSError as error:
        raise BaselineError(f"cannot be written: {error.strerror}") from None
    except UnreadableError as error:
        raise BaselineError(f"must be UTF-8 to be updated. {error}") from None
    except ChangedError:
        raise BaselineError("was changed during the run. Try again") from None
