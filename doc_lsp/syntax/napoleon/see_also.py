"""The links that napoleon makes of the names in a NumPy section See Also."""

import re
from typing import NamedTuple

from doc_lsp.syntax.napoleon.lines import BLANK, Lines, MappedLine, joined, line_of
from doc_lsp.syntax.napoleon.settings import NapoleonSettings

OBJECT_NAME = re.compile(
    r"\s*(?:(?::(?P<role>\S+):)?`(?P<quoted>~?[\w.-]+)`|(?P<bare>~?[\w.-]+))\s*", re.ASCII
)


class _Entry(NamedTuple):
    head: MappedLine
    description: list[MappedLine]


def linked_names(body: Lines, settings: NapoleonSettings) -> Lines | None:
    """Return a definition list of links, or None if the section is prose."""
    paragraphs: list[tuple[list[MappedLine], list[MappedLine]]] = []
    for head, description in _entries(body):
        if (link := _link(head, settings)) is None:
            return None
        if description or not paragraphs or paragraphs[-1][1]:
            paragraphs.append(([], description))
        paragraphs[-1][0].append(link)
    lines = []
    for links, description in paragraphs:
        lines += [BLANK, joined(", ", links)]
        lines += [line_of("    ", joined(" ", description))] if description else []
    return lines


def _entries(body: Lines) -> list[_Entry]:
    entries: list[_Entry] = []
    takes_text = False
    for line in filter(None, body):
        name = OBJECT_NAME.match(line.text)
        if name and line.text.startswith(":", name.end()):
            text = line.slice(name.end() + 1).strip()
            entries.append(_Entry(line.group(name), [text] if text else []))
            takes_text = True
        elif not line.text.startswith(" "):
            entries += (_Entry(head, []) for head in line.split(",") if head.text.strip())
            takes_text = "," not in line.text
        elif takes_text:
            entries[-1].description.append(line.strip())
    return entries


def _link(head: MappedLine, settings: NapoleonSettings) -> MappedLine | None:
    if (match := OBJECT_NAME.match(head.text)) is None:
        return None
    if match["role"]:
        return head.slice(match.start("role") - 1, match.end("quoted") + 1)
    # Napoleon loses a name in backticks that has no role, and links to `None` in its place.
    name = head.group(match, "bare") if match["bare"] else head.group(match, "quoted").replaced("None")
    role = f"{settings.domain}obj"
    if (alias := settings.alias_of(name.text)) is not None:
        target = OBJECT_NAME.match(alias)
        name = name.replaced(target["quoted"] or target["bare"] if target else alias)
        role = (target and target["role"]) or role
    return line_of(f":{role}:`", name, "`")
