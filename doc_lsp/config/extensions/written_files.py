"""The files that conf.py, an extension or a Makefile may write before Sphinx reads the pages."""

import ast
import re
from collections.abc import Iterator, Sequence

from doc_lsp.config.extensions.bindings import Bound, ScopedNode
from doc_lsp.config.extensions.code import ELSEWHERE, ExtensionCode, argument, called_name
from doc_lsp.config.extensions.reach import imported_names
from doc_lsp.targets import ANY

BUILD_FILES = ("Makefile", "tox.ini", "noxfile.py", ".readthedocs.yaml", ".readthedocs.yml")
_METHODS = ("write_text", "write_bytes", "symlink_to", "touch")
_DESTINATIONS = {
    **dict.fromkeys("copy copy2 copyfile copytree copy_tree copy_file move symlink rename".split(), 1),
    **dict.fromkeys("copy_asset copy_asset_file urlretrieve unpack_archive".split(), 1),
    **dict.fromkeys("savefig extractall FileAvoidWrite".split(), 0),
}
_RUNS = re.compile(
    r"subprocess\.(?:run|call|check_call|check_output|Popen)|os\.system|.*(?:apidoc|autogen).*"
)
_GENERATORS = re.compile(r"sphinx[-.](?:ext\.)?(?:apidoc|autogen)|towncrier|pandoc|nbconvert")
_WRITES_API = re.compile(r"^(?:sphinx[-.](?:ext\.)?)?apidoc\b|\.\. +automodule:: *(?:[{%$]|\Z)")
_OUTPUT = re.compile(r"(?:\s-\w?o[= ]*|\s--output(?:-dir|-file)?[= ]+|>+ *)(?!&)([^\s;&|]+)")
_VARIABLE = re.compile(r"\$\([^)]*\)|\$?\{[^}]*\}|\$\w+|[\"',\]]")
_WRITE_NOTHING = {"git", "hg", "svn", "which", "pip", "uname", "ls", "echo", "pwd"}


def written_by_code(code: ExtensionCode, sites: Sequence[ScopedNode]) -> list[str]:
    """Return what the paths that the code writes end in. They may hold ANY, and may be folders."""
    paths = (path for site in sites if isinstance(site.node, ast.Call) for path in _written(code, site))
    return list(dict.fromkeys(_ending(path) for path in paths if ELSEWHERE not in path))


def written_by_commands(text: str) -> list[str]:
    """Return the same for the generators that a Makefile or the like runs."""
    lines = filter(_GENERATORS.search, text.replace("\\\n", " ").splitlines())
    commands = (line for line in lines if not re.match(r"\s*#", line))
    return [_ending(path) for line in commands for path in _output_of(re.sub(r"[\"'], *[\"']", " ", line))]


def writes_api_pages(sites: Sequence[ScopedNode]) -> bool:
    """Return whether the code runs apidoc, or has a template of its own for the page of a module."""
    texts = (getattr(node, field, None) for node, _ in sites for field in ("id", "attr", "value"))
    return any(isinstance(text, str) and _WRITES_API.search(text) for text in texts)


def _written(code: ExtensionCode, site: ScopedNode) -> Iterator[str]:
    call, block = site
    assert isinstance(call, ast.Call)
    name, function = called_name(call), call.func

    def strings(node: ast.expr | None) -> list[str]:
        return code.strings(ScopedNode(node, block) if node else None)

    modules = imported_names(ScopedNode(function, block))
    owner = function.value if isinstance(function, ast.Attribute) and not modules else None
    if name == "open":
        mode = argument(call, 0 if owner else 1, "mode")
        if mode and any(set(text) & set("wax") and len(text) < 4 for text in strings(mode)):
            yield from strings(owner or argument(call, 0, "file"))
    elif name in _METHODS and owner:
        yield from strings(owner)
    elif name in _DESTINATIONS and (modules or not _DESTINATIONS[name]):
        if destination := argument(call, _DESTINATIONS[name], "dst", "dest", "destination", "filename"):
            yield from strings(destination)
    elif any(map(_RUNS.fullmatch, modules)):
        given = argument(call, 0, "args", "argv")
        yield from _output_of(_command(code, ScopedNode(given, block) if given else None))


def _command(code: ExtensionCode, given: Bound) -> str:
    """Return a command as one line. Of a variable that is assigned again, the first value counts."""
    match code.referents(given)[0]:
        case ScopedNode(ast.List(items) | ast.Tuple(items), block):
            words = [code.strings(ScopedNode(item, block)) for item in items]
        case ScopedNode(ast.Call(ast.Attribute(ast.Name("shlex"), "split"), [line]), block):
            words = [code.strings(ScopedNode(line, block))]
        case ScopedNode(ast.Call(ast.Attribute(line, "split")), block):
            words = [code.strings(ScopedNode(line, block))]
        case other:
            words = [code.strings(other)]
    return " ".join(choices[0] if len(choices) == 1 else ANY for choices in words)


def _output_of(command: str) -> list[str]:
    if outputs := _OUTPUT.findall(f" {command}"):
        return [_VARIABLE.sub(lambda match: ANY if len(match[0]) > 1 else "", path) for path in outputs]
    return [] if command.partition(" ")[0] in _WRITE_NOTHING else [ANY]


def _ending(path: str) -> str:
    """Return a path without the steps that only tell where it starts, since that is seldom known."""
    steps = [
        step for step in re.sub(r"\*+", ANY, path.replace("\\", "/")).split("/") if step not in ("", ".")
    ]
    while ".." in steps:
        del steps[: steps.index("..") + 1]
    while steps[:1] == [ANY]:
        del steps[0]
    return "/".join(steps) or ANY
