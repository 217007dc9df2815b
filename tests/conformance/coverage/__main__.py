"""The command line: for each project, the counts of both sides, every disagreement, and the times."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.conformance.builds.project import NO_NETWORK, clock, read_projects
from tests.conformance.builds.truth import PYTHON_INVENTORY, install, local_conf
from tests.conformance.preparation import HERE, run

FOLDER = Path(__file__).parent


def truth_of(project):
    """Return conf.py as it was built, and the public objects."""
    conf, objects = project.home / "conf.json", project.home / "api.json"
    if not (project.home / "release").exists():
        install(project)
    if not conf.exists():
        conf.write_text(json.dumps(local_conf(project, PYTHON_INVENTORY)))
    files = json.loads(conf.read_text())
    if not objects.exists():
        script = [project.home / "env/bin/python", FOLDER / "imported_api.py", Path(project.package).name]
        run(*NO_NETWORK, *script, objects, cwd=project.lay(files) / project.docs)
    return files, json.loads(objects.read_text())


def timed(project, command):
    """Return the output and CPU time of a command with an empty cache."""
    flags = ["--format", "json", "--python", project.home / "env", project.docs]
    with tempfile.TemporaryDirectory() as cache:
        began = clock()
        done = subprocess.run(
            [sys.executable, "-m", "doc_lsp", command, *flags],
            cwd=project.home / "project",
            env=os.environ | {"DOC_LSP_CACHE_DIR": cache},
            capture_output=True,
            text=True,
        )
    if done.returncode > 1:
        raise SystemExit(done.stderr)
    return json.loads(done.stdout), (clock() - began)["cpu"]


def compare(project):
    files, objects = truth_of(project)
    project.lay(files)
    (report, seconds), (_, check_seconds) = timed(project, "coverage"), timed(project, "check")
    by_name = {name: each for each in objects for name in each["names"]}
    ours = {row["name"] for row in report["undocumented"]}
    lacking = [each for each in objects if not each["documented"]]
    unreported = [min(each["names"], key=len) for each in lacking if ours.isdisjoint(each["names"])]
    for name in sorted(ours):
        if name not in by_name or by_name[name]["documented"]:
            print(f"  reported, but {'documented' if name in by_name else 'not public on import'}: {name}")
    for name in sorted(unreported):
        print(f"  not reported: {name}")
    print(
        f"{project.name}: imported {len(objects)} public, {len(lacking)} undocumented;"
        f" coverage {report['public']} public, {len(ours)} undocumented, {report['unknown']} unknown;"
        f" {len(lacking) - len(unreported)} agreed; CPU {seconds:.1f} s, check {check_seconds:.1f} s",
        flush=True,
    )


def main():
    large = read_projects(FOLDER / "projects.toml")
    projects = large | read_projects(HERE / "builds.toml")
    for name in sys.argv[1:] or large:
        with projects[name].locked():
            compare(projects[name])


if __name__ == "__main__":
    main()
