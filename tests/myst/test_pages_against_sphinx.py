"""Each page of pages.txt gets a finding if, and only if, real Sphinx warns of it."""

import re
import sys
from pathlib import Path

import pytest

from tests.conformance.case_files import split_case

CONF = """
extensions += ["myst_parser"]
exclude_patterns = ["parts", "twin.md"]
suppress_warnings = ["toc.not_included"]
nitpicky = True
myst_heading_anchors = 2
myst_substitutions = {"word": "text"}
myst_enable_extensions = (
    "attrs_block attrs_inline colon_fence deflist dollarmath fieldlist html_image strikethrough substitution"
).split()
"""
_, FILES = split_case((Path(__file__).parent / "pages.txt").read_text(encoding="utf-8"))
PAGES = [name for name, _, _ in FILES if "/" not in name]
BAD = {name for name in PAGES if name.startswith("bad-")}


def write_pages(box, spell=str):
    box.conf(CONF)
    box.write({"docs/index.md": "# Index\n"})
    for name, _, body in FILES:
        is_titled = name not in PAGES or name.endswith(".rst") or body.startswith(("---", "# "))
        text = body.replace("·", " ") if is_titled else f"# {name[:-3]}\n\n{body.replace('·', ' ')}"
        box.write({f"docs/{name}": spell(text).encode()})


def findings(box, name):
    run = box.cli("check", "--format", "json", "--python", sys.executable, f"docs/{name}")
    assert run.status < 2, run.err
    return [(row["path"], row["line"], row["column"], row["message"]) for row in run.json]


@pytest.mark.sphinx
def test_sphinx_warns_of_the_bad_pages(box):
    write_pages(box)
    warnings = box.sphinx(builder="html")
    named = {name: line for line in warnings for name in re.findall(r"^docs/([\w-]+\.(?:md|rst))", line)}
    assert {name: line for name, line in named.items() if name not in BAD} == {}
    # It reports these in the file that they include.
    assert {name for name in BAD - named.keys() if "include" not in name} == set()


@pytest.mark.slow
def test_we_report_the_bad_pages(box):
    write_pages(box)
    found = {name: findings(box, name) for name in PAGES}
    assert {name: rows for name, rows in found.items() if bool(rows) != (name in BAD)} == {}


@pytest.mark.parametrize(
    "spell",
    [lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text, str.rstrip],
    ids=["CRLF", "BOM", "no last line end"],
)
def test_the_way_a_file_is_saved_changes_nothing(box, spell):
    write_pages(box)
    clean = findings(box, "")
    write_pages(box, spell)
    assert findings(box, "") == clean
    assert len(clean) >= len(BAD) - 2
