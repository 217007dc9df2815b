"""Declarations as a reader would write them."""

import ast

from doc_lsp.python.scope import FunctionNode

_WIDTH = 80


def _parameter(arg: ast.arg, default: ast.expr | None = None, stars: str = "") -> str:
    text = stars + arg.arg + (f": {_annotation(arg.annotation)}" if arg.annotation else "")
    return text + (f"{' = ' if arg.annotation else '='}{shortened(default)}" if default else "")


def _annotation(node: ast.expr) -> str:
    quoted = isinstance(node, ast.Constant) and isinstance(node.value, str)
    return ast.unparse(node)[1:-1] if quoted else ast.unparse(node)


def shortened(value: ast.expr) -> str:
    text = ast.unparse(value)
    return text if len(text) <= _WIDTH else "..."


def parameters(node: FunctionNode | ast.Lambda, bound: bool) -> list[str]:
    """Return the parameters as written. `bound` drops `self` or `cls`."""
    args = node.args
    named = [*args.posonlyargs, *args.args]
    defaults = [*[None] * (len(named) - len(args.defaults)), *args.defaults]
    texts = [_parameter(arg, default) for arg, default in zip(named, defaults, strict=True)][bound:]
    if len(args.posonlyargs) > bound:
        texts.insert(len(args.posonlyargs) - bound, "/")
    if args.vararg or args.kwonlyargs:
        texts.append(_parameter(args.vararg, stars="*") if args.vararg else "*")
    texts += [
        _parameter(arg, default) for arg, default in zip(args.kwonlyargs, args.kw_defaults, strict=True)
    ]
    return texts + ([_parameter(args.kwarg, stars="**")] if args.kwarg else [])


def declaration(head: str, texts: list[str], returns: ast.expr | None = None) -> str:
    tail = f" -> {_annotation(returns)}" if returns else ""
    if len(line := f"{head}({', '.join(texts)}){tail}") <= _WIDTH or not texts:
        return line
    return "".join([f"{head}(\n", *(f"    {text},\n" for text in texts), f"){tail}"])


def variable(name: str, annotation: ast.expr | None, value: ast.expr | None) -> str:
    declared = f"{name}: {_annotation(annotation)}" if annotation else name
    return f"{declared} = {shortened(value)}" if value else declared
