"""Text that was meant as a directive is not one, or is laid out so that Sphinx rejects it.

    .. autosummary:

       Kettle.boil

With one colon, a directive is a comment, and its content vanishes without a warning. The other slips are a
missing space after the dots or the colons, a missing blank line before the directive or before its content,
a missing argument, an option given twice, an option that is not directly under its directive or is indented
unlike the content, and a toctree's entry that is indented further than the rest. `autofunction` or
`automethod` on a property, a module or plain data is reported too, since autodoc finds no signature.
"""

import re
from collections.abc import Iterator
from itertools import groupby

from doc_lsp.diagnostics import Code, Diagnostic, Fix
from doc_lsp.page.context import PageFile
from doc_lsp.project import registry
from doc_lsp.rules.context import RuleContext
from doc_lsp.rules.mismatched_directive import mismatched_directives
from doc_lsp.rules.misplaced_options import has_unread_field, misplaced_options, move_options
from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.nodes import Directive, Line, NearDirective, Slip, TocEntry, is_template
from doc_lsp.syntax.rst.header import FIELD
from doc_lsp.syntax.specs.autodoc import API_DIRECTIVES, option_spec
from doc_lsp.syntax.specs.types import OptionType
from doc_lsp.text import Edit, Span, Word

CODE = Code.MALFORMED_DIRECTIVE
_SLIPS = {
    Slip.ONE_COLON: "A directive needs two colons. With one, this is a comment and Sphinx drops it.",
    Slip.EXTRA_COLONS: "A directive needs exactly two colons. This is a comment and Sphinx drops it.",
    Slip.NO_SPACE_AFTER_DOTS: "A directive needs a space after the two dots. Sphinx reads this as text.",
    Slip.NO_SPACE_AFTER_COLONS: "A directive needs a space after '::'. Sphinx drops this as a comment.",
    Slip.WRONG_DOTS: "A directive starts with exactly two dots. Sphinx reads this as text.",
    Slip.NO_BLANK_BEFORE: "A directive needs a blank line before it. Sphinx reads this as text.",
}
_MISPLACED = (
    "Sphinx does not read this as an option. Put it directly under the directive, indented like any content."
)
_ALMOST_OPTION = re.compile(r"(?::([a-z-]+):?|([a-z-]+):)")


def check(context: RuleContext) -> Iterator[Diagnostic]:
    for file in context.page.files:
        yield from (_near_directive(file, near) for near in file.markup.near_directives if _was_meant(near))
    misplaced = [found for pair in context.page.directives for found in _misplaced(context, *pair)]
    yield from misplaced
    yield from mismatched_directives(context.page)
    reported = {(found.path, found.span) for found in misplaced}
    for file, directive in context.directives():
        layout = _layout(file, directive) if directive.dialect is Dialect.RST else ()
        yield from (found for found in layout if (found.path, found.span) not in reported)
    for file in context.page.files:
        for toctree, entries in groupby(file.markup.toctree_entries, lambda entry: entry.directive):
            yield from _indented_entries(file, toctree, list(entries))


def _was_meant(near: NearDirective) -> bool:
    """Return whether it is no ordinary comment, such as `.. module: the parts of a program`."""
    return near.slip is not Slip.ONE_COLON or len(near.rest.text.partition("(")[0].split()) <= 1


def _near_directive(file: PageFile, near: NearDirective) -> Diagnostic:
    span, message = near.marker.span, _SLIPS[near.slip]
    if near.slip is Slip.NO_BLANK_BEFORE:
        return Diagnostic(file.path, span, CODE, message, fixes=(Fix.blank_line_before(span.start.line),))
    gap = " " if near.rest.text[:1].strip() else ""
    return Diagnostic(file.path, span, CODE, message, (f".. {near.name.text}::{gap}",))


