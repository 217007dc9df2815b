"""A project in a temporary folder, and pages that show what is expected of them.

In a page, `$0` is the cursor, and a line of carets with a code marks a finding in the line above:

    Kettle.boill
           ^^^^^ unresolved-name
"""

import contextlib
import io
import json
import os
import re
import subprocess
import sys
import textwrap
import venv
from dataclasses import dataclass
from pathlib import Path

from doc_lsp.cli.commands import run
from doc_lsp.rules.checker import check_file
from doc_lsp.settings import Settings
from doc_lsp.text import Position, apply_edits
from doc_lsp.workspace.workspace import Workspace
from tests.support.systems import IS_WINDOWS

PAGE = "docs/index.rst"
CONF = """\
import os
import sys

sys.path.insert(0, os.path.abspath(".."))
extensions = ["sphinx.ext.autodoc", "sphinx.ext.autosummary"]
"""
ALLOW_UNLISTED = "suppress_warnings = ['toc.not_included']"
KITCHEN = '''\
"""Things that cook."""

LITRES = 1.7  #: What a kettle holds.


class Appliance:
    """Anything with a plug."""

    def switch_on(self):
        """Let the current flow."""

    def switch_off(self):
        """Cut the current."""


class Kettle(Appliance):
    """Boils water."""

    def __init__(self, litres: float = 1.7):
        self.litres = litres  #: How full it is.

    def boil(self, degrees: int = 100) -> bool:
        """Heat the water."""

    def pour(self):
        """Empty it."""

    def _descale(self):
        pass

    @property
    def hot(self) -> bool:
        """Whether it scalds."""


def brew(leaves):
    """Make tea."""
'''
_CARETS = re.compile(r"( *)(\^+) ([a-z-]+)")


def dedent(text):
    return textwrap.dedent(text).removeprefix("\n")


@dataclass
class Marked:
    text: str
    cursor: Position | None
    findings: list[tuple[int, int, int, str]]
    """Line, first column, end column and code."""


def marked(text):
    lines, cursor, findings = [], None, []
    for line in dedent(text).split("\n"):
        if carets := _CARETS.fullmatch(line):
            findings.append((len(lines) - 1, *carets.span(2), carets[3]))
            continue
        if "$0" in line:
            cursor = Position(len(lines), line.index("$0"))
        lines.append(line.replace("$0", ""))
    return Marked("\n".join(lines), cursor, findings)


def with_carets(text, findings):
    """The inverse of `marked`, so that a failed comparison shows the page."""
    lines = text.split("\n")
    for line, start, end, code in sorted(findings, reverse=True):
        lines.insert(line + 1, f"{' ' * start}{'^' * max(end - start, 1)} {code}")
    return "\n".join(lines)


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Sandbox:
    """Starts with the library `kitchen`, a `docs/conf.py`, and an empty environment in `.venv`."""

    python = sys.executable
    """The interpreter that builds."""

    def __init__(self, root):
        self.root = root
        version = "{}.{}".format(*sys.version_info)
        self.site = f".venv/{'Lib' if IS_WINDOWS else f'lib/python{version}'}/site-packages"
        (root / self.site).mkdir(parents=True)
        if IS_WINDOWS:
            venv.create(root / ".venv")
        else:
            (root / ".venv/bin").mkdir()
            (root / ".venv/bin/python").symlink_to(sys._base_executable)
        home = Path(sys._base_executable).resolve().parent
        settings = f"home = {home}\nversion = {version}.0\ninclude-system-site-packages = false\n"
        self.write({".venv/pyvenv.cfg": settings, "pyproject.toml": ""})
        self.write({"docs/conf.py": CONF, "kitchen/__init__.py": KITCHEN})

    @classmethod
    def empty(cls, root):
        box = cls.__new__(cls)
        box.root = root
        return box

    def write(self, files):
        """Text is dedented, and bytes are written as they are."""
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())

    def read(self, name=PAGE):
        return (self.root / name).read_bytes().decode()

    def conf(self, text):
        """Add settings to the usual conf.py."""
        self.write({"docs/conf.py": CONF + dedent(text) + "\n"})

    def open(self, text, name=PAGE):
        """Save a marked page and open it. Returns the workspace, the page and the cursor."""
        page = marked(text)
        self.write({name: page.text.encode()})
        workspace = Workspace(Settings())
        workspace.edit(self.root / name, page.text)
        return workspace, workspace.page(self.root / name), page.cursor

    def check(self, text, name=PAGE):
        """Assert that the findings are exactly the marked ones, and return them."""
        expected, (workspace, page, _) = marked(text), self.open(text, name)
        found = [
            diagnostic for diagnostic in check_file(workspace, page.path) if diagnostic.path == page.path
        ]
        actual = [(*d.span.start, d.span.end.column, d.code.value) for d in found]
        assert with_carets(expected.text, actual) == with_carets(expected.text, expected.findings)
        return found

    def fix(self, text, name=PAGE):
        """The marked page after the first fix of its first finding."""
        return apply_edits(marked(text).text, self.check(text, name)[0].all_fixes[0].edits)

    def cli(self, *arguments, folder="."):
        out, err = io.StringIO(), io.StringIO()
        with contextlib.chdir(self.root / folder), contextlib.redirect_stdout(out):
            with contextlib.redirect_stderr(err):
                status = run(list(map(str, arguments)))
            return Run(status, out.getvalue(), err.getvalue())

    def sphinx(self, *flags, builder="dummy"):
        """The warnings of a real build of `docs` into `build`, with paths from the root."""
        command = [
            self.python,
            "-I",
            "-B",
            "-X",
            "utf8",
            "-m",
            "sphinx",
            "-b",
            builder,
            "-qE",
            "--no-color",
        ]
        done = subprocess.run(
            [*command, *flags, "docs", "build"], cwd=self.root, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stderr
        lines = done.stderr.replace(f"{self.root}{os.sep}", "").splitlines()
        return [line for line in lines if re.search(r"\b(WARNING|ERROR|CRITICAL): ", line)]
