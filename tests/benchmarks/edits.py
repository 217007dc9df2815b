"""What an edit costs on a whole real project whose library is in the workspace, in seconds of CPU time.

The first run downloads networkx and SymPy under $DOC_LSP_CORPUS. It needs uv on PATH.
"""

import argparse
import contextlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.benchmarks.measures import DOC_LSP, cost_of, verdict
from tests.conformance.client import Client
from tests.conformance.preparation import ROOT, SPHINX, download, run

HOME = ROOT / "edits"
ENVIRONMENT = HOME / "env"
RELEASES = {"networkx": "networkx==3.6.1", "sympy": "sympy==1.14.0"}
# What the two conf.py files load. Neither is ever run.
PACKAGES = (
    f"{SPHINX} furo intersphinx-registry linkify-it-py matplotlib mpmath myst-nb nb2plots numpy numpydoc "
    "pydata-sphinx-theme scipy sphinx-copybutton sphinx-gallery sphinx-math-dollar sphinx-reredirects "
    "sphinxcontrib-jquery texext"
).split()
PAGES = (
    "doc/reference/algorithms/centrality.rst",
    "doc/reference/generators.rst",
    "doc/reference/backends.rst",
    "doc/developer/deprecations.rst",
    "doc/release/release_2.5.rst",
)
MODULES = (
    "networkx/algorithms/centrality/degree_alg.py",
    "networkx/algorithms/shortest_paths/weighted.py",
    "networkx/generators/classic.py",
    "networkx/classes/graph.py",
    "networkx/readwrite/gml.py",
)
# Each is the text to look for, and what takes its place.
MODULE_EDITS = {
    "a docstring": ("    Parameters\n", "    A new line.\n\n    Parameters\n"),
    "a function's body": ("\n        return ", "\n        pass\n        return "),
    "the top level": ("\nimport networkx as nx\n", "\nimport networkx as nx\nLIMIT = 1\n"),
}
# A page, and the name that ends one of its lines.
COMMON_NAME = "doc/reference/classes/graph.rst", "Graph"
OTHER_NAME = "doc/reference/algorithms/shortest_paths.rst", "dijkstra_path"
OPEN_PAGES = 50


def prepare():
    if not ENVIRONMENT.exists():
        HOME.mkdir(parents=True, exist_ok=True)
        run("uv", "venv", "-q", "--python", sys.executable, HOME / "new-env")
        run("uv", "pip", "install", "-q", "--python", HOME / "new-env", *PACKAGES)
        (HOME / "new-env").rename(ENVIRONMENT)
    for name, release in RELEASES.items():
        if not (HOME / name).exists():
            download(release, HOME / name)


def report(work, ours, other, theirs, target=None, unit="s"):
    times = f"| {work} | {round(ours, 2):g} {unit} | {other}, {round(theirs, 2):g} {unit} |"
    print(f"{times} {theirs / ours:.1f}x | {verdict(theirs / ours, target) if target else ''} |", flush=True)


def replace_in(path, old, new):
    text = path.read_text()
    assert old in text, path
    path.write_text(text.replace(old, new, 1))


def check(root, *flags, command=DOC_LSP):
    return cost_of([command, "check", "--python", ENVIRONMENT, "doc", *flags], root)


def time_check(root):
    """Each edit is made in five files, and followed by a run without the cache, which must find the same."""
    report("`check` that fills the cache", check(root).seconds, "no cache", check(root, "--no-cache").seconds)
    edits = [("a page", PAGES, ("\n\n", "\n\nA new line.\n\n"), 8)]
    edits += ((part, MODULES, edit, 5) for part, edit in MODULE_EDITS.items())
    for part, names, edit, target in edits:
        pairs = []
        for name in names:
            replace_in(root / name, *edit)
            pairs.append((check(root), check(root, "--no-cache")))
            assert pairs[-1][0].output == pairs[-1][1].output, name
        warm, cold = (sorted(cost.seconds for cost in costs) for costs in zip(*pairs, strict=True))
        work = f"`check` after a line in {part} ({warm[0]:.1f} to {warm[-1]:.1f} s)"
        report(work, statistics.median(warm), "no cache", statistics.median(cold), target)


