"""The measurement of whole builds must not flatter: these hold its rules without downloading a project."""

import random
import tomllib

import pytest

from tests.conformance.builds.guard import FLOORS, figures, regressions
from tests.conformance.builds.planting import find_spots, plant
from tests.conformance.builds.project import read_projects
from tests.conformance.builds.scoring import Score, agree, score_findings, score_mistakes
from tests.conformance.builds.truth import proved
from tests.conformance.preparation import HERE

WARNING = {"path": "index.rst", "line": 10, "text": "index.rst:10: undefined label: 'tae' [ref.ref]"}
FINDING = {
    "path": "index.rst",
    "line": 11,
    "code": "unresolved-reference",
    "severity": "warning",
    "message": "No page has the label 'tae'.",
    "marked": "tae",
}


def test_every_version_is_pinned_and_every_floor_has_its_project():
    projects = read_projects(HERE / "builds.toml")
    assert [pin for p in projects.values() for pin in (p.release, *p.install) if "==" not in pin] == []
    assert set(tomllib.loads(FLOORS.read_text(encoding="utf-8"))) <= set(projects)


@pytest.mark.parametrize("change", [{"path": "other.rst"}, {"line": 60}, {"line": 2}, {"marked": "tea"}])
def test_a_warning_confirms_only_a_finding_on_its_name_and_near_its_line(change):
    assert agree(WARNING, FINDING)
    assert not agree(WARNING, FINDING | change)


def test_a_mistake_counts_only_if_sphinx_reports_it(box):
    box.write({"docs/index.rst": "See :ref:`kettles` and\n:ref:`toasters`.\n"})
    spots = find_spots(box.root, "docs", "kitchen")
    files, (first, second) = plant(box.root, spots, ["ref"], [], random.Random(0))
    assert not {"kettles", "toasters"} & set(files["docs/index.rst"].split("`"))
    warning = {"text": f"docs/index.rst:1: undefined label: '{first['text'].split('`')[1]}'"}
    assert proved([first, second], [warning]) == [first | {"proof": warning["text"]}]


@pytest.mark.parametrize(
    ("rows", "clean", "caught"),
    [([FINDING], [], 1), ([FINDING], [FINDING], 0), ([FINDING | {"line": 12}], [], 0)],
)
def test_a_mistake_is_caught_only_by_a_new_finding_on_its_line(rows, clean, caught):
    mistake = {"kind": "ref", "path": "index.rst", "line": 11, "text": ":ref:`tae`", "is_unlike": False}
    score_mistakes(score := Score(), rows, clean, [mistake])
    assert figures(score) == {"pages": caught, "unconfirmed": []}


def test_the_guard_fails_below_a_floor_and_on_a_new_unconfirmed_finding():
    score_findings(score := Score(), [FINDING, FINDING | {"line": 90}], [WARNING])
    now = figures(score) | {"pages": 4}
    assert list(regressions({"pages": 3, "unconfirmed": ["index.rst:90 unresolved-reference"]}, now)) == []
    assert list(regressions({"pages": 5, "unconfirmed": []}, now)) == [
        "4 mistakes caught in pages, but the floor is 5",
        "Sphinx does not confirm index.rst:90 unresolved-reference",
    ]
