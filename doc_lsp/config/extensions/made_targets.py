"""The targets that a piece of an extension's code may make."""

import ast
import re
from collections.abc import Iterator, Sequence

from doc_lsp.config.extensions.bindings import LoopItem, ScopedNode
from doc_lsp.config.extensions.code import ExtensionCode, argument, called_name
from doc_lsp.config.extensions.records import Reading
from doc_lsp.config.extensions.snippets import snippet_doubts
from doc_lsp.targets import (
    ANY,
    EQUATION,
    LABEL,
    LISTING,
    OPTION,
    OTHER,
    PYTHON,
    SUBSTITUTION,
    TERM,
    Basis,
    Doubt,
)

_BY_WORD = {
    **dict.fromkeys("note_module PyModule PyObject PyFunction PyMethod PyClasslike".split(), PYTHON),
    **dict.fromkeys("PyAttribute PyVariable PyProperty PyDecoratorFunction".split(), PYTHON),
    **dict.fromkeys(("make_glossary_term", "_note_term", "Glossary"), TERM),
    **dict.fromkeys(("add_program_option", "Cmdoption", "progoptions"), OPTION),
    **dict.fromkeys(("note_equation", "MathDirective"), EQUATION),
    **dict.fromkeys(("note_substitution_def", "substitution_defs", "substitution_reference"), SUBSTITUTION),
    **dict.fromkeys(("toctree", "TocTree", "Autosummary", "note_toctree", "note_included"), LISTING),
    **dict.fromkeys(("orphan", ":orphan:", "files_to_rebuild", "toctree_includes"), LISTING),
}
_READS = {"open", "read_text", "read_bytes", "Include", "get_template", "check_output"}
_PARSES = """Include insert_input nested_parse nested_parse_with_titles nested_parse_to_nodes
    parse_text_to_nodes""".split()
_PARSING_BASES = set("parse_content_to_nodes BaseAdmonition Admonition VersionChange Container Topic".split())
_FILLS_IN = set("render render_string Template from_string substitute sub eval ref_context temp_data".split())
_PYTHON_DOMAIN = {"py", "python_domain", "PythonDomain"}
_FIELDS = "doc_field_types"
_TABLE = re.compile(r"""[."'](?:anon)?(labels|objects|modules)\b""")


def words_of(sites: Sequence[ScopedNode]) -> set[str]:
    """Return the names, attributes and short strings that the code holds."""
    values = (getattr(node, field, None) for node, _ in sites for field in ("id", "attr", "value"))
    return {value.strip() for value in values if isinstance(value, str) and len(value) < 100}


def made_targets(code: ExtensionCode, sites: Sequence[ScopedNode], who: str) -> list[Doubt]:
    # Code that only changes the fields of a directive's class describes nothing with it.
    owners = {node.value for node, _ in sites if isinstance(node, ast.Attribute) and node.attr == _FIELDS}
    reason, words = f"{who} may make it", words_of([site for site in sites if site.node not in owners])
    found = [Doubt(_BY_WORD[w], reason, basis=Basis.COMPUTED) for w in sorted(words & _BY_WORD.keys())]
    inner = {part for node, _ in sites if isinstance(node, ast.JoinedStr) for part in node.values}
    for site in sites:
        if isinstance(site.node, ast.Constant | ast.JoinedStr) and site.node not in inner:
            found += snippet_doubts(_text(code, site), reason)
        elif _describes_object(code, site):
            found += (Doubt(space, reason, basis=Basis.COMPUTED) for space in _namespaces(words))
        elif names := _label_names(code, site, "note_explicit_target" in words):
            found += (Doubt.matching(LABEL, reason, name.lower()) for name in names)
    return list(dict.fromkeys(found))


