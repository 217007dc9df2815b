"""A directive has an option, or an option has a value, that Sphinx rejects. Sphinx then drops the directive.

    .. autoclass:: Kettle
       :memebrs:

Correct the option or remove it. The options are those of the environment's Sphinx and docutils, or without
them those of any version. If an extension may add options to the directive, only near misses of the
known ones are reported.
"""

from collections.abc import Iterator, Mapping

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.page.context import PageFile
from doc_lsp.project import registry
from doc_lsp.project.project import Project
from doc_lsp.project.registry import Meaning
from doc_lsp.project.versions import versions
from doc_lsp.rules.context import RuleContext
from doc_lsp.spelling import did_you_mean, is_slip, near_misses
from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.nodes import Directive, Option, is_template
from doc_lsp.syntax.specs.autodoc import API_DIRECTIVES, AUTODOC, CANCELLATIONS
from doc_lsp.syntax.specs.types import DirectiveSpec, OptionSpec

CODE = Code.UNKNOWN_OPTION


def check(context: RuleContext) -> Iterator[Diagnostic]:
    for file, directive in context.page.directives:
        is_silenced = directive.dialect is Dialect.MYST and context.page.project.conf.may_suppress(
            "myst.directive_option"
        )
        if directive.options and not (directive.tentative or is_silenced):
            yield from _options(context, file, directive)


def _options(context: RuleContext, file: PageFile, directive: Directive) -> Iterator[Diagnostic]:
    project, kind = context.page.project, directive.kind
    registered, domains = registry.directives(project), file.context_at(directive.name.span.start).domains
    meanings = {meaning.name: meaning for domain in domains if (meaning := registered.find(kind, domain))}
    if len(meanings) != 1:
        return
    [meaning] = meanings.values()
    specs: Mapping[str, OptionSpec] = {
        **registry.options_of(directive, meaning),
        **CANCELLATIONS.get(kind, {}),
    }

    def is_open() -> bool:
        if meaning.addition is None:
            return registered.is_replaced(kind, domains[0]) or project.extensions.adds_options
        return meaning.addition.has_other_options or project.extensions.adds_options

    # docutils looks for options only in a directive that has some.
    for option in directive.options if specs else ():
        name = option.name.text if directive.dialect is Dialect.MYST else option.name.text.lower()
        if is_template(name + option.value):
            continue
        if name in specs:
            choices, word = specs[name].choices, option.lines[0]
            is_wrong = choices and word.text and option.value.lower() not in choices
            if is_wrong and not registered.is_replaced(kind, domains[0]):
                word = word if word.text.lower() not in choices else option.lines[1]
                suggestions = near_misses(word.text, choices)
                message = f"':{name}:' must be one of {', '.join(choices)}.{did_you_mean(suggestions)}"
                yield Diagnostic(file.path, word.span, CODE, message, suggestions)
        elif reason := _in_other_version(project, meaning, name):
            older = tuple(specs.keys() & {name.replace("-", "")})
            message = f"{kind} has no option '{option.name.text}'. {reason}{did_you_mean(older)}"
            yield from () if is_open() else [Diagnostic(file.path, option.name.span, CODE, message, older)]
        elif not is_open():
            yield _unknown(file, directive, option, near_misses(name, specs))
        # Nobody names a new option within two or three letters of one as long as `show-inheritance`.
        elif slips := near_misses(
            name, (other for other in specs if len(other) > 12 or is_slip(name, other))
        ):
            yield _unknown(file, directive, option, slips)


def _in_other_version(project: Project, meaning: Meaning[DirectiveSpec], option: str) -> str:
    spec = (registry.DIRECTIVES | API_DIRECTIVES).get(meaning.name)
    is_possible = spec is None or option in spec.options
    return versions(project).lacks_option(meaning.name, option) if meaning.spec and is_possible else ""


def _unknown(
    file: PageFile, directive: Directive, option: Option, suggestions: tuple[str, ...]
) -> Diagnostic:
    name, kind = option.name, directive.kind
    elsewhere = [other for other in AUTODOC if name.text.lower() in AUTODOC[other].options]
    is_misplaced = elsewhere and kind.startswith("auto")
    hint = did_you_mean(suggestions) or (f" It is for {', '.join(elsewhere)}." if is_misplaced else "")
    return Diagnostic(file.path, name.span, CODE, f"{kind} has no option '{name.text}'.{hint}", suggestions)
