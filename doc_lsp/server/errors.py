"""Declining a request, which is an answer and no fault."""

import logging
from collections.abc import Callable
from typing import TypeVar

from lsprotocol.types import LSPErrorCodes
from pygls.exceptions import JsonRpcException

from doc_lsp.server.convert import View
from doc_lsp.server.session import Session
from doc_lsp.server.worker import Priority

T = TypeVar("T")


class Refusal(JsonRpcException):
    def __init__(self, message: str, code: LSPErrorCodes = LSPErrorCodes.RequestFailed) -> None:
        super().__init__(message, code.value)


# pygls logs every error response with a traceback.
logging.getLogger("pygls.protocol.json_rpc").addFilter(
    lambda record: not (record.exc_info and isinstance(record.exc_info[1], Refusal))
)


async def ask_at_leisure(session: Session, uri: str, question: Callable[[View], T]) -> T | None:
    """For a search, or what an editor asks by itself. It gives way to typing, and an edit voids it."""
    document = session.documents.get(uri)
    answer = await session.ask(uri, question, Priority.OPEN_PAGES)
    if session.documents.get(uri) is not document:
        raise Refusal("The document has changed.", LSPErrorCodes.ContentModified)
    return answer
