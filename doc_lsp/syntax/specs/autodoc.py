"""The directives that name Python objects, and their options."""

from collections.abc import Mapping

from doc_lsp.syntax.specs.extensions import AUTODOCSUMM, AUTOMODAPI, AUTOMODSUMM, PYDANTIC, Variant
from doc_lsp.syntax.specs.types import Content, DirectiveSpec, OptionSpec, OptionType

INDEXING = {
    "no-index": OptionSpec("Describe the object without making it a link target or an index entry."),
    "no-index-entry": OptionSpec("Keep the object a link target, but leave it out of the general index."),
}
_OBJECT = {**INDEXING, "noindex": OptionSpec("The older spelling of `no-index`.", deprecated=True)}
_MEMBERS = {
    "members": OptionSpec(
        "Document the listed members, or every public one with a docstring.", OptionType.MEMBERS
    ),
    "undoc-members": OptionSpec("Also document members that have no docstring."),
    "private-members": OptionSpec(
        "Also document `_private` members: those listed, or all.", OptionType.MEMBERS
    ),
    "special-members": OptionSpec(
        "Also document `__special__` members: those listed, or all.", OptionType.MEMBERS
    ),
    "inherited-members": OptionSpec(
        "Also document inherited members, stopping at the listed base classes.", OptionType.BASES
    ),
    "exclude-members": OptionSpec("Leave the listed members out.", OptionType.MEMBERS),
    "member-order": OptionSpec(
        "Sort members by name, by place in the source, or by kind.",
        OptionType.TEXT,
        ("alphabetical", "bysource", "groupwise"),
    ),
    "show-inheritance": OptionSpec("List the base classes under the class's signature."),
}
_MODULE_FACTS = {
    "synopsis": OptionSpec("One line about the module, for the module index.", OptionType.TEXT),
    "platform": OptionSpec("The platforms that have the module, for the module index.", OptionType.TEXT),
    "deprecated": OptionSpec("Mark the module as deprecated in the module index."),
}
_CLASS = {
    **_OBJECT,
    **_MEMBERS,
    "class-doc-from": OptionSpec(
        "Take the text from the class's docstring, from that of `__init__`, or from both.",
        OptionType.TEXT,
        ("both", "class", "init"),
    ),
}
_ASSIGNMENT = {
    "annotation": OptionSpec(
        "Show this text in place of the value; with no text, show neither.", OptionType.TEXT
    ),
    "no-value": OptionSpec("Do not show the value."),
}

OWN_AUTODOC = {
    "automodule": DirectiveSpec(
        "Document a module from its docstring, and make it the current module. The name is absolute.",
        {
            **_OBJECT,
            **_MEMBERS,
            **_MODULE_FACTS,
            "imported-members": OptionSpec("Also document members that the module imports."),
            "ignore-module-all": OptionSpec("Choose members without regard to `__all__`."),
            "no-value": OptionSpec("Do not show the values of its variables."),
        },
    ),
    "autoclass": DirectiveSpec("Document a class, and make it the current class for the body.", _CLASS),
    "autoexception": DirectiveSpec(
        "Document an exception, and make it the current class for the body.", _CLASS
    ),
    "autofunction": DirectiveSpec("Document a function from its signature and docstring.", _OBJECT),
    "autodecorator": DirectiveSpec("Document a function as a decorator, with a leading `@`.", _OBJECT),
    "automethod": DirectiveSpec("Document a method: `name` inside a class, else `Class.name`.", _OBJECT),
    "autoproperty": DirectiveSpec("Document a property: `name` inside a class, else `Class.name`.", _OBJECT),
    "autoattribute": DirectiveSpec(
        "Document a class or instance attribute, with its `#:` comment.", {**_OBJECT, **_ASSIGNMENT}
    ),
    "autodata": DirectiveSpec(
        "Document a module's variable, with its `#:` comment.", {**_OBJECT, **_ASSIGNMENT}
    ),
    "autotype": DirectiveSpec("Document a type alias.", {**INDEXING, **_ASSIGNMENT}),
}
FORMER_AUTODOC = {
    name: DirectiveSpec("Document a `NewType` or a `TypeVar`.", {**_OBJECT, **_ASSIGNMENT}, deprecated=True)
    for name in ("autonewtypedata", "autonewvarattribute")
}


