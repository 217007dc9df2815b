"""Findings as text, as single lines, as JSON and as GitHub annotations."""

import json
import os
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from doc_lsp.cli.result import BaselineUse, CheckResult, Finding, Unchecked
from doc_lsp.cli.streams import write_exactly
from doc_lsp.cli.terminal import BLUE, BOLD, CYAN, RED, YELLOW, paint, printable, printable_lines
from doc_lsp.file_names import relative_path
from doc_lsp.spelling import plural
from doc_lsp.text import column_width

_STYLES = {"error": RED, "warning": YELLOW, "information": CYAN}
_NOUNS = {"error": "error", "warning": "warning", "information": "note"}
_GITHUB_LEVELS = {"error": "error", "warning": "warning", "information": "notice"}
_MAX_CAUSES = 10
_JSON_FIELDS = "path line column end_line end_column code severity message suggestions".split()


def shown_path(path: Path) -> str:
    return relative_path(path, Path(os.curdir)).as_posix()


def as_text(finding: Finding) -> str:
    style, gutter = _STYLES[finding.severity], " " * len(str(finding.line))
    cell = f" (cell {finding.cell})" if finding.cell else ""
    lines = [
        f"{paint(f'{finding.severity}[{finding.code}]', style)}: {paint(printable(finding.message), BOLD)}",
        f"{gutter}{paint('-->', BLUE)} {printable(_place(finding))}{cell}",
    ]
    if any(finding.excerpt):
        before, word, after = (printable(piece.replace("\t", "    ")) for piece in finding.excerpt)
        bar = paint(f"{gutter} |", BLUE)
        carets = " " * column_width(before) + paint("^" * max(1, column_width(word)), style)
        numbered = f"{paint(f'{finding.line} |', BLUE)} {before}{word}{after}".rstrip()
        lines += [bar, numbered, f"{bar} {carets}", bar]
    if finding.remedy:
        lines.append(f"{paint('help', CYAN)}: {printable(finding.remedy)}")
    return "\n".join(lines) + "\n"


def as_line(finding: Finding) -> str:
    """Return a finding as compilers print theirs, which editors read into a list of places."""
    level = _NOUNS[finding.severity]
    return printable(f"{_place(finding)}: {level}: {finding.message} [{finding.code}]") + "\n"


def _place(finding: Finding) -> str:
    return f"{finding.path}:{finding.line}:{finding.column}"


def as_json(findings: Sequence[Finding]) -> str:
    def fields(row: Finding) -> dict[str, object]:
        return {name: getattr(row, name) for name in (*_JSON_FIELDS, *(["cell"] if row.cell else []))}

    return json.dumps(list(map(fields, findings)), indent=2)


def as_annotation(finding: Finding) -> str:
    """Return a workflow command. GitHub's log keeps only its message, so that has the place too."""

    def escaped(text: str, special: str = "%") -> str:
        return "".join(f"%{ord(c):02X}" if c in special else c for c in printable(text))

    return (
        f"::{_GITHUB_LEVELS[finding.severity]} file={escaped(finding.path, '%:,')},"
        f"line={finding.line},col={finding.column},endLine={finding.end_line},endColumn={finding.end_column},"
        f"title=doc-lsp ({finding.code})::{escaped(f'{_place(finding)}: {finding.message}')}"
    )


def summary(result: CheckResult, *, offer_fix: bool) -> str:
    if not (result.pages or result.docstrings):
        return "Found no pages to check."
    counts = Counter(finding.severity for finding in result.findings)
    sizes = {"page": result.pages, "docstring": result.docstrings}
    pages = " and ".join(plural(size, noun) for noun, size in sizes.items() if size)
    found = ", ".join(plural(counts[severity], noun) for severity, noun in _NOUNS.items() if counts[severity])
    problems = "new problems" if result.baselines else "problems"
    clean = f"No {problems} in {'the checked parts of ' if result.unchecked else ''}{pages}."
    sentences = [f"Found {found} in {pages}." if found else clean]
    if result.fixed:
        sentences.insert(0, f"Fixed {plural(result.fixed, 'file')}.")
    if offer_fix and (fixable := sum(finding.fixable for finding in result.findings)):
        sentences.append(f"{fixable:,} can be fixed with --fix.")
    return (
        f"{' '.join(sentences)}\nChecked {plural(result.names, 'name')} and {plural(result.links, 'link')}."
    )


def baseline_line(use: BaselineUse) -> str:
    name = printable(use.path)
    if use.added is not None:
        return f"Updated {name}: {use.added:,} added, {use.mended:,} dropped, {use.known:,} kept."
    known = f"Left out {plural(use.known, 'finding')} that {name} holds."
    mended = f" It holds {use.mended:,} more, now mended, which --update-baseline drops."
    return known + (mended if use.mended else "")


def unchecked_lines(causes: Sequence[Unchecked], *, verbose: bool) -> list[str]:
    shown = causes if verbose or len(causes) <= _MAX_CAUSES + 1 else causes[:_MAX_CAUSES]
    lines = [printable(cause.line) for cause in shown]
    if rest := len(causes) - len(shown):
        lines.append(f"There are {rest:,} smaller causes, which --verbose lists.")
    return lines


def unknown_names(result: CheckResult) -> str:
    total = sum(count for _, count in result.unknown)
    reasons = (f"{count:6,}  {printable(reason)}" for reason, count in result.unknown)
    return "\n".join([f"{plural(result.names + total, 'name')}, of which {total:,} unknown", *reasons])


def internal_error(path: Path, step: str, error: Exception, *, verbose: bool) -> str:
    """Return the message for a fault of ours. With `verbose`, its traceback is printed at once."""
    if verbose:
        sys.excepthook(type(error), error, error.__traceback__)
    return f"internal error in {shown_path(path)} ({step}): {error!r}. --verbose says where."


def print_patches(patches: Sequence[str]) -> None:
    if sys.stdout.isatty():
        print(printable_lines("".join(patches)), end="", flush=True)
    else:
        write_exactly("".join(patches))


def print_annotations(lines: Sequence[str]) -> None:
    """Print for GitHub, which reads UTF-8 also where a pipe has another encoding, as on Windows."""
    write_exactly("".join(f"{line}\n" for line in lines))


def print_messages(messages: Sequence[str]) -> None:
    for message in messages:
        print(f"doc-lsp: {printable(message)}", file=sys.stderr)
