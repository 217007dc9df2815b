"""The roles that every Sphinx project has. Those of a domain have its prefix."""

from doc_lsp.syntax.specs.types import RoleSpec


def _links(domain: str, language: str, kinds: dict[str, str]) -> dict[str, RoleSpec]:
    return {
        f"{domain}:{name}": RoleSpec(f"Link to the description of a {language} {what}.", "name")
        for name, what in kinds.items()
    }


def _expressions(domain: str, language: str) -> dict[str, RoleSpec]:
    summary = f"A {language} expression or type, with links on its names"
    return {
        f"{domain}:expr": RoleSpec(f"{summary}, set as code.", "expression"),
        f"{domain}:texpr": RoleSpec(f"{summary}, set as text.", "expression"),
    }


_C_KINDS = {
    "func": "function",
    "member": "member",
    "var": "variable",
    "type": "type",
    "struct": "struct",
    "union": "union",
    "enum": "enumeration",
    "enumerator": "enumerator",
}
_SCRIPT_KINDS = {
    "func": "function",
    "class": "class",
    "meth": "method",
    "attr": "attribute",
    "mod": "module",
    "data": "variable",
}
_PYTHON_KINDS = {
    **_SCRIPT_KINDS,
    "obj": "object of any kind",
    "exc": "exception",
    "const": "constant",
    "type": "type alias",
    "deco": "decorator",
}
_SPELLINGS = {
    "emphasis": RoleSpec("Emphasis, the same as `*text*`."),
    "strong": RoleSpec("Strong emphasis, the same as `**text**`."),
    "literal": RoleSpec("Text in a fixed-width font, in which backslashes escape."),
    "sub subscript": RoleSpec("A subscript."),
    "sup superscript": RoleSpec("A superscript."),
    "title-reference title t": RoleSpec("The title of a book or other work."),
    "abbreviation ab": RoleSpec("An abbreviation. `abbr` can also explain it."),
    "acronym ac": RoleSpec("An acronym."),
    "pep pep-reference": RoleSpec("Link to a Python Enhancement Proposal.", "number"),
    "rfc rfc-reference": RoleSpec("Link to an internet Request for Comments.", "number"),
}

ROLES = {
    "std:ref": RoleSpec(
        "Link to a label. The text is the heading or caption that follows the label.", "label"
    ),
    "std:doc": RoleSpec("Link to a page, by its path without the suffix. `/` is the source folder.", "page"),
    **_links("py", "Python", _PYTHON_KINDS),
    "std:term": RoleSpec("Link to a term in a glossary.", "term"),
    "std:numref": RoleSpec("Link to a figure, table, listing or section by its number.", "label"),
    "std:option": RoleSpec("Link to the description of a command-line option.", "option"),
    "std:envvar": RoleSpec("An environment variable, with an index entry and any link.", "name"),
    "std:confval": RoleSpec("Link to the description of a setting.", "name"),
    "std:token": RoleSpec("Link to a rule in a `productionlist`.", "name"),
    "std:keyword": RoleSpec("A Python keyword, linked to the label of the same name.", "keyword"),
    "any": RoleSpec("Link to whatever has this name: a label, a page or an object.", "name"),
    "download": RoleSpec("Copy a file into the site, and link to the copy.", "path"),
    "math": RoleSpec("Inline mathematics, written in LaTeX.", "formula"),
    "eq": RoleSpec("Link to an equation by its `:label:`.", "label"),
    "math:numref": RoleSpec("Link to an equation by its `:label:`.", "label"),
    "code": RoleSpec("Inline code. A role built on it with `:language:` is highlighted.", "code"),
    "file": RoleSpec("The name of a file or folder. `{braces}` mark a part that varies.", "path"),
    "samp": RoleSpec("Literal text in which `{braces}` mark a part that varies."),
    "kbd": RoleSpec("Keys to press, such as `Ctrl+C`.", "keys"),
    "guilabel": RoleSpec("The text of a button or other control. `&` marks its shortcut."),
    "menuselection": RoleSpec("A path through menus, with `-->` between the steps."),
    "command": RoleSpec("The name of a command of the operating system.", "name"),
    "program": RoleSpec("The name of an executable program.", "name"),
    "manpage": RoleSpec("A Unix manual page, such as `ls(1)`.", "page"),
    "abbr": RoleSpec("An abbreviation, with its meaning after it in parentheses."),
    "dfn": RoleSpec("A term, at the place where the text defines it.", "term"),
    "index": RoleSpec("Show the text, and add it to the general index.", "entry"),
    "regexp": RoleSpec("A regular expression.", "pattern"),
    "mimetype": RoleSpec("A media type, such as `text/plain`.", "type"),
    "mailheader": RoleSpec("The name of a mail or HTTP header.", "name"),
    "makevar": RoleSpec("The name of a `make` variable.", "name"),
    "newsgroup": RoleSpec("The name of a Usenet group.", "name"),
    "cve": RoleSpec("Link to a published vulnerability, such as `2020-10735`.", "number"),
    "cwe": RoleSpec("Link to an entry in the Common Weakness Enumeration.", "number"),
    **{name: spec for names, spec in _SPELLINGS.items() for name in names.split()},
    "raw": RoleSpec("Only a base for `.. role::`, to pass text unchanged to one output.", deprecated=True),
    **_links("c", "C", {**_C_KINDS, "data": "variable", "macro": "macro"}),
    **_expressions("c", "C"),
    **_links("cpp", "C++", {**_C_KINDS, "class": "class", "concept": "concept", "any": "object of any kind"}),
    **_expressions("cpp", "C++"),
    **_links("js", "JavaScript", _SCRIPT_KINDS),
    **_links("rst", "reStructuredText", {"dir": "directive", "role": "role"}),
}
