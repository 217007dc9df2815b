"""A docstring describes a parameter that its function or class does not have.

    def brew(leaves):
        '''Make tea.

        :param leafs: What to steep.
        '''

It looks at `:param:`, `:keyword:` and `:type:` fields, and at the Google and NumPy sections of parameters.
A class's docstring is compared with its constructor. Sphinx does not warn of this, and prints the entry.

Nothing is reported where a call may take other parameters than those written: with `*args` or `**kwargs`,
overloads, a metaclass, a decorator other than those of the standard library that leave them alone, or a
signature in the docstring's first line. Entries for the keys of a dictionary are left alone too.

Correct the name, or remove the entry.
"""

import ast
from collections.abc import Iterator, Sequence

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.page.callables import CallableDocstring, callables_of
from doc_lsp.python.scope import FunctionNode, called_name
from doc_lsp.rules.context import RuleContext
from doc_lsp.spelling import did_you_mean, near_misses
from doc_lsp.syntax.docstring_parameters import ParameterEntry

CODE = Code.UNKNOWN_PARAMETER


def check(context: RuleContext) -> Iterator[Diagnostic]:
    for docstring in callables_of(context.page).listing_parameters():
        if docstring.signature.is_closed:
            # A name stands once in `:param:` and once in `:type:`, and either may be the wrong one.
            for is_type in (False, True):
                yield from _among(docstring, [e for e in docstring.entries if e.is_type_field == is_type])


def _among(docstring: CallableDocstring, entries: Sequence[ParameterEntry]) -> Iterator[Diagnostic]:
    signature = docstring.signature
    names, listed = [each.name for each in signature.parameters], {each.name for each in entries}
    known = signature.related.union(names)
    unknown = [entry for entry in entries if entry.name not in known and entry.certain]
    unlisted = [name for name in names if name not in listed]
    is_unrelated = 0 < len(names) == len(unlisted)
    # Then the entries are about the keys of a dictionary, or the parts of some other argument.
    if not unknown or (is_unrelated and len(unknown) > len(names)):
        return
    # An override may add parameters, and a subclass, such as a directive, may describe inputs of its own.
    is_for_others = _is_abstract(signature.function) or (is_unrelated and docstring.inherits_constructor)
    keys = _keys(signature.function)
    for entry in unknown:
        suggestions = _likely(entry.name, unlisted)
        # A renamed parameter leaves one name too many and one too few, at the same place.
        if len(unknown) == len(unlisted) == 1 and entries.index(entry) == names.index(unlisted[0]):
            suggestions = tuple(unlisted)
        stands_for_rest = unlisted and ("*" in entry.word.text or entry.name in ("args", "kwargs"))
        if not (entry.name in keys or stands_for_rest or (is_for_others and not suggestions)):
            name, span = entry.word.text.replace("\\", ""), docstring.source_span(entry.word.span)
            message = f"{docstring.name} has no parameter '{name}'.{did_you_mean(suggestions)}"
            yield Diagnostic(docstring.file.path, span, CODE, message, suggestions)


def _likely(name: str, unlisted: Sequence[str]) -> tuple[str, ...]:
    longer = (other for other in unlisted if name in other.split("_"))
    return near_misses(name, unlisted) or tuple(longer)[:3]


def _keys(function: FunctionNode | None) -> set[object]:
    """Return the strings in `options["key"]`, `options.get("key")` and the like."""
    keys = set[object]()
    for node in ast.walk(function) if function else ():
        match node:
            case ast.Subscript(ast.Name(), ast.Constant(key)):
                keys.add(key)
            case ast.Call(ast.Attribute(ast.Name(), "get" | "pop" | "setdefault"), [ast.Constant(key), *_]):
                keys.add(key)
    return keys


def _is_abstract(function: FunctionNode | None) -> bool:
    raised = [node.exc for node in function.body if isinstance(node, ast.Raise)] if function else []
    marks = map(called_name, (*raised, *(function.decorator_list if function else ())))
    return not {"abstractmethod", "NotImplementedError"}.isdisjoint(marks)
