"""The names that Sphinx links without a role: those in annotations, and the types in info fields."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from doc_lsp.page.context import PageFile, Scope
from doc_lsp.page.descriptions import Description
from doc_lsp.page.xrefs import MAX_NAME, Xref
from doc_lsp.project.project import Project
from doc_lsp.project.versions import versions
from doc_lsp.syntax.annotations import linked_parts, signature_annotations
from doc_lsp.syntax.docstring_sections import KNOWN_SECTIONS, TYPE_SECTIONS, dedented, read_sections
from doc_lsp.syntax.info_fields import FieldType, field_types, linked_words
from doc_lsp.syntax.nodes import Directive, FieldList, Phrase, TypeName, is_template
from doc_lsp.syntax.signatures import joined_signatures
from doc_lsp.syntax.specs.autodoc import AUTODOC, base_directive
from doc_lsp.syntax.specs.content import PYTHON_OBJECTS
from doc_lsp.syntax.tokens import unescaped
from doc_lsp.text import Span, Word

_NAME = re.compile(r"(?<![\w.`])[^\W\d]\w*+(?:\.\w++)*+")
_NAME_OR_STRING = re.compile(rf"""{_NAME.pattern}|'[^']*'|"[^"]*\"""")
_BARE_TYPE = re.compile(r"[\w.\[\], |]+:?")
_WITH_TYPE_PARAMETERS = re.compile(r"[\w.]+\s*\[")
_TYPE_OPTIONS = {"data": "type", "attribute": "type", "property": "type", "type": "canonical"}
_AUTO_CALLABLES = ("autofunction", "autodecorator", "automethod", "autoclass", "autoexception")


