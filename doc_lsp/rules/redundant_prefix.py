"""An autosummary entry repeats the current module. Sphinx 7.4 and later warn of it.

    .. currentmodule:: kitchen

    .. autosummary::

       kitchen.Kettle

Remove the prefix. `doc-lsp check --fix` does, where the shorter name means the same object. Nothing is
reported if `suppress_warnings` in conf.py silences `autosummary.import_cycle`.
"""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic, Fix
from doc_lsp.library.queries import path_of
from doc_lsp.outcomes import Found, Missing
from doc_lsp.page import summary_tables
from doc_lsp.project.versions import versions
from doc_lsp.rules.context import RuleContext

CODE = Code.REDUNDANT_PREFIX


def check(context: RuleContext) -> Iterator[Diagnostic]:
    page = context.page
    is_allowed = () < versions(page.project).sphinx < (7, 4)
    if is_allowed or page.project.conf.may_suppress("autosummary.import_cycle"):
        return
    for object_name, (_, outcome) in page.verdicts.items():
        query = object_name.query
        if not (object_name.entry and object_name.checked and object_name.scope.sure):
            continue
        if not (prefix := query.repeated_prefix) or (isinstance(outcome, Missing) and outcome.cause.depth):
            continue
        # Keeping the class in the name suits attributes that autosummary finds only after a dot.
        prefix = query.module if query.module and prefix[: len(query.module)] == query.module else prefix
        text = ".".join(prefix) + "."
        span = object_name.word.slice(0, len(text)).span
        shorter = page.library.read(query._replace(name=query.name[len(prefix) :]))
        same = isinstance(shorter, Found) and path_of(shorter) == path_of(outcome)
        safe = same and summary_tables.stands_alone(object_name.file.lines, object_name.entry)
        fix = Fix.of(f"Remove '{text}'", span, "", safe)
        fixes = (fix,) if same or not isinstance(outcome, Found) else ()
        message = f"'{text[:-1]}' is already the current {'module' if prefix == query.module else 'class'}."
        yield Diagnostic(object_name.file.path, span, CODE, message, fixes=fixes)
