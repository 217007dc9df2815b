"""Sphinx drops a line of an autosummary table without a word, so the name is missing from the built page.

    .. autosummary::

       - Kettle.boil

An entry must be indented under the directive, stand on a line of its own, and start with an ASCII letter,
`_` or `~`. An option must come directly under the directive. Lines that start with `#` or `..` are taken
as comments, and are not reported. Nor is the rest of an entry's note, indented further or after `--`.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic, Fix
from doc_lsp.library.queries import ENTRY
from doc_lsp.outcomes import Found
from doc_lsp.page import summary_tables
from doc_lsp.page.context import PageFile
from doc_lsp.rules.context import RuleContext
from doc_lsp.rules.misplaced_options import misplaced_options, move_options
from doc_lsp.spelling import did_you_mean
from doc_lsp.syntax.nodes import Directive, is_template
from doc_lsp.syntax.rst.header import FIELD
from doc_lsp.syntax.specs.autodoc import API_DIRECTIVES
from doc_lsp.text import Edit, Span, Word

CODE = Code.IGNORED_ENTRY
_AUTOSUMMARY = API_DIRECTIVES["autosummary"]
_COMMENT = re.compile(r"#|\.\.(?!\s+[\w:-]+::)|\W*$")
_DECORATED = re.compile(r"(?:[-*+.]\s*|\d+[.)]\s+|(?::[\w:]+:)?`+)(~?[a-zA-Z_][\w.]*)`*")


def check(context: RuleContext) -> Iterator[Diagnostic]:
    for file, directive in context.directives():
        options = misplaced_options(file, directive, _AUTOSUMMARY) if directive.dropped else []
        moves = (move_options(file, directive, options),) if options else ()
        for word in directive.dropped:
            if not (_COMMENT.match(word.text) or is_template(word.text) or _continues_note(directive, word)):
                yield _dropped(file, word, moves)
        yield from _second_names(context, file, directive)
        if names := directive.unindented:
            fix = Fix("Indent the entries", tuple(Edit(word.slice(0, 0).span, "   ") for word in names))
            message = "Entries must be indented under autosummary. Sphinx reads these lines as a paragraph."
            yield Diagnostic(file.path, names[0].span, CODE, message, fixes=(fix,))


def _continues_note(directive: Directive, word: Word) -> bool:
    above = bisect_left(directive.entries, word.line, key=lambda entry: entry.line.line)
    if not above or _DECORATED.fullmatch(word.text) or FIELD.match(word.text):
        return False
    return word.text.startswith("--") or word.column > directive.entries[above - 1].line.column


def _dropped(file: PageFile, word: Word, moves: tuple[Fix, ...]) -> Diagnostic:
    field, decorated = FIELD.match(word.text), _DECORATED.fullmatch(word.text)
    if field and field[1] in _AUTOSUMMARY.options:
        message = (
            "Sphinx ignores this option. Put it directly under the directive, indented like the entries."
        )
        return Diagnostic(file.path, word.span, CODE, message, fixes=moves)
    suggestions = (decorated[1],) if decorated else ()
    message = "Sphinx ignores this line: an entry starts with an ASCII letter, '_' or '~'."
    return Diagnostic(file.path, word.span, CODE, message + did_you_mean(suggestions), suggestions)


def _second_names(context: RuleContext, file: PageFile, directive: Directive) -> Iterator[Diagnostic]:
    """Yield each word after an entry that resolves too. Any other is likely a deliberate note."""
    page = context.page
    for entry in directive.entries:
        match entry.line.find_all(r"\S+"):
            case [first, second] if not first.text.endswith(","):
                query = page.scopes[directive].query(ENTRY, tuple(second.text.removeprefix("~").split(".")))
                outcome = page.library.read(query)
                if isinstance(outcome, Found) and (outcome.value.route.supplied or "." in second.text):
                    space = summary_tables.margin(file.lines, first.line, first.column)
                    gap = Span(first.span.end, second.span.start)
                    fix = Fix.of("Move it to its own line", gap, f"\n{space}")
                    message = f"Sphinx reads one name a line, and ignores '{second.text}'."
                    yield Diagnostic(file.path, second.span, CODE, message, fixes=(fix,))
