"""Which messages reach a handler, and what the others get for an answer."""

import enum
import logging
from typing import Any

from lsprotocol import types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInvalidRequest,
    JsonRpcParseError,
    JsonRpcServerNotInitialized,
)
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol


class Protocol(LanguageServerProtocol):
    """pygls drops a request that it cannot take, and the editor would wait for ever."""

    def __init__(self, server: LanguageServer, converter: Any) -> None:
        super().__init__(server, converter)
        # A later version of the protocol may add to any enumeration. Such a value is kept as it came.
        for kind in vars(types).values():
            if isinstance(kind, enum.EnumType):
                converter.register_structure_hook(kind, _member_or_value)
                converter.register_unstructure_hook(kind, lambda member: getattr(member, "value", member))

    def structure_message(self, data: dict[str, Any]) -> Any:
        """Leave the JSON as it is. pygls calls this for each object within a message, too."""
        return data

    def handle_message(self, message: Any) -> None:
        if not _is_message(message):
            number = message.get("id") if isinstance(message, dict) and "method" in message else None
            self._refuse(number if _is_id(number) else None, JsonRpcInvalidRequest())
            return
        try:
            if "method" in message:
                self._admit(message["method"])
                # pygls fails on a method that is not LSP's, unless exactly these members are there.
                known = {name: message[name] for name in ("jsonrpc", "id", "method") if name in message}
                message = {**known, "params": message.get("params")}
            structured = super().structure_message(message)
        except JsonRpcException as error:
            if "id" in message and "method" in message:
                self._refuse(message["id"], error)
        else:
            super().handle_message(structured)

    def refuse_broken_json(self, error: Exception) -> None:
        self._refuse(None, JsonRpcParseError.of(error))

    def _admit(self, method: str) -> None:
        """Raise the refusal of a method that comes at the wrong time."""
        if method == types.EXIT:
            return
        if self._shutdown:
            raise JsonRpcInvalidRequest("The server has shut down")
        if self._workspace is None and method != types.INITIALIZE:
            raise JsonRpcServerNotInitialized("The first request must be 'initialize'")
        if self._workspace is not None and method == types.INITIALIZE:
            raise JsonRpcInvalidRequest("The server is already initialized")

    def _refuse(self, number: int | str | None, error: JsonRpcException) -> None:
        self._send_data({"jsonrpc": self.VERSION, "id": number, "error": error.to_response_error()})


def _member_or_value(value: object, kind: type[enum.Enum]) -> object:
    try:
        return kind(value)
    except ValueError:
        return value


def _is_id(value: object) -> bool:
    return type(value) in (int, str)


def _is_message(data: object) -> bool:
    if not (isinstance(data, dict) and data.get("jsonrpc") == Protocol.VERSION):
        return False
    if "method" in data:
        return isinstance(data["method"], str) and ("id" not in data or _is_id(data["id"]))
    return "id" in data


def is_broken_json(error: BaseException | None) -> bool:
    """Return whether an error that ended the reading of a message came from parsing it."""
    return isinstance(error, ValueError | RecursionError)


# The editor has had its answer, and a traceback would look like a fault of ours.
logging.getLogger("pygls.server").addFilter(
    lambda record: not (record.exc_info and is_broken_json(record.exc_info[1]))
)
