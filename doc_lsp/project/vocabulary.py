"""The directives and roles that a project has."""

import importlib
import pkgutil
import re
from collections.abc import Iterable, Iterator, Mapping

from doc_lsp.outcomes import Unknown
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
from doc_lsp.sources.extensions.records import ANY, CONF, Addition
from doc_lsp.sources.sphinx_conf import PairsByName

DIRECTIVES = {**BODY, **DOCUMENT, **DOMAINS}
# Projects that link to Javadoc bring these by one of several extensions, or in a build step of their own.
_JAVA_ROLES = ("javadoc", "javaref", f"java:{ANY}")
_JAVA_DIRECTIVES = ("javadoc-import", "javaimport", f"java:{ANY}")
_TOLERATED = Addition("")
"""Accepted, but neither offered nor described."""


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


def _added_directives(project: Project) -> dict[str, Addition]:
    return {
        **_java(project, _JAVA_DIRECTIVES),
        **dict.fromkeys(_translations(project, "directives", DIRECTIVES), _TOLERATED),
        **project.extensions.directives,
    }


def _added_roles(project: Project) -> dict[str, Addition]:
    extensions, prolog = project.extensions, project.conf.rst_prolog
    defined = (
        [ANY] if isinstance(prolog, Unknown) else re.findall(r"\.\. +role:: +([\w.+:-]+)", prolog.lower())
    )
    if "include::" in str(prolog):
        defined.append(ANY)
    has_extlinks = "sphinx.ext.extlinks" in extensions.loaded or extensions.unread
    return {
        **_java(project, [*_JAVA_ROLES, *(project.settings.javadoc_roles or ())]),
        **dict.fromkeys(_translations(project, "roles", ROLES), _TOLERATED),
        **dict.fromkeys(defined, Addition(CONF)),
        **dict(_extlinks(project.conf.extlinks) if has_extlinks else ()),
        **extensions.roles,
    }


def _java(project: Project, names: Iterable[str]) -> dict[str, Addition]:
    is_used = project.settings.javadoc or project.settings.javadoc_roles
    return dict.fromkeys(map(str.lower, names), Addition("the Javadoc settings") if is_used else _TOLERATED)


def _extlinks(setting: PairsByName) -> Iterator[tuple[str, Addition]]:
    for name, (address, _) in setting.known.items():
        yield name.lower(), Addition(CONF, f"Link to {address}" if isinstance(address, str) else "")
    if not setting.complete:
        yield ANY, Addition(CONF)


def _translations(project: Project, table: str, english: Mapping[str, object]) -> list[str]:
    """Return the names that docutils also takes in the project's language, or in any if that is unknown."""
    language = project.conf.language
    if isinstance(language, str) and language.startswith("en"):
        return []
    from docutils.parsers.rst import languages

    # docutils' own lookup would also import a top-level module of that name.
    tags = [module.name for module in pkgutil.iter_modules(languages.__path__)]
    if isinstance(language, str):
        tags = [
            tag for tag in (language.lower().replace("-", "_"), re.split("[-_]", language)[0]) if tag in tags
        ][:1]
    modules = (importlib.import_module(f"{languages.__name__}.{tag}") for tag in tags)
    return [name for module in modules for name in getattr(module, table) if name not in english]
