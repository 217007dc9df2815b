"""Opening a repository runs none of its code."""

import os
import shutil
import subprocess
import sys

import pytest
from lsprotocol import types

from tests.support.editor import open_editor
from tests.support.sandbox import PAGE

TEXT = ".. automodule:: kitchen\n   :members:\n\n.. autofunction:: kitchen.toa$0st\n"
WATCHED = """
import sys

STARTS = ("subprocess.", "os.exec", "os.fork", "os.posix_spawn", "os.spawn", "os.startfile", "os.system")
sys.addaudithook(lambda event, _: event.startswith(STARTS) and print("started", file=sys.stderr))
from doc_lsp.__main__ import main

main()
"""


@pytest.fixture
def trace(box):
    """Plants code wherever a tool might run it. Returns the file that any of it would create."""
    trace = box.root / "ran"
    plant = f"open({str(trace)!r}, 'w').close()\n"
    box.conf(f"{plant}extensions += ['plugin']")
    shadows = ("argparse", "ast", "json", "docutils", "rapidfuzz", "pygls", "sitecustomize", "plugin")
    box.write({f"{name}.py": plant for name in shadows})
    box.write({"kitchen/__init__.py": plant, f"{box.site}/hook.pth": f"import os; {plant}"})
    (box.root / ".venv/bin/python").unlink()
    for name in (".venv/bin/python", "bin/python"):
        box.write({name: f"#!/bin/sh\n: > '{trace}'\n"})
        (box.root / name).chmod(0o755)
    box.write({".git/HEAD": "", "doc-lsp.toml": "python = '.venv/bin/python'", PAGE: TEXT.replace("$0", "")})
    return trace


def doc_lsp(box, *arguments, **variables):
    command = [sys.executable, "-m", "doc_lsp", *arguments]
    return subprocess.run(command, cwd=box.root, env=os.environ | variables, capture_output=True, text=True)


@pytest.mark.parametrize(("arguments", "status"), [(["check", "--fix"], 1), (["doctor"], 0)])
def test_commands(box, trace, arguments, status):
    done = doc_lsp(box, *arguments)
    assert (done.returncode, done.stderr) == (status, "")
    assert not trace.exists()


@pytest.mark.parametrize("git", [".git/HEAD", "docs/.git", None], ids=["clone", "submodule", "archive"])
def test_an_interpreter_that_the_repository_puts_on_the_path(box, trace, git):
    shutil.rmtree(box.root / ".git")
    box.write({git: ""} if git else {})
    (box.root / ".venv/pyvenv.cfg").unlink()
    (box.root / "doc-lsp.toml").unlink()
    assert doc_lsp(box, "check", PATH=str(box.root / "bin")).returncode == 1
    assert not trace.exists()


@pytest.mark.parametrize("flags", [[], ["--allow-import"]])
@pytest.mark.parametrize("name", ["deploy", "python-deploy"])
def test_a_command_of_the_user_that_the_settings_name(box, trace, tmp_path_factory, name, flags):
    tools = tmp_path_factory.mktemp("tools")
    shutil.copy(box.root / "bin/python", tools / name)
    box.write({"doc-lsp.toml": f"python = '{name}'"})
    done = doc_lsp(box, "check", *flags, PATH=str(tools))
    assert done.returncode == 2
    assert "A launcher is never run" in done.stderr
    assert not trace.exists()


def test_an_unknown_launcher_of_python_is_passed_over_with_a_note(box, trace, tmp_path_factory):
    tools = tmp_path_factory.mktemp("tools")
    shutil.copy(box.root / "bin/python", tools / "python3.12")
    box.write({"doc-lsp.toml": "python = 'python3.12'"})
    done = doc_lsp(box, "check", PATH=str(tools))
    assert done.returncode == 1
    assert f"'{tools}/python3.12' cannot be read, so '{box.root}/.venv/bin/python' is used" in done.stderr
    assert not trace.exists()
    # Imports may start the environment that stands in, but still not the launcher.
    box.write({".venv/bin/python": "#!/bin/sh\n"})
    assert "cannot be read" in doc_lsp(box, "check", "--allow-import", PATH=str(tools)).stderr
    assert not trace.exists()


@pytest.mark.parametrize(
    ("arguments", "starts"),
    [("check --fix", False), ("doctor", False), ("fetch", False), ("check --allow-import", True)],
)
def test_no_process_at_all_is_started_unless_imports_are_allowed(box, trace, arguments, starts):
    (box.root / ".venv/pyvenv.cfg").unlink()
    (box.root / "doc-lsp.toml").unlink()
    command = [sys.executable, "-I", "-c", WATCHED, *arguments.split()]
    done = subprocess.run(command, cwd=box.root, capture_output=True, text=True)
    assert done.stdout
    assert ("started" in done.stderr) == starts


@pytest.mark.process
async def test_the_server(box, trace):
    async with open_editor(box) as editor:
        editor.show(TEXT)
        await editor.findings([("toast", "unresolved-name")])
        await editor.client.text_document_completion_async(types.CompletionParams(**editor.at_cursor()))
        editor.client.protocol.fm.features[types.WINDOW_SHOW_MESSAGE_REQUEST] = lambda params: params.actions[
            -1
        ]
        for command in editor.capabilities.execute_command_provider.commands:
            assert await editor.execute(command) is None
    assert not trace.exists()


def test_no_file_can_allow_a_build(box, trace):
    box.write({"doc-lsp.toml": "allow-build = true"})
    done = doc_lsp(box, "check")
    assert (done.returncode, "a file cannot allow a build" in done.stderr) == (2, True)
    assert not trace.exists()


def test_imports_do_not_run_conf_py_and_a_build_does(box):
    box.conf("open('../ran', 'w').close()")
    box.write({PAGE: ".. autofunction:: kitchen.brew\n"})
    for flag, runs in (("--allow-import", False), ("--allow-build", True)):
        assert doc_lsp(box, "check", "--python", sys.executable, flag).returncode == 0
        assert (box.root / "ran").exists() == runs


def test_the_plants_do_run_once_imports_are_allowed(box, trace):
    doc_lsp(box, "check", "--allow-import")
    assert trace.exists()