def included_targets(sites: Sequence[ScopedNode], who: str, is_parsed: bool = False) -> list[Doubt]:
    """Return the doubts about a file that the code reads, and that is then parsed as part of a page."""
    words = words_of(sites)
    is_included = words & _READS and (is_parsed or words.intersection(_PARSES))
    namespaces = (LABEL, TERM, SUBSTITUTION, *([LISTING, PYTHON] if is_parsed else ())) if is_included else ()
    return [
        Doubt(space, f"{who} brings in a file that may define it", basis=Basis.COMPUTED, is_about_text=True)
        for space in namespaces
    ]


def reading(sites: Sequence[ScopedNode]) -> Reading:
    """Return what the code of a directive does with its content."""
    words = words_of(sites)
    describes = words & {"ObjectDescription", "GenericObject"} or any(
        _BY_WORD.get(w) == PYTHON for w in words
    )
    is_parsed = words & _PARSING_BASES or ("content" in words and words.intersection(_PARSES))
    if describes or (is_parsed and words & _FILLS_IN):
        return Reading.ALTERED
    return Reading.PARSED if is_parsed else Reading.UNKNOWN


def _text(code: ExtensionCode, site: ScopedNode) -> str:
    match site.node:
        case ast.Constant(str(text)):
            return text
        case ast.JoinedStr(parts):
            texts = [part.value if isinstance(part, ast.Constant) else ANY for part in parts]
            if any(".. " in str(text) for text in texts):
                choices = (code.strings(ScopedNode(part, site.block)) for part in parts)
                texts = [choice[0] if len(choice) == 1 else ANY for choice in choices]
            return "".join(map(str, texts))
    return ""


def _stored_in(code: ExtensionCode, site: ScopedNode) -> str:
    """Return the table of a domain into which an expression stores, if it does."""
    match site.node:
        case ast.Subscript(table, _, ast.Store()) | ast.Call(ast.Attribute(table, "update" | "setdefault")):
            owners = site.block.owner(table.id).names.get(table.id, []) if isinstance(table, ast.Name) else []
            values = (owner.node for owner in owners if isinstance(owner, ScopedNode))
            nodes = [table, *(value for value in values if not isinstance(value, ast.Dict | ast.List))]
            text = " ".join(ast.unparse(node) for node in nodes if isinstance(node, ast.expr))
            is_foreign = re.search(r"\b(?:sys\.modules|self\.(?:data|objects))", text)
            return found[1] if (found := _TABLE.search(text)) and not is_foreign else ""
    return ""


def _describes_object(code: ExtensionCode, site: ScopedNode) -> bool:
    return called_name(site.node) == "note_object" or _stored_in(code, site) in ("objects", "modules")


def _namespaces(words: set[str]) -> Iterator[str]:
    yield OTHER
    yield from [PYTHON] if words & _PYTHON_DOMAIN else ()
    yield from (f"std:{type}" for type in ("term", "envvar", "confval") if type in words)


def _label_names(code: ExtensionCode, site: ScopedNode, notes_targets: bool) -> list[str]:
    """Return the labels that an expression registers. A node's names count once it is noted as a target."""
    node, block = site
    match node:
        case ast.Call() if called_name(node) == "note_hyperlink_target":
            name = argument(node, 0, "name")
            return code.strings(ScopedNode(name, block) if name else None)
        case ast.Subscript(_, key) if _stored_in(code, site) == "labels":
            return code.strings(ScopedNode(key, block))
        case ast.Call() if _stored_in(code, site) == "labels":
            return [ANY]
        case _ if not notes_targets:
            return []
        case ast.Call(ast.Attribute(ast.Subscript(_, ast.Constant("names")), "append"), [name]):
            return code.strings(ScopedNode(name, block))
        case (
            ast.keyword("names", names)
            | ast.Assign([ast.Subscript(_, ast.Constant("names"))], names)
            | ast.AugAssign(ast.Subscript(_, ast.Constant("names")), _, names)
            | ast.Call(ast.Attribute(ast.Subscript(_, ast.Constant("names")), "extend"), [names])
        ):
            return code.strings(LoopItem(ScopedNode(names, block), None))
    return []
