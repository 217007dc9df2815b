"""A file has more findings than are shown: at most 1,000, of which at most 100 are about `syntax`.

Errors are kept before warnings, and warnings before notes, so the exit code of `check` is not affected.
Mend the findings that are shown, and the next ones appear. If the file is generated or is no page, list it
in the `exclude` setting.
"""

from collections.abc import Iterator
from itertools import groupby

from doc_lsp.diagnostics import Code, Diagnostic, Severity

CODE = Code.TOO_MANY_FINDINGS
MAX_FINDINGS = 1_000


def limited(findings: list[Diagnostic], with_note: bool) -> Iterator[Diagnostic]:
    """Yield the findings that are within the limit, in the same order, which must be by file."""
    for path, group in groupby(findings, key=lambda found: found.path):
        own = list(group)
        ranked = sorted(range(len(own)), key=lambda index: list(Severity).index(own[index].severity))
        yield from (own[index] for index in sorted(ranked[:MAX_FINDINGS]))
        if with_note and (rest := ranked[MAX_FINDINGS:]):
            message = f"Only {MAX_FINDINGS:,} of the {len(own):,} findings in this file are shown."
            yield Diagnostic(path, own[min(rest)].span, CODE, message)
