"""What napoleon makes of a docstring in one project."""

from dataclasses import fields, replace
from functools import partial
from typing import Any

from doc_lsp.config.conf import Aliases
from doc_lsp.mapped_text import MappedText
from doc_lsp.outcomes import Unknown
from doc_lsp.page.descriptions import Description
from doc_lsp.project.project import Project
from doc_lsp.project.versions import versions
from doc_lsp.syntax.napoleon.convert import convert, find_open_values
from doc_lsp.syntax.napoleon.outline import may_have_sections
from doc_lsp.syntax.napoleon.settings import NapoleonSettings
from doc_lsp.syntax.napoleon.type_links import OpenValue

_FLAGS = tuple(field.name for field in fields(NapoleonSettings) if field.type is bool)


def process(project: Project, text: MappedText, description: Description) -> MappedText | None:
    """Return the text that napoleon hands on, or None if it turns on a setting that is not known."""
    if not project.conf.napoleon_custom_sections.complete and may_have_sections(text.text):
        return None
    first, *others = (
        convert(text.lines, settings, description.what, description.indexed)
        for settings in project.derived(_possible_settings)
    )
    return first if all(other.lines == first.lines for other in others) else None


def open_values(project: Project, text: MappedText, description: Description) -> list[OpenValue]:
    """Return the values in a docstring's types that napoleon warns of, whatever the unknown settings are."""
    first, *others = (
        find_open_values(text.words, settings, description.what)
        for settings in project.derived(_possible_settings)
    )
    return [value for value in first if all(value in other for other in others)]


def _possible_settings(project: Project) -> list[NapoleonSettings]:
    """Return the project's settings, with the unknown ones all off and all on."""
    conf, aliases = project.conf, project.conf.napoleon_type_aliases
    flags = {name: getattr(conf, f"napoleon_{name}") for name in _FLAGS}
    known = NapoleonSettings(
        **{name: flag for name, flag in flags.items() if not isinstance(flag, Unknown)},
        alias_of=partial(_alias_of, aliases, False),
        custom_sections=conf.napoleon_custom_sections.known,
    )
    known = replace(known, sphinx_version=versions(project).sphinx or known.sphinx_version)
    unknown = [name for name, flag in flags.items() if isinstance(flag, Unknown)]
    if not unknown and aliases.complete and all(isinstance(alias, str) for alias in aliases.known.values()):
        return [known]
    off: dict[str, Any] = dict.fromkeys(unknown, False)
    on: dict[str, Any] = {**dict.fromkeys(unknown, True), "alias_of": partial(_alias_of, aliases, True)}
    return [replace(known, **off), replace(known, **on)]


def _alias_of(aliases: Aliases, assume_one: bool, name: str) -> str | None:
    """Return the alias of a type. One that we cannot read is made up or left out, to see if it matters."""
    if isinstance(alias := aliases.known.get(name), str):
        return alias
    return f"other.{name}" if assume_one and (alias is not None or not aliases.complete) else None
