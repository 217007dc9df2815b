"""The labels in Python source whose docstrings or comments become a page."""

import re
from collections.abc import Iterator
from pathlib import Path

from doc_lsp.symbols import Location
from doc_lsp.syntax.nodes import normal_name
from doc_lsp.targets import LABEL, Target
from doc_lsp.text import Word, split_lines

_MAX_LINE = 2_000
_LABEL = re.compile(r"""[# ]*(?:r?"{3}|r?'{3})?(?:\.\. _`?([^`]+?)`?:|:name: +(.*\S))\s*""")


def labels(path: Path, text: str, document: str = "") -> Iterator[Target]:
    for row, line in enumerate(split_lines(text) if ".. _" in text or ":name:" in text else ()):
        if len(line) < _MAX_LINE and (match := _LABEL.fullmatch(line)):
            word = Word(line, row, 0).last_group(match)
            yield Target(LABEL, normal_name(word.text), document, Location(path, word.span), certain=False)
