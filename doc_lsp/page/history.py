"""The parts of a page that tell of the past or of plans, where absent names are right."""

import re

from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.syntax.nodes import Directive

_OF_OTHER_TIMES = re.compile(
    r"(?<![a-z])(?:change[ _-]?logs?|changes|history|news|releases?|relnotes|what'?s[ _-]?new|migrat[a-z]+"
    r"|upgrad[a-z]+|porting|deprecat[a-z]+|removed|proposals?|roadmap|rfcs?)(?![a-z])"
)
_NOTICES = re.compile(r"(?:version-?)?(?:changed|removed|deprecated)")


def is_changelog(page: Page, file: PageFile) -> bool:
    """Return whether a file is a changelog, a proposal or the like, by its name or its page's."""
    is_code = page.is_python or page.description is not None
    return not is_code and bool(_OF_OTHER_TIMES.search(f"{page.document} {file.path.stem}".lower()))


def is_history(file: PageFile, row: int, parent: Directive | None) -> bool:
    """Return whether a line tells of the past or of plans, by the headings and directives around it."""
    while parent and not _NOTICES.fullmatch(parent.kind):
        parent = parent.parent
    around = (section for section in file.markup.sections if section.first_line <= row <= section.last_line)
    return parent is not None or any(_OF_OTHER_TIMES.search(section.text.lower()) for section in around)
