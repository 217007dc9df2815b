"""The parts of a page that tell of the past, where old names are right."""

import re

from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.syntax.nodes import Directive

_OF_THE_PAST = re.compile(
    r"(?<![a-z])(?:change[ _-]?logs?|changes|history|news|releases?|relnotes|what'?s[ _-]?new|migrat[a-z]+"
    r"|upgrad[a-z]+|porting|deprecat[a-z]+|removed)(?![a-z])"
)
_NOTICES = re.compile(r"(?:version-?)?(?:changed|removed|deprecated)")


def is_history(page: Page, file: PageFile, row: int, parent: Directive | None) -> bool:
    """Return whether a line is in a changelog or a guide to upgrading, by its file or surroundings."""
    while parent and not _NOTICES.fullmatch(parent.kind):
        parent = parent.parent
    titles = [
        section.text for section in file.markup.sections if section.first_line <= row <= section.last_line
    ]
    names = [] if page.is_python or page.description else [page.document, file.path.stem]
    return parent is not None or any(_OF_THE_PAST.search(text.lower()) for text in (*names, *titles))
