"""Real Neovim, headless, with nothing but the shipped plugin."""

import asyncio
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from programs import PATIENCE, REPOSITORY, environment_of_a_user, program, until

from tests.support.previews import Viewer, mark_of
from tests.support.sandbox import ALLOW_UNLISTED, PAGE, Sandbox

pytestmark = pytest.mark.process

# Before the mistake stand characters that take two, three and four bytes.
TEXT = """\
.. currentmodule:: kitchen

.. autoclass:: Kettle
   :members: größe, 水𠮷, boill

.. autosummary::

   Kettle.pour
"""
INIT = 'vim.opt.runtimepath:append("~/plugin")\nvim.lsp.enable("doc_lsp")\n'


def neovim(box, *arguments, **variables):
    nvim, home = program("nvim"), box.root / ".home"
    shutil.copytree(REPOSITORY / "editors/nvim", home / "plugin")
    box.write({".home/.config/nvim/init.lua": INIT})
    environment = {**environment_of_a_user(home), **variables}
    command = [nvim, "--headless", "-n", *arguments]
    return subprocess.run(
        command,
        cwd=box.root,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=3 * PATIENCE,
    )


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("café docs").resolve())
    library = box.read("kitchen/__init__.py").replace("    def pour", "    größe = 水𠮷 = 1\n\n    def pour")
    box.write({PAGE: TEXT, "kitchen/__init__.py": library})
    box.conf(ALLOW_UNLISTED + '\nextensions += ["myst_parser"]')
    box.write({"docs/tea.md": "# Tea\n\n水𠮷 [Home](indx.rst)\n"})
    script = Path(__file__).with_name("neovim.lua")
    done = neovim(
        box, PAGE, "-S", script, VIRTUAL_ENV="", CONDA_PREFIX="", DOC_LSP_CACHE_DIR=box.root / ".cache"
    )
    report = json.loads(box.read("report.json"))
    assert "problem" not in report, done.stderr
    return {**report, "project": box.root}


def test_the_root_markers_find_the_project(seen):
    assert seen["root"] == str(seen["project"])


def test_one_diagnostic_covers_the_word_on_a_non_ascii_line(seen):
    assert seen["diagnostics"] == [["boill", "unresolved-name"]]


def test_quick_fix(seen):
    assert seen["fixed"] == TEXT.replace("boill", "boil").rstrip()


def test_hover(seen):
    assert "degrees: int = 100" in seen["hover"]
    assert "Heat the water." in seen["hover"]


def test_definition_opens_the_source_under_the_same_server(seen):
    assert seen["definition"] == [str(seen["project"] / "kitchen/__init__.py"), "boil"]
    assert seen["clients"] == 1


def test_completion(seen):
    assert seen["completion"] == ["switch_off", "switch_on"]


def test_a_docstring_is_marked_and_mended(seen):
    assert seen["in_docstring"] == [["fucn", "unknown-role"]]
    assert seen["fixed_docstring"] == '    """Boils 水 for :func:`brew`."""'


def test_a_markdown_link_is_marked_and_mended(seen):
    assert seen["in_markdown"] == [["indx.rst", "unresolved-reference"]]
    assert seen["fixed_markdown"] == "水𠮷 [Home](index.rst)"


def test_unsaved_code_counts_in_the_page(seen):
    assert seen["after_unsaved_change"] == [["pour", "unresolved-name"]]


def test_a_change_to_the_library_shows_without_a_keystroke(seen):
    assert seen["after_library_change"] == [["boil", "unresolved-name"]]


def test_health_and_help(seen):
    assert "OK doc-lsp 0." in seen["health"]
    assert str(seen["project"] / ".venv") in seen["health"]
    assert "ERROR" not in seen["health"]
    assert seen["help"].startswith("INSTALL")


def test_health_says_what_to_do_without_a_server(box):
    neovim(box, "+checkhealth doc_lsp", "+write health.txt", "+qall!", PATH="")
    assert "`doc-lsp` is not on PATH" in box.read("health.txt")
    assert "Install it" in box.read("health.txt")


PREVIEW = """
local function attached()
  return vim.lsp.get_clients({ name = "doc_lsp", bufnr = 0 })[1]
end
vim.ui.open = function(url)
  vim.fn.writefile({ url }, "url")
  return {}
end
-- The user's answer to the question whether Sphinx may be run.
vim.lsp.handlers["window/showMessageRequest"] = function(_, params)
  return params.actions[1]
end
vim.wait(45000, attached, 20)
vim.api.nvim_buf_set_lines(0, 3, -1, false, { "Unsaved.", "", "Last." })
vim.cmd.DocLspPreview()
vim.wait(45000, function() return vim.uv.fs_stat("seen") ~= nil end, 20)
vim.cmd("normal! G")
vim.api.nvim_exec_autocmds("CursorMoved", {})
vim.wait(45000, function() return vim.uv.fs_stat("done") ~= nil end, 20)
vim.cmd("quit!")
"""


@pytest.mark.sphinx
async def test_the_preview_opens_a_browser_and_follows_the_cursor(box):
    program("nvim")
    box.write(
        {PAGE: "Tea\n===\n\nSaved.\n", "preview.lua": PREVIEW, "doc-lsp.toml": f"python = '{sys.executable}'"}
    )
    editor = asyncio.create_task(asyncio.to_thread(neovim, box, PAGE, "-S", "preview.lua"))
    await asyncio.to_thread(until, lambda: (box.root / "url").exists() and box.read("url"))
    viewer = await Viewer.of(box.read("url").strip())
    html = await viewer.message("html", "Unsaved.")
    assert await viewer.message("cursor") == mark_of(html, "Tea<a")
    box.write({"seen": ""})
    assert await viewer.message("cursor") == mark_of(html, "Last.")
    box.write({"done": ""})
    assert (await editor).returncode == 0
