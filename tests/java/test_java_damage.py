"""Damaged Javadoc gets one message, raises no false alarm, and never an exception."""

import os
import zipfile

import pytest
from house import LATCH, TREES, archive, name_sources, use
from hypothesis import given, settings
from hypothesis import strategies as st

from doc_lsp.disk import Disk
from doc_lsp.java.javadoc import html_page, stores
from doc_lsp.java.javadoc.source import JavadocSource
from doc_lsp.java.lookup.javadoc import Javadoc
from doc_lsp.java.lookup.names import look_up
from doc_lsp.java.lookup.paths import Paths
from doc_lsp.java.lookup.targets import parse_target
from doc_lsp.outcomes import Missing
from doc_lsp.render.html import parse_html, to_text
from tests.support.sandbox import PAGE

LINKS = """
    :javadoc:`org.ex.Door#slam()` :javadoc:`org.ex.Door#hang` :javadoc:`org.ex.Door#unlock()`
    :javadoc:`org.ex.Frame#hagn`
"""


def problems(box):
    box.write({PAGE: LINKS})
    found = box.cli("check", "--format", "json").json
    return [(finding["code"], finding["message"].replace(f"{box.root}/", "")) for finding in found]


def assert_one_message(box, file, cause):
    assert problems(box) == [
        ("unreadable-file", f"Cannot read the Javadoc {file}: {cause}."),
        ("unresolved-java", "Frame has no member 'hagn'. Did you mean 'hang'?"),
    ]


@pytest.mark.parametrize(
    ("tree", "name", "cause"),
    [
        ("17", "org/ex/Door.html", "it is cut short"),
        ("17", "member-search-index.js", "it is not a search index, or it is cut short"),
        ("17", "type-search-index.js", "it is not a search index, or it is cut short"),
        ("8", "index-all.html", "it is cut short"),
    ],
)
def test_a_file_that_is_cut_short(box, tree, name, cause):
    path = use(box, tree) / name
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert_one_message(box, f"api/{name}", cause)


def test_a_missing_page(box):
    (use(box) / "org/ex/Door.html").unlink()
    assert_one_message(box, "api/org/ex/Door.html", "it is in the index, but missing from the tree")


def test_a_missing_list_of_packages(box):
    (use(box) / "element-list").unlink()
    assert_one_message(box, "api", "it has neither an element-list nor a package-list")


