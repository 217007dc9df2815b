"""The blocks of a page that Sphinx highlights, each with its language."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from doc_lsp.page.context import PageFile
from doc_lsp.page.excerpts import CODE_BLOCKS
from doc_lsp.page.page import Page
from doc_lsp.page.reading_order import in_reading_order, is_always_shown, is_followed
from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.nodes import Directive, LiteralBlock
from doc_lsp.text import Word

_WITH_CONTENT = (*CODE_BLOCKS, "code")
_LANGUAGE_OPTIONS = {"literalinclude": "language", "include": "code", "role": "language"}
_MAY_SET_LANGUAGE = re.compile(r"(?:highlight|include) ?::")


@dataclass(frozen=True, slots=True)
class CodeSample:
    file: PageFile
    node: Directive | LiteralBlock
    language: str
    is_forced: bool


class _Setting(NamedTuple):
    language: str
    """Empty if we cannot tell."""
    is_forced: bool = False


def named_language(directive: Directive) -> Word | None:
    """Return the language that a directive names, for its own text or for that of others."""
    if directive.kind in (*_WITH_CONTENT, "highlight"):
        words = directive.arguments
    elif (option := directive.option(_LANGUAGE_OPTIONS.get(directive.kind, ""))) and not directive.option(
        "diff"
    ):
        words = [word for word in option.lines if word.text]
    else:
        return None
    return words[0] if len(words) == 1 and len(words[0].text.split()) == 1 else None


def code_samples(page: Page) -> Iterator[CodeSample]:
    """Yield the samples whose language we can tell, in the order in which Sphinx reads them."""
    conf = page.project.conf
    is_set = isinstance(conf.rst_prolog, str) and not _MAY_SET_LANGUAGE.search(conf.rst_prolog)
    language = conf.highlight_language if is_set and not page.is_fragment else ""
    setting = _Setting(language if isinstance(language, str) else "")
    for file, node in in_reading_order(page, _code_in):
        if isinstance(node, LiteralBlock):
            own = _Setting(node.language.text) if node.language else setting
        elif node.kind == "highlight":
            word = named_language(node) if is_always_shown(node) else None
            setting = _Setting(word.text if word else "", node.option("force") is not None)
            continue
        elif is_followed(node):
            setting = _Setting("")
            continue
        else:
            own = _setting_of(node, setting)
        if own.language and is_always_shown(node):
            yield CodeSample(file, node, *own)


def _setting_of(directive: Directive, outer: _Setting) -> _Setting:
    is_forced = directive.option("force") is not None
    if directive.kind in (*_WITH_CONTENT, "literalinclude") and (word := named_language(directive)):
        return _Setting(word.text, is_forced)
    if directive.kind in _WITH_CONTENT and not directive.arguments:
        return _Setting(outer.language, is_forced)
    return outer if directive.kind == "literalinclude" and not directive.option("language") else _Setting("")


def _code_in(markup: Markup) -> Iterator[tuple[int, Directive | LiteralBlock]]:
    yield from ((block.lines[0].word.line, block) for block in markup.literal_blocks)
    yield from ((d.marker.line, d) for d in markup.directives if not is_followed(d))
