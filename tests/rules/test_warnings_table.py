"""The table of Sphinx's warnings names only codes that exist."""

import re
from pathlib import Path

from doc_lsp.diagnostics import Code

TABLE = Path(__file__).parents[2] / "docs/warnings.md"


def test_each_warning_has_a_code_or_a_mark():
    cells = re.findall(r"^\| .* \| (.+) \|$", TABLE.read_text(), re.MULTILINE)
    verdicts = {verdict for cell in cells for verdict in cell.split(", ")}
    assert verdicts - {f"`{code}`" for code in Code} == {"Reported as", "not yet", "needs a build"}
