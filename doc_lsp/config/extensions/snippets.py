"""The targets in markup that code puts together, for a directive, a page or a docstring to hold."""

import re
from collections.abc import Iterator

from doc_lsp.syntax.specs.content import PYTHON_OBJECTS
from doc_lsp.targets import (
    ANY,
    EQUATION,
    LABEL,
    LISTING,
    OPTION,
    PYTHON,
    SUBSTITUTION,
    TERM,
    Basis,
    Doubt,
)

_GAP = re.compile(r"\{\{.*?\}\}|\{[^{}]*\}|%(?:\(\w+\))?[sdr]|\$\{?\w+\}?|[\"'].*")
_MARKUP = re.compile(
    r"\.\. +_(?:`(?P<quoted>[^`\n]{0,200})|(?P<label>[^:\n]{0,200}+))(?!`?: +[\w{%*])(?P<colon>`?:)?"
    r"|\.\. +\|(?P<substitution>[^|\n]{1,200})\|"
    r"|^[ \t]*\((?P<myst>[^\s()]{1,200})\)=|:name: +(?P<name>.{1,200})"
    r"|(?:\.\. +|[`:]{3}\{)(?:py:|std:)?(?P<kind>[\w*{}%]++)(?:::|(?<=\}))",
    re.MULTILINE,
)
_NAMESPACES = {
    **dict.fromkeys((*PYTHON_OBJECTS, "module"), PYTHON),
    **dict.fromkeys(("option", "cmdoption"), OPTION),
    "glossary": TERM,
    "envvar": "std:envvar",
    "confval": "std:confval",
    "toctree": LISTING,
}


def snippet_doubts(text: str, reason: str) -> Iterator[Doubt]:
    """Yield the doubts about a text that has gaps for code to fill, as a format string or a template does."""
    for match in _MARKUP.finditer(text):
        kind = (match["kind"] or "").removesuffix("}")
        if match["substitution"]:
            name = _GAP.sub(ANY, match["substitution"].lower())
            basis = Basis.COMPUTED if ANY in name else Basis.NAMED
            yield Doubt(SUBSTITUTION, reason, pattern=f"{ANY}|{name}", basis=basis)
        elif not kind:
            name = match["quoted"] or match["label"] or match["myst"] or match["name"] or ""
            is_cut = match[0].startswith("..") and not match["colon"]
            pattern = _GAP.sub(ANY, " ".join(name.lower().split())) + (ANY if is_cut else "")
            yield Doubt.matching(LABEL, reason, pattern)
        elif kind in _NAMESPACES:
            yield Doubt(_NAMESPACES[kind], reason, basis=Basis.COMPUTED)
        elif kind == "math" and ":label:" in text:
            yield Doubt(EQUATION, reason, basis=Basis.COMPUTED)
        elif kind.startswith("auto"):
            yield Doubt(PYTHON, reason, if_exists=True)
            yield from [Doubt(LISTING, reason)] if ":toctree:" in text else ()
