"""sphinx-click and sphinx-argparse. Code builds the commands, so we know only how their targets start."""

from doc_lsp.index.collect import rst, scripts
from doc_lsp.index.contribution import Contribution
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.syntax.nodes import Directive, is_template
from doc_lsp.targets import LABEL, OPTION, OTHER, Doubt


def collect_click(page: Page, file: PageFile, directive: Directive, document: str) -> Contribution:
    """Each command is a `program` with its options, and each environment variable gets a label."""
    program = option.value if (option := directive.option("prog")) else ""
    prefix = "" if is_template(program) else "-".join(program.split())
    reason = f"sphinx-click may make it for '{program}'"
    contribution = _help_text(page, file, directive, document, reason)
    contribution.doubts += [
        Doubt(OPTION, reason, prefix),
        Doubt(LABEL, reason, prefix and f"{prefix.lower()}-"),
    ]
    return contribution


def collect_argparse(page: Page, file: PageFile, directive: Directive, document: str) -> Contribution:
    """Its options are no targets, and its commands are those of a domain of its own."""
    reason = "sphinx-argparse may make it"
    contribution = _help_text(page, file, directive, document, reason)
    program = option.value.split() if (option := directive.option("prog")) else []
    contribution.doubts.append(Doubt(OTHER, reason, "".join(program[:1]).partition("-")[0]))
    return contribution


def _help_text(page: Page, file: PageFile, directive: Directive, document: str, reason: str) -> Contribution:
    """Return the labels of the headings, and those that the module writes into its help."""
    project, place = page.project, file.location(directive.name)
    headings = rst.section_label(project, document, "", 1, place)
    contribution = Contribution(doubts=[Doubt(LABEL, reason, heading.name) for heading in headings])
    for object_name in page.by_directive[directive][:1]:
        if (spec := project.finder.find(object_name.word.text)) and spec.source:
            contribution.targets += scripts.labels(spec.source, project.disk.read_text(spec.source), document)
    return contribution
