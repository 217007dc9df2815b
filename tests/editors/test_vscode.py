"""The packaged extension, installed in a real VS Code."""

import json
import os
import re
import shutil
import signal
import sys
import zipfile

import psutil
import pytest
from playwright.sync_api import expect
from programs import REPOSITORY, require, until
from workbench import EXTENSION, PACKAGE, Typist

from doc_lsp import __version__
from doc_lsp.diagnostics import Code
from doc_lsp.settings import _KEYS
from tests.support.sandbox import PAGE

pytestmark = pytest.mark.process

VERSION = "{}.{}".format(*sys.version_info)
TYPO = ".. autosummary::\n\n   kitchen.Kettle.boill\n"

# As much of the Python extension's API as we use. The real one comes only from a marketplace.
PYTHON_EXTENSION = """
const vscode = require("vscode");
exports.activate = () => {
  const changed = new vscode.EventEmitter();
  let path = "python";
  vscode.commands.registerCommand("python.setInterpreter", () => {
    path = vscode.workspace.workspaceFolders[0].uri.fsPath + "/chosen/bin/python";
    changed.fire({ path });
  });
  const getActiveEnvironmentPath = () => ({ path });
  return { environments: { getActiveEnvironmentPath, onDidChangeActiveEnvironmentPath: changed.event } };
};
"""


def second_environment(box, name):
    """Unlike the project's `.venv`, it holds the library `pantry`."""
    shutil.copytree(box.root / ".venv", box.root / name, symlinks=True)
    box.write({box.site.replace(".venv", name) + "/pantry.py": "def flour(): ...\n"})


def test_squiggle_hover_completion_and_quick_fix(box, code, open_window):
    assert shutil.which("doc-lsp", path=code.environment["PATH"]) is None
    project = shutil.copytree(REPOSITORY / "examples", box.root / "kitchen-docs")
    shutil.move(box.root / ".venv", project)
    lines = (project / "docs/kettle.rst").read_text().splitlines()
    typo, boil = (lines.index(f"      ~Kettle.{name}") + 1 for name in ("swich_off", "boil"))
    window = open_window(project, "docs/kettle.rst")

    expect(window.errors).to_have_count(1)
    expect(window.status).to_contain_text(f"doc-lsp: .venv ({VERSION})")
    window.go_to(typo, 17)
    window.show_hover()
    expect(window.hover).to_contain_text("Kettle has no member 'swich_off'. Did you mean 'switch_off'?")

    window.go_to(boil, 17)
    window.show_hover()
    expect(window.hover).to_contain_text("degrees: int = 100")
    expect(window.hover).to_contain_text("Heat the water")

    window.keyboard.press("Control+b")
    window.go_to(typo + 1, 24)
    window.keyboard.type("\n~Kettle.ref")
    expect(window.suggestions.first).to_contain_text("refill")
    window.show_details()
    expect(window.details).to_contain_text("def refill")
    window.keyboard.press("Enter")
    expect(window.editor).to_contain_text("~Kettle.refill")

    window.go_to(typo, 17)
    Typist(window, seed=1).quick_fix("Change to 'switch_off'")
    expect(window.editor).to_contain_text("~Kettle.switch_off")
    expect(window.errors).to_have_count(0)

    (project / "kitchen/tea.py").write_text('def stew():\n    """See :class:`kitchen.Ketle`."""\n')
    window.open_file("tea.py")
    window.go_to(2, 29)
    expect(window.page.locator(".editor-instance .squiggly-info")).to_have_count(1)
    window.show_hover()
    expect(window.hover).to_contain_text("Kettle")


def test_a_dead_link_in_a_docstring_is_mended_and_unsaved_code_counts(box, open_window):
    project = shutil.copytree(REPOSITORY / "examples", box.root / "kitchen-docs")
    shutil.move(box.root / ".venv", project)
    window = open_window(project, "kitchen/recipes.py")
    typist, marks = Typist(window, seed=3), window.page.locator(".editor-instance .squiggly-info")

    window.go_to(12, 26)
    typist.type(" Use a :class:`Ketle`.")
    expect(window.editor).to_contain_text("Make a cup of tea. Use a :class:`Ketle`.")
    expect(marks).to_have_count(1)
    typist.press("Escape", "ArrowLeft", "ArrowLeft", "ArrowLeft")
    window.show_hover()
    expect(window.hover).to_contain_text("Did you mean 'Kettle'?")
    if picture := os.environ.get("DOC_LSP_DOCSTRING_SCREENSHOT"):
        window.page.screenshot(path=picture)
    typist.quick_fix("Change to 'Kettle'")
    expect(window.editor).to_contain_text("Use a :class:`Kettle`.")
    expect(marks).to_have_count(0)

    window.keyboard.press("Control+End")
    window.keyboard.insert_text("\n\ndef stew(): ...")
    window.open_file("index.rst")
    window.keyboard.press("Control+End")
    window.keyboard.insert_text("\n.. autofunction:: kitchen.recipes")
    typist.type(".st")
    expect(window.suggestions).to_contain_text(["steep", "stew"])
    assert "stew" not in (project / "kitchen/recipes.py").read_text()


