"""Directives that describe objects. Each key has its domain's prefix."""

from collections.abc import Mapping

from doc_lsp.syntax.specs.autodoc import INDEXING, MODULE_SETTERS
from doc_lsp.syntax.specs.types import Content, DirectiveSpec, OptionSpec, former, number, text

_PLACEMENT = {
    "no-contents-entry": OptionSpec("Leave the object out of tables of contents."),
    "no-typesetting": OptionSpec("Make the link target, and show nothing."),
}
_OBJECT = {
    **INDEXING,
    **_PLACEMENT,
    "noindex": former("no-index"),
    "noindexentry": former("no-index-entry"),
    "nocontentsentry": former("no-contents-entry"),
}
_CALLABLE = {
    **_OBJECT,
    "single-line-parameter-list": OptionSpec("Keep the parameters on one line, however long."),
}
_C = {name: option for name, option in _CALLABLE.items() if name not in ("no-index", "noindex")}
_CPP = {**_C, "tparam-line-spec": OptionSpec("Put each template parameter on its own line.")}
_PYTHON = {
    "module": text("The object's module, if not the current one."),
    "canonical": text("The full name under which it is defined, as a second link target."),
    "annotation": text("Text to show after the signature."),
    **_CALLABLE,
    "single-line-type-parameter-list": OptionSpec("Keep the type parameters on one line, however long."),
}
_TYPE = {"type": text("Its type.")}
_VARIABLE = {**_TYPE, "value": text("Its value."), **_PYTHON}


def _marks(*names: str) -> dict[str, OptionSpec]:
    return {name: OptionSpec(f"Mark it as `{name}` in the signature.") for name in names}


_FUNCTION = {**_marks("async"), **_PYTHON}
_CLASS = {**_marks("abstract", "final"), **_PYTHON}
_METHOD = {**_marks("abstract", "abstractmethod", "classmethod", "staticmethod", "final"), **_FUNCTION}
_METHOD["property"] = OptionSpec("Describe it as a property. `py:property` does that.", deprecated=True)
_PROPERTY = {**_TYPE, **_marks("abstract", "abstractmethod", "classmethod"), **_PYTHON}


def _described(what: str, options: Mapping[str, OptionSpec], usage: str = "signature...") -> DirectiveSpec:
    return DirectiveSpec(f"Describe {what}, and make it a link target.", options, usage, Content.EXPECTED)


def _scoping(domain: str, language: str) -> dict[str, DirectiveSpec]:
    def line(summary: str, usage: str) -> DirectiveSpec:
        return DirectiveSpec(summary, {}, usage, Content.NONE)

    return {
        f"{domain}:namespace": line(f"Set the scope of the {language} names that follow.", "scope..."),
        f"{domain}:namespace-push": line(f"Enter a {language} scope inside the current one.", "scope..."),
        f"{domain}:namespace-pop": line("Undo the latest `namespace-push`.", ""),
        f"{domain}:alias": DirectiveSpec(
            f"Repeat the signatures of {language} objects that are described elsewhere.",
            {
                "maxdepth": number("How many levels of nested declarations to show. 0 means all."),
                "noroot": OptionSpec("Show only the nested declarations."),
            },
            "names...",
        ),
    }


_C_KINDS = {
    "function": "function",
    "member": "member of a struct or union",
    "var": "variable",
    "type": "type",
    "struct": "struct",
    "union": "union",
    "enum": "enumeration",
    "enumerator": "enumerator",
}
_CPP_KINDS = {
    **_C_KINDS,
    "class": "class",
    "member": "member variable",
    "concept": "concept",
    "enum-class": "scoped enumeration",
    "enum-struct": "scoped enumeration",
}
_OPTION = _described("an option of the current `program`", _OBJECT, "option...")
_ANYTHING = DirectiveSpec(
    "Describe anything, without making a link target.", _OBJECT, content=Content.EXPECTED
)

DOMAINS = {
    "py:function": _described("a Python function", _FUNCTION),
    "py:class": _described("a Python class", _CLASS),
    "py:method": _described("a method of the current class", _METHOD),
    "py:attribute": _described("an attribute of the current class", _VARIABLE, "name..."),
    "py:property": _described("a property of the current class", _PROPERTY, "name..."),
    "py:data": _described("a module's variable or constant", _VARIABLE, "name..."),
    "py:exception": _described("a Python exception", _CLASS),
    "py:type": _described("a Python type alias", _PYTHON, "name..."),
    "py:decorator": _described("a decorator", _FUNCTION),
    "py:decoratormethod": _described("a method that is a decorator", _METHOD),
    "py:classmethod": _described("a class method", _PYTHON),
    "py:staticmethod": _described("a static method", _PYTHON),
    "py:module": MODULE_SETTERS["py:module"],
    "py:currentmodule": MODULE_SETTERS["py:currentmodule"],
    "std:glossary": DirectiveSpec(
        "Define terms for `:term:`: each on its own line, with its definition indented below.",
        {"sorted": OptionSpec("Show the terms in alphabetical order.")},
        "",
        Content.EXPECTED,
    ),
    "std:option": _OPTION,
    "std:cmdoption": _OPTION,
    "std:program": DirectiveSpec(
        "Name the program whose options follow. `None` clears it.", {}, "name...", Content.NONE
    ),
    "std:envvar": _described("an environment variable", _OBJECT, "name..."),
    "std:confval": _described(
        "a setting", {**_TYPE, "default": text("Its default."), **INDEXING, **_PLACEMENT}, "name..."
    ),
    "std:productionlist": DirectiveSpec(
        "The rules of a grammar, one a line, as targets for `:token:`.", {}, "rules...", Content.NONE
    ),
    "describe": _ANYTHING,
    "object": _ANYTHING,
    **{f"c:{name}": _described(f"a C {what}", _C) for name, what in {**_C_KINDS, "macro": "macro"}.items()},
    **_scoping("c", "C"),
    **{f"cpp:{name}": _described(f"a C++ {what}", _CPP) for name, what in _CPP_KINDS.items()},
    **_scoping("cpp", "C++"),
    **{
        f"js:{name}": _described(f"a JavaScript {'variable' if name == 'data' else name}", _CALLABLE)
        for name in ("function", "method", "class", "data", "attribute")
    },
    "js:module": DirectiveSpec(
        "Start the description of a JavaScript module, and make it the current one.",
        {name: option for name, option in _OBJECT.items() if name != "noindexentry"},
        "module",
    ),
    "rst:directive": _described("a directive", _OBJECT, "name..."),
    "rst:directive:option": _described("an option of a directive", {**_TYPE, **_OBJECT}, "name..."),
    "rst:role": _described("a role", _OBJECT, "name..."),
}
