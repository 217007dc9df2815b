"""Completion, hover and navigation in Java links."""

import pytest
from house import LATCH, TREES, archive, labels, name_sources, opened, shown, unpack, use

from doc_lsp.features.completion.complete import complete
from doc_lsp.features.hover import hover
from doc_lsp.features.navigation import definition, references, workspace_symbols
from doc_lsp.text import Position, apply_edits
from tests.support.sandbox import marked

DOOR = [
    *("Door()", "Door(int)", "WIDTH", "_oil$all()", "fit(org.ex.Door.Handle,T[][])", "isOpen()", "lock()"),
    *("open()", "open(K,java.util.Map)", "open(int)", "put(byte[],java.lang.String...)", "slam()"),
    *("hang(org.ex.parts.Hinge)", "height", "unlock()"),
]
OPEN = """\
```java
public boolean open(int degrees)
```

Method of `org.ex.Door`

---

Opens it by `degrees < 180`.

**Parameters:**

- `degrees` - how far

**Returns:**

- whether it moved

**Throws:**

- `IllegalStateException` - if it is locked"""
GATE = """
    .. java:package:: org.yard

    .. java:type:: public class Gate

       .. java:method:: void swing(int degrees, String... notes)

          Lets the *goat* out.

       .. java:field:: int bars
"""


def accepted(box, text, label):
    item = next(item for item in complete(*box.open(text)[1:]).items if item.label == label)
    return apply_edits(marked(text).text, [item.edit])


@pytest.mark.parametrize("tree", TREES)
def test_every_jdk_gives_the_same_completions(box, tree):
    name_sources(box, archive(tree))
    assert labels(box, ":javadoc:`$0") == ["org"]
    assert labels(box, ":javadoc:`org.ex.$0`") == ["parts", "Door", "Frame", "Lockable", "Namespace"]
    assert labels(box, ":javadoc:`org.ex.Door.$0`") == ["Handle", "State"]
    assert labels(box, ":javadoc:`org.ex.Door#$0`")[: len(DOOR)] == DOOR
    assert labels(box, ":javadoc:`org.ex.Door#op$0`")[0] == "open()"
    assert labels(box, ":javadoc:`org.ex.parts.Hinge#gre$0`") == [
        "grease(T)",
        "grease(java.lang.CharSequence)",
    ]


@pytest.mark.parametrize("tree", TREES)
def test_every_jdk_gives_the_same_hovers(box, tree):
    def about(target):
        return shown(box, f":javadoc:`{target}$0`")

    name_sources(box, archive(tree))
    assert about("org.ex.Door#open(int)") == OPEN
    assert about("org.ex") == "```java\npackage org.ex\n```\n\nPackage `org.ex`\n\n---\n\nDoors and frames."
    assert about("org.ex.Door") == (
        '```java\n@Namespace("house::entry")\n'
        "public class Door<K extends Number> extends Frame implements Lockable\n```\n\n"
        "Type `org.ex.Door`\n\n---\n\nA door that takes a **key**.\n\nSee `Frame` for what holds it."
    )
    assert "\n\nDeprecated. Use `open(int)` with 0.\n\n---\n\nShuts it loudly." in about("org.ex.Door#slam")
    assert "inherited from `org.ex.Frame`\n\n---\n\nHangs it on a hinge." in about("org.ex.Door#hang")
    assert "void put(byte[] nails, String... notes)" in about("org.ex.Door#put")
    assert "public <T> T fit(Door.Handle handle, T[][] screws)" in about("org.ex.Door#fit")
    assert "void pin(T... pins)" in about("org.ex.parts.Hinge#pin(Object...)")
    assert "Holds it together." in about("org.ex.parts.Hinge#pin(T...)")
    assert "by brand" in about("org.ex.parts.Hinge#grease(CharSequence)")
    assert "Constructor of `org.ex.Door`\n\n---\n\nMakes a door of any" in about("org.ex.Door#Door(int)")
    assert "Field of `org.ex.Door.State`\n\n---\n\nNot quite shut." in about("org.ex.Door.State#AJAR")


@pytest.mark.parametrize("tree", TREES)
def test_definition_opens_the_page_that_declares_the_member(box, tree):
    use(box, tree)
    path, text = opened(box, ":javadoc:`org.ex.Door#ha$0ng`")
    assert path == next(box.root.rglob("Frame.html"))
    assert '="hang' in text.split("\n")[0]


def test_definition_in_an_archive_opens_a_copy(box):
    name_sources(box, archive())
    path, text = opened(box, ":javadoc:`org.ex.Door#slam()$0`")
    assert (path.name, path.is_relative_to(box.root)) == ("Door.html", False)
    assert 'id="slam()"' in text.split("\n")[0]


