"""Calls: of functions whose source we follow, of those that we know, and of all others."""

import ast
import contextlib
from abc import abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any

from doc_lsp.config.evaluator import containers, strings
from doc_lsp.config.evaluator.expressions import FAULTS, Expressions
from doc_lsp.config.evaluator.files import Files, IniFile
from doc_lsp.config.evaluator.functions import FUNCTIONS
from doc_lsp.config.evaluator.state import ConfFrame, ConfFunction, Jump, StepLimitError, UnreachableError
from doc_lsp.config.evaluator.toml_settings import TomlSettings, toml_reader
from doc_lsp.config.evaluator.values import (
    MORE,
    UNKNOWN,
    Either,
    Imported,
    Maybe,
    PartialText,
    either,
    for_each,
    is_exact,
    items,
    maybe,
    options,
    present,
    size_of,
)
from doc_lsp.python import stdlib
from doc_lsp.python.parser import Fidelity, parse

_EXITS = ("sys.exit", "exit", "quit", "os._exit")
_IDLE = ("print", "warnings.", "logging.", "tags.")
_PROGRAMS = ("subprocess.run", "subprocess.call", "subprocess.Popen", "os.system")
_GIT_QUERIES = ("describe", "rev-parse", "log", "show", "branch", "diff", "status", "name-rev", "tag")
_ADDERS = ("append", "insert", "extend", "add")
_READERS = frozenset({"print", "repr", "type", "min", "max", "sum", "filter", "iter", "next", "hasattr"})

Keywords = dict[Any, Any]


