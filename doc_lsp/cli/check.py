"""`doc-lsp check`."""

import sys
from collections.abc import Sequence
from pathlib import Path

from doc_lsp.cli import reports
from doc_lsp.cli.result import Outcome
from doc_lsp.cli.result_cache import replayed
from doc_lsp.cli.terminal import printable
from doc_lsp.diagnostics import Severity
from doc_lsp.settings import Settings, SettingsError
from doc_lsp.spelling import plural


def check(
    paths: Sequence[Path], flags: Settings, output: str, *, fix: bool, diff: bool, verbose: bool, cached: bool
) -> int:
    if diff and output != "text":
        raise SettingsError(f"--diff prints a patch, so it cannot be combined with --format {output}")

    def inspect() -> Outcome:
        # Loading the analysis takes longer than all of a cached run.
        from doc_lsp.cli.run_check import Inspection

        return Inspection(flags, fix=fix, diff=diff, verbose=verbose).run(paths)

    # What an import depends on cannot be recorded.
    is_repeatable = cached and not (fix or diff or flags.allow_import)
    outcome = replayed(f"{paths} with {flags}", inspect) if is_repeatable else inspect()
    summary = reports.summary(outcome, offer_fix=not fix)
    if diff:
        sys.stdout.write("".join(outcome.patches))
        print(f"Would fix {plural(len(outcome.patches), 'file')}. {summary}", file=sys.stderr)
    elif output == "json":
        print(reports.as_json(outcome.findings))
    else:
        render = reports.as_text if output == "text" else reports.as_annotation
        print("\n".join([*map(render, outcome.findings), summary]))
    if verbose:
        print(reports.unknown_names(outcome), file=sys.stderr)
    for message in (*outcome.notes, *outcome.troubles):
        print(f"doc-lsp: {printable(message)}", file=sys.stderr)
    failed = any(finding.severity != Severity.INFORMATION for finding in outcome.findings)
    return 2 if outcome.troubles else int(failed)
