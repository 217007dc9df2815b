"""The descriptions that napoleon makes of a docstring's sections Attributes and Methods."""

import re
from collections.abc import Iterator
from dataclasses import replace

from doc_lsp.config.conf import Config
from doc_lsp.syntax.napoleon.convert import convert
from doc_lsp.syntax.napoleon.settings import NapoleonSettings
from doc_lsp.syntax.rst.scanner import scan
from doc_lsp.syntax.signatures import read_signatures
from doc_lsp.text import Edit, split_lines

_KINDS = {"attribute": "attributes", "method": "methods"}
_POSSIBLE_TITLE = re.compile(r"^(\w[\w ]*+)(?::$|\n--)", re.MULTILINE)


def directives(conf: Config, docstring: str) -> Iterator[str]:
    """Yield a directive for each object that a section describes. Unknown settings are taken to allow it."""
    settings = _settings(conf, docstring)
    titles = (title for title, kind in settings.kinds.items() if kind in _KINDS.values())
    if not any(map(docstring.lower().__contains__, titles)):
        return
    text = convert(split_lines(docstring), settings, "class")
    for directive in scan(text.text).directives:
        # Only a directive that the author wrote can be edited, and that one is found without us.
        if directive.kind in _KINDS and text.source_edit(Edit(directive.marker.span, "")) is None:
            yield from (
                f"\n\n.. {directive.kind}:: {each.name.text}\n" for each in read_signatures(directive)
            )


def _settings(conf: Config, docstring: str) -> NapoleonSettings:
    settings = NapoleonSettings(
        google_docstring=conf.napoleon_google_docstring is not False,
        numpy_docstring=conf.napoleon_numpy_docstring is not False,
        use_ivar=conf.napoleon_use_ivar is True,
        custom_sections=conf.napoleon_custom_sections.known,
    )
    if conf.napoleon_custom_sections.complete:
        return settings
    others = (title for title in _POSSIBLE_TITLE.findall(docstring) if title.lower() not in settings.kinds)
    return replace(
        settings, custom_sections=(*settings.custom_sections, *((t, "attributes") for t in others))
    )
