"""The annotations of an object, as autodoc gets them from `typing.get_type_hints`."""

import ast
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from doc_lsp.library.interpreter.values import Frame, Program
from doc_lsp.library.type_hints.evaluation import Evaluation, NameForm, PrintedName, has_type_parameters
from doc_lsp.python.scope import FunctionNode

RETURN = "return"


class Annotation(NamedTuple):
    name: str
    """That of the parameter or attribute, or RETURN."""
    node: ast.expr
    frame: Frame
    is_string: bool = False
    """Whether autodoc reads it from the source, so that Python has not evaluated it."""


class Strings(Enum):
    """What becomes of the annotations that are strings."""

    TOGETHER = auto()
    """They are evaluated, unless one of them fails."""
    EACH = auto()
    KEPT = auto()
    FORCED = auto()
    """They are evaluated with the imports under `TYPE_CHECKING`."""


def function_annotations(node: FunctionNode, frame: Frame, is_bound: bool) -> list[Annotation]:
    """Return the annotations of a function. That of the receiver has no name, since it is not shown."""
    arguments = node.args
    first = [*arguments.posonlyargs, *arguments.args][:1] if is_bound else []
    listed = (each for each in ast.iter_child_nodes(arguments) if isinstance(each, ast.arg))
    found = [Annotation("" if a in first else a.arg, a.annotation, frame) for a in listed if a.annotation]
    return [*found, Annotation(RETURN, node.returns, frame)] if node.returns else found


def printed(
    program: Program, annotations: Sequence[Annotation], strings: Strings
) -> Iterator[tuple[Annotation, list[PrintedName]]]:
    """Yield each annotation with the names that autodoc prints for it."""
    evaluated = [_names(program, each, strings is not Strings.KEPT) for each in annotations]
    fails = [any(name.form is NameForm.UNDEFINED for name in names) for names in evaluated]
    for annotation, names, failed in zip(annotations, evaluated, fails, strict=True):
        if (strings is Strings.TOGETHER and any(fails)) or (strings is Strings.EACH and failed):
            names = _names(program, annotation, False)
        is_generic = any(_in_generic(each) for each in annotations)
        yield (
            annotation,
            [_doubted(name) if is_generic or name.form is NameForm.UNDEFINED else name for name in names],
        )


def _doubted(name: PrintedName) -> PrintedName:
    return name._replace(form=NameForm.UNKNOWN)


def _names(program: Program, annotation: Annotation, evaluates_strings: bool) -> list[PrintedName]:
    node, frame = annotation.node, annotation.frame
    module = _module_of(frame)
    is_string = annotation.is_string or "annotations" in module.scope.bindings
    reading = Evaluation(program, frame, module if evaluates_strings else None)
    if not is_string:
        return reading.names(node)
    if not evaluates_strings:
        # Sphinx takes the quotes off a string within the string.
        return Evaluation(program, frame, None, is_written=not isinstance(node, ast.Constant)).names(node)
    names = Evaluation(program, module, module, is_deferred=True).names(node)
    alias = program.conf.autodoc_type_aliases.known.get(ast.unparse(node))
    is_plain = isinstance(alias, str) and alias.lstrip("~").replace(".", "_").isidentifier()
    return (
        [PrintedName(str(alias).lstrip("~"), NameForm.WRITTEN, names[0].place)]
        if is_plain and names
        else names
    )


def _module_of(frame: Frame) -> Frame:
    return _module_of(frame.parent) if frame.parent else frame


def _in_generic(annotation: Annotation) -> bool:
    """Return whether it may name a type parameter, of which the versions of Sphinx make different things."""
    frame = annotation.frame
    around = frame.file.statements_at(annotation.node.lineno)
    return any(isinstance(s, ast.ClassDef | FunctionNode) and has_type_parameters(s) for s in around)
