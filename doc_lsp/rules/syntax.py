"""The markup is broken, in a way that docutils or myst-parser reports during a build.

    Heat the *water
    - first
    then pour.

The message and the severity are those of docutils, and the position is that of the mistake itself. This
covers unclosed inline markup, missing blank lines, titles, transitions, tables, glossaries, index entries,
the arguments, options and content of directives, and links to names that the page does not define.

In MyST it covers the shape and options of directives, skipped levels of headings, front matter, footnotes,
repeated definitions of links, Jinja that does not parse, and a `{code-cell}` out of place.

A docstring is checked as docutils gets it, after napoleon or numpydoc. With numpydoc, this also covers a
section that it drops or does not see, and what makes it stop the build: a section that comes twice, a See
Also entry that it cannot read, and Receives without Yields. A docstring that a handler of
`autodoc-process-docstring` may rewrite is not checked, and `check` says so.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import chain, islice

from doc_lsp.diagnostics import Code, Diagnostic, Fix, Severity
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.project import registry
from doc_lsp.project.project import Project
from doc_lsp.project.versions import versions
from doc_lsp.rules import directive_syntax, docstring_syntax, napoleon_warnings, page_syntax
from doc_lsp.rules.certainty import checked_files, is_in_patched_section, is_jinja_source, may_be_rewritten
from doc_lsp.rules.context import RuleContext
from doc_lsp.rules.myst import syntax as myst_syntax
from doc_lsp.syntax.nodes import Form
from doc_lsp.syntax.rst.problems import MAX_PROBLEMS, Problem, SyntaxReport, gist
from doc_lsp.syntax.rst.screening import Stretch, suspects, unclosed
from doc_lsp.text import Edit, Span, Word, column_width

CODE = Code.SYNTAX
# docutils copies the rest of a stretch for each block in it.
_MAX_BLOCKS_IN_STRETCH = 5_000
_MAX_BLOCKS_IN_FILE = 20_000
_MAX_REMEMBERED = 5_000
_ABOUT_DIRECTIVE = re.compile(r'"([\w:-]+)" directive')
_NEEDS_BLANK_LINE = re.compile(r"Unexpected indentation|.* ends without a blank line")
_SENTENCE_END = re.compile(r"[.!?。][)\"'*`]*$")
_STARRED = re.compile(r"""(?P<stars>\*\*?)(?P<name>[^\W\d]\w*)(?P<end>(?=[\s.,:;!?)\]}'"/-]|$))?""")
_COLLECTS_ARGUMENTS = re.compile(r"args$|^kw")
_TEXT = (Form.PARAGRAPH, Form.TERM)


class _Reports(dict[str, SyntaxReport]):
    """What docutils said of each text, so that an edit costs only the stretch that it changes."""

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.has_seen_problems = False

    def __missing__(self, text: str) -> SyntaxReport:
        from doc_lsp.syntax.rst.docutils_check import parse

        if len(self) > _MAX_REMEMBERED:
            del self[next(iter(self))]
        report = self[text] = parse(text)
        self.has_seen_problems |= not report.is_clean
        return report


def pending(page: Page) -> list[Callable[[], object]]:
    """Return the steps that `check_file` leaves out if it must answer at once."""
    reports, ignored = page.project.derived(_Reports), page.project.settings.ignore or ()
    texts = (stretch.text for file in checked_files(page) for stretch, fits in _stretches(file) if fits)
    return [] if CODE in ignored else [partial(reports.__getitem__, t) for t in texts if t not in reports]


def check(context: RuleContext) -> Iterator[Diagnostic]:
    page, docstring = context.page, context.docstring
    for file in checked_files(page):
        parts = (part.check(page, file) for part in (directive_syntax, page_syntax, myst_syntax))
        found = list(islice(chain(_parsed(context, file), *parts), MAX_PROBLEMS))
        if docstring and file is page.own:
            of_sections = chain(docstring_syntax.check(docstring), napoleon_warnings.check(docstring))
            own = chain(of_sections, docstring_syntax.explained(docstring, found))
            found = [each for each in islice(own, MAX_PROBLEMS) if not is_in_patched_section(docstring, each)]
        if found and not is_jinja_source(page, file):
            yield from found
            if len(found) == MAX_PROBLEMS:
                message = f"Only the first {MAX_PROBLEMS} syntax findings in this file are shown."
                yield Diagnostic(file.path, found[-1].span, Code.TOO_MANY_FINDINGS, message)


@lru_cache(maxsize=4)
def _suspects(file: PageFile) -> list[Stretch]:
    return suspects(file.markup)


def _stretches(file: PageFile) -> Iterator[tuple[Stretch, bool]]:
    """Yield the stretches to check, each with whether it is within the limits."""
    blocks = 0
    for stretch in [] if file.markup.excess else _suspects(file):
        fits = stretch.blocks <= _MAX_BLOCKS_IN_STRETCH
        blocks += stretch.blocks if fits else 0
        yield stretch, fits and blocks <= _MAX_BLOCKS_IN_FILE
        if blocks > _MAX_BLOCKS_IN_FILE:
            return


