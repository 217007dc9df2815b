"""sphinx-autoapi: a page for each module under its folders, which describes what the source spells out.

Its options and handlers only leave things out, so for targets we take the most that it may make.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from doc_lsp.config.extensions.snippets import snippet_doubts
from doc_lsp.index.collect import generated, napoleon, scripts
from doc_lsp.index.collect.extensions.autoapi_members import ShownMembers
from doc_lsp.index.collect.extensions.packages import modules_under, unlisted_doubts, with_packages
from doc_lsp.index.contribution import Contribution, GeneratedPage
from doc_lsp.project.project import Project
from doc_lsp.python.scope import FunctionNode
from doc_lsp.python.source import SourceFile
from doc_lsp.symbols import Location
from doc_lsp.syntax.specs.content import PYTHON_OBJECTS
from doc_lsp.targets import DOCUMENT, LABEL, LISTING, PYTHON, TERM, Basis, Doubt, Target, TargetOrigin

_REASON = "autoapi may make it"
_DESCRIPTION = re.compile(rf"\.\. +(?:py:)?(?:{'|'.join(sorted(PYTHON_OBJECTS))}):: +([\w.]+)")


@dataclass(frozen=True, slots=True)
class ModulePage(GeneratedPage):
    """The page of one module. Its folder is the one that holds its `index`."""

    path: Path


def collect(project: Project) -> Contribution:
    conf = project.conf
    if conf.autoapi_generate_api_docs is False:
        return Contribution()
    knows_root = conf.autoapi_root.complete and len(conf.autoapi_root.known) == 1
    root = generated.prefix_of(conf.autoapi_root.known[0]) if knows_root else ""
    contribution = Contribution([generated.document_target(f"{root}index", "API Reference")] * knows_root)
    contribution.doubts.append(Doubt(LISTING, _REASON, root))
    modules = list(_modules(project))
    for name in with_packages(dict(modules)):
        document = f"{root}{name.replace('.', '/')}/index"
        contribution.targets.append(generated.document_target(document, name))
        contribution.targets.append(Target("py:module", name, document, origin=TargetOrigin.GENERATED))
    for name, path in modules:
        page = ModulePage(name, f"{root}{name.replace('.', '/')}", "", False, path)
        contribution.requests.append((page, Location(path)))
    if not (modules and conf.autoapi_dirs.complete):
        contribution.doubts += unlisted_doubts(project, _REASON)
    if not (modules and knows_root and conf.autoapi_dirs.complete) or conf.autoapi_own_page_level != "module":
        contribution.doubts.append(Doubt(DOCUMENT, _REASON, root))
    if conf.lists_extension("sphinx.ext.autosectionlabel"):
        by_document = conf.autosectionlabel_prefix_document is True
        contribution.doubts.append(Doubt(LABEL, _REASON, root.lower() if by_document else ""))
    contribution.doubts += _template_doubts(project)
    contribution.doubt()
    return contribution


def _modules(project: Project) -> Iterator[tuple[str, Path]]:
    setting = project.conf.autoapi_python_use_implicit_namespaces
    for folder in project.conf.autoapi_dirs.known:
        for is_namespace in (setting,) if isinstance(setting, bool) else (False, True):
            yield from modules_under(project, project.folder / folder, is_namespace)


def _template_doubts(project: Project) -> Iterator[Doubt]:
    folder = project.conf.autoapi_template_dir
    if not isinstance(folder, str):
        yield Doubt(LABEL, "conf.py computes autoapi_template_dir")
    elif folder:
        for path in project.disk.files_below(project.folder / folder):
            # A quote makes each line of the template count as markup that code puts together.
            text = project.disk.read_text(path).replace(".. _", '".. _')
            yield from (doubt for doubt in snippet_doubts(text, _REASON) if doubt.namespace == LABEL)


def expand(project: Project, page: ModulePage) -> Contribution:
    source, document = project.python_files.get(page.path), f"{page.folder}/index"
    contribution = Contribution(list(scripts.labels(page.path, source.text, document)))
    for type, name in _members(source, source.tree, page.name):
        contribution.targets.append(Target(type, name, document, origin=TargetOrigin.GENERATED))
        if type == "py:class":
            contribution.doubts.append(Doubt(PYTHON, _REASON, f"{name}.", if_exists=True))
    # It also describes what a module imports from its own package, and what a class inherits.
    contribution.doubts.append(Doubt(PYTHON, _REASON, f"{page.name}.", if_exists=True))
    reason = f"a docstring in '{page.name}' may define it"
    if ".. glossary::" in source.text:
        contribution.doubts.append(Doubt(TERM, reason, basis=Basis.COMPUTED))
    contribution.doubts += (Doubt(PYTHON, reason, suffix=name) for name in _described(project, source))
    modules, path = project.derived(_files_by_module), tuple(page.name.split("."))
    if modules.get(page.name) == page.path:
        contribution.descriptions += ShownMembers(project, modules, path, document).descriptions()
    contribution.doubt()
    return contribution


def _files_by_module(project: Project) -> dict[str, Path]:
    """Return the file of each module. Autoapi takes a `.py` file before a stub."""
    return dict(sorted(_modules(project), key=lambda module: module[1].suffix == ".py"))


def _described(project: Project, source: SourceFile) -> Iterator[str]:
    """Yield how the names end that docstrings describe. A class may also be shown where it is imported."""
    yield from _DESCRIPTION.findall(source.text)
    for node in ast.walk(source.tree) if project.conf.lists_extension("sphinx.ext.napoleon") else ():
        if isinstance(node, ast.Module | ast.ClassDef):
            owner = f".{node.name}" if isinstance(node, ast.ClassDef) else ""
            directives = napoleon.directives(project.conf, ast.get_docstring(node) or "")
            yield from (f"{owner}.{directive.split()[-1]}" for directive in directives)


def _members(source: SourceFile, node: ast.Module | ast.ClassDef, owner: str) -> Iterator[tuple[str, str]]:
    """Yield the type and full name of what a module or class defines."""
    in_class, scope = isinstance(node, ast.ClassDef), source.scope(node)
    attributes = source.instance_attributes(node) if isinstance(node, ast.ClassDef) else ()
    variables = dict.fromkeys((*scope.annotations, *attributes))
    for name, bindings in scope.bindings.items():
        variables.pop(name, None)
        definition = bindings[-1].source
        if isinstance(definition, ast.ClassDef):
            yield "py:class", f"{owner}.{name}"
            yield from _members(source, definition, f"{owner}.{name}")
        elif isinstance(definition, FunctionNode):
            yield "py:method" if in_class else "py:function", f"{owner}.{name}"
        elif not isinstance(bindings[-1].statement, ast.Import | ast.ImportFrom):
            variables[name] = None
    yield from (("py:attribute" if in_class else "py:data", f"{owner}.{name}") for name in variables)
