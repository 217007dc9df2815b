"""The index keeps up with edits, does no more than it must, and ends on any input."""

import time

import pytest

from doc_lsp.edits.safe_fixes import fixed_text
from doc_lsp.index.indexer import time_limit
from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.resolve.links import resolve
from doc_lsp.rules.checker import check_page
from doc_lsp.settings import Settings
from doc_lsp.targets import LABEL, PYTHON
from doc_lsp.workspace.workspace import Workspace
from tests.support.editor import open_editor

LABELLED = ".. _{}:\n\nTitle\n=====\n"


class Session:
    """An editor with docs/index.rst open."""

    def __init__(self, box, text):
        self.docs, self.workspace = box.root / "docs", Workspace(Settings(), stepwise=True)
        self.edit("index.rst", text)

    def edit(self, name, text):
        self.workspace.edit(self.docs / name, text)

    @property
    def target_index(self):
        return target_index(self.workspace.project(self.docs))

    def steps(self):
        return list(iter(self.workspace.index_step, None))

    def resolution(self):
        page = self.workspace.page(self.docs / "index.rst")
        return resolve(page, page.xrefs[0])

    def settled(self):
        self.steps()
        return type(self.resolution())


def test_an_unsaved_label_counts_until_its_buffer_is_closed(box):
    session = Session(box, ":ref:`new`")
    assert session.settled() is Missing
    session.edit("other.rst", LABELLED.format("new"))
    assert session.settled() is Found
    session.edit("other.rst", None)
    assert session.settled() is Missing


@pytest.mark.process
async def test_the_editor_checks_a_page_again_when_another_changes_its_labels(box):
    async with open_editor(box) as editor:
        editor.show(":ref:`new`")
        await editor.findings([("new", "unresolved-reference")])
        editor.show(LABELLED.format("new"), "docs/other.rst")
        await editor.findings([])
        editor.show(LABELLED.format("newer"), "docs/other.rst")
        await editor.findings([("new", "unresolved-reference")])


def test_changes_on_disk_are_taken_in_without_dropping_the_library(box):
    box.write({"docs/other.rst": ".. include:: part.inc"})
    session = Session(box, ":ref:`new`")
    project = session.workspace.project(session.docs)
    assert session.settled() is Missing
    for files, expected in [
        ({"docs/part.inc": LABELLED.format("new")}, Found),
        ({"docs/part.inc": LABELLED.format("older")}, Missing),
        ({"docs/deep/third.rst": LABELLED.format("new")}, Found),
    ]:
        box.write(files)
        assert session.workspace.refresh()
        assert session.settled() is expected
    (box.root / "docs/deep/third.rst").unlink()
    assert session.workspace.refresh()
    assert session.settled() is Missing
    assert session.workspace.project(session.docs) is project


def test_members_come_and_go_with_their_directive_and_follow_its_line(box):
    session, api = Session(box, ":meth:`kitchen.Kettle.boil`"), ".. autoclass:: kitchen.Kettle\n"
    for text, line in [(f"{api}   :members:", 0), (api, None), (f"\n\n{api}   :members:", 2)]:
        session.edit("api.rst", text)
        session.steps()
        found = session.target_index.find(PYTHON, "kitchen.Kettle.boil")
        assert [target.location.span.start.line for target in found] == [line] * (line is not None)


def test_only_an_edit_that_changes_a_target_asks_for_other_pages_to_be_checked(box):
    session = Session(box, LABELLED.format("a"))
    session.steps()
    session.edit("index.rst", "Prose.\n\n" + LABELLED.format("a"))
    assert session.steps() == []
    session.edit("index.rst", LABELLED.format("b"))
    assert len(session.steps()) == 1


def test_trying_out_fixes_leaves_the_index_as_it_is(box):
    table = ".. autosummary::\n\n   kitchen.brew\n   kitchen.brew\n\n"
    session = Session(box, table + LABELLED.format("a"))
    page = session.workspace.page(session.docs / "index.rst")
    assert fixed_text(session.workspace, page) != page.own.text
    assert session.workspace.page(page.path) is page
    assert session.target_index.find(LABEL, "a")[0].location.span.start.line == 5


