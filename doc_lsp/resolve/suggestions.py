"""What the author of a dead reference may have meant. Every suggestion is one that resolves."""

import posixpath
import re
from collections.abc import Iterable, Iterator

from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.library.queries import Outcome
from doc_lsp.outcomes import Found, Missing
from doc_lsp.page.cache import page_cache
from doc_lsp.page.hyperlinks import start_of
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import INVENTORY, PATH_ROLES, Xref
from doc_lsp.project.documents import absolute_name, relative_name, split_suffix, written_path
from doc_lsp.resolve import anchors, hyperlinks, paths
from doc_lsp.resolve.intersphinx.lookup import inventories
from doc_lsp.resolve.meant_objects import meant_object, other_names
from doc_lsp.resolve.names import namespaces, python_object, spellings
from doc_lsp.resolve.prose_types import is_prose, is_remark, meant_types
from doc_lsp.resolve.xrefs import resolve_outside, search_local
from doc_lsp.spelling import Spellings, near_misses
from doc_lsp.syntax.nodes import Directive
from doc_lsp.targets import ANCHOR, ANY, DOCUMENT, LABEL, OPTION, PYTHON, TERM
from doc_lsp.text import Span

_MAX_TRIES = 30


def suggest(page: Page, xref: Xref, nitpicky: bool) -> tuple[Span, tuple[str, ...]]:
    """Return the wrong part of a reference, and up to three replacements for it."""
    if xref.role == "glob" or not xref.name or (xref.is_python and isinstance(xref.node, Directive)):
        return xref.span, ()
    outcome = python_object(page, xref) if xref.may_be_python and not xref.hyperlink else None
    is_destination = xref.hyperlink and xref.role not in PATH_ROLES
    candidates = _destinations(page, xref) if is_destination else _candidates(page, xref, outcome)
    names = list(dict.fromkeys(candidates))[:_MAX_TRIES]
    names = [name for name in names if name != xref.name and _works(page, xref.renamed(name), nitpicky)][:3]
    words = xref.components
    is_plain = xref.phrase.text == xref.name and len(xref.phrase.words) == 1 and not is_remark(xref)
    if isinstance(outcome, Missing) and is_plain and (xref.is_python or outcome.cause.index > 0):
        index = max(outcome.cause.index, 0)
        before = "".join(f"{word.text}." for word in words[:index])
        after = "".join(f".{word.text}" for word in words[index + 1 :])
        fitting = [name for name in names if name.startswith(before) and name[len(before) :].endswith(after)]
        if words[index].text and (fitting or not names):
            return words[index].span, tuple(name[len(before) : len(name) - len(after)] for name in fitting)
    return xref.span, tuple(names)


def _destinations(page: Page, xref: Xref) -> Iterator[str]:
    """Yield what a Markdown link may have meant."""
    project = page.project
    if xref.role == INVENTORY:
        site = hyperlinks.inventory_patterns(xref)[0]
        yield from near_misses(xref.name, inventories(project).names("any", "" if ANY in site else site))
        return
    if xref.role == ANCHOR or hyperlinks.is_local(xref):
        document = hyperlinks.linked_document(page, xref) if xref.role == ANCHOR else None
        other = anchors.page_of(project, document) if document else page
        yield from near_misses(
            xref.name, [*anchors.own_anchors(other), *anchors.own_ids(other)] if other else ()
        )
    else:
        stem = re.sub(r"\.html?$|/$", "", split_suffix(project, xref.name)[0])
        yield from _paths(page, xref)
        documents = [page_cache(project).names]
        for name in (stem, f"{stem}/index", *_documents(page, xref.renamed(stem), documents)):
            yield from (name + suffix for suffix in project.conf.all_suffixes)
    if xref.role == "any":
        yield from target_index(project).near_misses(LABEL, xref.name)
        yield from _candidates(page, xref, python_object(page, xref))


def _works(page: Page, xref: Xref, nitpicky: bool) -> bool:
    if xref.role in PATH_ROLES:
        return isinstance(paths.resolve_path(page, xref), Found)
    if xref.hyperlink:
        resolution = hyperlinks.resolve_hyperlink(page, xref, Effort.NEAR)
        return isinstance(resolution, Found) and len(resolution.value) == 1
    if xref.role == "toctree":
        return isinstance(paths.resolve_entry(page, xref), Found)
    found = search_local(page, xref, namespaces(xref)[0], Effort.NEAR) if xref.external is None else []
    if found or isinstance(resolve_outside(page, xref), Found):
        return len(found) < 2
    return xref.is_python and not nitpicky and isinstance(python_object(page, xref), Found)


