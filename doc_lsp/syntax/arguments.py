"""The argument of an auto* directive: `[module::]dotted.name[type parameters](arguments) -> result`."""

import re
from dataclasses import dataclass

from doc_lsp.text import Word

_NAME = re.compile(r"(?:(?P<module>[\w.]+)::)?(?P<path>[\w.]*\w)")
_SIGNATURE = re.compile(r"\s*(?:\[.*?\])?(?P<call>\(.*\)(?:\s*->.*)?)?")


@dataclass(frozen=True, slots=True)
class Argument:
    name: Word
    """Without the signature."""
    module_length: int
    """How many components stand before `::`; 0 without one."""
    has_signature: bool


def components(name: Word) -> list[Word]:
    """Return the parts of a dotted name. A stray dot gives an empty part."""
    parts, start = [], 0
    for text in name.text.split("."):
        parts.append(Word(text, name.line, name.column + start))
        start += len(text) + 1
    return parts


def argument_components(name: Word) -> list[Word]:
    module, colons, _ = name.text.partition("::")
    if not colons:
        return components(name)
    return components(name.slice(0, len(module))) + components(name.slice(len(module) + 2))


def parse_argument(word: Word) -> Argument | None:
    """Parse the argument, or return None where Sphinx says "invalid signature"."""
    name = _NAME.match(word.text)
    signature = name and _SIGNATURE.fullmatch(word.text, name.end())
    if not name or not signature:
        return None
    module_length = name["module"].count(".") + 1 if name["module"] else 0
    return Argument(word.group(name), module_length, bool(signature["call"]))
