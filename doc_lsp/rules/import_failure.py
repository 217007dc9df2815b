"""A documented module has an unconditional import that cannot succeed, so autodoc shows nothing of it.

    .. automodule:: kitchen.mixer

where `kitchen/mixer.py`, or a module of the project that it imports, has at its top level:

    import absent_motor_driver

The import may also name a sibling module without its package, or a name or submodule that is gone. It is
reported once for each page and cause, and only if the environment has Sphinx, and no code of the build may
change where modules are found. A documented object that `autodoc_mock_imports` replaces is reported too.

Mend the import, install what it needs, or list that in `autodoc_mock_imports`.
"""

import math
import os
from collections.abc import Iterator

from doc_lsp.dependencies import question
from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.library.import_graph import FailureCause, ImportFailure, ImportGraph, OutOfAllowanceError
from doc_lsp.library.queries import ENTRY, Dotted, path_of
from doc_lsp.outcomes import Missing
from doc_lsp.page.context import ObjectName
from doc_lsp.page.page import Page
from doc_lsp.project.project import Project
from doc_lsp.rules.build_imports import knows_imports, may_know_imports
from doc_lsp.rules.context import RuleContext
from doc_lsp.rules.name_failures import imported_names

CODE = Code.IMPORT_FAILURE

_MODULES_PER_STEP = 10


def check(context: RuleContext) -> Iterator[Diagnostic]:
    page, project = context.page, context.page.project
    if not _is_checked(page):
        return
    yield from _mocked(page)
    causes: dict[tuple[str, str], Diagnostic] = {}
    for name, failure in _failures(page, 0 if context.at_once else math.inf):
        if failure and (failure.module, failure.name) not in causes:
            message = _message(project, name, failure)
            causes[failure.module, failure.name] = Diagnostic(name.file.path, name.word.span, CODE, message)
    if len(causes) > 0 and project.derived(knows_imports):
        yield from causes.values()


def advance(page: Page) -> bool:
    """Read a few more modules, which a check `at_once` never does, and return whether any was left."""
    if CODE in (page.project.settings.ignore or ()) or not _is_checked(page):
        return False
    list(_failures(page, _MODULES_PER_STEP))
    return page.project.derived(_graph).allowance < _MODULES_PER_STEP


def _is_checked(page: Page) -> bool:
    """Return whether source must tell. Where importing is allowed, that finds the failures."""
    importer = page.project.importer
    return bool(page.object_names) and not (importer and importer.blocking) and may_know_imports(page.project)


def _graph(project: Project) -> ImportGraph:
    return project.library.import_graph(project.root, project.own_packages())


def _failures(page: Page, allowance: float) -> Iterator[tuple[ObjectName, ImportFailure | None]]:
    graph = page.project.derived(_graph)
    graph.allowance = allowance
    is_muted = page.project.conf.may_suppress("autodoc.import_object")
    for name in imported_names(page):
        if module := () if is_muted and name.query.directive != ENTRY else _module(page, name):
            try:
                yield name, failure_of(page.project, ".".join(module))
            except OutOfAllowanceError:
                page.project.tracker.hurry()


@question
def failure_of(project: Project, module: str) -> ImportFailure | None:
    return project.results.get(("import failure", module), lambda: project.derived(_graph).failure(module))


def _module(page: Page, name: ObjectName) -> Dotted:
    """Return the module without which Sphinx cannot get at a name, or nothing if we cannot tell."""
    query, outcome = page.verdicts[name]
    if isinstance(outcome, Missing) or query != name.query:
        return ()
    library, path = page.library, path_of(outcome)
    if query.directive == ENTRY and path != query.name and page.project.finder.find(query.name[0]):
        # Autosummary goes on to try the name as an absolute one.
        return ()
    limit = next((route.module_length for route in query.routes() if route.path == path), 0)
    module = path[: library.module_length(path[: limit or None])]
    # Where a submodule fails, Sphinx tries an attribute of that name.
    while len(module) > 1 and library.shadows_submodule(module):
        module = module[:-1]
    return module


def _message(project: Project, name: ObjectName, failure: ImportFailure) -> str:
    is_inside = failure.path.is_relative_to(project.root)
    file = os.path.relpath(failure.path, project.root).replace(os.sep, "/") if is_inside else failure.path
    start = f"Sphinx cannot import '{name.word.text}': {file}:{failure.line} imports"
    module = failure.module
    match failure.cause:
        case FailureCause.NO_PACKAGE:
            return (
                f"{start} '{module}', which is not in the environment {project.environment.prefix}. "
                "Install it, or list it in autodoc_mock_imports."
            )
        case FailureCause.SIBLING:
            return (
                f"{start} '{module}' as a top-level module. It lies beside that file, so write '.{module}'."
            )
        case FailureCause.NO_SUBMODULE:
            return f"{start} '{module}', which does not exist."
        case FailureCause.NO_NAME:
            return f"{start} '{failure.name}' from '{module}', which lacks it."


def _mocked(page: Page) -> Iterator[Diagnostic]:
    project, conf, reported = page.project, page.project.conf, set()
    if not conf.autodoc_mock_imports.known or conf.may_suppress("autodoc.mocked_object"):
        return
    for name in imported_names(page):
        routes = () if name.query.directive == ENTRY else name.query.routes()
        for module in (".".join(route.path[: route.module_length]) for route in routes):
            package = module.partition(".")[0]
            if conf.autodoc_mock_imports.covers(module) and package not in reported:
                reported.add(package)
                if not _may_be_loaded(project, module) and project.derived(knows_imports):
                    message = f"autodoc_mock_imports replaces '{module}', so autodoc shows an empty mock."
                    yield Diagnostic(name.file.path, name.word.span, CODE, message)


def _may_be_loaded(project: Project, module: str) -> bool:
    """Return whether the build may have imported the real module before autodoc mocks it."""
    conf, own, package = project.conf, project.own_packages(), module.partition(".")[0]
    if project.finder.find(package) is None:
        return conf.replaced_modules.covers(module)
    loaded = {name.partition(".")[0] for name in (*conf.imports, *conf.extensions.known)}
    return package not in own or bool(loaded & own) or not conf.autosummary_mock_imports.covers(module)
