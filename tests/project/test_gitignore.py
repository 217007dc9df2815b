"""A missing file counts as one that the build makes exactly when git ignores it."""

import shutil
import subprocess

import pytest

from doc_lsp.project.gitignore import is_ignored
from doc_lsp.settings import Settings
from doc_lsp.workspace.workspace import Workspace

PATHS = ["docs/a.rst", "docs/a.png", "docs/made/a.rst", "docs/made/a.png", "docs/x/made/a.rst", "docs/#a.rst"]


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
@pytest.mark.parametrize(
    ("top", "docs"),
    [
        ("", "*\n!*.rst\n"),
        ("", "*\n!*/\n!*.rst\n"),
        ("made/\n", "!*.rst\n"),
        ("*.png\n", "!/a.png\n"),
        ("docs/made/**\n!docs/made/a.rst\n", ""),
        ("/made\n**/x\n", "#a.rst\n"),
        ("\ufeffmade\r\n*.png  \r\n", "\\#a.rst\n"),
        ("!\n[z-a]\nb\\\n*.png\n", ""),
    ],
)
def test_git_agrees(box, top, docs):
    box.write({".gitignore": top.encode(), "docs/.gitignore": docs.encode()})
    project = Workspace(Settings()).project(box.root / "docs")
    ours = [name for name in PATHS if is_ignored(project, box.root / name)]
    subprocess.run(["git", "init", "-q"], cwd=box.root, check=True)
    command = ["git", "-c", "core.excludesFile=", "check-ignore", *PATHS]
    assert ours == subprocess.run(command, cwd=box.root, capture_output=True, text=True).stdout.split()


def test_a_file_that_is_taken_back_is_not_excused(box):
    box.write({"docs/.gitignore": "*\n!*.rst\n"})
    box.check("""
        .. image:: made.png

        .. toctree::

           gone
           ^^^^ unresolved-reference
    """)
