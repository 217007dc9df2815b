"""`unresolved-java`, in each syntax."""

import subprocess
import sys

import pytest
from house import LATCH, TREES, archive, name_sources, unpack, use

from doc_lsp.rules.checker import check_page
from doc_lsp.settings import Settings
from doc_lsp.workspace.workspace import Workspace
from tests.support.sandbox import PAGE, dedent

EXTLINKS = "extensions.append('sphinx.ext.extlinks')\nextlinks = {'javadoc': (%r, None)}"


def advice(findings):
    return [finding.all_fixes[0].edits[0].text if finding.all_fixes else None for finding in findings]


@pytest.mark.parametrize("tree", TREES)
@pytest.mark.parametrize("packed", [False, True])
def test_every_jdk_gives_the_same_findings(box, tree, packed):
    name_sources(box, archive(tree) if packed else unpack(box, tree))
    found = box.check("""
        :javadoc:`org.ex` :javadoc:`org.ex.parts.Hinge` :javadoc:`org.ex.Door.State#AJAR`
        :javadoc:`org.ex.Door#open` :javadoc:`org.ex.Door#open()` :javadoc:`org.ex.Door#open(int degrees)`
        :javadoc:`org.ex.Door#open(K, Map<String, List<K>>)` :javadoc:`org.ex.Door#open(Number,java.util.Map)`
        :javadoc:`org.ex.Door#put(byte[], String...)` :javadoc:`org.ex.Door#put(byte[],java.lang.String[])`
        :javadoc:`org.ex.Door#fit(Door.Handle, T[][])` :javadoc:`org.ex.Door#fit(Handle, Object[][])`
        :javadoc:`org.ex.Door#Door(int)` :javadoc:`org.ex.Door#<init>()` :javadoc:`org.ex.Door$Handle`
        :javadoc:`org.ex.Door.Handle#Handle(State)` :javadoc:`org.ex.Door#WIDTH` :javadoc:`org.ex.Door.WIDTH`
        :javadoc:`org.ex.Door#hang(Hinge)` :javadoc:`org.ex.Door#height` :javadoc:`org.ex.Door#unlock()`
        :javadoc:`org.ex.Door.Sill` :javadoc:`org.ex.Door#_oil$all()` :javadoc:`org.ex.Lockable#hashCode()`
        :javadoc:`org.ex.Door.State#compareTo(State)` :javadoc:`org.ex.Namespace#value()`
        :javadoc:`org.ex.Namespace#annotationType()`

        :javadoc:`org.ex.Dor#open()`
                         ^^^ unresolved-java
        :javadoc:`org.ex.Door.Handel#Handle`
                              ^^^^^^ unresolved-java
        :javadoc:`org.ex.Door#opne(int)`
                              ^^^^ unresolved-java
        :javadoc:`org.ex.Door#open(long)`
                              ^^^^^^^^^^ unresolved-java
        :javadoc:`org.ex.Door#put(byte, String...)`
                              ^^^^^^^^^^^^^^^^^^^^ unresolved-java
        :javadoc:`org.ex.Door#WIDTH()`
                              ^^^^^^^ unresolved-java
        :javadoc:`org.ex.Door.State#AJRA`
                                    ^^^^ unresolved-java
        :javadoc:`org.ex.Hinge`
                         ^^^^^ unresolved-java
        :javadoc:`org.ex.Timber`
                         ^^^^^^ unresolved-java
    """)
    assert advice(found) == [
        *("Door", "Handle", "open", "open(int)", "put(byte[],java.lang.String...)", "WIDTH", "AJAR"),
        *("org.ex.parts.Hinge", None),
    ]
    assert found[2].message == "Door has no member 'opne'. Did you mean 'open'?"


def test_what_is_not_indexed_is_not_judged(box):
    use(box)
    box.check("""
        :javadoc:`java.util.Lsit` :javadoc:`org.ex.extras.Knob#turn()` :javadoc:`org.Other` :javadoc:`Door`
        :javadoc:`org.ex.extras` :javadoc:`#open()` :javadoc:`{{ name }}` :javadoc:`two words`
        :javadoc:`org.ex.Door.State.EnumDesc#anything` ``:javadoc:`org.ex.Dor```

        .. doc-lsp: ignore[unresolved-java]

        :javadoc:`org.ex.Dor`
    """)


