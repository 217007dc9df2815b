"""The links that autodoc makes of annotations, base classes and aliases."""

import re

import pytest

from doc_lsp.outcomes import Missing
from doc_lsp.resolve.verdicts import judge_links
from doc_lsp.resolve.xrefs import rivals
from doc_lsp.rules.checker import check_file
from doc_lsp.workspace.docstrings import docstring_pages
from tests.support.sandbox import dedent

INIT = "loom/__init__.py"
INDEX = {"docs/index.rst": "Loom\n====\n\n.. automodule:: loom\n   :members:\n   :show-inheritance:\n"}
PARTS = """
    from typing import TypeVar, Union

    U = TypeVar("U")
    class Heddle: ...
    class Treadle: ...
    class Lever: ...
    class Pedal:
        def __init__(self, lever: Lever): ...
    Part = Union[Treadle, int]
"""
LOOM = '''
    import asyncio
    import collections.abc
    import dataclasses
    import decimal as dec
    import enum
    import typing as t
    from fractions import Fraction
    from typing import TYPE_CHECKING, Annotated, Generic, Literal, NewType, Optional, TypeVar, overload

    from . import _parts
    from ._parts import Part, Pedal

    if TYPE_CHECKING:
        from ._parts import Ghost, Shade, Spirit

    T = TypeVar("T")
    K = TypeVar("K")
    B = TypeVar("B")
    Count = NewType("Count", int)
    {classes}
    Pair = tuple[K, A01]
    Shown = dict[str, A02]  #: An alias.
    limit: A03 = None  #: A variable.

    class Yarn:
        """A thread."""

    def plain(a: A04, b: Optional[list[_parts.Heddle]], *c: T, d: Count = 1, **e: Part) -> Yarn | None:
        """Do it."""

    def standard(a: dec.Decimal, b: asyncio.Event, c: collections.abc.Sized, d: t.Any) -> Fraction:
        """Do it."""

    def special(
        a: Literal["A05"], b: Annotated[list[A06], "A07"], c: Pair[int], d: "list[A08]", e: list["A09"]
    ):
        """Do it."""

    def guarded(a: "Ghost", b: A10, c: "A11"):
        """Do it."""

    def typed(a: A12, b: A13, c: A14) -> A15:
        """Do it.

        :param a: One.
        :param int b: Two.
        :rtype: int
        """

    def given(a: A16):
        """given(a)

        Do it.
        """

    @overload
    def either(a: A17) -> "Shade": ...
    @overload
    def either(a: A18) -> int: ...
    def either(a: A19):
        """Do it."""

    class Shuttle(A20, Generic[B]):
        """Carries the weft."""

        size: A21 = None  #: How large.

        def __init__(self, a: A22, b: "A23") -> None:
            self.load: A24 = a  #: What it holds.

        def throw(self: "A25", a: A26):
            """Throw it."""

        @staticmethod
        def make(a: A27):
            """Make one."""

        @property
        def weight(self) -> A28:
            """How heavy."""

        def hidden(self, a: A29): ...

    class Foot(Pedal):
        """Presses."""

    @dataclasses.dataclass
    class Order:
        """What to weave."""

        first: A30
        second: A31 = dataclasses.field(init=False)
        third: t.ClassVar[A32]

    class Frame:
        """Holds it all."""

        side: "Spirit"  #: One.
        top: A33  #: Another.

    class Colour(enum.Enum):
        """A dye."""

        RED = 1
'''.replace("{classes}", "\n    ".join(f"class A{number:02}: ..." for number in range(1, 34)))
FUTURE = "from __future__ import annotations\n"


def dead_names(box):
    """The names behind the findings, as autodoc prints them."""
    workspace, page, _ = box.open(box.read(INIT), INIT)
    spans = {found.span for found in check_file(workspace, page.path)}
    return {
        xref.name
        for each in docstring_pages(page)
        for xref, verdict in judge_links(each.page).items()
        # An alias puts several names at one place, and some of those may be sound.
        if (isinstance(verdict, Missing) or rivals(each.page, xref)) and each.source_span(xref.span) in spans
    }


@pytest.mark.sphinx
@pytest.mark.parametrize(
    ("settings", "head"),
    [
        ("", ""),
        ("", FUTURE),
        ("autodoc_typehints = 'description'", ""),
        ("autodoc_typehints = 'description'", FUTURE),
        ("autodoc_typehints = 'both'\nautodoc_typehints_description_target = 'documented'", ""),
        ("autodoc_typehints = 'description'\nautodoc_typehints_description_target = 'documented'", FUTURE),
        ("autodoc_typehints = 'none'", ""),
        ("autodoc_type_aliases = {'A04': 'loom.Yarn', 'A26': 'loom.Gone'}", FUTURE),
    ],
)
def test_the_dead_names_are_those_of_sphinx(box, settings, head):
    box.conf(f"nitpicky = True\n{settings}")
    box.write({**INDEX, INIT: head + dedent(LOOM), "loom/_parts.py": PARTS})
    # A field also links what stands in quotes, which we pass over.
    theirs = set(re.findall(r"target not found: ([^']*?) \[", "\n".join(box.sphinx())))
    ours = dead_names(box)
    assert (ours - theirs, theirs - ours) == (set(), set())


