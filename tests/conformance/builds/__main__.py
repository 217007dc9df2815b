"""The command line, and the scores as it prints them."""

import argparse
import json
from collections import Counter
from pathlib import Path

from tests.conformance import builds
from tests.conformance.builds.planting import GROUPS, KINDS
from tests.conformance.builds.project import read_projects
from tests.conformance.builds.scoring import check
from tests.conformance.builds.truth import PYTHON_INVENTORY, prepare
from tests.conformance.corpus import add_check_flags
from tests.conformance.preparation import HERE


def show(name, tally):
    def share(part, whole):
        return f"{tally[part]}/{tally[whole]}"

    def shares(part, whole, names):
        present = [each for each in names if tally[f"{whole} {each}"]]
        return ", ".join(f"{each} {share(f'{part} {each}', f'{whole} {each}')}" for each in present)

    def seconds(who):
        return f"{who} {tally[f'{who}_wall']:.1f} s (CPU {tally[f'{who}_cpu']:.1f})"

    types = [key.removeprefix("natural ") for key, _ in tally.most_common() if key.startswith("natural ")]
    groups = ", ".join(f"{group} {share(f'{group}_caught', group)}" for group in GROUPS.values())
    print(
        f"{name}: {seconds('sphinx')}, {seconds('check')}\n"
        f"  planted mistakes caught {share('caught', 'planted')}: {shares('caught', 'planted', KINDS)}\n"
        f"  of those, {groups}, names like no other {share('unlike_caught', 'unlike')}\n"
        f"  clean: errors and warnings confirmed {share('confirmed_findings', 'findings')},"
        f" notes confirmed {share('confirmed_notes', 'notes')}, style only {tally['style']},"
        f" unchecked {tally['unchecked']}\n"
        f"  Sphinx's own reported {share('reported', 'natural')}: {shares('reported', 'natural', types)}",
        flush=True,
    )


def parse_options():
    parser = argparse.ArgumentParser(
        prog="python -m tests.conformance.builds",
        description=builds.__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("verb", choices=["prepare", "check"])
    parser.add_argument("names", nargs="*")
    parser.add_argument("--projects", type=Path, default=HERE / "builds.toml")
    parser.add_argument("--python-inventory", type=Path, default=PYTHON_INVENTORY)
    parser.add_argument("--offline", action="store_true", help="the unedited conf.py, and no inventory")
    parser.add_argument("--sources", action="store_true", help="also name each of the package's .py files")
    add_check_flags(parser)
    return parser.parse_intermixed_args()


def main():
    options, total = parse_options(), Counter()
    projects = read_projects(options.projects)
    if unknown := [name for name in options.names if name not in projects]:
        raise SystemExit(f"{options.projects} has no project {', '.join(unknown)}")
    for name in options.names or projects:
        with projects[name].locked():
            prepare(projects[name], options.python_inventory)
            if options.verb == "prepare":
                continue
            score = check(projects[name], options)
        if options.verbose:
            for sort, detail in score.disagreements:
                print(f"  {name}, {sort}: {detail[:240]}")
        show(name, score.tally)
        total.update(score.tally)
    if options.verb != "prepare":
        show("total", total)
    print(json.dumps({key: round(value, 1) for key, value in sorted(total.items())}))


if __name__ == "__main__":
    main()
