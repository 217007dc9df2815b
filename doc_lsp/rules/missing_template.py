"""The `:template:` of an autosummary table is in no folder of `templates_path`, and is none of Sphinx's own.

    .. autosummary::
       :toctree: api
       :template: ful-class.rst

Sphinx then takes `base.rst` without a word, and the pages show no members.

Correct the name, or add the template's folder to `templates_path`.
"""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.index.collect import autosummary_entries, autosummary_templates
from doc_lsp.project.discovery import files_under
from doc_lsp.project.project import Project
from doc_lsp.rules.context import RuleContext
from doc_lsp.spelling import did_you_mean, is_slip, near_misses
from doc_lsp.syntax.nodes import is_template

CODE = Code.MISSING_TEMPLATE


def check(context: RuleContext) -> Iterator[Diagnostic]:
    page, project = context.page, context.page.project
    for file, directive in context.directives():
        option = directive.option("template") if directive.kind == "autosummary" else None
        if not (option and directive.option("toctree") and project.conf.path):
            continue
        word = option.lines[0]
        is_used = file.path == page.path and autosummary_entries.generates(project, page.document)
        if not (is_used and word.text and project.conf.templates_path.complete) or is_template(word.text):
            continue
        if autosummary_templates.find(project, word.text) is None:
            names = project.derived(_names)
            if any(is_slip(word.text, name) for name in names) or not _may_add_folders(project):
                endings = [name for name in names if f"/{name}".endswith(f"/{word.text.rpartition('/')[2]}")]
                suggestions = tuple(dict.fromkeys((*endings, *near_misses(word.text, names))))[:3]
                message = f"There is no template '{word.text}'.{did_you_mean(suggestions)}"
                yield Diagnostic(file.path, word.span, CODE, message, suggestions)


def _names(project: Project) -> list[str]:
    folders = autosummary_templates.template_folders(project)
    files = (
        path.relative_to(folder)
        for folder in folders
        for path in files_under(folder, project.disk.listing, "")
    )
    return sorted({*(f.as_posix() for f in files if f.suffix != ".html"), *autosummary_templates.STANDARD})


def _may_add_folders(project: Project) -> bool:
    """Return whether code may add to `templates_path` during the build."""
    extensions = project.extensions

    return bool(extensions.unread) or "templates_path" in extensions.changers
