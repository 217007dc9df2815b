"""One way through a handler of `autodoc-process-docstring`, for docstrings that lack certain texts.

Two unevaluated lines stand for the docstring. A search for a text that it lacks fails, and a replacement of
one gives the same line back. So the handler has only added to the docstring if both lines are still there.
"""

import ast
import contextlib
import re
from typing import Any

from doc_lsp.config.extensions.bindings import Bound
from doc_lsp.config.extensions.code import ExtensionCode
from doc_lsp.config.extensions.handlers import values
from doc_lsp.config.extensions.handlers.expressions import Locals, PlainMethod, RaisedError
from doc_lsp.config.extensions.handlers.run import HandlerRun
from doc_lsp.config.extensions.handlers.values import Unevaluated, is_derived, is_known
from doc_lsp.config.extensions.records import LineCut

REMOVALS = frozenset("clear pop remove reverse sort".split())
_SAME = object()
# What each search gives if it finds nothing.
_TEXT_SEARCHES = {
    **dict.fromkeys(("startswith", "endswith", "count"), False),
    **dict.fromkeys(("find", "rfind"), -1),
    **dict.fromkeys(("replace", "removeprefix", "removesuffix"), _SAME),
}
_REGEX_SEARCHES = {
    **dict.fromkeys(("search", "match", "fullmatch"), None),
    **dict.fromkeys(("findall", "finditer"), ()),
    "sub": _SAME,
}
_ONLY_READS = re.compile(
    r"len|bool|str|repr|print|any|all|next|iter|map|filter|zip|sorted|reversed|set|tuple|isinstance"
    r"|itertools\..*|.*\.(?:debug|verbose|info|warning|error|join|append|extend|writelines|deepcopy)"
)
_AUTODOC = re.compile(r"sphinx\.ext\.autodoc\.(?:\w+\.)*(cut_lines|between)")


