"""Text that comes close to being a directive."""

import re

from doc_lsp.syntax.nodes import NearDirective, Slip
from doc_lsp.syntax.specs.autodoc import API_DIRECTIVES
from doc_lsp.text import Word

_ALMOST_DIRECTIVE = re.compile(
    r"(?P<dots>\.+)(?P<gap>\s*)(?P<name>(?:py:)?[a-zA-Z][a-zA-Z-]{0,20}) ?(?P<colons>:+)"
)

# Not those, such as `todo`, `title` and `date`, that also start ordinary comments.
_EVERYDAY = frozenset(
    "attention caution danger error hint important note tip warning seealso admonition versionadded "
    "versionchanged versionremoved deprecated code code-block sourcecode literalinclude math image figure "
    "list-table csv-table rubric toctree include glossary doctest testcode testoutput testsetup".split()
)


def near_directive_in(word: Word) -> NearDirective | None:
    """Return the near directive in a line of a paragraph, or in the first line of a comment."""
    match = _ALMOST_DIRECTIVE.match(word.text)
    if not match or not (match["name"].lower() in API_DIRECTIVES or match["name"] in _EVERYDAY):
        return None
    if match["name"] in _EVERYDAY and match["colons"] == ":" and (match["dots"] != ".." or not match["gap"]):
        return None
    rest = word.slice(match.end())
    if match["dots"] != "..":
        slip = Slip.WRONG_DOTS
    elif not match["gap"]:
        slip = Slip.NO_SPACE_AFTER_DOTS
    elif match["colons"] != "::":
        slip = Slip.ONE_COLON if match["colons"] == ":" else Slip.EXTRA_COLONS
    else:
        slip = Slip.NO_SPACE_AFTER_COLONS if rest.text[:1].strip() else Slip.NO_BLANK_BEFORE
    return NearDirective(slip, word.group(match), word.group(match, "name"), rest)
