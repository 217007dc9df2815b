"""Fail if a project of floors.toml scores worse than is recorded there. It is a step of .ci/run."""

import json
import sys
import tomllib
from types import SimpleNamespace

from tests.conformance.builds.planting import GROUPS
from tests.conformance.builds.project import read_projects
from tests.conformance.builds.scoring import UNCONFIRMED, check
from tests.conformance.builds.truth import PYTHON_INVENTORY, prepare
from tests.conformance.preparation import HERE

FLOORS = HERE / "floors.toml"
OPTIONS = SimpleNamespace(command=[sys.executable, "-m", "doc_lsp"], extra=[], offline=False, sources=False)


def figures(score):
    """Return the score as floors.toml holds it. A finding goes without its message, which may be reworded."""
    tally = score.tally
    caught = {group: tally[f"{group}_caught"] for group in GROUPS.values() if tally[group]}
    unconfirmed = [detail for sort, detail in score.disagreements if sort == UNCONFIRMED]
    return caught | {"unconfirmed": [" ".join(detail.split()[:2]) for detail in unconfirmed]}


def regressions(recorded, now):
    for group in GROUPS.values():
        if now.get(group, 0) < recorded.get(group, 0):
            yield f"{now.get(group, 0)} mistakes caught in {group}, but the floor is {recorded[group]}"
    for finding in now["unconfirmed"]:
        if finding not in recorded["unconfirmed"]:
            yield f"Sphinx does not confirm {finding}"


def main():
    if not PYTHON_INVENTORY.exists():
        raise SystemExit(f"The floors rest on {PYTHON_INVENTORY}. Install Debian's python3.11-doc.")
    projects, faults = read_projects(HERE / "builds.toml"), []
    for name, recorded in tomllib.loads(FLOORS.read_text(encoding="utf-8")).items():
        with projects[name].locked():
            prepare(projects[name], PYTHON_INVENTORY)
            now = figures(check(projects[name], OPTIONS))
        lines = [f"{key} = {json.dumps(value)}" for key, value in now.items()]
        print(f"[{name}]", *lines, "", sep="\n", flush=True)
        faults += [f"{name}: {fault}" for fault in regressions(recorded, now)]
    if faults:
        raise SystemExit("\n".join([*faults, "See `python -m tests.conformance.builds check -v NAME`."]))


if __name__ == "__main__":
    main()
