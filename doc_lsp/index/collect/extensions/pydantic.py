"""autodoc-pydantic, which documents the members of a model by rules and settings of its own."""

from dataclasses import replace

from doc_lsp.index.contribution import Contribution
from doc_lsp.library.autodoc_object import AutodocObject
from doc_lsp.library.member_filter import EVERY, Selection
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.project.project import Project
from doc_lsp.symbols import Kind
from doc_lsp.syntax.nodes import Directive
from doc_lsp.targets import PYTHON, Doubt

DESCRIPTIONS = tuple(
    f"{domain}pydantic_{kind}"
    for domain in ("", "py:")
    for kind in ("model", "settings", "field", "validator")
)


def is_model(project: Project, cls: AutodocObject) -> bool:
    """Return whether the extension may take an object for a model."""
    if cls.kind is not Kind.CLASS or "sphinxcontrib.autodoc_pydantic" not in project.extensions.loaded:
        return False
    return cls.vague or not {"model_fields", "__fields__"}.isdisjoint(project.library.member_names(cls))


def widened(selection: Selection) -> Selection:
    """Return the most that the extension may select."""
    return replace(selection, members=EVERY, hooked=True)


def collect_description(page: Page, file: PageFile, directive: Directive, document: str) -> Contribution:
    """Return doubts about an object that is described by hand, and about what is nested in it."""
    name = directive.argument.text.partition("(")[0].strip() if directive.argument else ""
    reason, module = f"the directive '{directive.kind}' may describe it", page.scopes[directive].module
    prefixes = name, ".".join((*module, name))
    return Contribution(
        doubts=[Doubt(PYTHON, reason, suffix=name), *(Doubt(PYTHON, reason, p) for p in prefixes)]
    )
