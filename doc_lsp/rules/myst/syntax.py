"""The part of `syntax` that myst-parser reports: directives out of shape, headings and front matter."""

from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic, Fix, Severity
from doc_lsp.page.anchors import heading_offset, in_order
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.project import registry
from doc_lsp.project.myst_settings import myst_version
from doc_lsp.rules.certainty import may_be_rewritten, may_gain_text, runs_as_written
from doc_lsp.rules.myst import footnotes
from doc_lsp.spelling import plural
from doc_lsp.syntax.dialect import NOTEBOOK_SUFFIX, Dialect
from doc_lsp.syntax.myst_nodes import Fence, Heading, MystMarkup, MystWarning
from doc_lsp.syntax.nodes import Directive
from doc_lsp.syntax.specs.myst import CELL_DIRECTIVES
from doc_lsp.syntax.specs.types import Content, DirectiveSpec, OptionType
from doc_lsp.text import Span, Word

_ERROR = "docutils"
_PARSE = "myst.directive_parse"


def check(page: Page, file: PageFile) -> Iterator[Diagnostic]:
    if myst := file.markup.myst:
        warnings = [warning for warning in myst.warnings if _applies(page, file, warning)]
        warnings += (warning for fence in myst.fences for warning in _of_directive(page, file, myst, fence))
        yield from (_diagnostic(file, w) for w in warnings if not page.project.conf.may_suppress(w.type))
    if file is page.own and not (page.is_fragment or file.markup.excess):
        yield from _skipped_levels(page)
        yield from footnotes.check_references(page)


def _diagnostic(file: PageFile, warning: MystWarning) -> Diagnostic:
    level = Severity.ERROR if warning.type == _ERROR else None
    return Diagnostic(file.path, warning.word.span, Code.SYNTAX, warning.message, (), warning.fixes, level)


def _applies(page: Page, file: PageFile, warning: MystWarning) -> bool:
    if may_be_rewritten(page, file, warning.word.line, warning.word.line):
        return False
    if (directive := warning.directive) is None:
        return True
    domain = file.context_at(directive.name.span.start).domain.name
    meaning = None if directive.tentative else registry.directives(page.project).find(directive.kind, domain)
    # Before version 3, options were real YAML.
    return bool(meaning and meaning.options) and myst_version(page.project) >= (3, 0)


def _of_directive(page: Page, file: PageFile, myst: MystMarkup, fence: Fence) -> list[MystWarning]:
    directive = fence.directive
    context = file.context_at(directive.name.span.start)
    meaning = registry.directives(page.project).find(directive.kind, context.domain.name)
    if directive.tentative or meaning is None or meaning.spec is None:
        return []
    if directive.kind in CELL_DIRECTIVES:
        return list(_misplaced_cell(page, file, myst, fence))
    found = [*_arguments(fence, meaning.spec), *_content(fence, meaning.spec)]
    found += _entries(file, directive) if directive.kind == "toctree" else ()
    specs = registry.options_of(directive, meaning)
    for option in directive.options:
        spec = specs.get(option.name.text)
        if spec and spec.value is OptionType.NUMBER and not option.value.lstrip("+-").isdecimal():
            word, message = (
                option.lines[0] if option.lines[0].text else option.name,
                f"':{option.name.text}:' needs a whole number.",
            )
            found.append(MystWarning(word, "myst.directive_option", message))
    is_meant = context.domain.sure or ":" not in meaning.name or ":" in directive.kind
    return found if found and is_meant and runs_as_written(page, file, directive) else []


def _arguments(fence: Fence, spec: DirectiveSpec) -> Iterator[MystWarning]:
    directive, words = fence.directive, fence.first_text.find_all(r"\S+")
    most = spec.required_arguments + spec.optional_arguments
    if len(words) < spec.required_arguments:
        message = f"{directive.kind} needs {plural(spec.required_arguments, 'argument')} on its first line."
        yield MystWarning(directive.name, _ERROR, message)
    elif 0 < most < len(words) and not spec.takes_spaces:
        yield MystWarning(words[most], _ERROR, f"{directive.kind} takes at most {plural(most, 'argument')}.")


