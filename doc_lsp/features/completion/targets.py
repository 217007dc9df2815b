"""Completion of what a page can point at: a role's target, a toctree entry, a path or a substitution."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain

from doc_lsp import recorded_io
from doc_lsp.answers import CompletionItem, Syntax, matches, snippet_text
from doc_lsp.features.completion.python_roles import MIN_FAR_LETTERS, Slot, object_items
from doc_lsp.features.describe.targets import describe_target, icon_of
from doc_lsp.index.collect.rst import substitutions
from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.page.cache import page_cache
from doc_lsp.page.page import Page
from doc_lsp.page.xrefs import PATH_DIRECTIVES, TYPES, role_name
from doc_lsp.project.documents import relative_name, written_path
from doc_lsp.resolve.intersphinx.lookup import inventories
from doc_lsp.resolve.paths import entry_name
from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.nodes import Directive, TocEntry
from doc_lsp.syntax.unfinished import OpenRole, open_role, prose_at
from doc_lsp.targets import DOCUMENT, LABEL, TERM, Target, TargetOrigin
from doc_lsp.text import Edit, Position, Span, match_end

_SUBSTITUTION = re.compile(r"(?<![^\s(\[{<\"'/:-])\|([^\s|][^|\n]{0,80})?$")
_FENCE = re.compile(r"\s*(?:```|~~~)")
IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".svgz", ".webp", ".pdf", ".ai", ".eps")


def complete(page: Page, position: Position) -> Iterable[CompletionItem] | None:
    markup = page.own.markup
    if position.line >= len(page.lines):
        return None
    directive = markup.directive_at(position)
    if directive and directive.kind == "toctree":
        return _entries(page, directive, position)
    if directive and directive.kind in PATH_DIRECTIVES and position.line == directive.marker.line:
        return _argument(page, directive, position)
    if role := open_role(page.lines, markup, position):
        return _role(page, role, position)
    return _substitutions(page, position) if markup.dialect_at(position.line) is Dialect.RST else None


def may_grow(page: Page, position: Position) -> bool:
    """Return whether further letters can bring in more items, so that the editor has to ask again."""
    role = open_role(page.lines, page.own.markup, position)
    named = role and role_name(page.context_at(position), role.kind)
    is_python = named and (named[0] == "any" or named[0].startswith("py:"))
    return bool(role and is_python and len(role.typed.rpartition(":")[2].lstrip("!~.")) < MIN_FAR_LETTERS)


def _role(page: Page, found: OpenRole, position: Position) -> Iterable[CompletionItem] | None:
    named = role_name(page.context_at(position), found.kind)
    if named is None:
        return None
    name, external = named
    closing = "" if found.closed else ">`" if found.has_title else "`"
    role = Slot(found.typed, found.span, closing, found.has_title)
    if "\n" in role.typed:
        return ()
    if name == "download":
        return path_items(page, role.typed, role.span, (), role.closing)
    if external:
        # Unlike the rest of a role's name, that of an inventory keeps its case.
        external = next((n for n in inventories(page.project).site_names if n.lower() == external), external)
    elif external is None:
        site, colon, _ = role.typed.partition(":")
        if colon and site in inventories(page.project).site_names:
            external, role = site, role.after(len(site) + 1)
    if name.startswith("py:"):
        return object_items(page, role, name, external)
    types = (LABEL, DOCUMENT, TERM) if name == "any" else TYPES[name]
    own = _own_targets(page, role, types) if external is None else ()
    objects = object_items(page, role, name, external) if name == "any" else ()
    if name == "any" and "." in role.typed:
        return chain(objects, own)
    return chain(own, objects, _published(page, role, name, external))


def target_item(page: Page, target: Target, name: str, span: Span, closing: str = "") -> CompletionItem:
    describe, edit = partial(describe_target, page, target), Edit(span, name + closing)
    return CompletionItem(name, icon_of(target.type), edit, detail=target.title, describe=describe)


def _spelling(page: Page, type: str, name: str, typed: str) -> str:
    if type != DOCUMENT:
        return name
    if typed.startswith("/") or page.is_fragment:
        return f"/{name}"
    folder, _, last = name.rpartition("/")
    return ("./" if typed.startswith("./") else "") + _way(page.document, folder) + last


@lru_cache(maxsize=1024)
def _way(origin: str, folder: str) -> str:
    """Return the way from a document to a folder, of which there are far fewer than documents."""
    return f"{relative_name(origin, folder)}/".removeprefix("./")


def ranked_targets(page: Page, types: Sequence[str], typed: str) -> Iterator[tuple[str, Target]]:
    """Yield the project's own targets, each as it would be written."""
    index = target_index(page.project)
    written, choices = set(page_cache(page.project).documents.values()), []
    for type in types:
        for name in index.names(type, Effort.ALL):
            # Generated pages can be thousands, so they are looked at only when they are shown.
            is_made = type == DOCUMENT and name not in written
            target = None if is_made else index.find(type, name)[0]
            text = _spelling(page, type, target.name if target else name, typed)
            if matches(typed, f"{text} {target.title}" if target else text):
                is_made = is_made or bool(target and target.origin is TargetOrigin.BUILT_IN)
                rank = not text.lower().startswith(typed.lower()), is_made, text[:3] == "../", text.lower()
                choices.append((rank, text, type, name))
    return ((text, index.find(type, name)[0]) for _, text, type, name in sorted(choices))


