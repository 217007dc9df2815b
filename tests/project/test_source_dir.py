"""A source folder that is not the folder of conf.py."""

import pytest

from doc_lsp.settings import Settings
from doc_lsp.workspace.workspace import Workspace

INDEX = "Tea\n===\n\n.. toctree::\n\n   /guide/index\n\nSee :doc:`/guide/gone`.\n"


def lay_out(box, conf, source, settings="", text="project = 'Tea'"):
    (box.root / "docs/conf.py").unlink()
    box.write({f"{source}/index.rst": INDEX, f"{source}/guide/index.rst": "Guide\n=====\n\n:doc:`/index`\n"})
    box.write({f"{conf}/conf.py": text, "doc-lsp.toml": settings})


def source_folder(box, folder):
    return Workspace(Settings()).project(box.root / folder).folder.relative_to(box.root).as_posix()


@pytest.mark.parametrize(
    ("conf", "source", "settings"),
    [
        ("docs", "docs/src", ""),
        ("docs/conf", "docs", ""),
        ("docs/conf", "docs/pages", ""),
        ("tools/site", "manual", "conf-dir = 'tools/site'"),
        ("tools/site", "manual", "conf-dir = 'tools/site'\nsource-dir = 'manual'"),
        ("docs", "manual", "source-dir = 'manual'"),
    ],
)
def test_paths_start_from_the_source_folder(box, conf, source, settings):
    lay_out(box, conf, source, settings)
    rows = box.cli("check", "--format", "json").json
    assert [(row["path"], row["line"]) for row in rows] == [(f"{source}/index.rst", 8)]
    assert source_folder(box, conf) == source_folder(box, f"{source}/guide") == source


def test_of_two_folders_with_a_root_document_only_a_setting_chooses(box):
    lay_out(box, "docs", "docs/en")
    box.write({"docs/de/index.rst": "Tee\n===\n"})
    assert source_folder(box, "docs") == "docs"
    assert box.cli("check").status == 0
    box.write({"doc-lsp.toml": "source-dir = 'docs/en'"})
    assert source_folder(box, "docs") == "docs/en"


@pytest.mark.parametrize("files", [{"docs/usage.rst": "Usage\n=====\n"}, {".gitignore": "/docs/index.rst"}])
def test_a_chapter_is_not_taken_for_the_source_folder(box, files):
    box.write({"docs/api/index.rst": "API\n===\n", **files})
    assert source_folder(box, "docs") == "docs"


def test_a_root_document_can_be_named_from_the_folder_above(box):
    box.conf("root_doc = 'docs/index'")
    box.write({"docs/index.rst": "Tea\n===\n"})
    assert source_folder(box, "docs") == "."


@pytest.mark.parametrize("setting", ["source-dir = 'nowhere'", "conf-dir = 'kitchen'", "conf-dir = 1"])
def test_a_wrong_folder_in_the_settings_is_an_error(box, setting):
    box.write({"doc-lsp.toml": setting})
    run = box.cli("check")
    assert run.status == 2 and setting.split()[0] in run.err
