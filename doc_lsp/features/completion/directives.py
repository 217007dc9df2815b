"""Completion for the names of directives, options and roles, and for values that come from a fixed list."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

from doc_lsp.answers import CompletionItem, Syntax, snippet_text
from doc_lsp.features.completion.context import (
    ArgumentContext,
    CompletionContext,
    DirectiveContext,
    FenceContext,
    OptionNameContext,
    OptionValueContext,
    RoleContext,
    completion_context,
)
from doc_lsp.features.describe.directives import describe, directive_meaning
from doc_lsp.outcomes import Unknown
from doc_lsp.page.page import Page
from doc_lsp.project import registry
from doc_lsp.project.lexers import lexers
from doc_lsp.project.project import Project
from doc_lsp.project.registry import Meaning, Registry, Spec
from doc_lsp.render.escaping import code_span
from doc_lsp.resolve.intersphinx.lookup import inventories
from doc_lsp.syntax.dialect import EVAL_RST, Dialect
from doc_lsp.syntax.specs.autodoc import API_DIRECTIVES, CANCELLATIONS, WRITE_RST
from doc_lsp.syntax.specs.body import ADMONITION
from doc_lsp.syntax.specs.myst import EVAL_RST_SPEC
from doc_lsp.syntax.specs.types import DOMAIN_NAMES, Content, DirectiveSpec, OptionType
from doc_lsp.text import Edit, Position, Span, indent_of

_ONLY_IN_SUBSTITUTIONS = ("replace", "unicode", "date")
_TAKE_LANGUAGE = ("code-block", "code", "sourcecode", "highlight")


def complete(page: Page, position: Position) -> Iterable[CompletionItem] | None:
    match context := completion_context(page, position):
        case DirectiveContext():
            items: Iterable[CompletionItem] = _directives(page, context)
        case FenceContext():
            items = _fences(page, context)
        case RoleContext():
            items = _roles(page, context)
        case OptionNameContext():
            items = chain(_options(page, context), _roles(page, context) if context.may_be_role else ())
        case OptionValueContext() | ArgumentContext():
            names = _choices(page, context)
            items = (CompletionItem(name, Syntax.CHOICE, Edit(context.span, name)) for name in names)
        case _:
            return None
    return sorted(items, key=lambda item: not item.label.startswith(context.typed))


def _rest(page: Page, context: CompletionContext) -> str:
    end = context.span.end
    return page.lines[end.line][end.column :]


def _offers(
    registered: Registry[Spec], page: Page, context: CompletionContext
) -> Iterator[tuple[str, Meaning[Spec]]]:
    for name, meaning in registered.spellings(page.context_at(context.span.start).domain.name).items():
        if not (meaning.is_deprecated or (name.startswith("std:") and not context.typed.startswith("std"))):
            yield name, meaning


def _item(
    name: str, kind: Syntax, meaning: Meaning[Spec], edit: Edit, snippet: str, dialect: Dialect = Dialect.RST
) -> CompletionItem:
    if meaning.addition:
        later = partial(describe, name, kind, meaning, dialect)
        return CompletionItem(
            name, kind, edit, detail=meaning.addition.extension, snippet=snippet, describe=later
        )
    return CompletionItem(name, kind, edit, meaning.spec.summary if meaning.spec else "", snippet=snippet)


def _directives(page: Page, context: DirectiveContext) -> Iterator[CompletionItem]:
    rest, line = _rest(page, context), page.lines[context.span.start.line]
    # An editor starts each further line of a snippet with the white space that starts this one.
    margin = " " * (line.index("..") - indent_of(line)) + "\t"
    for name, meaning in _offers(registry.directives(page.project), page, context):
        if name not in ("image", "raw") and (name in _ONLY_IN_SUBSTITUTIONS) != context.in_substitution:
            continue
        takes_text = meaning.spec is None or meaning.spec.usage or context.in_substitution
        ending = "" if rest.lstrip().startswith("::") else ":: " if takes_text and not rest else "::"
        is_bare = not (rest.strip() or context.in_substitution)
        snippet = _snippet(name, meaning.spec, margin) if meaning.spec and is_bare else ""
        yield _item(name, Syntax.DIRECTIVE, meaning, Edit(context.span, name + ending), snippet)


def _fences(page: Page, context: FenceContext) -> Iterator[CompletionItem]:
    """Yield MyST's directives. Those of autodoc come in an `eval-rst` block, where they work."""
    (row, _), end = context.span.start, context.span.end
    rest, line = _rest(page, context), page.lines[row]
    # The editor may have closed the brace.
    span = Span(context.span.start, end._replace(column=end.column + rest.startswith("}")))
    is_bare = not rest.removeprefix("}").strip()
    is_new = is_bare and not "".join(page.lines[row + 1 : row + 2]).strip()
    margin = re.sub(r"[^>]", " ", line[indent_of(line) : line.index(context.fence)])
    closing = f"\n{margin}{context.fence}" if is_new else ""
    takes_rst = context.fence[0] != ":"
    offers = [(EVAL_RST, Meaning(EVAL_RST, EVAL_RST_SPEC))] if takes_rst else []
    for name, meaning in (*offers, *_offers(registry.directives(page.project), page, context)):
        spec = meaning.spec
        text = f"{name}}} " if is_bare and (spec is None or spec.usage) else f"{name}}}"
        if name in WRITE_RST:
            if not (takes_rst and is_new):
                continue
            opening = f"{EVAL_RST}}}\n{margin}.. {name}::"
            text = f"{EVAL_RST}}}\n{line[: indent_of(line)]}{margin}.. {name}:: "
            snippet = (
                f"{opening}\n\n{margin}   $0{closing}" if name == "autosummary" else f"{opening} $0{closing}"
            )
        else:
            has_body = spec is None or spec.content in (Content.EXPECTED, Content.REQUIRED)
            body = f"\n{margin}$0" if has_body else ""
            snippet = f"{name}}}{_arguments(spec) if spec else ''}{body}{closing}" if is_new else ""
        if name not in _ONLY_IN_SUBSTITUTIONS:
            yield _item(name, Syntax.DIRECTIVE, meaning, Edit(span, text), snippet, Dialect.MYST)


