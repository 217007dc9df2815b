"""Asking a worker process, in the project's own interpreter, what an import really gives."""

import os
import queue
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from doc_lsp.python.worker_process import WorkerEndedError, WorkerProcess
from doc_lsp.settings import SettingsError

TIME_LIMIT = 30.0
_WORKER = Path(__file__).with_name("importer_script.py")


class SearchPath(NamedTuple):
    """What the worker adds to its interpreter's own."""

    before: Sequence[Path]
    after: Sequence[Path]
    fallbacks: Sequence[Path]


class Question(NamedTuple):
    path: tuple[str, ...]
    module_length: int
    """0 for autosummary's rules."""
    mocks: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Answer:
    depth: int
    """How many components exist."""
    error: str = ""
    """Why a module that exists could not be imported."""
    timed_out: bool = False
    declared: bool = False
    """The last component is no attribute, but the source declares it."""
    names: tuple[str, ...] = ()
    kind: str = "data"
    signature: str = ""
    docstring: str = ""
    file: str = ""
    line: int = 0


class Importer:
    """A worker process. With `on_answer`, it answers in the background and calls that when it is done."""

    def __init__(
        self,
        executable: Path,
        folder: Path,
        search_path: SearchPath,
        on_answer: Callable[[], None] | None = None,
    ) -> None:
        self._executable, self._folder, self._search_path = executable, folder, search_path
        self._on_answer = on_answer
        self._answers: dict[Question, Answer | None] = {}
        self._fatal: dict[tuple[str, ...], Answer] = {}
        self._waiting: queue.SimpleQueue[Question | None] = queue.SimpleQueue()
        self._process: WorkerProcess | None = None
        self._closed = False
        self.deferrals = 0
        """How often `ask` has had no answer yet."""
        if not os.access(executable, os.X_OK):
            raise SettingsError(f"imports are allowed, but '{executable}' cannot be run")
        if on_answer:
            threading.Thread(target=self._serve, args=(on_answer,), daemon=True).start()

    @property
    def blocking(self) -> bool:
        return self._on_answer is None

    def ask(self, question: Question) -> Answer | None:
        """Return the answer, or None while it is still to come."""
        if self.blocking:
            answer = self._answers.get(question) or self._exchange(question)
            # As in Sphinx, an import that failed can succeed once another has loaded the module with mocks.
            if not (answer.error and question.mocks):
                self._answers[question] = answer
            return answer
        if question not in self._answers:
            self._answers[question] = None
            self._waiting.put(question)
        known = self._answers[question]
        self.deferrals += known is None
        return known

    def close(self) -> None:
        self._closed = True
        self._waiting.put(None)
        self._stop()

    def _serve(self, on_answer: Callable[[], None]) -> None:
        while (question := self._waiting.get()) and not self._closed:
            self._answers[question] = self._exchange(question)
            if self._waiting.empty():
                on_answer()
        self._stop()

    def _exchange(self, question: Question) -> Answer:
        for module, answer in self._fatal.items():
            if question.path[: len(module)] == module:
                return answer
        importing = question.path[:1]
        try:
            process = self._process or self._start()
            process.send(question)
            while "importing" in (message := process.receive(TIME_LIMIT)):
                importing = tuple(message["importing"].split("."))
            return Answer(**{**message, "names": tuple(message.get("names", ()))})
        except (OSError, WorkerEndedError) as failure:
            timed_out = isinstance(failure, OSError)
        self._stop()
        trouble = f"gave no answer within {TIME_LIMIT:.0f} s" if timed_out else "ended the interpreter"
        error = f"Importing '{'.'.join(importing)}' {trouble}"
        self._fatal[importing] = Answer(len(importing) - 1, error, timed_out)
        return self._fatal[importing]

    def _start(self) -> WorkerProcess:
        variables = {"PYTHONDONTWRITEBYTECODE": "1"}
        process = self._process = WorkerProcess(self._executable, _WORKER, self._folder, variables)
        process.send([list(map(str, folders)) for folders in self._search_path])
        return process

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.stop()
