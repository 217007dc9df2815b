"""Downloading a project of the corpus, planting typos in its docs, and recording Sphinx's verdicts."""

import json
import os
import random
import shlex
import shutil
import subprocess
import tarfile
import tempfile
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = Path(os.environ.get("DOC_LSP_CORPUS", Path.home() / ".cache/doc-lsp-corpus"))
PROJECTS = tomllib.loads((HERE / "projects.toml").read_text())
SPHINX = "sphinx==9.0.4"
LEAVES = {"entry", "autofunction", "automethod", "autoattribute", "autodata"}
SHARE_MISSPELT = 0.25


def run(*command, cwd=None):
    """Return what the command prints, or end with its complaint."""
    done = subprocess.run([str(word) for word in command], cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{shlex.join(done.args)} failed:\n{done.stderr[-2000:]}")
    return done.stdout


def download(release, folder):
    """Unpack a source release as `folder`, whose parent must exist."""
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        run("uv", "tool", "run", "-q", "unearth", "--no-binary", "-d", scratch, release)
        (archive,), unpacked = Path(scratch).iterdir(), Path(scratch, "unpacked")
        if archive.suffix == ".zip":
            shutil.unpack_archive(archive, unpacked)
        else:
            with tarfile.open(archive) as tar:
                tar.extractall(unpacked, filter="data")
        (top,) = unpacked.iterdir()
        top.rename(folder)


def lines_of(path):
    return path.read_text(encoding="utf-8").split("\n")


def misspell(name, rng):
    owner, dot, last = name.rpartition(".")
    at = rng.randrange(1, len(last) - 1)
    swapped = last[:at] + last[at + 1] + last[at] + last[at + 2 :]
    return owner + dot + rng.choice([swapped, last[:at] + last[at + 1 :], last[:at] + last[at] + last[at:]])


def record_verdicts(home, copy, docs):
    out = home / f"{copy}.json"
    run(home / "env/bin/python", HERE / "sphinx_verdicts.py", home / copy / docs, out)
    return json.loads(out.read_text())


def prepare(name, project):
    """Leaves `env`, the docs as `clean` and with `typos`, and Sphinx's verdicts on both."""
    home, docs = ROOT / name, project["docs"]
    if (home / "planted.json").exists():
        return
    shutil.rmtree(home, ignore_errors=True)
    run("uv", "venv", "-q", "--python", "3.11", home / "env")
    run("uv", "pip", "install", "-q", "--python", home / "env", SPHINX, *project["install"])
    release = home / "release"
    download(project["release"], release)
    for copy in ("clean", "typos"):
        shutil.copytree(release / docs, home / copy / docs, ignore_dangling_symlinks=True)
    shutil.rmtree(release)

    rng, planted = random.Random(name), {}
    for row in record_verdicts(home, "clean", docs):
        last = row["name"].rpartition(".")[2]
        is_plain = row["kind"] in LEAVES and last.isidentifier() and len(last) > 3
        if row["resolves"] and is_plain and rng.random() < SHARE_MISSPELT:
            path = home / "typos" / docs / row["file"]
            lines = lines_of(path)
            before, found, after = lines[row["line"] - 1].rpartition(row["name"])
            if found:
                lines[row["line"] - 1] = before + misspell(row["name"], rng) + after
                path.write_text("\n".join(lines), encoding="utf-8")
                planted[f"{row['file']}:{row['line']}"] = last
    record_verdicts(home, "typos", docs)
    (home / "planted.json").write_text(json.dumps(planted))
