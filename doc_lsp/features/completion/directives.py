"""Completion for the names of directives, options and roles, and for values that come from a fixed list."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

from doc_lsp.answers import Item, Syntax, snippet_text
from doc_lsp.features.completion.context import (
    Argument,
    DirectiveName,
    OptionName,
    OptionValue,
    RoleName,
    Typing,
    typing_at,
)
from doc_lsp.features.describe.directives import describe, directive_meaning
from doc_lsp.outcomes import Unknown
from doc_lsp.page.page import Page
from doc_lsp.project import registry
from doc_lsp.project.project import Project
from doc_lsp.project.registry import Lexicon, Meaning, Spec
from doc_lsp.render.escaping import code_span
from doc_lsp.resolve.intersphinx.lookup import inventories
from doc_lsp.syntax.specs.autodoc import API_DIRECTIVES, CANCELLATIONS
from doc_lsp.syntax.specs.types import DOMAIN_NAMES, Content, DirectiveSpec, Value
from doc_lsp.text import Edit, Position

_ONLY_IN_SUBSTITUTIONS = ("replace", "unicode", "date")
_TAKE_LANGUAGE = ("code-block", "code", "sourcecode", "highlight")
_LEXER_NAMES = re.compile(r"Lexer': \('[\w.]+', .*?, \(([^)]*)\)")


def complete(page: Page, position: Position) -> Iterable[Item] | None:
    match typing := typing_at(page, position):
        case DirectiveName():
            items: Iterable[Item] = _directives(page, typing)
        case RoleName():
            items = _roles(page, typing)
        case OptionName():
            items = chain(_options(page, typing), _roles(page, typing) if typing.may_be_role else ())
        case OptionValue() | Argument():
            items = (Item(name, Syntax.CHOICE, Edit(typing.span, name)) for name in _choices(page, typing))
        case _:
            return None
    return sorted(items, key=lambda item: not item.label.startswith(typing.typed))


def _rest(page: Page, typing: Typing) -> str:
    end = typing.span.end
    return page.lines[end.line][end.column :]


def _offers(lexicon: Lexicon[Spec], page: Page, typing: Typing) -> Iterator[tuple[str, Meaning[Spec]]]:
    for name, meaning in lexicon.spellings(page.context_at(typing.span.start).domain.name).items():
        if not (meaning.is_deprecated or (name.startswith("std:") and not typing.typed.startswith("std"))):
            yield name, meaning


def _item(name: str, kind: Syntax, meaning: Meaning[Spec], edit: Edit, snippet: str) -> Item:
    if meaning.addition:
        later = partial(describe, name, kind, meaning)
        return Item(name, kind, edit, detail=meaning.addition.extension, snippet=snippet, describe=later)
    return Item(name, kind, edit, meaning.spec.summary if meaning.spec else "", snippet=snippet)


def _directives(page: Page, typing: DirectiveName) -> Iterator[Item]:
    rest, line = _rest(page, typing), page.lines[typing.span.start.line]
    # An editor starts each further line of a snippet with the white space that starts this one.
    margin = " " * (line.index("..") - (len(line) - len(line.lstrip())) + 3)
    for name, meaning in _offers(registry.directives(page.project), page, typing):
        if name not in ("image", "raw") and (name in _ONLY_IN_SUBSTITUTIONS) != typing.in_substitution:
            continue
        takes_text = meaning.spec is None or meaning.spec.usage or typing.in_substitution
        ending = "" if rest.lstrip().startswith("::") else ":: " if takes_text and not rest else "::"
        is_bare = not (rest.strip() or typing.in_substitution)
        snippet = _snippet(name, meaning.spec, margin) if meaning.spec and is_bare else ""
        yield _item(name, Syntax.DIRECTIVE, meaning, Edit(typing.span, name + ending), snippet)


def _snippet(name: str, spec: DirectiveSpec, margin: str) -> str:
    has_body = spec.content in (Content.EXPECTED, Content.REQUIRED)
    if name in API_DIRECTIVES and not has_body:
        # A placeholder would only be in the way of completing the object's name.
        return ""
    words = spec.usage.split()
    wanted = words[: spec.required_arguments] or [word for word in words if word == "[language]"]
    arguments = "".join(f" ${{{stop}:{word.strip('[].')}}}" for stop, word in enumerate(wanted, 1))
    return f"{name}::{arguments}" + (f"\n\n{margin}$0" if has_body else "")


def _roles(page: Page, typing: Typing) -> Iterator[Item]:
    is_bare = not _rest(page, typing).startswith(":")

    def texts(name: str) -> tuple[Edit, str]:
        escaped = snippet_text(name)
        return Edit(typing.span, f"{name}:`" if is_bare else name), f"{escaped}:`$1`$0" if is_bare else ""

    for name in page.defined_roles:
        edit, snippet = texts(name)
        yield Item(name, Syntax.ROLE, edit, detail="this page", snippet=snippet)
    for name, meaning in _offers(registry.roles(page.project), page, typing):
        yield _item(name, Syntax.ROLE, meaning, *texts(name))
    yield from _external_roles(page, typing, texts)


def _external_roles(page: Page, typing: Typing, texts: Callable[[str], tuple[Edit, str]]) -> Iterator[Item]:
    """First the choice of an inventory, and then the roles that have targets in it."""
    sites = inventories(page.project)
    prefixes = {"external": "", **{f"external+{name}": name for name in sites.site_names}}
    written, colon, _ = typing.typed.partition(":")
    if not colon:
        for prefix, site in prefixes.items() if sites.sites else ():
            summary = f"Link into {f'the inventory {code_span(site)}' if site else 'any inventory'}."
            yield Item(prefix, Syntax.ROLE, Edit(typing.span, f"{prefix}:"), summary)
    elif written in prefixes:
        for name, meaning in _offers(registry.roles(page.project), page, typing):
            if ":" in meaning.name and any(sites.names(meaning.name, prefixes[written])):
                yield _item(f"{written}:{name}", Syntax.ROLE, meaning, *texts(f"{written}:{name}"))


def _options(page: Page, typing: OptionName) -> Iterator[Item]:
    directive, meaning = typing.directive, directive_meaning(page, typing.directive)
    used = {option.name.text for option in directive.options if option.name.line != typing.span.start.line}
    setting = page.project.conf.autodoc_default_options
    defaults = () if isinstance(setting, Unknown) else setting
    cancellations = CANCELLATIONS.get(directive.kind, {}).items()
    specs = {name: spec for name, spec in cancellations if name.removeprefix("no-") in defaults}
    for name, spec in {**(meaning.options if meaning else {}), **specs}.items():
        if name not in used and not spec.deprecated:
            needs_value = spec.value in (Value.TEXT, Value.NUMBER)
            ending = "" if _rest(page, typing).lstrip().startswith(":") else ": " if needs_value else ":"
            snippet = f"{name}: ${{1|{','.join(spec.choices)}|}}" if spec.choices and ending == ": " else ""
            yield Item(name, Syntax.OPTION, Edit(typing.span, name + ending), spec.summary, snippet=snippet)


def _choices(page: Page, typing: OptionValue | Argument) -> Iterable[str]:
    kind = typing.directive.kind
    if isinstance(typing, OptionValue):
        name, meaning = typing.option.name.text.lower(), directive_meaning(page, typing.directive)
        if (kind, name) in (("literalinclude", "language"), ("include", "code")):
            return page.project.derived(_languages)
        return spec.choices if meaning and (spec := meaning.options.get(name)) else ()
    if kind == "default-role":
        return (name for name, _ in _offers(registry.roles(page.project), page, typing))
    if kind == "default-domain":
        return DOMAIN_NAMES
    return page.project.derived(_languages) if kind in _TAKE_LANGUAGE else ()


def _languages(project: Project) -> list[str]:
    """Those of the project's own Pygments, shortest first."""
    spec = project.finder.find("pygments.lexers._mapping")
    table = project.disk.read_text(spec.source) if spec and spec.source else ""
    names = {name for names in _LEXER_NAMES.findall(table) for name in re.findall(r"'([^']+)'", names)}
    common = ["python", "pycon", "console", "bash", "text", "none"]
    return [*common, *sorted(names - set(common), key=lambda name: (len(name), name))]
