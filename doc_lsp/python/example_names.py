"""The imports and dotted names of some examples that share their variables."""

import ast
import contextlib
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from doc_lsp.cancellation import checkpoint
from doc_lsp.python.parser import parse_whole
from doc_lsp.syntax.examples import Example
from doc_lsp.text import Word

_Dotted = tuple[str, ...]

_MAX_LENGTH = 50_000
_IMPORTED = re.compile(r"(?:from|import)\s+([\w.]+)")
_CATCHES = frozenset(
    "ImportError ModuleNotFoundError AttributeError Exception raises suppress hasattr".split()
)


class ExampleName(NamedTuple):
    words: tuple[Word, ...]
    """They stand for the last components of `path`. The first may be another name for its own."""
    path: _Dotted
    example: Example
    is_checked: bool
    """False where the example is ready for its absence, or makes it."""
    is_import: bool


class _Chain(NamedTuple):
    words: tuple[Word, ...]
    is_guarded: bool
    is_called: bool = False


class _Import(NamedTuple):
    words: tuple[Word, ...]
    path: _Dotted
    is_guarded: bool
    binds: str = ""
    """The variable that its last word is, unless `as` names another."""


class _Reading:
    """What one example imports, binds and uses."""

    def __init__(self, example: Example, tree: ast.Module) -> None:
        self.example = example
        self.imports: list[_Import] = []
        self.chains: list[_Chain] = []
        self.stored: list[_Dotted] = []
        self.meanings: list[tuple[str, _Dotted | None]] = []
        """Each variable, with what is imported under that name. None stands for any other value."""
        self._visit(tree, False)

    def _word(self, line: int, offset: int, length: int) -> Word:
        """Return the text at a place in the tree, whose columns count bytes."""
        word, indent = self.example.lines[line - 1]
        start = len(word.text.encode(errors="replace")[: max(offset - indent, 0)].decode(errors="replace"))
        return word.slice(start, start + length)

    def _dotted(self, line: int, offset: int, name: str) -> tuple[Word, ...]:
        word = self._word(line, offset, len(name))
        return tuple(word.find_all(r"\w+")) if word.text == name else ()

    def _visit(self, node: ast.AST, is_guarded: bool, is_called: bool = False) -> None:
        is_guarded = is_guarded or _is_ready_for_absence(node)
        match node:
            case ast.Import(names):
                for alias in names:
                    path = tuple(alias.name.split("."))
                    words = self._dotted(alias.lineno, alias.col_offset, alias.name)
                    self.imports.append(_Import(words, path, is_guarded))
                    self.meanings.append((alias.asname, path) if alias.asname else (path[0], path[:1]))
            case ast.ImportFrom():
                self._import_from(node, is_guarded)
            case ast.Attribute() | ast.Name() if words := self._chain(node):
                if isinstance(node.ctx, ast.Load):
                    self.chains.append(_Chain(words, is_guarded, is_called))
                elif words[1:]:
                    self.stored.append(tuple(word.text for word in words))
                    self.chains.append(_Chain(words, is_guarded))
                else:
                    self.meanings.append((words[0].text, None))
            case _:
                bound = getattr(node, "arg" if isinstance(node, ast.arg) else "name", None)
                self.meanings += [(bound, None)] if isinstance(bound, str) else []
                for child in ast.iter_child_nodes(node):
                    self._visit(child, is_guarded, isinstance(node, ast.Call) and child is node.func)

    def _import_from(self, node: ast.ImportFrom, is_guarded: bool) -> None:
        module = tuple(node.module.split(".")) if node.module and not node.level else ()
        head = self._word(node.lineno, node.col_offset, _MAX_LENGTH)
        if module and (written := _IMPORTED.match(head.text)) and written[1] == node.module:
            self.imports.append(_Import(tuple(head.group(written, 1).find_all(r"\w+")), module, is_guarded))
        for alias in (alias for alias in node.names if alias.name != "*"):
            path = (*module, alias.name) if module else None
            self.meanings.append((alias.asname or alias.name, path))
            if path:
                words = self._dotted(alias.lineno, alias.col_offset, alias.name)
                self.imports.append(_Import(words, path, is_guarded, "" if alias.asname else alias.name))

    def _chain(self, node: ast.expr) -> tuple[Word, ...]:
        """Return the words of `a.b.c`, or none if it does not start with a name."""
        words = []
        while isinstance(node, ast.Attribute) and node.end_lineno and node.end_col_offset:
            words.append(
                self._word(node.end_lineno, node.end_col_offset - len(node.attr.encode()), len(node.attr))
            )
            # Before Python 3.12, the places within an f-string can be wrong.
            if words[-1].text != node.attr:
                return ()
            node = node.value
        first = self._dotted(node.lineno, node.col_offset, node.id) if isinstance(node, ast.Name) else ()
        return (*first, *reversed(words)) if first else ()


def _is_ready_for_absence(node: ast.AST) -> bool:
    match node:
        case ast.Try(handlers=handlers):
            tests = [handler.type or ast.Name("Exception") for handler in handlers]
        case ast.With(items):
            tests = [item.context_expr for item in items]
        case ast.If(test):
            tests = [test]
        case _:
            return False
    names = (getattr(each, "id", getattr(each, "attr", "")) for test in tests for each in ast.walk(test))
    return any(name in _CATCHES or "version" in name.lower() for name in names)


@lru_cache(maxsize=2_000)
def _tree(code: str) -> ast.Module | None:
    checkpoint()
    return parse_whole(code) if len(code) <= _MAX_LENGTH else None


def _readings(examples: Iterable[Example]) -> Iterator[_Reading]:
    for example in examples:
        if tree := _tree("\n".join(" " * indent + word.text for word, indent in example.lines)):
            with contextlib.suppress(RecursionError):
                yield _Reading(example, tree)


def example_names(examples: Sequence[Example], packages: Collection[str]) -> Iterator[ExampleName]:
    """Yield the names that lead into some packages. A variable counts only if it has no other meaning."""
    readings, meanings = list(_readings(examples)), defaultdict[str, set[_Dotted | None]](set)
    for name, meaning in (pair for reading in readings for pair in reading.meanings):
        meanings[name].add(meaning)

    def full(written: _Dotted) -> _Dotted:
        start, *others = meanings.get(written[0], {written[:1]})
        return (*start, *written[1:]) if start and start[0] in packages and not others else ()

    made = {path for reading in readings for written in reading.stored if (path := full(written))}
    for reading in readings:
        example = reading.example
        for words, path, is_guarded, binds in reading.imports:
            if words and path[0] in packages and not (binds and None in meanings[binds]):
                is_checked = not (is_guarded or words[0].line in example.failing)
                yield ExampleName(words, path, example, is_checked, is_import=True)
        for words, is_guarded, is_called in reading.chains:
            is_imported = words[0].text in meanings
            # With neither an import nor a call, `kiln.toml` in a plain block may well name a file.
            is_code = is_imported or (words[1:] and (is_called or example.is_declared))
            if is_code and (path := full(tuple(word.text for word in words))):
                is_made = any(path[:end] in made for end in range(len(path) + 1))
                is_checked = not (is_guarded or is_made or words[0].line in example.failing)
                yield ExampleName(words, path, example, is_checked, is_import=False)
