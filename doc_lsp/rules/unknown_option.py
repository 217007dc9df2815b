"""A directive has an option, or an option has a value, that Sphinx rejects. Sphinx then drops the directive.

    .. autoclass:: Kettle
       :memebrs:

Correct the option or remove it. If an extension may add options to the directive, only near misses of the
known ones are reported.
"""

from collections.abc import Iterator, Mapping

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.page.context import Part
from doc_lsp.project import registry
from doc_lsp.rules.context import Subject
from doc_lsp.spelling import did_you_mean, is_slip, near_misses
from doc_lsp.syntax.nodes import Directive, Option, is_template
from doc_lsp.syntax.specs.autodoc import AUTODOC, CANCELLATIONS
from doc_lsp.syntax.specs.types import OptionSpec

CODE = Code.UNKNOWN_OPTION
# Valid until Sphinx 9.
_FORMER = {("automodule", "no-value"), ("automodule", "no-no-value")}


def check(subject: Subject) -> Iterator[Diagnostic]:
    for part in subject.page.parts:
        for directive in part.markup.directives:
            if directive.options and not directive.tentative:
                yield from _options(subject, part, directive)


def _options(subject: Subject, part: Part, directive: Directive) -> Iterator[Diagnostic]:
    project, kind = subject.page.project, directive.kind
    lexicon, domains = registry.directives(project), part.context_at(directive.name.span.start).domains
    meanings = {meaning.name: meaning for domain in domains if (meaning := lexicon.find(kind, domain))}
    if len(meanings) != 1:
        return
    [meaning] = meanings.values()
    specs: Mapping[str, OptionSpec] = {**meaning.options, **CANCELLATIONS.get(kind, {})}

    def is_open() -> bool:
        if meaning.addition is None:
            return lexicon.is_replaced(kind, domains[0]) or project.extensions.adds_options
        return meaning.addition.has_other_options or project.extensions.adds_options

    # docutils looks for options only in a directive that has some.
    for option in directive.options if specs else ():
        name = option.name.text.lower()
        if is_template(name + option.value) or (kind, name) in _FORMER:
            continue
        if name in specs:
            choices, word = specs[name].choices, option.lines[0]
            is_wrong = choices and word.text and option.value.lower() not in choices
            if is_wrong and not lexicon.is_replaced(kind, domains[0]):
                word = word if word.text.lower() not in choices else option.lines[1]
                suggestions = near_misses(word.text, choices)
                message = f"':{name}:' must be one of {', '.join(choices)}.{did_you_mean(suggestions)}"
                yield Diagnostic(part.path, word.span, CODE, message, suggestions)
        elif not is_open():
            yield _unknown(part, directive, option, near_misses(name, specs))
        # Nobody names a new option within two or three letters of one as long as `show-inheritance`.
        elif slips := near_misses(
            name, (other for other in specs if len(other) > 12 or is_slip(name, other))
        ):
            yield _unknown(part, directive, option, slips)


def _unknown(part: Part, directive: Directive, option: Option, suggestions: tuple[str, ...]) -> Diagnostic:
    name, kind = option.name, directive.kind
    elsewhere = [other for other in AUTODOC if name.text.lower() in AUTODOC[other].options]
    is_misplaced = elsewhere and kind.startswith("auto")
    hint = did_you_mean(suggestions) or (f" It is for {', '.join(elsewhere)}." if is_misplaced else "")
    return Diagnostic(part.path, name.span, CODE, f"{kind} has no option '{name.text}'.{hint}", suggestions)
