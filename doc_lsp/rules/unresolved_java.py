"""A link names a Java type, member, page or anchor that the indexed Javadoc lacks.

Sphinx's extensions for Javadoc put the address together from the link's text, so a wrong one builds without
a warning and leads nowhere:

    :javadoc:`org.ex.Door#opne(int)`

Pick the suggestion, or make the Javadoc again if it is out of date. Only names inside a package or type that
is indexed are judged: one from the `javadoc` setting, from `javadoc_url_map` or `javadoc_links` in conf.py,
or from a `java:*` directive. `doc-lsp doctor` lists the sources.
"""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.java.links.presence import may_hold_java
from doc_lsp.rules.context import RuleContext

CODE = Code.UNRESOLVED_JAVA


def check(context: RuleContext) -> Iterator[Diagnostic]:
    if may_hold_java(context.page):
        from doc_lsp.java.links.findings import findings

        # What is learnt of Javadoc and of other pages' declarations is not tracked.
        context.page.project.tracker.spoil()
        yield from findings(context.page)
