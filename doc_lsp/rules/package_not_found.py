"""A whole top-level package is absent from the Python environment, so the names in it are not checked.

    .. currentmodule:: not_installed

    .. autofunction:: anything

It is reported once for each page and package. Completion and hover still offer what the project's pages
document.

Install the package, or choose another environment with `--python` or the `python` setting. In VS Code,
the quick fix opens Select Interpreter. For a library that is not installed, add its parent folder to
`source-roots`. `doc-lsp doctor` shows what was searched.

It is only a note where the package is in the repository, and neither installed nor put on `sys.path` by
conf.py. Its names are then checked, but `sphinx-build` would not import it.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from doc_lsp.diagnostics import Code, Diagnostic, Severity
from doc_lsp.file_names import relative_path
from doc_lsp.outcomes import Found
from doc_lsp.page.page import Page
from doc_lsp.project.project import Project
from doc_lsp.rules.build_imports import knows_imports, may_know_imports
from doc_lsp.rules.context import RuleContext
from doc_lsp.rules.name_failures import imported_names

CODE = Code.PACKAGE_NOT_FOUND

_SCRIPTS = ("Makefile", "justfile", "noxfile.py", "pyproject.toml", "tasks.py", "tox.ini", ".gitlab-ci.yml")
_WORKFLOWS = ".github/workflows"
_AS_MODULE = re.compile(r"""-m["', ]*sphinx\b""")


def check(context: RuleContext) -> Iterator[Diagnostic]:
    project, reported = context.page.project, set()
    conf, environment = project.conf, project.environment
    # conf.py may supply the package in a way that we could not evaluate.
    mocks = (conf.autodoc_mock_imports, conf.autosummary_mock_imports, conf.replaced_modules)
    if not (conf.path_complete and all(names.complete for names in mocks)):
        return
    yield from _not_on_path(context.page)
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


def _not_on_path(page: Page) -> Iterator[Diagnostic]:
    project, conf = page.project, page.project.conf
    for name in imported_names(page):
        outcome = page.verdicts[name][1]
        package = outcome.value.route.path[0] if isinstance(outcome, Found) else ""
        folder = project.finder.fallback_of(package)
        if folder is None or conf.path is None or conf.autodoc_mock_imports.covers(package):
            continue
        # A conf.py that imports the package would not run unless something else supplied it.
        is_imported = any(module.partition(".")[0] == package for module in conf.imports)
        if is_imported or not may_know_imports(project) or _may_be_supplied(project, package, folder):
            return
        place = relative_path(folder, conf.path.parent).as_posix()
        exception = ", unless it is run as 'python -m sphinx' from there" if folder == project.root else ""
        message = (
            f"Package '{package}' is in '{place}', which is not on sys.path, so Sphinx cannot import it"
            f"{exception}. Install it in {project.environment.prefix}, "
            "or add that folder to sys.path in conf.py."
        )
        if project.derived(knows_imports):
            yield Diagnostic(name.file.path, name.word.span, CODE, message, level=Severity.INFORMATION)
        return


def _may_be_supplied(project: Project, package: str, folder: Path) -> bool:
    """Return whether an install that we cannot read, or the command that starts the build, may supply it."""
    disk, root, docs = project.disk, project.root, project.conf_folder
    installed = (name.lower() for site in project.environment.sites.folders for name in disk.listing(site))
    if folder == docs or any(name.startswith(f"{package.lower()}-") for name in installed):
        return True
    scripts = [root / name for name in _SCRIPTS]
    scripts += (root / _WORKFLOWS / name for name in disk.listing(root / _WORKFLOWS))
    if folder == root and any(_AS_MODULE.search(disk.read_text(path)) for path in scripts):
        return True
    scripts += (docs / "Makefile", docs.parent / "Makefile")
    return any("PYTHONPATH" in disk.read_text(path) for path in scripts)
