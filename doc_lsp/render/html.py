"""A fragment of HTML as Markdown. Only its text and layout survive: no link, image or tag gets through."""

import contextlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from html.parser import HTMLParser
from itertools import groupby

from doc_lsp.render.escaping import code_block, code_span, escape, paragraph

_MAX_DEPTH = 40
_EMPTY = frozenset("area base br col embed hr img input link meta source track wbr".split())
_HIDDEN = frozenset("button head iframe noscript object script style svg template".split())
_HEADINGS = frozenset("h1 h2 h3 h4 h5 h6 dt caption".split())
_BLOCKS = _HEADINGS | frozenset("blockquote dd div dl hr li ol p pre section table tr ul".split())
_CODE = "`"
_STYLES = {"code": _CODE, "tt": _CODE, "kbd": _CODE, "b": "**", "strong": "**", "i": "*", "em": "*"}
# Authors leave these open, so each ends where one of its siblings starts.
_ENDS = {
    "li": ("li",),
    "dt": ("dt", "dd"),
    "dd": ("dt", "dd"),
    "td": ("td", "th"),
    "th": ("td", "th"),
    "tr": ("td", "th", "tr"),
}


@dataclass(slots=True)
class Element:
    tag: str
    classes: list[str] = field(default_factory=list)
    children: "list[Node]" = field(default_factory=list)


Node = Element | str


class _Builder(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open = [Element("")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        ended = (*_ENDS.get(tag, ()), "p") if tag in _BLOCKS or tag in _ENDS else ()
        while self.open[-1].tag in ended:
            self.open.pop()
        element = Element(tag, (dict(attrs).get("class") or "").split())
        self.open[-1].children.append(element)
        if tag not in _EMPTY and len(self.open) < _MAX_DEPTH:
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        for depth in range(len(self.open) - 1, 0, -1):
            if self.open[depth].tag == tag:
                del self.open[depth:]
                return

    def handle_data(self, data: str) -> None:
        self.open[-1].children.append(data.replace("\u200b", "").replace("\xa0", " "))


def parse_html(html: str) -> list[Node]:
    builder = _Builder()
    # The parser asserts on a malformed `<![`, and cannot convert a reference of thousands of digits.
    # It is not closed, because closing takes quadratic time on unfinished tags; the last tag flushes it.
    with contextlib.suppress(AssertionError, ValueError):
        builder.feed(f"{html}</html>")
    return builder.open[0].children


def text_of(nodes: Iterable[Node]) -> str:
    """Return the text with its own white space."""
    return "".join(text for _, text in _runs(nodes, ""))


def _runs(nodes: Iterable[Node], style: str) -> Iterator[tuple[str, str]]:
    """Yield pieces of text, each with the one style that it gets. Code beats emphasis."""
    for node in nodes:
        if isinstance(node, str):
            yield style, node
        elif node.tag not in _HIDDEN:
            yield from _runs(node.children, style if style == _CODE else _STYLES.get(node.tag, style))
            if node.tag in _BLOCKS or node.tag in ("br", "td", "th"):
                yield style, "\n"


def _has_blocks(element: Element) -> bool:
    inner = (child for child in element.children if isinstance(child, Element))
    return element.tag in _BLOCKS or any(map(_has_blocks, inner))


def to_text(nodes: Iterable[Node], markdown: bool) -> str:
    return "\n\n".join(_Writer(markdown).blocks(nodes))


@dataclass(frozen=True, slots=True)
class _Writer:
    markdown: bool

    def blocks(self, nodes: Iterable[Node]) -> list[str]:
        blocks: list[str] = []
        inline: list[Node] = []
        for node in nodes:
            if isinstance(node, Element) and node.tag not in _HIDDEN and _has_blocks(node):
                blocks += [self._line(inline), *self._block(node)]
                inline = []
            else:
                inline.append(node)
        return [block for block in (*blocks, self._line(inline)) if block]

    def _block(self, element: Element) -> list[str]:
        if element.tag == "pre":
            code = "\n".join(text_of(element.children).splitlines()).strip("\n").rstrip()
            return [code_block(code) if self.markdown and code else code]
        if element.tag in _HEADINGS:
            return [self._line(element.children, "**")]
        if element.tag in ("ul", "ol"):
            items = (self.blocks([child]) for child in element.children)
            marker = "1. " if element.tag == "ol" else "- "
            return ["\n".join(_item(marker, blocks) for blocks in items if blocks)]
        if element.tag == "dd":
            blocks = self.blocks(element.children)
            # Newer JDKs put a list inside, where older ones have one `dd` for each item.
            is_list = any(isinstance(child, Element) and child.tag == "ul" for child in element.children)
            return blocks if is_list and len(blocks) == 1 else [_item("- ", blocks)]
        if element.tag == "tr":
            # Cells hold lists and paragraphs, which a Markdown table cannot.
            cells = (self._line([cell]) for cell in element.children)
            return [_item("- ", [" — ".join(filter(None, cells))])]
        return self.blocks(element.children)

    def _line(self, nodes: Iterable[Node], style: str = "") -> str:
        if not self.markdown:
            return " ".join(text_of(nodes).split())
        # Neighbouring code spans must be one, or their backquotes would run together.
        runs = groupby((run for run in _runs(nodes, style) if run[1]), key=lambda run: run[0])
        pieces = (_styled(mark, "".join(text for _, text in same)) for mark, same in runs)
        return paragraph(" ".join("".join(pieces).split()))


def _styled(mark: str, text: str) -> str:
    core = " ".join(text.split())
    if not core:
        return " "
    styled = code_span(core) if mark == _CODE else f"{mark}{escape(core)}{mark}"
    return f"{' ' if text[0].isspace() else ''}{styled}{' ' if text[-1].isspace() else ''}"


def _item(marker: str, blocks: list[str]) -> str:
    text = "\n\n".join(blocks)
    return marker + re.sub(r"\n(?=.)", "\n" + " " * len(marker), text) if text else ""
