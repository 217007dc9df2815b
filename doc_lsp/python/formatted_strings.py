"""The replacement fields of an f-string or t-string, which since Python 3.12 can hold any expression."""

import re

from doc_lsp.python.tokens import PLAIN_STRING

OPENING = r"""\b(?i:[ft]r?|r[ft])(?P<quote>\"\"\"|'''|["'])"""

# A field that is still being typed must not take the rest of the file with it.
_MAX_FIELD = 5_000
_IN_TEXT = re.compile(r"""\\N\{[\w -]*\}|\\[^{}]|[{}"'\n]""", re.DOTALL)
_IN_RAW_TEXT = re.compile(r"""\\[^{}]|[{}"'\n]""", re.DOTALL)
_IN_FIELD = re.compile(
    rf"{OPENING}|{PLAIN_STRING}|#[^\n]*+|[=!<>]=|(?P<open>[(\[{{])|(?P<close>[)\]}}])|(?P<stop>[:!=])",
    re.DOTALL,
)


class FormattedString:
    """One such string. Making it raises ValueError if the string does not end as it should."""

    def __init__(self, text: str, opening: re.Match[str]) -> None:
        self._text, self.quote = text, opening["quote"]
        self._pattern = _IN_RAW_TEXT if "r" in opening[0].lower() else _IN_TEXT
        self.expressions: list[tuple[int, int]] = []
        """The offsets of each field's expression, with those in format specifications."""
        self.end = self._read_text(opening.end(), in_field=False)

    def _read_text(self, at: int, in_field: bool) -> int:
        """Return the offset after the closing quote, or after the brace that closes the field."""
        text = self._text
        while token := self._pattern.search(text, at):
            at = token.end()
            if text.startswith(self.quote, token.start()):
                if in_field:
                    break
                return token.start() + len(self.quote)
            if token[0] == "}" and in_field:
                return at
            if token[0] == "{":
                is_escaped = not in_field and text.startswith("{", at)
                at = at + 1 if is_escaped else self._read_text(self._read_expression(at), in_field=True)
            elif token[0] == "\n" and len(self.quote) == 1 and not in_field:
                break
        raise ValueError("the string is not closed")

    def _read_expression(self, start: int) -> int:
        at, depth = start, 0
        while token := _IN_FIELD.search(self._text, at, start + _MAX_FIELD):
            if not depth and token.lastgroup in ("close", "stop"):
                self.expressions.append((start, token.start()))
                return token.start()
            depth += (token.lastgroup == "open") - (token.lastgroup == "close")
            at = FormattedString(self._text, token).end if token["quote"] else token.end()
        raise ValueError("a field is not closed")