def test_a_question_does_not_wait_for_the_index(box):
    box.write({f"docs/p{number}.rst": LABELLED.format(number) for number in range(5)})
    session = Session(box, ":ref:`gone`")
    with time_limit(0):
        assert session.resolution() == Unknown("the project is still being indexed")
    assert session.steps()[-1] == (6, 6)
    assert isinstance(session.resolution(), Missing)


def test_checking_one_page_reads_only_the_pages_that_it_needs(box):
    box.write({f"docs/{name}.rst": LABELLED.format(f"about-{name}") for name in ("tea", "milk")})
    box.write({"docs/api.rst": ".. automodule:: kitchen\n   :members:"})
    page = box.open(":ref:`about-tea` :doc:`milk` :class:`kitchen.Kettle`")[1]
    assert check_page(page) == []
    index = target_index(page.project)
    assert [name for name in index.names(LABEL) if name.startswith("about")] == ["about-tea"]
    assert index.names(PYTHON) == ()


@pytest.mark.parametrize(
    "template",
    [
        "{{ fullname.__class__.__mro__[1].__subclasses__() }}",
        "{{ 'x' * 10000000000 }}",
        "{% set a = 'x' * 1000 %}" + "{% for b in a %}" * 4 + "{% endfor %}" * 4,
        "{% set a = 'x' %}" + "{% set a = a ~ a %}" * 50,
        "{% macro m(n) %}{% if n %}{{ m(n - 1) }}{{ m(n - 1) }}{% endif %}{% endmacro %}{{ m(50) }}",
        "{% include 'autosummary/base.rst' %}",
        "{% include '../conf.py' %}",
        "{% if %}",
    ],
)
def test_a_template_that_cannot_be_followed_leaves_its_object_documented(box, template):
    box.conf("templates_path = ['_templates']\nnitpicky = True")
    box.write({"docs/_templates/autosummary/base.rst": template})
    page = box.open(".. autosummary::\n   :toctree:\n\n   kitchen.brew\n\n:func:`kitchen.brew`")[1]
    assert not resolve(page, page.xrefs[0]).value[0].certain


def test_docstrings_that_document_each_other_end(box):
    box.write({"a.py": '""".. automodule:: b"""', "b.py": '""".. automodule:: a"""'})
    page = box.open(".. automodule:: a")[1]
    assert {target.name for target in target_index(page.project).targets(PYTHON, Effort.ALL)} == {"a", "b"}


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [":ref:`gone-{}`\n", ".. _same:\n\nT{}\n======\n", ".. function:: f{}()\n", ":func:`kitchen.f{}`\n"],
)
def test_thousands_of_references_or_targets_take_linear_time(box, line):
    def seconds(count):
        page = box.open("\n".join(line.format(number) for number in range(count)))[1]
        start = time.process_time()
        check_page(page)
        return time.process_time() - start

    assert seconds(4_000) < 8 * seconds(1_000) + 0.5


def member_after_checking(box, text):
    """Return the findings of a page, and what its check has indexed of a member that another page has."""
    box.write({"docs/api.rst": ".. autoclass:: kitchen.Kettle\n   :members:\n"})
    page = box.open(text)[1]
    found = check_page(page)
    index, member = target_index(page.project), "kitchen.Kettle.boil"
    indexed = index.find(PYTHON, member)
    assert index.find(PYTHON, member, Effort.ALL)
    return [d.code.value for d in found], indexed


@pytest.mark.parametrize("entry", ["tea.pot", "teas/*"])
def test_a_missing_document_is_proven_without_reading_members(box, entry):
    found = member_after_checking(box, f".. toctree::\n   :glob:\n\n   {entry}\n")
    assert found == (["unresolved-reference"], [])


def test_a_link_in_doubt_does_not_index_the_rest(box):
    box.conf("extensions.append('not_installed')")
    assert member_after_checking(box, ":ref:`steeping` and :meth:`.boil`") == ([], [])
