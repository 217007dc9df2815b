"""What a handler of `source-read` does to the text of one page."""

import ast
import contextlib
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from doc_lsp.config.extensions.bindings import Bound
from doc_lsp.config.extensions.code import ExtensionCode
from doc_lsp.config.extensions.handlers.expressions import (
    Closure,
    PlainMethod,
    RaisedError,
    TooIntricateError,
)
from doc_lsp.config.extensions.handlers.run import HandlerRun, every_run
from doc_lsp.config.extensions.handlers.values import Unevaluated, is_derived, is_known
from doc_lsp.config.extensions.records import EVERYTHING, JINJA, Rewrite
from doc_lsp.targets import Doubt

SOURCE_EVENTS = ("source-read", "include-read")
# What is taken to be replaced where the text that the code looks for cannot be told.
_PLACEHOLDERS = re.compile(
    r"\{+[^{}\n]+\}+|\|[^|\s]+\||@\w+@|\$\{?\w+\}?|%\(?\w+(?:%|\)\w)|<<\w+>>|\[\[.+?\]\]"
)
_SEARCHES = frozenset("replace startswith endswith find index split rsplit partition rpartition".split())
_MATCHES = frozenset("search match fullmatch finditer findall split".split())
_REGEX_SEARCHES = _MATCHES | {"sub", "subn"}
_FILLS = frozenset("format format_map substitute safe_substitute".split())
_RENDERS = re.compile(r"render\w*|from_string|jinja2\..*")


@dataclass(eq=False)
class SourceHandlerCode:
    code: ExtensionCode
    function: Bound
    event: str
    cause: Doubt
    doubts: list[Doubt]
    _is_too_intricate: bool = False

    def rewrite(self, document: str, text: str) -> Rewrite | None:
        """Return how it may change a page, or None if it leaves that one as it is."""
        if (general := self._in_general) is None or not general.touches(text):
            return None
        own = general if self._is_too_intricate else self._follow(document, text)
        return own if own and own.touches(text) else None

    @cached_property
    def _in_general(self) -> Rewrite | None:
        return self._follow(None, None)

    def _follow(self, document: str | None, text: str | None) -> Rewrite | None:
        runs: list[_SourceRun] = []
        try:
            runs += every_run(lambda choices: _SourceRun(self, document, text, choices))
        except (TooIntricateError, RecursionError):
            self._is_too_intricate = True
        is_cut_short = self._is_too_intricate
        changing = [run for run in runs if run.is_changed or is_cut_short]
        marks = {mark: None for run in changing for mark in run.marks} | (
            {_PLACEHOLDERS: None} if is_cut_short else {}
        )
        additions = {addition: None for run in changing for addition in run.additions}
        adds_text = any(run.adds_text for run in changing) or not marks
        return Rewrite(tuple(marks), tuple(additions), adds_text) if changing or is_cut_short else None


class _SourceRun(HandlerRun):
    """The page's text is unevaluated, so that each thing that the handler looks for in it can be noted."""

    def __init__(
        self, handler: SourceHandlerCode, document: str | None, text: str | None, choices: list[bool]
    ) -> None:
        super().__init__(handler.code, choices)
        self.marks: list[re.Pattern[str]] = []
        self.additions: list[str] = []
        self.adds_text = False
        self._text, self._original = text, Unevaluated("source", is_derived=True)
        source, name = [self._original], Unevaluated("docname") if document is None else document
        given = (
            [name, source]
            if handler.event == "source-read"
            else [Unevaluated("path"), Unevaluated("docname"), source]
        )
        with contextlib.suppress(RaisedError):
            self.call(self.value_of(handler.function), [Unevaluated("app"), *given], {})
        self.is_changed = source != [self._original]
        if self.is_changed and not (is_derived(source) or self.marks):
            self.marks.append(EVERYTHING)
            self.additions += (text for text in source if isinstance(text, str))

    def operate(self, operator: ast.AST, left: Any, right: Any) -> Any:
        if isinstance(operator, ast.In | ast.NotIn) and is_derived(right) and isinstance(left, str):
            if right is self._original and self._text is not None:
                return (left in self._text) == isinstance(operator, ast.In)
            self._look_for(left)
        elif isinstance(operator, ast.Eq | ast.NotEq) and is_derived(left) and isinstance(right, str):
            self._look_for(right)
        elif isinstance(operator, ast.Mod) and left is self._original:
            self.marks.append(_PLACEHOLDERS)
        elif isinstance(operator, ast.Add) and is_derived([left, right]):
            self.adds_text |= self._original in (left, right)
            self.additions += (side for side in (left, right) if isinstance(side, str))
        return super().operate(operator, left, right)

    def call(self, callee: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        given, known = [*arguments, *keywords.values()], len(self.marks)
        is_plain = isinstance(callee, Unevaluated) and callee.owner is not None and callee.owner.is_derived
        if isinstance(callee, PlainMethod) and isinstance(callee.owner, re.Pattern) and is_derived(given):
            self._search(callee.owner, 0, given)
        elif is_plain:
            self._call_on_text(callee.name.rpartition(".")[2], given)
        elif isinstance(callee, Unevaluated) and is_derived(given):
            self._pass_text(callee, given, keywords)
        result = super().call(callee, arguments, keywords)
        # What the code goes on to look for in a match is not looked for in the rest of the page.
        is_search = (
            isinstance(callee, PlainMethod | Unevaluated) and callee.name.rpartition(".")[2] in _MATCHES
        )
        is_match = is_search and len(self.marks) > known and not is_plain
        return Unevaluated() if is_match else result

    def _call_on_text(self, method: str, given: list[Any]) -> None:
        if method in _SEARCHES and given:
            for text in given[0] if isinstance(given[0], tuple) else given[:1]:
                self._look_for(text)
            self.additions += (text for text in given[1:2] if isinstance(text, str))
        elif method in _FILLS:
            self.marks.append(_PLACEHOLDERS)

    def _pass_text(self, callee: Unevaluated, given: list[Any], keywords: dict[str, Any]) -> None:
        """Note what a function that we cannot read may do with the text."""
        package, last = callee.name.partition(".")[0], callee.name.rpartition(".")[2]
        if last in _REGEX_SEARCHES:
            flags = next((v for v in given if isinstance(v, re.RegexFlag)), 0)
            self._search(given[0] if package == "re" else None, flags, given[package == "re" :])
        elif _RENDERS.fullmatch(last) or package == "jinja2":
            self.marks.append(JINJA)
        elif callee.is_imported and self.code.find(package) and self._original in given:
            self.marks.append(EVERYTHING)

    def _look_for(self, text: Any) -> None:
        if not isinstance(text, str):
            self.marks += [] if is_derived(text) else [_PLACEHOLDERS]
        elif text.strip():
            self.marks.append(re.compile(re.escape(text)))

    def _search(self, pattern: Any, flags: int, given: list[Any]) -> None:
        if isinstance(pattern, re.Pattern):
            pattern, flags = pattern.pattern, pattern.flags
        try:
            # It may be meant for one line, without that line's indent.
            self.marks.append(re.compile(pattern.removeprefix("^"), flags | re.MULTILINE))
        except (AttributeError, TypeError, ValueError, OverflowError, re.error):
            self.marks.append(_PLACEHOLDERS)
        if given and isinstance(given[0], str) and is_known(given[0]):
            self.additions.append(re.sub(r"\\(?:\d|g<\w+>)", "{}", given[0]))
        elif given and isinstance(given[0], Closure):
            self.additions += filter(
                lambda text: isinstance(text, str), [self.call(given[0], [Unevaluated()], {})]
            )
