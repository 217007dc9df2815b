"""Whether a handler of `autodoc-process-docstring` does more to a docstring than add to it."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from doc_lsp.config.extensions.bindings import Bound
from doc_lsp.config.extensions.code import ExtensionCode
from doc_lsp.config.extensions.handlers.docstring_run import REMOVALS, DocstringRun
from doc_lsp.config.extensions.handlers.expressions import TooIntricateError
from doc_lsp.config.extensions.handlers.run import every_run
from doc_lsp.config.extensions.reach import reach
from doc_lsp.config.extensions.records import EVERYTHING, JINJA, LineCut, Marks
from doc_lsp.syntax.docstring_sections import KNOWN_SECTIONS
from doc_lsp.targets import Doubt

DOCSTRING_EVENT = "autodoc-process-docstring"
_NAMES_A_CONVERTER = re.compile(r"docstring|markdown|commonmark|epytext|napoleon|numpydoc", re.IGNORECASE)
_OTHER_MARKUP = re.compile(r"^ *(?:```|#+ \w|@(?:param|return))|\]\(|\$[^$\n]+\$", re.MULTILINE)
_SECTION_TITLE = re.compile(
    rf"^(?:{'|'.join(sorted(KNOWN_SECTIONS))}|examples?|notes?|see also)(?::$|\n---)",
    re.MULTILINE | re.IGNORECASE,
)


@dataclass(eq=False)
class DocstringHandlerCode:
    code: ExtensionCode
    function: Bound
    cause: Doubt
    _searches: dict[re.Pattern[str], None] = field(default_factory=dict)
    """All that it has been seen to look for."""
    _answers: dict[Any, bool | None] = field(default_factory=dict)

    @cached_property
    def cut(self) -> LineCut | None:
        return next((run.cut for run in self._runs("", "", frozenset()) if run), None)

    def marks(self, what: str, name: str, text: str) -> Marks:
        if self._changes("", "", frozenset()) is False:
            return ()
        absent = frozenset(mark for mark in self._searches if not _is_in(mark, text))
        # Most handlers ignore the name, so one answer serves many docstrings.
        if (changes := self._changes(what, "", absent)) and self._uses_name:
            changes = self._changes(what, name, absent)
        if changes is False:
            return ()
        is_blind = self._changes(what, "", frozenset(self._searches)) is not False
        return (EVERYTHING,) if is_blind else tuple(mark for mark in self._searches if mark not in absent)

    def _changes(self, what: str, name: str, absent: frozenset[re.Pattern[str]]) -> bool | None:
        """Return whether it may change a docstring without some marks, or None if we cannot tell."""
        if (key := (what, name, absent)) not in self._answers:
            runs = list(self._runs(*key))
            self._searches |= {mark: None for run in runs if run for mark in run.searches}
            changes = any(run.is_changed for run in runs if run)
            self._answers[key] = changes if all(runs) else None if changes or self._stores else False
        return self._answers[key]

    def _runs(
        self, what: str, name: str, absent: frozenset[re.Pattern[str]]
    ) -> Iterator[DocstringRun | None]:
        """Yield each way through it, and then None if there are more."""
        try:
            yield from every_run(
                lambda ways: DocstringRun(self.code, self.function, what, name, absent, ways)
            )
        except (TooIntricateError, RecursionError):
            yield None

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        return [site.node for site in reach(self.code, [self.function])]

    @cached_property
    def _uses_name(self) -> bool:
        """Return whether it reads the third of some function's six parameters, or takes any number."""
        lists = [node for node in self._nodes if isinstance(node, ast.arguments)]
        names = {each.args[-4].arg for each in lists if len(each.args) >= 6}
        is_read = any(isinstance(node, ast.Name) and node.id in names for node in self._nodes)
        return is_read or not names

    @cached_property
    def _stores(self) -> bool:
        """Return whether its code replaces or removes an item of any list that it is given."""
        parameters = {node.arg for node in self._nodes if isinstance(node, ast.arg)}
        for node in self._nodes:
            match node:
                case ast.Subscript(ast.Name(name), _, ast.Store() | ast.Del()) if name in parameters:
                    return True
                case ast.Attribute(ast.Name(name), method) if name in parameters and method in REMOVALS:
                    return True
        return False


def _is_in(mark: re.Pattern[str], text: str) -> bool:
    """Return whether a mark is in a text. Code may try it on each line, with or without the indent."""
    lines = text.split("\n")
    return any(map(mark.search, (text, *lines, *map(str.strip, lines))))


@dataclass(eq=False)
class UnreadConverter:
    """An extension that we cannot read. It is taken to rewrite only what looks like another markup."""

    extension: str
    converts_sections: bool
    """Whether it may be the one that loads napoleon or numpydoc."""
    cause: Doubt
    cut = None

    def marks(self, what: str, name: str, text: str) -> Marks:
        if _NAMES_A_CONVERTER.search(self.extension):
            return (EVERYTHING,)
        marks = (JINJA, _OTHER_MARKUP, *([_SECTION_TITLE] if self.converts_sections else ()))
        return tuple(mark for mark in marks if mark.search(text))
