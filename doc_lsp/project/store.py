"""What is kept of a project when its Python source changes, and from one process to the next."""

from doc_lsp import cache
from doc_lsp.dependencies import Tracker
from doc_lsp.disk import Disk
from doc_lsp.plain_data import decode, digest, encode
from doc_lsp.python.files import PythonFiles
from doc_lsp.results import Results


class ProjectStore:
    """Results rest on what the tracker notes, and all of them on the project's *setup*.

    That is its settings, `conf.py`, environment, and whatever else is read through its `disk`.
    """

    def __init__(self, is_tracked: bool) -> None:
        self.tracker = Tracker(is_tracked)
        self.results = Results(self.tracker)
        self.python_files = PythonFiles(self.tracker)
        self._key = self._setup = ""

    def load(self, name: object, setup: object, disk: Disk) -> None:
        """Take up the results of an earlier process, if its setup was this one. `save` replaces them."""
        self._key = f"results {digest(name)}"
        self._setup = digest(setup)
        if entry := cache.load_own(self._key):
            head, _, results = entry.partition(b"\n")
            stored_setup, reads = decode(head)
            if stored_setup == self._setup and disk.take_over(reads):
                self.results.load(results)

    def save(self, disk: Disk) -> bool:
        """Store the results if `load` was called, and return whether any was new."""
        if has_news := bool(self._key and self.results.has_news):
            results = self.results.dump()
            cache.store_own(self._key, encode([self._setup, disk.reads()]).encode() + b"\n" + results)
        return has_news
