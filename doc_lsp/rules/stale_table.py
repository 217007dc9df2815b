"""A member table that Sphinx generated lacks members that the class has gained since.

    .. autoclass:: Kettle

       .. rubric:: Methods

       .. autosummary::

          ~Kettle.__init__

Only tables of the generated form count: directly under a Methods or Attributes rubric after an `autoclass`,
with every entry written `~Class.name`, in Sphinx's order. Any other table is taken as curated. A table that
lists no inherited member is not given any.

Apply "Update member table", or run `doc-lsp check --fix`. A table with a few entries out of order is still
reported, but `--fix` leaves it alone, since an author has edited it.
"""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic, Fix
from doc_lsp.page.summary_tables import member_tables
from doc_lsp.rules.context import RuleContext

CODE = Code.STALE_TABLE


def check(context: RuleContext) -> Iterator[Diagnostic]:
    for table in member_tables(context.page):
        if names := table.unlisted:
            message = f"The {table.rubric} table of {table.owner} lacks {', '.join(names)}."
            fix = Fix("Update member table", table.update(), safe=not table.strays)
            yield Diagnostic(table.file.path, table.directive.name.span, CODE, message, fixes=(fix,))
