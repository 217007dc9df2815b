"""The labels, terms and Python objects that a docstring defines, and that are defined elsewhere too."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from doc_lsp.diagnostics import Code, Diagnostic, Fix
from doc_lsp.index.collect import rst
from doc_lsp.index.target_index import target_index
from doc_lsp.page.docstring_page import DocstringPage
from doc_lsp.rules.clashes import Clash, clash_message, directives_by_line, is_conflict, no_index_fixes
from doc_lsp.symbols import Location
from doc_lsp.targets import LABEL, PYTHON, TERM, Target, TargetOrigin, namespace_of
from doc_lsp.text import Word

_OR_SETTING = ", or set 'napoleon_use_ivar = True'"


def check(docstring: DocstringPage) -> Iterator[Diagnostic]:
    page = docstring.page
    directives = directives_by_line(page)
    for clash in _find_clashes(docstring):
        place, message = clash.place, clash_message(page, clash)
        owner = directives.get((place.path, place.span.start.line))
        fixes: tuple[Fix, ...] = ()
        if owner and _is_written(docstring, owner[1].marker):
            fixes = no_index_fixes(page, clash, *owner)
        elif owner:
            has_setting = clash.target.type == "py:attribute"
            message += f" Drop one of the two{_OR_SETTING if has_setting else ''}."
        yield Diagnostic(place.path, place.span, Code.DUPLICATE_TARGET, message, fixes=fixes)


def _is_written(docstring: DocstringPage, word: Word) -> bool:
    line, column = docstring.source_span(word.span).start
    return docstring.written.source[line].startswith(word.text, column)


def _find_clashes(docstring: DocstringPage) -> Iterator[Clash]:
    index = target_index(docstring.project)
    for (namespace, name), targets in _definitions(docstring).items():
        first = targets[0]
        found = [t for t in index.definitions(namespace, name) if t.certain and not t.alias_of]
        # The index holds the docstring's own targets too, at the place of the directive that shows it.
        likeliest = sorted(_each_page_once(found), key=lambda t: _likeness(t, first), reverse=True)
        rivals = (t for t in likeliest[len(targets) :] if t.name == name and _surely_clashes(first, t))
        for target, other in zip(targets, (next(rivals, None), *[first] * len(targets)), strict=False):
            if other and target.location:
                yield Clash(target.location, target, other)


def _definitions(docstring: DocstringPage) -> dict[tuple[str, str], list[Target]]:
    """Return what a docstring defines, by namespace and name, if a page surely shows this very text."""
    page, description = docstring.page, docstring.description
    is_sure = description.certain and not any(each.vague for each in description.docstrings)
    if description.document is None or not is_sure or docstring.processed.doubt:
        return {}
    found = defaultdict(list)
    for target in rst.collect(page, description.document).targets:
        is_named = target.origin is TargetOrigin.WRITTEN and target.certain and not target.alias_of
        is_here = target.location is not None and target.location.path == page.path
        if is_named and is_here and (namespace := namespace_of(target.type)) in (LABEL, TERM, PYTHON):
            found[namespace, target.name].append(target)
    return found


def _each_page_once(targets: Sequence[Target]) -> list[Target]:
    """Count a generated page once, though it may also lie on disk, or two entries may ask for it."""
    readings: dict[str, dict[Location | None, list[Target]]] = defaultdict(lambda: defaultdict(list))
    for target in targets:
        if target.origin is TargetOrigin.GENERATED:
            readings[target.document][target.location].append(target)
    generated = (target for by_place in readings.values() for target in max(by_place.values(), key=len))
    return [*(target for target in targets if target.document not in readings), *generated]


def _likeness(target: Target, own: Target) -> tuple[bool, ...]:
    """Return how much a target in the index looks like one of the docstring's. A member has no title."""
    is_implied = target.origin in (TargetOrigin.IMPLIED, TargetOrigin.GENERATED)
    return target.document == own.document, is_implied, target.name == own.name, bool(target.title)


def _surely_clashes(own: Target, other: Target) -> bool:
    # The warning about a heading's label has a type of its own, and is left to the heading's page.
    return other.origin is not TargetOrigin.SECTION and is_conflict(own, other)
