"""`doc-lsp check`."""

import sys
from collections.abc import Sequence
from pathlib import Path

from doc_lsp.cli import reports
from doc_lsp.cli.result import CheckResult
from doc_lsp.cli.result_cache import cached_result
from doc_lsp.diagnostics import Severity
from doc_lsp.settings import Settings, SettingsError
from doc_lsp.spelling import plural


def check(
    paths: Sequence[Path],
    flags: Settings,
    output: str,
    *,
    fix: bool,
    diff: bool,
    verbose: bool,
    cached: bool,
    fail_on_unchecked: bool,
    update_baseline: bool,
) -> int:
    if diff and update_baseline:
        raise SettingsError("--diff changes nothing, so it cannot be combined with --update-baseline")

    # What an import or a build depends on cannot be recorded.
    is_repeatable = cached and not (fix or diff or update_baseline or flags.allow_import or flags.allow_build)

    def run_check() -> CheckResult:
        # Loading the analysis takes longer than all of a cached run.
        from doc_lsp.cli.run_check import CheckRun

        return CheckRun(
            flags, fix=fix, diff=diff, verbose=verbose, cached=is_repeatable, update_baseline=update_baseline
        ).run(paths)

    request = f"check {paths} with {flags}"
    result = cached_result(request, run_check, CheckResult.from_json) if is_repeatable else run_check()
    summary = reports.summary(result, offer_fix=not fix)
    remarks = [
        *map(reports.baseline_line, result.baselines),
        *reports.unchecked_lines(result.unchecked, verbose=verbose),
    ]
    if diff:
        reports.print_patches(result.patches)
        print(
            f"Would fix {plural(len(result.patches), 'file')}. {summary}",
            *remarks,
            sep="\n",
            file=sys.stderr,
        )
    elif output == "json":
        print(reports.as_json(result.findings), flush=True)
        if remarks:
            print(*remarks, sep="\n", file=sys.stderr)
    elif output == "concise":
        print("".join(map(reports.as_line, result.findings)), end="", flush=True)
        print(summary, *remarks, sep="\n", file=sys.stderr)
    elif output == "github":
        reports.print_annotations([*map(reports.as_annotation, result.findings), summary, *remarks])
    else:
        print("\n".join([*map(reports.as_text, result.findings), summary, *remarks]), flush=True)
    if verbose:
        print(reports.unknown_names(result), file=sys.stderr)
    reports.print_messages([*result.notes, *result.troubles])
    failed = any(finding.severity != Severity.INFORMATION for finding in result.findings)
    return 2 if result.troubles else int(failed or (fail_on_unchecked and bool(result.unchecked)))
