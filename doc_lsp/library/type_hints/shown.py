"""The names that autodoc links in the description of one object."""

import ast
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from itertools import chain
from typing import NamedTuple

from doc_lsp.library import autodoc_object, declarations
from doc_lsp.library.autodoc_object import AutodocObject
from doc_lsp.library.interpreter import classes
from doc_lsp.library.interpreter.values import (
    Class,
    Function,
    Program,
    Property,
    Value,
    definite,
)
from doc_lsp.library.queries import Definition
from doc_lsp.library.type_hints import signatures
from doc_lsp.library.type_hints.defaults import prints_as_python
from doc_lsp.library.type_hints.evaluation import Evaluation, NameForm, PrintedName
from doc_lsp.library.type_hints.hints import RETURN, Annotation, Strings, printed
from doc_lsp.symbols import Location


class Part(Enum):
    SIGNATURE = auto()
    FIELD = auto()
    ROLE = auto()
    """A base class, an alias, or a type that sphinx-autodoc-typehints adds."""
    OBJECT_ROLE = auto()
    """A base class as autoapi links it, which finds an object of any type."""


class TypeLink(NamedTuple):
    part: Part
    printed: PrintedName


class HintOptions(NamedTuple):
    in_signature: bool
    in_header: bool
    """Whether overloads and the types of variables and properties are shown."""
    has_field: Callable[[str], bool] | None
    """Whether the type of a parameter, or RETURN, gets a field. None if none does."""
    by_extension: bool
    """Whether sphinx-autodoc-typehints makes those fields."""
    shows_bases: bool
    is_wanted: Callable[[str], bool] | None
    """Whether the text of an annotation is worth evaluating. None if all are."""


def type_links(program: Program, owner: Definition, name: str, options: HintOptions) -> list[TypeLink]:
    """Return the links of a member of a module or class."""
    holder = autodoc_object.of_found(program, owner).value
    if holder is None or (obj := autodoc_object.of_member(program, holder, name)) is None:
        return []
    return list(_Links(program, holder, obj, options).find())


