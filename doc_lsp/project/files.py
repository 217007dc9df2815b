"""Pages on disk: decoding them, and writing them back as they were saved."""

import codecs
import io
import os
from pathlib import Path

from doc_lsp.atomic import replacing
from doc_lsp.python.source import declared_encoding
from doc_lsp.recorded_io import read_file
from doc_lsp.syntax.dialect import NOTEBOOK_SUFFIX
from doc_lsp.syntax.notebook import Notebook, NotebookError
from doc_lsp.text import Position, split_lines


class UnreadableError(Exception):
    def __init__(self, message: str, position: Position | None = None, legible: str | None = None) -> None:
        super().__init__(message)
        self.position = position or Position(0, 0)
        self.legible = legible
        """As much of the text as can be decoded, if the file could be opened."""


class ChangedError(Exception):
    """A file no longer has the text that its new text was computed from."""


def identity_of(path: Path) -> object:
    """Return what is the same for all the names of a file."""
    try:
        status = os.stat(path)
    except OSError:
        return path
    # Some network drives number no file.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)


def encoding_of(path: Path, content: bytes, source_encoding: str) -> str:
    return declared_encoding(content) if path.suffix == ".py" else source_encoding


def read_page(path: Path, encoding: str) -> str:
    try:
        content = read_file(path)
    except OSError as error:
        raise UnreadableError(f"Cannot read this file: {error.strerror}.") from None
    encoding = encoding_of(path, content, encoding)
    if encoding == "utf-8":
        content = content.removeprefix(codecs.BOM_UTF8)
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        lines = split_lines(content[: error.start].decode(encoding, "replace"))
        is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        cause = "the file is UTF-16" if is_utf16 else error.reason
        message = f"Byte 0x{content[error.start]:02x} is not valid {encoding}: {cause}."
        legible = content.decode("utf-16" if is_utf16 else encoding, "replace")
        raise UnreadableError(message, Position(len(lines) - 1, len(lines[-1])), legible) from error


def read_notebook(path: Path) -> Notebook:
    try:
        return Notebook(read_page(path, "utf-8"))
    except NotebookError as error:
        raise UnreadableError(str(error), error.position) from None
    except UnreadableError as error:
        # What can be decoded of it is JSON, and not the text of its cells.
        raise UnreadableError(str(error), error.position) from None


def saved_change(path: Path, old: str, new: str, encoding: str) -> tuple[str, str, str]:
    """Return a page's old and new text and its encoding, as its file has them. It raises ChangedError."""
    if path.suffix != NOTEBOOK_SUFFIX:
        return old, new, encoding
    try:
        notebook = read_notebook(path)
    except UnreadableError:
        raise ChangedError from None
    if notebook.text != old:
        raise ChangedError
    return notebook.saved, notebook.saved_with(new), "utf-8"


def saved_as(path: Path, saved: bytes, old: str, new: str, encoding: str) -> bytes:
    """Return a new text in the encoding, and with the BOM, of a file's bytes. It raises ChangedError."""
    encoding = encoding_of(path, saved, encoding)
    bom = codecs.BOM_UTF8 if encoding == "utf-8" and saved.startswith(codecs.BOM_UTF8) else b""
    if saved.removeprefix(bom).decode(encoding, "replace") != old:
        raise ChangedError
    return bom + new.encode(encoding)


def write_page(path: Path, old: str, new: str, encoding: str) -> None:
    """Change a file's text, keeping its BOM, mode, owner and links. It raises ChangedError and OSError."""
    path = Path(os.path.realpath(path))
    saved, status = read_file(path), path.stat()
    if not os.access(path, os.W_OK):
        raise PermissionError(13, "the file is read-only")
    content = saved_as(path, saved, old, new, encoding)
    if status.st_nlink > 1 or not _replace(path, status, saved, content):
        _overwrite(path, saved, content)


def create_page(path: Path, text: str, encoding: str) -> None:
    """Write a new file and its folder, but over no other file. It raises OSError."""
    content = saved_as(path, b"", "", text, encoding)
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "xb", buffering=0) as file:
        try:
            _write_all(file, content)
        except OSError:
            file.close()
            path.unlink()
            raise


def _replace(path: Path, status: os.stat_result, saved: bytes, content: bytes) -> bool:
    """Replace the file in one step. Return False if a new file could not take its place as it is."""
    try:
        with replacing(path) as temporary:
            with open(temporary, "xb") as file:
                if (made := temporary.stat()).st_uid != status.st_uid or made.st_gid != status.st_gid:
                    os.chown(temporary, status.st_uid, status.st_gid)
                os.chmod(temporary, status.st_mode)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if read_file(path) != saved:
                raise ChangedError
    except PermissionError:
        return False
    return True


def _overwrite(path: Path, saved: bytes, content: bytes) -> None:
    """Write into the file itself. It grows first, so that a full disk leaves the old text whole."""
    with open(path, "r+b", buffering=0) as file:
        if file.read() != saved:
            raise ChangedError
        try:
            _write_all(file, content[len(saved) :])
        except OSError:
            file.truncate(len(saved))
            raise
        file.seek(0)
        _write_all(file, content)
        file.truncate()
        os.fsync(file.fileno())


def _write_all(file: io.FileIO, content: bytes) -> None:
    while content:
        content = content[file.write(content) :]
