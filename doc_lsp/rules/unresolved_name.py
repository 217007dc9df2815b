"""Sphinx could not import an autosummary entry, an auto* argument or a name in `:members:`.

    .. autosummary::

       ~Kettle.boill

It is reported only when every member of the owner is known. Where source alone cannot tell, as with a
compiled module or an open-ended `__getattr__`, nothing is reported, and hover gives the reason.

Correct the name or remove it. If it exists in a way that doc-lsp cannot see, list it in `ignore-names`.
"""

import re
from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic, Fix
from doc_lsp.library.interpreter.values import Module
from doc_lsp.library.queries import ENTRY, MODULE
from doc_lsp.outcomes import Missing
from doc_lsp.page import summary_tables
from doc_lsp.rules.context import RuleContext
from doc_lsp.rules.name_failures import Failure
from doc_lsp.spelling import did_you_mean
from doc_lsp.text import Word

CODE = Code.UNRESOLVED_NAME


def check(context: RuleContext) -> Iterator[Diagnostic]:
    for failure in context.failures:
        if failure.absent_package:
            continue
        object_name = failure.object_name
        word, suggestions = _wrong_word(failure), failure.suggestions
        if bare := _without_decoration(context, failure, word):
            suggestions = (bare,)
        removal = (
            summary_tables.remove(object_name.file.lines, object_name.entry) if object_name.entry else ()
        )
        fixes = (Fix(f"Remove '{object_name.word.text}'", removal),) if removal else ()
        message = f"{_problem(failure).rstrip('.')}.{did_you_mean(suggestions)}"
        yield Diagnostic(object_name.file.path, word.span, CODE, message, suggestions, fixes)


def _wrong_word(failure: Failure) -> Word:
    object_name = failure.object_name
    word = object_name.components[max(failure.missing.index, 0)]
    return word if word.text else object_name.word if object_name.word.text else object_name.directive.name


def _without_decoration(context: RuleContext, failure: Failure, word: Word) -> str | None:
    """Return the name inside `f()`, `f,`, `f.` or `~f`, if that is right."""
    bare = re.fullmatch(r"[~`]*([\w.:]*\w)(?:\(.*|[`,;.]*)", word.text)
    if not bare or (text := re.sub(r":+", ".", bare[1])) == word.text:
        return None
    query = failure.query
    if word == failure.object_name.word:
        query = query._replace(name=tuple(text.split(".")))
    else:
        query = query.with_component(failure.missing.index, text)
    return None if isinstance(context.page.library.read(query), Missing) else text


def _problem(failure: Failure) -> str:
    missing, query = failure.missing, failure.query
    path, written = missing.route.path, ".".join(query.name)
    if missing.note:
        return missing.note
    name, owner = path[missing.depth], path[: missing.depth]
    if not name:
        return f"'{written}' is not a complete name"
    if missing.index < 0 or (not owner and query.directive == ENTRY and query.module):
        return f"Cannot find '{written}', because '{'.'.join(query.module + query.cls)}' does not exist"
    if not owner:
        absent = f"There is no module '{name}'"
        if query.module and query.directive != ENTRY and any("." in text for text in failure.suggestions):
            return f"{absent}: {query.directive} does not look in the current module for this name"
        return absent if query.module or query.directive == MODULE else f"{absent}, and no current module"
    if any(isinstance(value, Module) for value in missing.owners):
        noun = "submodule" if query.directive == MODULE else "member"
        return f"Module '{'.'.join(owner)}' has no {noun} '{name}'"
    return f"{owner[-1]} has no member '{name}'"
