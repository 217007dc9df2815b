"""A base's doc comment is shown for an attribute of a subclass, and not for a method or property."""

import re

import pytest

LIBRARY = {
    "docs/index.rst": "Café\n====\n\n.. automodule:: cafe.pots\n   :members:\n",
    "cafe/__init__.py": """
        class Base:
            size = 1  #: See :ref:`size`.
            pour = None  #: See :ref:`pour`.
            heat = None  #: See :ref:`heat`.
            lid = None  #: See :ref:`lid`.
        """,
    "cafe/pots.py": '''
        from cafe import Base

        class Pot(Base):
            """Holds tea."""

            size = 2

            def pour(self): ...

            def heat(self):
                """See :ref:`own`."""

            @property
            def lid(self): ...
        ''',
}
DEAD = {True: ["own", "size"], False: ["own"]}


@pytest.fixture(params=DEAD)
def inherits(box, request):
    box.write(LIBRARY)
    box.conf(f"autodoc_inherit_docstrings = {request.param}")
    return request.param


def test_only_what_is_shown_is_reported(box, inherits):
    messages = [row["message"] for row in box.cli("check", "--format", "json", "docs").json]
    assert sorted(re.search(r"'(\w+)'", message)[1] for message in messages) == DEAD[inherits]


@pytest.mark.sphinx
def test_sphinx_agrees(box, inherits):
    assert sorted(re.findall(r"undefined label: '(\w+)'", "\n".join(box.sphinx()))) == DEAD[inherits]