def test_titles_and_generics(box):
    use(box)
    box.check("""
        :javadoc:`~org.ex.Dor`
                          ^^^ unresolved-java
        :javadoc:`a door <org.ex.Dor>`
                                 ^^^ unresolved-java
        :javadoc:`Door<K> <org.ex.Dor<K>>`
                                  ^^^ unresolved-java
        :javadoc:`org.ex.Dor {a <big> door}`
                         ^^^ unresolved-java
        :javadoc:`org.ex.Dor<K>`
                         ^^^ unresolved-java
        :javadoc:`open<org.ex.Door#opne>`
                                   ^^^^ unresolved-java
        :javadoc:`org.ex.Door<org.ex.Anything>` :javadoc:`org.ex.Door<K>#put(byte[],
        String...)` :javadoc:`a long
        title <org.ex.Door#opne(int)>`
                           ^^^^ unresolved-java
    """)


def test_imports_give_short_names_and_are_checked_once(box):
    use(box)
    box.conf("javadoc_links = {'https://house.invalid/api/': ['org.ex', 'house']}")
    found = box.check("""
        .. javadoc-import::
           org.ex.Door
           org.ex.Door.State
           org.ex.Fram
                  ^^^^ unresolved-java
           house:parts.Hinge
           house:Lokable
                 ^^^^^^^ unresolved-java
           java.util.List

        :javadoc:`Door#open(int)` :javadoc:`State#SHUT` :javadoc:`Fram#hang` :javadoc:`List#anything`
        :javadoc:`Hinge#turn()`
                        ^^^^ unresolved-java
        :javadoc:`Dor#open(int)`
                  ^^^ unresolved-java
    """)
    assert advice(found) == ["Frame", "Lockable", None, "Door"]


def test_roles_can_have_other_names(box):
    use(box, more='javadoc-roles = ["api"]')
    box.check("""
        .. role:: jd(api)
        .. default-role:: api

        :api:`org.ex.Dor` :jd:`org.ex.Dor` `org.ex.Dor` :api:`org/ex/Dor`
                     ^^^ unresolved-java
                                      ^^^ unresolved-java
                                                   ^^^ unresolved-java
                                                                     ^^^ unresolved-java
    """)


def test_javaref(box):
    use(box)
    box.check("""
        .. javaimport::
           org.ex.*
           org.ex.parts.Hinge

        :javaref:`Door.Handle` :javaref:`the door <Door#open(int)>` :javaref:`String#anything`
        :javaref:`Door#opne` :javaref:`Hinge#turn`
                       ^^^^ unresolved-java
                                             ^^^^ unresolved-java
    """)


def test_javasphinx_links_into_javadoc(box):
    use(box, "8")
    box.conf("javadoc_url_map = {'org.ex': ('https://house.invalid/api', 'javadoc8')}")
    found = box.check("""
        .. java:import:: org.ex Door
        .. java:import:: org.ex Fram
                                ^^^^ unresolved-java

        :java:extdoc:`org.ex.Door.open(int)` :java:extdoc:`~org.ex.Door.put(byte:A-java.lang.String...)`
        :java:ref:`Door.isOpen()` :java:type:`T` :java:ref:`!org.ex.Dor`
        :java:extdoc:`org.ex.Door.put(int)`
                                  ^^^^^^^^ unresolved-java
        :java:meth:`Door.isOpn()`
                         ^^^^^ unresolved-java
    """)
    assert advice(found) == ["Frame", "put(byte:A-java.lang.String...)", "isOpen"]


GATE = """
    .. java:package:: org.yard

    .. java:type:: @Sturdy(level = 2) public class Gate<T> extends Fence

       Keeps the goat in.

       .. java:method:: public <U> List<U> swing(int degrees, final String... notes)

       .. java:constructor:: public Gate()

       .. java:type:: public enum Latch

          .. java:field:: public static final Latch DOWN = of(1)

    .. java:field:: int[] bars
       :outertype: Gate
"""


