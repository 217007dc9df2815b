"""The library does not read an open file again for new prose, so its places can be some lines off."""

import difflib
from functools import lru_cache

from doc_lsp.project.project import Project
from doc_lsp.symbols import Location
from doc_lsp.text import Span, split_lines


def in_buffer(project: Project, place: Location) -> Location:
    """Return where a place that the library has given now stands."""
    path, (start, end) = place.path, place.span
    if path.suffix != ".py" or path not in project.buffers:
        return place
    blocks = _common_blocks(tuple(project.library.source_lines(path)), project.buffers[path])
    rows = next((new - old for old, new, size in reversed(blocks) if size and old <= start.line), 0)
    return Location(path, Span(start._replace(line=start.line + rows), end._replace(line=end.line + rows)))


@lru_cache(maxsize=1)
def _common_blocks(read: tuple[str, ...], text: str) -> list[difflib.Match]:
    typed = tuple(split_lines(text))
    return difflib.SequenceMatcher(None, read, typed).get_matching_blocks() if read != typed else []