def test_the_status_says_what_is_not_checked_and_a_download_is_offered_once(box, code, open_window):
    mapping = "extensions += ['sphinx.ext.intersphinx']\n"
    mapping += "intersphinx_mapping = {'shop': ('https://example.invalid', None)}"
    box.conf(mapping)
    box.write({PAGE: ":ref:`far`\n"})
    window = open_window(box.root)
    expect(window.status).to_contain_text("1 not checked")
    offer = window.page.locator(".notification-toast", has_text="Download the inventories")
    expect(offer).to_have_count(1)
    box.conf("")  # So that the download has no address to go to.
    offer.get_by_role("button", name="Download").click()
    expect(window.panel).to_contain_text("Nothing to fetch.")

    box.conf(mapping)
    window.open_file("index.rst")
    window.go_to(2, 1)
    window.keyboard.type("\n:ref:`away`")
    expect(window.status).to_contain_text("2 not checked")
    expect(offer).to_have_count(0)


def test_commands(box, code, open_window):
    second_environment(box, "other")
    box.write({PAGE: ".. autofunction:: pantry.fluor\n", "docs/closed.rst": f":orphan:\n\n{TYPO}"})
    box.write({".vscode/settings.json": '{"doc-lsp.ignore": ["stale-table"]}'})
    window = open_window(box.root)
    expect(window.warnings).to_have_count(1)

    window.command("doc-lsp: Select Interpreter")
    window.choose("./other")
    expect(window.status).to_contain_text("doc-lsp: other")
    expect(window.errors).to_have_count(1)

    window.command("doc-lsp: Check Workspace")
    expect(window.messages).to_contain_text(["Found 2 problems in 2 pages."])
    expect(window.panel).to_contain_text("closed.rst")
    expect(window.panel.locator(".monaco-list-row", has_text="fluor")).to_have_count(1)

    window.status.click()
    window.choose("Run Doctor")
    expect(window.panel).to_contain_text("/other/")

    window.command("doc-lsp: Fetch Inventories")
    expect(window.panel).to_contain_text("Nothing to fetch.")

    window.command("doc-lsp: Restart Server")
    window.command("doc-lsp: Show Log")
    expect(window.panel.locator(".view-line", has_text="Starting")).to_have_count(2)
    expect(window.panel).not_to_contain_text("[error]")
    expect(window.status).to_contain_text("doc-lsp: other")
    expect(window.errors).to_have_count(1)


def test_restricted_mode_works_and_runs_nothing_of_the_workspace(box, code, open_window):
    trace, planted = box.root / "ran", box.root / "tools/python3"
    box.write({"tools/python3": f"#!/bin/sh\n: > '{trace}'\n", PAGE: TYPO})
    planted.chmod(0o755)
    box.write({"kitchen/__init__.py": box.read("kitchen/__init__.py") + f"open({str(trace)!r}, 'w')\n"})
    second_environment(box, "other")
    choices = {"python": "other", "allow-import": True, "server.command": planted, "server.python": planted}
    settings = {f"doc-lsp.{key}": value for key, value in choices.items()}
    box.write({".vscode/settings.json": json.dumps(settings, default=str)})
    code.configure({"doc-lsp.allow-import": True})
    code.environment["PATH"] = os.pathsep.join([str(planted.parent), str(code.tools)])

    window = open_window(box.root, trusted=False)
    expect(window.page.locator(".statusbar")).to_contain_text("Restricted Mode")
    expect(window.errors).to_have_count(1)
    expect(window.status).to_contain_text("doc-lsp: .venv")
    window.go_to(3, 14)
    window.show_hover()
    expect(window.hover).to_contain_text("Boils water.")
    assert not trace.exists()


