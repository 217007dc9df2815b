"""The targets that a page spells out, and the auto* directives that will make more."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from doc_lsp.config.conf import Flag
from doc_lsp.index.collect import autosummary_entries, descriptions
from doc_lsp.index.collect.autodoc_options import class_doc_from, is_indexed, read_selection, shows_bases
from doc_lsp.index.contribution import Autodoc, Contribution, GeneratedPage
from doc_lsp.library.queries import LISTED
from doc_lsp.outcomes import Unknown
from doc_lsp.page.context import ObjectName, PageFile, Scope
from doc_lsp.page.includes import included_path, standard_markup
from doc_lsp.page.page import Page
from doc_lsp.project.documents import absolute_name, possible_name, split_suffix
from doc_lsp.project.generated_files import generator_of
from doc_lsp.project.project import Project
from doc_lsp.symbols import Location
from doc_lsp.syntax.arguments import parse_argument
from doc_lsp.syntax.dialect import NOTEBOOK_SUFFIX, Dialect
from doc_lsp.syntax.nodes import Directive, Form, LabelForm, normal_name
from doc_lsp.syntax.specs.autodoc import AUTODOC
from doc_lsp.syntax.specs.content import PANELS
from doc_lsp.targets import (
    DOCUMENT,
    FILE,
    LABEL,
    LISTING,
    NAMESPACES,
    PYTHON,
    ROLE,
    SUBSTITUTION,
    TERM,
    Basis,
    Doubt,
    Target,
    TargetOrigin,
)
from doc_lsp.text import Word

_CALL = re.compile(r"[:{](?:py:)?(?:func|meth)[:}]`[~.\w]+`")
_CITATION = re.compile(r" *+\.\. \[(\w[\w.:+-]*+)\](?: |$)")


def collect(page: Page, document: str) -> Contribution:
    contribution = Contribution(title=title_of(page), is_orphan=any(map(_is_orphan, page.files)))
    names = (possible_name(page.project, path) for path in _included_paths(page))
    contribution.included += filter(None, names)
    for file in page.files:
        contribution.targets += _labels(page, file, document)
        contribution.targets += _section_labels(page, file, document)
        contribution.targets += _citations(file, document)
        contribution.targets += _terms(page.project, file, document)
        contribution.targets += (
            Target(ROLE, role.name.text.lower()) for role in file.markup.role_definitions
        )
        contribution.add(descriptions.collect(page, file, document))
        contribution.listed += _listed(page, file, document)
    contribution.doubts += (doubt for path in page.unread for doubt in unread_doubts(page.project, path))
    for object_name in page.object_names:
        # What autodoc writes for a MyST directive is printed as text, and makes no target.
        is_run = object_name.directive.kind in AUTODOC and object_name.directive.dialect is Dialect.RST
        if is_run and object_name.query.directive != LISTED:
            place = object_name.file.location(object_name.word)
            contribution.requests += ((request, place) for request in _requests(page, object_name, document))
    return contribution


def _included_paths(page: Page) -> Iterator[Path]:
    """Yield every included file. Sphinx also counts one that is shown as it stands."""
    yield from page.included_paths
    yield from (included_path(page.project, page.path, d) for _, d in page.directives if d.kind == "include")


def orphan_mark(file: PageFile) -> Word | None:
    """Return the first `:orphan:` field of a file, wherever it stands."""
    blocks = file.markup.blocks if ":orphan:" in file.text else ()
    return next((b.line.word for b in blocks if b.line.word.text.startswith(":orphan:")), None)


def _is_orphan(file: PageFile) -> bool:
    """Return whether the field comes before any text. A directive above it may well print nothing."""
    mark = orphan_mark(file)
    above = takewhile(lambda block: block.line.word != mark, file.markup.blocks if mark else ())
    return bool(mark) and not any(b.form in (Form.TITLE, Form.PARAGRAPH) and not b.line.indent for b in above)


def unread_doubts(project: Project, path: Path) -> Iterator[Doubt]:
    """Yield the doubts about an included file that we cannot read, unless Sphinx cannot either."""
    if project.page_disk.exists(path):
        yield from doubts_about(
            Doubt(FILE, "it cannot be read", basis=Basis.UNREAD, place=Location(path)), f"'{path.name}'"
        )
    elif generator := generator_of(project, path):
        yield from doubts_about(generator, f"'{path.name}'")


def doubts_about(file: Doubt, subject: str) -> Iterator[Doubt]:
    """Yield the doubts about what a file defines, given the doubt about the file itself."""
    # Code that we have read makes it of what the repository holds.
    basis = Basis.UNREAD if file.basis is Basis.UNREAD else Basis.COMPUTED
    why = f"{subject} may define it, and {file.reason}"
    for space in (*NAMESPACES, LISTING):
        if space != DOCUMENT:
            doubt = Doubt(space, why, if_exists=space == PYTHON, basis=basis, is_about_text=True)
            yield replace(doubt, remedy=file.remedy, place=file.place)


def _terms(project: Project, file: PageFile, document: str) -> Iterator[Target]:
    for term in file.markup.terms:
        text, place = term.name.text, file.location(term.name)
        is_call = bool(_CALL.fullmatch(text)) and project.conf.add_function_parentheses
        names = _either(is_call, f"{term.text}()", term.text)
        certain = len(names) == 1 and not term.tentative
        yield from (Target(TERM, name, document, place, certain=certain) for name in names)


def _either(flag: Flag, when_set: str, otherwise: str) -> list[str]:
    return [when_set, otherwise] if isinstance(flag, Unknown) else [when_set if flag else otherwise]


def _listed(page: Page, file: PageFile, document: str) -> Iterator[str]:
    for entry in file.markup.toctree_entries:
        if (name := entry.target.text) != "self" and "://" not in name:
            yield absolute_name(document, split_suffix(page.project, name)[0])


def generated_pages(
    page: Page, text: str, document: str, is_generated: bool = False
) -> Iterator[tuple[GeneratedPage, Location]]:
    # In a notebook's JSON, no line looks like a directive.
    is_searched = (
        autosummary_entries.generates(page.project, document) and page.path.suffix != NOTEBOOK_SUFFIX
    )
    if is_generated or is_searched:
        found = autosummary_entries.find_generated_pages(page.project, text, posixpath.dirname(document))
        yield from ((generated, Location(page.path, span)) for generated, span in found)


def title_of(page: Page) -> str:
    sections = (section for file in page.files for section in file.markup.sections)
    return next((section.text for section in sections), "")


def substitutions(page: Page) -> Iterator[Target]:
    """Yield the substitutions that a page can use: its own, conf.py's and Sphinx's."""
    if page.files[0].markup.myst:
        # MyST reads neither the prolog nor the definitions in `eval-rst`.
        yield from _built_in_substitutions("wordcount-words", "wordcount-minutes")
    else:
        yield from own_substitutions(page)
        yield from page.project.derived(_shared_substitutions)


def surroundings(project: Project) -> Iterator[Page]:
    """Yield the text that conf.py puts before and after every page."""
    for text in (project.conf.rst_prolog, project.conf.rst_epilog):
        if isinstance(text, str) and text and project.conf.path:
            yield Page(project, project.conf.path, text, Scope())


def _shared_substitutions(project: Project) -> list[Target]:
    found = [target for page in surroundings(project) for target in own_substitutions(page)]
    conf = project.conf.path
    shared = [replace(t, location=None) if t.location and t.location.path == conf else t for t in found]
    return shared + _built_in_substitutions()


def _built_in_substitutions(*more: str) -> list[Target]:
    names = ("version", "release", "today", "translation progress", *more)
    return [Target(SUBSTITUTION, name, origin=TargetOrigin.BUILT_IN) for name in names]


def own_substitutions(page: Page) -> Iterator[Target]:
    for file in page.files:
        for substitution in file.markup.substitutions:
            name, directive = substitution.name, substitution.directive
            text = file.lines[directive.marker.line][directive.marker.span.end.column :].strip()
            yield Target(SUBSTITUTION, name.text, location=file.location(name), title=text)
        for markup in standard_markup(page.project, file.markup):
            for name, directive in ((each.name, each.directive) for each in markup.substitutions):
                text = " ".join((f"{directive.kind}::", *(word.text for word in directive.arguments)))
                yield Target(SUBSTITUTION, name.text, title=text, origin=TargetOrigin.BUILT_IN)


def _labels(page: Page, file: PageFile, document: str) -> Iterator[Target]:
    captioned = set(_around_captions(file))
    for label in file.markup.labels:
        if label.form is not LabelForm.LINK:
            # What follows it in the built page may be a heading from another file.
            is_lent = label.before and (label.before in captioned or _may_lend_title(label.before))
            may_get_title = file is not page.own or is_lent
            certain = not label.tentative and not (label.title is None and may_get_title)
            place = file.location(label.name)
            # Only part of its name stands at the place.
            origin = TargetOrigin.IMPLIED if label.tail else TargetOrigin.WRITTEN
            yield Target(LABEL, label.key, document, place, label.title or "", origin, certain=certain)


def _around_captions(file: PageFile) -> Iterator[Directive]:
    """Yield the directives around a toctree with a caption, which a label before them takes as its title."""
    for directive in file.markup.directives:
        outer = directive.parent if directive.kind == "toctree" and directive.option("caption") else None
        while outer:
            # Sphinx takes a `container` for a code block, and looks no further.
            if outer.kind != "container":
                yield outer
            outer = outer.parent


def _citations(file: PageFile, document: str) -> Iterator[Target]:
    """Yield the citations, each of which is a label too for a link with a title of its own."""
    if ".. [" in file.text:
        inert = {row for rows in file.markup.inert for row in rows}
        for row, line in enumerate(file.lines):
            if row not in inert and (match := _CITATION.match(line)) and not match[1].isdigit():
                place = file.location(Word(line, row, 0).group(match, 1))
                yield Target(
                    LABEL, match[1].lower(), document, place, origin=TargetOrigin.IMPLIED, certain=False
                )


def _may_lend_title(directive: Directive) -> bool:
    """Return whether its output, which we do not see, may start with a heading or have a caption."""
    kind = directive.kind
    is_generator = re.fullmatch(r"include|auto(?!class$)\w+|(?:py:)?(?:current)?module", kind)
    return bool(is_generator) or directive.hides_content or kind in PANELS


def _section_labels(page: Page, file: PageFile, document: str) -> Iterator[Target]:
    for section in file.markup.sections:
        place, title = file.location(section.title), section.title.text
        for label in section_label(page.project, document, title, section.level, place):
            yield replace(label, title=section.text)


def section_label(
    project: Project, document: str, title: str, level: int, place: Location
) -> Iterator[Target]:
    """Yield the label that autosectionlabel gives a heading, if any."""
    conf = project.conf
    if "sphinx.ext.autosectionlabel" not in conf.extensions.known:
        return
    depth = conf.autosectionlabel_maxdepth
    if isinstance(depth, Unknown) or not 0 < depth < level:
        for name in (names := _either(conf.autosectionlabel_prefix_document, f"{document}:{title}", title)):
            label = Target(LABEL, normal_name(name), document, place, title, TargetOrigin.SECTION)
            yield label if len(names) == 1 and isinstance(depth, int) else replace(label, certain=False)


def _requests(page: Page, object_name: ObjectName, document: str) -> Iterator[Autodoc]:
    directive, query = object_name.directive, page.verdict(object_name)[0]
    if query.routes():
        indexed = is_indexed(page.project, directive)
        certain = page.project.conf.knows_autodoc and not directive.tentative and query == object_name.query
        context = object_name.file.context_at(directive.name.span.start)
        defaults, source = (context.domain, context.role), class_doc_from(page.project, directive)
        argument = parse_argument(directive.argument) if directive.argument else None
        shown = bool(argument and argument.has_signature), shows_bases(page.project, directive)
        yield (request := Autodoc(query, document, indexed, certain, None, defaults, source, *shown))
        if selection := read_selection(page.project, directive):
            yield replace(request, members=selection, has_signature=False)
