"""The library does not read an open file again for new prose, so its places can be some lines off."""

import difflib
from functools import lru_cache

from doc_lsp.project.project import Project
from doc_lsp.symbols import Location
from doc_lsp.text import Span, common_start, split_lines


def in_buffer(project: Project, place: Location) -> Location:
    """Return where a place that the library has given now stands."""
    path, (start, end) = place.path, place.span
    if path.suffix != ".py" or path not in project.buffers:
        return place
    blocks = _common_blocks(tuple(project.library.source_lines(path)), project.buffers[path])
    rows = next((new - old for old, new, size in reversed(blocks) if size and old <= start.line), 0)
    return Location(path, Span(start._replace(line=start.line + rows), end._replace(line=end.line + rows)))


@lru_cache(maxsize=1)
def _common_blocks(source: tuple[str, ...], text: str) -> list[tuple[int, int, int]]:
    """Return each run of like lines: its start in both texts, and its length."""
    read, typed = list(source), split_lines(text)
    # Most edits are in one place, and comparing the rest would take as long as a check.
    head = common_start(read, typed)
    tail = common_start(read[head:][::-1], typed[head:][::-1])
    old_end, new_end = len(read) - tail, len(typed) - tail
    between = difflib.SequenceMatcher(None, read[head:old_end], typed[head:new_end]).get_matching_blocks()
    return [(0, 0, head), *((head + a, head + b, size) for a, b, size in between), (old_end, new_end, tail)]
