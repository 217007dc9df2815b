"""The hook, as pre-commit installs it from this repository."""

import os
import shlex
import subprocess
import sys

import pytest
from programs import REPOSITORY, program, require

from tests.support.sandbox import PAGE

pytestmark = pytest.mark.process


def test_a_bad_entry_fails_the_commit_and_a_good_one_passes(box, tmp_path_factory):
    require((REPOSITORY / ".git").exists(), "this is not a git clone")
    # The library is in the project's own environment, and not in the one that pre-commit activates.
    folders = [folder for folder in os.get_exec_path() if not os.path.exists(f"{folder}/../pyvenv.cfg")]
    home = tmp_path_factory.mktemp("pre-commit")
    environment = {**os.environ, "PATH": os.pathsep.join(folders), "PRE_COMMIT_HOME": str(home)}
    box.write({f"{box.site}/pantry.py": "def flour(): ...\n"})

    def git(*arguments):
        command = [
            program("git"),
            "-c",
            "user.name=Test",
            "-c",
            "user.email=test@example.invalid",
            *arguments,
        ]
        return subprocess.run(command, cwd=box.root, env=environment, capture_output=True, text=True)

    def commit(entry):
        box.write({PAGE: f".. autosummary::\n\n   {entry}\n"})
        git("add", PAGE)
        return git("-c", "core.hooksPath=.hooks", "-c", "commit.gpgSign=false", "commit", "-m", "Add a page")

    git("init")
    try_repo = shlex.join([sys.executable, "-m", "pre_commit", "try-repo", str(REPOSITORY)])
    box.write({".hooks/pre-commit": f"#!/bin/sh\nexec {try_repo}\n"})
    (box.root / ".hooks/pre-commit").chmod(0o755)

    bad = commit("pantry.fluor")
    require("No matching distribution" not in bad.stderr, "pre-commit cannot reach a package index")
    assert "Did you mean 'flour'?" in bad.stderr
    assert bad.returncode != 0
    good = commit("pantry.flour")
    assert "Passed" in good.stderr
    assert good.returncode == 0
