"""`doc-lsp coverage`."""

import json
import math
import sys
from collections.abc import Iterator
from pathlib import Path

from doc_lsp.cli import reports
from doc_lsp.cli.result import CoverageResult, Finding, ModuleCount, UndocumentedName
from doc_lsp.cli.result_cache import cached_result
from doc_lsp.cli.terminal import BOLD, paint, printable
from doc_lsp.diagnostics import Code, Severity
from doc_lsp.settings import Settings, SettingsError
from doc_lsp.spelling import plural


def coverage(
    path: Path,
    flags: Settings,
    output: str,
    *,
    fix: bool,
    diff: bool,
    verbose: bool,
    cached: bool,
    fail_under: float | None,
) -> int:
    is_repeatable = cached and not (fix or diff)

    def measure() -> CoverageResult:
        # Loading the analysis takes longer than all of a cached run.
        from doc_lsp.cli.run_coverage import run_coverage

        try:
            return run_coverage(path, flags, fix=fix, diff=diff, cached=is_repeatable)
        except SettingsError:
            raise
        except Exception as error:
            # Python's own exit status would read as too little coverage.
            raise SettingsError(reports.internal_error(path, "coverage", error, verbose=verbose)) from error

    request = f"coverage {path} with {flags}"
    result = cached_result(request, measure, CoverageResult.from_json) if is_repeatable else measure()
    percent = result.total.percent
    has_failed = fail_under is not None and percent is not None and percent < fail_under
    summary = _summary(result, offer_fix=not (fix or diff))
    summary += f" That is under the {fail_under:g}% asked for." if has_failed else ""
    remarks = [summary, *reports.unchecked_lines(result.unchecked, verbose=verbose)]
    if diff:
        reports.print_patches(result.patches)
        print(f"Would write {plural(len(result.patches), 'file')}.", *remarks, sep="\n", file=sys.stderr)
    elif output == "json":
        print(_as_json(result), flush=True)
        if remarks := remarks if has_failed else remarks[1:]:
            print(*remarks, sep="\n", file=sys.stderr)
    elif output == "github":
        severity = Severity.ERROR if has_failed else Severity.INFORMATION
        reports.print_annotations([*(_as_annotation(row, severity) for row in result.undocumented), *remarks])
    else:
        print(*_as_text(result), *remarks, sep="\n", flush=True)
    reports.print_messages([*result.notes, *result.troubles])
    return 2 if result.troubles else int(has_failed)


def _percent(count: ModuleCount) -> str:
    # Rounded down, so that 100% means all.
    return "-" if count.percent is None else f"{math.floor(count.percent * 10) / 10:g}%"


def _summary(result: CoverageResult, *, offer_fix: bool) -> str:
    total = result.total
    judged = plural(total.documented + total.undocumented, "public name")
    if total.percent is None:
        return "Found no public name that can be judged."
    summary = f"Documented: {total.documented:,} of {judged} ({_percent(total)})."
    summary += f" Of {total.unknown:,} more, only a build could tell." if total.unknown else ""
    summary += " Run 'doc-lsp check' on the docstrings that are now shown." if result.changed else ""
    return summary + (" --fix adds the undocumented ones." if offer_fix and total.undocumented else "")


def _as_text(result: CoverageResult) -> Iterator[str]:
    rows = [("Module", "Public", "Documented", "Unknown", "Coverage")]
    rows += (
        (
            printable(each.name),
            f"{each.public:,}",
            f"{each.documented:,}",
            f"{each.unknown:,}",
            _percent(each),
        )
        for each in (*result.modules, result.total)
    )
    first, *rest = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], rest)]) for row in rows]
    yield from (paint(lines[0], BOLD), *lines[1:-1], paint(lines[-1], BOLD), "") if result.modules else ()
    places = [
        printable(f"{row.path}:{row.line}:{row.column}: {row.kind} {row.name}") for row in result.undocumented
    ]
    yield from (paint("Undocumented", BOLD), *places, "") if places else ()
    yield from (printable(f"Wrote {name}.") for name in result.changed)


def _as_json(result: CoverageResult) -> str:
    total = result.total
    counts = {"public": total.public, "documented": total.documented, "unknown": total.unknown}
    return json.dumps({**counts, "undocumented": [row._asdict() for row in result.undocumented]}, indent=2)


def _as_annotation(row: UndocumentedName, severity: Severity) -> str:
    place = row.line, row.column, row.line, row.column + len(row.name.rpartition(".")[2])
    message = f"No page documents '{row.name}'."
    return reports.as_annotation(
        Finding(row.path, *place, Code.UNDOCUMENTED_NAME, severity, message, (), (), "", False)
    )
