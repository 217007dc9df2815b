"""Pages on disk: decoding them, and writing them back as they were saved."""

import codecs
import os
from pathlib import Path

from doc_lsp.python.source import declared_encoding
from doc_lsp.recorded_io import read_file
from doc_lsp.text import Position, split_lines


class UnreadableError(Exception):
    def __init__(self, message: str, position: Position | None = None) -> None:
        super().__init__(message)
        self.position = position or Position(0, 0)


def read_page(path: Path, encoding: str) -> str:
    try:
        content = read_file(path)
    except OSError as error:
        raise UnreadableError(f"Cannot read this file: {error.strerror}.") from None
    encoding = declared_encoding(content) if path.suffix == ".py" else encoding
    if encoding == "utf-8":
        content = content.removeprefix(codecs.BOM_UTF8)
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        lines = split_lines(content[: error.start].decode(encoding, "replace"))
        is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        cause = "the file is UTF-16" if is_utf16 else error.reason
        message = f"Byte 0x{content[error.start]:02x} is not valid {encoding}: {cause}."
        raise UnreadableError(message, Position(len(lines) - 1, len(lines[-1]))) from error


def write_page(path: Path, text: str, encoding: str) -> None:
    """Replace the file in one step, keeping its BOM, mode, owner and any link to it."""
    import tempfile

    path = Path(os.path.realpath(path))
    old, status = read_file(path), path.stat()
    if not os.access(path, os.W_OK):
        raise PermissionError(13, "the file is read-only")
    encoding = declared_encoding(old) if path.suffix == ".py" else encoding
    content = text.encode(encoding)
    if encoding == "utf-8" and old.startswith(codecs.BOM_UTF8):
        content = codecs.BOM_UTF8 + content
    descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            os.chown(temporary, status.st_uid, status.st_gid)
        os.chmod(temporary, status.st_mode)
        os.replace(temporary, path)
    except BaseException:
        os.unlink(temporary)
        raise
