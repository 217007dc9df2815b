"""The default domain, in which a name without a prefix is looked up first."""

import re
from bisect import bisect_right

from doc_lsp.project.page import Page
from doc_lsp.project.references import Part
from doc_lsp.text import Position, Word

DOMAINS = ("py", "c", "cpp", "js", "rst", "math")
_SETTING = re.compile(r"\.\. +default-domain:: +(\S+)")


class DefaultDomains:
    def __init__(self, page: Page) -> None:
        conf = page.project.conf
        self._set = {part: _settings(part) for part in page.parts}
        primary = conf.value("primary_domain", "py")
        first = [*_SETTING.findall(conf.prolog or "")[-1:]] or [primary or "std"]
        is_known = (
            isinstance(first[0], str) and conf.prolog is not None and (page.is_python or not page.is_fragment)
        )
        self._first = first if is_known else [*filter(lambda name: isinstance(name, str), first), *DOMAINS]

    def at(self, part: Part, position: Position) -> list[str]:
        """The likeliest first. There are several if an include or an includer may have changed it."""
        words = self._set[part]
        count = bisect_right(words, position, key=lambda word: word.span.start)
        elsewhere = (word.text for other, words in self._set.items() if other is not part for word in words)
        return [name.lower() for name in (*([words[count - 1].text] if count else self._first), *elsewhere)]


def _settings(part: Part) -> list[Word]:
    directives = part.markup.directives
    return [word for d in directives if d.kind == "default-domain" and (word := d.argument)]


def default_domain(page: Page, position: Position) -> str:
    return DefaultDomains(page).at(page.own, position)[0]