def _candidates(page: Page, xref: Xref, outcome: Outcome | None) -> Iterator[str]:
    if xref.role in PATH_ROLES:
        yield from _paths(page, xref)
        return
    # Marks that mean something elsewhere: `title <~name>`, `name(argument)`, `_label`.
    yield re.sub(r"^[~._]+|\(.*\)$|[_.,:]$", "", xref.name)
    yield from meant_types(xref) if xref.is_type else ()
    if is_prose(xref):
        return
    index = target_index(page.project)
    for namespace in (DOCUMENT,) if xref.role == "toctree" else namespaces(xref):
        if namespace == DOCUMENT:
            yield from _documents(page, xref, [page_cache(page.project).names, index.names(DOCUMENT)])
        elif namespace == PYTHON and outcome:
            yield from _python(page, xref, outcome)
        elif namespace == OPTION:
            options = [name.rpartition(".") for name in index.names(OPTION)]
            for near in (xref.name, *near_misses(xref.name, (option for *_, option in options))):
                yield from (near, *(f"{program} {near}" for program, _, option in options if option == near))
        elif namespace == TERM:
            terms = [target.name for target in index.targets(TERM)]
            yield from near_misses(xref.name, terms)
            yield from (name for name in terms if name.endswith(f":{xref.name.lower()}"))
        else:
            yield from index.near_misses(namespace, xref.name)
            yield from index.prefixed(namespace, xref.name.lower())
    if xref.role != "toctree":
        site, colon, rest = xref.name.partition(":")
        sites = inventories(page.project)
        yield from near_misses(xref.name, sites.names(xref.role, xref.external))
        if colon and xref.external is None:
            yield from (f"{site}:{name}" for name in near_misses(rest, sites.names(xref.role, site)))


def _documents(page: Page, xref: Xref, known: list[Spellings]) -> Iterator[str]:
    stem, suffix = split_suffix(page.project, xref.name)
    name = absolute_name(page.document, stem)
    namesakes = sorted({other for names in known for other in names.with_last("/", posixpath.basename(name))})
    near = near_misses(name, (other for names in known for other in names.nearest(name)))
    for other in (*([name] if name in namesakes else ()), *near, *namesakes):
        written = f"/{other}" if xref.name.startswith("/") else relative_name(page.document, other)
        yield written + suffix if xref.role == "toctree" else written


def _paths(page: Page, xref: Xref) -> Iterator[str]:
    """Yield paths in which the first step that is not there is mended."""
    steps = xref.name.split("/")
    for index, step in enumerate(steps):
        folder = written_path(
            page.project, start_of(page.path, xref), "".join(f"{name}/" for name in steps[:index])
        )
        names = page.project.page_disk.listing(folder)
        if step not in ("", ".", "..") and step not in names:
            stem = posixpath.splitext(step)[0]
            others = (*near_misses(step, names), *(n for n in names if posixpath.splitext(n)[0] == stem))
            yield from ("/".join((*steps[:index], other, *steps[index + 1 :])) for other in others)
            break
    yield from (f"/{xref.name}", xref.name.lstrip("/"), f"../{xref.name}", xref.name.removeprefix("../"))


def _python(page: Page, xref: Xref, outcome: Outcome) -> Iterator[str]:
    index, parts = target_index(page.project), xref.name.split(".")
    namesakes = _within_scope(xref, (target.name for target in index.ending_in(xref.name)))
    if found := meant_object(page, xref):
        # A name that exists is no typo.
        yield from (*_within_scope(xref, other_names(page, found)), *namesakes)
        return
    if isinstance(outcome, Missing) and (wrong := outcome.cause.index) >= 0:
        before, after = parts[:wrong], parts[wrong + 1 :]
        if before and not after:
            yield from _moved(page, before, parts[-1])
        owners = [outcome.cause.route.path[: outcome.cause.depth]] if before else xref.scope.prefixes
        known = {name for owner in owners for name in page.library.names(owner)}
        yield from (".".join((*before, name, *after)) for name in near_misses(parts[wrong], known))
    yield from namesakes
    for spelling in spellings(page, xref, PYTHON):
        yield from _within_scope(xref, index.near_misses(PYTHON, spelling))
    if xref.specific or xref.role == "any":
        yield from index.near_misses(PYTHON, xref.name, len(parts))


def _moved(page: Page, owner: list[str], last: str) -> list[str]:
    """Return the objects of that very name that are documented further down in the same package."""
    index, prefix = target_index(page.project), f"{'.'.join(owner)}."
    found = (t for t in index.ending_in(last, Effort.NEAR) if t.name.startswith(prefix) and not t.alias_of)
    return sorted(t.name for t in found if t.type in ("py:class", "py:exception", "py:function", "py:data"))


def _within_scope(xref: Xref, names: Iterable[str]) -> Iterator[str]:
    """Yield each name without the current module, if that is how the author wrote theirs."""
    prefix = "".join(f"{part}." for part in xref.scope.module)
    is_short = not xref.name.startswith(prefix) and xref.role != "py:mod"
    return (name.removeprefix(prefix) if is_short else name for name in names)
