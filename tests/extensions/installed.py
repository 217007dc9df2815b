"""Holding our findings against a real build, in a project whose extension is installed."""

import importlib.util
import re
import sysconfig

import pytest

from doc_lsp.resolve.intersphinx.inventory import parse_inventory
from tests.support.sandbox import marked

_ROLES = {"std:label": "ref", "std:doc": "doc", "std:cmdoption": "option", "std:term": "term"}
_DEAD = re.compile(r"docs/index\.rst:.*(?:target not found|undefined label|unknown \w+): '?([^'\[]+)")


def install(box, extension, settings=""):
    """Load an extension, which the project's environment gets from ours. Without it the test is skipped."""
    package = extension if extension.startswith("sphinxcontrib.") else extension.partition(".")[0]
    if importlib.util.find_spec(package) is None:
        pytest.skip(f"{extension} is not installed")
    box.write({f"{box.site}/tests.pth": sysconfig.get_path("purelib")})
    box.conf(f"extensions.append({extension!r})\nnitpicky = True\nhtml_theme = 'basic'\n{settings}")


def assert_agrees(box, text):
    """Assert the marked findings, that Sphinx has the same dead links, and that we know all of its targets.

    Our findings are taken without the pages that the build generates. Returns Sphinx's warnings.
    """
    box.check(text)
    before = set(box.root.glob("docs/**/*"))
    warnings = box.sphinx(builder="html")
    # automodapi rewrites the page, so Sphinx's line numbers cannot be compared.
    dead = {match[1].strip() for line in warnings if (match := _DEAD.match(line))}
    page = marked(text)
    lines = (
        page.text.split("\n")[line] for line, *_, code in page.findings if code == "unresolved-reference"
    )
    assert {name.lower() for name in dead} == {line.split("`")[1].lower() for line in lines}, warnings
    box.check(text)
    for path in filter(lambda path: path.is_file(), set(box.root.glob("docs/**/*")) - before):
        path.unlink()
    box.check(":orphan:\n\nLinks\n=====\n\n" + "\n\n".join(_links(box)), "docs/links.rst")
    return warnings


def _links(box):
    for type, table in parse_inventory((box.root / "build/objects.inv").read_bytes()).tables.items():
        if role := "py:obj" if type.startswith("py:") else _ROLES.get(type):
            names = (name.replace(".-", " -") if role == "option" else name for name in table)
            yield from (f":{role}:`link <{name}>`" for name in names)
