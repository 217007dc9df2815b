"""Putting arbitrary text into Markdown."""

import re
from collections.abc import Callable, Iterable

# An underscore inside a word means nothing to Markdown, and names are full of them.
_SPECIAL = re.compile(r"[\\`*\[\]<]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#>]|~")
_BLOCK_START = re.compile(r"^(\d+(?=[.)](?!\S))|(?=[-+=]))(.)")


def escape(text: str) -> str:
    return _SPECIAL.sub(lambda match: f"\\{match[0]}", text)


def paragraph(markdown: str) -> str:
    """Keep a paragraph's first characters from starting a list or a rule."""
    return _BLOCK_START.sub(r"\1\\\2", markdown)


def joined(pieces: Iterable[str]) -> str:
    """Join pieces so that `!` and a link make no image, and two code spans do not run together."""
    kept: list[str] = []
    for piece in filter(None, pieces):
        is_fused = kept and (kept[-1][-1], piece[0]) in (("!", "["), ("`", "`"))
        kept += ["\u200b", piece] if is_fused else [piece]
    return "".join(kept)


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall(r"`+", text))])


def code_span(text: str) -> str:
    text = " ".join(text.split())
    fence, pad = _fence(text, 1), " " if "`" in text else ""
    return f"{fence}{pad}{text}{pad}{fence}" if text else ""


def escape_around_code(text: str) -> str:
    """Return plain text as one line, in which only what stands in backquotes is markup."""
    pieces = re.split(r"``?([^`]+)``?", " ".join(text.split()))
    return joined(code_span(piece) if index % 2 else escape(piece) for index, piece in enumerate(pieces))


def code_block(text: str, language: str = "") -> str:
    fence = _fence(text, 3)
    return f"{fence}{language if language.isalnum() else ''}\n{text}\n{fence}"


def below_rule(markdown: str) -> str:
    return f"---\n\n{markdown}" if markdown else ""


def writers(markdown: bool) -> tuple[Callable[[str], str], Callable[[str], str]]:
    """Return the functions that write code and prose, as Markdown or as plain text."""
    return (code_span, escape) if markdown else (str, str)