class _Links(NamedTuple):
    program: Program
    holder: Value
    obj: AutodocObject
    options: HintOptions

    def find(self) -> Iterator[TypeLink]:
        match self.obj.value:
            case Class() as cls:
                yield from self._of_class(cls)
            case Function() as function:
                yield from self._of_function(function)
            case Property(getter=[Function() as getter, *_]):
                signature = signatures.of_function(getter, True)
                if signature and self.options.in_header and not self.obj.vague:
                    yield from self._links(Part.SIGNATURE, signature.annotations, Strings.TOGETHER)
            case _:
                yield from self._of_variable()

    def _links(
        self,
        part: Part,
        annotations: list[Annotation],
        strings: Strings,
        is_shown: Callable[[str], bool] = bool,
    ) -> Iterator[TypeLink]:
        shown = [each for each in annotations if each.name and is_shown(each.name)]
        is_wanted = self.options.is_wanted
        if shown and (is_wanted is None or any(is_wanted(ast.unparse(each.node)) for each in shown)):
            for annotation, names in printed(self.program, annotations, strings):
                yield from (TypeLink(part, name) for name in names if annotation in shown)

    def _of_signature(self, signature: signatures.WrittenSignature, fields: Strings) -> Iterator[TypeLink]:
        options, annotations = self.options, signature.annotations
        # sphinx-autodoc-typehints hides overloads from autodoc.
        if signature.overloads and options.in_header and not options.by_extension:
            yield from self._links(Part.SIGNATURE, signature.overloads, Strings.EACH)
        elif options.in_signature:
            yield from self._of_parameters(signature)
            yield from self._links(Part.SIGNATURE, annotations, Strings.TOGETHER, RETURN.__eq__)
        if options.has_field and options.by_extension:
            links = self._links(Part.ROLE, annotations, Strings.FORCED, options.has_field)
            # It links a type variable, or a new type, to `typing`.
            yield from (link for link in links if link.printed.form is not NameForm.TYPE_VARIABLE)
        elif options.has_field:
            yield from self._links(Part.FIELD, annotations, fields, options.has_field)

    def _of_parameters(self, signature: signatures.WrittenSignature) -> Iterable[TypeLink]:
        """Return their links. In a list that it cannot parse, Sphinx links less or nothing."""
        links = list(self._links(Part.SIGNATURE, signature.annotations, Strings.TOGETHER, RETURN.__ne__))
        if not links or self.program.conf.autodoc_preserve_defaults is True:
            return links
        is_parsed = all(prints_as_python(self.program, *each) for each in signature.defaults)
        return links if is_parsed else _doubted(links)

    def _of_function(self, function: Function) -> Iterator[TypeLink]:
        node, obj = function.node, self.obj
        if (signature := signatures.of_function(function, isinstance(self.holder, Class))) is None:
            return
        # Autodoc looks for overloads under the name that it documents.
        if obj.inherited_from or getattr(node, "name", "") != obj.name:
            signature = signature._replace(overloads=[])
        links = self._of_signature(signature, Strings.TOGETHER)
        if (has_field := self.options.has_field) and not self.options.by_extension:
            # The receiver is left out of the signature, but not of the fields.
            receiver = [each._replace(name="" if each.name else "self") for each in signature.annotations]
            links = chain(links, self._links(Part.FIELD, receiver, Strings.TOGETHER, has_field))
        if self.options.in_signature and self.options.is_wanted is None:
            reading = Evaluation(self.program, function.frame, None)
            names = (name for type in signatures.dispatched_types(function) for name in reading.names(type))
            links = chain(
                links, (TypeLink(Part.SIGNATURE, name) for name in names if name.form is NameForm.CLASS)
            )
        yield from _doubted(links) if autodoc_object.may_change(function) else links

    def _of_class(self, cls: Class) -> Iterator[TypeLink]:
        place = cls.frame.file.location(cls.node, cls.node.name)
        if self.obj.is_alias or cls.frame.file.is_stub:
            return
        if self.options.shows_bases and self.options.is_wanted is None:
            reading = Evaluation(self.program, cls.frame, None)
            yield from _roles(name for base in cls.node.bases for name in reading.names(base))
        if (signature := signatures.of_class(self.program, cls)) is None:
            yield TypeLink(Part.SIGNATURE, PrintedName("", NameForm.UNKNOWN, place))
            return
        # For the fields, autodoc evaluates the annotations of the class, and not those of its constructor.
        variables, has_field = signatures.variable_annotations(self.program, cls), self.options.has_field
        if has_field and not self.options.by_extension:
            own, nodes = {each.name for each in variables}, {each.node for each in signature.annotations}
            shared = [each if each.node in nodes else each._replace(name="") for each in variables]
            yield from (_at(x, place) for x in self._links(Part.FIELD, shared, Strings.TOGETHER, has_field))
            self = self._replace(
                options=self.options._replace(has_field=lambda n: n not in own and has_field(n))
            )
        yield from (_at(link, place) for link in self._of_signature(signature, Strings.KEPT))

    def _of_variable(self) -> Iterator[TypeLink]:
        program, holder, name = self.program, self.holder, self.obj.name
        member = definite(program.attribute(holder, name)) or next(
            declarations.declarations(program, holder, name), None
        )
        if member and member.frame and member.assigned and autodoc_object.is_generic_alias(program, member):
            if self.options.is_wanted is None:
                yield from _roles(Evaluation(program, member.frame, None).names(member.assigned))
            return
        annotations = signatures.variable_annotations(program, holder)
        first = next((each for each in annotations if each.name == name), None)
        # If evaluation fails, autodoc has only the annotations of the class itself.
        is_own = first and (not isinstance(holder, Class) or first.frame is classes.body(program, holder))
        if is_own and self.options.in_header:
            marked = [each if each is first else each._replace(name="") for each in annotations]
            yield from self._links(Part.SIGNATURE, marked, Strings.TOGETHER)


def _roles(names: Iterable[PrintedName]) -> Iterator[TypeLink]:
    for name in names:
        if name.form is not NameForm.WRITTEN:
            yield TypeLink(
                Part.ROLE, name._replace(form=NameForm.UNKNOWN) if name.form is NameForm.UNDEFINED else name
            )


def _doubted(links: Iterable[TypeLink]) -> Iterator[TypeLink]:
    return (TypeLink(part, name._replace(form=NameForm.UNKNOWN)) for part, name in links)


def _at(link: TypeLink, place: Location) -> TypeLink:
    """Put a link of an inherited constructor at the class, if it is written in another file."""
    is_near = link.printed.place.path == place.path
    return link if is_near else link._replace(printed=link.printed._replace(place=place))
