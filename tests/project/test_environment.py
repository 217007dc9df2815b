"""Where names are looked for: the environment, conf.py, and the settings."""

import json
import shutil

import pytest

from tests.support.sandbox import PAGE

FOUND = """
    .. autofunction:: pantry.stock
    .. autofunction:: pantry.stok
                             ^^^^ unresolved-name
"""
STOCK = "def stock(): ..."


@pytest.mark.parametrize(
    "edit",
    [
        "sys.path.insert(0, '../lib')",
        "sys.path.append(os.path.join(os.path.dirname(__file__), os.pardir, 'lib'))",
        "from pathlib import Path as P\nsys.path[:0] = [str(P(__file__).resolve().parents[1] / 'lib')]",
        "from os.path import abspath\nfor name in ('x', 'lib'):\n    sys.path += [abspath(f'../{name}')]",
    ],
)
def test_conf_py_extends_the_search_path(box, edit):
    box.conf(edit)
    box.write({"lib/pantry.py": STOCK})
    box.check(FOUND)


@pytest.mark.parametrize(
    "setting", ["sys.path.insert(0, find_library())", "autodoc_mock_imports = read_requirements()"]
)
def test_what_conf_py_computes_is_unknown_rather_than_empty(box, setting):
    box.conf(setting)
    box.check(".. autofunction:: pantry.stock")


def test_conf_py_can_share_settings_with_another_file(box):
    box.write({"docs/base.py": "autodoc_mock_imports = ['pantry']"})
    box.conf("from base import *")
    box.check(".. autofunction:: pantry.stock")


@pytest.mark.sphinx
def test_a_default_of_all_members_hides_a_wrong_list_as_in_sphinx(box):
    box.conf("autodoc_default_options = {'members': True}")
    box.check(".. autoclass:: kitchen.Kettle\n   :members: toast")
    assert box.sphinx() == []


def test_source_suffix(box):
    box.conf("source_suffix = {'.txt': 'restructuredtext'}")
    box.write(
        {"docs/a.txt": ".. autofunction:: kitchen.toast", "docs/b.rst": ".. autofunction:: kitchen.toast"}
    )
    assert [row["path"] for row in box.cli("check", "--format", "json").json] == ["docs/a.txt"]


def test_each_sphinx_project_has_its_own_conf(box):
    box.write({"other/conf.py": "extensions = ['sphinx.ext.autodoc']\nautodoc_mock_imports = ['kitchen']"})
    box.write(dict.fromkeys((PAGE, "other/index.rst"), ".. autofunction:: kitchen.toast"))
    assert [row["path"] for row in box.cli("check", "--format", "json").json] == [PAGE]


@pytest.mark.parametrize(
    "files",
    [
        {"pantry.pth": "ROOT/elsewhere"},
        {
            "e.pth": "import __editable__p; __editable__p.install()",
            "__editable__p.py": "MAPPING = {'pantry': 'ROOT/elsewhere/pantry'}",
        },
        {
            "e.pth": "import _pantry",
            "_pantry.py": "F.map_module('pantry', 'ROOT/elsewhere/pantry/__init__.py')",
        },
        {
            "e.pth": "import _pantry_editable_loader",
            "pantry-1.dist-info/direct_url.json": json.dumps(
                {"url": "file://ROOT/elsewhere", "dir_info": {"editable": True}}
            ),
        },
    ],
    ids=["path", "setuptools", "editables", "other backend"],
)
def test_editable_installs(box, files):
    box.write({f"{box.site}/{name}": text.replace("ROOT", str(box.root)) for name, text in files.items()})
    box.write({"elsewhere/pantry/__init__.py": STOCK})
    box.check(FOUND)


def test_the_src_folder_serves_only_what_is_not_installed(box):
    box.write({"src/pantry.py": STOCK})
    box.check(FOUND)
    box.write({"src/pantry.py": "", f"{box.site}/pantry.py": STOCK})
    box.check(FOUND)


def test_the_first_environment_named_wins(box, monkeypatch):
    def chosen(*flags):
        return next(
            line for line in box.cli("doctor", *flags).out.split("\n") if line.startswith("Interpreter")
        )

    for name in ("conda", "active", "set", "flagged"):
        shutil.copytree(box.root / ".venv", box.root / name, symlinks=True)
    assert "/.venv/" in chosen()
    monkeypatch.setenv("CONDA_PREFIX", str(box.root / "conda"))
    assert "/conda/" in chosen()
    monkeypatch.setenv("VIRTUAL_ENV", str(box.root / "active"))
    assert "/active/" in chosen()
    box.write({"pyproject.toml": "[tool.doc-lsp]\npython = 'set'"})
    assert "/set/" in chosen()
    assert "/flagged/" in chosen("--python", "flagged/bin/python")


def test_version_guards_follow_the_environment(box):
    box.write({".venv/pyvenv.cfg": "version = 3.9.0"})
    box.write(
        {"pantry.py": "import sys\nif sys.version_info < (3, 10):\n    stock = len\nelse:\n    stok = len"}
    )
    box.check(FOUND)


@pytest.mark.parametrize(
    ("test", "checked"),
    [
        ("sys.version_info[:2] >= (3, 99)", True),
        ("sys.version_info < (3, 99)", False),
        ("os.getenv('A')", False),
    ],
)
def test_conf_is_read_for_the_version_of_the_project(box, test, checked):
    box.conf(f"exclude_patterns = []\nif {test}:\n    exclude_patterns += ['old.rst']")
    box.write({PAGE: "", "docs/old.rst": ":orphan:\n\n.. autofunction:: kitchen.toast\n"})
    assert box.cli("check").status == checked


def test_a_module_named_conf_is_no_sphinx_project(box):
    box.write({"kitchen/conf.py": "import sys\n\ndef load(project):\n    sys.path.append(project)\n"})
    workspace, page, _ = box.open("")
    assert workspace.project_of(box.root / "kitchen/__init__.py") is page.project
