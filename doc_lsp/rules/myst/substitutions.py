"""The part of `unresolved-reference` about `{{ name }}`. Its Jinja is parsed, and never run."""

from collections.abc import Iterator
from functools import lru_cache

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.rules.certainty import checked_files, may_be_rewritten
from doc_lsp.spelling import did_you_mean, near_misses
from doc_lsp.syntax.myst_settings import MystSettings
from doc_lsp.syntax.nodes import Phrase
from doc_lsp.syntax.rst.problems import MAX_PROBLEMS

_MAX_LENGTH = 1_000


def check(page: Page) -> Iterator[Diagnostic]:
    for file in checked_files(page):
        myst = file.markup.myst
        if not (myst and myst.expressions and "substitution" in myst.settings.enable_extensions):
            continue
        if (
            page.is_fragment
            or "sub_delimiters" in myst.settings.unknown
            or page.project.conf.may_suppress("myst.substitution")
        ):
            continue
        phrases = (
            e.phrase for e in myst.expressions if not e.tentative and len(e.phrase.text) <= _MAX_LENGTH
        )
        others = [phrase for phrase in phrases if phrase.text not in myst.settings.substitutions]
        for phrase in others[: 10 * MAX_PROBLEMS]:
            found = list(_faults(file, phrase, myst.settings))
            if found and not may_be_rewritten(page, file, phrase.span.start.line, phrase.span.end.line):
                yield from found


def _faults(file: PageFile, phrase: Phrase, settings: MystSettings) -> Iterator[Diagnostic]:
    names = _needed_names(phrase.text)
    if isinstance(names, str):
        yield Diagnostic(
            file.path, phrase.words[0].span, Code.SYNTAX, f"Jinja cannot read this substitution: {names}."
        )
    elif "substitutions" not in settings.unknown:
        for name in sorted(names - {"env", *settings.substitutions}):
            word = next((w for line in phrase.words for w in line.find_all(rf"\b{name}\b")), phrase.words[0])
            suggestions = near_misses(name, settings.substitutions)
            message = f"The substitution '{name}' is not defined.{did_you_mean(suggestions)}"
            yield Diagnostic(file.path, word.span, Code.UNRESOLVED_REFERENCE, message, suggestions)


@lru_cache(maxsize=1_000)
def _needed_names(expression: str) -> frozenset[str] | str:
    """Return the names without which an expression is sure to fail, or why it does not parse."""
    # Imported here, since most substitutions are the bare name of one that is defined.
    from jinja2 import Environment, TemplateSyntaxError, nodes

    environment = Environment()
    try:
        tree = environment.parse(f"{{{{{expression}}}}}")
    except TemplateSyntaxError as error:
        return str(error.message).rstrip(".")
    except RecursionError:
        return frozenset()
    has_default = any(node.name in ("d", "default") for node in tree.find_all(nodes.Filter))
    if has_default or any(tree.find_all((nodes.CondExpr, nodes.Test, nodes.And, nodes.Or))):
        return frozenset()
    return frozenset(node.name for node in tree.find_all(nodes.Name)) - {"self", *environment.globals}