class Calls(Expressions):
    files: Files
    sys_path: list[Any]
    replaced_modules: list[Any]
    """The names that it puts into `sys.modules`."""
    effects: set[str]
    """What it calls or assigns to, for the effect alone, beyond what we evaluate."""
    runs_text: bool
    """Whether it uses `exec` on code that may register things, where the reader of extensions never looks."""

    @abstractmethod
    def run(self, body: Sequence[ast.stmt]) -> None: ...

    @abstractmethod
    def namespace_of(self, module: str) -> Any: ...

    def call(self, node: ast.Call, is_statement: bool = False) -> Any:
        method = node.func.attr if isinstance(node.func, ast.Attribute) else ""
        receiver = self.value(node.func.value if isinstance(node.func, ast.Attribute) else node.func)
        arguments, keywords = self.display(node.args), Keywords()
        for keyword in node.keywords:
            value = self.value(keyword.value)
            containers.update(keywords, {keyword.arg: value} if keyword.arg else value)

        def call_one(owner: Any) -> Any:
            if method and owner is not UNKNOWN and not isinstance(owner, Imported):
                return self._call_method(owner, method, arguments, keywords)
            callee = self.attribute(owner, method) if method else owner
            return self._call_value(callee, arguments, keywords, is_statement)

        with self.uncertain(isinstance(receiver, Either)):
            return for_each(call_one, receiver)

    def _call_method(self, owner: Any, name: str, arguments: list[Any], keywords: Keywords) -> Any:
        if isinstance(owner, list | tuple | dict) and name not in _ADDERS:
            self.spend(len(owner) // 10 + size_of(arguments) * len(owner) // 1000)
        if isinstance(owner, list | tuple):
            return containers.call_list_method(owner, name, arguments, self.is_certain)
        if isinstance(owner, dict):
            return containers.call_dict_method(owner, name, arguments, keywords, self.is_certain)
        if isinstance(owner, TomlSettings) and name in owner.additions:
            method = "update" if isinstance(arguments[0], dict) else "extend"
            return self._call_method(arguments[0], method, [owner.additions[name]], {})
        if isinstance(owner, TomlSettings):
            self._hand_over(arguments)
        if isinstance(owner, str | PartialText):
            return strings.call_method(owner, name, arguments, keywords)
        return for_each(lambda *given: self.files.call_method(owner, name, given, keywords), *arguments)

    def _call_value(self, callee: Any, arguments: list[Any], keywords: Keywords, is_statement: bool) -> Any:
        if isinstance(callee, ConfFunction):
            return self._follow(callee, arguments, keywords)
        name = callee.name if isinstance(callee, Imported) else ""
        if name in _EXITS:
            raise UnreachableError
        if function := FUNCTIONS.get(name) or self.files.functions.get(name):
            if name in ("dict", "list", "tuple", "set", "sorted"):
                return function(*arguments, **keywords)
            return for_each(partial(function, **keywords), *arguments)
        if reader := toml_reader(name):
            return reader(self.files, *arguments, **keywords)
        if name.startswith(_PROGRAMS) and _only_asks(arguments):
            return UNKNOWN
        if (result := self._call_special(name, arguments, keywords)) is not NotImplemented:
            return result
        if (is_statement and name and not name.startswith(_IDLE)) or name in _PROGRAMS:
            self.effects.add(name)
        if name not in _READERS and not stdlib.is_standard(name):
            self._hand_over([*arguments, *keywords.values()])
        return UNKNOWN

    def _call_special(self, name: str, arguments: list[Any], keywords: Keywords) -> Any:
        """Call a function that needs the evaluator itself, or return NotImplemented."""
        match name, arguments:
            case "globals", []:
                return self.frame.module.names
            case "locals" | "vars", []:
                return self.frame.names
            case "vars", [Imported(module)]:
                return self.namespace_of(module)
            case "exec", [code, *scopes]:
                self._execute(code, scopes[-1] if scopes else self.frame.names)
            case "eval" | "ast.literal_eval", [str(code)]:
                statement = parse(code.strip())[0].body[0]
                return self.value(statement.value) if isinstance(statement, ast.Expr) else UNKNOWN
            case "getattr", [Imported() as owner, str(attribute)]:
                return self.attribute(owner, attribute)
            case "__import__", [str(module)] if not keywords:
                return Imported(module.partition(".")[0])
            case "importlib.import_module", [str(module)]:
                return Imported(module)
            case "importlib.resources.files", [str(module) | Imported(module)]:
                return FUNCTIONS["pathlib.Path"](items(self.imported(f"{module}.__path__"))[0])
            case "map", [callee, given]:
                results = ((self._call_value(callee, [present(i)], {}, False), i) for i in items(given))
                return [maybe(result) if isinstance(item, Maybe) else result for result, item in results]
            case "site.addsitedir", [folder]:
                self._call_method(self.sys_path, "append", [folder], {})
            case "sys.modules.update", _:
                self.replaced_modules += items(FUNCTIONS["dict"](*arguments, **keywords))
            case "sys.modules.setdefault", [module, _]:
                self.replaced_modules.append(module)
            case _:
                return NotImplemented
        return None

    def _execute(self, code: Any, names: Any) -> None:
        tree, fidelity = parse(code) if isinstance(code, str) else (None, Fidelity.PARTIAL)
        if tree is None or fidelity is not Fidelity.EXACT or not isinstance(names, dict):
            containers.forget(names)
            return
        self.spend(len(code) // 20)
        is_own = names is self.frame.module.names
        self.runs_text |= is_own and any(word in code for word in ("setup", "docutils", "import *"))
        try:
            with self.inside(ConfFrame(self.frame.module, names, is_relevant=self.is_relevant)):
                self.run(tree.body)
        except (StepLimitError, UnreachableError):
            containers.forget(names)

    def _follow(self, function: ConfFunction, arguments: list[Any], keywords: Keywords) -> Any:
        node, home = function.node, function.frame
        body = [ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body
        names = _parameters(function, arguments, keywords)
        frame = ConfFrame(home.module, names, (home.names, *home.outer), self.is_relevant)
        function.was_called = True
        try:
            with self.inside(frame):
                ends = [Jump(ast.Return, names) for names in self.ending_of(partial(self.run, body))]
        except StepLimitError:
            self._hand_over([function, *arguments, *keywords.values()])
            return UNKNOWN
        return either([jump.value for jump in (*frame.jumps, *ends)])

    def _hand_over(self, values: Sequence[Any]) -> None:
        """Give values to code that we do not follow, which may change or call them."""
        for value in (option for given in values for option in options(present(given))):
            if isinstance(value, ConfFunction):
                self.distrust(value.node, value.frame)
            containers.forget(value.sections if isinstance(value, IniFile) else value)

    def distrust(self, definition: ast.AST, frame: ConfFrame) -> None:
        """Mark as unknown what a function or class may change whenever it is called."""
        nodes = list(ast.walk(definition))
        self.spend(len(nodes) // 100)
        shared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
        stored = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        own = (stored | {node.arg for node in nodes if isinstance(node, ast.arg)}) - shared
        frame.module.names.update(dict.fromkeys(shared, UNKNOWN))
        for node in nodes:
            match node:
                case ast.Attribute(ast.Attribute(ast.Name("sys"), "path"), method) if method in _ADDERS:
                    self.sys_path += [MORE] if frame.module.is_own else []
                case ast.Subscript(ast.Attribute(ast.Name("sys"), "modules"), key, ast.Store()):
                    module = key.value if isinstance(key, ast.Constant) else MORE
                    self.replaced_modules += [module] if frame.module.is_own else []
                case ast.Attribute(ast.Name(name), method) if (
                    name not in own and method in containers.MUTATORS
                ):
                    for changed in options(present(frame.module.names.get(name))):
                        if isinstance(changed, list) and method in _ADDERS:
                            changed.append(MORE)
                        else:
                            containers.forget(changed)
                case ast.Subscript(ast.Name(name), _, ast.Store() | ast.Del()) if name not in own:
                    containers.forget(present(frame.module.names.get(name)))

    def note_effect(self, statement: ast.Call) -> None:
        """Evaluate a call that stands as a statement."""
        with contextlib.suppress(*FAULTS):
            self.call(statement, is_statement=True)


def _only_asks(arguments: list[Any]) -> bool:
    """Return whether a command only asks git about the checkout, as for a version number."""
    command = arguments[0] if arguments else UNKNOWN
    words = command.split() if isinstance(command, str) else items(command)
    return words[:1] == ["git"] and any(word in _GIT_QUERIES for word in words[1:2]) and ">" not in words


def _parameters(function: ConfFunction, arguments: list[Any], keywords: Keywords) -> dict[Any, Any]:
    signature = function.node.args
    positional = [parameter.arg for parameter in (*signature.posonlyargs, *signature.args)]
    every = [*positional, *(parameter.arg for parameter in signature.kwonlyargs)]
    is_clear = is_exact(arguments) and UNKNOWN not in keywords
    names = dict.fromkeys(every, UNKNOWN) | (function.defaults if is_clear else {})
    for name in every:
        if name in keywords:
            containers.store(names, name, keywords[name])
    names.update(zip(positional, arguments if is_exact(arguments) else (), strict=False))
    if signature.vararg:
        names[signature.vararg.arg] = tuple(arguments[len(positional) :] if is_exact(arguments) else [MORE])
    if signature.kwarg:
        names[signature.kwarg.arg] = {name: value for name, value in keywords.items() if name not in every}
    return names
