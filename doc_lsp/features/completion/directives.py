"""Completion for the names of directives, options and roles, and for values that come from a fixed list."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

from doc_lsp.answers import CompletionItem, Syntax, snippet_text
from doc_lsp.features.completion.context import (
    ArgumentContext,
    CompletionContext,
    DirectiveContext,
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
from doc_lsp.syntax.specs.autodoc import API_DIRECTIVES, CANCELLATIONS
from doc_lsp.syntax.specs.body import ADMONITION
from doc_lsp.syntax.specs.types import DOMAIN_NAMES, Content, DirectiveSpec, OptionType
from doc_lsp.text import Edit, Position, indent_of

_ONLY_IN_SUBSTITUTIONS = ("replace", "unicode", "date")
_TAKE_LANGUAGE = ("code-block", "code", "sourcecode", "highlight")


def complete(page: Page, position: Position) -> Iterable[CompletionItem] | None:
    match context := completion_context(page, position):
        case DirectiveContext():
            items: Iterable[CompletionItem] = _directives(page, context)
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


def _item(name: str, kind: Syntax, meaning: Meaning[Spec], edit: Edit, snippet: str) -> CompletionItem:
    if meaning.addition:
        later = partial(describe, name, kind, meaning)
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


def _snippet(name: str, spec: DirectiveSpec, margin: str) -> str:
    has_body = spec.content in (Content.EXPECTED, Content.REQUIRED)
    if name in API_DIRECTIVES and not has_body:
        # A placeholder would only be in the way of completing the object's name.
        return ""
    words = spec.usage.split()
    wanted = words[: spec.required_arguments] or [word for word in words if word == "[language]"]
    arguments = "".join(f" ${{{stop}:{word.strip('[].')}}}" for stop, word in enumerate(wanted, 1))
    if not has_body:
        return f"{name}::{arguments}"
    # From an argument's stop, the next line is the place for options. Hardly anyone gives a box its `class`.
    stops_for_options = not wanted and spec.options.keys() - ADMONITION.keys()
    options = f"\n{margin}$1" if stops_for_options else ""
    return f"{name}::{arguments}{options}\n\n{margin}$0"


def _roles(page: Page, context: CompletionContext) -> Iterator[CompletionItem]:
    is_bare = not _rest(page, context).startswith(":")

    def texts(name: str) -> tuple[Edit, str]:
        escaped = snippet_text(name)
        return Edit(context.span, f"{name}:`" if is_bare else name), f"{escaped}:`$1`$0" if is_bare else ""

    for name in page.defined_roles:
        edit, snippet = texts(name)
        yield CompletionItem(name, Syntax.ROLE, edit, detail="this page", snippet=snippet)
    for name, meaning in _offers(registry.roles(page.project), page, context):
        yield _item(name, Syntax.ROLE, meaning, *texts(name))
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
    for name, spec in {**(meaning.options if meaning else {}), **specs}.items():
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
