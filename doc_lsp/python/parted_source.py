"""The text of a Python file, parted into its docstrings and the code around them."""

from functools import lru_cache
from typing import NamedTuple

from doc_lsp.python.docstrings import Docstring, find_docstrings


class PartedSource(NamedTuple):
    docstrings: tuple[Docstring, ...]
    code: tuple[str, ...]
    """The text before, between and after the docstrings, with their quotes."""


@lru_cache(maxsize=4)
def parted(text: str) -> PartedSource:
    docstrings = tuple(sorted(find_docstrings(text), key=lambda docstring: docstring.start))
    starts, ends = [0, *(each.end for each in docstrings)], [*(each.start for each in docstrings), len(text)]
    return PartedSource(docstrings, tuple(text[start:end] for start, end in zip(starts, ends, strict=True)))
