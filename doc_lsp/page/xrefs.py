"""A page's cross-references: roles, toctree entries and paths, as Sphinx reads them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from doc_lsp.page.context import Context, PageFile, Scope
from doc_lsp.syntax.arguments import components
from doc_lsp.syntax.myst_nodes import Hyperlink
from doc_lsp.syntax.nodes import Directive, Phrase, Role, TocEntry, TypeName, is_template
from doc_lsp.targets import DOCUMENT, EQUATION, LABEL, OPTION, TERM
from doc_lsp.text import Span, Word


def _python(*types: str) -> tuple[str, ...]:
    return tuple(f"py:{type}" for type in types)


TYPES = {
    "py:func": _python("function"),
    "py:deco": _python("function"),
    "py:data": _python("data"),
    "py:const": _python("data", "attribute"),
    "py:class": _python("class", "exception", "type"),
    "py:exc": _python("exception", "class"),
    "py:meth": _python("method"),
    "py:attr": _python("attribute", "property"),
    "py:type": _python("type"),
    "py:mod": _python("module"),
    "py:obj": _python(*"function data class exception method attribute property type module".split()),
    "std:ref": (LABEL,),
    "std:numref": (LABEL,),
    "std:doc": (DOCUMENT,),
    "std:term": (TERM,),
    "std:option": (OPTION,),
    "math:eq": (EQUATION,),
    "math:numref": (EQUATION,),
    "std:envvar": ("std:envvar",),
    "std:confval": ("std:confval",),
}
"""The types of target that each role is meant for."""
PATH_DIRECTIVES = frozenset({"include", "literalinclude", "image", "figure"})
PATH_OPTIONS = {"csv-table": "file", "raw": "file", "literalinclude": "diff"}
PATH_ROLES = PATH_DIRECTIVES | {"download", "graphviz", *PATH_OPTIONS}
INVENTORY = "inv"
MAX_NAME = 1_000

_EXTERNAL = re.compile(r"external(?:\+([^:]*))?:(.+)")
_URL = re.compile(r".+://|data:")


@dataclass(eq=False, slots=True)
class Xref:
    file: PageFile
    role: str
    """A key of TYPES, one of PATH_ROLES, `any`, `toctree`, or `glob` for a pattern in a toctree.

    A Markdown link is `any`, even to a file. ANCHOR is for its `#` after a page, INVENTORY for `inv:`.
    """
    name: str
    phrase: Phrase
    """Where the name is written, without `~`, `.`, `!` and `()`."""
    scope: Scope
    node: Role | TocEntry | Directive | TypeName | Hyperlink
    titled: bool = False
    specific: bool = False
    """Whether Sphinx searches by suffix, as it does for a leading dot and for a type."""
    implicit: bool = False
    """Whether it is the default role."""
    external: str | None = None
    """Empty for `:external:`, or the inventory that `:external+name:` chooses."""
    checked: bool = True
    """False where Sphinx does not follow it, or may never read it."""
    is_tentative: bool = False
    """Whether it would be checked, but for a directive around it that we do not know."""

    @property
    def span(self) -> Span:
        return self.phrase.span

    @property
    def components(self) -> list[Word]:
        return components(self.phrase.words[0])

    def renamed(self, name: str) -> "Xref":
        return replace(self, name=name)

    @property
    def is_python(self) -> bool:
        return self.role.startswith("py:")

    @property
    def is_type(self) -> bool:
        """Return whether it is an annotation or a field's type, and so has no role of its own."""
        return isinstance(self.node, TypeName)

    @property
    def hyperlink(self) -> Hyperlink | None:
        return self.node if isinstance(self.node, Hyperlink) else None

    @property
    def may_be_python(self) -> bool:
        return self.is_python or self.role == "any"


def role_name(context: Context, kind: str) -> tuple[str, str | None] | None:
    """Return what a role's name means, and its `external`. None means that it is no cross-reference."""
    kind, external = kind or context.role.name, None
    if match := _EXTERNAL.fullmatch(kind):
        kind, external = match[2], match[1] or ""
    elif kind in ("any", "download"):
        return kind, None
    elif kind == "eq":
        return "math:eq", None
    elif kind == "autolink":
        return "py:obj", None
    spellings = (kind, f"py:{kind}" if context.domain.name == "py" else "", f"std:{kind}")
    return next(((role, external) for role in spellings if role in TYPES), None)


