"""From an edit to fresh HTML: the preview, an incremental `sphinx-build`, and Esbonio. Needs uv on PATH.

The project is networkx's reference, with a conf.py of our own. Run it on a quiet machine.
"""

import argparse
import asyncio
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.edits import ENVIRONMENT, HOME, prepare
from tests.benchmarks.measures import DOC_LSP, megabytes_of, seconds_of, stop_children, verdict
from tests.conformance.client import Client
from tests.conformance.preparation import HERE, run
from tests.support.previews import Viewer

PYTHON = ENVIRONMENT / "bin/python"
ESBONIO = HOME / "esbonio"
CONF = f"""\
import sys

sys.path.insert(0, {str(HOME / "networkx")!r})
root_doc = "reference/index"
extensions = ["sphinx.ext.autodoc", "sphinx.ext.autosummary", "numpydoc", "myst_parser"]
html_theme = "pydata_sphinx_theme"
numpydoc_show_class_members = False
autosummary_generate = ["reference/generators.rst"]
"""
PAGES = {
    "A page of prose": "reference/randomness.rst",
    "A page of MyST": "reference/usage.md",
    "A page of autosummary tables": "reference/algorithms/centrality.rst",
    "A page with a class and its tables": "reference/classes/graph.rst",
}
# Esbonio waits two seconds after an edit, unless it is told otherwise.
ESBONIO_SETTINGS = f"""\
[tool.esbonio.sphinx]
buildCommand = ["sphinx-build", "-M", "html", ".", "../esbonio"]
pythonCommand = [{json.dumps(str(PYTHON))}]
buildTriggers = {{ onChange = 0.001 }}
"""
PAUSE = 1.0


def write_project(docs):
    shutil.copytree(HOME / "networkx/doc/reference", docs / "reference")
    shutil.copy(HERE.parents[1] / "docs/usage.md", docs / PAGES["A page of MyST"])
    (docs / "conf.py").write_text(CONF)
    (docs / "pyproject.toml").write_text(ESBONIO_SETTINGS)


def edits_of(page, runs):
    """Yield texts, each with a word that no page has had. The first is for warming up."""
    text = page.read_text()
    for _ in range(runs + 1):
        word = f"edit{time.time_ns()}"
        yield f"{text}\n\n{word}\n", word


async def time_preview(docs, runs):
    """Return the medians from `didChange` to the HTML on the socket, the first wait, and the memory."""
    began, times, first = time.perf_counter(), [], None
    with Client([DOC_LSP, "serve", "--allow-build"], docs, {"python": str(PYTHON)}) as client:
        for page in (docs / name for name in PAGES.values()):
            client.show(page, page.read_text())
            arguments = [page.as_uri(), {"open": False}]
            answer = client.request(
                "workspace/executeCommand", command="doc-lsp.preview", arguments=arguments
            )
            viewer, waits = await Viewer.of(answer["url"]), []
            await viewer.message("html")
            first = first or time.perf_counter() - began
            for text, word in edits_of(page, runs):
                await asyncio.sleep(PAUSE)
                began = time.perf_counter()
                client.show(page, text)
                await viewer.message("html", word)
                waits.append(time.perf_counter() - began)
            viewer.socket.close()
            client.notify("textDocument/didClose", textDocument={"uri": page.as_uri()})
            times.append(statistics.median(waits[1:]))
        return times, first, megabytes_of(client.process)


def time_builds(docs, runs):
    build, times = [PYTHON, "-m", "sphinx", "-q", "-b", "html", ".", "../html"], []
    first = seconds_of(build, docs)
    for page in (docs / name for name in PAGES.values()):
        saved, waits = page.read_text(), []
        for text, _ in edits_of(page, runs):
            page.write_text(text)
            waits.append(seconds_of(build, docs))
        page.write_text(saved)
        times.append(statistics.median(waits[1:]))
    return times, first


def time_esbonio(docs, runs):
    """Return the medians from `didChange` until the page's file has the new word."""

    def wait_for(page, word):
        built = (docs.parent / "esbonio/html" / page.relative_to(docs)).with_suffix(".html")
        deadline = time.monotonic() + 600
        while not (built.exists() and word in built.read_text()):
            assert time.monotonic() < deadline, "Esbonio gives no page"
            client.catch_up()
            time.sleep(0.01)

    times = []
    with Client([ESBONIO / "bin/esbonio", "server"], docs, log=subprocess.DEVNULL) as client:
        for page in (docs / name for name in PAGES.values()):
            client.show(page, page.read_text())
            # It starts on a save.
            client.save(page, page.read_text())
            wait_for(page, "")
            waits = []
            for text, word in edits_of(page, runs):
                # The rest of its build must end, and the first is of the whole site.
                time.sleep(3 * PAUSE if waits else 30 * PAUSE)
                began = time.perf_counter()
                client.show(page, text)
                wait_for(page, word)
                waits.append(time.perf_counter() - began)
            times.append(statistics.median(waits[1:]))
        stop_children(client.process)
    return times


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.preview", description=__doc__)
    parser.add_argument("--runs", type=int, default=7)
    runs = parser.parse_args().runs
    prepare()
    if not (ESBONIO / "bin/esbonio").exists():
        run("uv", "venv", "-q", "--allow-existing", "--python", sys.executable, ESBONIO)
        run("uv", "pip", "install", "-q", "--python", ESBONIO, "esbonio==2.1.0")
    with tempfile.TemporaryDirectory() as scratch:
        docs, os.environ["DOC_LSP_CACHE_DIR"] = Path(scratch).resolve() / "docs", f"{scratch}/cache"
        write_project(docs)
        ours, cold, megabytes = asyncio.run(time_preview(docs, runs))
        warm = asyncio.run(time_preview(docs, 1))[1]
        builds, whole = time_builds(docs, runs)
        pages = sum(path.suffix in (".rst", ".md") for path in docs.rglob("*"))
        print(f"{pages} pages. A whole build takes {whole:.1f} s. The preview needs {megabytes:.0f} MB.")
        print(
            f"The first page comes after {cold:.1f} s, or {warm:.1f} s with a stored environment.", flush=True
        )
        for name, own, build, peer in zip(PAGES, ours, builds, time_esbonio(docs, runs), strict=True):
            others = " | ".join(f"{each * 1000:,.0f} ms, {each / own:.0f}x" for each in (build, peer))
            print(f"| {name} | {own * 1000:.0f} ms | {others} | {verdict(build / own, 10)} |")


if __name__ == "__main__":
    main()
