"""The lexer of a code block's language rejects the code.

    .. code-block:: json

       {"litres": 1.7, ...}

Sphinx warns, and highlights it in a relaxed way. Name the language that it is in, such as `console` for
commands with a prompt or `text` for anything else, or add `:force:`.

doc-lsp lexes with its own Pygments. Where your environment has another version of that lexer, or an extension
that cannot be read may replace it, the finding is only a note.
"""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from doc_lsp.diagnostics import Code, Diagnostic, Fix, Severity
from doc_lsp.page.code_samples import CodeSample, code_samples, named_language
from doc_lsp.page.excerpts import excerpt
from doc_lsp.page.page import Page
from doc_lsp.project.lexers import lexers
from doc_lsp.project.project import Project
from doc_lsp.rules.added_option import add_option
from doc_lsp.rules.certainty import may_be_overwritten, may_be_rewritten, runs_as_written
from doc_lsp.rules.context import RuleContext
from doc_lsp.rules.other_text import other_text
from doc_lsp.syntax.dialect import NOTEBOOK_SUFFIX
from doc_lsp.syntax.nodes import LiteralBlock
from doc_lsp.syntax.rst.lines import block_text

if TYPE_CHECKING:
    from doc_lsp.syntax.lexing import Rejection

CODE = Code.HIGHLIGHTING_FAILURE
# Lexers are regular expressions, and some take more than linear time in one match.
_MAX_LINE_LENGTH = 1_000
_MAX_BLOCK_LENGTH = 20_000
_MAX_PAGE_LENGTH = 500_000
_MAX_REMEMBERED = 5_000
_NEVER_REJECTED = ("default", "none", "text", "guess")
_PYTHON = ("py", "python", "py3", "python3")
# Python's lexers take all that lacks these, which spares most pages the import of Pygments.
_ODD_IN_PYTHON = re.compile(r"""[^\n\t -~]|[$?`]|!(?!=)|\b[rR]?[fFtT][rR]?["']""")


class _Rejections(dict[tuple[str, str], "Rejection | None"]):
    """What Pygments said of each language and text, so that an edit costs only the block that it changes."""

    def __init__(self, project: Project) -> None:
        super().__init__()

    def __missing__(self, key: tuple[str, str]) -> "Rejection | None":
        from doc_lsp.syntax.lexing import rejection

        if len(self) > _MAX_REMEMBERED:
            del self[next(iter(self))]
        found = self[key] = rejection(*key)
        return found


def pending(page: Page) -> list[Callable[[], object]]:
    """Return the steps that `check_file` leaves out if it must answer at once."""
    known = page.project.derived(_Rejections)
    return [partial(known.__getitem__, key) for _, key in _doubtful(page) if key not in known]


def check(context: RuleContext) -> Iterator[Diagnostic]:
    page = context.page
    known = page.project.derived(_Rejections)
    for sample, (language, code) in _doubtful(page):
        if context.at_once and (language, code) not in known:
            page.project.tracker.spoil()
        elif (found := known[language, code]) and _is_lexed_so(page, sample, language):
            table = lexers(page.project)
            is_sure = table.is_like_ours(language) and not table.may_add_any
            yield _diagnostic(sample, code, found, is_sure)


def _doubtful(page: Page) -> Iterator[tuple[CodeSample, tuple[str, str]]]:
    """Yield the samples that a lexer may reject, each with that lexer's name and the code."""
    if page.is_python or page.project.conf.may_suppress("misc.highlighting_failure"):
        return
    left = _MAX_PAGE_LENGTH
    for sample in code_samples(page):
        language, node = sample.language, sample.node
        if sample.is_forced or language in _NEVER_REJECTED:
            continue
        lines = block_text(node.lines) if isinstance(node, LiteralBlock) else excerpt(page, node).lines
        code = "\n".join(lines or ())
        if not lines or len(code) > _MAX_BLOCK_LENGTH or max(map(len, lines)) > _MAX_LINE_LENGTH:
            continue
        if language in (*_PYTHON, "pycon3"):
            language = "pycon" if code.startswith(">>>") or language == "pycon3" else "python"
        if language in ("python", "pycon") and not _ODD_IN_PYTHON.search(code):
            continue
        if (left := left - len(code)) < 0:
            return
        yield sample, (language, code)


def _is_lexed_so(page: Page, sample: CodeSample, language: str) -> bool:
    """Return whether Sphinx hands this code to Pygments' own lexer."""
    table, node = lexers(page.project), sample.node
    if language.lower() not in table.modules or table.is_added(language):
        return False
    if isinstance(node, LiteralBlock) or not named_language(node):
        others = other_text(page, lambda text: "highlight::" in text).markups
        if any(directive.kind == "highlight" for markup in others for directive in markup.directives):
            return False
    if isinstance(node, LiteralBlock):
        return not may_be_rewritten(page, sample.file, node.lines[0].word.line, node.lines[-1].word.line)
    return runs_as_written(page, sample.file, node) and not may_be_overwritten(page, excerpt(page, node).path)


def _diagnostic(sample: CodeSample, code: str, found: "Rejection", is_sure: bool) -> Diagnostic:
    node, fixes = sample.node, list[Fix]()
    lines = node.lines if isinstance(node, LiteralBlock) else node.literal
    has_line = found.row < len(lines) and sample.file.path.suffix != NOTEBOOK_SUFFIX
    where = f" on line {lines[found.row].word.line + 1}" if has_line else ""
    message = f"Pygments cannot read this as {sample.language}: it stops at {found.text[:20]!r}{where}."
    if named := node.language if isinstance(node, LiteralBlock) else named_language(node):
        word, other = named, "console" if code.startswith("$ ") else "text"
        fixes.append(Fix.of(f"Change to '{other}'", word.span, other))
        fixes += () if isinstance(node, LiteralBlock) else add_option(sample.file, node, "force")
    else:
        word = lines[0].word if isinstance(node, LiteralBlock) else node.name
    level = None if is_sure else Severity.INFORMATION
    return Diagnostic(sample.file.path, word.span, CODE, message, fixes=tuple(fixes), level=level)