class DocstringRun(HandlerRun):
    def __init__(
        self,
        code: ExtensionCode,
        function: Bound,
        what: str,
        name: str,
        absent: frozenset[re.Pattern[str]],
        choices: list[bool],
    ) -> None:
        """Follow a handler. `what` and `name` are empty to stand for any."""
        super().__init__(code, choices)
        self.searches: list[re.Pattern[str]] = []
        self.is_changed = False
        self._absent, self._whole = absent, Unevaluated("text", is_derived=True)
        self._written = [Unevaluated("line", is_derived=True) for _ in range(2)]
        self._lines: list[Any] = list(self._written)
        self.cut: LineCut | None = None
        given = [
            Unevaluated("app"),
            what or Unevaluated(),
            name or Unevaluated(),
            Unevaluated(),
            Unevaluated(),
        ]
        with contextlib.suppress(RaisedError):
            if isinstance(handler := self.value_of(function), LineCut):
                self.cut = handler
            elif isinstance(handler, re.Pattern):
                self.is_changed = not self._lacks(handler)
            else:
                self.call(handler, [*given, self._lines], {})
        self.is_changed |= not self._is_kept()

    def _is_kept(self) -> bool:
        """Return whether the lines are all there. A lone blank line between them may mend their markup."""
        rows = [row for row, line in enumerate(self._lines) if line in self._written]
        is_whole = [self._lines[row] for row in rows] == self._written
        return is_whole and self._lines[rows[0] + 1 : rows[1]] != [""]

    def _lacks(self, sought: Any, flags: int | None = None) -> bool:
        """Note a search for a text or, with flags, for a pattern. Return whether it is sure to fail."""
        if isinstance(sought, list | tuple):
            return all([self._lacks(each) for each in sought])  # noqa: C419 (each one must be noted)
        if isinstance(sought, str) and sought.strip():
            # The code may have changed the case of the line.
            source, flags = (re.escape(sought), re.IGNORECASE) if flags is None else (sought, flags)
            with contextlib.suppress(OverflowError, ValueError, re.error):
                sought = re.compile(source, flags)
        if isinstance(sought, re.Pattern) and isinstance(sought.pattern, str):
            self.searches.append(sought)
        return isinstance(sought, re.Pattern) and sought in self._absent

    def operate(self, operator: ast.AST, left: Any, right: Any) -> Any:
        if isinstance(operator, ast.Subscript) and left is self._lines:
            return self._read(right)
        if isinstance(operator, ast.In | ast.NotIn | ast.Eq | ast.NotEq):
            sought = right if is_derived(left) else left if is_derived(right) else None
            if sought is not None and self._lacks(sought):
                return isinstance(operator, ast.NotIn | ast.NotEq)
        return super().operate(operator, left, right)

    def _read(self, key: Any) -> Any:
        if not isinstance(key, slice):
            return self._written[0]
        return list(self._lines) if key == slice(None) else [Unevaluated(is_derived=True)]

    def call(self, callee: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        with contextlib.suppress(LookupError):
            if isinstance(callee, PlainMethod):
                return self._method(callee.owner, callee.name, arguments)
            if isinstance(callee, Unevaluated) and callee.owner and callee.owner.is_derived:
                return self._text_method(callee.owner, callee.name.rpartition(".")[2], arguments)
            if isinstance(callee, Unevaluated):
                return self._function(callee.name, arguments, keywords)
        is_given = any(value is self._lines for value in (*arguments, *keywords.values()))
        self.is_changed |= (
            is_given and isinstance(callee, Unevaluated) and not _ONLY_READS.fullmatch(callee.name)
        )
        return super().call(callee, arguments, keywords)

    # Each of these three raises LookupError for a call that it gives no meaning to.

    def _method(self, owner: Any, name: str, arguments: list[Any]) -> Any:
        if isinstance(owner, re.Pattern):
            return self._regex(name, owner, arguments, 0)
        if owner == "\n" and name == "join" and arguments == [self._written]:
            return self._whole
        if owner is not self._lines:
            raise LookupError(name)
        if name in ("index", "remove") and self._lacks(arguments[0]):
            raise RaisedError("ValueError")
        self.is_changed |= name in REMOVALS
        if name == "insert":
            return self._insert(arguments[0], arguments[1:])
        return {"copy": list(owner)}[name]

    def _text_method(self, text: Unevaluated, name: str, arguments: list[Any]) -> Any:
        if text is self._whole and (name, arguments) in (("splitlines", []), ("split", ["\n"])):
            return list(self._written)
        if name in ("rstrip", "expandtabs") and not arguments:
            return text
        result = _TEXT_SEARCHES[name]
        return {True: text if result is _SAME else result}[self._lacks(arguments[0])]

    def _function(self, name: str, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        if name.startswith("re."):
            flags = next((v for v in (*arguments, *keywords.values()) if isinstance(v, re.RegexFlag)), 0)
            return self._regex(name[3:], arguments[0], arguments[1:], flags)
        if made := _AUTODOC.fullmatch(name):
            return _listener(made[1], arguments, keywords)
        if name == "range" and is_derived(arguments):
            return [Unevaluated(), Unevaluated()]
        if not isinstance(items := arguments[0], list):
            raise LookupError(name)
        return {"list": list(items), "enumerate": [(Unevaluated(), item) for item in items]}[name]

    def _regex(self, name: str, pattern: Any, arguments: list[Any], flags: int) -> Any:
        result, text = _REGEX_SEARCHES[name], arguments[name == "sub"]
        return {True: text if result is _SAME else result}[is_derived(text) and self._lacks(pattern, flags)]

    def _insert(self, place: Any, lines: list[Any]) -> None:
        is_inside = not is_known(place) and not is_derived(place)
        row = len(self._lines) - is_inside
        self._lines[row:row] = lines

    def _assign(self, target: ast.expr, value: Any, frame: Locals) -> None:
        if not (isinstance(target, ast.Subscript) and self.evaluate(target.value, frame) is self._lines):
            return super()._assign(target, value, frame)
        if not isinstance(key := self.evaluate(target.slice, frame), slice):
            self.is_changed |= value not in self._written
        elif key == slice(None):
            self._lines[:] = values.items_of(value)
        elif (key.start or 0) == key.stop:
            self._insert(key.stop, values.items_of(value))
        else:
            self.is_changed = True
        return None

    def _block(self, node: ast.stmt, frame: Locals) -> None:
        for target in node.targets if isinstance(node, ast.Delete) else ():
            self.is_changed |= (
                isinstance(target, ast.Subscript) and self.evaluate(target.value, frame) is self._lines
            )
        super()._block(node, frame)


def _listener(maker: str, arguments: list[Any], keywords: dict[str, Any]) -> Any:
    """Return what stands for one of autodoc's own handlers: a cut, or the pattern of its markers."""
    names = ("pre", "post", "what") if maker == "cut_lines" else ("marker", "what", "keepempty")
    match dict(zip(names, arguments, strict=False)) | keywords:
        case given if not is_known(given):
            pass
        case {"pre": int(pre), **rest} if isinstance(post := rest.get("post", 0), int):
            what = rest.get("what")
            return LineCut(
                pre, post, tuple(what) if isinstance(what, list | tuple) else (what,) if what else ()
            )
        case {"marker": str(marker), **rest} if rest.get("exclude") or not rest.get("keepempty"):
            with contextlib.suppress(OverflowError, re.error):
                return re.compile(marker)
    return Unevaluated()
