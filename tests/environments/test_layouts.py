"""Environments as their real tools make them. `python -m tests.environments.record` makes them again."""

import json
import os
import sys
from pathlib import Path

import pytest

from doc_lsp.cli.hook import leave_own_environment
from doc_lsp.disk import Disk
from doc_lsp.python.environment import find_environment
from doc_lsp.python.managers import path_hash
from tests.environments.record import RECIPES
from tests.support.sandbox import Sandbox

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the layouts are those of Linux")
LAYOUTS = Path(__file__).parent / "layouts"
CONF = 'extensions = ["sphinx.ext.autosummary"]'


@pytest.fixture
def lay(tmp_path, monkeypatch):
    def lay(name):
        text = (LAYOUTS / f"{name}.json").read_text()
        recorded, root = json.loads(text)["root"], tmp_path.resolve()
        # If our hash is not the tool's, this replaces nothing, and the environment is not found.
        text = text.replace(path_hash(f"{recorded}/project"), path_hash(f"{root}/project"))
        layout = json.loads(text.replace(recorded, str(root)))
        for variable in [each for each in os.environ if each.startswith(("XDG_", "POETRY_", "HATCH_"))]:
            monkeypatch.delenv(variable)
        for variable, value in {"VIRTUAL_ENV": "", "HOME": str(root / "home"), **layout["variables"]}.items():
            monkeypatch.setenv(variable, value)
        box = Sandbox.empty(root)
        box.write({name: content.encode() for name, content in layout["files"].items()})
        box.write({"project/docs/conf.py": CONF})
        for program in root.glob("**/bin/python*"):
            program.chmod(0o755)
        return box, layout

    return lay


def found(box):
    return find_environment(Disk(), box.root / "project/docs", None)


@pytest.mark.parametrize("name", RECIPES)
def test_the_environment_that_builds_is_found_with_sphinx_and_the_library(lay, name):
    box, layout = lay(name)
    if "pre-commit" in name:
        leave_own_environment()
    environment = found(box)
    assert str(environment.prefix) == layout["prefix"]
    assert any((site / "sphinx").is_dir() for site in environment.sites.folders)
    if modules := layout["modules"]:
        names = "".join(f"   {name}\n" for name in (*modules, "pantry.stock", "pantry.stok"))
        box.write({"project/docs/index.rst": f".. autosummary::\n\n{names}"})
        rows = box.cli("check", "--format", "json", folder="project").json
        assert [(row["line"], row["code"]) for row in rows] == [(len(modules) + 4, "unresolved-name")]


@pytest.mark.parametrize(("name", "other"), [("hatch", "pantry-kit"), ("pixi", "default")])
def test_doctor_lists_the_environments_that_are_not_in_use(lay, name, other):
    box, layout = lay(name)
    lines = box.cli("doctor", folder="project").out.splitlines()
    assert f"Not in use    {Path(layout['prefix']).with_name(other)} (an environment of " in "\n".join(lines)


def test_of_two_with_sphinx_the_one_for_docs_wins(lay):
    box, layout = lay("pixi")
    site = Path(layout["prefix"])
    site.with_name("docs").symlink_to(site)
    site.with_name("dev").symlink_to(site)
    assert found(box).prefix.name == "docs"


def test_the_base_of_conda_serves_a_project_without_an_environment(lay):
    box, layout = lay("conda-base")
    (box.root / "project/.venv").rename(box.root / "elsewhere")
    assert str(found(box).prefix) == layout["variables"]["CONDA_PREFIX"]


@pytest.mark.parametrize(
    ("name", "old", "files", "variables"),
    [
        ("poetry", ".cache/pypoetry", {}, {"POETRY_CACHE_DIR": "~/moved"}),
        (
            "poetry",
            ".cache/pypoetry/virtualenvs",
            {"project/poetry.toml": "virtualenvs.path = '~/moved'"},
            {},
        ),
        ("poetry", ".cache/pypoetry", {"home/.config/pypoetry/config.toml": "cache-dir = '~/moved'"}, {}),
        ("hatch", ".local/share/hatch", {}, {"HATCH_DATA_DIR": "~/moved"}),
        ("hatch", ".local/share/hatch", {"home/.config/hatch/config.toml": "dirs.data = '~/moved'"}, {}),
        ("hatch", ".local/share/hatch/env/*/*/*/site", {"project/hatch.toml": "envs.a.path = '~/moved'"}, {}),
    ],
)
def test_a_setting_can_move_the_environments(lay, monkeypatch, name, old, files, variables):
    box, _ = lay(name)
    next((box.root / "home").glob(old)).rename(box.root / "home/moved")
    box.write(files)
    for variable, value in variables.items():
        monkeypatch.setenv(variable, value)
    assert found(box).prefix.is_relative_to(box.root / "home/moved")


@pytest.mark.parametrize(
    "text", ["[[", "envs = 1\nvirtualenvs = 1", 'envs.a.path = "\\u0000"\ncache-dir = []']
)
@pytest.mark.parametrize("name", ["poetry", "hatch"])
def test_a_faulty_settings_file_of_a_manager_changes_nothing(lay, name, text):
    box, layout = lay(name)
    box.write({f"project/{name}.toml": text})
    assert str(found(box).prefix) == layout["prefix"]
