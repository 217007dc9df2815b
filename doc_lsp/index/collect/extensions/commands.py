"""sphinx-click and sphinx-argparse. Code builds the commands, so we know only how their targets start."""

from dataclasses import replace

from doc_lsp.index.collect import rst, scripts
from doc_lsp.index.contribution import Contribution
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.syntax.nodes import Directive, is_template
from doc_lsp.targets import LABEL, OPTION, OTHER, Basis, Doubt, TargetOrigin

_ARGPARSE_HEADINGS = ("Positional Arguments", "Named Arguments", "Sub-commands")


def collect_click(page: Page, file: PageFile, directive: Directive, document: str) -> Contribution:
    """Each command is a `program` with its options, and each environment variable gets a label."""
    if not _is_loaded(page, "sphinx_click"):
        return Contribution()
    program = option.value if (option := directive.option("prog")) else ""
    prefix = "" if is_template(program) else "-".join(program.split())
    doubt = Doubt(OPTION, f"sphinx-click may make it for '{program}'", prefix, basis=_basis(page, directive))
    contribution = _help_text(page, file, directive, document, doubt)
    contribution.doubts += doubt, replace(doubt, namespace=LABEL, prefix=prefix and f"{prefix.lower()}-")
    return contribution


def collect_argparse(page: Page, file: PageFile, directive: Directive, document: str) -> Contribution:
    """Its options are no targets, and its commands are those of a domain of its own."""
    if not _is_loaded(page, "sphinxarg"):
        return Contribution()
    doubt = Doubt(OTHER, "sphinx-argparse may make it", basis=_basis(page, directive))
    contribution = _help_text(page, file, directive, document, doubt)
    contribution.doubts.append(doubt)
    for heading in _ARGPARSE_HEADINGS:
        labels = rst.section_label(page.project, document, heading, 1, file.location(directive.name))
        contribution.targets += (replace(t, origin=TargetOrigin.IMPLIED, certain=False) for t in labels)
    return contribution


def _is_loaded(page: Page, package: str) -> bool:
    """Other extensions have directives of the same names."""
    return any(name.partition(".")[0] == package for name in page.project.extensions.loaded)


def _basis(page: Page, directive: Directive) -> Basis:
    """The words of a command's names are in the repository only if its code is."""
    packages = {object_name.query.name[0] for object_name in page.by_directive[directive][:1]}
    return Basis.COMPUTED if packages & page.project.own_packages() else Basis.NAMED


def _help_text(page: Page, file: PageFile, directive: Directive, document: str, doubt: Doubt) -> Contribution:
    """Return the labels of the headings, and those that the module writes into its help."""
    project = page.project
    headings = rst.section_label(project, document, "", 1, file.location(directive.name))
    contribution = Contribution(doubts=[replace(doubt, namespace=LABEL, prefix=h.name) for h in headings])
    for object_name in page.by_directive[directive][:1]:
        if (spec := project.finder.find(object_name.word.text)) and spec.source:
            contribution.targets += scripts.labels(
                spec.source, project.python_files.text(spec.source), document
            )
    return contribution
