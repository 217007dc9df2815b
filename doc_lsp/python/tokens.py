"""The strings, comments, brackets and line ends of Python source, even if it is half-typed."""

import re

PLAIN_STRING = (
    r'''"""(?:[^"\\]++|\\.|"(?!""))*+(?:"""|\Z)|\'\'\'(?:[^'\\]++|\\.|'(?!''))*+(?:\'\'\'|\Z)'''
    r"""|"(?:[^"\\\r\n]++|\\\r\n|\\.)*+"?|'(?:[^'\\\r\n]++|\\\r\n|\\.)*+'?"""
)
_FIELD = r"""\{(?:[^{}"'\r\n]++|"(?:[^"\\\r\n]++|\\.)*+"|'(?:[^'\\\r\n]++|\\.)*+')*+\}"""
# An f-string on one line, whose fields may use its own quotes again.
_FORMATTED = "|".join(
    rf"{quote}(?!{quote})(?:[^{quote}{{\\\r\n]++|\\.|\{{\{{|{_FIELD})*+{quote}" for quote in "\"'"
)

TOKEN = re.compile(
    rf"""(?P<string>(?=["'])(?:(?<=\b[fFtT])(?:{_FORMATTED})|{PLAIN_STRING}))"""
    r"|(?P<comment>#[^\r\n]*+)|(?P<open>[(\[{])|(?P<close>[)\]}])|\\\r?\n|(?P<end>\r\n|[\r\n])",
    re.DOTALL,
)


def quote_of(string: str) -> str:
    """Return the quotes that open a string token."""
    return string[:3] if string[:3] in ('"""', "'''") else string[0]
