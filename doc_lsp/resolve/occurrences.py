"""The places where a page names something, each with what it names, however that is spelt."""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from doc_lsp.index.collect.descriptions import kind_of
from doc_lsp.index.collect.rst import substitutions
from doc_lsp.index.documented import full_name
from doc_lsp.index.target_index import target_index
from doc_lsp.library.queries import LISTED, Dotted, path_of
from doc_lsp.outcomes import Missing
from doc_lsp.page.context import ObjectName, PageFile
from doc_lsp.page.examples import names_in_examples
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import Xref
from doc_lsp.project.project import Project
from doc_lsp.python.example_names import ExampleName
from doc_lsp.resolve.links import targets_of
from doc_lsp.resolve.names import python_object
from doc_lsp.symbols import Kind, Location
from doc_lsp.syntax.arguments import components
from doc_lsp.syntax.nodes import Directive, LabelForm, Phrase, normal_name
from doc_lsp.syntax.signatures import within
from doc_lsp.syntax.specs.content import PYTHON_OBJECTS
from doc_lsp.targets import ANCHOR, DOCUMENT, FILE, LABEL, SUBSTITUTION, TERM, Target, TargetOrigin
from doc_lsp.text import Position, Span, Word

OBJECT = "object"
HEADING = "heading"
_ROLE_TYPES = {"std:ref": LABEL, "std:numref": LABEL, "std:term": TERM}
_DOTTED = re.compile(r"[\w.]*\w")


class SymbolId(NamedTuple):
    type: str
    """OBJECT for all of the Python domain, FILE for documents too, HEADING, or else a target's type."""
    key: Hashable
    file: Path | None = None
    """The file that defines it, for a name that is not the whole project's."""


@dataclass(frozen=True, slots=True)
class Occurrence:
    symbol: SymbolId
    location: Location
    text: str
    defines: bool = False
    name: Dotted = ()
    """For a Python object, the full name by which it was reached."""
    kind: Kind | None = None
    """What the docs call that object."""
    is_bare_link: bool = False
    """Whether it is the name in `name_`."""
    is_anchor: bool = False
    """Whether it is the name in `page.md#name`, which finds a label only in lower case."""
    is_ending: bool = False
    """Whether `name` may be only the end of the full name, as in a `.name` that leads nowhere."""
    is_imported: bool = False
    """Whether it follows from an example's import, so that no package can be put before it."""

    def may_end(self, full_name: Dotted) -> bool:
        return self.is_ending and full_name[-len(self.name) :] == self.name


def occurrence_at(page: Page, position: Position) -> Occurrence | None:
    near = occurrences(page, rows=range(position.line, position.line + 1))
    own = (occurrence for occurrence in near if occurrence.location.path == page.own.path)
    return next((occurrence for occurrence in own if occurrence.location.span.touches(position)), None)


def occurrences(
    page: Page, type: str | None = None, rows: range | None = None, word: str = ""
) -> Iterator[Occurrence]:
    """Yield them for included files too. `type` and `rows` only save work: others may come along.

    With `word`, text in the default role that links to nothing is passed over unless it holds that word.
    Most of it names parameters, and proving that the library lacks a name is slow.
    """

    def is_near(span: Span) -> bool:
        return rows is None or (span.start.line < rows.stop and rows.start <= span.end.line)

    for xref in page.xrefs:
        fits = type is None or xref.role == "any" or xref.is_python == (type == OBJECT)
        if fits and is_near(xref.span) and _may_name(page, xref, word):
            yield from _linked(page, xref)
    if type in (None, OBJECT):
        for object_name in page.object_names:
            if is_near(object_name.word.span):
                yield from _listed(page, object_name)
        for file, directive in page.directives:
            if is_near(Span.of_lines(directive.name.line, directive.last_line)):
                yield from _described(page, file, directive)
        for file, name in names_in_examples(page):
            if any(is_near(each.span) for each in name.words):
                yield from _in_example(page, file, name)
    if type != OBJECT:
        yield from _labels(page)
        yield from _substitutions(page)
        for file in page.files:
            for term in file.markup.terms:
                yield _definition(SymbolId(TERM, normal_name(term.name.text)), file, term.name)


def recommended(page: Page, packages: Collection[str]) -> Iterator[Occurrence]:
    """Yield the objects of some packages that a page's links lead to, and those in its examples."""
    for xref in page.xrefs:
        target = target_of(page, xref) if xref.may_be_python and not xref.is_type else None
        if target and target.name.partition(".")[0] in packages:
            yield from _linked(page, xref)
    for file, name in names_in_examples(page):
        yield from _in_example(page, file, name)