def test_a_tree_without_indexes_is_whole(box):
    for index in use(box).glob("*index*"):
        index.unlink()
    assert [code for code, _ in problems(box)] == ["unresolved-java"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("absent", None, "it does not exist"),
        ("cut.jar", archive().read_bytes()[:9000], "it is not a zip archive, or it is cut short"),
        ("notes.txt", b"Buy nails.", "it declares no Java class, interface or enum"),
        ("news.html", b"<html><title>News</title></html>", "it is not a Javadoc class page"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_source_leaves_the_others_working(box, name, content, cause):
    box.write({name: content} if content else {})
    name_sources(box, name, archive())
    assert_one_message(box, name, cause)
    assert cause in box.cli("doctor").out


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_pipe_is_not_opened(box):
    os.mkfifo(box.root / "pipe.jar")
    name_sources(box, "pipe.jar", archive())
    assert_one_message(box, "pipe.jar", "not a regular file")


def test_an_entry_that_unpacks_to_too_much(box):
    with (
        zipfile.ZipFile(archive()) as old,
        zipfile.ZipFile(box.root / "big.jar", "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            is_large = name.endswith("/Door.html")
            new.writestr(f"docs/api/{name}", bytes(stores.MAX_BYTES + 1) if is_large else old.read(name))
    name_sources(box, "big.jar")
    assert_one_message(box, "big.jar!/docs/api/org/ex/Door.html", "larger than the limit of 50 MB")


def test_damage_is_told_once_in_a_run(box):
    name_sources(box, "absent")
    box.write({"docs/other.rst": f":orphan:\n\n{LINKS}"})
    assert len(problems(box)) == 1


SCRAPS = [
    *(
        b"<",
        b">",
        b'"',
        b"(",
        b")",
        b"[",
        b"{",
        b"\n",
        b"\0",
        b"\xff\xfe",
        b"&#",
        b"<!--",
        b"<![",
        b"../",
        b",",
    ),
    *(b"<code>", b"</code>", b"<pre>", b"<dd>", b"</html>", b' id="a(', b"@A(", b"public class ", b"module:"),
]
CUTS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 3000), st.sampled_from(SCRAPS) | st.binary(max_size=8)),
    min_size=1,
    max_size=6,
)


def damaged(content, cuts):
    for place, length, scrap in cuts:
        start = int(place * len(content))
        content = content[:start] + scrap + content[start + length % (1 + len(content) // 4) :]
    return content


def read_everything(path):
    source = JavadocSource(Disk(), path)
    types = [owner for package in source.packages for owner in source.types(package).values()]
    for package in source.packages:
        to_text(html_page.read_package_details(source.package_page(package)[1]).description, True)
    for owner in [source.single] if source.single else types:
        own = [m for same in owner.members.values() for m in same if m.inherited_from is None]
        for details in filter(None, map(owner.details, [None, *own[:4]])):
            assert details.line <= len(owner.store.text(owner.file).splitlines())
            to_text([*details.deprecation, *details.description], True)
    assert all(message.startswith("Cannot read the Javadoc ") for message in source.damage)


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged")


@settings(max_examples=60)
@given(st.sampled_from(TREES), CUTS)
def test_any_damage_to_an_archive(scratch, tree, cuts):
    (scratch / "a.jar").write_bytes(damaged(archive(tree).read_bytes(), cuts))
    read_everything(scratch / "a.jar")


@pytest.mark.slow
@settings(max_examples=80)
@given(st.sampled_from(TREES), st.sampled_from(["list", "index", "/Door.html", "summary"]), CUTS)
def test_any_damage_to_the_files_of_a_tree(scratch, tree, victim, cuts):
    with zipfile.ZipFile(archive(tree)) as old, zipfile.ZipFile(scratch / "b.jar", "w") as new:
        for name in old.namelist():
            new.writestr(name, damaged(old.read(name), cuts) if victim in name else old.read(name))
    read_everything(scratch / "b.jar")


@given(CUTS)
def test_any_damage_to_a_text_page(scratch, cuts):
    (scratch / "c.txt").write_bytes(damaged(LATCH.encode(), cuts))
    read_everything(scratch / "c.txt")


@given(
    st.lists(st.sampled_from([s.decode("latin-1") for s in SCRAPS] + ["<img src=x>", "&lt;b&gt;", "[a](b)"]))
)
def test_any_html_gives_markdown_without_tags_or_links(pieces):
    text = to_text(parse_html("".join(piece for piece in pieces if piece not in ("<code>", "<pre>"))), True)
    assert not {"<", "["} & set(text.replace("\\<", "").replace("\\[", ""))


@pytest.fixture(scope="module")
def javadoc():
    return Javadoc([JavadocSource(Disk(), archive("25-modular"))])


PIECES = ["org.ex", "org/ex/", "Door", "Dor", ".html", "open", "<init>", "int", *"./#(),<> \n$-%"]


@settings(max_examples=300)
@given(st.sampled_from(["", "org.ex.Door", "org/ex/Door"]), st.lists(st.sampled_from(PIECES), max_size=6))
def test_any_link_has_its_fault_inside_itself(javadoc, start, pieces):
    text = start + "".join(pieces)
    verdicts = [Paths(javadoc, before, "").look_up(text) for before in (None, "https://house.invalid/")]
    if target := parse_target(text):
        verdicts.append(look_up(javadoc, target, lambda owner, member: member.anchor))
    for word in (verdict.outcome.cause.word for verdict in verdicts if isinstance(verdict.outcome, Missing)):
        assert 0 <= word.column < word.span.end.column <= len(text)
