"""An example imports or uses a name that the project's own package does not have.

    >>> from kitchen import Kettel

No build notices, unless it runs the example. So this is advice, which fails no check.

It looks at doctests, Python code blocks and code cells. It leaves alone a block that does not parse, a
variable that an example binds, code that is ready for the error, a placeholder such as `MyPlugin`, and
changelogs, guides to upgrading and proposals.
"""

import re
from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.index.target_index import target_index
from doc_lsp.library.interpreter.values import Class, Module
from doc_lsp.library.lookup import ANY
from doc_lsp.library.queries import Absence, Query
from doc_lsp.outcomes import Missing
from doc_lsp.page.examples import names_in_examples
from doc_lsp.page.page import Page
from doc_lsp.python.example_names import ExampleName
from doc_lsp.rules.context import RuleContext
from doc_lsp.rules.name_failures import MAX_ADVISED
from doc_lsp.spelling import did_you_mean

CODE = Code.UNRESOLVED_EXAMPLE
_PLACEHOLDER = re.compile(r"\b(?:[Mm]y|[Yy]our|[Ss]ome)[_A-Z]|\b(?:your\w+|foo|xxx+)\b")


def check(context: RuleContext) -> Iterator[Diagnostic]:
    page, advised = context.page, 0
    for file, name in names_in_examples(page):
        if not (name.is_checked and (missing := _absence(page, name))):
            continue
        path, depth, advised = name.path, missing.depth, advised + 1
        query = Query(ANY, path[: depth + 1], module_length=1)
        suggestions = page.library.suggest(query, missing) if advised <= MAX_ADVISED else ()
        word = name.words[depth - len(path)]
        said = file.lines[word.line][word.column :] if name.is_import else word.text
        if not suggestions and _PLACEHOLDER.search(said):
            continue
        is_module = any(isinstance(owner, Module) for owner in missing.owners)
        owner = f"Module '{'.'.join(path[:depth])}'" if is_module else path[depth - 1]
        message = f"{owner} has no member '{path[depth]}'.{did_you_mean(suggestions)}"
        yield Diagnostic(file.path, word.span, CODE, message, suggestions)


def _absence(page: Page, name: ExampleName) -> Absence | None:
    """Return where a name breaks off, if that is at one of its own words, and in a module or class."""
    project, path = page.project, name.path
    if project.settings.ignores_name(".".join(path)) or not isinstance(
        outcome := page.library.find(path), Missing
    ):
        return None
    missing, first = outcome.cause, len(path) - len(name.words)
    # A variable stands for its import, which has the finding.
    is_written = missing.depth > first or (missing.depth == first and name.is_import)
    is_static = bool(missing.owners) and all(isinstance(owner, Module | Class) for owner in missing.owners)
    # A lone script of the repository may only share its name with one that the reader is to write.
    spec = project.finder.find(path[0])
    is_meant = bool(spec and spec.folders) or target_index(project).covers(path[0])
    return missing if is_written and is_static and not missing.note and is_meant else None