def _in_example(page: Page, file: PageFile, name: ExampleName) -> Iterator[Occurrence]:
    found = _dotted(page, file, list(name.words), name.path)
    return (replace(each, is_imported=len(name.words) < len(name.path)) for each in found)


def doubtful_names(page: Page, type: str) -> Iterator[str]:
    """Yield the names that `occurrences` passes over unless they hold its `word`."""
    xrefs = (xref for xref in page.xrefs if xref.role == "any" or xref.is_python == (type == OBJECT))
    return (x.name for x in xrefs if _may_name(page, x, x.name) and not _may_name(page, x, f"{x.name}."))


def _may_name(page: Page, xref: Xref, word: str) -> bool:
    if xref.is_type:
        return bool(_DOTTED.fullmatch(xref.name)) and (word in xref.name or not page.is_python)
    return not xref.implicit or word in xref.name or target_of(page, xref) is not None


def object_id(project: Project, name: Dotted) -> SymbolId:
    """Identify an object. One that the source lacks is known by its owner, so it can follow a rename."""
    for end in range(len(name), 0, -1):
        if identity := project.library.identify(name[:end]):
            return SymbolId(OBJECT, (identity.key, name[end:]))
    return SymbolId(OBJECT, (None, name))


def _dotted(
    page: Page,
    file: PageFile,
    words: list[Word],
    name: Dotted,
    kind: Kind | None = None,
    defines: bool = False,
) -> Iterator[Occurrence]:
    """Yield an occurrence for each of `words`, which are the last components of `name`."""
    for end, word in enumerate(words, len(name) - len(words) + 1):
        if end > 0 and word.text == name[end - 1] != "":
            symbol, place = object_id(page.project, name[:end]), file.location(word)
            is_last = end == len(name)
            yield Occurrence(
                symbol, place, word.text, defines and is_last, name[:end], kind if is_last else None
            )


def meant_name(page: Page, object_name: ObjectName) -> Dotted:
    outcome = page.outcome(object_name)
    is_absent = isinstance(outcome, Missing) and outcome.cause.depth == 0
    return full_name(object_name) if is_absent else path_of(outcome)


def _listed(page: Page, object_name: ObjectName) -> Iterator[Occurrence]:
    """Yield the occurrences in an entry, an auto* argument, a listed member or a module's name."""
    is_listed = object_name.entry or object_name.query.directive == LISTED
    defines = not (is_listed or object_name.directive.kind.endswith("currentmodule"))
    name = meant_name(page, object_name)
    return _dotted(page, object_name.file, object_name.components, name, defines=defines)


def target_of(page: Page, xref: Xref) -> Target | None:
    return next(iter(targets_of(page, xref)), None) if xref.role != "glob" else None


def python_name(page: Page, xref: Xref, target: Target | None) -> Dotted:
    """Return the full name that a role stands for. It is empty if it is no Python name."""
    if target:
        return tuple(target.name.split(".")) if target.type.startswith("py:") else ()
    if not xref.may_be_python or xref.hyperlink or not _DOTTED.fullmatch(xref.name):
        return ()
    outcome = python_object(page, xref)
    is_absent = isinstance(outcome, Missing) and (outcome.cause.depth == 0 or xref.specific)
    return tuple(xref.name.split(".")) if is_absent else path_of(outcome)


def _where_documented(page: Page, xref: Xref) -> Iterator[Xref]:
    """Yield a role of a docstring as Sphinx reads it in each other module that exports the object."""
    scope, library = xref.scope, page.library
    if scope.sure or not (scope.owner and xref.may_be_python):
        return
    own = library.identify((*scope.module, scope.owner))
    for target in target_index(page.project).ending_in(scope.owner) if own else ():
        name = tuple(target.name.split("."))
        if own and name[:-1] != scope.module and (other := library.identify(name)) and other.key == own.key:
            yield replace(xref, scope=replace(scope, module=name[:-1]))


def _linked(page: Page, xref: Xref) -> Iterator[Occurrence]:
    if (target := target_of(page, xref)) is None:
        readings = ((other, target_of(page, other)) for other in _where_documented(page, xref))
        xref, target = next((reading for reading in readings if reading[1]), (xref, None))
    location = xref.file.location(xref.phrase)
    if name := python_name(page, xref, target):
        words = components(xref.phrase.words[0].slice(xref.phrase.words[0].text.find(":") + 1))
        found = _dotted(page, xref.file, words, name, kind_of(target.type) if target else None)
        yield from found if target or not xref.specific else (replace(m, is_ending=True) for m in found)
    elif target:
        yield Occurrence(target_id(target), location, xref.phrase.text, is_anchor=xref.role == ANCHOR)
    elif xref.role in _ROLE_TYPES and xref.external is None:
        yield Occurrence(SymbolId(_ROLE_TYPES[xref.role], normal_name(xref.name)), location, xref.phrase.text)


