"""docutils as a judge of syntax.

Importing this takes longer than checking most pages, so do it only when there is something to parse.
"""

import re
from collections.abc import Callable
from functools import cache
from itertools import islice
from types import SimpleNamespace
from typing import Any

from docutils import nodes
from docutils.parsers import rst
from docutils.parsers.rst import directives, states
from docutils.parsers.rst.directives import misc, tables
from docutils.statemachine import StringList

from doc_lsp.cancellation import checkpoint
from doc_lsp.syntax.rst.contents import has_inline_arguments
from doc_lsp.syntax.rst.docutils_setup import new_document, new_inliner
from doc_lsp.syntax.rst.inline import tokens
from doc_lsp.syntax.rst.problems import MAX_PROBLEMS, Problem, SyntaxReport, gist
from doc_lsp.syntax.rst.shapes import SELF_CONTAINED, SHAPES
from doc_lsp.syntax.specs.content import CARDS, NO_ARGUMENTS, allows_sections, card_separators, parses_content
from doc_lsp.syntax.specs.types import Content, OptionType
from doc_lsp.syntax.tokens import Inline

_DIRECTIVE = re.compile(r"\.\. +((?!_)\w+(?:[-.+:]\w+)*) ?::(?: +|$)")
_REAL = dict(
    zip(SELF_CONTAINED, (tables.ListTable, tables.RSTTable, misc.Replace, misc.Unicode), strict=True)
)
# What a table's rows come from when they are not written out in it.
_ROWS_FROM_DIRECTIVE = re.compile(r"^(?:[-*+] +| {0,3})\.\. ", re.MULTILINE)
_GLOSSARY_TERM = re.compile(r"^\.\. .*(?:\n(?: .*|$))*+|^\S.*", re.MULTILINE)


class _Enough(Exception):
    pass


class _AnyOption(dict[str, Callable[[str], Any]]):
    """Names and choices are left to `unknown-option`."""

    def __missing__(self, name: str) -> Callable[[str], Any]:
        return directives.unchanged

    def __bool__(self) -> bool:
        return True


def _number(text: str | None) -> int:
    if not re.fullmatch(r"\s*[-+]?\d{1,100}\s*", text or ""):
        raise ValueError("a whole number is needed")
    return int(text or "")


class _StandIn(rst.Directive):
    """This directive takes any header, and parses the content if Sphinx would."""

    optional_arguments = 1
    final_argument_whitespace = has_content = True

    def run(self) -> list[nodes.Node]:
        kind, content = self.name.lower(), self.content
        if kind in SHAPES and SHAPES[kind].content is Content.REQUIRED:
            self.assert_has_content()
        if kind == "glossary":
            # Its terms follow rules of their own. The definitions are then block quotes.
            text = _GLOSSARY_TERM.sub(lambda term: "\n" * term[0].count("\n"), "\n".join(content))
            content = StringList(text.split("\n"), "")
        for index in card_separators(enumerate(content)) if kind in CARDS else ():
            content[index] = ""
        for argument in self.arguments if kind in SHAPES and has_inline_arguments(kind) else ():
            self.state.inline_text(argument, self.lineno)
        if kind == "parsed-literal":
            self.state.inline_text("\n".join(content), self.lineno)
        elif kind != "autosummary" and parses_content(kind):
            self.state.nested_parse(content, self.content_offset, nodes.Element(), allows_sections(kind))
        return [nodes.inline()] if isinstance(self.state, states.SubstitutionDef) else [nodes.container()]


