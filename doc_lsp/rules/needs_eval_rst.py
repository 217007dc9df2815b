"""A directive of autodoc or autosummary is written as a MyST directive, where it does not work.

    ```{autoclass} kitchen.Kettle
    ```

These directives write reStructuredText, which MyST reads as Markdown. So the built page shows raw markup and
links to the object are dead, without a word from Sphinx. An autosummary table gets no links and no pages.

Apply the fix, which puts the directive in an `{eval-rst}` block. There, autosummary heeds only
`.. currentmodule::`, and not `{currentmodule}`.
"""

import re
from collections.abc import Iterator

from doc_lsp.diagnostics import Code, Diagnostic, Fix
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.rules.certainty import runs_as_written
from doc_lsp.rules.context import RuleContext
from doc_lsp.syntax.dialect import EVAL_RST, Dialect
from doc_lsp.syntax.nodes import Directive
from doc_lsp.syntax.specs.autodoc import WRITE_RST
from doc_lsp.text import Position, Span

CODE = Code.NEEDS_EVAL_RST
# What would mean something else in reStructuredText.
_MARKDOWN = re.compile(r"[`\[<#_|]|:::")


def check(context: RuleContext) -> Iterator[Diagnostic]:
    page = context.page
    for file, directive in page.directives:
        kind = directive.kind
        is_native = directive.dialect is Dialect.MYST and kind in WRITE_RST
        if is_native and runs_as_written(page, file, directive):
            effect = "has no links and no pages" if kind == "autosummary" else "is printed as raw markup"
            message = f"Outside '{{{EVAL_RST}}}', what {kind} makes {effect}."
            fixes = _wrapping(page, file, directive)
            yield Diagnostic(file.path, directive.name.span, CODE, message, fixes=fixes)


def _wrapping(page: Page, file: PageFile, directive: Directive) -> tuple[Fix, ...]:
    (first, column), last = directive.marker.span.start, directive.last_line
    fence, closing = directive.marker.text[0], file.lines[last].rstrip()
    rows = range(last if directive.content_line is None else directive.content_line, last)
    content = [file.lines[row][column:].rstrip() for row in rows]
    is_closed = last > first and closing[column:].startswith(fence * 3) and not closing[column:].strip(fence)
    is_prose = directive.kind != "autosummary" and any(map(_MARKDOWN.search, content))
    if not is_closed or is_prose or directive.content_line == first:
        return ()
    step, module = Dialect.RST.content_indent, ".".join(page.scopes[directive].module)
    lines = (
        [Dialect.RST.directive("currentmodule", module), ""] if module and directive.option("toctree") else []
    )
    lines.append(Dialect.RST.directive(directive.kind, directive.argument.text if directive.argument else ""))
    lines += (
        f"{step}:{option.name.text}: {' '.join(option.value.split())}".rstrip()
        for option in directive.options
    )
    lines += ["", *(step + text if text else "" for text in content)] if content else []
    # A colon fence does not take `eval-rst`, and tildes end no fence of backquotes around it.
    marks = "~~~" if fence == ":" and directive.parent else "```" if fence == ":" else closing[column:]
    margin = re.sub(r"[^\t>]", " ", file.lines[first][:column].removeprefix("\ufeff"))
    text = "\n".join((margin + line).rstrip() for line in (*lines, marks))
    span = Span(Position(first, column), Position(last, len(closing)))
    return (Fix.of(f"Put it in '{{{EVAL_RST}}}'", span, f"{marks}{{{EVAL_RST}}}\n{text}"),)
