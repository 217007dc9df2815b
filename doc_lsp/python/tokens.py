"""The strings, comments, brackets and line ends of Python source, even if it is half-typed."""

import re

TOKEN = re.compile(
    r'''(?P<string>"""(?:[^"\\]++|\\.|"(?!""))*+(?:"""|\Z)|\'\'\'(?:[^'\\]++|\\.|'(?!''))*+(?:\'\'\'|\Z)'''
    r"""|"(?:[^"\\\r\n]++|\\\r\n|\\.)*+"?|'(?:[^'\\\r\n]++|\\\r\n|\\.)*+'?)"""
    r"|(?P<comment>#[^\r\n]*+)|(?P<open>[(\[{])|(?P<close>[)\]}])|\\\r?\n|(?P<end>\r\n|[\r\n])",
    re.DOTALL,
)


def quote_of(string: str) -> str:
    """Return the quotes that open a string token."""
    return string[:3] if string[:3] in ('"""', "'''") else string[0]
