"""`doc-lsp preview`, as a client without scripts sees it."""

import re
import signal
import socket
from urllib.parse import quote

import psutil
import pytest

from tests.editors.programs import until
from tests.support.previews import fetch, running_preview, without_script
from tests.support.sandbox import PAGE, Sandbox

pytestmark = [pytest.mark.sphinx, pytest.mark.process]

INDEX = """\
Tea
===

.. toctree::
   :glob:

   guide/*

.. autosummary::
   :toctree: generated

   kitchen.Appliance

.. autofunction:: kitchen.brew
"""
WATER = "docs/guide/water.rst"
COUNTING = "with open('../starts', 'a') as file: file.write('.')\n"


def write_project(box):
    box.write({PAGE: INDEX, WATER: "Water\n=====\n\nIt is wet.\n"})
    box.conf(COUNTING)


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("shared docs").resolve())
    write_project(box)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DOC_LSP_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        with running_preview(box, WATER) as preview:
            yield box, preview


def test_the_address_gives_the_page_of_a_build(shared):
    box, preview = shared
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/[\w-]{32}/guide/water\.html", preview.url)
    page = preview.get()
    assert box.sphinx(builder="html") == []
    assert without_script(page) == box.read("build/guide/water.html")


def test_links_work(shared):
    _, preview = shared
    assert "Anything with a plug" in preview.get("generated/kitchen.Appliance.html")
    assert "brew()" in preview.get("genindex.html")
    assert "wet" in preview.get("searchindex.js")
    assert (preview.status("search.html"), preview.status("_static/basic.css")) == (200, 200)
    assert (fetch(preview.root)[0], preview.status("guide/gone.html"), preview.status("gone.png")) == (
        302,
        404,
        404,
    )


def test_only_its_own_address_and_files_are_served(shared):
    box, preview = shared
    assert "It is wet" in preview.get()
    port, secret = re.search(r":(\d+)/([^/]+)", preview.url).groups()
    for path in ("/", "/guide/water.html", f"/{secret[:-1]}/guide/water.html", "/x/_doc-lsp/socket"):
        assert fetch(preview.url, path)[0] == 403
    assert fetch(preview.url, Host="docs.invalid")[0] == 403
    assert fetch(preview.url, Host="localhost:9")[0] == 200
    upgrade = {"Upgrade": "websocket", "Connection": "Upgrade"}
    for origin in ("http://docs.invalid", "http://127.0.0.1:9", "null"):
        assert fetch(preview.url, Origin=origin)[0] == 403
        assert fetch(f"{preview.root}_doc-lsp/socket", Origin=origin, **upgrade)[0] == 403
    for name in (
        "../doctrees/environment.pickle",
        "%2e%2e/empty.inv",
        quote(f"{box.root}/docs/conf.py"),
        "a%00.css",
    ):
        assert fetch(preview.url, f"/{secret}/{name}")[0] == 404
    listening = [
        c.laddr for c in psutil.Process(preview.process.pid).net_connections() if c.status == "LISTEN"
    ]
    assert listening == [("127.0.0.1", int(port))]


def test_every_kind_of_change_comes_through(box):
    write_project(box)
    box.write({"older.rst": "Old water\n=========\n"})
    with running_preview(box) as preview:
        assert "Make tea." in preview.get()

        box.write({WATER: "Hard water\n==========\n\n.. image:: cup.svg\n", "docs/guide/cup.svg": "<svg/>"})
        assert "Hard water" in preview.get()
        assert "_images/cup.svg" in preview.get("guide/water.html")
        box.write({"docs/guide/cup.svg": "<svg id='new'/>"})
        preview.get("guide/water.html")
        assert preview.get("_images/cup.svg") == "<svg id='new'/>"

        (box.root / "older.rst").replace(box.root / WATER)
        assert "Old water" in preview.get()

        box.write({"docs/guide/milk.rst": "Milk\n====\n", PAGE: INDEX.replace("Appliance", "Kettle")})
        assert 'href="generated/kitchen.Kettle.html#kitchen.Kettle"' in preview.get()
        assert "Milk" in preview.get("guide/water.html")
        assert preview.status("guide/milk.html") == 200
        (box.root / "docs/guide/milk.rst").unlink()
        assert "Milk" not in preview.get()
        assert preview.status("guide/milk.html") == 404
        assert box.read("starts") == "."

        box.write(
            {"kitchen/__init__.py": box.read("kitchen/__init__.py").replace("Boils water", "It whistles")}
        )
        assert "It whistles" in preview.get()
        box.conf(f"{COUNTING}project = 'Teahouse'\nhtml_static_path = ['_static']")
        box.write({"docs/_static/custom.css": "p {}"})
        assert "Teahouse" in preview.get()
        box.write({"docs/_static/custom.css": "h1 {}"})
        preview.get()
        assert preview.get("_static/custom.css") == "h1 {}"
    assert "Traceback" not in preview.log


