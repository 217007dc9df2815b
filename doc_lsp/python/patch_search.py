"""A text search for lines that may add attributes to something defined in another file.

Parsing a whole package to rule that out would take seconds. This finds the few lines worth parsing.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

_STORE = re.compile(r"\n[ \t]*+(?!self\.)(?:\w++\.)++(\w++)[ \t]*+(?::[^=\n]++)?=(?!=)")
_REFLECTION = (
    re.compile(r"setattr\(\s*(?!self\b)([^\n]*)"),
    re.compile(r"vars\(([\w.]+)\)"),
    re.compile(r"(sys\.modules(?:\[|\.setdefault|\.update)[^\n]*)"),
    re.compile(r"(globals\(\))"),
    # A function that hands a class to another, and uses no result.
    re.compile(r"\n[ \t]++(?!self\.|super\()[\w.]++\((?:\w++\.)*+(_?[A-Z]\w*+)[,)]"),
)
# A statement that runs on import, with its continuation lines. A decorator takes the name it decorates.
_TOP_LEVEL = re.compile(
    r"\n(?:@|[^\W\d][\w.]*[(\[]|for |if (?!__name__|TYPE_CHECKING|t\w*\.TYPE_CHECKING)|try:|with )"
    r"([^\n]*(?:\n+[ \t)\]][^\n]*)*)(?:(?=(?:\n@[^\n]*)*\n(?:async def|def|class) (\w+))|)"
)
_CALLEE = re.compile(r"^((?:\w+\.)*)\w+")
_WORD = re.compile(r"sys\.modules|globals\(\)|[^\W\d]\w*\.?")


def _matches(text: str) -> Iterator[re.Match[str]]:
    for pattern in (_STORE, *_REFLECTION, _TOP_LEVEL):
        yield from pattern.finditer(text)


def find_patch_lines(text: str) -> dict[str, list[int]]:
    """Return for each word the lines, from 1, where it is assigned as an attribute or handed to code.

    A word keeps the dot that follows it. There it may be what gains an attribute, but is not the attribute.
    """
    text = "\n" + text
    lines: dict[str, list[int]] = defaultdict(list)
    line = counted = 0
    for match in sorted(_matches(text), key=lambda match: match.start(1)):
        line += text.count("\n", counted, match.start(1))
        counted = match.start(1)
        words = " ".join(filter(None, match.groups()))
        # To use a decorator is not to hand it over, and a popular one is on hundreds of lines.
        for word in set(_WORD.findall(_CALLEE.sub(r"\1", words) if match[0].startswith("\n@") else words)):
            lines[word].append(line)
    return dict(lines)
