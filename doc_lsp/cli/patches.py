"""The output of `--diff`."""

import re
from pathlib import Path

from doc_lsp import recorded_io
from doc_lsp.cli.reports import shown_path
from doc_lsp.project.files import saved_as


def patch_for(path: Path, old_text: str | None, text: str, encoding: str) -> str:
    """Return a patch for a file's own bytes, of which those that are not UTF-8 are escaped.

    Without `old_text`, the file is new. It raises ChangedError, OSError and UnicodeError.
    """
    import difflib

    def lines(content: bytes) -> list[str]:
        return re.findall(r"[^\n]*\n|[^\n]+", content.decode("utf-8", "surrogateescape"))

    name, old = shown_path(path), b"" if old_text is None else recorded_io.read_file(path)
    new = saved_as(path, old, old_text or "", text, encoding)
    patch = difflib.unified_diff(lines(old), lines(new), "/dev/null" if old_text is None else name, name)
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in patch
    )
