"""Completion of what only MyST has: the destination of a Markdown link, and `{{ name }}`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from urllib.parse import unquote

from doc_lsp.answers import CompletionItem, Syntax, matches
from doc_lsp.features.completion.python_roles import Slot, object_items
from doc_lsp.features.completion.targets import IMAGES, path_items, ranked_targets, target_item
from doc_lsp.page.hyperlinks import PATH, Destination
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import INVENTORY
from doc_lsp.project.documents import possible_name, written_path
from doc_lsp.project.myst_settings import finds_ids
from doc_lsp.resolve import anchors
from doc_lsp.resolve.intersphinx.lookup import inventories
from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.myst_settings import MystSettings
from doc_lsp.syntax.unfinished import OpenLink, open_link
from doc_lsp.targets import LABEL, Target
from doc_lsp.text import Edit, Position, Span, match_end

_ESCAPES = str.maketrans({" ": "%20", "(": "%28", ")": "%29"})


def complete(page: Page, position: Position) -> Iterable[CompletionItem] | None:
    markup = page.own.markup
    if markup.myst is None or position.line >= len(page.lines):
        return None
    if link := open_link(page.lines, markup, position):
        items = _destinations(page, link, position)
        return (
            replace(item, edit=Edit(item.edit.span, item.edit.text.replace("\\ ", " ").translate(_ESCAPES)))
            for item in items
        )
    is_text = markup.dialect_at(position.line) is Dialect.MYST and not markup.is_inert(position.line)
    return _substitutions(page.lines[position.line], markup.myst.settings, position) if is_text else None


def _destinations(page: Page, link: OpenLink, position: Position) -> Iterable[CompletionItem]:
    (row, column), (scheme, path, fragment) = position, Destination.of(link.typed)
    if ":" in path and scheme != INVENTORY:
        return ()
    if fragment is not None:
        span = Span(Position(row, column - len(fragment)), link.span.end)
        return (
            _published(page, path, fragment, span)
            if scheme == INVENTORY
            else _anchors(page, path, fragment, span)
        )
    if scheme == INVENTORY:
        span = Span.on_line(row, column - len(path), column)
        return (
            CompletionItem(name, Syntax.CHOICE, Edit(span, f"{name}#"))
            for name in inventories(page.project).site_names
        )
    # The anchor after a path stays.
    span = Span.on_line(row, column - len(path), match_end(r"[^\s()<>#]*", page.lines[row], column))
    items = path_items(page, path, span, IMAGES if link.is_image else ())
    suffixes = () if scheme == PATH else page.project.conf.all_suffixes
    return sorted(items, key=lambda item: not item.label.endswith(suffixes))


def _anchors(page: Page, path: str, typed: str, span: Span) -> Iterator[CompletionItem]:
    project = page.project
    if not path:
        own = anchors.own_anchors(page)
        others = (pair for pair in ranked_targets(page, [LABEL], typed) if pair[0] not in own)
        yield from (_titled(page, name, target, span) for name, target in chain(own.items(), others))
        yield from object_items(page, Slot(typed, span, "", True), "any", None) if typed else ()
        return
    document = possible_name(project, written_path(project, page.path, unquote(path)))
    other = anchors.page_of(project, document) if document else None
    for name, target in anchors.own_anchors(other).items() if other else ():
        if target.type != LABEL or finds_ids(project):
            yield _titled(page, name, target, span)


def _titled(page: Page, name: str, target: Target, span: Span) -> CompletionItem:
    return replace(target_item(page, target, name, span), filter_text=f"{name} {target.title}".rstrip())


def _published(page: Page, filters: str, typed: str, span: Span) -> Iterator[CompletionItem]:
    sites, site = inventories(page.project), filters.partition(":")[0].strip("*")
    names = {name for name in sites.names("any", site) if matches(typed, name)}
    for name in sorted(names, key=lambda name: (not name.startswith(typed), len(name), name)):
        if isinstance(target := sites.look_up("any", name, external=site), Target):
            yield target_item(page, target, name, span)


def _substitutions(line: str, settings: MystSettings, position: Position) -> list[CompletionItem] | None:
    row, column = position
    begun = re.search(
        rf"{re.escape(settings.sub_delimiters[0] * 2)} *(\w*)$", line[max(column - 200, 0) : column]
    )
    if not (begun and "substitution" in settings.enable_extensions):
        return None
    span = Span.on_line(row, column - len(begun[1]), match_end(r"\w*", line, column))
    return [
        CompletionItem(
            name, Syntax.SUBSTITUTION, Edit(span, name), detail=(text or "").partition("\n")[0][:100]
        )
        for name, text in settings.substitutions.items()
    ]