def read_xrefs(file: PageFile) -> list[Xref]:
    found = (xref for xref in (*_roles(file), *_entries(file), *_paths(file)) if len(xref.name) <= MAX_NAME)
    return sorted(found, key=lambda xref: xref.span)


def _roles(file: PageFile) -> Iterator[Xref]:
    for role in file.markup.roles:
        context = file.context_at(role.span.start)
        if (named := role_name(context, role.kind)) is None:
            continue
        xref = Xref(file, named[0], "", role.target, context.scope, role, role.title is not None)
        xref.implicit, xref.external = not role.kind, named[1]
        if role.name and xref.external:
            # Unlike the rest of a role's name, that of an inventory keeps its case.
            xref.external = role.name.text[len("external+") :].partition(":")[0]
        disabled = role.content.text.startswith("!")
        xref.phrase = _bare(xref, role.target.slice(1) if disabled and not xref.titled else role.target)
        xref.name = xref.phrase.value
        kind = role.kind or context.role.name
        # A substitution's text counts only where it is used, and `autolink` falls back on emphasis.
        optional = kind == "autolink" or _is_unused(file, role.parent)
        has_domain = context.domain.sure or "py:" in kind or not xref.is_python
        is_meant = has_domain and (bool(role.kind) or context.role.sure)
        is_followed = is_meant and not (disabled or optional or is_template(xref.name))
        xref.checked, xref.is_tentative = is_followed and not role.tentative, is_followed and role.tentative
        if xref.name and not (xref.role == "download" and _URL.match(xref.name)):
            yield xref


def _bare(xref: Xref, phrase: Phrase) -> Phrase:
    if not xref.is_python:
        return phrase
    if not xref.titled:
        phrase = phrase.slice(len(phrase.text) - len(phrase.text.lstrip("~")))
    if phrase.text.startswith("."):
        xref.specific, phrase = True, phrase.slice(1)
    return phrase.slice(0, len(phrase.text) - 2) if phrase.text.endswith("()") else phrase


def _is_unused(file: PageFile, directive: Directive | None) -> bool:
    return directive is not None and directive.kind == "replace" and directive not in file.used_substitutions


def _entries(file: PageFile) -> Iterator[Xref]:
    for entry in file.markup.toctree_entries:
        name, titled = entry.target.text, entry.title is not None
        if name == "self" or _URL.match(name):
            continue
        is_glob = entry.directive.option("glob") and not titled and re.search(r"[*?\[]", name)
        checked = not (entry.directive.tentative or is_template(name) or "%}" in name)
        role, scope = "glob" if is_glob else "toctree", file.context_at(entry.target.span.start).scope
        yield Xref(file, role, name, Phrase((entry.target,)), scope, entry, titled, checked=checked)


def _paths(file: PageFile) -> Iterator[Xref]:
    for directive in file.markup.directives:
        for words in _written_paths(directive) if directive.kind in PATH_ROLES else ():
            name = "".join(word.text for word in words)
            if directive.kind in ("image", "figure"):
                # It is a URI, which loses any space that is not escaped.
                name = re.sub(r"\\(.)|\s", lambda match: match[1] or "", name)
            # For `raw` alone, `/` is the top of the file system.
            is_foreign = name.startswith(("<", "/") if directive.kind == "raw" else "<")
            if name and not (_URL.match(name) or is_foreign):
                scope = file.context_at(directive.name.span.start).scope
                checked = not (directive.tentative or is_template(name))
                yield Xref(file, directive.kind, name, Phrase(words), scope, directive, checked=checked)


def _written_paths(directive: Directive) -> Iterator[tuple[Word, ...]]:
    if directive.kind in PATH_DIRECTIVES or directive.kind == "graphviz":
        yield tuple(directive.arguments)
    if option := directive.option(PATH_OPTIONS.get(directive.kind, "")):
        yield tuple(word for word in option.lines if word.text)
