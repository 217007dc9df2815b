"""Google and NumPy docstring sections, rewritten as plain reStructuredText.

docstring-parser would drop sections it does not know, such as torch's `Shape:`, and all text after `Args:`.
"""

import re
import textwrap
from collections.abc import Iterator

_GOOGLE_TITLE = re.compile(r"([A-Z][a-z]+(?: [A-Za-z]+)?):(:)?$")
_GOOGLE_ITEM = re.compile(r"([\w*\\.]+(?:, *[\w*\\.]+)*) *(?:\((.*?)\))? *:(?: +|$)(.*)")
_NUMPY_ITEM = re.compile(r"(.+?)(?: +: *(.*))?$")
_UNDERLINE = re.compile(r"-{3,}$")
_NAMED = frozenset(
    "args, arguments, parameters, params, other parameters, keyword args, keyword arguments, attributes, "
    "methods, raises, warns, receives, variables".split(", ")
)
_NUMPY_LISTS = _NAMED | {"returns", "yields", "see also"}


def to_rst(docstring: str) -> str:
    lines = [line.rstrip() for line in docstring.split("\n")]
    return "\n".join(_apart_from_examples(list(_sections(lines))))


def _is_numpy_title(lines: list[str], index: int) -> bool:
    return bool(index + 1 < len(lines) and lines[index][:1].isalpha() and _UNDERLINE.match(lines[index + 1]))


def _sections(lines: list[str]) -> Iterator[str]:
    index = 0
    while index < len(lines):
        if _is_numpy_title(lines, index):
            title = lines[index]
            end = next((i for i in range(index + 2, len(lines)) if _is_numpy_title(lines, i)), len(lines))
            body = lines[index + 2 : end]
            body = list(_items(body, numpy=True)) if title.lower() in _NUMPY_LISTS else body
        elif header := _GOOGLE_TITLE.match(lines[index]):
            title = header[1]
            end = next((i for i in range(index + 1, len(lines)) if lines[i][:1].strip()), len(lines))
            body = _dedented(lines[index + 1 : end])
            if header[2]:
                body = ["::", "", *(f"   {line}" for line in body)]
            elif title.lower() in _NAMED:
                body = list(_items(body, numpy=False))
        else:
            yield lines[index]
            index += 1
            continue
        yield from ("", f".. rubric:: {title}", "", *body, "")
        index = end


def _dedented(lines: list[str]) -> list[str]:
    return textwrap.dedent("\n".join(lines)).strip("\n").split("\n")


def _items(lines: list[str], numpy: bool) -> Iterator[str]:
    """Each name with its type and description, as a bullet."""
    starts = [index for index, line in enumerate(lines) if line[:1].strip()]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        item = (_NUMPY_ITEM if numpy else _GOOGLE_ITEM).match(lines[start])
        if not item or lines[start].startswith(("..", ":", "- ")):
            yield from lines[start:end]
            continue
        name = item[1].replace("\\", "")
        head = (name if "`" in name else f"``{name}``") + (f" ({item[2]})" if item[2] else "")
        text = _dedented(lines[start + 1 : end])
        if not numpy and item[3]:
            text = [item[3], *([""] if not lines[start + 1 : end][:1] or not lines[start + 1] else []), *text]
        elif text[0].startswith(("- ", "* ", "..")):
            text = ["", "", *text]
        yield from (
            "",
            f"- {head}{':' if any(text) else ''} {text[0]}",
            *(f"  {line}" for line in text[1:]),
            "",
        )


def _apart_from_examples(lines: list[str]) -> Iterator[str]:
    """docutils sees an example only after a blank line, which authors often leave out."""
    in_example = False
    for before, line in zip(["", *lines], lines, strict=False):
        starts = line.lstrip().startswith(">>>")
        if starts and not in_example and before.strip():
            yield ""
        in_example = starts or (in_example and bool(line.strip()))
        yield line
