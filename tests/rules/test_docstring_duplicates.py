"""What a docstring defines twice. Real Sphinx confirms each verdict."""

import re

import pytest

from tests.support.sandbox import marked

SOURCE = "loom.py"
NAPOLEON = "extensions.append('sphinx.ext.napoleon')\n"
ALL_MEMBERS = "Loom\n====\n\n.. automodule:: loom\n   :members:\n"
CLOTH = '''
    class Cloth:
        """A piece of cloth.

        Attributes:
            area (float): Its size.
            ^^^^ duplicate-target
            weft: Set on the instance alone.

        Methods
        -------
        cut(width, height=1)
        ^^^ duplicate-target
            Make two of it.
        """

        @property
        def area(self):
            """Its size."""

        def cut(self, width, height=1):
            """Make two of it."""
'''
UNMARKED = marked(CLOTH).text


def check(box, source, page=ALL_MEMBERS, conf=NAPOLEON):
    box.conf(conf)
    box.write({"docs/index.rst": page})
    return box.check(source, SOURCE)


def duplicates(box):
    """Return the names that Sphinx finds twice."""
    pattern = r'(?:duplicate \w+ description of|duplicate label|Duplicate explicit target name:) "?([\w.-]+)'
    return sorted(re.findall(pattern, "\n".join(box.sphinx())))


@pytest.mark.sphinx
def test_sections_that_describe_members(box):
    assert [found.message for found in check(box, CLOTH)] == [
        "'loom.Cloth.area' is also described by the directive in index.rst:4."
        " Drop one of the two, or set 'napoleon_use_ivar = True'.",
        "'loom.Cloth.cut' is also described by the directive in index.rst:4. Drop one of the two.",
    ]
    assert duplicates(box) == ["loom.Cloth.area", "loom.Cloth.cut"]


@pytest.mark.sphinx
def test_the_remedy_for_attributes_works(box):
    source = CLOTH.replace("            ^^^^ duplicate-target\n", "")
    check(box, source, conf=NAPOLEON + "napoleon_use_ivar = True")
    assert duplicates(box) == ["loom.Cloth.cut"]


@pytest.mark.parametrize(
    ("page", "conf"),
    [
        (".. autoclass:: loom.Cloth\n", NAPOLEON),
        (ALL_MEMBERS + "   :no-index:\n", NAPOLEON),
        (ALL_MEMBERS + "   :exclude-members: area, cut\n", NAPOLEON),
        (ALL_MEMBERS, NAPOLEON + "napoleon_use_ivar = os.getpid() > 1"),
        ("Not shown.\n", NAPOLEON),
    ],
)
def test_sections_that_may_describe_nothing_twice(box, page, conf):
    check(box, UNMARKED, page, conf)


@pytest.mark.sphinx
def test_members_on_another_page(box):
    other = ":orphan:\n\n.. automethod:: loom.Cloth.cut\n\n.. py:attribute:: loom.Cloth.area\n"
    box.write({"docs/other.rst": other})
    found = check(box, CLOTH, ".. autoclass:: loom.Cloth\n")
    assert "described in other.rst:5." in found[0].message
    assert duplicates(box) == ["loom.Cloth.area", "loom.Cloth.cut"]


@pytest.mark.sphinx
@pytest.mark.parametrize("has_members", [True, False])
def test_a_generated_page_counts_once(box, has_members):
    template = ".. autoclass:: {{ fullname }}\n" + ("   :members:\n" if has_members else "")
    box.write({"docs/_templates/autosummary/class.rst": f"Class\n=====\n\n{template}"})
    page = ".. autosummary::\n   :toctree: api\n\n   loom.Cloth\n\n" * 2
    arguments = CLOTH if has_members else UNMARKED, page, NAPOLEON + "templates_path = ['_templates']"
    check(box, *arguments)
    assert duplicates(box) == (["loom.Cloth.area", "loom.Cloth.cut"] if has_members else [])
    # The page now lies on disk too.
    check(box, *arguments)


@pytest.mark.sphinx
def test_what_the_author_wrote(box):
    other = """
        :orphan:

        .. _untitled:

        .. glossary::

           shed
              A gap.
    """
    box.write({"docs/zz.rst": other, "docs/a.rst": ":orphan:\n\n.. _warp-2:\n\nA\n=\n"})
    source = '''
        """Weaving.

        .. _untitled:

        Another page may take over this label, but not one with a title.

        .. _warp-2:
            ^^^^^^ duplicate-target

        .. _twice:

        One.

        .. _twice:
            ^^^^^ duplicate-target

        .. glossary::

           shed
           ^^^^ duplicate-target
              A gap.

        .. py:function:: weave()
                         ^^^^^ duplicate-target

        .. py:function:: spin()
           :no-index:
        """

        def weave():
            """Cross the threads."""

        def spin():
            """Twist the fibres."""
    '''
    found = check(box, source, conf="")
    assert found[1].message == "The label 'twice' is also defined earlier in this docstring."
    assert duplicates(box) == ["loom.weave", "shed", "twice", "warp-2"]


def test_a_written_description_can_be_given_no_index(box):
    box.write({"docs/index.rst": ALL_MEMBERS})
    source = '''
        class Cloth:
            """A piece of cloth.

            .. method:: cut()
                        ^^^ duplicate-target
            """

            def cut(self):
                """Make two of it."""
    '''
    assert "    .. method:: cut()\n       :no-index:\n" in box.fix(source, SOURCE)


@pytest.mark.sphinx
def test_only_what_napoleon_makes_a_directive_is_a_target(box):
    source = '''
        class Cloth:
            """A piece of cloth.

            Example::

                Attributes:
                    quoted: In a literal block.

            Props:
                custom: Under a title from conf.py.
                two words: No name.

            Args:
                size: With a section of its own.

                    Attributes:
                        inner: Nested.
            """
    '''
    page = """
        .. autoclass:: loom.Cloth

        :attr:`loom.Cloth.custom` :attr:`loom.Cloth.inner`
        :attr:`loom.Cloth.quoted`
                          ^^^^^^ unresolved-reference
    """
    box.conf(NAPOLEON + "nitpicky = True\nnapoleon_custom_sections = [('Props', 'Attributes')]")
    box.write({SOURCE: source})
    box.check(page)
    assert [warning.split()[-2] for warning in box.sphinx()] == ["loom.Cloth.quoted"]
    box.check(source, SOURCE)
