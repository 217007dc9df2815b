"""A directive's options, in either form. Both are a small part of YAML, which PyYAML would read otherwise."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from doc_lsp.diagnostics import Fix
from doc_lsp.syntax.myst_nodes import MystWarning
from doc_lsp.syntax.nodes import Directive, Line, Option
from doc_lsp.text import Word

OPTION_WARNING, COMMENT_WARNING = "myst.directive_option", "myst.directive_comments"

_KEY = re.compile(r"""(?:"([^"]*)"|'([^']*)'|(.+?))[ \t]*:(?:[ \t]+|$)""")
_TIGHT_KEY = re.compile(r"[\w-]+:()\S")
_QUOTED = re.compile(r""""((?:[^"\\]|\\.)*+)"|'((?:[^']|'')*+)'""")
_COMMENT = re.compile(r"(?:^|(?<=\s))#")
_BLOCK_SCALAR = re.compile(r"[|>][-+\d]*(?:\s+#.*)?")


def split_options(lines: Sequence[Line]) -> tuple[list[Line] | None, int]:
    """Return the lines of a directive's options as YAML, if it has any, and where its content starts."""

    def is_rule(line: Line) -> bool:
        return not line.indent and line.word.text.startswith("---")

    if lines and is_rule(lines[0]):
        block = list(takewhile(lambda line: not is_rule(line), lines[1:]))
        margin = min((indent for word, indent in block if word.text), default=0)
        return [Line(word, max(indent - margin, 0)) for word, indent in block], len(block) + 2
    words = list(takewhile(lambda word: re.match(":(?!::)", word.text), (line.word for line in lines)))
    return [Line.at(*word.slice(1)) for word in words] or None, len(words)


def read_options(directive: Directive, lines: Sequence[Line]) -> Iterator[MystWarning]:
    """Fill in the options, and yield what is wrong with how they are written."""
    entries: list[list[Word]] = []
    for word, indent in lines:
        if entries and (indent or not word.text):
            entries[-1].append(word)
        elif word.text:
            entries.append([word])
    for first, *rest in entries:
        if first.text.startswith("#"):
            yield _comment(directive, first)
        elif key := _KEY.match(first.text):
            value, warning = _value(directive, first.slice(key.end()), rest)
            directive.options.append(Option(first.last_group(key), value))
            yield from [warning] if warning else ()
        else:
            tight = _TIGHT_KEY.match(first.text)
            fixes = (Fix.of("Insert a space", first.group(tight, 1).span, " "),) if tight else ()
            message = "An option needs a colon after its name, and then a space. MyST drops all the options."
            yield MystWarning(first, OPTION_WARNING, message, fixes, directive)


def _value(
    directive: Directive, first: Word, rest: list[Word]
) -> tuple[tuple[Word, ...], MystWarning | None]:
    if _BLOCK_SCALAR.fullmatch(first.text):
        return (first.slice(0, 0), *rest), None
    if not first.text.startswith(('"', "'")):
        if not (comment := _COMMENT.search(first.text)):
            return (first, *(word for word in rest if word.text)), None
        return (first.slice(0, comment.start()).strip(),), _comment(directive, first, comment.start())
    quoted = _QUOTED.match(first.text)
    if quoted is None and any(first.text[0] in word.text for word in rest):
        # Its text differs from what is written, so nothing may depend on it.
        directive.tentative = True
        return (first, *rest), None
    after = first.slice(quoted.end()).strip() if quoted else first
    if quoted and after.text[:1] in ("", "#"):
        value = first.last_group(quoted)
        directive.tentative |= ("\\" if first.text[0] == '"' else "''") in value.text
        return (value,), _comment(directive, after) if after.text else None
    message = "A value that starts with a quote must end with it. MyST drops all the options."
    return (first,), MystWarning(first, OPTION_WARNING, message, (_quoting(first),), directive)


def _comment(directive: Directive, value: Word, start: int = 0) -> MystWarning:
    message = "MyST takes this for a comment, and leaves it out of the option."
    fixes = (_quoting(value),) if start or value.text[1:2].strip() else ()
    return MystWarning(value.slice(start), COMMENT_WARNING, message, fixes, directive)


def _quoting(value: Word) -> Fix:
    doubled = value.text.replace("'", "''")
    return Fix.of("Put the value in quotes", value.span, f"'{doubled}'")
