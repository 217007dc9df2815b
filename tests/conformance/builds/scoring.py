"""Running `doc-lsp check` on a prepared project, and comparing its findings with Sphinx's warnings."""

import json
import os
import re
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass, field

from tests.conformance.builds.planting import KINDS
from tests.conformance.builds.project import NO_NETWORK, clock

# Findings on what Sphinx accepts by design.
STYLE = {"duplicate-entry", "redundant-prefix", "stale-table"}
UNCONFIRMED = "unconfirmed among findings"


@dataclass
class Score:
    tally: Counter = field(default_factory=Counter)
    disagreements: list[tuple[str, str]] = field(default_factory=list)
    """The sort of each, and its place and text."""

    def count(self, whole, part, is_part):
        self.tally.update({whole: 1, part: int(is_part)})

    def disagree(self, sort, detail):
        self.disagreements.append((sort, detail.splitlines()[0]))


def findings(project, options, files):
    """Return what doc-lsp says with an empty cache, each finding with the text that it marks.

    The time taken follows, and the causes for which something went unchecked.
    """
    tree = project.lay(files)
    sources = sorted((tree / project.package).rglob("*.py")) if options.sources else []
    command = [*options.command, "check", "--format", "json", "--python", project.home / "env"]
    command = [*NO_NETWORK, *command, *options.extra, project.docs, *sources]
    with tempfile.TemporaryDirectory() as cache:
        environment, began = os.environ | {"DOC_LSP_CACHE_DIR": cache}, clock()
        done = subprocess.run(command, cwd=tree, env=environment, capture_output=True, text=True)
        seconds = clock() - began
    if done.returncode not in (0, 1) or not done.stdout:
        raise SystemExit(f"check failed in {tree} (exit {done.returncode}): {done.stderr[-400:]}")
    rows = [row for row in json.loads(done.stdout) if row["severity"] in ("error", "warning", "information")]
    for row in rows:
        lines = (tree / row["path"]).read_text(encoding="utf-8").split("\n")
        end = row["end_column"] - 1 if row["end_line"] == row["line"] else None
        row["marked"] = "".join(lines[row["line"] - 1 : row["line"]])[row["column"] - 1 : end]
    return rows, seconds, [line for line in done.stderr.splitlines() if " not checked: " in line]


def agree(warning, row):
    """Return whether a warning and a finding are about the same mistake.

    Sphinx gives the line at which a block starts, and for a docstring or a failed import none at all.
    """
    text, is_unresolved = warning["text"], row["code"].startswith("unresolved")
    name = row["marked"].rpartition("/")[2]  # Sphinx makes paths absolute.
    is_named = bool(name and re.search(rf"(?is): .*(?<!\w){re.escape(name)}(?!\w)", text))
    if warning["path"] != row["path"]:
        is_placeless = not warning["path"] or "<unknown>" in warning["path"] or "docstring of" in text
        return is_named and is_placeless and is_unresolved
    distance = row["line"] - warning["line"] if warning["line"] else 0
    if is_unresolved:
        return is_named and -3 <= distance <= 40
    return "not found" not in text and bool(is_named or warning["line"]) and -3 <= distance <= 8


def type_of(release, warning):
    """Return where a warning arises, and Sphinx's type. No role in that file spells a derived link."""
    path, text = release / warning["path"], warning["text"]
    kind = ["other", *re.findall(r"(?m)\[([\w.]+)\]$", text)][-1]
    if target := re.search(r"(?:py:\w+|'any') reference target not found: (.*) \[", text):
        source, kind = path.read_text(encoding="utf-8") if path.is_file() else "", "python-role"
        if not re.search(rf"(?<!``)(?<=[`<~.]){re.escape(target[1])}(\(\))?>?`", source):
            return "derived link"
    where = path.suffix[1:] if path.is_file() else "elsewhere"
    return f"{'docstring' if 'docstring of' in text else where} {kind}"


def score_findings(score, rows, warnings):
    """Count the findings on the clean project, and those that Sphinx confirms."""
    for row in rows:
        detail = f"{row['path']}:{row['line']} {row['code']} {row['message']}"
        if row["code"] in STYLE:
            score.tally["style"] += 1
            score.disagree("style", detail)
            continue
        what = "notes" if row["severity"] == "information" else "findings"
        is_confirmed = any(agree(warning, row) for warning in warnings)
        score.count(what, f"confirmed_{what}", is_confirmed)
        if not is_confirmed:
            score.disagree(UNCONFIRMED if what == "findings" else "unconfirmed among notes", detail)


def score_warnings(score, rows, warnings, release):
    """Count Sphinx's warnings on the clean project, and those that doc-lsp reports."""
    for warning in warnings:
        is_reported, kind = any(agree(warning, row) for row in rows), type_of(release, warning)
        score.count("natural", "reported", is_reported)
        score.count(f"natural {kind}", f"reported {kind}", is_reported)
        if not is_reported:
            score.disagree("unreported", warning["text"])


def score_mistakes(score, rows, clean, mistakes):
    """Count the planted mistakes, and those whose line has a finding that the clean project has not."""
    before = {(row["path"], row["line"], row["message"]) for row in clean}
    new = {(r["path"], r["line"]) for r in rows if (r["path"], r["line"], r["message"]) not in before}
    for mistake in mistakes:
        kind, is_caught = mistake["kind"], (mistake["path"], mistake["line"]) in new
        score.count("planted", "caught", is_caught)
        score.count(f"planted {kind}", f"caught {kind}", is_caught)
        score.count(KINDS[kind], f"{KINDS[kind]}_caught", is_caught)
        if mistake["is_unlike"]:
            score.count("unlike", "unlike_caught", is_caught)
        if not is_caught:
            score.disagree(f"missed {kind}", f"{mistake['path']}:{mistake['line']} {mistake['text']}")


def check(project, options):
    truth, score = json.loads((project.home / "truth.json").read_text()), Score()
    conf = {} if options.offline else truth["conf"]
    clean, seconds, unchecked = findings(project, options, conf)
    for cause in unchecked:
        score.tally["unchecked"] += int(cause.split()[0].replace(",", ""))
        score.disagree("unchecked", cause)
    for who, times in (("sphinx", truth["seconds"]), ("check", seconds)):
        score.tally.update({f"{who}_{what}": spent for what, spent in times.items()})
    score_findings(score, clean, truth["warnings"])
    score_warnings(score, clean, truth["warnings"], project.home / "release")
    for planted in truth["rounds"]:
        rows, *_ = findings(project, options, conf | planted["files"])
        score_mistakes(score, rows, clean, planted["mistakes"])
    return score
