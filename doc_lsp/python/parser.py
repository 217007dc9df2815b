"""Parsing source that our interpreter may reject, because it is half-typed or written for a newer Python."""

import ast
import re
import sys
import warnings
from enum import Enum, auto

from doc_lsp.python.newer_syntax import Rewriting, spelt_out
from doc_lsp.python.recovery import as_partial, confine_losses, drop_statement

_MAX_REPAIRS = 40
_OWN = sys.version_info[:2]
_MERGES = re.compile(r"\{(?:\s|#[^\n]*+)*+\*\*")


class Fidelity(Enum):
    EXACT = auto()
    WITHOUT_BODIES = auto()
    """What some functions do and return is unknown."""
    PARTIAL = auto()
    """The module or a class has lost statements. `is_partial` tells which."""


def parse(text: str) -> tuple[ast.Module, Fidelity]:
    """Return a tree with the text's own line numbers, holding every statement that could be saved."""
    if isinstance(tree := _try(text), ast.Module):
        return tree, Fidelity.EXACT
    rewriting = Rewriting(text)
    if isinstance(tree := _try(rewriting.text), ast.Module):
        return rewriting.restore(tree), Fidelity.EXACT
    before, lines = rewriting.text.split("\n"), rewriting.text.split("\n")
    for _ in range(_MAX_REPAIRS):
        if not isinstance(tree, SyntaxError) or not drop_statement(lines, tree):
            break
        if isinstance(tree := _try("\n".join(lines)), ast.Module):
            is_confined = confine_losses(rewriting.restore(tree), before, lines)
            return tree, Fidelity.WITHOUT_BODIES if is_confined else Fidelity.PARTIAL
    return as_partial(ast.Module([], [])), Fidelity.PARTIAL


def parse_whole(text: str) -> ast.Module | None:
    """Return the tree of a text that some Python would take as it stands."""
    if isinstance(tree := _try(text), ast.Module):
        return tree
    rewriting = Rewriting(text)
    return rewriting.restore(tree) if isinstance(tree := _try(rewriting.text), ast.Module) else None


def syntax_error(text: str, version: tuple[int, int]) -> SyntaxError | None:
    """Return what a version of Python would find wrong. An older one than ours may find more."""
    error = _try(text, min(version, _OWN))
    if isinstance(error, SyntaxError) and version > _OWN:
        error = _try(Rewriting(text, version).text)
    return error if isinstance(error, SyntaxError) else None


def _try(text: str, version: tuple[int, int] = _OWN) -> ast.Module | SyntaxError | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, feature_version=version)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return None
    for node in ast.walk(tree) if _OWN >= (3, 15) and _MERGES.search(text) else ():
        if isinstance(node, ast.DictComp) and node.value is None:
            spelt_out(node)
    return tree
