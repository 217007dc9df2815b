"""Parsing source that our interpreter rejects, because it is half-typed or written for a newer Python."""

import ast
import re
import warnings
from enum import Enum, auto

from doc_lsp.text import indent_of

_MAX_REPAIRS = 40
_HEADER = re.compile(r"(\s*)(?:async\s+)?(def|class)\s+(\w+)")
_TYPE_PARAMETERS = re.compile(r"^[ \t]*(?:async +)?(?:def|class) +\w+ *\[", re.MULTILINE)
_TYPE_ALIAS = re.compile(r"^([ \t]*)type +(\w+)(?= *[=\[])", re.MULTILINE)
_CONTINUATION = (")", "]", "}", "#")


class Fidelity(Enum):
    EXACT = auto()
    WITHOUT_TYPE_PARAMETERS = auto()
    PARTIAL = auto()
    """Statements were dropped, so any name may be among them."""


def parse(text: str) -> tuple[ast.Module, Fidelity]:
    """Return a tree with the text's own line numbers, holding every statement that could be saved."""
    if isinstance(tree := _try(text), ast.Module):
        return tree, Fidelity.EXACT
    text = _without_type_parameters(text)
    if isinstance(tree := _try(text), ast.Module):
        return tree, Fidelity.WITHOUT_TYPE_PARAMETERS
    lines = text.split("\n")
    for _ in range(_MAX_REPAIRS):
        if tree is None or not _drop_statement(lines, min(tree, len(lines)) - 1):
            break
        if isinstance(tree := _try("\n".join(lines)), ast.Module):
            return tree, Fidelity.PARTIAL
    return ast.Module([], []), Fidelity.PARTIAL


def parse_whole(text: str) -> ast.Module | None:
    """Return the tree of a text that parses as it stands."""
    return tree if isinstance(tree := _try(text), ast.Module) else None


def _try(text: str) -> ast.Module | int | None:
    """Return the tree, or the line of the error."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError as error:
        opener = re.search(r"^expected an indented block.* on line (\d+)", error.msg)
        return int(opener[1]) if opener else error.lineno
    except (ValueError, RecursionError, MemoryError):
        return None


def _without_type_parameters(text: str) -> str:
    """Return PEP 695 syntax as older Python, with every line where it was."""
    pieces, done = [], 0
    for header in _TYPE_PARAMETERS.finditer(text):
        if header.start() < done:
            continue
        depth, end = 1, header.end()
        while depth and end < len(text):
            depth += {"[": 1, "]": -1}.get(text[end], 0)
            end += 1
        pieces += [text[done : header.end() - 1], "\\\n" * text.count("\n", header.end(), end)]
        done = end
    return _TYPE_ALIAS.sub(r"\1\2 = _(); _()._", "".join(pieces) + text[done:])


def _drop_statement(lines: list[str], at: int) -> bool:
    """Reduce the statement at a line to its bare header, or to nothing. False if nothing is left to try."""
    while at >= 0 and not lines[at].strip():
        at -= 1
    if at < 0:
        return False
    margin, header = lines[at][: indent_of(lines[at])], _HEADER.match(lines[at])
    if (
        header
        and header[2] == "class"
        and lines[at] != f"{header[0]}(_()):"
        and not lines[at].endswith("...")
    ):
        lines[at] = f"{header[0]}(_()):"
        return True
    end = at + 1
    while end < len(lines) and (
        not lines[end].strip()
        or indent_of(lines[end]) > len(margin)
        or lines[end].lstrip().startswith(_CONTINUATION)
    ):
        end += 1
    bare = f"{header[0]}(*_): ..." if header else f"{margin}pass"
    replacement = "" if lines[at] in (bare, f"{margin}pass") else bare
    lines[at:end] = [replacement] + [""] * (end - at - 1)
    return True
