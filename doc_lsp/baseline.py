"""The baseline file: the findings that a team has accepted for now. It is user data, so it has a version."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple, TypeVar

K = TypeVar("K")

VERSION = 1
_CONFLICT = re.compile(rb"^<{7} ", re.MULTILINE)


class BaselineError(Exception):
    """A baseline cannot be used. The message says why, after the file's name."""


class BaselineEntry(NamedTuple):
    """A finding without its position, which edits move, and its message, which releases reword."""

    path: str
    """From the folder of the baseline, with `/`."""
    code: str
    text: str
    """What it marks."""
    context: str
    """The line around that. It only tells which of several like findings is the new one."""

    @classmethod
    def of(cls, *fields: str) -> "BaselineEntry":
        """Return an entry that is the same however a system or an editor composes its accents."""
        return cls(*(unicodedata.normalize("NFC", field) for field in fields))


def parse_baseline(content: bytes) -> Counter[BaselineEntry]:
    """Return how often each finding is known. It raises BaselineError."""
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        cause = "it has a merge conflict" if _CONFLICT.search(content) else f"it is not JSON ({error})"
        raise BaselineError(f"is damaged: {cause}") from None
    match data:
        case {"doc-lsp-baseline": int(version)} if version > VERSION:
            raise BaselineError(f"has format {version}, and this doc-lsp reads {VERSION}. Upgrade doc-lsp")
        case {"doc-lsp-baseline": 1, "findings": list(rows)}:
            return _counted(rows)
        case {"doc-lsp-baseline": _}:
            raise BaselineError("is damaged: it needs a whole number as its version, and a list 'findings'")
    raise BaselineError("is some other file: it lacks the key 'doc-lsp-baseline'")


def _counted(rows: list[object]) -> Counter[BaselineEntry]:
    entries = Counter[BaselineEntry]()
    for number, row in enumerate(rows, 1):
        match row:
            case {
                "path": str(path),
                "code": str(code),
                "text": str(text),
                "context": str(context),
                "count": int(count),
            } if count > 0:
                entries[BaselineEntry.of(path, code, text, context)] += count
            case _:
                raise BaselineError(
                    f"is damaged: finding {number} needs a path, code, text and context, and a count from 1"
                )
    return entries


def baseline_text(entries: Counter[BaselineEntry]) -> str:
    """Return the file's text, sorted and with a line for each entry, so that its diffs are small."""
    rows = ({**entry._asdict(), "count": count} for entry, count in sorted(entries.items()))
    lines = ",".join(f"\n    {json.dumps(row, ensure_ascii=False)}" for row in rows)
    # A file name need not be valid Unicode, and JSON has an escape for what stands in for its bytes.
    lines = lines.encode(errors="backslashreplace").decode()
    return f'{{\n  "doc-lsp-baseline": {VERSION},\n  "findings": [{lines}\n  ]\n}}\n'


def new_findings(known: Counter[BaselineEntry], found: Mapping[K, BaselineEntry]) -> list[K]:
    """Return the keys of the findings that a baseline lacks. Those on an unchanged line are matched first."""
    left, changed = known.copy(), []
    for key, entry in found.items():
        if left[entry] > 0:
            left[entry] -= 1
        else:
            changed.append(key)
    on_any_line = Counter[tuple[str, ...]]()
    for entry, count in left.items():
        on_any_line[entry[:3]] += count
    new = []
    for key in changed:
        on_any_line[found[key][:3]] -= 1
        if on_any_line[found[key][:3]] < 0:
            new.append(key)
    return new
