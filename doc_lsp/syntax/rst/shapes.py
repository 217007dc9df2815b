"""The directives whose arguments, options and content the syntax check holds to their description."""

from doc_lsp.syntax.nodes import Directive
from doc_lsp.syntax.specs.autodoc import API_DIRECTIVES
from doc_lsp.syntax.specs.body import BODY
from doc_lsp.syntax.specs.bundled import BUNDLED_DIRECTIVES
from doc_lsp.syntax.specs.document import DOCUMENT
from doc_lsp.syntax.specs.domains import DOMAINS
from doc_lsp.syntax.specs.types import Content, DirectiveSpec, OptionType

_ALL = {
    **BODY,
    **DOCUMENT,
    **{name.removeprefix("std:"): spec for name, spec in DOMAINS.items()},
    **{name: spec for specs in BUNDLED_DIRECTIVES.values() for name, spec in specs.items()},
}
# `class` depends on the default domain, and the API directives have a rule of their own.
SHAPES = {name: spec for name, spec in _ALL.items() if name != "class" and name not in API_DIRECTIVES}
# docutils itself runs these, since they look at their content and at nothing else.
SELF_CONTAINED = ("list-table", "table", "replace", "unicode")


def is_in_shape(directive: Directive) -> bool:
    """Return True only if docutils is sure to accept the directive's own lines."""
    spec = SHAPES.get(directive.kind)
    if spec is None:
        return True
    if directive.strays or directive.kind in SELF_CONTAINED:
        return False
    count = sum(len(word.text.split()) for word in directive.arguments)
    most = count if spec.takes_spaces else spec.required_arguments + spec.optional_arguments
    unwanted = Content.REQUIRED if directive.content_line is None else Content.NONE
    return (
        spec.required_arguments <= count <= most
        and spec.content is not unwanted
        and _options_fit(directive, spec)
    )


def _options_fit(directive: Directive, spec: DirectiveSpec) -> bool:
    values = {option.name.text.lower(): option.value for option in directive.options}
    for name, value in values.items():
        kind = spec.options[name].value if name in spec.options else None
        is_wrong = value if kind is OptionType.FLAG else kind is OptionType.NUMBER and not value.isdecimal()
        if kind is None or is_wrong:
            return False
    return len(values) == len(directive.options)
