"""A class or package page in HTML.

Anchors are found by pattern, since they are the same in every language and a page can be large.
Only the part that a hover shows is parsed.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from html import unescape
from urllib.parse import unquote

from doc_lsp.java.javadoc.members import (
    DOTTED,
    IDENTIFIER,
    PACKAGE_PREFIX,
    JavaMember,
    element_type,
    member_of,
)
from doc_lsp.java.javadoc.outline import ClassPage, DamageError, Details, tidy_signature
from doc_lsp.render.html import Element, Node, parse_html, text_of

_MAX_SECTION = 100_000
# The page of an annotation lists nothing as inherited.
_ANNOTATION_TYPE = JavaMember(
    "annotationType", (), inherited_from="java.lang.annotation.Annotation", is_method=True
)
_ANCHOR = re.compile(r' (?:id|name)="([^"]{1,5000})"')
_TITLE = re.compile(rf"<title>\s*({DOTTED.pattern})")
_PACKAGE = re.compile(r'"declaration: (?:module: [\w.]+, )?package: ([\w.]+)')
_SUBTITLE = re.compile(r'<div class="sub-?[tT]itle">(.{0,1000}?)</div>')
_TAG = r"<[^<>]{0,5000}+>"
# What follows a member's anchor: a few tags, its name as a heading, and its signature.
_MEMBER_HEADING = re.compile(
    rf'[^<>]{{0,200}}+>(?:\s*+<(?:"[^"]{{0,5000}}+"|[^<>"]){{0,200}}+>){{0,12}}+({IDENTIFIER})(?:</a>)?</h[34]>\s*+'
    r'(?:<div class="horizontal-scroll">\s*+)?(?=<pre|<div class="member-?[sS]ignature")'
)
_TYPE_SIGNATURE = re.compile(r'<div class="type-signature">|<hr>\s*+(?:<br>\s*+)?(?=<pre>)')
_PACKAGE_DESCRIPTION = re.compile(r'(?:id|name)="package[.-]description"[^<>]*+>(?:\s*<!--\s*-->\s*</a>)?')
_OLD_DEPRECATION = re.compile(
    r'<div class="deprecationBlock">|<div class="block"><span class="deprecatedLabel">'
)
_SECTION_END = re.compile(r'class="summary"|(?:id|name)="[\w.-]{1,40}[.-]detail"|END OF CLASS DATA|<footer')
_INHERITED = re.compile(r"(methods|fields|properties|nested.classes).inherited.from.class.(.+)")
_LISTED = re.compile(rf'(?:<a href="[^"#]*+(?:#([^"]*+))?"[^<>]*+>)?([\w$.]++)|&(\w++);|{_TAG}')


def is_html(text: str) -> bool:
    return bool(re.search(r"(?i)<!DOCTYPE html|<html\b", text[:2000]))


def is_whole(text: str) -> bool:
    return "</html>" in text or "</HTML>" in text


def anchors_in(text: str) -> frozenset[str]:
    return frozenset(anchor for anchor, _ in _anchors(text))


def _anchors(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    for match in _ANCHOR.finditer(text):
        yield unescape(match[1][:4000]), match


def read_outline(text: str) -> ClassPage:
    title = _TITLE.search(text)
    signature = _TYPE_SIGNATURE.search(text)
    if title is None or signature is None:
        raise DamageError("it is not a Javadoc class page" if is_whole(text) else _cause(text))
    outline = ClassPage(title[1], _package(text), anchors=anchors_in(text), cut_short=not is_whole(text))
    outline.members += (member for member, _, _ in _own_members(text, outline.name))
    if "@interface " in text[signature.end() : signature.end() + _MAX_SECTION].partition(f">{title[1]}<")[0]:
        outline.members.append(_ANNOTATION_TYPE)
    for name in re.findall(rf'[/"]{re.escape(outline.name)}\.({IDENTIFIER})\.html"', text):
        outline.nested[name] = f"{outline.package}.{outline.name}.{name}".lstrip(".")
    for kind, owner, names in _inherited_lists(text):
        for anchor, name in names:
            if kind.startswith("nested"):
                simple = name.rpartition(".")[2]
                outline.nested.setdefault(simple, f"{owner}.{simple}")
            elif kind != "properties":
                # A type from another library has no links, unless javadoc was told where its pages are.
                linked = member_of(unquote(unescape(anchor[:4000])), owner, owner)
                outline.members.append(
                    linked or JavaMember(name, inherited_from=owner, is_method=kind == "methods")
                )
    return outline


def _cause(text: str) -> str:
    return "it is cut short" if is_html(text) else "it is not HTML"


def _package(text: str) -> str:
    if declared := _PACKAGE.search(text):
        return declared[1]
    subtitles = _SUBTITLE.findall(text[:_MAX_SECTION])
    words = text_of(parse_html(subtitles[-1])).split() if subtitles else []
    return words[-1] if words else ""


def _own_members(text: str, type_name: str) -> list[tuple[JavaMember, int, int]]:
    """Return the members, each with the offsets of its first anchor and of its signature."""
    groups: dict[int, tuple[int, list[JavaMember]]] = {}
    for anchor, match in _anchors(text):
        member = member_of(anchor, type_name)
        heading = member and _MEMBER_HEADING.match(text, match.end())
        if member and heading and heading[1] == member.name:
            groups.setdefault(heading.end(), (match.start(), []))[1].append(member)
    members, taken = [], set()
    for signature, (start, same) in groups.items():
        # Overloads that differ only in a type variable's bound share an anchor, which leads to the first.
        member = _merged([member for member in same if member.anchor not in taken] or same)
        members.append((member, start, signature))
        taken.add(member.anchor)
    return members


def _merged(same: list[JavaMember]) -> JavaMember:
    """Join the two anchors of a method with a type variable. The erased one has a qualified name for it."""
    declared, *others = sorted(same, key=lambda member: member.anchor.replace("...", "").count("."))
    erased = others[-1].parameters if others else declared.parameters
    if declared.parameters is None or erased is None or len(erased) != len(declared.parameters):
        return declared
    # From JDK 11 on, the erased anchor can give an array a dimension too many.
    pairs = zip(declared.parameters, erased, strict=True)
    return replace(declared, erased=tuple(element_type(b) + a[len(element_type(a)) :] for a, b in pairs))


def _inherited_lists(text: str) -> Iterator[tuple[str, str, list[tuple[str, str]]]]:
    """Yield the kind of member, the declaring type, and each name with its anchor there."""
    done = 0
    for anchor, match in _anchors(text):
        if match.start() >= done and (heading := _INHERITED.fullmatch(anchor)):
            start = text.find("<code>", match.end())
            done = text.find("</code>", start)
            if start < 0 or done < 0:
                return
            yield heading[1], heading[2].replace(":D", "$"), list(_listed(text, start, done))


def _listed(text: str, start: int, end: int) -> Iterator[tuple[str, str]]:
    """Yield each anchor and name in a list, passing over the type parameters of a nested type."""
    depth = 0
    for anchor, name, bracket in _LISTED.findall(text, start, end):
        depth += (bracket == "lt") - (bracket == "gt")
        if name and depth <= 0:
            yield anchor, name


def read_details(text: str, type_name: str, member: JavaMember | None) -> Details | None:
    if member is None:
        signature = _TYPE_SIGNATURE.search(text)
        return signature and _details(text, signature.start(), len(text))
    sections = _own_members(text, type_name)
    for index, (other, anchor, start) in enumerate(sections):
        if other == member:
            end = sections[index + 1][1] if index + 1 < len(sections) else len(text)
            return replace(_details(text, start, end), line=text.count("\n", 0, anchor))
    return None


def read_package_details(text: str) -> Details:
    found = _PACKAGE_DESCRIPTION.search(text)
    if found is None:
        return Details()
    details = _details(text, found.end(), len(text))
    return replace(details, description=details.description[:1])


def _details(text: str, start: int, end: int) -> Details:
    end = min(end, start + _MAX_SECTION)
    if following := _SECTION_END.search(text, start, end):
        end = following.start()
    html = text[start : text.rfind("<", start, end + 1)]
    html = _OLD_DEPRECATION.sub('<div class="deprecation-block">', html)
    html = re.sub(f"(?<=<dd><code>){PACKAGE_PREFIX}", "", html)
    signature = ""
    deprecation: list[Node] = []
    description: list[Node] = []
    for node in parse_html(html):
        if isinstance(node, str):
            continue
        if not signature and (node.tag == "pre" or any("ignature" in name for name in node.classes)):
            signature = tidy_signature(text_of(node.children))
        elif "deprecation-block" in node.classes:
            deprecation.append(_on_one_line(node))
        elif "block" in node.classes or node.tag == "dl":
            description.append(node)
    return Details(text.count("\n", 0, start), signature, deprecation, description)


def _on_one_line(block: Element) -> Element:
    """Join the label `Deprecated.` and its reason, which JDK 11 and later put into a block of its own."""
    children: list[Node] = []
    for child in block.children:
        is_reason = isinstance(child, Element) and child.tag == "div"
        children += [" ", *child.children] if is_reason and isinstance(child, Element) else [child]
    return Element("p", [], children)
