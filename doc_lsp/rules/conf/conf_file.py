"""One text of `conf.py`: what is certain about it, and where each thing is written."""

import ast
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from doc_lsp.config.reader import read_certain
from doc_lsp.diagnostics import Code, Diagnostic, Fix, Severity
from doc_lsp.project.project import Project
from doc_lsp.python.source import SourceFile
from doc_lsp.spelling import did_you_mean
from doc_lsp.text import Position, Span

_CHECKED = """extensions html_theme root_doc master_doc html_static_path html_extra_path html_logo
    html_favicon language intersphinx_mapping extlinks html_sidebars needs_sphinx source_encoding
    templates_path exclude_patterns""".split()
_BUILD_FILES = ("Makefile", "make.bat", "tox.ini", "noxfile.py", ".readthedocs.yaml", ".readthedocs.yml")


class ConfFile:
    def __init__(self, project: Project, source: SourceFile) -> None:
        self.project, self.source = project, source
        reading = read_certain(project.host, source, _CHECKED)
        self.conf, self.certain, self.may_write = reading.conf, reading.certain, reading.may_write
        self.finder = project.host.finder(self.conf.path_before, self.conf.path_after)

    @cached_property
    def sphinx_version(self) -> tuple[int, ...]:
        """Return the version of the environment's Sphinx. Without one it is empty, and so below any other."""
        return self.finder.version_of("sphinx")

    @cached_property
    def build_steps(self) -> str:
        """Return the text of the files that say how the docs are built."""
        home = self.project.conf_folder
        folders = dict.fromkeys((home, home.parent, self.project.root))
        return "\n".join(self.project.disk.read_text(f / name) for f in folders for name in _BUILD_FILES)

    def text_of_module(self, name: str) -> str:
        spec = self.finder.find(name)
        return self.project.disk.read_text(spec.source) if spec and spec.source else ""

    def strings(self, setting: str) -> list[str]:
        """Return the items that a list certainly has."""
        value = self.certain.get(setting)
        return [str(item) for item in value if item] if isinstance(value, list) else []

    def span_of(self, node: ast.expr | ast.stmt | ast.alias) -> Span:
        def position(line: int, offset: int) -> Position:
            return Position(
                line - 1, len(self.source.lines[line - 1].encode()[:offset].decode(errors="replace"))
            )

        end = position(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return Span(position(node.lineno, node.col_offset), end)

    def text_at(self, span: Span) -> str:
        (line, start), (last, end) = span
        return self.source.lines[line][start:end] if line == last else ""

    def nodes_of(self, setting: str) -> Iterator[ast.AST]:
        """Yield what the simple statements that name a setting are made of, the last statement first."""
        for statement in reversed(self._simple_statements):
            nodes = list(ast.walk(statement))
            if any(setting in (getattr(node, "id", ""), getattr(node, "arg", "")) for node in nodes):
                yield from nodes

    @cached_property
    def _simple_statements(self) -> list[ast.stmt]:
        nodes = ast.walk(self.source.tree)
        simple = (n for n in nodes if isinstance(n, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.Expr))
        return sorted(simple, key=lambda statement: statement.lineno)

    def place_of(self, setting: str, text: str | None = None) -> Span:
        """Return where a string of a setting is written, or failing that where the setting comes from."""
        own, every = list(self.nodes_of(setting)), list(ast.walk(self.source.tree))
        if text:
            exact = (node for node in (*own, *every) if isinstance(node, ast.Constant) and node.value == text)
            ends = (node for node in own if isinstance(node, ast.Constant) and _ends(text, node.value))
            if literal := next(exact, None) or next(ends, None):
                return self._inside_quotes(self.span_of(literal), str(literal.value))
        names = [node for node in own if isinstance(node, ast.Name) and node.id == setting]
        imported = (n for n in every if isinstance(n, ast.alias) and (n.asname or n.name) in (setting, "*"))
        updates = (node for node in every if isinstance(node, ast.Name) and node.id in ("globals", "exec"))
        node = next(iter(names), None) or next(imported, None) or next(updates, None)
        return self.span_of(node) if node else Span.on_line(0, 0, len(self.source.lines[0]))

    def _inside_quotes(self, span: Span, text: str) -> Span:
        if not text or self.text_at(span)[1:-1] != text:
            return span
        return Span.on_line(span.start.line, span.start.column + 1, span.end.column - 1)

    def finding(
        self,
        span: Span,
        message: str,
        level: Severity = Severity.ERROR,
        *,
        fixes: Sequence[Fix] = (),
        suggestions: Sequence[str] = (),
    ) -> Diagnostic:
        message += did_you_mean(suggestions)
        return Diagnostic(
            self.source.path, span, Code.INVALID_CONF, message, tuple(suggestions), tuple(fixes), level
        )

    def wrong_string(
        self, setting: str, text: str, message: str, others: Sequence[str], level: Severity = Severity.ERROR
    ) -> Diagnostic:
        """Return a finding on a string. The `others` can replace it only where it is written in full."""
        span = self.place_of(setting, text)
        if self.text_at(span) == text and not re.search(r"""["'\\{\n]""", "".join(others)):
            return self.finding(span, message, level, suggestions=others)
        return self.finding(span, message + did_you_mean(others), level)


def _ends(path: str, part: object) -> bool:
    return isinstance(part, str) and bool(part) and path.replace("\\", "/").endswith(f"/{part}")
