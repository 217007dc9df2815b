"""Installing a project, and recording what Sphinx says of it with and without planted mistakes."""

import json
import os
import random
import re
import shutil
import tempfile
import zlib
from collections import defaultdict
from pathlib import Path

from tests.conformance.builds.planting import COUNTED, KINDS, STRUCTURAL, find_spots, plant
from tests.conformance.builds.project import NO_NETWORK, clock
from tests.conformance.preparation import download, run

PYTHON_INVENTORY = Path("/usr/share/doc/python3.11/html/objects.inv")
# An entry without a value is of the form that Sphinx 8 dropped, so it is not in use.
READ_MAPPING = """
import json, os, runpy, sphinx.util.tags
conf = runpy.run_path(os.path.abspath("conf.py"), {"tags": sphinx.util.tags.Tags()})
print(json.dumps({name: entry[0] for name, entry in conf.get("intersphinx_mapping", {}).items() if entry}))
"""


def install(project):
    home, tree = project.home, project.home / "project"
    shutil.rmtree(home, ignore_errors=True)
    run("uv", "venv", "--python", "3.11", home / "env")
    download(project.release, tree)
    for path, text in project.lacking.items():
        (tree / path).parent.mkdir(exist_ok=True)
        (tree / path).write_text(text)
    run("uv", "pip", "install", "--python", home / "env", "-e", tree, *project.install)
    tree.rename(home / "release")


def local_conf(project, python_inventory):
    """Return conf.py with local inventories, in lines that a reader which does not run it can follow too."""
    docs = project.lay({}) / project.docs
    mapping = run(*NO_NETWORK, project.home / "env/bin/python", "-c", READ_MAPPING, cwd=docs).splitlines()[-1]
    lines = [(docs / "conf.py").read_text(encoding="utf-8"), project.append]
    for name, address in json.loads(mapping).items():
        path = project.home / f"{name}.inv"
        listed = "".join(f"{entry} 1 - -\n" for entry in project.listed.get(name, []))
        header = f"# Sphinx inventory version 2\n# Project: {name}\n# Version: 0\n# Compressed with zlib.\n"
        path.write_bytes(header.encode() + zlib.compress(listed.encode()))
        if name == "python" and python_inventory.exists():
            shutil.copy(python_inventory, path)
        lines.append(f"intersphinx_mapping[{name!r}] = ({address!r}, {str(path)!r})")
    return {f"{project.docs}/conf.py": "\n".join(lines) + "\n"}


def build(project, files, state):
    """Return Sphinx's warnings, and how long it took."""
    tree, log, began = project.lay(files), project.home / f"{state}.log", clock()
    sphinx = [project.home / "env/bin/sphinx-build", "-n", "-b", project.builder, "--keep-going"]
    logging = ["--no-color", "-w", log, "-D", "show_warning_types=1"]
    with tempfile.TemporaryDirectory() as out:
        run(*NO_NETWORK, *sphinx, *logging, ".", out, cwd=tree / project.docs)
    seconds, warnings = clock() - began, []
    parts = re.split(r"(?m)^(?:(\S.*?): )?(?:WARNING|ERROR|CRITICAL|SEVERE): ", log.read_text())
    for place, message in zip(parts[1::2], parts[2::2], strict=True):
        path, line = re.match(r"([^:]*)(?::(\d+))?", place or "").groups()
        path = os.path.relpath(tree / project.docs / path, tree) if path else ""
        text = f"{(place or '').replace(f'{tree}/', '')}: {message.strip()}"
        warnings.append({"path": path, "line": line and int(line), "text": text})
    return warnings, seconds


def proved(tried, warnings):
    """Return the first mistakes of each kind that Sphinx reports, each with its warning."""
    by_kind = defaultdict(list)
    for mistake in tried:
        if warning := next((w for w in warnings if re.search(mistake["proof"], w["text"])), None):
            by_kind[mistake["kind"]].append(mistake | {"proof": warning["text"]})
    return [mistake for mistakes in by_kind.values() for mistake in mistakes[:COUNTED]]


def prepare(project, python_inventory):
    """Leave `truth.json`: conf.py as built, the clean build's warnings, and two rounds of mistakes."""
    if (project.home / "truth.json").exists():
        return
    if not python_inventory.exists():
        print(f"{project.name}: {python_inventory} (Debian's python3.11-doc) is absent, so Python's is empty")
    install(project)
    release, conf = project.home / "release", local_conf(project, python_inventory)
    clean, seconds = build(project, conf, "clean")
    truth = {"conf": conf, "warnings": clean, "seconds": seconds, "rounds": []}
    spots, rng = find_spots(release, project.docs, project.package), random.Random(project.name)
    planted = [kind for kind in KINDS if kind not in project.spared]
    for state in ("links", "structure"):
        kinds = [kind for kind in planted if (kind in STRUCTURAL) == (state == "structure")]
        files, tried = plant(release, spots, kinds, clean, rng)
        warnings, seconds = build(project, conf | files, state)
        if state == "links":
            # The lesser of two like builds: the clean one also had to compile the bytecode.
            truth["seconds"] &= seconds
        truth["rounds"].append({"files": files, "mistakes": proved(tried, warnings)})
    (project.home / "truth.json").write_text(json.dumps(truth, indent=1))
