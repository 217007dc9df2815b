"""Downloading a site's indexes and pages, for `doc-lsp fetch`."""

import contextlib
import io
import zipfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from doc_lsp.disk import Disk
from doc_lsp.download import DownloadError, cached_copy, download
from doc_lsp.java.javadoc.html_page import is_html, is_whole
from doc_lsp.java.javadoc.indexes import NOT_LISTED, Index, package_modules, search_entries
from doc_lsp.java.javadoc.outline import DamageError
from doc_lsp.java.javadoc.source import ARCHIVES, is_tree
from doc_lsp.java.javadoc.stores import PACKAGE_LISTS, FetchedSite

_AT_ONCE = 8
# Buckets answer 403 for a file that they do not have.
_ABSENT = (403, 404, 410)


class _Download(FetchedSite):
    """A site that downloads each file as it is asked for."""

    def __init__(self, root: str) -> None:
        super().__init__(Disk(), root)
        self.absent: list[str] = []

    def content(self, name: str) -> bytes | None:
        """Download a file, and return None if the site lacks it. It raises DownloadError."""
        received: list[bytes] = []

        def check(content: bytes) -> None:
            received.append(content)
            _check(name, content.decode("utf-8-sig", "replace"))

        try:
            download(self.url(name), check)
        except DownloadError as error:
            # Some sites answer every address with their front page.
            is_stand_in = bool(received) and _is_stand_in(name, received[0].decode(errors="replace"))
            if error.status not in _ABSENT and not is_stand_in:
                raise DownloadError(f"{name}: {error}", error.status) from None
            self.absent.append(name)
            return None
        return received[0]

    def drop_absent(self) -> None:
        """Delete the copies of what the site now lacks, as after a move to another JDK."""
        for name in self.absent:
            with contextlib.suppress(OSError):
                cached_copy(self.url(name)).unlink()


def _is_stand_in(name: str, text: str) -> bool:
    return is_html(text) and not name.endswith(".html")


def _check(name: str, text: str) -> None:
    try:
        if name in PACKAGE_LISTS:
            package_modules(text)
        elif name.endswith(".js"):
            search_entries(text)
        elif not is_whole(text):
            raise DamageError("it is not a whole page")
    except DamageError as error:
        raise ValueError(str(error)) from None


def _check_archive(content: bytes) -> None:
    if not zipfile.is_zipfile(io.BytesIO(content)):
        raise ValueError("it is not a zip archive")


def fetch_indexes(url: str) -> None:
    """Fetch a site's indexes, or all of an archive or single page. It raises DownloadError."""
    if not is_tree(url):
        download(url, _check_archive if url.lower().endswith(ARCHIVES) else None)
        return
    site, index = _Download(url), Index()
    index.read(site)
    if not index.is_listed:
        raise DownloadError(NOT_LISTED)
    site.drop_absent()


def fetch_pages(url: str, names: Iterable[str]) -> int:
    """Fetch pages, and return how many of them the site has. It raises DownloadError."""
    site, pool = _Download(url), ThreadPoolExecutor(_AT_ONCE)
    try:
        count = sum(content is not None for content in pool.map(site.content, names))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    site.drop_absent()
    return count