def _parsed(context: RuleContext, file: PageFile) -> Iterator[Diagnostic]:
    reports = context.page.project.derived(_Reports)
    if context.at_once:
        if not all(fits and stretch.text in reports for stretch, fits in _stretches(file)):
            context.page.project.tracker.spoil()
        if not reports.has_seen_problems:
            return
    paragraphs = sorted(unclosed(file.markup), key=lambda found: found[0].phrase.span, reverse=True)
    for stretch, fits in _stretches(file):
        if not fits:
            message = "There is too much here for the syntax check. The other rules still apply."
            yield Diagnostic(file.path, stretch.lines[0].word.span, CODE, message, level=Severity.INFORMATION)
            continue
        text = stretch.text
        report = reports.get(text, SyntaxReport()) if context.at_once else reports[text]
        rows = stretch.lines[0].word.line, stretch.lines[-1].word.line
        if report.is_clean or may_be_rewritten(context.page, file, *rows):
            continue
        for problem in report.problems:
            if _applies(context, problem):
                yield _block_problem(file, stretch, problem)
        while paragraphs and paragraphs[-1][0].phrase.span.start.line <= stretch.lines[-1].word.line:
            prose, broken = paragraphs.pop()
            for token, message in zip(broken, report.inline.get(gist(prose.phrase.text), ()), strict=False):
                mark = prose.phrase.slice(*token.whole).words[0]
                fixes = tuple(_ways_to_show_stars(file, mark, is_in_docstring=context.docstring is not None))
                yield Diagnostic(file.path, mark.span, CODE, message, fixes=fixes)


def _ways_to_show_stars(file: PageFile, mark: Word, is_in_docstring: bool) -> Iterator[Fix]:
    """Yield the fixes for the stars of `*args` or `**kwargs`. In a docstring, any name may be a parameter."""
    line = Word(file.lines[mark.line], mark.line, 0)
    match = _STARRED.match(line.text, mark.column)
    if match and (is_in_docstring or _COLLECTS_ARGUMENTS.search(match["name"])):
        if match["end"] is not None:
            yield Fix.of(f"Change to '``{match[0]}``'", line.group(match).span, f"``{match[0]}``")
        escaped = match["stars"].replace("*", "\\*")
        yield Fix.of(f"Change to '{escaped}{match['name']}'", line.group(match, "stars").span, escaped)


def _applies(context: RuleContext, problem: Problem) -> bool:
    is_given = versions(context.page.project).warns_of(problem.message)
    if not is_given or problem.message.startswith(page_syntax.ACROSS_STRETCHES):
        return False
    if about := _ABOUT_DIRECTIVE.search(problem.message):
        registered, kind = registry.directives(context.page.project), about[1].lower()
        return bool(registered.find(kind, "py")) and not registered.is_replaced(kind, "py")
    return True


def _block_problem(file: PageFile, stretch: Stretch, problem: Problem) -> Diagnostic:
    written = [index for index, line in enumerate(stretch.lines[: max(problem.line, 1)]) if line.word.text]
    index = written[-1]
    word, fixes = stretch.lines[index].word, list[Fix]()
    if _NEEDS_BLANK_LINE.match(problem.message):
        fixes += _ways_to_part_or_join(file, word)
    elif problem.message.startswith("Title underline too short") and index:
        underline = word.text[0] * column_width(stretch.lines[index - 1].word.text)
        fixes.append(Fix.of("Lengthen the underline", word.span, underline))
    level = Severity.WARNING if problem.level == 2 else Severity.ERROR
    return Diagnostic(file.path, word.span, CODE, problem.message, fixes=tuple(fixes), level=level)


def _ways_to_part_or_join(file: PageFile, word: Word) -> list[Fix]:
    """Return the fixes for a line directly below another block. Within a sentence, it only joins that."""
    blocks, blank_line = file.markup.blocks, Fix.blank_line_before(word.line)
    at = bisect_left(blocks, word.line, key=lambda block: block.line.word.line)
    if not 0 < at < len(blocks) or blocks[at].line.word != word:
        return [blank_line]
    above, own, ending = blocks[at - 1], blocks[at], file.lines[word.line - 1].rstrip()
    prose = (prose.phrase.words for prose in file.markup.prose)
    words = next((words for words in prose if words[0] == word), None)
    is_text_below_text = own.touches and above.form is Form.PARAGRAPH and own.form in _TEXT
    if not words or not is_text_below_text or ending.endswith(":"):
        return [blank_line]
    indent = " " * above.line.indent
    title = "Indent the line" if own.line.indent < above.line.indent else "Unindent the line"
    join = Fix(title, tuple(Edit(Span.on_line(each.line, 0, each.column), indent) for each in words))
    starts_sentence = _SENTENCE_END.search(ending) and not word.text[0].islower()
    if starts_sentence:
        return [blank_line, join]
    return [join] if word.text[0].islower() or ending.endswith(",") else [join, blank_line]