def test_javasphinx_links_to_what_pages_declare(box):
    box.write({"docs/gate.rst": GATE})
    found = box.check("""
        :java:ref:`org.yard` :java:type:`Gate` :java:meth:`Gate.swing(int, String)` :java:meth:`swing`
        :java:construct:`org.yard.Gate.Gate()` :java:field:`Gate.bars` :java:field:`Latch.DOWN`
        :java:ref:`org.yard.shed.Door` :java:ref:`Elsewhere.thing`
        :java:meth:`Gate.swng(int)` :java:type:`org.yard.Gat`
                         ^^^^ unresolved-java
                                                         ^^^ unresolved-java

        .. default-domain:: java

        :field:`Gate.Latch.DWON`
                           ^^^^ unresolved-java
    """)
    assert advice(found) == ["swing", "Gate", "DOWN"]


def test_an_unsaved_declaration_counts_at_once(box):
    box.write({"docs/gate.rst": GATE})
    workspace, page, _ = box.open(":java:meth:`Gate.shut()`")
    assert len(check_page(page)) == 1
    workspace.edit(box.root / "docs/gate.rst", ".. java:type:: class Gate\n\n   .. java:method:: void shut()")
    assert check_page(workspace.page(page.path)) == []


def test_a_changed_declaration_has_open_pages_checked_again(box):
    workspace, gate = Workspace(Settings(), stepwise=True), box.root / "docs/gate.rst"
    workspace.edit(gate, dedent(GATE))
    while workspace.index_step():
        pass
    workspace.edit(gate, dedent(GATE).replace("goat", "sheep"))
    assert workspace.index_step() is None
    workspace.edit(gate, dedent(GATE).replace("swing", "shut"))
    assert workspace.index_step() is not None


def test_an_undeclared_name_may_be_in_javadoc_that_is_not_fetched(box):
    box.write({"docs/gate.rst": GATE})
    box.conf("javadoc_url_map = {'org.yard': ('https://yard.invalid/', 'javadoc')}")
    box.check(":java:ref:`org.yard.Goat`")


@pytest.mark.parametrize("tree", ["11", "17", "21", "25"])
def test_paths_and_anchors(box, tree):
    use(box, tree)
    box.conf(EXTLINKS % "https://house.invalid/api/%s")
    found = box.check("""
        :javadoc:`org/ex/Door.html` :javadoc:`new <org/ex/Door.html#%3Cinit%3E(int)>` :javadoc:`index.html`
        :javadoc:`org/ex/Door.html#open(java.lang.Number,java.util.Map)`
        :javadoc:`org/ex/package-summary.html` :javadoc:`org/ex/Door.html#WIDTH`
        :javadoc:`org/other/Thing.html#x` :javadoc:`org/ex/class-use/Door.html`
        :javadoc:`isOpen <org/ex/Door.html#isOpen-->`
                                           ^^^^^^^^ unresolved-java
        :javadoc:`org/ex/Door.html#Door-int-`
                                   ^^^^^^^^^ unresolved-java
        :javadoc:`org/ex/Door.html#opne(int)`
                                   ^^^^^^^^^ unresolved-java
        :javadoc:`org/ex/Door.html#unlock()`
                                   ^^^^^^^^ unresolved-java
        :javadoc:`index.html?org/ex/Dor.html`
                                    ^^^ unresolved-java
        :javadoc:`org/ex/Hinge.html`
                         ^^^^^ unresolved-java
    """)
    moved = ["org/ex/Lockable.html#unlock()", "Door", "org/ex/parts/Hinge"]
    assert advice(found) == ["isOpen()", "<init>(int)", "open(int)", *moved]
    assert "another JDK's form" in found[0].message


def test_a_newer_anchor_in_jdk_8(box):
    use(box, "8")
    box.conf(EXTLINKS % "https://house.invalid/api/%s")
    fixed = box.fix("""
        :javadoc:`org/ex/Door.html#isOpen--`
        :javadoc:`org/ex/Door.html#put(byte[],java.lang.String...)`
                                   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^ unresolved-java
    """)
    assert "#put-byte:A-java.lang.String...-`" in fixed


def test_a_path_needs_its_module(box):
    use(box, "25-modular")
    box.conf(EXTLINKS % "https://house.invalid/api/%s")
    found = box.check("""
        :javadoc:`org.ex.house/org/ex/Door.html` :javadoc:`org/ex/Door.html`
                                                           ^^^^^^ unresolved-java
    """)
    assert advice(found) == ["org.ex.house/org/ex"]