def _specs(variants: Mapping[str, Variant]) -> dict[str, DirectiveSpec]:
    return {
        kind: DirectiveSpec(summary, {**OWN_AUTODOC[base].options, **options})
        for kind, (base, summary, options) in variants.items()
    }


AUTODOC = OWN_AUTODOC | _specs(PYDANTIC)
WRITE_RST = frozenset({*AUTODOC, "autosummary"})
"""The directives whose output is reStructuredText, so that MyST needs them in `eval-rst`."""
"""The directives that describe the object which they name."""
SUMMARIES = _specs(AUTODOCSUMM) | AUTOMODAPI | AUTOMODSUMM
"""The directives that list the members of the object which they name."""
_BASES = {
    **{kind: variant.base for kind, variant in (PYDANTIC | AUTODOCSUMM).items()},
    **dict.fromkeys(AUTOMODAPI | AUTOMODSUMM, "automodule"),
}

_CURRENT_MODULE = DirectiveSpec(
    "Resolve the names that follow in this module. `None` clears it.", usage="module", content=Content.NONE
)
_MODULE = DirectiveSpec(
    "Start the description of a module: make it a link target and the current module.",
    {
        **_OBJECT,
        **_MODULE_FACTS,
        "no-contents-entry": OptionSpec("Leave the module out of tables of contents."),
        "nocontentsentry": OptionSpec("The older spelling of `no-contents-entry`.", deprecated=True),
        "no-typesetting": OptionSpec("Make the link target, and show nothing."),
    },
    usage="module",
)
MODULE_SETTERS = {
    "currentmodule": _CURRENT_MODULE,
    "py:currentmodule": _CURRENT_MODULE,
    "module": _MODULE,
    "py:module": _MODULE,
}

API_DIRECTIVES = {
    "autosummary": DirectiveSpec(
        "A table of objects, one name a line, each with the first sentence of its docstring. "
        "A leading `~` shows only the last part of the name.",
        {
            "toctree": OptionSpec("Give each entry a page of its own, in this folder.", OptionType.TEXT),
            "caption": OptionSpec("The caption of the table of contents. Needs `toctree`.", OptionType.TEXT),
            "template": OptionSpec("The template for the generated pages.", OptionType.TEXT),
            "recursive": OptionSpec("Generate pages for submodules and subpackages too."),
            "nosignatures": OptionSpec("Show no signatures in the table."),
            "signatures": OptionSpec(
                "How much of each signature the table shows.", OptionType.TEXT, ("none", "short", "long")
            ),
            "class": OptionSpec("CSS classes for the table.", OptionType.TEXT),
        },
        usage="",
        content=Content.EXPECTED,
    ),
    **AUTODOC,
    **SUMMARIES,
    **MODULE_SETTERS,
}

# Options that `autodoc_default_options` can set, and so `:no-NAME:` can cancel.
DEFAULTABLE = frozenset(
    {*_MEMBERS, *INDEXING, "ignore-module-all", "imported-members", "class-doc-from", "no-value"}
)
CANCELLATIONS = {
    kind: {
        f"no-{name}": OptionSpec(f"Cancel `{name}` from `autodoc_default_options` for this directive.")
        for name in spec.options
        if name in DEFAULTABLE
    }
    for kind, spec in (AUTODOC | _specs(AUTODOCSUMM)).items()
}


def base_directive(kind: str) -> str:
    """Return the directive of autodoc's own that reads its argument as this one does."""
    return _BASES.get(kind, kind)


def option_spec(directive: str, name: str) -> OptionSpec | None:
    return API_DIRECTIVES[directive].options.get(name) or CANCELLATIONS.get(directive, {}).get(name)
