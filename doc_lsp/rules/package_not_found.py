"""A whole top-level package is absent from the Python environment, so the names in it are not checked.

    .. currentmodule:: not_installed

    .. autofunction:: anything

It is reported once for each page and package. Completion and hover still offer what the project's pages
document.

Install the package, or choose another environment with `--python` or the `python` setting. In VS Code,
the quick fix opens Select Interpreter. For a library that is not installed, add its parent folder to
`source-roots`. `doc-lsp doctor` shows what was searched.
"""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.rules.context import RuleContext

CODE = Code.PACKAGE_NOT_FOUND


def check(context: RuleContext) -> Iterator[Diagnostic]:
    project, reported = context.page.project, set()
    conf, environment = project.conf, project.environment
    # conf.py may supply the package in a way that we could not evaluate.
    mocks = (conf.autodoc_mock_imports, conf.autosummary_mock_imports, conf.replaced_modules)
    if not (conf.path_complete and all(names.complete for names in mocks)):
        return
    for failure in context.failures:
        if (package := failure.absent_package) and package not in reported:
            reported.add(package)
            message = (
                f"Package '{package}' is not in the environment {environment.prefix} ({environment.reason}), "
                "so its names are not checked. Install it, or choose another with --python "
                "or the 'python' setting."
            )
            yield Diagnostic(
                failure.object_name.file.path, failure.object_name.components[0].span, CODE, message
            )
