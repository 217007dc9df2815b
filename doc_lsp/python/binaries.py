"""Checking a stub against the compiled code that it stands for.

Stubs leave names out. An extension module holds each of its names as a string, so it can confirm a gap.
"""

import contextlib
import mmap
import re
import zlib
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path

from doc_lsp.cancellation import checkpoint

_LIBRARY_MAGIC = (b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
# Cython keeps the names of methods as C strings, and from 3.2 on compresses those of other attributes.
_COMPRESSION_MARKS = (b"CYTHON_COMPRESS_STRINGS", b"string data decompression")
_ZLIB_HEADER = re.compile(rb"\x78\xda")
_MAX_UNPACKED = 50_000_000
_SAMPLE_SIZE = 20
_SLICE = 1 << 17
# A stub also declares names that exist only for type checkers.
_TOLERATED_SHARE = 0.3


class Binary:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._held: dict[str, bool] = {}

    @contextlib.contextmanager
    def _mapped(self) -> Iterator[mmap.mmap | bytes]:
        with open(self.path, "rb") as file:
            if not file.read(4).startswith(_LIBRARY_MAGIC):
                yield b""
                return
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
                yield content

    def implements(self, declared: Collection[str]) -> bool:
        """Return whether the declared names are in this file, rather than in a library that it loads."""
        public = sorted(name for name in declared if not name.startswith("_"))
        sample = public[:: max(1, len(public) // _SAMPLE_SIZE)]
        spare = int(_TOLERATED_SHARE * len(sample))
        with contextlib.suppress(OSError), self._mapped() as content:
            if not content:
                # Nothing can load this file, which leaves autodoc with the stub alone.
                return True
            for name in sample:
                if name not in self._held:
                    self._held[name] = _has_c_string(content, name)
                spare -= not self._held[name]
                if spare < 0:
                    return False
            return bool(sample)
        return False

    def may_hold(self, name: str) -> bool:
        with contextlib.suppress(OSError), self._mapped() as content:
            return _has_c_string(content, name) or self._packed is None or _encoded(name) in self._packed
        return True

    @cached_property
    def _packed(self) -> bytes | None:
        """Return the strings that are stored compressed, or None if we cannot unpack them."""
        with self._mapped() as content:
            if all(content.find(mark) < 0 for mark in _COMPRESSION_MARKS):
                return b""
            data = memoryview(content[:])
        unpacked = b""
        for header in _ZLIB_HEADER.finditer(data):
            with contextlib.suppress(zlib.error):
                stream = zlib.decompressobj()
                strings = stream.decompress(data[header.start() :], _MAX_UNPACKED)
                unpacked += strings if stream.eof else b""
        return unpacked or None


def _encoded(name: str) -> bytes:
    return name.encode(errors="replace")


def _has_c_string(content: mmap.mmap | bytes, name: str) -> bool:
    # `mmap.find` is several times slower than a search of slices, and cannot be interrupted.
    wanted = _encoded(name) + b"\0"
    for start in range(0, len(content), _SLICE):
        checkpoint()
        if wanted in content[start : start + _SLICE + len(wanted)]:
            return True
    return False
