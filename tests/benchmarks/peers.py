"""Run doc-lsp and its peers side by side, and print the ratios. Needs uv on PATH, and a quiet machine.

The first run installs torch and the peers under $DOC_LSP_CORPUS.
"""

import argparse
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.measures import DOC_LSP, medians, megabytes_of, stop_children, verdict
from tests.conformance.client import Client
from tests.conformance.corpus import type_entries
from tests.conformance.preparation import HERE, PROJECTS, ROOT, SPHINX, prepare, run

ENVIRONMENT = ROOT / "peers/env"
PYTHON = ENVIRONMENT / "bin/python"
PACKAGES = ("torch==2.13.0", "pytorch-pfn-extras==0.9.0", SPHINX, "esbonio==2.1.0", "sphinx-lint==1.1.0")
CLASS = "pytorch_pfn_extras.nn.modules.lazy_conv.LazyConv3d"
CONF = 'extensions = ["sphinx.ext.autodoc", "sphinx.ext.autosummary"]\n'
ESBONIO = f"""\
[tool.esbonio.sphinx]
buildCommand = ["sphinx-build", "-M", "dummy", ".", "_build"]
pythonCommand = [{json.dumps(str(PYTHON))}]
"""


def install_peers():
    if not (ENVIRONMENT / "bin/esbonio").exists():
        run(sys.executable, "-m", "venv", ENVIRONMENT)
        run(PYTHON, "-m", "pip", "install", *PACKAGES)


def write_torch_project(folder, page):
    """One class page, by default the one that Sphinx generates."""
    (folder / "conf.py").write_text(CONF)
    (folder / "pyproject.toml").write_text(ESBONIO)
    index = folder / "index.rst"
    if page is None:
        index.write_text(f".. autosummary::\n   :toctree:\n\n   {CLASS}\n")
        run(ENVIRONMENT / "bin/sphinx-autogen", index)
        (folder / f"{CLASS}.rst").replace(index)
    else:
        shutil.copyfile(page, index)
    return index


def session(command, page, settings, edits):
    """Seconds to the first diagnostic, median seconds from an edit to its diagnostic, and megabytes."""
    text = page.read_text()
    # Each edit misspells another entry, so no answer is one that was given before.
    entries = re.findall(r"~LazyConv3d\.([a-z_]{8,})\n", text)[:edits]
    waits, began = [], time.perf_counter()
    with Client(command, page.parent, settings, log=subprocess.DEVNULL) as client:
        for entry in ("reset_parameters", *entries):
            typo = entry[:-2] + entry[-1]
            edited = text.replace(f".{entry}\n", f".{typo}\n")
            client.show(page, edited)
            if not waits:
                # Esbonio starts on a save. From then on it builds two seconds after each edit.
                client.save(page, edited)
            client.await_diagnostics(page, lambda found, typo=typo: typo in json.dumps(found))
            waits.append(time.perf_counter() - began)
            # As a person would, which also lets a build in the background end.
            time.sleep(0.5)
            began = time.perf_counter()
        memory = megabytes_of(client.process)
        stop_children(client.process)
    page.write_text(text)
    return waits[0], statistics.median(waits[1:]), memory


def report(work, ours, peer, theirs, target, unit="s"):
    ratio = theirs / ours
    figures = f"{ours:.3g} {unit} | {peer}, {theirs:.3g} {unit} | {ratio:.1f}x"
    print(f"| {work} | {figures} | {verdict(ratio, target)} |")


def compare_on_page(page, runs):
    check = [DOC_LSP, "check", "--python", PYTHON, page.name]
    build = [ENVIRONMENT / "bin/sphinx-build", "-q", "-E", "-b", "dummy", ".", "../build"]
    cold, cached, sphinx = medians([[*check, "--no-cache"], check, build], page.parent, runs)
    report("`check` of one torch page, no cache", cold, "`sphinx-build -E -b dummy`", sphinx, 15)
    report("The same, cached", cached, "the same", sphinx, 30)


def compare_on_project(scratch, runs):
    home, docs = ROOT / "networkx", PROJECTS["networkx"]["docs"]
    check = [DOC_LSP, "check", "--python", home / "env", "."]
    read = [home / "env/bin/python", HERE / "sphinx_verdicts.py", ".", scratch / "verdicts.json"]
    commands = [[*check, "--no-cache"], check, read, [ENVIRONMENT / "bin/sphinx-lint", "."]]
    cold, cached, sphinx, lint = medians(commands, home / "clean" / docs, runs)
    report("`check` of the networkx docs, no cache", cold, "a bare Sphinx read", sphinx, 4)
    report("The same, cached", cached, "sphinx-lint", lint, 1)


def compare_servers(page, runs):
    ours, theirs = [], []
    for _ in range(runs):
        ours.append(session([DOC_LSP, "serve"], page, {"python": str(PYTHON)}, 10))
        shutil.rmtree(page.parent / "_build", ignore_errors=True)
        theirs.append(session([ENVIRONMENT / "bin/esbonio", "server"], page, {}, 3))
    (start, edit, memory), peer = (
        [*map(statistics.median, zip(*rows, strict=True))] for rows in (ours, theirs)
    )
    report("Server start to first diagnostic", start, "Esbonio", peer[0], 7)
    report("Edit to diagnostic", edit, "Esbonio", peer[1], 60)
    report("Memory of the process tree", memory, "Esbonio", peer[2], 4, "MB")


def time_completion():
    for name in PROJECTS:
        if len(waits := type_entries(name, [DOC_LSP, "serve"])[1]) > 1:
            p95 = statistics.quantiles(waits, n=20)[18] * 1000
            outcome = "met" if p95 < 30 else "MISSED"
            print(f"| Edit to completion, p95, {name} | {p95:.0f} ms | | | 30 ms, {outcome} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="each figure is the median of this many")
    parser.add_argument("--page", type=Path, help=f"another page on {CLASS}")
    options = parser.parse_args()
    install_peers()
    for name, project in PROJECTS.items():
        prepare(name, project)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        os.environ["DOC_LSP_CACHE_DIR"] = str(scratch / "cache")
        (scratch / "docs").mkdir()
        page = write_torch_project(scratch / "docs", options.page)
        print("| Work | doc-lsp | Peer | Ratio | Target |\n|---|---|---|---|---|")
        compare_on_page(page, options.runs)
        compare_on_project(scratch, options.runs)
        compare_servers(page, options.runs)
        time_completion()


if __name__ == "__main__":
    main()
