"""The targets in reStructuredText that code puts together, for a directive or a docstring to hold."""

import re
from collections.abc import Iterator

from doc_lsp.syntax.specs.content import PYTHON_OBJECTS
from doc_lsp.targets import LABEL, PYTHON, TERM, Doubt

# Markup counts where a string starts with it, or where it has a gap to fill. Any other is an example.
_MARKUP = re.compile(
    r"""(?P<quote>["'](?:\\n|\s|\{\w*\}){0,20})?\.\. """
    r"(?:_`?(?P<label>[\w.-]*+)(?![^:\n]{0,100}: +[\w{%])|(?:py:|std:)?(?P<kind>\w++)::[ ]*+)(?P<gap>[{%$])?"
)
_NAMESPACES = {
    **dict.fromkeys((*PYTHON_OBJECTS, "module"), PYTHON),
    "glossary": TERM,
    "envvar": "std:envvar",
    "confval": "std:confval",
}


def snippet_doubts(source: str, reason: str) -> Iterator[Doubt]:
    for match in _MARKUP.finditer(source) if ".. " in source else ():
        kind = match["kind"]
        if not (match["quote"] or match["gap"]):
            continue
        if kind is None:
            yield Doubt(LABEL, reason, match["label"].lower())
        elif kind in _NAMESPACES:
            yield Doubt(_NAMESPACES[kind], reason)
        elif kind.startswith("auto"):
            yield Doubt(PYTHON, reason, if_exists=True)
