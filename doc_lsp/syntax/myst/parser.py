"""markdown-it, set up as myst-parser sets it up, and made to tell where inline markup stands."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.attrs import attrs_block_plugin, attrs_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.field_list import fieldlist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin
from mdit_py_plugins.myst_role import myst_role_plugin
from mdit_py_plugins.substitution import substitution_plugin

from doc_lsp.syntax.myst_settings import EXTENSIONS, MystSettings

_Rule = Callable[[StateInline, bool], bool]

_PLUGINS: dict[str, Callable[..., None]] = {
    "amsmath": amsmath_plugin,
    "attrs_block": attrs_block_plugin,
    "colon_fence": colon_fence_plugin,
    "deflist": deflist_plugin,
    "fieldlist": fieldlist_plugin,
}
# How the markup of each rule starts. Without the bound, repeated `[^` takes quadratic time.
_OPENERS = {
    "myst_role": r"\{",
    "backticks": "`",
    "link": r"\[",
    "image": "!",
    "autolink": "<",
    "html_inline": "<",
    "footnote_ref": r"\[\^[^ \n\]]{1,200}+\]",
    "span": r"\[",
    "attr": r"\{",
    "strikethrough": "~",
    "substitution_inline": r"(.)\1",
}
_SPACE = re.compile(r"[ \t\n]*")


class Grammar(NamedTuple):
    """The settings that the parser depends on."""

    extensions: frozenset[str]
    disabled: tuple[str, ...]
    delimiters: tuple[str, ...]
    is_plain: bool

    @classmethod
    def of(cls, settings: MystSettings) -> "Grammar":
        extensions = frozenset(filter(settings.may_enable, EXTENSIONS))
        return cls(extensions, settings.disable_syntax, settings.sub_delimiters, settings.is_plain_markdown)


@lru_cache(maxsize=16)
def parser_for(grammar: Grammar) -> MarkdownIt:
    md = MarkdownIt("commonmark", {"inline_definitions": True, "store_labels": True}).enable("table")
    if not grammar.is_plain:
        _add_myst(md, grammar)
    rules = md.inline.ruler
    for name, rule in list(zip(rules.get_active_rules(), rules.getRules(""), strict=True)):
        if name in _OPENERS:
            rules.at(name, _recording(name, rule))
    return md


def _add_myst(md: MarkdownIt, grammar: Grammar) -> None:
    extensions = grammar.extensions
    md.use(myst_block_plugin).use(myst_role_plugin)
    md.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    if "strikethrough" in extensions:
        md.enable("strikethrough")
    if "dollarmath" in extensions:
        md.use(dollarmath_plugin, double_inline=True)
    for name in filter(extensions.__contains__, _PLUGINS):
        md.use(_PLUGINS[name])
    if "substitution" in extensions:
        md.use(substitution_plugin, grammar.delimiters[0], grammar.delimiters[-1])
    if "attrs_inline" in extensions:
        md.use(attrs_plugin, spans=True, span_after="footnote_ref")
    elif "attrs_image" in extensions:
        md.use(attrs_plugin, after=("image",))
    md.disable(grammar.disabled, ignoreInvalid=True)


def _recording(name: str, rule: _Rule) -> _Rule:
    """Return a rule that notes in `meta` the offsets of what it reads, and of a link's destination."""
    opens = re.compile(_OPENERS[name]).match

    def record(state: StateInline, silent: bool) -> bool:
        start = state.pos
        if not opens(state.src, start):
            return False
        first = len(state.tokens) + bool(state.pending)
        if not rule(state, silent):
            return False
        if silent:
            return True
        if name == "attr":
            state.tokens[-1].meta["attributes"] = start, state.pos
        elif first < len(state.tokens):
            token = state.tokens[first]
            token.meta["offsets"] = start, state.pos
            if name in ("link", "image") and "label" not in token.meta:
                token.meta["destination"] = _destination(state, start + (name == "image"))
        return True

    return record


def _destination(state: StateInline, bracket: int) -> tuple[int, int]:
    helpers = state.md.helpers
    space = _SPACE.match(state.src, helpers.parseLinkLabel(state, bracket) + 2)
    return destination_at(state.md, state.src, space.end() if space else bracket)


def destination_at(md: MarkdownIt, text: str, start: int) -> tuple[int, int]:
    """Return the offsets of a link's destination, without any angle brackets."""
    found = md.helpers.parseLinkDestination(text, start, len(text))
    if not found.ok:
        return start, start
    return (start + 1, found.pos - 1) if text[start] == "<" else (start, found.pos)


def parse_blocks(md: MarkdownIt, text: str) -> list[Token]:
    """Return the blocks of a text, with their inline markup unread and their attributes left apart."""
    tokens: list[Token] = []
    md.block.parse(f"{text}\n", md, {}, tokens)
    return tokens
