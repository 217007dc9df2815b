"""The Python objects that the directives of sphinx-click and sphinx-argparse import."""

import re

from doc_lsp.config.conf import Config
from doc_lsp.syntax.nodes import Directive
from doc_lsp.text import Word

_MODULE = r"\w+(?:\.\w+)*"


def read(conf: Config, directive: Directive) -> tuple[Word, Word] | None:
    """Return where a directive names a module and an object in it, if it does so in the proper form."""
    if directive.kind == "click" and conf.lists_extension("sphinx_click"):
        return _split(directive.argument, ":")
    if directive.kind != "argparse" or not conf.lists_extension("sphinxarg") or directive.option("filename"):
        return None
    module, function, both = (
        o.lines[0] if o else None for o in map(directive.option, ("module", "func", "ref"))
    )
    if module and function:
        return (
            (module, function)
            if re.fullmatch(_MODULE, module.text) and function.text.isidentifier()
            else None
        )
    return _split(both, r"\.")


def _split(word: Word | None, separator: str) -> tuple[Word, Word] | None:
    match = word and re.fullmatch(rf"({_MODULE}){separator}(\w+)", word.text)
    return (word.group(match, 1), word.group(match, 2)) if word and match else None
