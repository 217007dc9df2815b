"""The descriptions that napoleon makes of a docstring's sections Attributes and Methods."""

import re
from collections.abc import Iterator

from doc_lsp.config.conf import Config
from doc_lsp.syntax.docstring_sections import docstring_lines, read_sections

_KINDS = {"methods": "method", "attributes": "attribute"}


def directives(conf: Config, docstring: str) -> Iterator[str]:
    lines = docstring_lines(docstring) if re.search("(?i)methods|attributes", docstring) else []
    sections = list(read_sections(lines))
    # Napoleon also sees a Google section in the middle of a NumPy one, such as an example's output.
    inner = [s for outer in sections if outer.is_numpy for s in read_sections(outer.body)]
    for section in (*sections, *inner):
        kind, start = _KINDS.get(section.title.lower()), section.rows.start
        is_read = conf.napoleon_numpy_docstring if section.is_numpy else conf.napoleon_google_docstring
        if kind is None or is_read is False or (kind == "attribute" and conf.napoleon_use_ivar is True):
            continue
        heads = (re.match(r"(\w+) *(?:[:(]|$)", item.lines[0].text) for item in section.items)
        # Without a blank line before it, the first directive is mere text.
        lost = section in inner or (not section.is_numpy and start > 0 and bool(lines[start - 1].text))
        yield from [f"\n\n.. py:{kind}:: {head[1]}\n" for head in heads if head][lost:]