@pytest.mark.parametrize("tree", ["17", "25-modular"])
def test_the_address_can_hold_part_of_the_path(box, tree):
    use(box, tree)
    box.conf(EXTLINKS % "https://house.invalid/api/org.ex.house/org/ex/%s.html")
    box.check("""
        :javadoc:`Door` :javadoc:`parts/Hinge` :javadoc:`Dor`
                                                         ^^^ unresolved-java
    """)


def test_other_reports_about_classes_are_not_javadoc(box):
    use(box)
    box.conf(EXTLINKS % "https://house.invalid/xref/%s")
    box.check(":javadoc:`org/ex/Timber.html#L12`")


def test_a_computed_address(box):
    use(box, "25-modular")
    box.conf("extensions.append('sphinx.ext.extlinks')\nextlinks = {'api': (site() + '/%s', None)}")
    box.check("""
        :api:`org/ex/Door.html` :api:`org/ex/Dor.html`
                                             ^^^ unresolved-java
    """)


@pytest.mark.parametrize(
    "conf",
    [
        "javadoc_url_map = {'org.ex': ('_static/api/', 'javadoc')}",
        "html_extra_path = ['_static']\njavadoc_links = {'/api/': ['org.ex']}",
        "javalink_docroots = [{'root': '_static/api'}]",
    ],
)
def test_conf_names_a_local_tree(box, conf):
    unpack(box, folder="docs/_static/api")
    box.conf(conf)
    box.check("""
        :javadoc:`org.ex.Dor`
                         ^^^ unresolved-java
    """)


def test_a_page_saved_as_text(box):
    box.write({"Latch.txt": LATCH})
    name_sources(box, "Latch.txt")
    found = box.check("""
        :javadoc:`Latch#is_fastened()` :javadoc:`Latch#next_screw` :javadoc:`Latch#tighten(int)`
        :javadoc:`Latch#Latch(org.bytes.Pointer)` :javadoc:`Latch.Keeper` :javadoc:`Fitting#anything`
        :javadoc:`org.elsewhere.Latch#countDown()`
        :javadoc:`Latch#is_fastend()` :javadoc:`org.ex.Latch#is_fastend()`
                        ^^^^^^^^^^ unresolved-java
                                                             ^^^^^^^^^^ unresolved-java
    """)
    assert advice(found) == ["is_fastened"] * 2


def test_a_declaration_that_text_has_broken_is_not_missed(box):
    box.write({"Latch.txt": LATCH + "\npublic Map<String,\nList<T>\n> oil(Can\ncan)"})
    name_sources(box, "Latch.txt")
    box.check(":javadoc:`Latch#oil(Can)`")


@pytest.mark.parametrize("tree", TREES)
def test_a_single_html_page_says_nothing_about_its_neighbours(box, tree):
    name_sources(box, next(unpack(box, tree).rglob("Door.html")))
    box.check("""
        :javadoc:`org.ex.Door#hang` :javadoc:`org.ex.Frame#anything` :javadoc:`org.ex.Door.Handle#anything`
        :javadoc:`org.ex.Door#opne` :javadoc:`Door#opne`
                              ^^^^ unresolved-java
                                                   ^^^^ unresolved-java
    """)


def test_new_javadoc_is_noticed(box):
    tree = use(box)
    box.write({PAGE: ":javadoc:`org.ex.Door#bolt()`"})
    assert box.cli("check").status == 1
    page = tree / "org/ex/Door.html"
    page.write_bytes(page.read_bytes().replace(b"slam", b"bolt"))
    assert box.cli("check").status == 0


def test_a_project_without_java_imports_none_of_it(box):
    box.write({PAGE: ":javadoc:`org.ex.Dor`\n\n.. autofunction:: kitchen.brew"})
    command = [sys.executable, "-X", "importtime", "-m", "doc_lsp", "check"]
    imported = subprocess.run(command, cwd=box.root, capture_output=True, text=True).stderr.split()
    assert {name for name in imported if "java" in name or name in ("zipfile", "html.parser")} <= {
        "doc_lsp.rules.unresolved_java",
        "doc_lsp.java",
        "doc_lsp.java.links",
        "doc_lsp.java.links.presence",
    }