@cache
def _directive_class(kind: str, is_real: bool) -> type[rst.Directive]:
    if is_real:
        options = {
            name: convert for name, convert in (_REAL[kind].option_spec or {}).items() if name != "align"
        }
        return type(kind, (_REAL[kind],), {"option_spec": _AnyOption(options) if options else None})
    if kind not in SHAPES:
        return type(kind, (_StandIn,), {"optional_arguments": int(kind not in NO_ARGUMENTS)})
    spec = SHAPES[kind]
    converters: dict[OptionType, Callable[[str], Any]] = {
        OptionType.FLAG: directives.flag,
        OptionType.NUMBER: _number,
    }
    options = {name: converters[o.value] for name, o in spec.options.items() if o.value in converters}
    attributes = {
        "required_arguments": spec.required_arguments,
        "optional_arguments": spec.optional_arguments,
        "final_argument_whitespace": spec.takes_spaces,
        "has_content": spec.content is not Content.NONE,
        "option_spec": _AnyOption(options) if spec.options else None,
    }
    return type(kind, (_StandIn,), attributes)


def _state_class(base: Any) -> Any:
    """Return one of docutils' states, made to find directives here."""

    class State(base):  # type: ignore[misc]
        nested_sm_cache = _MACHINES

        def __init__(self, machine: Any, debug: bool = False) -> None:
            super().__init__(machine, debug)
            self.nested_sm_kwargs["state_classes"] = _STATES
            self.indent_sm_kwargs = self.known_indent_sm_kwargs = self.nested_sm_kwargs

        def explicit_construct(self, match: re.Match[str]) -> Any:
            directive = _DIRECTIVE.match(match.string)
            return self.directive(directive) if directive else super().explicit_construct(match)

        def directive(self, match: re.Match[str], **presets: object) -> Any:
            kind, machine = match[1].lower(), self.state_machine
            is_real = kind in _REAL
            if is_real and "table" in kind:
                block = machine.input_lines.get_indented(machine.line_offset + 1)[0]
                is_real = not _ROWS_FROM_DIRECTIVE.search("\n".join(block))
            cls = _directive_class(kind if kind in SHAPES or parses_content(kind) else "", is_real)
            return self.run_directive(cls, match, match[1], presets)

    State.__name__ = base.__name__
    return State


_MACHINES: list[Any] = []
_STATES = [_state_class(base) for base in states.state_classes]


class _Inliner:
    """This hands docutils only a bounded text with unclosed markup, since it searches anew from each mark."""

    def __init__(self, report: SyntaxReport) -> None:
        self._report = report

    def adjust_uri(self, address: str) -> str:
        return address

    def init_customizations(self, settings: object) -> None:
        pass

    def parse(
        self, text: str, line: int, memo: Any, parent: nodes.Element
    ) -> tuple[list[nodes.Node], list[Any]]:
        checkpoint()
        broken = list(islice((token for token in tokens(text) if token.kind is Inline.BROKEN), MAX_PROBLEMS))
        if broken:
            document = new_document()
            document.reporter.attach_observer((messages := list[nodes.system_message]()).append)
            context = SimpleNamespace(document=document, reporter=document.reporter, language=memo.language)
            _real_inliner().parse(text[: broken[-1].whole[1] + 1], line, context, document)
            self._report.inline[gist(text)] = [_problem(m).message for m in messages if m["level"] > 1]
        return [nodes.Text(text)], []


@cache
def _real_inliner() -> Any:
    return new_inliner(lambda role, text: nodes.Text(text))


def _problem(message: nodes.system_message) -> Problem:
    return Problem(message.get("line") or 1, message["level"], " ".join(message[0].astext().split()))


def parse(text: str) -> SyntaxReport:
    report, document = SyntaxReport(), new_document()

    def note(message: nodes.system_message) -> None:
        if message["level"] > 1:
            report.problems.append(_problem(message))
        if len(report.problems) >= MAX_PROBLEMS:
            raise _Enough

    document.reporter.attach_observer(note)
    machine: Any = states.RSTStateMachine(_STATES, "Body")
    try:
        machine.run(StringList(text.split("\n"), ""), document, inliner=_Inliner(report))
    except (_Enough, RecursionError):
        pass
    finally:
        machine.unlink()
    return report
