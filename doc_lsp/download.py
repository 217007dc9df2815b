"""Copies of remote files in the cache. This is the only module that touches the network."""

import hashlib
import re
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from doc_lsp import __version__
from doc_lsp.atomic import write_atomically
from doc_lsp.cache import cache_folder
from doc_lsp.recorded_io import MAX_FILE_BYTES
from doc_lsp.settings import is_url

MAX_SECONDS = 60.0
_CREDENTIALS = re.compile(r"(?<=://)([^/?#]*)@")


class DownloadError(Exception):
    """The message is one line, for the user."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True, slots=True)
class Fetched:
    """What came of fetching one configured source."""

    name: str
    url: str
    summary: str = ""
    error: str = ""


def without_credentials(url: str) -> str:
    return _CREDENTIALS.sub("", url, count=1)


def cached_copy(url: str) -> Path:
    """Return where the copy is, or would be."""
    key = hashlib.sha256(without_credentials(url).encode(errors="replace")).hexdigest()
    return cache_folder() / "downloads-1" / key[:32]


def download(url: str, check: Callable[[bytes], object] | None = None) -> Path:
    """Renew the copy. `check` raises ValueError to reject the content. Any failure leaves the old copy."""
    if not is_url(url):
        raise DownloadError("only http and https addresses can be fetched")
    content, path = _get_in_time(url), cached_copy(url)
    try:
        if check:
            check(content)
        write_atomically(path, content)
    except ValueError as error:
        raise DownloadError(str(error)) from None
    except OSError as error:
        raise DownloadError(f"cannot write to {path.parent}: {error.strerror}") from None
    return path


def _get_in_time(url: str) -> bytes:
    """Download in a thread, since a socket's timeout covers neither DNS nor a server that trickles."""
    outcome: list[bytes | DownloadError] = []

    def work() -> None:
        try:
            outcome.append(_get(url))
        except DownloadError as error:
            outcome.append(error)

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join(MAX_SECONDS)
    result = outcome[0] if outcome else _too_slow()
    if isinstance(result, DownloadError):
        raise result
    return result


def _too_slow() -> DownloadError:
    return DownloadError(f"not finished within the limit of {MAX_SECONDS:g} seconds")


def _get(url: str) -> bytes:
    # Imported here because finding a copy must not cost the 40 ms that these take.
    import base64
    import http.client
    import urllib.error
    import urllib.request

    # The default opener would also follow a redirect to FTP.
    opener = urllib.request.OpenerDirector()
    for handler in (
        urllib.request.ProxyHandler,
        urllib.request.UnknownHandler,
        urllib.request.HTTPHandler,
        urllib.request.HTTPSHandler,
        urllib.request.HTTPDefaultErrorHandler,
        urllib.request.HTTPRedirectHandler,
        urllib.request.HTTPErrorProcessor,
    ):
        opener.add_handler(handler())
    opener.addheaders = [("User-Agent", f"doc-lsp/{__version__}")]
    deadline, content = time.monotonic() + MAX_SECONDS, bytearray()
    try:
        request = urllib.request.Request(without_credentials(url))
        if credentials := _CREDENTIALS.search(url):
            token = base64.b64encode(unquote(credentials[1]).encode()).decode()
            request.add_unredirected_header("Authorization", f"Basic {token}")
        with opener.open(request, timeout=MAX_SECONDS) as response:
            while chunk := response.read1(1 << 16):
                content += chunk
                if len(content) > MAX_FILE_BYTES:
                    raise DownloadError(f"larger than the limit of {MAX_FILE_BYTES // 1_000_000} MB")
                if time.monotonic() > deadline:
                    raise _too_slow()
            if response.length:
                raise DownloadError("the connection closed before the end of the file")
    except urllib.error.HTTPError as error:
        error.close()
        reason = " ".join(error.reason.split())
        raise DownloadError(f"HTTP {error.code} {reason}", error.code) from None
    except urllib.error.URLError as error:
        raise DownloadError(str(getattr(error.reason, "strerror", None) or error.reason)) from None
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise DownloadError(str(error) or type(error).__name__) from None
    return bytes(content)
