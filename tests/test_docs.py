"""The manual holds together, and agrees with the program."""

import re
from pathlib import Path

import pytest

from doc_lsp.diagnostics import Code

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(`+)(?s:.+?)\1", "", page.read_text())
    for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\]\(docs/(\w+\.md)\)", PAGES[0].read_text()))
    assert listed == {page.name for page in PAGES[1:]}


def test_every_code_is_listed_with_its_severity():
    rows = dict(
        re.findall(r"^\| `([a-z-]+)` \| ([\w ]+) \|", (ROOT / "docs/diagnostics.md").read_text(), re.M)
    )
    assert rows == {code: "as docutils" if code is Code.SYNTAX else code.severity for code in Code}
