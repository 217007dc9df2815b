"""The names of the project's own packages in the examples of a page."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from doc_lsp.page.context import PageFile
from doc_lsp.page.history import is_changelog, is_history
from doc_lsp.page.page import Page
from doc_lsp.project.ownership import own_libraries
from doc_lsp.python.example_names import ExampleName, example_names
from doc_lsp.syntax.examples import Example, examples
from doc_lsp.text import Position


def names_in_examples(page: Page) -> Iterator[tuple[PageFile, ExampleName]]:
    """Yield them for included files too, and none from a changelog."""
    packages = page.project.derived(own_libraries)
    for file in page.files:
        if any(package in file.text for package in packages) and not is_changelog(page, file):
            names = _in_file(file, packages)
            yield from ((file, n) for n in names if not is_history(file, n.words[0].line, n.example.parent))


@lru_cache(maxsize=8)
def _in_file(file: PageFile, packages: frozenset[str]) -> list[ExampleName]:
    """Return a file's names. The examples of a page share their variables, as do those of one docstring."""
    starts, groups = (
        [span.start for span in file.markup.docstrings or ()],
        defaultdict[int, list[Example]](list),
    )
    for example in examples(file.markup):
        if example.lines:
            groups[bisect_right(starts, example.lines[0].word.span.start)].append(example)
    return [name for group in groups.values() for name in example_names(group, packages)]


def example_name_at(page: Page, position: Position) -> tuple[ExampleName, int] | None:
    """Return the name at the cursor, and the index of the word there."""
    names = (name for file, name in names_in_examples(page) if file is page.own)
    found = (
        (name, index)
        for name in names
        for index, word in enumerate(name.words)
        if word.span.touches(position)
    )
    return next(found, None)