def _own_targets(page: Page, role: Slot, types: Sequence[str]) -> Iterator[CompletionItem]:
    for name, target in ranked_targets(page, types, role.typed):
        item = target_item(page, target, name, role.span, role.closing)
        # Authors remember a heading better than its label.
        item = replace(item, filter_text=f"{name} {target.title}") if target.title else item
        if target.type == LABEL and target.certain and not (target.title or role.has_title):
            edit = Edit(role.span, f"{name} <{name}>{role.closing}")
            inert = snippet_text(name)
            snippet = f"${{1:{inert}}} <{inert}>{role.closing}"
            item = replace(item, edit=edit, snippet=snippet, detail="needs a title")
        yield item


def _published(page: Page, role: Slot, name: str, external: str | None) -> Iterator[CompletionItem]:
    sites, index, typed = inventories(page.project), target_index(page.project), role.typed.lower()
    found = {
        n: type for type, n in sites.typed_names(name, external) if type[:3] != "py:" and matches(typed, n)
    }
    for target in sorted(found, key=lambda target: (not target.lower().startswith(typed), target)):
        listing = sites.look_up(name, target, external=external)
        is_hidden = external is None and index.find(found[target], target)
        if isinstance(listing, Target) and not is_hidden:
            item = target_item(page, listing, target, role.span, role.closing)
            yield replace(item, detail=" · ".join(filter(None, (listing.title, listing.document))))


def _entries(page: Page, toctree: Directive, position: Position) -> Iterable[CompletionItem] | None:
    row, column = position
    line = page.lines[row]
    entry = re.match(
        r"\s*(?:[^<:][^<]*<)?(?P<name>[^<>:]*?)\s*(?P<end>>|$)", line[:1000] + " " * (column - len(line))
    )
    if entry is None or row == toctree.marker.line:
        return None
    if column < toctree.marker.column + (toctree.dialect is Dialect.RST) or _FENCE.match(line):
        return None
    start = min(entry.start("name"), column)
    if line[:column].strip() and not entry.start("name") <= column <= entry.end("name"):
        return None
    span = Span.on_line(row, start, max(entry.end("name"), column))
    closing = ">" if "<" in line and not entry["end"] else ""
    others = (x for x in page.xrefs if isinstance(x.node, TocEntry) and x.node.directive is toctree)
    listed = {page.document, *(entry_name(page, xref) for xref in others if xref.span.start.line != row)}
    choices = ranked_targets(page, [DOCUMENT], line[start:column])
    return (
        target_item(page, target, name, span, closing)
        for name, target in choices
        if target.name not in listed
    )


def _argument(page: Page, directive: Directive, position: Position) -> Iterable[CompletionItem] | None:
    row, column = position
    if column <= directive.marker.span.end.column:
        return None
    word = directive.argument if directive.argument and directive.argument.line == row else None
    start = min(word.column, column) if word else column
    span = Span.on_line(row, start, max(word.span.end.column, column) if word else column)
    is_image = directive.kind in ("image", "figure")
    return path_items(page, page.lines[row][start:column], span, IMAGES if is_image else ())


def path_items(
    page: Page, typed: str, span: Span, images: tuple[str, ...], closing: str = ""
) -> Iterator[CompletionItem]:
    """Yield the next step of a path. With `images`, only files with those suffixes count."""
    before, slash, last = typed.rpartition("/")
    row, start = span.start.line, span.start.column + len(before + slash)
    rest = page.lines[row][start : span.end.column]
    folder = written_path(page.project, page.path, before + slash)
    names = {**recorded_io.list_folder(folder), "..": True}
    for name in sorted(names, key=lambda name: (not name.startswith(last), name == "..", name.lower())):
        if (name.startswith(".") and name != ".." and not last.startswith(".")) or folder / name == page.path:
            continue
        # An image's path is a URI, which loses any space that is not escaped.
        text = name.replace(" ", "\\ ") if images else name
        if names[name]:
            end = start + rest.index("/") + 1 if "/" in rest else span.end.column
            yield CompletionItem(f"{name}/", Syntax.FOLDER, Edit(Span.on_line(row, start, end), f"{text}/"))
        elif not images or name.lower().endswith(images):
            yield CompletionItem(
                name, Syntax.FILE, Edit(Span.on_line(row, start, span.end.column), text + closing)
            )


def _substitutions(page: Page, position: Position) -> Iterable[CompletionItem] | None:
    row, column = position
    line = page.lines[row]
    begun = _SUBSTITUTION.search(line, max(column - 90, 0), column)
    around = begun and prose_at(page.lines, page.own.markup, position)
    if not (begun and around and around.before.endswith(begun[0])):
        return None
    span = Span.on_line(row, begun.start() + 1, match_end(r"[\w -]*(?<!\s)\||[\w-]*", line, column))
    targets = {target.name: target for target in reversed(list(substitutions(page)))}
    return (target_item(page, targets[name], name, span, "|") for name in reversed(targets))
