"""The Python code among a text's blocks, less its prompts and outputs, at its true positions."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from doc_lsp.syntax.markup import Markup
from doc_lsp.syntax.nodes import Directive, Line

_PYTHON = frozenset("python python3 py py3 pycon pycon3 ipython ipython3 default".split())
_WITH_LANGUAGE = frozenset("code code-block sourcecode code-cell".split())
_ALWAYS_PYTHON = frozenset("doctest testcode testsetup testcleanup ipython jupyter-execute plot".split())
_PROMPT = re.compile(r">>>(?: |$)|In \[\d*\]:(?: |$)")
_CONTINUATION = re.compile(r"\.\.\.(?: |$)|\.{3,}:(?: |$)")
_FOR_IPYTHON = re.compile(r"[%!][%\w]|@(?:savefig|suppress|verbatim|doctest|okexcept|okwarning)\b")
_ERROR = re.compile(r"Traceback \(|\w*Error\b")


class Example(NamedTuple):
    lines: list[Line]
    """Each with its indent in the code."""
    parent: Directive | None
    is_declared: bool
    """Whether a prompt or a language says that it is Python."""
    failing: frozenset[int]
    """The rows that it shows or expects to raise an error."""


def examples(markup: Markup) -> Iterator[Example]:
    for block in (*markup.literal_blocks, *markup.python_blocks):
        if block.language is None or block.language.text.lower() in _PYTHON:
            is_declared = block.language is not None or block in markup.python_blocks
            yield _example(block.lines, block.parent, is_declared)
    for directive in markup.directives:
        language = directive.argument.text.lower() if directive.argument else ""
        is_python = directive.kind in _ALWAYS_PYTHON or (
            directive.kind in _WITH_LANGUAGE and language in _PYTHON
        )
        if directive.literal and (is_python or (directive.kind in _WITH_LANGUAGE and not language)):
            example = _example(
                directive.literal, directive.parent, is_python or directive.kind == "code-cell"
            )
            may_raise = any(
                "raises" in f"{o.name.text}{o.value}" or o.name.text == "okexcept" for o in directive.options
            )
            yield (
                example._replace(failing=frozenset(w.line for w, _ in example.lines))
                if may_raise
                else example
            )


def _example(lines: Sequence[Line], parent: Directive | None, is_declared: bool) -> Example:
    if any(_PROMPT.match(line.word.text) for line in lines):
        code, failing = _after_prompts(lines)
        is_declared = True
    else:
        margin = min((indent for word, indent in lines if word.text), default=0)
        code, failing = [Line(word, max(indent - margin, 0)) for word, indent in lines], set()
    code = [line for line in code if line.indent or not _FOR_IPYTHON.match(line.word.text)]
    return Example(code, parent, is_declared, frozenset(failing))


def _after_prompts(lines: Sequence[Line]) -> tuple[list[Line], set[int]]:
    code, failing, statement, is_open = list[Line](), set[int](), list[int](), False
    for word, _ in lines:
        first = _PROMPT.match(word.text)
        if prompt := first or (_CONTINUATION.match(word.text) if is_open else None):
            rest = word.slice(prompt.end())
            code.append(Line.at(rest.text, rest.line, rest.column))
            statement = [word.line] if first else [*statement, word.line]
        elif _ERROR.match(word.text):
            failing.update(statement)
        is_open = prompt is not None
    return code, failing
