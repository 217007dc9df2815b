"""How docstrings list their parameters, and new entries and sections in the same way."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from doc_lsp.syntax.docstring_parameters import DocstringFormat, ParameterEntry

DESCRIPTION = "Description."
"""What a new entry says until the author has filled it in."""
# Any other character may be markup, or end the string.
_PLAIN_TYPE = re.compile(r"(?:[\w.,\[\] ']|(?<= )\|(?= ))+")


class DocstringStyle(NamedTuple):
    format: DocstringFormat
    heading: str
    """The title of the section of parameters, or the name of their field."""
    has_types: bool = False
    step: int = 4
    """By how many columns the items of a Google section are indented."""

    def entry(self, name: str, type: str, text: str) -> list[str]:
        """Return the lines for a parameter. `type` may be empty."""
        match self.format:
            case DocstringFormat.GOOGLE:
                return [f"{name} ({type}): {text}" if type else f"{name}: {text}"]
            case DocstringFormat.NUMPY:
                return [f"{name} : {type}" if type else name, f"    {text}"]
        # A star would start emphasis, and a backslash before it needs a raw string.
        name = name.lstrip("*")
        return [f":{self.heading} {name}: {text}", *([f":type {name}: {type}"] if type else [])]

    def result(self, type: str, text: str, *, is_yielded: bool) -> list[str]:
        """Return the section about what a function gives. The NumPy style cannot do without a type."""
        title = "Yields" if is_yielded else "Returns"
        match self.format:
            case DocstringFormat.GOOGLE:
                return self.section(title, [f"{type}: {text}" if type else text])
            case DocstringFormat.NUMPY:
                return self.section(title, [type, f"    {text}"])
        return [f":return: {text}", *([f":rtype: {type}"] if type else [])]

    def section(self, title: str, lines: Sequence[str]) -> list[str]:
        match self.format:
            case DocstringFormat.GOOGLE:
                return [f"{title}:", *(" " * self.step + line for line in lines)]
            case DocstringFormat.NUMPY:
                return [title, "-" * len(title), *lines]
        return list(lines)


USUAL_STYLES = {
    DocstringFormat.GOOGLE: DocstringStyle(DocstringFormat.GOOGLE, "Args"),
    DocstringFormat.NUMPY: DocstringStyle(DocstringFormat.NUMPY, "Parameters", has_types=True),
    DocstringFormat.FIELDS: DocstringStyle(DocstringFormat.FIELDS, "param"),
}


def type_text(annotation: ast.expr | None) -> str:
    """Return an annotation as a docstring can repeat it, or nothing."""
    match annotation:
        case None:
            return ""
        case ast.Constant(str(text)):
            pass
        case _:
            text = ast.unparse(annotation)
    return text if _PLAIN_TYPE.fullmatch(text) and not re.search(r"_\b|''", text) else ""


def style_of(entries: Sequence[ParameterEntry]) -> DocstringStyle | None:
    """Return the style of one docstring, or None if it describes no parameter."""
    first = next((entry for entry in entries if not entry.is_type_field), None)
    if first is None:
        return None
    typed, names = {entry.name for entry in entries if entry.has_type}, {entry.name for entry in entries}
    style = DocstringStyle(first.format, first.heading.text, has_types=2 * len(typed) > len(names))
    return style._replace(step=first.lines[0].column) if first.format is DocstringFormat.GOOGLE else style


def commonest_style(styles: Iterable[DocstringStyle]) -> DocstringStyle | None:
    counts = Counter(styles)
    formats = Counter(style.format for style in counts.elements())
    return max(counts, key=lambda style: (formats[style.format], counts[style]), default=None)
