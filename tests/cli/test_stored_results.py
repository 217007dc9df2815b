"""An edit outdates every stored result that rests on it, and few others."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from doc_lsp.index.collect import documents
from doc_lsp.index.target_index import indexer
from doc_lsp.rules import checker
from tests.support.editor import open_editor
from tests.support.sandbox import CONF, PAGE, Sandbox
from tests.support.staleness import Witness, line_edits

FILES = {
    "docs/conf.py": CONF
    + """\
extensions += ["myst_parser", "sphinx.ext.napoleon"]
nitpicky = True
templates_path = ["_templates"]
""",
    "docs/_templates/autosummary/class.rst": """\
{{ fullname | underline }}

.. autoclass:: {{ fullname }}
   :members:
""",
    PAGE: """\
Kitchen
=======

.. toctree::

   api
   guide

See :ref:`safety`, :ref:`baking`, :ref:`tips`, :doc:`guide`, :term:`crust` and [Book]_.
Use :func:`kitchen.bake`, :meth:`kitchen.Oven.heat`, :meth:`.Appliance.plug` and :attr:`kitchen.Oven.racks`.
Try :meth:`kitchen.Oven.clean`, :func:`kitchen.toast` and :data:`kitchen.LIMIT`.

.. include:: tips.inc
""",
    "docs/tips.inc": """\
.. _tips:

Tips
----

.. [Book] Read :func:`kitchen.bakke`.
""",
    "docs/api.rst": """\
API
===

.. automodule:: kitchen

.. autosummary::
   :toctree: generated

   Oven
   bake
   toast

.. autoclass:: Appliance
   :members:

.. autodata:: LIMIT

.. autofunction:: grill
""",
    "docs/guide.md": """\
# Guide

(baking)=
## Baking

See {func}`kitchen.bake`, [the top](index.rst) and [](#safety).

```{glossary}
crust
  The outside.
```
""",
    "kitchen/__init__.py": '''\
"""Things that cook."""

from .base import *
from .oven import *
from . import extras

LIMIT = 250  #: Ask :func:`bake` for no more.
''',
    "kitchen/base.py": '''\
import kitchen

__all__ = ["Appliance", "exported"]


def exported(function):
    setattr(kitchen, "grill", function)
    return function


class Appliance:
    """Anything with a plug.

    .. _safety:

    .. rubric:: Safety
    """

    def __init__(self, watts):
        pass

    def plug(self):
        """Come before :meth:`Oven.heat`."""
''',
    "kitchen/oven.py": '''\
from .base import Appliance, exported


class Oven(Appliance):
    """A hot box.

    Args:
        watts: Its power.
    """

    #: How many trays fit.
    racks = 2

    def heat(self, degrees: "Appliance"):
        """Come before :func:`bake`.

        Args:
            degrees: How hot.
        """


@exported
def bake(bread):
    """See :ref:`baking`."""
    return bread


def toast():
    """See :ref:`tips`."""
''',
    "kitchen/extras.py": '''\
import os
from .oven import Oven


def clean(oven):
    """Burn the crumbs."""


Oven.clean = clean
''',
}


def laid_out(root):
    box = Sandbox(root.resolve())
    box.write(FILES)
    return box


@pytest.mark.slow
@pytest.mark.parametrize("name", FILES)
def test_each_line_of_each_file(tmp_path, name):
    box = laid_out(tmp_path)
    witness = Witness(box)
    witness.agree(PAGE)
    for text in line_edits(FILES[name]):
        for version in (text, FILES[name]):
            box.write({name: version.encode()})
            witness.agree(PAGE)


EDITS = [(name, text) for name, whole in FILES.items() for text in (whole, *line_edits(whole))]


@pytest.mark.slow
@settings(max_examples=15)
@given(st.lists(st.tuples(st.sampled_from(EDITS), st.sampled_from("-cr")), min_size=4, max_size=10))
def test_any_sequence_of_edits_checks_and_restarts(tmp_path_factory, steps):
    box = laid_out(tmp_path_factory.mktemp("project"))
    witness = Witness(box)
    for (name, text), then in steps:
        box.write({name: text.encode()})
        if then == "r":
            witness.live.save()
            witness.restart()
        if then != "-":
            witness.agree(PAGE)
    witness.agree(PAGE)


@pytest.mark.process
@pytest.mark.slow
async def test_servers_and_checks_take_turns_with_one_cache(tmp_path):
    box, names = laid_out(tmp_path), (PAGE, "docs/guide.md", "docs/api.rst")
    edits = [(name, text) for name, text in EDITS if name not in names][::7]

    def published():
        sets = ((name, editor.published.get(editor.uri(name))) for name in names)
        return sorted(
            (n, d.range.start.line, d.message) for n, each in sets if each for d in each.diagnostics
        )

    for start in range(3):
        async with open_editor(box) as editor:
            for name in names:
                editor.show(FILES[name], name)
            for name, text in edits[start::3]:
                box.write({name: text.encode()})
                rows = box.cli("check", "--format", "json", "--no-cache").json
                expected = sorted(
                    (r["path"], r["line"] - 1, r["message"]) for r in rows if r["path"] in names
                )
                with contextlib.suppress(TimeoutError):
                    await editor.until(lambda expected=expected: published() == expected)
                assert published() == expected, name
                box.write({name: FILES[name].encode()})
        assert box.cli("check") == box.cli("check", "--no-cache")


@pytest.fixture
def work(monkeypatch):
    """The names of the files that are checked and of the objects that are indexed, as that happens."""
    done = []

    def noting(module, function, name_of):
        real = getattr(module, function)
        monkeypatch.setattr(module, function, lambda *given: done.append(name_of(*given)) or real(*given))

    noting(checker, "_check_file", lambda workspace, path, *_: path.name)
    noting(checker, "_check_shown", lambda source, *_: source.path.name)
    noting(documents, "expand", lambda project, request: request.name)
    return done


@pytest.mark.parametrize(
    ("name", "old", "new", "outdated"),
    [
        ("docs/guide.md", "# Guide\n", "# Guide\n\nMore text.\n", {"guide.md"}),
        ("docs/api.rst", "===\n", "===\n\nMore text.\n", {"api.rst"}),
        ("kitchen/extras.py", "import os\n", "import os\n", set()),
        ("kitchen/oven.py", "See :ref:`tips`.", "Or :ref:`tips`.", {"oven.py", "kitchen.toast"}),
    ],
)
def test_a_check_does_only_the_work_that_an_edit_calls_for(tmp_path, work, name, old, new, outdated):
    box = laid_out(tmp_path)
    box.cli("check")
    work.clear()
    box.write({name: FILES[name].replace(old, new).encode()})
    box.cli("check")
    assert set(work) == outdated


def test_a_server_takes_up_the_results_of_a_check(tmp_path, work):
    box = laid_out(tmp_path)
    box.cli("check")
    work.clear()
    live = Witness(box).live
    indexer(live.project_of(box.root / PAGE)).restore()
    assert checker.check_file(live, box.root / PAGE)
    assert work == []
