"""What the environment's version of Sphinx no longer takes, or does not take yet."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from doc_lsp.diagnostics import Diagnostic, Fix, Severity
from doc_lsp.page.cache import page_cache
from doc_lsp.rules.conf.conf_file import ConfFile
from doc_lsp.spelling import near_misses
from doc_lsp.text import Span

_LISTS = ("extensions", "html_static_path", "html_extra_path", "templates_path", "exclude_patterns")
_RENAMED = {
    "add_stylesheet": "add_css_file",
    "add_javascript": "add_js_file",
    "add_description_unit": "add_object_type",
}
_REMOVED = ("info", "warn", "debug", "verbose", "override_domain", "import_object", "status_iterator")


def wrong_values(file: ConfFile) -> Iterator[Diagnostic]:
    certain, version = file.certain, file.sphinx_version
    if version >= (5,) and certain.get("language", "") is None:
        span = _value_of(file, "language")
        fixes = [Fix.of("Change to 'en'", span, '"en"')] if file.text_at(span) == "None" else []
        yield file.finding(span, "Since Sphinx 5, language cannot be None.", Severity.WARNING, fixes=fixes)
    encoding = certain.get("source_encoding", "utf-8")
    if (
        version >= (9,)
        and isinstance(encoding, str)
        and encoding.lower() not in ("utf-8", "utf-8-sig", "utf8")
    ):
        message = "Sphinx 9 deprecates every source_encoding but UTF-8."
        yield file.wrong_string("source_encoding", encoding, message, (), Severity.WARNING)
    needed = certain.get("needs_sphinx")
    # Sphinx itself compares the two as text.
    if version and isinstance(needed, str) and needed > (found := "{}.{}".format(*version)) + "~":
        message = f"This needs Sphinx {needed}, and the environment has {found}."
        yield file.wrong_string("needs_sphinx", needed, message, ())
    for name in _LISTS:
        if isinstance(value := certain.get(name), str) and value:
            level = (
                Severity.ERROR
                if name in ("extensions", "templates_path", "exclude_patterns")
                else Severity.WARNING
            )
            yield _needs_list(file, name, value, f"{name} must be a list, not a string.", level)
    for value in _table(file, "html_sidebars").values() if version >= (8, 1) else ():
        if isinstance(value, str):
            yield _needs_list(file, "html_sidebars", value, "Each value of html_sidebars must be a list.")


def wrong_inventories(file: ConfFile) -> Iterator[Diagnostic]:
    if "sphinx.ext.intersphinx" not in file.strings("extensions") or file.sphinx_version < (7,):
        return
    setting, is_strict = "intersphinx_mapping", file.sphinx_version >= (8,)
    owners: dict[str, str] = {}
    for name, value in _table(file, setting).items():
        span = file.place_of(setting, str(name)) if not _is_sound(value, owners) else None
        if span is None:
            owners[value[0]] = name
        elif not isinstance(value, list | tuple):
            message = "Each entry of intersphinx_mapping must be a name with a pair: 'name': (address, None)."
            level = Severity.ERROR if is_strict else Severity.WARNING
            yield file.finding(span, message, level, fixes=list(_named_entry(file, name)))
        elif is_strict and len(value) == 2 and isinstance(value[0], str) and value[0] in owners:
            yield file.finding(span, f"'{name}' has the same address as '{owners[value[0]]}'.")
        elif is_strict:
            message = f"'{name}' must have a pair: an address, and None or the place of its inventory."
            yield file.finding(span, message)


def _is_sound(value: Any, taken: dict[str, str]) -> bool:
    if not (isinstance(value, list | tuple) and len(value) == 2 and isinstance(value[0], str)):
        return False
    places = value[1] if isinstance(value[1], list | tuple) else [value[1]]
    are_places = all(place is None or (place and isinstance(place, str)) for place in places)
    return bool(value[0]) and value[0] not in taken and are_places


def _named_entry(file: ConfFile, address: str) -> Iterator[Fix]:
    """Yield the fix that turns `address: inventory` into `name: (address, inventory)`."""
    words = [w for w in re.findall(r"[a-z][\w-]+", str(address)) if w not in ("http", "https", "www", "docs")]
    for node in file.nodes_of("intersphinx_mapping"):
        for key, value in zip(node.keys, node.values, strict=True) if isinstance(node, ast.Dict) else ():
            if isinstance(key, ast.Constant) and key.value == address and words:
                first, second = file.span_of(key), file.span_of(value)
                parts = file.text_at(first), file.text_at(second)
                if all(parts) and words[0] not in _table(file, "intersphinx_mapping"):
                    text = f'"{words[0]}": ({", ".join(parts)})'
                    yield Fix.of(f"Name it '{words[0]}'", Span(first.start, second.end), text)
                return


def wrong_extlinks(file: ConfFile) -> Iterator[Diagnostic]:
    if "sphinx.ext.extlinks" not in file.strings("extensions") or file.sphinx_version < (6,):
        return
    for role, value in _table(file, "extlinks").items():
        parts = zip(("address", "caption"), value if isinstance(value, list | tuple) else (), strict=False)
        for part, text in parts:
            if isinstance(text, str) and not _takes_one_string(text):
                # A link with a title of its own needs no caption.
                use = re.compile(
                    rf"(?<!`):{re.escape(str(role))}:`[^`]*{'[^`>]' if part == 'caption' else ''}`"
                )
                texts = map(file.project.page_disk.read_text, page_cache(file.project).documents)
                level = Severity.ERROR if any(map(use.search, texts)) else Severity.INFORMATION
                message = f"The {part} of '{role}' must hold one '%s', and any other '%' must be doubled."
                others = [] if "%" in text or not text else [f"{text}%s"]
                span = file.place_of("extlinks", text or str(role))
                yield file.finding(
                    span, message, level, suggestions=others if file.text_at(span) == text else ()
                )


def _takes_one_string(template: str) -> bool:
    return re.fullmatch(r"[^%]*%[-\d.]*[sr][^%]*", template.replace("%%", "")) is not None


def removed_methods(file: ConfFile) -> Iterator[Diagnostic]:
    """Yield the calls that `setup` is sure to make of methods which the application lacks."""
    setups = [s for s in file.source.tree.body if isinstance(s, ast.FunctionDef) and s.name == "setup"]
    if not (setups and setups[-1].args.args and (source := file.text_of_module("sphinx.application"))):
        return
    app, methods = setups[-1].args.args[0].arg, re.findall(r"^    def (\w+)", source, re.MULTILINE)
    for statement in setups[-1].body:
        if any(isinstance(node, ast.Return) for node in ast.walk(statement)):
            return
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(owner), name) as method)) if owner == app:
                if name in methods or re.search(rf"\.{name} *=", source + file.source.text):
                    continue
                others = (_RENAMED[name],) if name in _RENAMED else near_misses(name, methods)
                if others or name in _REMOVED:
                    line, column = file.span_of(method).end
                    message = "Sphinx {}.{} has no method '{}'.".format(*file.sphinx_version or "??", name)
                    yield file.finding(
                        Span.on_line(line, column - len(name), column), message, suggestions=others
                    )


def _table(file: ConfFile, setting: str) -> dict[Any, Any]:
    value = file.certain.get(setting)
    return value if isinstance(value, dict) else {}


def _value_of(file: ConfFile, setting: str) -> Span:
    assignments = (node for node in file.nodes_of(setting) if isinstance(node, ast.Assign | ast.AnnAssign))
    for node in assignments:
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        if node.value and getattr(target, "id", "") == setting:
            return file.span_of(node.value)
    return file.place_of(setting)


def _needs_list(
    file: ConfFile, setting: str, text: str, message: str, level: Severity = Severity.ERROR
) -> Diagnostic:
    span = file.place_of(setting, text)
    whole = Span.on_line(span.start.line, span.start.column - 1, span.end.column + 1)
    is_own = file.text_at(span) == text and any(
        isinstance(node, ast.Constant) and file.span_of(node) == whole for node in file.nodes_of(setting)
    )
    fixes = [Fix.of("Put it in a list", whole, f"[{file.text_at(whole)}]")] if is_own else []
    return file.finding(span, message, level, fixes=fixes)
