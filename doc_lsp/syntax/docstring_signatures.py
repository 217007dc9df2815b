"""The signatures at the top of a docstring, which autodoc takes for those of the object."""

import re
from collections.abc import Sequence
from itertools import takewhile

from doc_lsp.text import Word


def signature_rows(lines: Sequence[Word], *names: str) -> int:
    """Return how many lines are signatures under one of the object's names."""
    # Compiling a pattern for each object costs more than all the rest.
    if not lines or not any(name in lines[0].text for name in names):
        return 0
    name = "|".join(map(re.escape, names))
    signature = re.compile(rf"(?:[\w.]+::)?(?:[\w.]+\.)?(?:{name})\s*(?:\[.*?\])?(?:\(.*\)(?:\s*->.*)?)?")
    return len(list(takewhile(lambda line: signature.fullmatch(line.text.rstrip("\\").rstrip()), lines)))
