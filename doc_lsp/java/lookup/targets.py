"""Taking apart a link that names a package, type or member as Java does."""

import re
from dataclasses import dataclass

from doc_lsp.java.javadoc.members import CONSTRUCTOR, IDENTIFIER, parameter_types, without_generics
from doc_lsp.text import Word

MAX_LENGTH = 2_000
_TARGET = re.compile(
    rf"(?P<names>{IDENTIFIER}(?:\s*+\.\s*+{IDENTIFIER})*+)\s*+(?:\[\]\s*+)*+"
    rf"(?:(?:#|\.(?={CONSTRUCTOR}))\s*+(?P<member>{IDENTIFIER}|{CONSTRUCTOR}))?\s*+"
    r"(?P<list>\((?P<parameters>[^()]*+)\))?\s*+"
)


@dataclass(frozen=True, slots=True)
class JavaName:
    names: tuple[Word, ...]
    member: Word | None = None
    call: Word | None = None
    """The member with its list of parameters."""
    parameters: tuple[str, ...] | None = None
    """None also if the list cannot be read."""

    def under(self, prefix: str) -> "JavaName":
        """Return the name with the words that an import supplies, which stand nowhere in the link."""
        supplied = tuple(Word(name, 0, -MAX_LENGTH) for name in prefix.split(".") if name)
        return JavaName((*supplied, *self.names), self.member, self.call, self.parameters)


def dotted(words: tuple[Word, ...]) -> str:
    return ".".join(word.text for word in words)


def parse_target(text: str) -> JavaName | None:
    """Parse `a.B#c(int)` or `a.B.c(int)`. Generics are passed over."""
    if len(text) > MAX_LENGTH:
        return None
    whole = Word(without_generics(text.replace("\\", " ")), 0, 0)
    match = _TARGET.fullmatch(whole.text)
    if match is None:
        return None
    names = whole.group(match, "names").find_all(IDENTIFIER)
    member = whole.group(match, "member") if match["member"] else None
    if match["list"] is None:
        return JavaName(tuple(names), member)
    member = member or names.pop()
    # For JDK 8, javasphinx needs the anchor's own dashes and `:A`.
    listed = match["parameters"].replace("-", ",").replace(":A", "[]")
    return JavaName(
        tuple(names), member, whole.slice(member.column, match.end("list")), parameter_types(listed)
    )