class Server:
    def __init__(self, client, root):
        self.client, self.root, self.process = client, root, psutil.Process(client.process.pid)

    def seconds_of(self, act):
        """Do something, and count until the server has been idle for a second."""
        before = self._seconds()
        act()
        readings = [self._seconds()]
        while len(readings) < 6 or readings[-1] - readings[-6] > 0.05:
            time.sleep(0.2)
            readings.append(self._seconds())
        return readings[-6] - before

    def seconds_to_answer(self, method, name, **params):
        path, lines = self.root / name[0], (self.root / name[0]).read_text().split("\n")
        if path.as_uri() not in self.client.versions:
            self.open([path])
        row = next(row for row, line in enumerate(lines) if line.endswith(f" {name[1]}"))
        position = {"line": row, "character": len(lines[row]) - 1}
        place = {"textDocument": {"uri": path.as_uri()}, "position": position}
        before = self._seconds()
        assert self.client.request(f"textDocument/{method}", **place, **params)
        return max(self._seconds() - before, 0.01)

    def references(self, name):
        return self.seconds_to_answer("references", name, context={"includeDeclaration": True})

    def open(self, paths):
        for path in paths:
            self.client.show(path, path.read_text())

    def _seconds(self):
        return sum(self.process.cpu_times()[:2])


@contextlib.contextmanager
def serving(root, command=DOC_LSP):
    with Client([command, "serve"], root, {"python": str(ENVIRONMENT)}, 600, subprocess.DEVNULL) as client:
        yield Server(client, root)
        # As a person would, which lets the server store its results.
        time.sleep(5)
        client.request("shutdown")


def time_saves(root):
    with serving(root) as server:
        client, pages = server.client, sorted((root / "doc/reference").rglob("*.rst"))[:OPEN_PAGES]
        for page in pages:
            page.write_text(page.read_text() + "\n:ref:`no-such-label`\n")
        first = server.seconds_of(lambda: server.open(pages))
        for part, edit in MODULE_EDITS.items():
            client.catch_up()
            spent, before = [], client.publications
            for path in (root / name for name in MODULES):
                text = path.read_text().replace(*edit, 1)
                spent.append(server.seconds_of(lambda path=path, text=text: client.save(path, text)))
            client.catch_up()
            work = f"Saving {part}, {OPEN_PAGES} pages open ({min(spent):.1f} to {max(spent):.1f} s)"
            work += f", {client.publications - before} sets of findings changed"
            report(work, statistics.median(spent), "the first index", first, 20)


def search_times(root, command):
    times = {}
    with serving(root, command) as server:
        server.references(COMMON_NAME)
        server.seconds_of(lambda: None)
        times["Find references, repeated"] = statistics.median(
            server.references(COMMON_NAME) for _ in range(5)
        )
        renames = [server.seconds_to_answer("rename", OTHER_NAME, newName="quickest_path") for _ in range(4)]
        times["Rename, repeated"] = statistics.median(renames[1:])
    for work, name in zip(("the same name", "another name"), (COMMON_NAME, OTHER_NAME), strict=True):
        with serving(root, command) as server:
            times[f"Find references in a restarted server, {work}"] = server.references(name)
    return times


def time_searches(root, earlier):
    ours, theirs = search_times(root, DOC_LSP), search_times(root, earlier)
    for work, seconds in ours.items():
        report(work, seconds, "the other version", theirs[work], 10 if "restarted" in work else 20)


def time_large_project(root, earlier):
    ours, theirs = (check(root, "--no-cache", command=command) for command in (DOC_LSP, earlier))
    report("`check` of SymPy's docs, no cache", ours.seconds, "the other version", theirs.seconds, 3)
    report("Its memory", ours.megabytes, "the other version", theirs.megabytes, 2, "MB")


def main():
    parts = ("check", "saves", "searches", "large")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", default=DOC_LSP, help="the command of another version to compare with")
    parser.add_argument("--only", choices=parts)
    options = parser.parse_args()
    prepare()
    print("| Work | doc-lsp | Compared with | Ratio | Target |\n|---|---|---|---|---|")
    measures = (
        time_check,
        time_saves,
        lambda root: time_searches(root, options.against),
        lambda root: time_large_project(root, options.against),
    )
    for part, measure in zip(parts, measures, strict=True):
        if options.only in (None, part):
            with tempfile.TemporaryDirectory() as name:
                scratch = Path(name).resolve()
                os.environ["DOC_LSP_CACHE_DIR"] = str(scratch / "cache")
                shutil.copytree(HOME / ("sympy" if part == "large" else "networkx"), scratch / "project")
                # A file that is this new gets a stamp of another kind, which no later process would match.
                time.sleep(3)
                measure(scratch / "project")


if __name__ == "__main__":
    main()
