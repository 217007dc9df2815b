"""Pygments as a judge of code. Import this only when there is something to lex."""

import contextlib
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from pygments import lexers
from pygments.lexer import Lexer
from pygments.token import Error
from pygments.util import ClassNotFound

from doc_lsp.cancellation import checkpoint


class Rejection(NamedTuple):
    """The first token that a lexer has no rule for."""

    row: int
    column: int
    text: str


@contextlib.contextmanager
def _without_plugins() -> Iterator[None]:
    """Keep Pygments from importing plugins, which may be the project's code, in search of a language."""
    # Pygments replaces its module with a copy, so the functions look their names up in another dictionary.
    names = lexers.get_lexer_by_name.__globals__
    finder, names["find_plugin_lexers"] = names["find_plugin_lexers"], tuple
    try:
        yield
    finally:
        names["find_plugin_lexers"] = finder


@cache
def _lexer(language: str) -> Lexer | None:
    try:
        return lexers.get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None


def rejection(language: str, code: str) -> Rejection | None:
    with _without_plugins():
        lexer, done = _lexer(language), 0
        try:
            for kind, text in lexer.get_tokens(code) if lexer else ():
                checkpoint()
                if kind is Error:
                    return Rejection(code.count("\n", 0, done), done - code.rfind("\n", 0, done) - 1, text)
                done += len(text)
        except RecursionError:
            pass
    return None
