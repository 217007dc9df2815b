"""A docstring lists some of the parameters of its function or class, and not all.

    def brew(leaves, minutes):
        '''Make tea.

        :param leaves: What to steep.
        '''

Sphinx does not warn of this. To have it reported, pass `--enable missing-parameter` to `check`, or set
`enable = ["missing-parameter"]`.

A docstring that lists no parameter is left alone. So are `*args`, `**kwargs`, names that start with an
underscore, and whatever `unknown-parameter` leaves alone because of a decorator, an overload or a metaclass.
A class may describe a parameter in its own docstring or in that of its constructor, and need not repeat
those of a constructor that it inherits.

The quick fix adds the entries, in the style of the others.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from doc_lsp.diagnostics import Code, Diagnostic, Fix
from doc_lsp.library.parameters import Parameter
from doc_lsp.page.callables import CallableDocstring, callables_of
from doc_lsp.rules.context import RuleContext
from doc_lsp.spelling import near_misses
from doc_lsp.syntax.docstring_style import DESCRIPTION, DocstringStyle, style_of, type_text
from doc_lsp.text import Edit, Position, Span

CODE = Code.MISSING_PARAMETER

# Code fills such a line in on import, often with entries that several functions share.
_GAP = re.compile(r"(?m)^[ \t]*+(?:%\(\w+\)s|%s|\{[\w.]*\}|\$\{?\w+\}?)[ \t\r]*$")


def check(context: RuleContext) -> Iterator[Diagnostic]:
    for docstring in callables_of(context.page).listing_parameters():
        described = [entry for entry in docstring.entries if not entry.is_type_field]
        style = style_of(docstring.entries)
        if style and any(entry.certain for entry in described) and (missing := _missing(docstring)):
            names = ", ".join(f"'{parameter.name}'" for parameter in missing)
            message = f"The docstring of {docstring.name} does not describe {names}."
            fix = Fix(f"Add {names} to the docstring", tuple(_additions(docstring, style, missing)))
            span = docstring.source_span(described[0].heading.span)
            yield Diagnostic(context.page.path, span, CODE, message, fixes=(fix,))


def _missing(docstring: CallableDocstring) -> list[Parameter]:
    signature = docstring.signature
    if not signature.certain or _GAP.search(docstring.content) or docstring.inherits_constructor:
        return []
    listed = {
        entry.name for entry in docstring.entries if not entry.is_type_field
    } | docstring.listed_elsewhere
    missing = {each.name: each for each in signature.parameters if each.name not in listed}
    # `unknown-parameter` has reported a misspelt entry, and mends it.
    for name in listed.difference(each.name for each in signature.parameters) if signature.is_closed else ():
        for meant in near_misses(name, missing)[:1]:
            del missing[meant]
    return [each for each in missing.values() if not (each.stars or each.name.startswith("_"))]


def _additions(
    docstring: CallableDocstring, style: DocstringStyle, missing: Sequence[Parameter]
) -> Iterator[Edit]:
    """Yield the edits that put each new entry after that of the parameter before it."""
    entries = [entry for entry in docstring.entries if entry.format is style.format]
    ends = {e.name: next(line for line in reversed(e.lines) if line.text).span.end for e in entries}
    place, wanted = entries[0].lines[0].span.start, set(missing)
    added: dict[Position, list[str]] = defaultdict(list)
    for each in docstring.signature.parameters:
        place = ends.get(each.name, place)
        if each in wanted:
            type = type_text(each.annotation) if style.has_types else ""
            added[place] += style.entry(each.name, type, DESCRIPTION)
    first = docstring.source_span(entries[0].lines[0].span).start
    lead = docstring.file.lines[first.line][: first.column]
    margin = docstring.margin if lead.strip() else lead
    for place, lines in added.items():
        at = docstring.source_span(Span(place, place)).end
        texts = (f"{line}\n{margin}" if at == first else f"\n{margin}{line}" for line in lines)
        yield Edit(Span(at, at), "".join(texts))
