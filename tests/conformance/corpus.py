"""Score doc-lsp against real Sphinx on the docs of real projects. Needs uv on PATH.

  prepare [NAME...]   download, plant typos and record Sphinx's verdicts (minutes, once)
  check   [NAME...]   false alarms, mistakes caught and suggestions of `doc-lsp check`
  assist  [NAME...]   coverage and latency of completion, hover and definition over LSP

Everything is kept under $DOC_LSP_CORPUS, by default ~/.cache/doc-lsp-corpus.
The last line printed is the total, as JSON.
"""

import argparse
import json
import os
import random
import shlex
import statistics
import subprocess
import time
from collections import Counter

from tests.conformance.client import Client
from tests.conformance.preparation import PROJECTS, ROOT, lines_of, prepare


def verdicts(home, copy):
    return {f"{row['file']}:{row['line']}": row for row in json.loads((home / f"{copy}.json").read_text())}


def findings(options, home, copy, docs):
    folder = (home / copy / docs).resolve()
    command = [*options.command, "check", "--format", "json", "--python", str(home / "env/bin/python")]
    done = subprocess.run([*command, *options.extra, "."], cwd=folder, capture_output=True, text=True)
    if done.returncode not in (0, 1) or not done.stdout:
        raise SystemExit(f"check failed in {folder} (exit {done.returncode}): {done.stderr[-400:]}")
    rows = json.loads(done.stdout)
    return [(f"{os.path.relpath(folder / row['path'], folder)}:{row['line']}", row) for row in rows]


def check(name, project, options):
    home, tally = ROOT / name, Counter()
    planted = json.loads((home / "planted.json").read_text())

    def count(what, place, detail):
        tally[what] += 1
        if options.verbose:
            print(f"  {what}: {place} {detail}")

    # Drifted docs bring their own mistakes. Elsewhere a name that fails before any typo
    # is planted fails for want of an optional dependency, and is not judged.
    drift = project.get("drift", False)
    for copy in ("clean",) if drift else ("clean", "typos"):
        truth, found = verdicts(home, copy), findings(options, home, copy, project["docs"])
        flagged = {place: row for place, row in found if row["code"] == "unresolved-name"}
        for place, row in truth.items():
            if row["resolves"] and copy == "clean":
                tally["valid"] += 1
                if place in flagged:
                    count("false_alarms", place, row["name"])
            elif not row["resolves"] and (drift or (copy == "typos" and place in planted)):
                tally["mistakes"] += 1
                if place not in flagged:
                    count("missed", place, row["name"])
                elif not drift:
                    tally["typos_caught"] += 1
                    first = (flagged[place].get("suggestions") or [""])[0]
                    tally["first_suggestion_right"] += first.rpartition(".")[2] == planted[place]
        if copy == "clean" and not drift:
            for place, row in found:
                judged = row["code"] == "unresolved-name" and place in truth
                if row["severity"] in ("error", "warning") and not judged:
                    count("other_findings_on_clean_docs", place, f"{row['code']} {row['message']}")
    return tally


def assist(name, project, options):
    tally, waits = type_entries(name, [*options.command, "serve", *options.extra], options.verbose)
    if len(waits) > 1:
        cuts = statistics.quantiles(waits, n=20)
        print(f"{name}: edit to completion, median {cuts[9] * 1000:.1f} ms, p95 {cuts[18] * 1000:.1f} ms")
    return tally


def type_entries(name, server, verbose=False):
    """Returns the counts of answers, and the seconds from each edit to its completion."""
    home, project, tally, waits = ROOT / name, PROJECTS[name], Counter(), []
    folder = home / "clean" / project["docs"]
    rows = [row for row in verdicts(home, "clean").values() if row["resolves"] and row["kind"] == "entry"]
    rows = random.Random(name).sample(rows, min(200, len(rows)))
    with Client(server, folder, {"python": str(home / "env/bin/python")}) as client:
        for row in rows:
            path, line = folder / row["file"], row["line"] - 1
            lines, last = lines_of(path), row["name"].rpartition(".")[2]
            start = lines[line].index(row["name"]) + len(row["name"]) - len(last)
            client.show(path, "\n".join(lines))
            answers = {
                "hover": client.ask("hover", path, line, start),
                "definition": client.ask("definition", path, line, start),
            }
            lines[line] = lines[line][:start] + last[:3]
            began = time.perf_counter()
            client.show(path, "\n".join(lines))
            offered = client.ask("completion", path, line, len(lines[line])) or []
            waits.append(time.perf_counter() - began)
            items = offered["items"] if isinstance(offered, dict) else offered
            answers["completion"] = any(item["label"].rpartition(".")[2] == last for item in items)
            tally["asked"] += 1
            for what, answer in answers.items():
                tally[what] += bool(answer)
                if verbose and not answer:
                    print(f"  no {what}: {row['file']}:{row['line']} {row['name']}")
    return tally, waits


def add_check_flags(parser):
    parser.add_argument("--command", type=shlex.split, default=["doc-lsp"], help="absolute, or on PATH")
    parser.add_argument(
        "--extra", type=shlex.split, default=[], help="more flags, as in --extra=--allow-import"
    )
    parser.add_argument("-v", "--verbose", action="store_true", help="list every disagreement")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("verb", choices=["prepare", "check", "assist"])
    parser.add_argument("names", nargs="*")
    add_check_flags(parser)
    options = parser.parse_args()
    total = Counter()
    for name in options.names or PROJECTS:
        prepare(name, PROJECTS[name])
        if options.verb != "prepare":
            tally = {"check": check, "assist": assist}[options.verb](name, PROJECTS[name], options)
            print(f"{name}: {dict(tally)}", flush=True)
            total.update(tally)
    print(json.dumps(total))


if __name__ == "__main__":
    main()