def test_the_last_good_page_stays_until_the_cause_changes(box):
    write_project(box)
    box.write({"helper.py": "raise ValueError('<no tea>')"})
    box.conf(f"{COUNTING}import helper")
    with running_preview(box) as preview:
        status, page = fetch(preview.url)
        assert (status, "ValueError: &lt;no tea&gt;" in page) == (503, True)
        until(lambda: "ValueError: <no tea>" in preview.log)
        assert (fetch(preview.url)[0], box.read("starts")) == (503, ".")

        box.write({"helper.py": ""})
        assert "Make tea." in preview.get()
        box.write({"helper.py": "import os; os._exit(7)"})
        page = preview.get()
        assert "Make tea." in page and "Sphinx ended with status 7" in page
        box.write({"helper.py": "pass"})
        assert 'data-problem=""' in preview.get()


def test_a_hang_ends_when_its_cause_does(box):
    write_project(box)
    box.conf(f"{COUNTING}while True: pass")
    with running_preview(box) as preview:
        until((box.root / "starts").exists)
        assert 'data-version=""' in fetch(preview.url, Accept="text/html")[1]
        box.conf("")
        assert "Make tea." in preview.get()


def test_what_the_build_writes_starts_nothing_and_is_cleared_away(box):
    box.write({PAGE: "Tea\n===\n\n.. toctree::\n"})
    box.conf(f"""
        {COUNTING}
        import subprocess, time
        open("../kitchen/_version.py", "w").write(f"BUILT = {{time.time()}}")
        subprocess.run("echo 'X = 1' > ../kitchen/_made.py", shell=True)
        extensions += ["autoapi.extension"]
        autoapi_dirs = ["../kitchen"]
        """)
    with running_preview(box) as preview:
        for _ in range(5):
            assert "Boils water" in preview.get("autoapi/kitchen/index.html")
        assert box.read("starts") in (".", "..")
    until(lambda: not (box.root / "docs/autoapi").exists())


def test_a_second_start_reads_only_what_it_shows(box):
    write_project(box)
    box.conf("""
        def setup(app):
            app.connect("source-read", lambda _, name, __: open("../read", "a").write(name + " "))
        """)
    for _ in range(2):
        box.write({"read": ""})
        with running_preview(box) as preview:
            assert "Make tea." in preview.get()
            workers = psutil.Process(preview.process.pid).children()
        assert psutil.wait_procs(workers, 10)[1] == []
    assert box.read("read") == "index "


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_sphinx_and_its_programs_end_with_us(box, number):
    box.write({PAGE: INDEX})
    box.conf(f"import subprocess\nchild = subprocess.Popen(['sleep', '600'])\n{COUNTING}child.wait()")
    with running_preview(box) as preview:
        until((box.root / "starts").exists)
        children = psutil.Process(preview.process.pid).children(recursive=True)
        preview.process.send_signal(number)
        assert preview.process.wait(20) == (130 if number == signal.SIGINT else -number)
    assert len(children) == 2
    until(lambda: all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in children))
    assert "Traceback" not in preview.log


def test_without_sphinx_it_says_what_to_install(box):
    box.write({PAGE: INDEX})
    with running_preview(box, python=box.root / ".venv") as preview:
        assert preview.process.wait(30) == 2
    assert re.fullmatch(r"doc-lsp: '.*' has no Sphinx\. Install 'sphinx>=7' .*\n", preview.log)


def test_bad_arguments_get_a_clear_error(box, tmp_path_factory):
    box.write({PAGE: INDEX, "docs/notes.txt": ""})
    with socket.create_server(("127.0.0.1", 0)) as taken:
        cases = {
            "cannot listen on port": ["--port", taken.getsockname()[1]],
            "--port must be from 0 to 65535": ["--port", 70000],
            "does not exist": ["docs/gone.rst"],
            "is no page of 'docs/conf.py'": ["docs/notes.txt"],
            "there is no conf.py": [tmp_path_factory.mktemp("bare")],
        }
        for words, arguments in cases.items():
            run = box.cli("preview", "--no-browser", *arguments)
            assert (run.status, run.out, words in run.err) == (2, "", True), run.err
