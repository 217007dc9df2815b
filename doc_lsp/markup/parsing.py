"""docutils, set up to parse one docstring: no files, no network, no messages, and any role."""

import re
from functools import cache
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser, states

_TITLED = re.compile(r"(.+?)\s*<[^<>]+>$", re.DOTALL)
_PROSE_ROLES = frozenset({"ref", "doc", "term", "abbr", "sub", "sup", "dfn", "guilabel", "cite", "numref"})


def _role(raw: str, text: str, role: str, line: int) -> tuple[list[nodes.Node], list[nodes.system_message]]:
    text, name = utils.unescape(text, restore_backslashes=role == "math"), role.rpartition(":")[2].lower()
    if name != "math":
        if titled := _TITLED.match(text):
            text = titled[1]
        elif text.startswith("~"):
            text = text[1:].rpartition(".")[2]
        text = text.lstrip("!.") or text
    if name in ("pep", "rfc"):
        return [nodes.Text(f"{name.upper()} {text}")], []
    return [nodes.emphasis(raw, text) if name in _PROSE_ROLES else nodes.literal(raw, text)], []


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.syntax_highlight = "none"
    return settings


def parse(text: str) -> nodes.document:
    # Answering for every role here keeps us clear of docutils' global registry of roles.
    inliner: Any = states.Inliner()
    inliner.interpreted = _role
    document = utils.new_document("docstring", _settings())
    Parser(inliner=inliner).parse(text, document)
    return document