def _arguments(spec: DirectiveSpec) -> str:
    """Return a placeholder for each argument that is needed or usual."""
    words = spec.usage.split()
    wanted = words[: spec.required_arguments] or [word for word in words if word == "[language]"]
    return "".join(f" ${{{stop}:{word.strip('[].')}}}" for stop, word in enumerate(wanted, 1))


def _snippet(name: str, spec: DirectiveSpec, margin: str) -> str:
    has_body = spec.content in (Content.EXPECTED, Content.REQUIRED)
    if name in API_DIRECTIVES and not has_body:
        # A placeholder would only be in the way of completing the object's name.
        return ""
    arguments = _arguments(spec)
    if not has_body:
        return f"{name}::{arguments}"
    # From an argument's stop, the next line is the place for options. Hardly anyone gives a box its `class`.
    stops_for_options = not arguments and spec.options.keys() - ADMONITION.keys()
    options = f"\n{margin}$1" if stops_for_options else ""
    return f"{name}::{arguments}{options}\n\n{margin}$0"


def _roles(page: Page, context: CompletionContext) -> Iterator[CompletionItem]:
    dialect, rest, span = (
        page.own.markup.dialect_at(context.span.start.line),
        _rest(page, context),
        context.span,
    )
    end = "}" if dialect is Dialect.MYST else ":"
    is_bare = not rest.startswith("}`" if dialect is Dialect.MYST else ":")
    if is_bare and dialect is Dialect.MYST and rest.startswith("}"):
        # The editor has closed the brace.
        span = Span(span.start, span.end._replace(column=span.end.column + 1))

    def texts(name: str) -> tuple[Edit, str]:
        snippet = f"{snippet_text(name)}{end}`$1`$0" if is_bare else ""
        return Edit(span, f"{name}{end}`" if is_bare else name), snippet

    for name in page.defined_roles:
        edit, snippet = texts(name)
        yield CompletionItem(name, Syntax.ROLE, edit, detail="this page", snippet=snippet)
    for name, meaning in _offers(registry.roles(page.project), page, context):
        yield _item(name, Syntax.ROLE, meaning, *texts(name), dialect)
    yield from _external_roles(page, context, texts)


def _external_roles(
    page: Page, context: CompletionContext, texts: Callable[[str], tuple[Edit, str]]
) -> Iterator[CompletionItem]:
    """Yield the choice of an inventory or, once one is chosen, the roles that have targets in it."""
    sites = inventories(page.project)
    prefixes = {"external": "", **{f"external+{name}": name for name in sites.site_names}}
    written, colon, _ = context.typed.partition(":")
    if not colon:
        for prefix, site in prefixes.items() if sites.sites else ():
            summary = f"Link into {f'the inventory {code_span(site)}' if site else 'any inventory'}."
            yield CompletionItem(prefix, Syntax.ROLE, Edit(context.span, f"{prefix}:"), summary)
    elif written in prefixes:
        for name, meaning in _offers(registry.roles(page.project), page, context):
            if ":" in meaning.name and any(sites.names(meaning.name, prefixes[written])):
                yield _item(f"{written}:{name}", Syntax.ROLE, meaning, *texts(f"{written}:{name}"))


def _options(page: Page, context: OptionNameContext) -> Iterator[CompletionItem]:
    directive, meaning = context.directive, directive_meaning(page, context.directive)
    used = {option.name.text for option in directive.options if option.name.line != context.span.start.line}
    setting = page.project.conf.autodoc_default_options
    defaults = () if isinstance(setting, Unknown) else setting
    cancellations = CANCELLATIONS.get(directive.kind, {}).items()
    specs = {name: spec for name, spec in cancellations if name.removeprefix("no-") in defaults}
    for name, spec in {**(registry.options_of(directive, meaning) if meaning else {}), **specs}.items():
        if name not in used and not spec.deprecated:
            needs_value = spec.value in (OptionType.TEXT, OptionType.NUMBER)
            ending = "" if _rest(page, context).lstrip().startswith(":") else ": " if needs_value else ":"
            snippet = f"{name}: ${{1|{','.join(spec.choices)}|}}" if spec.choices and ending == ": " else ""
            yield CompletionItem(
                name, Syntax.OPTION, Edit(context.span, name + ending), spec.summary, snippet=snippet
            )


def _choices(page: Page, context: OptionValueContext | ArgumentContext) -> Iterable[str]:
    kind = context.directive.kind
    if isinstance(context, OptionValueContext):
        name, meaning = context.option.name.text.lower(), directive_meaning(page, context.directive)
        if (kind, name) in (("literalinclude", "language"), ("include", "code")):
            return page.project.derived(_languages)
        return spec.choices if meaning and (spec := meaning.options.get(name)) else ()
    if kind == "default-role":
        return (name for name, _ in _offers(registry.roles(page.project), page, context))
    if kind == "default-domain":
        return DOMAIN_NAMES
    return page.project.derived(_languages) if kind in _TAKE_LANGUAGE else ()


def _languages(project: Project) -> list[str]:
    """Return the languages of the project's own Pygments, shortest first."""
    names = set(lexers(project).modules)
    common = ["python", "pycon", "console", "bash", "text", "none"]
    return [*common, *sorted(names - set(common), key=lambda name: (len(name), name))]
