"""What a warning of Sphinx is about: our code for it, and the name that it blames."""

import re
from typing import NamedTuple

from doc_lsp.diagnostics import Code

_QUOTED = r"""[`'"](?P<name>.+?)[`'"](?!\w)"""
_REST = r"""['"]?(?P<name>.+?)['"]?\.?(?: \[[\w.]+\])?$"""
# An inventory could hold the target of any of these.
_DEAD_LINK = re.compile(
    r"(?:reference target not found|undefined label|term not in glossary|^unknown (?:option|keyword)"
    rf"|unknown document(?=: '.*:)|^No matches for):? {_REST}",
    re.MULTILINE,
)
_CODES = {
    Code.UNKNOWN_OPTION: [
        rf"(?:directive:\s+unknown option|either unknown or has an invalid value): {_QUOTED}"
    ],
    Code.UNRESOLVED_REFERENCE: [
        _DEAD_LINK.pattern,
        rf"(?:unknown document|(?:equation|citation|cross-reference) not found|file not readable): {_REST}",
        rf"(?:local id not found in doc '.*':|Unknown source document|substitution referenced:) {_QUOTED}",
        rf"(?:more than one target found for .*?|to \w+ document |glob pattern |Include file ){_QUOTED}",
    ],
    Code.UNRESOLVED_NAME: [
        rf"^(?:autodoc: )?failed to import (?:\w+ )?{_QUOTED}",
        r"^(?:\[?autosummary[]:] f|F)ailed to import (?P<name>[\w.]*\w)",
        r"(?:missing attribute .*attribute|^attribute(?= \w+ is listed in)) (?P<name>\w+)",
    ],
    Code.MISSING_STUB: [rf"stub file not found {_QUOTED}"],
    Code.REDUNDANT_PREFIX: [rf"include the current module. Replace {_QUOTED}"],
    Code.UNKNOWN_DIRECTIVE: [rf"Unknown directive type:? {_QUOTED}"],
    Code.UNKNOWN_ROLE: [rf"Unknown interpreted text role {_QUOTED}"],
    Code.DUPLICATE_TARGET: [r"^duplicate (?:label|citation|\w+ description of) (?P<name>.+?), other"],
    Code.DUPLICATE_ENTRY: [rf"duplicated entry found in toctree: {_REST}"],
    Code.NOT_IN_TOCTREE: ["isn't included in any toctree"],
    Code.CIRCULAR_TOCTREE: ["circular toctree references"],
    Code.MISSING_TITLE: [rf"{_QUOTED} that doesn't have a title"],
    Code.UNKNOWN_LANGUAGE: [rf"Pygments lexer name {_QUOTED}"],
    Code.HIGHLIGHTING_FAILURE: ["^Lexing literal_block", "^Could not lex literal_block"],
    Code.UNREFERENCED_NOTE: [r"\[(?P<name>.+?)\] is not referenced"],
    Code.SYNTAX: [rf"target name:? {_QUOTED}", r"\[docutils\]$"],
    Code.SPHINX_WARNING: [rf"\A[^\n]*?(?<!\w){_QUOTED}", ""],
}
_MAX_LENGTH = 300


class MessageKind(NamedTuple):
    code: Code
    name: str
    """Empty if it blames none."""


def kind_of_message(message: str) -> MessageKind:
    matches = ((code, re.search(each, message, re.MULTILINE)) for code in _CODES for each in _CODES[code])
    return next(MessageKind(code, match.groupdict().get("name") or "") for code, match in matches if match)


def is_about_dead_link(message: str) -> bool:
    return kind_of_message(message).code is Code.UNRESOLVED_REFERENCE and bool(_DEAD_LINK.search(message))


def shortened(message: str) -> str:
    """Return a message as one line: a traceback gives way to its first error, and a quoted block goes."""
    head, is_traceback, rest = message.partition("Traceback (most recent call last):")
    errors = re.findall(r"^[\w.]+(?:Error|Exception|Exit)\b.*", rest, re.MULTILINE)
    text = " ".join([*(head if is_traceback else head.partition("\n\n")[0]).split(), *errors[:1]])
    return text if len(text) <= _MAX_LENGTH else f"{text[:_MAX_LENGTH]}…"
