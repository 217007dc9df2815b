"""Filling in a project's autosummary templates.

A template comes with the repository, so it gets plain data, a short list of operations on it, and a budget.
"""

import re
from collections.abc import Mapping, Sized
from pathlib import Path
from typing import Any, cast

from jinja2 import FunctionLoader, TemplateNotFound, nodes
from jinja2.exceptions import SecurityError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer

from doc_lsp.index.collect.autosummary_templates import template_folders
from doc_lsp.project.project import Project

_BUDGET = 2_000_000
_FILTERS = frozenset(
    "capitalize count d default first last length list lower map reject select sort string title trim unique "
    "upper safe".split()
)
_METHODS = frozenset(
    "startswith endswith split rsplit partition rpartition strip lstrip rstrip lower upper title count "
    "removeprefix removesuffix get keys values items first last index index0 length".split()
)


class UnrenderableError(Exception):
    """Only a build could tell what the template gives."""


class _Metered(NodeTransformer):
    """This charges for every loop, and for every value that can be larger than its parts."""

    def visit_For(self, node: nodes.For) -> nodes.Node:
        self.generic_visit(node)
        node.iter = _charged(cast(nodes.Expr, node.iter))
        return node

    def visit_Concat(self, node: nodes.Expr) -> nodes.Node:
        self.generic_visit(node)
        return _charged(node)

    visit_Add = visit_Filter = visit_Call = visit_List = visit_Tuple = visit_Concat


def _charged(node: nodes.Expr) -> nodes.Expr:
    # The filter of a block has no operand, and the target of an assignment is no value.
    if getattr(node, "node", node) is None or getattr(node, "ctx", "load") != "load":
        return node
    return nodes.Filter(node, "charge", [], [], None, None, lineno=node.lineno)


class Renderer(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"*", "**", "%"})

    def __init__(self, project: Project) -> None:
        super().__init__(loader=FunctionLoader(self._load), optimized=False, finalize=self._charge)
        self._project, self._spent = project, 0
        self.globals = {"_": str, "gettext": str}
        self.filters = {name: self.filters[name] for name in _FILTERS}
        self.filters |= {"charge": self._charge, "escape": _escape, "e": _escape}
        self.filters |= {"underline": self._underline, "join": self._join, "replace": self._replace}

    def fill(self, name: str, values: Mapping[str, object]) -> str:
        self._spent = 0
        try:
            template = self.select_template([name, f"autosummary/{name}.rst", "autosummary/base.rst"])
            return template.render(values)
        except Exception as error:
            # A template can raise anything that Python can.
            raise UnrenderableError(name) from error

    def _load(self, name: str) -> str:
        project = self._project
        sphinx = project.finder.find("sphinx.ext.autosummary")
        own = [] if name[:1] == "!" else template_folders(project)
        folders = [*own, *(folder / "templates" for folder in (sphinx.folders if sphinx else ()))]
        for path in (folder / name.removeprefix("!") for folder in folders):
            if ".." not in Path(name).parts and not Path(name).anchor and project.disk.exists(path):
                return project.disk.read_text(path)
        raise TemplateNotFound(name)

    def _parse(self, source: str, name: str | None, filename: str | None) -> nodes.Template:
        template = super()._parse(source, name, filename)
        _Metered().visit(template)
        return template.set_environment(self)  # type: ignore[return-value]

    def _spend(self, amount: int) -> None:
        self._spent += amount + 10
        if self._spent > _BUDGET:
            raise SecurityError("the template does too much")

    def _charge(self, value: object) -> object:
        self._spend(len(value) if isinstance(value, Sized) else 0)
        if isinstance(value, list | tuple):
            for item in value:
                self._charge(item)
        return value

    def is_safe_attribute(self, obj: object, attr: str, value: object) -> bool:
        return attr in _METHODS

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        text, count = (left, right) if isinstance(left, str) else (right, left)
        if operator != "*" or not isinstance(text, str):
            raise SecurityError(f"'{operator}' is only followed where it repeats text")
        self._spend(len(text) * max(count, 0))
        return text * count

    def _underline(self, title: str, line: str = "=") -> str:
        self._spend(len(title) * len(line))
        return f"{title}\n{line * len(title)}"

    def _join(self, items: list[object], separator: str = "") -> str:
        texts = [str(item) for item in items]
        self._spend(len(texts) * len(separator))
        return separator.join(texts)

    def _replace(self, text: str, old: str, new: str, count: int = -1) -> str:
        self._spend(text.count(old) * len(new))
        return text.replace(old, new, count)


def _escape(text: str) -> str:
    return re.sub(r"[!-\-/:-@\[-`{-~]", r"\\\g<0>", text)