def test_one_message_says_why_the_server_cannot_start_and_an_installed_one_mends_it(box, code, open_window):
    box.write({PAGE: TYPO, "broken": "#!/bin/sh\necho 'No module named pygls' >&2\nexit 1\n"})
    (box.root / "broken").chmod(0o755)
    (code.tools / "python3").unlink()
    window = open_window(box.root)
    expect(window.messages).to_contain_text(["It needs Python 3.11 or newer, and none was found on PATH."])

    window.command("Notifications: Clear All Notifications")
    code.configure({"doc-lsp.server.command": str(box.root / "broken")})
    expect(window.messages).to_contain_text(["ended with: No module named pygls."])

    code.configure({"doc-lsp.server.command": shutil.which("doc-lsp", path=os.path.dirname(sys.executable))})
    expect(window.errors).to_have_count(1)
    window.command("Notifications: Show Notifications")
    expect(window.page.locator(".notifications-center .notification-list-item")).to_have_count(1)


def test_the_newest_python_runs_the_server_and_other_environments_are_offered(box, code, open_window):
    newest = REPOSITORY / ".venv/newest-python/bin/python"
    require(newest.exists(), "the newest Python is not installed")
    (code.tools / "python").symlink_to(newest)
    second_environment(box, ".pixi/envs/site")
    box.write({PAGE: ".. autofunction:: pantry.fluor\n"})
    window = open_window(box.root)
    expect(window.warnings).to_have_count(1)
    expect(window.status).to_contain_text("doc-lsp: .venv")
    commands = (each.info["cmdline"] or [] for each in psutil.process_iter(["cmdline"]))
    servers = {words[0] for words in commands if any(word.endswith("dist/launch.py") for word in words)}
    assert {name for name in servers if name.startswith(str(code.home))} == {str(code.tools / "python")}

    window.command("doc-lsp: Select Interpreter")
    window.choose("./.pixi/envs/site")
    expect(window.status).to_contain_text("doc-lsp: site")
    expect(window.errors).to_have_count(1)


def test_indexing_shows_and_a_server_that_dies_comes_back(box, code, open_window):
    box.write({f"docs/page{number}.rst": f".. _label{number}:\n\nTitle\n=====\n" for number in range(3000)})
    server = f"#!/bin/sh\necho $$ > '{code.home}/pid'\nexec '{sys.executable}' -m doc_lsp \"$@\"\n"
    box.write({PAGE: TYPO, "server": server})
    (box.root / "server").chmod(0o755)
    code.configure({"doc-lsp.server.command": str(box.root / "server")})
    window = open_window(box.root)
    expect(window.errors).to_have_count(1)

    first = (code.home / "pid").read_text()
    os.kill(int(first), signal.SIGKILL)
    until(lambda: (code.home / "pid").read_text() != first)
    until(lambda: re.search(r"doc-lsp: Indexing \d+/\d+", window.status.inner_text()))
    expect(window.status).to_contain_text("doc-lsp: .venv")
    expect(window.errors).to_have_count(1)
    expect(window.messages).to_have_count(0)


def test_the_python_extension_is_followed(box, code, open_window):
    manifest = {"publisher": "ms-python", "name": "python", "version": "1.0.0", "main": "main.js"}
    manifest |= {"engines": {"vscode": "^1.91.0"}, "activationEvents": []}
    with zipfile.ZipFile(code.home / "python.vsix", "w") as package:
        package.writestr("extension/package.json", json.dumps(manifest))
        package.writestr("extension/main.js", PYTHON_EXTENSION)
    code.install(code.home / "python.vsix")
    second_environment(box, "chosen")
    box.write({PAGE: ".. autofunction:: pantry.fluor\n"})
    window = open_window(box.root)
    expect(window.status).to_contain_text("doc-lsp: .venv")

    window.command("doc-lsp: Select Interpreter")
    window.choose("Follow the Python extension")
    expect(window.status).to_contain_text("doc-lsp: chosen")
    expect(window.errors).to_have_count(1)


def test_the_package_holds_nothing_compiled():
    require(PACKAGE.exists(), "the extension is not packaged")
    with zipfile.ZipFile(PACKAGE) as package:
        names = package.namelist()
    assert "extension/dist/packages/doc_lsp/__main__.py" in names
    assert not [name for name in names if name.endswith((".so", ".pyd", ".dll", ".dylib", ".pyc"))]


def test_the_manifest_keeps_up_with_the_server():
    manifest = json.loads((EXTENSION / "package.json").read_text())
    groups = manifest["contributes"]["configuration"]
    settings = {key: setting for group in groups for key, setting in group["properties"].items()}
    assert manifest["version"] == __version__
    assert {f"doc-lsp.{key}" for key in _KEYS} <= settings.keys()
    assert set(settings["doc-lsp.ignore"]["items"]["enum"]) == set(Code)
    assert all(setting["markdownDescription"] for setting in settings.values())
