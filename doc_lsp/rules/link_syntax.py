"""The part of `syntax` about the names that docutils resolves within a page: `name_`, `name__` and `[1]_`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from doc_lsp.diagnostics import Code, Diagnostic, Fix, Severity
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.project.name_search import is_spelled_out
from doc_lsp.project.versions import versions
from doc_lsp.rules.other_text import has_all_files, other_text, skimmed_text
from doc_lsp.spelling import did_you_mean, is_slip, near_misses, plural
from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.nodes import LabelForm, Phrase, normal_name
from doc_lsp.syntax.tokens import Inline
from doc_lsp.text import Span

_NOTE = re.compile(r"\.\.\s+\[#?([^\]\s]+)\]")
_NUMBERED_NOTE = re.compile(r"\.\.\s+\[#")
_EMBEDDED = re.compile(r"(?:(.*\s)|)<([^<>]+)>", re.DOTALL)
_GLUED_ADDRESS = re.compile(r"[^\s<]()<\w+:[^<>]+>\Z")


class _NamedLink(NamedTuple):
    """A link with a title and an address, whose single underscore makes the title a name."""

    name: str
    address: str
    whole: Phrase


def check(page: Page) -> Iterator[Diagnostic]:
    yield from _defined_twice(page.own)
    yield from _repeated_titles(page)
    yield from dead_links(page)
    # Napoleon and numpydoc leave few of a docstring's titles, so we cannot count those of its document.
    yield from () if page.description else _ambiguous_links(page)
    yield from _anonymous_links(page)
    yield from _spare_note_references(page)


def _error(file: PageFile, span: Span, message: str, suggestions: tuple[str, ...] = ()) -> Diagnostic:
    return Diagnostic(file.path, span, Code.SYNTAX, message, suggestions, level=Severity.ERROR)


def _defined_twice(file: PageFile) -> Iterator[Diagnostic]:
    """Yield repeated substitutions, links and notes. Labels for `:ref:` are left to `duplicate-target`."""
    names: set[str] = set()
    for substitution in file.markup.substitutions:
        name = substitution.name
        if not substitution.directive.tentative:
            if name.text in names:
                yield _error(file, name.span, f'Duplicate substitution definition name: "{name.text}".')
            names.add(name.text)
    links = (
        label for label in file.markup.block_labels if label.form is LabelForm.LINK and not label.tentative
    )
    notes = (note for note in file.markup.notes if not (note.goes_by_order or note.tentative))
    named = [(link.name, link.key, "".join(link.link.split())) for link in links]
    named += ((note.label, note.key, str(note.label.span)) for note in notes)
    meanings: dict[str, str] = {}
    for word, key, meaning in sorted(named, key=lambda each: each[0].span):
        if meanings.setdefault(key, meaning) != meaning:
            yield Diagnostic(file.path, word.span, Code.SYNTAX, f'Duplicate explicit target name: "{key}".')


def _repeated_titles(page: Page) -> Iterator[Diagnostic]:
    """Yield the links with the title of another and a different address. docutils 0.22 allows them."""
    labels = (label for file in page.files for label in file.markup.block_labels)
    addresses = {label.key: "".join(label.link.split()) for label in labels if not label.tentative}
    for file in page.files:
        for name, address, whole in _named_links(file.markup):
            if addresses.setdefault(name, address) == address:
                continue
            if (versions(page.project).docutils or (0, 22)) < (0, 22):
                fix = Fix.of("Make the link anonymous", Span(whole.span.end, whole.span.end), "_")
                message = f'Duplicate explicit target name: "{name}".'
                yield Diagnostic(file.path, whole.words[0].span, Code.SYNTAX, message, fixes=(fix,))


def dead_links(page: Page) -> Iterator[Diagnostic]:
    uses = [(file, name) for file in page.files for name in _uses(file.markup)]
    known = {name for file in page.files for name in _names(file.markup)} if uses else set()
    uses = [(file, name) for file, name in uses if normal_name(name.text) not in known]
    if not uses or not has_all_files(page):
        return
    words = {max(re.findall(r"\w+", use.text.lower()), key=len, default="") for _, use in uses}
    other = other_text(page, lambda text: ".. _" in text or "[#" in text or any(w in text for w in words))
    known |= {name for markup in other.markups for name in _names(markup)}
    may_be_numbered = any(
        _NUMBERED_NOTE.search(m.source) for m in (*other.markups, *(f.markup for f in page.files))
    )
    for file, use in uses:
        name = normal_name(use.text)
        if name in known or (name.isdigit() and may_be_numbered) or _may_be_added(page, name):
            continue
        if glued := _GLUED_ADDRESS.search(use.text):
            fixes = (Fix.of("Insert a space", use.slice(*glued.span(1)).span, " "),)
            message = f'Unknown target name: "{name}". An address needs a space before its "<".'
            yield Diagnostic(file.path, use.words[0].span, Code.SYNTAX, message, (), fixes, Severity.ERROR)
        elif other.is_complete or (not re.search(r"\d", name) and any(is_slip(name, each) for each in known)):
            suggestions = near_misses(name, known) if use.word and not name.isdigit() else ()
            message = f'Unknown target name: "{name}".{did_you_mean(suggestions)}'
            yield _error(file, use.words[0].span, message, suggestions)


def _may_be_added(page: Page, name: str) -> bool:
    """Return whether a handler may add the target to a docstring."""
    project = page.project
    return bool(page.description and project.extensions.docstring_handlers) and is_spelled_out(project, name)


def _ambiguous_links(page: Page) -> Iterator[Diagnostic]:
    """Yield the uses of a name that several titles have, and no label."""
    uses = [(file, link.name) for file in page.files for link in file.markup.links if not link.tentative]
    counts: dict[str, int] = defaultdict(int)
    for file in page.files if uses else ():
        for section in file.markup.sections:
            counts[normal_name(section.text)] += not section.parent
    uses = [(file, name) for file, name in uses if counts[normal_name(name.text)] > 1]
    if uses and (other := other_text(page, lambda text: "_" in text)).is_complete:
        markups = (*other.markups, *(file.markup for file in page.files))
        explicit = {name for markup in markups for name in _explicit_names(markup)}
        for file, use in uses:
            if (name := normal_name(use.text)) not in explicit:
                message = f'Duplicate target name, cannot be used as a unique reference: "{name}".'
                yield _error(file, use.words[0].span, message)


def _anonymous_links(page: Page) -> Iterator[Diagnostic]:
    links = [(file, link) for file in page.files for link in _anonymous(file.markup)]
    targets = [(file, span) for file in page.files for span in file.markup.anonymous_targets]
    if len(links) == len(targets) or (len(links) < len(targets) and "__" in skimmed_text(page)):
        return
    other = other_text(page, lambda text: "__" in text)
    if other.is_complete and not any(m.anonymous_targets or any(_anonymous(m)) for m in other.markups):
        file, span = (links[len(targets) :] or targets[len(links) :])[0]
        message = f"Anonymous hyperlink mismatch: {len(links)} references but {len(targets)} targets."
        yield _error(file, span, message)


def _anonymous(markup: Markup) -> Iterator[Span]:
    found = markup.inline("__", Inline.ANONYMOUS_LINK, Inline.SUBSTITUTION)
    phrases = (prose.phrase.slice(*token.whole) for prose, token in found)
    links = (phrase for phrase in phrases if phrase.text.endswith("__"))
    return (link.words[0].span for link in links if not _EMBEDDED.fullmatch(link.text[1:-3]))


def _spare_note_references(page: Page) -> Iterator[Diagnostic]:
    """Yield the first `[#]_` and the first `[*]_` for which no footnote is left."""
    for mark, kind in (("#", "autonumbered"), ("*", "symbol")):
        uses = [(f, use) for f in page.files for use in f.markup.note_references if use.key == mark]
        count = sum(note.key == mark for file in page.files for note in file.markup.notes)
        if len(uses) > count:
            other = other_text(page, lambda text: ".. [" in text)
            if other.is_complete and not any(markup.notes for markup in other.markups):
                file, use = uses[count]
                message = f"Too many {kind} footnote references: only {plural(count, 'footnote')} available."
                yield _error(file, use.label.span, message)


def _uses(markup: Markup) -> Iterator[Phrase]:
    # Of a field such as `:param coef_:`, Sphinx keeps only the text of the name.
    fields = (field.name for each in markup.field_lists for field in each.fields)
    names = {name.line: name.span for name in fields if " " in name.text and "_" in name.text}
    for link in markup.links:
        start = link.span.start
        if not (link.tentative or (start.line in names and names[start.line].touches(start))):
            yield link.name
    for use in markup.note_references:
        if not (use.tentative or use.is_citation or use.goes_by_order):
            yield Phrase((use.label.slice(use.label.text.startswith("#")),))


def _names(markup: Markup) -> Iterator[str]:
    yield from _explicit_names(markup)
    yield from (normal_name(section.text) for section in markup.sections)
    yield from (normal_name(heading.text) for heading in (markup.myst.headings if markup.myst else ()))
    yield from (normal_name(section.title.text) for section in markup.sections)
    for directive in markup.directives:
        if directive.kind == "contents":
            yield normal_name(" ".join(word.text for word in directive.arguments) or "contents")


def _explicit_names(markup: Markup) -> Iterator[str]:
    yield from (label.key for label in markup.block_labels)
    yield from map(normal_name, _NOTE.findall(markup.source))
    yield from (normal_name(option.value) for d in markup.directives if (option := d.option("figname")))
    for prose, token in markup.inline("`", Inline.TARGET, Inline.LINK):
        text = prose.phrase.text[slice(*token.content)]
        if token.kind is Inline.TARGET:
            yield normal_name(text)
        elif match := _EMBEDDED.fullmatch(text):
            yield normal_name(match[1] or match[2])


def _named_links(markup: Markup) -> Iterator[_NamedLink]:
    for prose, token in markup.inline(">`_", Inline.LINK):
        match = _EMBEDDED.fullmatch(prose.phrase.text[slice(*token.content)])
        if match and match[1] and not (prose.tentative or match[2].endswith("_")):
            yield _NamedLink(
                normal_name(match[1]), "".join(match[2].split()), prose.phrase.slice(*token.whole)
            )