def test_each_component_and_the_title_have_a_hover(box):
    use(box)
    assert "Doors and frames." in shown(box, ":javadoc:`org.e$0x.Door#open(int)`")
    assert "A door that takes" in shown(box, ":javadoc:`org.ex.Do$0or#open(int)`")
    assert shown(box, ":javadoc:`ope$0ning <org.ex.Door#open(int)>`") == OPEN
    assert shown(box, ":javadoc:`java.util.Li$0st`") == (
        "Not checked: no indexed Javadoc has the package java.util."
    )
    assert "`" not in shown(box, ":javadoc:`org.ex.Door#open(int)$0`", markdown=False)


def test_a_page_saved_as_text(box):
    box.write({"Latch.txt": LATCH})
    name_sources(box, "Latch.txt")
    assert shown(box, ":javadoc:`Latch#is_fastened()$0`") == (
        '```java\n@Cast("bool")\npublic boolean is_fastened()\n```\n\n'
        "Method of `Latch`\n\n---\n\nTells whether the latch has caught."
    )
    assert '@Namespace("house::hardware")' in shown(box, ":javadoc:`Latch$0`")
    assert "Method of `Latch`, inherited" in shown(box, ":javadoc:`Latch#next_screw$0`")
    assert labels(box, ":javadoc:`Latch#screw$0`") == ["next_screw", "next_screws"]
    assert "is_fastened()" in opened(box, ":javadoc:`Latch#is_fastened()$0`")[1].split("\n")[0]


def test_text_from_a_page_stays_text(box):
    page = use(box) / "org/ex/Door.html"
    hostile = (
        '<script>run()</script><img src="x.png"><a href="command:quit">go</a> '
        "[a](command:quit) ![b](x.png) &lt;img src=x&gt; <code>`</code>"
    )
    page.write_text(page.read_text("utf-8").replace("Opens it fully.", hostile), "utf-8")
    assert shown(box, ":javadoc:`org.ex.Door#open()$0`").endswith(
        r"go \[a\](command:quit) !\[b\](x.png) \<img src=x> `` ` ``"
    )


@pytest.mark.parametrize(
    ("text", "label", "result"),
    [
        (":javadoc:`org.ex.Door#o$0pen(long)` ok", "open(int)", ":javadoc:`org.ex.Door#open(int)` ok"),
        (":javadoc:`org.ex.Door#open(i$0)`", "open(int)", ":javadoc:`org.ex.Door#open(int)`"),
        (":javadoc:`it <org.ex.Door<K>#is$0>`", "isOpen()", ":javadoc:`it <org.ex.Door<K>#isOpen()>`"),
        (":javadoc:`~Hin$0", "org.ex.parts.Hinge", ":javadoc:`~org.ex.parts.Hinge"),
        (":javaref:`org.ex.Door#W$0`", "WIDTH", ":javaref:`org.ex.Door#WIDTH`"),
        (":java:extdoc:`org.ex.Door.op$0`", "open(int)", ":java:extdoc:`org.ex.Door.open(int)`"),
        (".. javadoc-import::\n   org.ex.F$0", "Frame", ".. javadoc-import::\n   org.ex.Frame"),
        (".. javaimport::\n\n   Fra$0", "org.ex.Frame", ".. javaimport::\n\n   org.ex.Frame"),
        (".. java:import:: org.e$0", "ex", ".. java:import:: org.ex"),
        (".. java:import:: org.ex $0", "Door", ".. java:import:: org.ex Door"),
    ],
)
def test_what_completion_inserts(box, text, label, result):
    use(box)
    assert accepted(box, text, label) == result


def test_jdlinker_gets_parameters_without_their_packages(box):
    unpack(box, "8", "docs/api")
    box.conf("javadoc_links = {'api/': ['org.ex']}")
    assert labels(box, ":javadoc:`org.ex.Door#put$0`") == ["put(byte[], String...)"]


def test_imported_names_complete_short(box):
    use(box)
    imports = ".. javadoc-import::\n   org.ex.Door\n\n"
    assert labels(box, imports + ":javadoc:`Do$0`")[0] == "Door"
    assert labels(box, imports + ":javadoc:`Door#isO$0`") == ["isOpen()"]


@pytest.mark.parametrize(
    ("tree", "form", "label"),
    [("8", "javadoc8", "open(K-java.util.Map)"), ("17", "javadoc", "open(K,java.util.Map)")],
)
def test_javasphinx_gets_the_form_that_makes_its_anchor(box, tree, form, label):
    unpack(box, tree, "docs/api")
    box.conf(f"javadoc_url_map = {{'org.ex': ('api', '{form}')}}")
    offered = labels(box, ":java:extdoc:`org.ex.Door.$0`")
    assert label in offered
    assert "WIDTH" not in offered


