"""Findings, and the codes that name their kinds."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from doc_lsp.text import Edit, Span


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFORMATION = "information"
    HINT = "hint"
    """Only an editor shows it, and quietly."""


class Code(StrEnum):
    UNRESOLVED_NAME = "unresolved-name"
    PACKAGE_NOT_FOUND = "package-not-found"
    DUPLICATE_ENTRY = "duplicate-entry"
    REDUNDANT_PREFIX = "redundant-prefix"
    UNKNOWN_OPTION = "unknown-option"
    IGNORED_ENTRY = "ignored-entry"
    MALFORMED_DIRECTIVE = "malformed-directive"
    NEEDS_EVAL_RST = "needs-eval-rst"
    STALE_TABLE = "stale-table"
    UNKNOWN_DIRECTIVE = "unknown-directive"
    UNKNOWN_ROLE = "unknown-role"
    UNRESOLVED_REFERENCE = "unresolved-reference"
    DUPLICATE_TARGET = "duplicate-target"
    UNRESOLVED_JAVA = "unresolved-java"
    NOT_IN_TOCTREE = "not-in-toctree"
    CIRCULAR_TOCTREE = "circular-toctree"
    MISSING_TITLE = "missing-title"
    UNMATCHED_OPTION = "unmatched-option"
    UNKNOWN_LANGUAGE = "unknown-language"
    HIGHLIGHTING_FAILURE = "highlighting-failure"
    UNREFERENCED_NOTE = "unreferenced-note"
    MALFORMED_TEXT = "malformed-text"
    INVALID_CONF = "invalid-conf"
    IMPORT_FAILURE = "import-failure"
    EMPTY_AUTOMODULE = "empty-automodule"
    MISSING_STUB = "missing-stub"
    MISSING_TEMPLATE = "missing-template"
    UNKNOWN_PARAMETER = "unknown-parameter"
    MISSING_PARAMETER = "missing-parameter"
    UNRESOLVED_EXAMPLE = "unresolved-example"
    DEPRECATED_NAME = "deprecated-name"
    UNDOCUMENTED_NAME = "undocumented-name"
    SYNTAX = "syntax"
    UNREADABLE_FILE = "unreadable-file"
    SPHINX_WARNING = "sphinx-warning"
    BUILD_FAILURE = "build-failure"
    TOO_MANY_FINDINGS = "too-many-findings"

    @property
    def severity(self) -> Severity:
        return _SEVERITIES.get(self, Severity.WARNING)


_SEVERITIES = {
    Code.UNRESOLVED_NAME: Severity.ERROR,
    Code.UNKNOWN_OPTION: Severity.ERROR,
    Code.UNKNOWN_DIRECTIVE: Severity.ERROR,
    Code.UNKNOWN_ROLE: Severity.ERROR,
    Code.UNREADABLE_FILE: Severity.ERROR,
    Code.INVALID_CONF: Severity.ERROR,
    Code.BUILD_FAILURE: Severity.ERROR,
    Code.EMPTY_AUTOMODULE: Severity.INFORMATION,
    Code.STALE_TABLE: Severity.INFORMATION,
    Code.UNKNOWN_PARAMETER: Severity.INFORMATION,
    Code.MISSING_PARAMETER: Severity.INFORMATION,
    Code.UNRESOLVED_EXAMPLE: Severity.INFORMATION,
    Code.TOO_MANY_FINDINGS: Severity.INFORMATION,
    Code.DEPRECATED_NAME: Severity.HINT,
    Code.UNDOCUMENTED_NAME: Severity.HINT,
}
OFF_BY_DEFAULT = frozenset({Code.MISSING_PARAMETER})
"""The codes that are reported only if the `enable` setting names them."""


@dataclass(frozen=True, slots=True)
class Fix:
    title: str
    edits: tuple[Edit, ...]
    safe: bool = False
    """Whether it may be applied unseen: it involves no guess at what the author meant."""

    @classmethod
    def of(cls, title: str, span: Span, text: str, safe: bool = False) -> "Fix":
        return cls(title, (Edit(span, text),), safe)

    @classmethod
    def blank_line_before(cls, line: int) -> "Fix":
        return cls.of("Insert a blank line", Span.on_line(line, 0, 0), "\n")


@dataclass(frozen=True, slots=True)
class Diagnostic:
    path: Path
    span: Span
    code: Code
    message: str
    suggestions: tuple[str, ...] = ()
    """Replacements for the span, best first."""
    fixes: tuple[Fix, ...] = ()
    """Repairs other than the suggestions."""
    level: Severity | None = None
    """In place of the code's usual severity."""

    @property
    def severity(self) -> Severity:
        return self.level or self.code.severity

    @property
    def all_fixes(self) -> tuple[Fix, ...]:
        return (*(Fix.of(f"Change to '{text}'", self.span, text) for text in self.suggestions), *self.fixes)
