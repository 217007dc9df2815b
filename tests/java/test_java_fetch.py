"""Javadoc at an address, against a server of our own."""

import zipfile

import pytest
from house import archive, labels, name_sources, opened, shown

from doc_lsp.features.navigation import links
from tests.support.sandbox import PAGE

LINKS = ":javadoc:`org.ex.Door#hang` :javadoc:`org.ex.Door#opne` :javadoc:`org.ex.Dor`\n"


def publish(server, tree):
    with zipfile.ZipFile(archive(tree)) as packed:
        server.files = {f"/api/{name}": packed.read(name) for name in packed.namelist()}
    return f"{server.url}/api"


def suggestions(box):
    return [finding["suggestions"][0] for finding in box.cli("check", "--format", "json").json]


@pytest.mark.parametrize("tree", ["8", "11-modular", "25"])
def test_fetch_takes_the_indexes_and_the_pages_that_links_need(box, server, tree):
    name_sources(box, publish(server, tree) + "/index.html")
    box.write({PAGE: LINKS})
    assert suggestions(box) == []
    assert "is not downloaded (run 'doc-lsp fetch')" in box.cli("doctor").out
    assert server.requests == []
    run = box.cli("fetch")
    assert run.out == f"Javadoc: 2 packages, 8 types, 2 pages ({server.url}/api)\nFetched 1 of 1.\n"
    server.requests.clear()
    assert suggestions(box) == ["open", "Door"]
    assert "Hangs it on a hinge." in shown(box, ":javadoc:`org.ex.Door#hang$0`")
    assert opened(box, ":javadoc:`org.ex.Door#hang$0`")[0].name == "Frame.html"
    assert server.requests == []


def test_a_page_that_is_not_fetched_is_known_by_the_index(box, server):
    box.conf(f"javadoc_url_map = {{'org.ex': ('{publish(server, '17')}/', 'javadoc')}}")
    assert box.cli("fetch", "docs").status == 0
    assert labels(box, ":javadoc:`org.ex.Door#isO$0`") == ["isOpen()"]
    assert "is not downloaded" in shown(box, ":javadoc:`org.ex.Door#hang$0`")
    box.check("""
        :javadoc:`org.ex.Door#hang` :javadoc:`org/ex/Door.html#isOpen--`
                                                               ^^^^^^^^ unresolved-java
    """)
    (link,) = links(box.open(":javadoc:`org.ex.Door#open(int)`")[1])
    assert link.target == f"{server.url}/api/org/ex/Door.html#open(int)"


def test_an_archive_or_a_page_at_an_address(box, server):
    url = publish(server, "17")
    server.files["/house-javadoc.jar"] = archive("21").read_bytes()
    box.write({PAGE: LINKS})
    for place, expected in (
        (f"{url}/org/ex/Door.html", ["open"]),
        (f"{server.url}/house-javadoc.jar", ["open", "Door"]),
    ):
        name_sources(box, place)
        assert box.cli("fetch").status == 0
        assert suggestions(box) == expected


def test_a_site_that_changes_its_jdk_is_read_afresh(box, server):
    name_sources(box, publish(server, "25-modular"))
    box.write({PAGE: LINKS})
    box.cli("fetch")
    publish(server, "8")
    assert box.cli("fetch").status == 0
    assert labels(box, ":javadoc:`org/ex/Door.html#isO$0`") == ["isOpen--"]


def test_a_failed_fetch_keeps_the_old_copy(box, server):
    name_sources(box, publish(server, "17"))
    box.write({PAGE: LINKS})
    box.cli("fetch")
    server.files["/api/type-search-index.js"] = b'typeSearchIndex = [{"p":'
    run = box.cli("fetch")
    assert run.status == 1
    assert "type-search-index.js: it is not a search index, or it is cut short; the old copy is" in run.err
    assert suggestions(box) == ["open", "Door"]


def test_a_wrong_address(box, server):
    server.files["/element-list"] = b"<!DOCTYPE html><html>Welcome!</html>"
    name_sources(box, server.url)
    run = box.cli("fetch")
    assert run.status == 1
    assert "it has neither an element-list nor a package-list" in run.err
