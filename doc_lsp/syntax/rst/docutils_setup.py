"""docutils, set up to read no file, print nothing, and leave its global registry of roles alone."""

from collections.abc import Callable
from functools import cache
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser, states


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.syntax_highlight = "none"
    return settings


def new_document() -> nodes.document:
    return utils.new_document("", _settings())


def new_inliner(node_of: Callable[[str, str], nodes.Node]) -> Any:
    """Return a parser of inline markup that asks `node_of` for every role, with its name and its text."""
    inliner: Any = states.Inliner()
    inliner.init_customizations(_settings())
    inliner.interpreted = lambda raw, text, role, line: ([node_of(role, text)], [])
    return inliner
