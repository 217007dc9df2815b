"""The directives of third-party extensions that name a Python object, and their options."""

from collections.abc import Mapping
from typing import NamedTuple

from doc_lsp.syntax.specs.types import DirectiveSpec, OptionSpec, OptionType, number, text


class Variant(NamedTuple):
    """A directive that takes the argument and the options of one of autodoc's own, and further options."""

    base: str
    summary: str
    options: Mapping[str, OptionSpec]


def _pydantic(prefix: str, names: str) -> dict[str, OptionSpec]:
    options = (f"{prefix}-{name}" for name in names.split())
    return {
        name: OptionSpec(f"Override `autodoc_pydantic_{name.replace('-', '_')}`.", OptionType.OPTIONAL)
        for name in options
    }


_FIELD = _pydantic(
    "field",
    "show-default show-required show-optional signature-prefix show-alias show-constraints list-validators "
    "swap-name-and-alias doc-policy",
)
_VALIDATOR = _pydantic("validator", "replace-signature list-fields signature-prefix") | _pydantic(
    "field", "swap-name-and-alias"
)
_MODEL = (
    "show-json show-json-error-strategy hide-paramlist hide-reused-validator show-validator-members "
    "show-validator-summary show-field-summary summary-list-order show-config-member show-config-summary "
    "signature-prefix"
)
_MODEL_MEMBERS = {
    **_FIELD,
    **_VALIDATOR,
    "members": OptionSpec("Document the members, unless this is `False`.", OptionType.OPTIONAL),
    "undoc-members": OptionSpec(
        "Also those without a docstring, unless this is `False`.", OptionType.OPTIONAL
    ),
}
PYDANTIC = {
    "autopydantic_model": Variant(
        "autoclass",
        "Document a pydantic model, with its fields and validators.",
        _MODEL_MEMBERS | _pydantic("model", f"{_MODEL} erdantic-figure erdantic-figure-collapsed"),
    ),
    "autopydantic_settings": Variant(
        "autoclass",
        "Document a class of pydantic settings, with its fields and validators.",
        _MODEL_MEMBERS | _pydantic("settings", _MODEL),
    ),
    "autopydantic_field": Variant("autoattribute", "Document a field of a pydantic model.", _FIELD),
    "autopydantic_validator": Variant("automethod", "Document a validator of a pydantic model.", _VALIDATOR),
}

_IN_TABLES = (
    "members undoc-members inherited-members exclude-members private-members special-members "
    "imported-members ignore-module-all"
)
_TABLES = {
    "autosummary": OptionSpec("Put tables of the members before their descriptions."),
    "autosummary-no-nesting": OptionSpec("Give the members no tables of their own."),
    "autosummary-sections": text("Show only these tables, with `;;` between their titles."),
    "autosummary-no-titles": OptionSpec("Leave out the titles of the tables."),
    "autosummary-force-inline": OptionSpec("Show the tables even if the docstring places some itself."),
    "autosummary-nosignatures": OptionSpec("Show no signatures in the tables."),
    **{
        f"autosummary-{name}": OptionSpec(f"Like `{name}`, for the tables alone.", OptionType.OPTIONAL)
        for name in _IN_TABLES.split()
    },
}
AUTODOCSUMM_OPTIONS = _TABLES | {
    f"no-{name}": OptionSpec(f"Cancel `{name}` from `autodoc_default_options`.") for name in _TABLES
}
AUTODOCSUMM = {
    f"auto{kind}summ": Variant(
        f"auto{kind}", f"Tables of the members of {noun}, without their descriptions.", AUTODOCSUMM_OPTIONS
    )
    for kind, noun in (("module", "a module"), ("class", "a class"), ("exception", "an exception"))
}

_CHOICE = {
    "skip": OptionSpec("Leave these objects out.", OptionType.MEMBERS),
    "allowed-package-names": text("Take only the objects that these packages define."),
}
_PAGES = {
    **_CHOICE,
    "inherited-members": OptionSpec("Document inherited members on the pages of classes."),
    "no-inherited-members": OptionSpec("Leave inherited members off the pages of classes."),
    "noindex": OptionSpec("Do not make the classes link targets."),
    "sort": OptionSpec("Sort the objects by name, and not as `__all__` has them."),
}
AUTOMODAPI = {
    "automodapi": DirectiveSpec(
        "Document a module, with tables of its functions and classes, and a page for each.",
        {
            **_PAGES,
            "include": OptionSpec(
                "Take only this object. Give the option once for each.", OptionType.MEMBERS
            ),
            "include-all-objects": OptionSpec("Also take the variables."),
            "inheritance-diagram": OptionSpec("Draw the ancestry of the classes."),
            "no-inheritance-diagram": OptionSpec("Do not draw the ancestry of the classes."),
            "no-main-docstr": OptionSpec("Leave out the module's docstring."),
            "no-heading": OptionSpec("Leave out the heading that names the module."),
            "headings": text("The two characters that underline the headings."),
        },
        "module",
    )
}
AUTOMODSUMM = {
    "automodsumm": DirectiveSpec(
        "A table of a module's public objects.",
        {
            **_PAGES,
            "toctree": text("Give each object a page of its own, in this folder."),
            "caption": text("The caption of the table of contents. Needs `toctree`."),
            "template": text("The template for the generated pages."),
            "nosignatures": OptionSpec("Show no signatures in the table."),
            "signatures": text("How much of each signature the table shows."),
            **{f"{k}-only": OptionSpec(f"List only the {k}.") for k in ("functions", "classes", "variables")},
        },
        "module",
    ),
    "automod-diagram": DirectiveSpec(
        "Draw the ancestry of a module's classes.",
        {
            **_CHOICE,
            "parts": number("How many parts of each name to keep."),
            "private-bases": OptionSpec("Also draw bases whose names start with `_`."),
        },
        "module",
    ),
}
