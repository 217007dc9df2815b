"""A docstring in reStructuredText, Google or NumPy style, as Markdown."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from functools import lru_cache

from docutils import nodes, utils
from docutils.parsers.rst import Parser

from doc_lsp.render.escaping import code_block, code_span, escape, joined, paragraph
from doc_lsp.render.sections import to_rst
from doc_lsp.render.wrapped_lines import rejoin
from doc_lsp.syntax.rst.docutils_setup import new_document, new_inliner

# docutils takes quadratic time on some malformed text, and refuses longer lines.
_MAX_LENGTH = 30_000
_DIRECTIVE = re.compile(r"\.\. +([\w:-]+) ?::(.*)\n?((?:.|\n)*)")
_OPTIONS = re.compile(r"\A(?::[\w-]+:.*\n?)+")
_CODE_DIRECTIVES = frozenset({"code-block", "sourcecode", "doctest", "testcode", "ipython", "plot"})
_HIDDEN_DIRECTIVES = frozenset(
    {"currentmodule", "module", "testsetup", "testcleanup", "index", "toctree", "raw"}
)
_TITLED = re.compile(r"(.+?)\s*<[^<>]+>$", re.DOTALL)
_PROSE_ROLES = frozenset({"ref", "doc", "term", "abbr", "sub", "sup", "dfn", "guilabel", "cite", "numref"})
_LABELS = {
    "versionadded": "Added in version",
    "versionchanged": "Changed in version",
    "versionremoved": "Removed in version",
    "deprecated": "Deprecated since",
    "seealso": "See also",
}
_FIELD_TITLES = {
    **dict.fromkeys(("param", "parameter", "arg", "argument", "key", "keyword"), "Parameters"),
    **dict.fromkeys(("var", "ivar", "cvar"), "Variables"),
    **dict.fromkeys(("raise", "raises", "except", "exception"), "Raises"),
    **dict.fromkeys(("return", "returns"), "Returns"),
    "rtype": "Return type",
}


@lru_cache(maxsize=64)
def to_markdown(docstring: str) -> str:
    text = docstring[:_MAX_LENGTH]
    try:
        return _render(to_rst(text))
    except Exception:  # docutils fails in many ways on broken markup, and the text is still worth showing.
        return code_block(text)


def _render(rst: str) -> str:
    document = new_document()
    Parser(inliner=new_inliner(_role)).parse(rst, document)
    rejoin(document)
    return _blocks(document.children)


def _role(role: str, text: str) -> nodes.Node:
    text, name = utils.unescape(text, restore_backslashes=role == "math"), role.rpartition(":")[2].lower()
    if name != "math":
        if titled := _TITLED.match(text):
            text = titled[1]
        elif text.startswith("~"):
            text = text[1:].rpartition(".")[2]
        text = text.lstrip("!.") or text
    if name in ("pep", "rfc"):
        return nodes.Text(f"{name.upper()} {text}")
    return nodes.emphasis("", text) if name in _PROSE_ROLES else nodes.literal("", text)


def _blocks(children: Iterable[nodes.Node]) -> str:
    return "\n\n".join(filter(None, map(_block, children)))


def _block(node: nodes.Node) -> str:
    match node:
        case nodes.system_message():
            return _refused(node)
        case (
            nodes.comment()
            | nodes.target()
            | nodes.substitution_definition()
            | nodes.image()
            | nodes.pending()
        ):
            return ""
        case nodes.title() | nodes.rubric() | nodes.term():
            return f"**{_inline(node)}**"
        case nodes.literal_block() | nodes.doctest_block():
            return code_block(node.astext(), node["classes"][-1] if node["classes"][1:] else "python")
        case nodes.math_block():
            return code_block(node.astext(), "latex")
        case nodes.bullet_list():
            return _list(("- ", _blocks(item.children)) for item in node.children)
        case nodes.enumerated_list():
            return _list((f"{n}. ", _blocks(item.children)) for n, item in enumerate(node.children, 1))
        case nodes.field_list():
            return "\n\n".join(_fields(node))
        case nodes.table():
            return _table(node)
        case nodes.footnote() | nodes.citation():
            label = node.next_node(nodes.label)
            text = _blocks(child for child in node.children if child is not label)
            return _led_by(f"{escape(f'[{label.astext()}]')} ", text) if label else text
        case nodes.Admonition() if isinstance(node, nodes.Element):
            label_text = "" if isinstance(node, nodes.admonition) else f"**{node.tagname.capitalize()}:** "
            return _quoted(label_text, _blocks(node.children))
        case nodes.TextElement():
            return paragraph(_inline(node))
    return _blocks(node.children)


def _inline(node: nodes.Node) -> str:
    if isinstance(node, nodes.Text):
        return escape(node.astext().replace("\n", " "))
    if isinstance(node, nodes.literal):
        return code_span(node.astext())
    inner = joined(map(_inline, node.children))
    match node:
        case nodes.emphasis():
            return f"*{inner}*"
        case nodes.strong():
            return f"**{inner}**"
        case nodes.footnote_reference() | nodes.citation_reference():
            return f"\\[{inner}\\]"
        case nodes.reference() if re.fullmatch(r"https?://[^\s<>]+", node.get("refuri", "")):
            return f"[{inner}](<{node['refuri']}>)"
    return inner


def _list(items: Iterable[tuple[str, str]]) -> str:
    texts = [marker + textwrap.indent(text, " " * len(marker)).lstrip() for marker, text in items]
    return ("\n\n" if any("\n\n" in text for text in texts) else "\n").join(texts)


def _led_by(label: str, text: str) -> str:
    """Put a label before text. A block other than a paragraph has to start its line."""
    is_block = label and text.startswith(("```", "- ", "1. ", "|", ">"))
    return f"{label.rstrip()}\n\n{text}" if is_block else label + text


def _quoted(label: str, text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in _led_by(label, text).split("\n"))


def _refused(message: nodes.system_message) -> str:
    """Render a directive that docutils hands back as unknown, as it does all of Sphinx's."""
    source = message.next_node(nodes.literal_block)
    directive = _DIRECTIVE.match(source.astext()) if source else None
    if directive is None:
        return code_block(source.astext()) if source and message["level"] > 2 else ""
    name, argument = directive[1].lower().removeprefix("py:"), directive[2].strip()
    body = _OPTIONS.sub("", textwrap.dedent(directive[3])).strip("\n")
    if name in _HIDDEN_DIRECTIVES:
        return ""
    if name in _CODE_DIRECTIVES:
        return code_block(body, argument if name in ("code-block", "sourcecode") and argument else "python")
    if name == "autosummary":
        return _list(("- ", code_span(line.strip().lstrip("~"))) for line in body.split("\n") if line.strip())
    if name in _LABELS:
        version, _, text = ("", "", argument) if name == "seealso" else argument.partition(" ")
        label = escape(f"{_LABELS[name]} {version}".strip())
        content = _render(f"{text}\n{body}")
        return _quoted(f"**{label}{':' if content else '.'}** ", content)
    return "\n\n".join(filter(None, (code_span(argument), _render(body))))