@pytest.mark.parametrize(
    ("default", "settings", "dead"),
    [
        ("(-1, 'a', LIMIT)", "", {"loom.Reed", "loom.Weft"}),
        ("Dye.RED", "", {"loom.Reed", "loom.Weft"}),
        ("len", "", {"loom.Weft"}),
        ("object()", "", {"loom.Weft"}),
        ("object()", "autodoc_preserve_defaults = True", {"loom.Reed", "loom.Weft"}),
    ],
)
def test_a_default_that_prints_as_no_python_keeps_sphinx_from_linking_parameters(
    box, default, settings, dead
):
    box.conf(f"nitpicky = True\n{settings}")
    head = "import enum\nLIMIT = 2\nclass Reed: ...\nclass Weft: ...\nclass Dye(enum.Enum): RED = 1\n"
    box.write({**INDEX, INIT: f'{head}def beat(a: Reed, b={default}) -> Weft:\n    """Beat it."""\n'})
    assert dead_names(box) - {"enum.Enum"} == dead


@pytest.mark.sphinx
def test_each_type_of_a_singledispatch_function_gets_a_signature(box):
    text = '''
        import collections
        import functools
        class Reed: ...
        class Weft: ...
        Pick = collections.namedtuple("Pick", "row")
        Pick.row.__doc__ = "Where it lies."

        @functools.singledispatch
        def beat(part):
            """Beat it."""
        @beat.register(Reed)
        def _(part): ...
        @beat.register
        def _(part: Weft): ...
    '''
    box.conf("nitpicky = True")
    box.write({**INDEX, INIT: text})
    theirs = set(re.findall(r"target not found: (\S+)", "\n".join(box.sphinx())))
    assert dead_names(box) == theirs == {"loom.Reed", "loom.Weft"}


@pytest.mark.parametrize(
    "neighbour",
    [
        'class Open:\n    """Anything."""\nfor name in input():\n    setattr(Open, name, None)',
        'Either = str | list\n"""A union."""',
        'import typing\nCount = typing.NewType("Count", int)\n"""A number."""',
    ],
)
def test_what_may_have_any_member_hides_no_type_that_is_defined_elsewhere(box, neighbour):
    box.conf("nitpicky = True")
    box.write({**INDEX, INIT: f'{neighbour}\nclass Reed: ...\ndef beat(reed: Reed):\n    """Go."""\n'})
    assert dead_names(box) == {"loom.Reed"}


def test_a_module_that_may_export_anything_may_document_the_type(box):
    box.conf("nitpicky = True")
    text = 'from . import _parts\ndef beat(part: "Heddle"):\n    """Go."""\nglobals().update(eval("{}"))\n'
    box.write({**INDEX, INIT: text, "loom/_parts.py": PARTS})
    assert dead_names(box) == set()


def test_the_annotation_itself_is_marked(box):
    box.conf("nitpicky = True")
    box.write({**INDEX, "loom/_parts.py": PARTS})
    box.check(
        '''
        from . import _parts
        class Reed: ...
        Reeds = list[Reed]
                     ^^^^ unresolved-reference

        def beat(é: _parts.Heddle, reeds: Reeds, other: "list[Reed]", part: _parts.Part):
                           ^^^^^^ unresolved-reference
                                                              ^^^^ unresolved-reference
                                                                                   ^^^^ unresolved-reference
            """Beat it."""
        ''',
        INIT,
    )


def test_without_nitpicky_only_an_ambiguous_name_warns(box):
    modules = "".join(f".. automodule:: loom.{name}\n   :members:\n" for name in ("old", "new"))
    yarn = 'class Yarn:\n    """A thread."""\n'
    box.write({"docs/index.rst": INDEX["docs/index.rst"] + modules, "loom/old.py": yarn, "loom/new.py": yarn})
    box.check(
        '''
        def spin(yarn: "Yarn", reed: "Reed"):
                        ^^^^ unresolved-reference
            """Spin it."""
        ''',
        INIT,
    )


NOTES = '''
    class Note(str):
        """A remark."""
        type: int  #: Its sort.
        def __new__(cls, sort):
            note = str.__new__(cls)
            note.type = sort
            return note

    class Mark:
        """A sign."""
        type: int  #: Its sort.

    class Weaver:
        """Works."""
        def hire(self, sort: type):
            """Take one on."""
'''


@pytest.mark.sphinx
def test_attributes_make_a_built_in_type_ambiguous_from_sphinx_9_on(box):
    box.write({**INDEX, INIT: NOTES})
    assert dead_names(box) == set()
    assert ["more than one target" in line for line in box.sphinx()] == [True]
    box.write({f"{box.site}/sphinx/__init__.py": "__version__ = '8.2.3'"})
    assert dead_names(box) == set()
    box.write({f"{box.site}/sphinx/__init__.py": "__version__ = '9.0.4'"})
    assert dead_names(box) == {"type"}


def test_a_mark_follows_an_unsaved_edit(box):
    box.conf("nitpicky = True")
    text = 'class Reed: ...\ndef beat(reed: Reed):\n    """Beat it."""\n'
    box.write(INDEX)
    workspace, page, _ = box.open(text, INIT)
    assert [found.span.start for found in check_file(workspace, page.path)] == [(1, 15)]
    workspace.edit(page.path, f'"""Weaving.\n\nMore.\n"""\n{text}')
    assert [found.span.start for found in check_file(workspace, page.path)] == [(5, 15)]


def test_what_only_an_import_can_tell_is_counted(box):
    box.conf("nitpicky = True")
    box.write({**INDEX, INIT: 'Reed = eval("int")\ndef beat(reed: Reed):\n    """Beat it."""\n'})
    run = box.cli("check", "docs")
    assert (run.status, "1 link not checked: only an import can tell" in run.out) == (0, True)


def test_a_handler_of_signatures_holds_the_findings_back(box):
    box.conf(
        "nitpicky = True\ndef setup(app):\n    app.connect('autodoc-process-signature', lambda *_: None)"
    )
    box.write({**INDEX, INIT: 'class Reed: ...\ndef beat(reed: Reed):\n    """Beat it."""\n'})
    run = box.cli("check", "docs")
    assert (run.status, "'conf.py' may change signatures" in run.out) == (0, True)
