"""Real Emacs in batch mode, with the shipped configuration."""

import json
import subprocess
from pathlib import Path

import pytest
from programs import PATIENCE, REPOSITORY, environment_of_a_user, program, require

from tests.support.sandbox import ALLOW_UNLISTED, PAGE

pytestmark = pytest.mark.process

TEXT = ".. autosummary::\n\n   kitchen.Kettle.boill\n"


def test_diagnostic_quick_fix_hover_and_completion(box):
    def emacs(*arguments):
        command = [program("emacs"), "--batch", "--funcall", "package-initialize", *arguments]
        environment = environment_of_a_user(box.root / ".home")
        return subprocess.run(
            command, cwd=box.root, env=environment, capture_output=True, text=True, timeout=3 * PATIENCE
        )

    box.conf(ALLOW_UNLISTED + '\nextensions += ["myst_parser"]')
    box.write({PAGE: TEXT, "docs/tea.md": "{fucn}`kitchen.brew`\n", ".home/.emacs": ""})
    require(
        emacs("--eval", "(mapc 'require '(eglot markdown-mode))").returncode == 0,
        "Eglot or markdown-mode is not installed",
    )
    done = emacs(
        "--load", REPOSITORY / "editors/emacs/init.el", "--load", Path(__file__).with_name("eglot.el")
    )
    assert done.returncode == 0, done.stderr
    seen = dict(map(json.loads, done.stdout.splitlines()))
    assert seen["marked"] == "boill"
    assert seen["fixed"] == TEXT.replace("boill", "boil")
    assert "Heat the water." in seen["hover"]
    assert seen["completed"] == "   kitchen.Kettle.pour"
    [finding] = seen["markdown"]
    assert "Did you mean 'func'?" in finding