def _content(fence: Fence, spec: DirectiveSpec) -> Iterator[MystWarning]:
    directive = fence.directive
    starts_early = bool(fence.first_text.text) and not spec.usage
    has_content = fence.has_body or starts_early or (fence.has_options and not spec.options)
    if has_content and spec.content is Content.NONE:
        yield MystWarning(directive.name, _PARSE, f"{directive.kind} takes no content. Is its fence closed?")
    elif not has_content and spec.content is Content.REQUIRED:
        yield MystWarning(directive.name, _ERROR, f"{directive.kind} needs content.")
    elif starts_early and fence.has_options and fence.has_body and spec.options:
        message = f"{directive.kind} takes no argument, so this is content. Put it below the options."
        yield MystWarning(fence.first_text, _PARSE, message)


def _entries(file: PageFile, toctree: Directive) -> Iterator[MystWarning]:
    """Yield the entries with a space before or after them, which MyST leaves in the document's name."""
    written = {
        entry.target.line
        for entry in file.markup.toctree_entries
        if entry.directive is toctree and "://" not in entry.target.text
    }
    titled = {entry.target.line for entry in file.markup.toctree_entries if entry.title}
    for word, indent in (line for line in toctree.literal if line.word.line in written):
        line = Word(file.lines[word.line], word.line, 0)
        if indent and word.line not in titled:
            space = line.text[: word.column].expandtabs(4)[:-indent]
            fixes = (Fix.of("Unindent the entry", Span.on_line(word.line, 0, word.column), space),)
            yield MystWarning(
                word, "toc.not_readable", "An entry must not be indented, or Sphinx does not find it.", fixes
            )
        elif (space_after := line.slice(word.span.end.column)).text:
            fixes = (Fix.of("Remove the space", space_after.span, ""),)
            yield MystWarning(
                word,
                "toc.not_readable",
                "An entry must not end in a space, or Sphinx does not find it.",
                fixes,
            )


def _misplaced_cell(page: Page, file: PageFile, myst: MystMarkup, fence: Fence) -> Iterator[MystWarning]:
    name, conf = fence.directive.name, page.project.conf
    if page.is_fragment or not conf.nb_custom_formats.complete or may_be_rewritten(page, file, 0, name.line):
        return
    if file is not page.files[0] or page.path.suffix == NOTEBOOK_SUFFIX or not fence.is_top_level:
        message = f"{name.text} works only between backquotes, at the top level of a Markdown notebook."
        yield MystWarning(name, "mystnb.nbcell", message)
    elif not myst.is_notebook:
        message = f"{name.text} works only in a notebook. Put 'file_format: mystnb' in the front matter."
        yield MystWarning(name, "mystnb.nbcell", message)


def _skipped_levels(page: Page) -> Iterator[Diagnostic]:
    myst = page.files[0].markup.myst
    if (
        myst is None
        or "title_to_header" in myst.settings.unknown
        or page.project.conf.may_suppress("myst.header")
    ):
        return
    levels = [0]
    for file, heading in in_order(page):
        # Its text may hold any headings.
        if not isinstance(heading, Heading):
            return
        if not heading.is_section or not _is_at_top_level(file):
            continue
        level = heading.level + heading_offset(file)
        levels = [above for above in levels if above < level]
        if level > levels[-1] + 1 and not _may_have_hidden_headings(page, myst):
            yield _skipped_level(file, heading, level, levels[-1])
        levels.append(level)


def _is_at_top_level(file: PageFile) -> bool:
    """Return whether a file's headings are sections of the page."""
    inclusion = file.inclusion
    return inclusion is None or (inclusion.dialect is Dialect.MYST and inclusion.parent is None)


def _may_have_hidden_headings(page: Page, myst: MystMarkup) -> bool:
    return myst.may_put_in(lambda text: "# " in text, as_block=True) or may_gain_text(page)


def _skipped_level(file: PageFile, heading: Heading, level: int, above: int) -> Diagnostic:
    title, wanted = heading.title, heading.level - (level - above - 1)
    marks = Word(file.lines[title.line], title.line, 0).slice(0, title.column).find_all("#+")
    fixes = (
        (Fix.of(f"Make it a heading of level {wanted}", marks[0].span, "#" * wanted),)
        if marks and wanted > 0
        else ()
    )
    message = (
        f"The headings skip from level {above} to {level}."
        if above
        else f"The page's first heading has level {level}, not 1."
    )
    return Diagnostic(file.path, title.span, Code.SYNTAX, message, fixes=fixes)
