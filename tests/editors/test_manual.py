"""What the manual tells users to paste is what the other tests drive."""

import pytest
from programs import REPOSITORY


@pytest.mark.parametrize("name", ["helix/languages.toml", "emacs/init.el"])
def test_the_manual_shows_the_shipped_configuration(name):
    manual = (REPOSITORY / "docs/editors.md").read_text(encoding="utf-8")
    assert f"\n{(REPOSITORY / 'editors' / name).read_text()}```" in manual