def _fields(fields: nodes.field_list) -> Iterator[str]:
    parsed = [(field.children[0].astext().split(), _blocks(field.children[1:])) for field in fields.children]
    types = {words[-1]: text for words, text in parsed if words[1:] and words[0] in ("type", "vartype")}
    groups: dict[str, list[tuple[str, str]]] = {}
    for words, text in parsed:
        if words and words[0] not in ("type", "vartype", "meta"):
            is_known = words[0] in _FIELD_TITLES
            title = _FIELD_TITLES[words[0]] if is_known else escape(" ".join(words).capitalize())
            if is_known and words[1:]:
                kind = escape(" ".join(words[1:-1])) or types.get(words[-1])
                name = code_span(words[-1]) + (f" ({' '.join(kind.split())})" if kind else "")
                text = _led_by(f"{name}: ", text) if text else name
            groups.setdefault(title, []).append(("- " if is_known and words[1:] else "", text))
    for title, items in groups.items():
        yield f"**{title}**\n\n{_list(items)}"


def _table(table: nodes.table) -> str:
    def cell(entry: nodes.Node) -> str:
        return " ".join(_blocks(entry.children).split()).replace("|", "\\|")

    rows = [[cell(entry) for entry in row.children] for row in table.findall(nodes.row)]
    columns = max(map(len, rows), default=0)
    head = rows.pop(0) if table.next_node(nodes.thead) else []
    padded = (row + [""] * (columns - len(row)) for row in (head, ["---"] * columns, *rows))
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)
