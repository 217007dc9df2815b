"""Declining a request, which is an answer and no fault."""

import logging

from lsprotocol.types import LSPErrorCodes
from pygls.exceptions import JsonRpcException


class Refusal(JsonRpcException):
    def __init__(self, message: str, code: LSPErrorCodes = LSPErrorCodes.RequestFailed) -> None:
        super().__init__(message, code.value)


# pygls logs every error response with a traceback.
logging.getLogger("pygls.protocol.json_rpc").addFilter(
    lambda record: not (record.exc_info and isinstance(record.exc_info[1], Refusal))
)