def target_id(target: Target) -> SymbolId:
    if target.origin is TargetOrigin.EXTERNAL:
        return SymbolId(target.type, (target.document, target.name))
    if target.origin is TargetOrigin.SECTION and target.location:
        return SymbolId(HEADING, target.location)
    if target.type in (DOCUMENT, FILE) and target.origin is TargetOrigin.WRITTEN and target.location:
        return SymbolId(FILE, target.location.path)
    return SymbolId(target.type, normal_name(target.name) if target.type in (LABEL, TERM) else target.name)


def _described(page: Page, file: PageFile, directive: Directive) -> Iterator[Occurrence]:
    """Yield the names in a hand-written description, and in other directives that take some."""
    inner, type = page.inner_scopes.get(directive), directive.kind.removeprefix("py:")
    if directive.kind == "inheritance-diagram":
        names = (name for word in directive.arguments for name in word.find_all(_DOTTED.pattern))
        yield from _implied(page, file, directive, names)
    elif type in ("envvar", "confval"):
        yield from (
            _definition(SymbolId(f"std:{type}", word.text), file, word) for word in directive.arguments
        )
    if inner is None or type not in PYTHON_OBJECTS:
        return
    cls = page.scopes[directive].cls
    for argument in directive.arguments:
        if found := _DOTTED.match(argument.text):
            words = components(argument.group(found))
            written = tuple(word.text for word in words)
            name = inner.module + within(cls, written)
            yield from _dotted(page, file, words, name, kind_of(type), defines=True)
    for option in filter(None, map(directive.option, ("module", "canonical"))):
        words = components(option.lines[0].strip())
        yield from _dotted(page, file, words, tuple(option.value.split(".")))


def _implied(page: Page, file: PageFile, directive: Directive, names: Iterable[Word]) -> Iterator[Occurrence]:
    """Yield names that Sphinx links as if in a role."""
    for name in names:
        xref = Xref(file, "py:obj", name.text, Phrase((name,)), page.scopes[directive], directive)
        yield from _linked(page, replace(xref, specific=True))


def _definition(symbol: SymbolId, file: PageFile, word: Word) -> Occurrence:
    return Occurrence(symbol, file.location(word), word.text, defines=True)


def _labels(page: Page) -> Iterator[Occurrence]:
    """Yield headings and labels, and the `name_` links that lead to them within the page."""
    symbols: dict[str, SymbolId] = {}
    for file in page.files:
        for section in file.markup.sections:
            symbol = SymbolId(HEADING, file.location(section.title))
            symbols.setdefault(normal_name(section.title.text), symbol)
            yield _definition(symbol, file, section.title)
        for label in file.markup.labels:
            symbols[label.key] = SymbolId(
                LABEL, label.key, file.path if label.form is LabelForm.LINK else None
            )
            yield _definition(symbols[label.key], file, label.name)
    for file in page.files:
        for link in file.markup.links:
            key, place = normal_name(link.name.text), file.location(link.name)
            symbol = symbols.get(key, SymbolId(LABEL, key, page.path))
            yield Occurrence(symbol, place, link.name.text, is_bare_link=link.span.start == place.span.start)


def substitution_finder(page: Page) -> Callable[[str], Target | None]:
    """Return a lookup of substitutions. docutils tries a name as it is written, and then in any case."""
    exact = {target.name: target for target in reversed(list(substitutions(page)))}
    caseless = {name.lower(): target for name, target in exact.items()}
    return lambda name: exact.get(name) or caseless.get(name.lower())


def _substitutions(page: Page) -> Iterator[Occurrence]:
    find = substitution_finder(page)
    for file in page.files:
        for substitution in file.markup.substitutions:
            yield _definition(
                SymbolId(SUBSTITUTION, substitution.name.text, file.path), file, substitution.name
            )
        for use in file.markup.substitution_uses:
            target = find(use.name.value)
            home = target.location.path if target and target.location else None
            symbol = SymbolId(SUBSTITUTION, target.name if target else use.name.value, home)
            yield Occurrence(symbol, file.location(use.name), use.name.text)
