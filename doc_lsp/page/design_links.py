"""The cross-references that sphinx-design's cards, buttons and badges make."""

from collections.abc import Iterator

from doc_lsp.page.context import PageFile
from doc_lsp.page.xrefs import Xref
from doc_lsp.syntax.nodes import Directive, Phrase, Role, is_template
from doc_lsp.syntax.specs.content import CARDS

_ROLES = {"ref": "std:ref", "doc": "std:doc", "any": "any"}


def read(file: PageFile) -> Iterator[Xref]:
    for directive in file.markup.directives:
        if directive.kind in CARDS and (link := directive.option("link")):
            yield from _xref(file, directive, _role(directive, "link-type", "url"), Phrase(link.lines))
        elif directive.kind == "button-ref" and directive.arguments:
            target = Phrase(tuple(directive.arguments))
            yield from _xref(file, directive, _role(directive, "ref-type", "any"), target)
    for role in file.markup.roles:
        if role.kind.startswith("bdg-ref"):
            yield from _xref(file, role, "any", role.target)


def _role(directive: Directive, name: str, default: str) -> str | None:
    return _ROLES.get(option.value.lower() if (option := directive.option(name)) else default)


def _xref(file: PageFile, node: Directive | Role, role: str | None, target: Phrase) -> Iterator[Xref]:
    # Its versions differ in what they do with a space in a name.
    if role and len(target.text.split()) == 1 and target.word:
        scope = file.context_at(target.span.start).scope
        checked = not (node.tentative or is_template(target.text))
        yield Xref(file, role, target.text, target, scope, node, titled=True, checked=checked)
