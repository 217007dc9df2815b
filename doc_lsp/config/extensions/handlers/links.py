"""What the code that sees Sphinx's unresolved links does with one of them."""

import contextlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from doc_lsp.config.extensions.bindings import Bound
from doc_lsp.config.extensions.code import ExtensionCode
from doc_lsp.config.extensions.handlers.expressions import (
    OwnObject,
    PlainMethod,
    RaisedError,
    TooIntricateError,
)
from doc_lsp.config.extensions.handlers.run import HandlerRun, every_run
from doc_lsp.config.extensions.handlers.values import Derived, Unevaluated, is_derived, unevaluated_from
from doc_lsp.config.extensions.records import PendingXref, Rescue
from doc_lsp.targets import Doubt

LINK_EVENTS = ("missing-reference", "warn-missing-reference", "doctree-read")
_RESOLVERS = re.compile(r"missing_reference|resolve_(?:any_)?xref|resolve_reference_\w+|emit_firstresult")
_KEYS = ("refdomain", "reftype", "reftarget", "refdoc")


@dataclass(eq=False)
class LinkHandlerCode:
    """A handler of one of LINK_EVENTS or, without an event, a transform."""

    code: ExtensionCode
    function: Bound
    event: str
    cause: Doubt
    _answers: dict[PendingXref, list[Rescue]] = field(default_factory=dict)
    _too_intricate: set[str] = field(default_factory=set)
    """The types of link for which following it took too long, and is not tried again."""

    def rescues(self, link: PendingXref) -> list[Rescue]:
        """Return the ways in which Sphinx may end up without a warning about the link."""
        if link not in self._answers:
            self._answers[link] = list(dict.fromkeys(self._rescues(link)))
        return self._answers[link]

    def _rescues(self, link: PendingXref) -> Iterator[Rescue]:
        outcomes: list[Rescue | None] = []
        try:
            if link.type in self._too_intricate:
                raise TooIntricateError
            outcomes += (run.outcome for run in every_run(lambda choices: _LinkRun(self, link, choices)))
        except (TooIntricateError, RecursionError):
            self._too_intricate.add(link.type)
            outcomes += (None, Rescue(is_vague=True))
        # If every way accepts the link, it does not matter which is taken.
        accepts_all = all(outcome and not outcome.retry for outcome in outcomes)
        yield from [Rescue()] if accepts_all else filter(None, outcomes)


@dataclass(eq=False)
class UnfollowedResolver:
    """A domain or role that replaces one of Sphinx's, or code that adds to the inventories."""

    cause: Doubt

    def rescues(self, link: PendingXref) -> list[Rescue]:
        return [Rescue(link._replace(target=""))]


class _Node(dict[str, Any]):
    """Sphinx's `pending_xref`. An attribute that we do not give it is unevaluated."""

    def __missing__(self, key: str) -> Unevaluated:
        self[key] = value = Unevaluated(f"node.{key}")
        return value


class _LinkRun(HandlerRun):
    def __init__(self, handler: LinkHandlerCode, link: PendingXref, choices: list[bool]) -> None:
        super().__init__(handler.code, choices)
        self._link = link
        self._node = _Node(zip(_KEYS, link._replace(target=Derived(link.target)), strict=True))
        self._retries: dict[Unevaluated, PendingXref] = {}
        self._is_replaced = False
        self.outcome = self._outcome(self._is_accepted(handler))

    def _is_accepted(self, handler: LinkHandlerCode) -> bool:
        function, app = self.value_of(handler.function), Unevaluated("app")
        content = Unevaluated("contnode", is_derived=True, truth=True)
        try:
            if handler.event == "missing-reference":
                return self.truth(self.call(function, [app, Unevaluated("env"), self._node, content], {}))
            if handler.event == "warn-missing-reference":
                return self.truth(self.call(function, [app, Unevaluated("domain"), self._node], {}))
            if isinstance(function, OwnObject):
                has_run = self.code.attribute(function.cls, "run")
                self.call(self.attribute(function, "run" if self._is_own(has_run) else "apply"), [], {})
            else:
                self.call(function, [app, Unevaluated("doctree")], {})
        except RaisedError as error:
            return "NoUri" in error.args[0]
        return self._is_replaced

    def _is_own(self, bindings: list[Bound]) -> bool:
        return len(bindings) == 1 and not isinstance(self.value_of(bindings[0]), Unevaluated)

    def _outcome(self, is_accepted: bool) -> Rescue | None:
        if is_accepted:
            retries = [link for result, link in self._retries.items() if result.truth]
        elif (changed := self._as_link(self._node)) != self._link:
            retries = [changed]
        else:
            return None
        return Rescue(retries[0]) if retries else Rescue(is_vague=self.is_vague)

    def _as_link(self, node: dict[str, Any]) -> PendingXref:
        return PendingXref(*(str(node[key]) if isinstance(node[key], str) else "" for key in _KEYS))

    def attribute(self, owner: Any, name: str) -> Any:
        if isinstance(owner, _Node) and name == "attributes":
            return owner
        if isinstance(owner, _Node) and name not in ("get", "update", "copy", "deepcopy", "replace_self"):
            return Unevaluated(f"node.{name}", is_derived=name in ("astext", "children", "rawsource"))
        return super().attribute(owner, name)

    def operate(self, operator: Any, left: Any, right: Any) -> Any:
        if isinstance(right, _Node) and isinstance(left, str) and left not in right:
            return Unevaluated(f"node.{left}")
        return super().operate(operator, left, right)

    def call(self, callee: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        if isinstance(callee, PlainMethod) and isinstance(node := callee.owner, _Node):
            self._is_replaced |= callee.name == "replace_self"
            if callee.name == "get" and arguments and isinstance(arguments[0], str):
                return node[arguments[0]]
            if callee.name.endswith("copy"):
                return _Node(node)
        elif isinstance(callee, Unevaluated):
            with contextlib.suppress(LookupError):
                return self._call_sphinx(callee.name, [*arguments, *keywords.values()], keywords)
        return super().call(callee, arguments, keywords)

    def _call_sphinx(self, name: str, given: list[Any], keywords: dict[str, Any]) -> Any:
        """Return what a function of Sphinx or docutils gives. It raises LookupError for any other."""
        last = name.rpartition(".")[2]
        nodes = [value for value in given if isinstance(value, _Node)]
        if _RESOLVERS.fullmatch(last):
            asked = dict(nodes[0]) if nodes else dict.fromkeys(_KEYS)
            if last.endswith("xref"):
                names = [
                    value for value in given if isinstance(value, str) or value is None or is_derived(value)
                ]
                before = given[: given.index(nodes[0])] if nodes else names
                asked["reftarget"] = keywords.get("target", before[-1] if before else None)
                asked["reftype"] = before[-2] if last == "resolve_xref" and len(before) > 1 else None
            self._retries[result := Unevaluated()] = self._as_link(asked)
            return result
        if last in ("traverse", "findall") and any("pending_xref" in getattr(v, "name", "") for v in given):
            return [self._node]
        if last in ("replace", "remove") and nodes:
            self._is_replaced = True
            return None
        if name.startswith("docutils.nodes.") or last == "make_refnode":
            return Unevaluated(is_derived=unevaluated_from(given).is_derived, truth=True)
        raise LookupError(name)
