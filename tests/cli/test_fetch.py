"""`doc-lsp fetch`, against a server of our own."""

import time

import pytest

from doc_lsp import download as downloads
from doc_lsp.download import DownloadError, cached_copy, download
from doc_lsp.outcomes import Unknown
from doc_lsp.resolve.intersphinx.lookup import inventories
from doc_lsp.targets import Target
from tests.support.published import inventory, serving


@pytest.fixture
def server(server):
    server.files["/2/objects.inv"] = inventory()
    return server


def map_to(box, **mapping):
    box.conf(f"extensions.append('sphinx.ext.intersphinx')\nintersphinx_mapping = {mapping}")
    box.write({"docs/index.rst": ":class:`pantry.Jar`\n"})


def jar(workspace, box):
    return inventories(workspace.project(box.root / "docs")).look_up("py:class", "pantry.Jar")


def test_an_open_editor_gains_what_is_fetched(box, server):
    map_to(box, pantry=(f"{server.url}/2", None))
    workspace = box.open("")[0]
    assert jar(workspace, box) == Unknown(
        "the inventory 'pantry' is not downloaded", remedy="Run 'doc-lsp fetch'."
    )
    run = box.cli("fetch")
    assert (run.status, run.err) == (0, "")
    assert run.out == f"pantry: 10 targets ({server.url}/2/objects.inv)\nFetched 1 of 1.\n"
    assert workspace.refresh()
    assert jar(workspace, box).url == f"{server.url}/2/api.html#pantry.Jar"


def test_check_can_fetch_first(box, server):
    map_to(box, pantry=(f"{server.url}/2", None), cellar=(f"{server.url}/gone", None))
    run = box.cli("check", "--fetch", "--nitpicky", "--fail-on-unchecked", "--format", "json")
    assert (run.status, run.json) == (0, [])
    assert "Fetched 1 of 2." in run.err


def test_no_other_command_downloads(box, server):
    map_to(box, pantry=(f"{server.url}/2", None))
    assert box.cli("check").status == 0
    assert "pantry is not downloaded" in box.cli("doctor").out
    assert server.requests == []
    box.cli("fetch")
    assert "(10 targets)" in box.cli("doctor").out


def test_nothing_to_fetch(box):
    run = box.cli("fetch")
    assert (run.status, run.out) == (0, "Nothing to fetch.\n")


def test_one_failure_spares_the_others(box, server):
    map_to(box, gone=(f"{server.url}/gone", None), pantry=(f"{server.url}/2", None))
    run = box.cli("fetch")
    assert run.status == 1
    assert run.err == f"gone: failed: HTTP 404 Not Found ({server.url}/gone/objects.inv)\n"
    assert run.out.endswith("Fetched 1 of 2.\n")


def test_takes_the_first_address_that_works(box, server):
    map_to(box, pantry=(f"{server.url}/gone", (None, f"{server.url}/2/objects.inv", f"{server.url}/unused")))
    assert box.cli("fetch").status == 0
    assert [path for path, _ in server.requests] == ["/gone/objects.inv", "/2/objects.inv"]
    assert isinstance(jar(box.open("")[0], box), Target)


def test_fetches_what_the_setting_lists(box, server):
    box.write({"doc-lsp.toml": f'inventories = ["{server.url}/2/objects.inv"]'})
    assert box.cli("fetch", "docs").status == 0
    assert jar(box.open("")[0], box).url == f"{server.url}/2/api.html#pantry.Jar"


def test_the_scheme_of_a_listed_address_may_be_in_capitals(box, server):
    box.write({"doc-lsp.toml": f'inventories = ["{server.url.upper()}/2/objects.inv"]'})
    assert box.cli("fetch", "docs").status == 0
    assert isinstance(jar(box.open("")[0], box), Target)


def cut_short(handler):
    handler.begin(200, {"Content-Length": 5000})
    handler.wfile.write(inventory())


def endless(handler):
    handler.begin(200, {})
    while True:
        handler.wfile.write(bytes(1 << 20))


def trickle(handler):
    handler.wfile.write(b"HTTP/1.0 200 OK\r\nSlow: ")
    for _ in range(60):
        handler.wfile.write(b"a")
        time.sleep(0.05)


def redirect(address):
    return lambda handler: handler.begin(302, {"Location": address})


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda handler: handler.send_error(503), "HTTP 503"),
        (b"<html>Please sign in</html>", "not a Sphinx inventory"),
        (cut_short, "closed before the end"),
        (endless, "larger than the limit of 20 MB"),
        (trickle, "not finished within the limit of 0.3 seconds"),
        (redirect("/2/objects.inv"), "HTTP 302"),
        (
            lambda handler: redirect(handler.server.url.replace("http", "ftp"))(handler),
            "unknown url type: ftp",
        ),
        (lambda handler: None, "without response"),
    ],
    ids=["error", "page", "cut", "endless", "slow", "loop", "ftp", "silence"],
)
def test_a_failure_keeps_the_old_copy(box, server, monkeypatch, answer, message):
    map_to(box, pantry=(f"{server.url}/2", None))
    box.cli("fetch")
    server.files["/2/objects.inv"] = answer
    if answer is trickle:
        monkeypatch.setattr(downloads, "MAX_SECONDS", 0.3)
    run = box.cli("fetch")
    assert run.status == 1
    assert message in run.err
    assert "the old copy is kept" in run.err
    assert cached_copy(f"{server.url}/2/objects.inv").read_bytes() == inventory()


def test_a_password_goes_to_its_server_alone(box, server):
    server.files["/private/objects.inv"] = redirect("/2/objects.inv")
    map_to(box, pantry=(server.url.replace("//", "//cook:s%40lt@") + "/private", None))
    run = box.cli("fetch")
    assert [headers["Authorization"] for _, headers in server.requests] == ["Basic Y29vazpzQGx0", None]
    assert "s%40lt" not in run.out + run.err + box.cli("doctor").out + jar(box.open("")[0], box).url


def test_honours_a_proxy(server, monkeypatch):
    url = f"{server.url}/2/objects.inv"
    with serving() as proxy:
        proxy.files[url] = b"by proxy"
        monkeypatch.setenv("http_proxy", proxy.url)
        assert download(url).read_bytes() == b"by proxy"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        assert download(url).read_bytes() == inventory()


def test_reads_no_file_by_its_url(box):
    with pytest.raises(DownloadError, match="only http and https"):
        download((box.root / "pyproject.toml").as_uri())


def test_an_unwritable_cache_is_an_error(box, server, monkeypatch):
    monkeypatch.setenv("DOC_LSP_CACHE_DIR", str(box.root / "pyproject.toml"))
    with pytest.raises(DownloadError, match="cannot write to"):
        download(f"{server.url}/2/objects.inv")


@pytest.mark.sphinx
def test_uses_the_copy_that_sphinx_downloaded(box, server):
    map_to(box, pantry=(f"{server.url}/2", None))
    assert box.sphinx("-n") == []
    assert jar(box.open("")[0], box).url == f"{server.url}/2/api.html#pantry.Jar"
    server.files["/2/objects.inv"] = inventory("pantry.Jar py:class 1 moved.html -\n")
    box.cli("fetch")
    assert jar(box.open("")[0], box).url == f"{server.url}/2/moved.html"