def _misplaced(context: RuleContext, file: PageFile, directive: Directive) -> Iterator[Diagnostic]:
    kind, domain = directive.kind, file.context_at(directive.name.span.start).domain.name
    if directive.tentative or not has_unread_field(file, directive):
        return
    registered = registry.directives(context.page.project)
    meaning = registered.find(kind, domain)
    options = misplaced_options(file, directive, meaning.spec) if meaning and meaning.spec else []
    # Those among an autosummary's entries are `ignored-entry`.
    dropped = set(directive.dropped)
    if options and (kind in API_DIRECTIVES or not registered.is_replaced(kind, domain)):
        fixes = (move_options(file, directive, options),)
        for word in (word for word in options if word not in dropped):
            yield Diagnostic(file.path, word.span, CODE, _MISPLACED, fixes=fixes)


def _indented_entries(file: PageFile, toctree: Directive, entries: list[TocEntry]) -> Iterator[Diagnostic]:
    """Yield the entries whose extra indent Sphinx takes for a part of the document's name."""
    words = [*(entry.title or entry.target for entry in entries), *(o.name for o in toctree.options)]
    lines = {word.line: Line.at(file.lines[word.line], word.line, 0) for word in words}
    # An option's name follows a colon. Any more text before a word is another cell's, or the directive.
    shares_line = any(word.column > lines[word.line].word.column + 1 for word in words)
    if (
        toctree.tentative
        or toctree.dialect is Dialect.MYST
        or shares_line
        or any(is_template(word.text) for word in words)
    ):
        return
    least = min(lines.values(), key=lambda line: line.indent)
    names = (entry.target for entry in entries if not entry.title and not FIELD.match(entry.target.text))
    deeper = [word for word in names if lines[word.line].indent > least.indent]
    space = file.lines[least.word.line][: least.word.column]
    edits = tuple(Edit(Span.on_line(word.line, 0, word.column), space) for word in deeper)
    message = "An entry must be indented like the rest of the toctree, or Sphinx does not find it."
    fixes = (Fix("Indent the entries like the rest", edits),)
    yield from (Diagnostic(file.path, word.span, CODE, message, fixes=fixes) for word in deeper)


def _layout(file: PageFile, directive: Directive) -> Iterator[Diagnostic]:
    kind = directive.kind
    if kind != "autosummary" and not directive.arguments:
        yield Diagnostic(file.path, directive.name.span, CODE, f"{kind} needs the name of an object.")
    if kind.endswith("currentmodule") and directive.content_line is not None:
        message = f"{kind} takes no content, so Sphinx drops it. The text below must not be indented."
        yield Diagnostic(file.path, directive.name.span, CODE, message)
    first = directive.argument.text if directive.argument else ""
    is_wrapped_signature = first.count("(") > first.count(")")
    strays = [*([] if is_wrapped_signature else directive.arguments[1:]), *directive.strays]
    seen = set()
    for option in directive.options:
        name = option.name.text.lower()
        # automodapi reads its options itself, and takes one `:skip:` for each name.
        if name in seen and kind != "automodapi":
            message = f"The option '{name}' is given twice, so Sphinx drops the directive."
            yield Diagnostic(file.path, option.name.span, CODE, message)
        seen.add(name)
        spec = option_spec(kind, name) if kind == "autosummary" else None
        if spec and (spec.value is OptionType.FLAG or (name == "toctree" and option.lines[0].text)):
            # Deeper than the option, an entry becomes part of its value.
            strays += option.lines[1:]
    strays = sorted((word for word in strays if not is_template(word.text)), key=lambda word: word.line)
    if strays:
        yield _stray(file, directive, strays[0])


def _stray(file: PageFile, directive: Directive, word: Word) -> Diagnostic:
    """Report a line between the directive and its content that is no option."""
    almost = _ALMOST_OPTION.match(word.text)
    if FIELD.match(word.text):
        message = "An option must be indented like the rest of the block."
        return Diagnostic(file.path, word.span, CODE, message)
    if almost and option_spec(directive.kind, name := almost[1] or almost[2]):
        gap = " " if word.text[almost.end() :][:1].strip() else ""
        message = f"An option is written ':{name}:', with a space before any value."
        return Diagnostic(file.path, word.group(almost).span, CODE, message, (f":{name}:{gap}",))
    message = f"{directive.kind} needs a blank line before its content. Sphinx drops the directive."
    return Diagnostic(file.path, word.span, CODE, message, fixes=(Fix.blank_line_before(word.line),))
