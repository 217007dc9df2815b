"""Pygments has no lexer for the language of a code block.

    .. code-block:: pyhton

Sphinx warns, and shows the block without colours. Correct the name, or write `text`.

The languages are those of the Pygments in your environment, of its plugins, and of `add_lexer` in conf.py and
the extensions. If one of those is not installed or cannot be read, only obvious slips are reported.
"""

from collections.abc import Iterator
from functools import cache

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.page.code_samples import code_samples, named_language
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.page.reading_order import is_always_shown
from doc_lsp.project.lexers import SPHINX_LANGUAGES, lexers
from doc_lsp.rules.certainty import checked_files, may_be_rewritten, runs_as_written
from doc_lsp.rules.context import RuleContext
from doc_lsp.spelling import did_you_mean, is_slip, near_misses
from doc_lsp.syntax.nodes import Directive, LiteralBlock
from doc_lsp.text import Word

CODE = Code.UNKNOWN_LANGUAGE
# Most pages name no other, and so need not read Pygments' table.
_EVERYDAY = frozenset(("python", "pycon", "text", "console", "bash", *SPHINX_LANGUAGES))
_MIX_UPS = {
    **dict.fromkeys(("txt", "plain", "plaintext", "raw", "output", "log", "csv"), "text"),
    **dict.fromkeys(("terminal", "cmd", "command", "commandline"), "console"),
    **dict.fromkeys(("conf", "config"), "ini"),
    **dict.fromkeys(("ipython", "ipython3"), "python"),
}


def check(context: RuleContext) -> Iterator[Diagnostic]:
    page = context.page

    @cache
    def alternatives(language: str) -> tuple[str, ...] | None:
        """Return what may be meant, or None if the language may exist."""
        known = lexers(page.project)
        if known.has(language) or page.project.conf.may_suppress("misc.highlighting_failure"):
            return None
        names, name = [*known.modules, *SPHINX_LANGUAGES], language.lower()
        if not known.is_complete:
            return near_misses(language, (other for other in names if is_slip(name, other))) or None
        return (_MIX_UPS[name],) if name in _MIX_UPS else near_misses(language, names)

    for file, node, word in _languages(page):
        if word.text in _EVERYDAY or (suggestions := alternatives(word.text)) is None:
            continue
        if is_always_shown(node) and _is_highlighted(page, file, node):
            message = f"Pygments has no language '{word.text}'.{did_you_mean(suggestions)}"
            yield Diagnostic(file.path, word.span, CODE, message, suggestions)


def _languages(page: Page) -> Iterator[tuple[PageFile, Directive | LiteralBlock, Word]]:
    for file in checked_files(page):
        for directive in file.markup.directives:
            if word := named_language(directive):
                yield file, directive, word
        yield from ((file, block, block.language) for block in file.markup.literal_blocks if block.language)


def _is_highlighted(page: Page, file: PageFile, node: Directive | LiteralBlock) -> bool:
    if isinstance(node, Directive):
        return runs_as_written(page, file, node) and _is_used(page, node)
    myst, row = file.markup.myst, node.lines[0].word.line
    may_be_directive = myst is not None and "fence_as_directive" in myst.settings.unknown
    return not (may_be_directive or may_be_rewritten(page, file, row - 1, row))


def _is_used(page: Page, directive: Directive) -> bool:
    """Return whether some text is in the language that a directive names."""
    if directive.kind == "highlight":
        languages = (sample.language for sample in code_samples(page))
        return directive.arguments[0].text in languages
    if directive.kind == "role":
        names = [
            name
            for name, role in page.defined_roles.items()
            if (role.directive, role.base) == (directive, "code")
        ]
        return any(role.kind in names for file in page.files for role in file.markup.roles)
    return True
