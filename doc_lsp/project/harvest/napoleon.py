"""The descriptions that napoleon makes of a docstring's sections Attributes and Methods."""

import re
from collections.abc import Iterator

from doc_lsp.sources.sphinx_conf import Config

_NUMPY_HEADING = re.compile(r"^(\w.*)\n[-=]{3,} *$", re.MULTILINE)
_GOOGLE_SECTION = re.compile(r"^(\w+): *\n((?: +\S.*\n| *\n)+)", re.MULTILINE)


def directives(conf: Config, docstring: str) -> Iterator[str]:
    kinds = {"methods": "method"}
    if conf.napoleon_use_ivar is not True:
        kinds["attributes"] = "attribute"
    for heading, body, lost in _sections(conf, f"{docstring}\n"):
        if kind := kinds.get(heading.strip().lower()):
            body = body.lstrip("\n")
            margin = " " * (len(body) - len(body.lstrip(" ")))
            names = re.findall(rf"^{margin}(\w+) *(?:[:(]|$)", body, re.MULTILINE)
            yield from (f"\n\n.. py:{kind}:: {name}\n" for name in names[lost:])


def _sections(conf: Config, text: str) -> Iterator[tuple[str, str, int]]:
    """Each heading and body, and how many of its first items come to nothing."""
    if conf.napoleon_numpy_docstring is not False:
        pieces = _NUMPY_HEADING.split(text)
        yield from ((heading, body, 0) for heading, body in zip(pieces[1::2], pieces[2::2], strict=True))
    for section in _GOOGLE_SECTION.finditer(text) if conf.napoleon_google_docstring is not False else ():
        # Without a blank line before it, as in an example's output, the first directive is mere text.
        start = section.start()
        yield section[1], section[2], int(start > 0 and text[start - 2 : start] != "\n\n")
