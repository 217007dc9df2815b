"""The functions and classes of a Python file as it is in view, each with its docstring and parameters."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from pathlib import Path

from doc_lsp.cancellation import checkpoint
from doc_lsp.dependencies import Answers
from doc_lsp.library.def_statements import DefStatement, def_statements
from doc_lsp.library.library import Library
from doc_lsp.library.parameters import CallSignature, call_signature
from doc_lsp.library.queries import Dotted
from doc_lsp.mapped_text import MappedText
from doc_lsp.page.docstrings import module_name
from doc_lsp.page.page import Page
from doc_lsp.project.project import Project
from doc_lsp.python.docstring_text import docstring_text
from doc_lsp.python.docstrings import Docstring, Quoting
from doc_lsp.python.parted_source import parted
from doc_lsp.python.source import SourceFile, declared_encoding
from doc_lsp.syntax.docstring_parameters import MAY_LIST_PARAMETERS, ParameterEntry, parameter_entries
from doc_lsp.text import Offsets, Position, Span, indent_of, split_lines

_SIGNATURE = re.compile(r"[\s\\]*+(?:[\w, ]+ = )?[\w.]++(?:\[.*\])?\(")
_CONSTRUCTORS = ("__init__", "__new__")


class _CodeOfFile:
    """The functions and classes of a file."""

    def __init__(self, library: Library, file: SourceFile, module: Dotted, rows: Iterable[int]) -> None:
        """`rows` are those on which the docstrings start."""
        self.file = file
        by_body = {each.node.body[0].lineno - 1: each for each in def_statements(file, module)}
        self.owners = list(map(by_body.get, rows))
        """For each docstring, the function or class whose body starts on its line."""
        self._library = library
        self._signatures = Answers[DefStatement, CallSignature](library.tracker)

    def signature(self, statement: DefStatement) -> CallSignature:
        return self._signatures.get(statement, lambda: call_signature(self._library, statement))


@lru_cache(maxsize=4)
def _typed_code(library: Library, path: Path, module: Dotted, parts: tuple[str, ...]) -> _CodeOfFile:
    """Return a file with its docstrings emptied, which stays the same while one of them is typed."""
    text = "".join(parts)
    file = SourceFile(path, text.encode(declared_encoding(text[:999].encode(errors="replace")), "replace"))
    return _CodeOfFile(library, file, module, accumulate(len(split_lines(part)) - 1 for part in parts))


class FileCallables:
    def __init__(self, project: Project, path: Path, text: str) -> None:
        self.project = project
        self.path = path
        self.text = text
        position, found = Offsets(text).position, parted(text).docstrings
        self.docstrings = [
            CallableDocstring(self, index, each, Span(position(each.start), position(each.end)))
            for index, each in enumerate(found)
            if each.owners and not each.attribute
        ]

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    @cached_property
    def code(self) -> _CodeOfFile:
        project, path, module = self.project, self.path, module_name(self.project, self.path)
        if path in project.buffers or project.python_files.text(path) != self.text:
            return _typed_code(project.library, path, module, parted(self.text).code)
        position = Offsets(self.text).position
        rows = (position(docstring.start).line for docstring in parted(self.text).docstrings)
        return _CodeOfFile(project.library, project.python_files.get(path), module, rows)

    @cached_property
    def by_name(self) -> dict[Dotted, "CallableDocstring"]:
        return {each.docstring.names: each for each in self.docstrings}

    def at(self, position: Position) -> "CallableDocstring | None":
        return next((each for each in self.docstrings if each.span.touches(position)), None)

    def listing_parameters(self) -> Iterator["CallableDocstring"]:
        for each in self.docstrings:
            checkpoint()
            if each.entries:
                yield each


@dataclass(eq=False)
class CallableDocstring:
    file: FileCallables
    index: int
    """Its place among all the file's docstrings."""
    docstring: Docstring
    span: Span

    @property
    def name(self) -> str:
        """Return its name for a message. That of a method includes its class."""
        *outer, own = self.docstring.owners
        return f"{outer[-1].name}.{own.name}" if outer and outer[-1].is_class else own.name

    @property
    def content(self) -> str:
        return self.file.text[self.docstring.start : self.docstring.end]

    @cached_property
    def written(self) -> MappedText:
        return docstring_text(self.docstring, self.span, self.file.lines)

    @cached_property
    def entries(self) -> Sequence[ParameterEntry]:
        """Return the parameters that it lists, at their places in `written`."""
        return entries_in(self.content, self.docstring.quoting)

    @property
    def statement(self) -> DefStatement | None:
        """Return its function or class, or None if that is too broken to parse."""
        found = self.file.code.owners[self.index]
        return found if found and found.node.name == self.docstring.owners[-1].name else None

    @cached_property
    def signature(self) -> CallSignature:
        """Return the parameters. They are in doubt if the docstring starts with a signature of its own."""
        found = self.file.code.signature(self.statement) if self.statement else CallSignature()
        return found._replace(certain=False) if _SIGNATURE.match(self.content) else found

    @property
    def inherits_constructor(self) -> bool:
        owner, function = self.statement, self.signature.function
        return bool(owner and function and function not in (owner.node, *owner.node.body))

    @property
    def listed_elsewhere(self) -> set[str]:
        """Return the names that a class's constructor lists in its docstring, or a constructor's class."""
        names = self.docstring.names
        others = [names[:-1]] if names[-1] in _CONSTRUCTORS else [(*names, name) for name in _CONSTRUCTORS]
        partners = filter(None, map(self.file.by_name.get, others))
        return {entry.name for partner in partners for entry in partner.entries}

    @property
    def margin(self) -> str:
        """Return the space before the line that opens it."""
        line = self.file.lines[self.span.start.line]
        return line[: indent_of(line)]

    def source_span(self, span: Span) -> Span:
        return self.written.source_span(span) or self.span


@lru_cache(maxsize=1024)
def entries_in(content: str, quoting: Quoting) -> Sequence[ParameterEntry]:
    """Return the parameters that a docstring lists, given what stands between its quotes."""
    if not MAY_LIST_PARAMETERS.search(content):
        return ()
    lines = split_lines(content)
    span = Span(Position(0, 0), Position(len(lines) - 1, len(lines[-1])))
    return parameter_entries(docstring_text(Docstring(0, len(content), (), quoting), span, lines).words)


def callables_of(page: Page) -> FileCallables:
    return FileCallables(page.project, page.path, page.own.text)
