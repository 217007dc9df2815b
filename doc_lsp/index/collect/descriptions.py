"""The objects that directives such as `py:function` and `envvar` describe."""

import re
from collections.abc import Iterator
from dataclasses import replace

from doc_lsp.index.contribution import Contribution
from doc_lsp.page.context import PageFile
from doc_lsp.page.page import Page
from doc_lsp.symbols import Kind
from doc_lsp.syntax.nodes import Directive
from doc_lsp.syntax.signatures import read_signatures, within
from doc_lsp.syntax.specs.autodoc import API_DIRECTIVES
from doc_lsp.syntax.specs.content import PYTHON_OBJECTS
from doc_lsp.targets import EQUATION, OPTION, OTHER, PYTHON, Doubt, Target
from doc_lsp.text import Word

PYTHON_TYPES = {
    **{kind: f"py:{kind}" for kind in (*PYTHON_OBJECTS, "module")},
    "decorator": "py:function",
    "classmethod": "py:method",
    "staticmethod": "py:method",
    "decoratormethod": "py:method",
}


def kind_of(type: str) -> Kind | None:
    """Return the kind of a target or directive of the Python domain."""
    name = PYTHON_TYPES.get(type.removeprefix("py:"), "").removeprefix("py:")
    return Kind.DATA if name == "type" else Kind(name) if name else None


def collect(page: Page, file: PageFile, document: str) -> Contribution:
    contribution = Contribution()
    for directive in file.markup.directives:
        contribution.targets += _equations(file, directive, document)
        argument = directive.argument
        if argument is None or directive.option("no-index") or directive.option("noindex"):
            continue
        for type, name, word, title in _names(page, directive, file.program_at(argument.span.start)):
            place = file.location(word)
            has_domain = ":" in directive.kind or file.context_at(word.span.start).domain.sure
            target = Target(
                type, name, document, place, title, certain=has_domain and not directive.tentative
            )
            contribution.targets.append(target)
            if (canonical := directive.option("canonical")) and type != "py:type":
                contribution.targets.append(replace(target, name=canonical.value, alias_of=name))
        contribution.doubts += _doubts(page, directive, argument)
    return contribution


def _equations(file: PageFile, directive: Directive, document: str) -> Iterator[Target]:
    options = (directive.option(name) for name in ("label", "name") if directive.kind == "math")
    for option in filter(None, options):
        yield Target(EQUATION, option.value, document, file.location(option.lines[0]), certain=False)


def _names(page: Page, directive: Directive, program: str) -> Iterator[tuple[str, str, Word, str]]:
    """Yield the type, full name, written name and signature of each object."""
    kind = directive.kind.removeprefix("std:").removeprefix("py:")
    if kind == "module":
        yield from (("py:module", r.word.text, r.word, "") for r in page.by_directive[directive])
    elif kind in PYTHON_OBJECTS and directive in page.inner_scopes:
        module, cls = page.inner_scopes[directive].module, page.scopes[directive].cls
        for signature in read_signatures(directive):
            name = ".".join(module + within(cls, signature.path))
            yield PYTHON_TYPES[kind], name, signature.name, signature.text
    elif kind in ("envvar", "confval"):
        yield from ((f"std:{kind}", " ".join(word.text.split()), word, "") for word in directive.arguments)
    elif kind in ("option", "cmdoption"):
        for line in directive.arguments:
            for word in line.find_all(r"(?:^|(?<=, ))(?:(?!, |\[=)[^\s=])+"):
                yield OPTION, f"{program}.{word.text}" if program else word.text, word, line.text


def _doubts(page: Page, directive: Directive, argument: Word) -> Iterator[Doubt]:
    kind, head = directive.kind, argument.text.partition("(")[0]
    reason = f"the directive '{kind}' may describe it"
    if kind.startswith("auto") and kind not in API_DIRECTIVES:
        name = head.replace("::", ".")
        module = page.scopes[directive].module
        yield from (Doubt(PYTHON, reason, prefix) for prefix in (name, ".".join((*module, name))))
    if kind == "productionlist":
        yield Doubt(OTHER, reason)
    is_foreign = kind in PYTHON_OBJECTS and directive not in page.inner_scopes
    if is_foreign or kind in ("option", "cmdoption") or (":" in kind and not kind.startswith("py:")):
        yield from (Doubt(OTHER, reason, word) for word in re.findall(r"\w+", head))
