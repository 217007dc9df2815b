"""The inline markup of one run of MyST text, by offsets. It is remembered, so an edit reads only its own."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token as MarkdownToken

from doc_lsp.syntax.myst_nodes import LinkForm
from doc_lsp.syntax.tokens import Inline, Token, title_end

Offsets = tuple[int, int]

_ID = re.compile(r"[{\s]#([^\s{}]+)|\bid=\"?([^\s{}\"]+)")
_IMAGE_SOURCE = re.compile(r"""<img\s(?:[^<>]*?\s)?src=(?:"([^"<>\n]*)"|'([^'<>\n]*)')[^<>]*>\s*""")


class InlineLink(NamedTuple):
    destination: Offsets
    value: str
    form: LinkForm
    is_image: bool
    titled: bool = True
    is_external: bool = False
    label: str = ""
    """That of its definition, which then has the destination."""


@dataclass(slots=True)
class InlineMarkup:
    tokens: list[Token] = field(default_factory=list)
    links: list[InlineLink] = field(default_factory=list)
    ids: list[Offsets] = field(default_factory=list)
    footnotes: list[Offsets] = field(default_factory=list)
    expressions: list[Offsets] = field(default_factory=list)
    strikethroughs: list[Offsets] = field(default_factory=list)
    text: str = ""
    """As a reader sees it."""
    slug_text: str = ""


@lru_cache(maxsize=20_000)
def read_inline(md: MarkdownIt, definitions: frozenset[str], text: str) -> InlineMarkup:
    """Read a text in which the links of some labels are defined. The result is shared."""
    tokens: list[MarkdownToken] = []
    md.inline.parse(text, md, {"references": _definitions(definitions)}, tokens)
    found, shown = InlineMarkup(), []
    for token, following in zip(tokens, [*tokens[1:], None], strict=False):
        shown.append(_shown(token))
        if braces := token.meta.get("attributes"):
            found.ids += ids_in(text, *braces)
        if "offsets" in token.meta:
            _add(found, md, text, token, following)
    found.text = " ".join("".join(shown).split())
    found.slug_text = "".join(t.content for t in tokens if t.type in ("text", "text_special", "code_inline"))
    return found


@lru_cache(maxsize=100)
def _definitions(labels: frozenset[str]) -> dict[str, dict[str, str]]:
    """Return markdown-it's table of definitions, whose destinations do not matter here."""
    return {label: {"href": "", "title": ""} for label in labels}


def _add(
    found: InlineMarkup, md: MarkdownIt, text: str, token: MarkdownToken, following: MarkdownToken | None
) -> None:
    whole = start, end = token.meta["offsets"]
    match token.type:
        case "myst_role":
            opening = start + len(token.meta["name"]) + 2
            ticks = (end - opening - len(token.content)) // 2
            content = opening + ticks, end - ticks
            found.tokens.append(Token(Inline.INTERPRETED, whole, content, (start + 1, opening - 1)))
        case "code_inline":
            content = start + len(token.markup), end - len(token.markup)
            found.tokens.append(Token(Inline.LITERAL, whole, content))
        case "link_open" | "image":
            found.links.append(_link(md, token, following))
        case "html_inline":
            found.links += html_images(text, start, end)
        case "span_open":
            found.ids += ids_in(text, text.rfind("]{", start, end), end)
        case "footnote_ref":
            found.footnotes.append((start + 2, end - 1))
        case "substitution_inline":
            found.expressions.append((start + 2, end - 2))
        case "s_open":
            found.strikethroughs.append(whole)


def _link(md: MarkdownIt, token: MarkdownToken, following: MarkdownToken | None) -> InlineLink:
    is_image, (start, end) = token.type == "image", token.meta["offsets"]
    value = md.normalizeLinkText(str(token.attrs.get("src" if is_image else "href", "")))
    is_external = "external" in str(token.attrs.get("class", "")).split()
    if token.info == "auto":
        return InlineLink((start + 1, end - 1), value, LinkForm.AUTOLINK, False, False, is_external)
    titled = following is not None and following.type != "link_close"
    destination, label = token.meta.get("destination", (start, end)), token.meta.get("label", "")
    return InlineLink(destination, value, LinkForm.INLINE, is_image, titled, is_external, label)


def _shown(token: MarkdownToken) -> str:
    if token.type == "myst_role":
        text = token.content
        if bracket := title_end(text):
            return text[:bracket].rstrip()
        return text.rpartition(".")[2].lstrip("~") if text.startswith("~") else text.removeprefix("!")
    if token.type in ("softbreak", "hardbreak"):
        return " "
    return "" if token.type in ("image", "html_inline") else token.content


def ids_in(text: str, start: int, end: int) -> list[Offsets]:
    """Return the id that a list of attributes gives, if any. Of several, the last counts."""
    return [match.span(match.lastindex or 0) for match in _ID.finditer(text, start, end)][-1:]


def html_images(text: str, start: int, end: int) -> Iterator[InlineLink]:
    """Yield the images of HTML that is nothing but `img` elements."""
    found = []
    while match := _IMAGE_SOURCE.match(text, start, end):
        group, start = match.lastindex or 0, match.end()
        found.append(InlineLink(match.span(group), match[group], LinkForm.HTML, is_image=True))
    yield from found if start == end else ()