@dataclass(frozen=True)
class TypeReader:
    """The reader of one file's types.

    A name in a type that Sphinx does not link, such as one in quotes, gives an `Xref` that is not checked,
    so that hover and rename still know it.
    """

    project: Project
    file: PageFile
    scopes: Mapping[Directive, Scope]
    inner_scopes: Mapping[Directive, Scope]
    description: Description | None
    """The object of which the file is the docstring."""

    def xrefs(self) -> Iterator[Xref]:
        for directive in self.file.markup.directives:
            if self._describes(directive):
                yield from self._of_description(directive)
        for type, fields, is_transformed in self._field_types:
            yield from self._of_field(type, fields, is_transformed)
        for docstring in self.file.markup.docstrings or ():
            scope = self.file.context_at(docstring.start).scope
            for word in _section_types(self.file, docstring):
                yield from self._with_unlinked(Phrase((word,)), [], None, scope)

    def drops(self, role: Xref) -> bool:
        """Return whether a role stands in a field of which Sphinx shows nothing, or only the text."""
        count = bisect_right(self._dropped, role.span.start, key=lambda span: span.start)
        return count > 0 and role.span.end <= self._dropped[count - 1].end

    @cached_property
    def _dropped(self) -> list[Span]:
        transformed = (type for type, _, is_transformed in self._field_types if is_transformed)
        return sorted(type.phrase.span for type in transformed if not type.keeps_roles)

    def _describes(self, directive: Directive) -> bool:
        """Return whether a directive describes a Python object other than a module."""
        is_auto = directive.kind in AUTODOC and base_directive(directive.kind) != "automodule"
        is_object = is_auto or directive.kind.removeprefix("py:") in PYTHON_OBJECTS
        return is_object and directive in self.inner_scopes

    def _is_typeset(self, directive: Directive) -> bool:
        has_domain = self.file.context_at(directive.name.span.start).domain.sure
        is_python = has_domain or directive.kind.startswith(("py:", "auto"))
        is_imported = not (directive.kind in AUTODOC and self.inner_scopes[directive].broken)
        return is_python and is_imported and not (directive.tentative or directive.option("no-typesetting"))

    def _of_description(self, directive: Directive) -> Iterator[Xref]:
        # A signature is read before its own class and `:module:` take effect.
        scope, is_typeset = self.scopes[directive], self._is_typeset(directive)
        for annotation, is_linked in self._annotations(directive):
            parts = linked_parts(annotation) if is_linked and is_typeset and annotation.text else []
            linked = [self._of_annotation(part, directive, scope) for part in parts]
            yield from self._with_unlinked(annotation, linked, directive, scope)

    def _annotations(self, directive: Directive) -> Iterator[tuple[Phrase, bool]]:
        """Yield the annotations of a description, each with whether Sphinx is sure to link them."""
        is_auto = directive.kind in AUTODOC
        is_used = not is_auto or base_directive(directive.kind) in _AUTO_CALLABLES
        version = versions(self.project).sphinx
        for signature in joined_signatures(directive):
            # `strip_signature_backslash` decides what a backslash means.
            is_final = is_used and "\\" not in signature.text and not is_template(signature.text)
            is_final &= not (() < version < (7, 1) and _WITH_TYPE_PARAMETERS.match(signature.text))
            for annotation, is_python in signature_annotations(signature):
                yield annotation, is_final and (is_python or version >= (9,))
        linked = _TYPE_OPTIONS.get(directive.kind.removeprefix("py:"))
        for name in dict.fromkeys(("type", linked or "type")):
            if option := directive.option(name):
                yield Phrase(option.lines).strip(), name == linked and not is_template(option.value)

    def _of_annotation(self, part: Phrase, directive: Directive, scope: Scope) -> Xref:
        part = part.slice(1) if part.text.startswith(("~", ".")) else part
        role = "py:obj" if part.text == "None" or part.text.startswith("typing.") else "py:class"
        name = re.sub(r"\s+", "", part.text) if re.fullmatch(r"\w+(?:\s*\.\s*\w+)*", part.text) else part.text
        return Xref(self.file, role, name, part, scope, TypeName(parent=directive), specific=True)

    @cached_property
    def _field_types(self) -> list[tuple[FieldType, FieldList, bool]]:
        """Return the types in descriptions and docstrings, each with whether Sphinx transforms its list."""
        markup, napoleon = self.file.markup, self.project.conf.lists_extension("sphinx.ext.napoleon")
        # What follows a heading belongs to its section, and no longer to the description.
        headings = {section.parent: section.first_line for section in reversed(markup.sections)}
        found: list[tuple[FieldType, FieldList, bool]] = []
        for fields in markup.field_lists:
            parent, line = fields.parent, fields.fields[0].name.line
            if parent and self._describes(parent):
                is_transformed = self._is_typeset(parent)
            elif self.description or markup.docstrings is not None:
                is_transformed = bool(not parent and self.description and self.description.what != "module")
            else:
                continue
            is_transformed &= line < headings.get(parent, line + 1)
            found += ((type, fields, is_transformed) for type in field_types(fields, napoleon))
        return found

    def _of_field(self, type: FieldType, fields: FieldList, is_transformed: bool) -> Iterable[Xref]:
        scope = self.file.context_at(type.phrase.span.start).scope
        has_links = is_transformed and type.is_linked and not is_template(type.phrase.text)
        words = linked_words(type.phrase) if has_links else ()
        linked = [self._of_word(word, type.role, fields.parent, scope) for word in words]
        return (
            () if "`" in type.phrase.text else self._with_unlinked(type.phrase, linked, fields.parent, scope)
        )

    def _of_word(self, word: Phrase, role: str, parent: Directive | None, scope: Scope) -> Xref:
        """Return a link in a field. Sphinx takes a `~` off only if it shortens the name, and a dot never."""
        is_short = word.text.startswith("~") and "." in word.text
        word = word.slice(1) if is_short else word
        node = TypeName(parent=parent, is_raised=role == "py:exc")
        role = "py:obj" if word.text.startswith("typing.") else "py:class" if is_short else role
        return Xref(self.file, role, unescaped(word.text), word, scope, node, specific=True)

    def _with_unlinked(
        self, type: Phrase, linked: list[Xref], parent: Directive | None, scope: Scope
    ) -> Iterable[Xref]:
        """Return the links of a type, and an unchecked one for each other name in it."""
        spans, found = {xref.span for xref in linked}, [xref for xref in linked if xref.name]
        for match in (_NAME_OR_STRING if "Literal" in type.text else _NAME).finditer(type.text):
            name = type.slice(*match.span())
            if name.span not in spans and match[0] not in ("or", "of") and match[0][0] not in "'\"":
                node = TypeName(parent=parent)
                found.append(
                    Xref(self.file, "py:obj", match[0], name, scope, node, specific=True, checked=False)
                )
        return (xref for xref in found if len(xref.name) <= MAX_NAME)


def _section_types(file: PageFile, docstring: Span) -> Iterator[Word]:
    """Yield the types in the Google and NumPy sections of a docstring, as it stands in its Python file."""
    rows = range(docstring.start.line + 1, docstring.end.line + 1)
    texts = (file.lines[row][: docstring.end.column if row == rows[-1] else None].rstrip() for row in rows)
    lines = [Word(text, row, 0) for row, text in zip(rows, texts, strict=True)]
    # A backslash joins a line to the one above, whatever its indent.
    unjoined = [line for line in lines if line is lines[0] or not file.lines[line.line - 1].endswith("\\")]
    for section in read_sections(dedented(unjoined)):
        title = section.title.lower()
        for item in section.items if title in KNOWN_SECTIONS and title != "methods" else ():
            type = item.type or (item.name if title in TYPE_SECTIONS else None)
            if type and (_BARE_TYPE.fullmatch(type.text) or (item.type and "`" not in type.text)):
                yield type
