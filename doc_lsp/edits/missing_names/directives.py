"""The lines that describe one more object."""

import re
from collections.abc import Sequence

from doc_lsp.edits.insertions import STEP
from doc_lsp.edits.missing_names.member_options import described_by_docstring, new_options, widened
from doc_lsp.library.public_names import Wanted
from doc_lsp.library.public_objects import PublicName, public_names
from doc_lsp.library.queries import ENTRY, Definition
from doc_lsp.outcomes import Found
from doc_lsp.page.context import Scope
from doc_lsp.project.project import Project
from doc_lsp.resolve.coverage import definition_of
from doc_lsp.symbols import CLASS_KINDS, Kind
from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.nodes import Directive

_HEAD = re.compile(r"^(?:(?:async )?def|class) \w+(\(.*)", re.MULTILINE | re.DOTALL)


def spelling(project: Project, scope: Scope, directive: str, name: PublicName, length: int = 1) -> str:
    """Return the shortest end of a name, of at least `length` parts, by which a directive finds it."""
    path = name.path
    for start in range(max(len(path) - length, 0), -1, -1):
        outcome = project.library.read(scope.query(directive, path[start:]))
        route = outcome.value.route if isinstance(outcome, Found) else None
        if route and route.path == path and (directive == ENTRY or route.module_length == name.module_length):
            return ".".join(path[start:])
    return f"{'.'.join(path[: name.module_length])}::{'.'.join(path[name.module_length :])}"


def auto_directive(
    project: Project, scope: Scope, name: PublicName, like: Directive | None = None
) -> list[str]:
    """Return an auto* directive, with the flags of a sibling of its kind or else a class's members."""
    found = definition_of(project, name)
    obj = project.library.autodoc_object(found) if found else None
    # Autodoc would show the docstring of its type, and that of `dict` is not valid markup.
    if name.kind is Kind.DATA and obj and not obj.docstring:
        module = [] if name.path[:-1] == scope.module else [f"{STEP}:module: {'.'.join(name.path[:-1])}"]
        return [f".. py:data:: {name.path[-1]}", *module]
    # Autodoc's own test may not take a home-made descriptor for a property.
    is_descriptor = name.kind is Kind.PROPERTY and obj and obj.vague
    kind = "autoattribute" if is_descriptor else f"auto{name.kind}"
    flags = (
        [option.name.text for option in like.options if not option.value]
        if like and like.kind == kind
        else []
    )
    flags = [flag for flag in flags if "index" not in flag]
    if name.kind in CLASS_KINDS and found and not flags and project.conf.autodoc_default_options == {}:
        flags = _member_flags(project, name, found)
    return [f".. {kind}:: {spelling(project, scope, kind, name)}", *(f"{STEP}:{flag}:" for flag in flags)]


def _member_flags(project: Project, cls: PublicName, found: Definition) -> list[str]:
    members = (
        public_names(project.library, cls.path, cls.module_length, Wanted(frozenset(cls.path[:1]))) or ()
    )
    described = described_by_docstring(project, project.library.autodoc_object(found))
    wider = widened(
        project, cls.path, None, {each.path for each in members if each.path[-1] not in described}
    )
    return new_options(None, wider[0]) if wider else []


def description(project: Project, scope: Scope, name: PublicName, like: Directive) -> list[str]:
    """Return a hand-written description: the signature, and the first paragraph of the docstring."""
    found, dialect = definition_of(project, name), like.dialect
    symbol = found and project.library.describe(found)
    head = _HEAD.search(symbol.signature) if symbol else None
    parameters = re.sub(r"(?<=\()\n *|,\n(?=\))", "", head[1]) if head else ""
    prefix = next(each for each in scope.prefixes if name.path[: len(each)] == each)
    signature = ".".join(name.path[len(prefix) :]) + " ".join(parameters.split())
    first = dialect.directive(f"{'py:' if ':' in like.kind else ''}{name.kind}", signature)
    summary = symbol.docstring.partition("\n\n")[0].splitlines() if symbol else []
    if dialect is Dialect.MYST:
        return [first, *summary, "```"]
    return [first, "", *(STEP + line for line in summary)] if summary else [first]


def joined(blocks: Sequence[Sequence[str]]) -> list[str]:
    return [line for block in blocks for line in ("", *block)][1:]