@pytest.mark.parametrize(("tree", "anchors"), [("8", ["isOpen--"]), ("17", ["isOpen()"])])
def test_paths(box, tree, anchors):
    use(box, tree)
    box.conf(
        "extlinks = {'api': ('https://house.invalid/%s', None), 'bug': ('https://bugs.invalid/%s', None)}"
    )
    assert labels(box, ":api:`$0`") == ["org/"]
    assert labels(box, ":api:`org/ex/pa$0`")[0] == "parts/"
    assert labels(box, ":api:`org/ex/parts/$0`") == ["Hinge.html", "package-summary.html"]
    assert labels(box, ":api:`is it <org/ex/Door.html#isO$0>`") == anchors
    assert "Says whether it is open." in shown(box, f":api:`org/ex/Door.html#{anchors[0]}$0`")
    assert labels(box, ":bug:`$0`") == []


def test_declared_objects(box):
    box.write({"docs/gate.rst": GATE})
    assert labels(box, ":java:ref:`$0`") == ["org", "Gate"]
    assert labels(box, ":java:meth:`Gate.$0`") == ["swing(int, String)"]
    assert shown(box, ":java:meth:`Gate.swing$0`") == (
        "```java\nvoid swing(int degrees, String... notes)\n```\n\n"
        "Method `org.yard.Gate.swing`\n\n---\n\nLets the *goat* out."
    )
    place = definition(*box.open(":java:field:`bars$0`")[1:])
    assert (place.path.name, place.span.start) == ("gate.rst", (8, 23))


def test_references_join_all_syntaxes(box):
    use(box)
    other = """
        :javadoc:`org/ex/Frame.html#hang(org.ex.parts.Hinge)`
        :java:extdoc:`org.ex.Frame.hang(Hinge)`
        :javadoc:`org.ex.Frame#height`

        .. java:method:: void hang(Hinge hinge)
           :package: org.ex
           :outertype: Frame
    """
    box.write({"docs/other.rst": other})

    def found(text):
        uses = references(*box.open(text))
        return [(use.location.path.stem, use.location.span.start.line, use.defines) for use in uses]

    assert found(":javadoc:`org.ex.Door#hang$0`") == [
        *(("index", 0, False), ("other", 0, False), ("other", 1, False), ("other", 4, True))
    ]
    assert len(found(":javadoc:`org.ex.Fr$0ame`")) == 4

    box.write({"kitchen/door.py": '"""Like :javadoc:`org.ex.Frame#height`."""'})
    assert ("door", 0, False) in found(":javadoc:`org.ex.Frame#hei$0ght`")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (":java:r$0ef:`Door`", "Link to a Java package, type or member"),
        (":java$0doc:`org.ex.Door`", "member in Javadoc"),
        (".. javadoc-im$0port:: org.ex.Door", "without their package"),
    ],
)
def test_the_roles_and_imports_explain_themselves(box, text, says):
    use(box)
    assert says in hover(*box.open(text)[1:]).text


@pytest.mark.parametrize("tree", ["8", "25-modular"])
def test_workspace_symbols(box, tree):
    use(box, tree)
    box.write({"docs/gate.rst": GATE})
    _, page, _ = box.open("")

    def names(query):
        return [symbol.name for symbol in workspace_symbols([page.project], query)]

    assert names("Hinge")[0] == "org.ex.parts.Hinge"
    assert names("Door#isopen") == ["org.ex.Door#isOpen()"]
    assert names("swing") == ["org.yard.Gate.swing(int, String)"]
    place = workspace_symbols([page.project], "slam")[0].location
    assert '="slam' in place.path.read_text("utf-8").split("\n")[place.span.start.line]


def test_every_position_of_a_half_typed_page_gets_an_answer(box):
    use(box)
    box.conf("extlinks = {'api': ('https://house.invalid/org/%s', None)}")
    _, page, _ = box.open("""
        .. javadoc-import:: :
           org.ex.Door *
        .. java:import:: org.ex  Door x
        .. java:method:: (

        :javadoc:`a <Door<K>#open(K,
        Map<)> {x}` :java:ref:`.<init>()` :java:ref:`open()` :api:`ex/Door.html#<init>(` :javaref:`~#(
    """)
    for row, line in enumerate(page.lines):
        for position in (Position(row, column) for column in range(len(line) + 1)):
            items = complete(page, position).items
            assert all(item.edit.span.touches(position) for item in items)
            found = hover(page, position)
            assert found is None or found.span.touches(position)
            definition(page, position)
