"""A case file holds a whole project: a preamble, and then each file under a line `=== path`."""

import re

_HEADING = re.compile(r"^=== ([^=\s].*?)(?: \((escaped|base64)\))?\n", re.MULTILINE)


def split_case(text):
    """Return the preamble, and the path, encoding and body of each file."""
    preamble, *pieces = _HEADING.split(text)
    return preamble, list(zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True))
