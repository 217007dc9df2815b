"""The directives and roles that a project has."""

import importlib.util
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from doc_lsp.project.extensions import read_extensions
from doc_lsp.project.lexicon import Lexicon
from doc_lsp.project.page import Page
from doc_lsp.project.project import Project
from doc_lsp.rst.catalogue.body import BODY
from doc_lsp.rst.catalogue.bundled import BUNDLED_DIRECTIVES, BUNDLED_ROLES
from doc_lsp.rst.catalogue.document import DOCUMENT
from doc_lsp.rst.catalogue.domains import DOMAINS
from doc_lsp.rst.catalogue.roles import ROLES
from doc_lsp.rst.nodes import RoleDefinition
from doc_lsp.rst.specs import DirectiveSpec, RoleSpec
from doc_lsp.sources.conf_values import UNKNOWN
from doc_lsp.sources.extensions.additions import Addition, Description
from doc_lsp.sources.extensions.code import ANY
from doc_lsp.sources.extensions.reader import CONF

DIRECTIVES = {**BODY, **DOCUMENT, **DOMAINS}
# Projects that link to Javadoc bring these by one of several extensions, or in a build step of their own.
_JAVA_ROLES = ("javadoc", "javaref", f"java:{ANY}")
_JAVA_DIRECTIVES = ("javadoc-import", "javaimport", f"java:{ANY}")
_TOLERATED = Addition("")
"""Accepted, but neither offered nor described."""
_CHANGES_OPTIONS = re.compile(r"\.option_spec\s*(?:\[[^\]\n]*\]\s*=|\|?=(?!=)|\.update|\.setdefault)")
_CHANGES_EXTLINKS = re.compile(r"""config(?:\.extlinks|\[["']extlinks["']\])\s*(?:\[.*\]\s*=|\|?=|\.[us])""")


def directives(project: Project) -> Lexicon[DirectiveSpec]:
    return project.derived(_directive_lexicon)


def roles(project: Project) -> Lexicon[RoleSpec]:
    return project.derived(_role_lexicon)


def _directive_lexicon(project: Project) -> Lexicon[DirectiveSpec]:
    return Lexicon(project, DIRECTIVES, BUNDLED_DIRECTIVES, _added_directives)


def _role_lexicon(project: Project) -> Lexicon[RoleSpec]:
    return Lexicon(project, ROLES, BUNDLED_ROLES, _added_roles)


def defined_roles(page: Page) -> dict[str, RoleDefinition]:
    return {role.name.text.lower(): role for part in page.parts for role in part.markup.role_definitions}


def options_may_be_added(project: Project) -> bool:
    """Whether code may give further options to a directive that it does not register itself."""
    return project.derived(_changes_options)


def _changes_options(project: Project) -> bool:
    extensions = project.derived(read_extensions)
    return bool(extensions.unread or extensions.mentioning(_CHANGES_OPTIONS))


def _added_directives(project: Project) -> dict[str, Addition]:
    return {
        **_java(project, _JAVA_DIRECTIVES),
        **dict.fromkeys(_translations(project, "directives", DIRECTIVES), _TOLERATED),
        **project.derived(read_extensions).directives,
    }


def _added_roles(project: Project) -> dict[str, Addition]:
    extensions, prolog = project.derived(read_extensions), project.conf.prolog
    defined = re.findall(r"\.\. +role:: +([\w.+:-]+)", (prolog or "").lower())
    if prolog is None or "include::" in prolog or extensions.mentioning(_CHANGES_EXTLINKS):
        defined.append(ANY)
    has_extlinks = "sphinx.ext.extlinks" in extensions.loaded or extensions.unread
    return {
        **_java(project, [*_JAVA_ROLES, *(project.settings.javadoc_roles or ())]),
        **dict.fromkeys(_translations(project, "roles", ROLES), _TOLERATED),
        **dict.fromkeys(defined, Addition(CONF)),
        **dict(_extlinks(project.conf.value("extlinks", {})) if has_extlinks else ()),
        **extensions.roles,
    }


def _java(project: Project, names: Iterable[str]) -> dict[str, Addition]:
    is_used = project.settings.javadoc or project.settings.javadoc_roles
    return dict.fromkeys(map(str.lower, names), Addition("the Javadoc settings") if is_used else _TOLERATED)


def _extlinks(setting: object) -> Iterator[tuple[str, Addition]]:
    for name, value in setting.items() if isinstance(setting, dict) else [(UNKNOWN, None)]:
        address = value[0] if isinstance(value, list) and value and isinstance(value[0], str) else ""
        describe = partial(Description, f"Link to {address}" if address else "")
        yield name.lower() if isinstance(name, str) else ANY, Addition(CONF, describe)


def _translations(project: Project, table: str, english: Mapping[str, object]) -> list[str]:
    """docutils also takes the names of its directives and roles in the language of the project."""
    language = project.conf.value("language", "en")
    if not isinstance(language, str) or not re.fullmatch(r"(?!en)[a-z]{2,3}(?:[-_]\w+)?", language):
        return []
    # docutils' own lookup would also import a top-level module of that name.
    tags = (language.lower().replace("-", "_"), re.split("[-_]", language)[0])
    specs = (importlib.util.find_spec(f"docutils.parsers.rst.languages.{tag}") for tag in tags)
    spec = next(filter(None, specs), None)
    names = getattr(importlib.import_module(spec.name), table) if spec else ()
    return [name for name in names if name not in english]
