"""The directives and roles that a project has, looked up as Sphinx does."""

import importlib
import pkgutil
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Generic, TypeVar

from doc_lsp.config.conf import PairsByName
from doc_lsp.config.extensions.records import CONF, Addition
from doc_lsp.known_extensions import known_extension
from doc_lsp.outcomes import Unknown
from doc_lsp.project.project import Project
from doc_lsp.project.versions import versions
from doc_lsp.syntax.dialect import Dialect
from doc_lsp.syntax.nodes import Directive
from doc_lsp.syntax.rst.contents import ROLE_DIRECTIVE
from doc_lsp.syntax.specs.autodoc import AUTODOC
from doc_lsp.syntax.specs.body import BODY
from doc_lsp.syntax.specs.bundled import BUNDLED_DIRECTIVES, BUNDLED_ROLES, LOADS, THIRD_PARTY_DIRECTIVES
from doc_lsp.syntax.specs.document import DOCUMENT
from doc_lsp.syntax.specs.domains import DOMAINS
from doc_lsp.syntax.specs.myst import INCLUDE_OPTIONS
from doc_lsp.syntax.specs.roles import ROLES
from doc_lsp.syntax.specs.types import DirectiveSpec, OptionSpec, OptionType, RoleSpec
from doc_lsp.targets import ANY

Spec = TypeVar("Spec", bound=DirectiveSpec | RoleSpec, covariant=True)
DIRECTIVES = {**BODY, **DOCUMENT, **DOMAINS}
# Projects that link to Javadoc bring these by one of several extensions, or in a build step of their own.
_JAVA_ROLES = ("javadoc", "javaref", f"java:{ANY}")
_JAVA_DIRECTIVES = ("javadoc-import", "javaimport", f"java:{ANY}")
_TOLERATED = Addition("")
"""Accepted, but neither offered nor described."""


@dataclass(frozen=True, slots=True)
class Meaning(Generic[Spec]):
    name: str
    """With its domain's prefix."""
    spec: Spec | None = None
    """None if it is not one of Sphinx's own."""
    addition: Addition | None = None

    @property
    def is_deprecated(self) -> bool:
        return self.spec is not None and self.spec.deprecated

    @property
    def options(self) -> Mapping[str, OptionSpec]:
        if isinstance(self.spec, DirectiveSpec):
            return self.spec.options
        names = self.addition.options if self.addition else ()
        return dict.fromkeys(names, OptionSpec("", OptionType.OPTIONAL))


@dataclass(frozen=True, eq=False)
class Registry(Generic[Spec]):
    """A project's directives or its roles. Sphinx's own are found without reading any extension."""

    _project: Project
    _builtin: Mapping[str, Spec]
    _bundled: Mapping[str, Mapping[str, Spec]]
    """What each extension adds, as far as we describe it. A later one may replace what an earlier adds."""
    _read_additions: Callable[[Project], dict[str, Addition]]
    _why_lacking: Callable[[str], str]

    @cached_property
    def _listed(self) -> Mapping[str, Spec]:
        named = self._project.conf.extensions.known
        return self._specs([*named, *(other for name in named for other in LOADS.get(name, ()))])

    def _specs(self, extensions: Iterable[str]) -> dict[str, Spec]:
        wanted = set(extensions)
        added = (specs for extension, specs in self._bundled.items() if extension in wanted)
        return {**self._builtin, **{name: spec for specs in added for name, spec in specs.items()}}

    @cached_property
    def _loaded(self) -> Mapping[str, Spec]:
        extensions = self._project.extensions
        possible = (name for name in self._bundled if extensions.unread and name.startswith("sphinx."))
        return self._specs([*possible, *extensions.loaded])

    @cached_property
    def _additions(self) -> dict[str, Addition]:
        return self._read_additions(self._project)

    @cached_property
    def _patterns(self) -> list[str]:
        return [name for name in self._additions if ANY in name]

    def find(self, name: str, domain: str) -> Meaning[Spec] | None:
        """Return what a name means where `domain` is the default one."""
        candidates = _candidates(name, domain)
        for full in candidates:
            if full in self._listed:
                return Meaning(full, self._listed[full])
        for full in candidates:
            if full in self._loaded:
                return Meaning(full, self._loaded[full])
            if full in self._additions:
                return Meaning(full, None, self._additions[full])
        return None

    def is_replaced(self, name: str, domain: str) -> bool:
        """Return whether an extension registers its own under this name."""
        # A documenter whose name we cannot tell is most often one of autodoc's own, extended.
        names = [*_candidates(name, domain), *([f"auto{ANY}"] if name in AUTODOC else [])]
        return any(full in self._additions for full in names)

    def may_have(self, name: str, domain: str) -> bool:
        """Return whether code that we cannot follow may add it."""
        return bool(self._project.extensions.unread) or any(
            fnmatchcase(full, pattern) for full in _candidates(name, domain) for pattern in self._patterns
        )

    def in_other_version(self, name: str, domain: str) -> str:
        """Return the sentence that says so, if only other versions of Sphinx have it."""
        return next(filter(None, map(self._why_lacking, _candidates(name, domain))), "")

    def bundled_in(self, name: str) -> str | None:
        return next((extension for extension, specs in self._bundled.items() if name in specs), None)

    def spellings(self, domain: str) -> dict[str, Meaning[Spec]]:
        """Return every name that may be written, those without a prefix first."""
        meanings = [Meaning(name, spec) for name, spec in self._loaded.items()]
        meanings += (Meaning(n, None, a) for n, a in self._additions.items() if a.extension and ANY not in n)
        found: dict[str, Meaning[Spec]] = {}
        for meaning in meanings:
            prefix, colon, bare = meaning.name.partition(":")
            short = bare if colon else meaning.name
            if (not colon or prefix in (domain, "std")) and (short not in found or prefix == domain):
                found[short] = meaning
        for meaning in meanings:
            found.setdefault(meaning.name, meaning)
        return found


def options_of(directive: Directive, meaning: Meaning[DirectiveSpec]) -> Mapping[str, OptionSpec]:
    """Return the options of a directive where it stands. MyST has an `include` of its own."""
    is_myst = directive.dialect is Dialect.MYST or directive.option("parser")
    is_myst_include = directive.kind == "include" and is_myst
    return {**meaning.options, **INCLUDE_OPTIONS} if is_myst_include else meaning.options


def _candidates(name: str, domain: str) -> list[str]:
    _, colon, bare = name.partition(":")
    return [name, f"std:{bare}"] if colon else [f"{domain}:{name}", f"std:{name}", name]


def directives(project: Project) -> Registry[DirectiveSpec]:
    return project.derived(_directive_registry)


def roles(project: Project) -> Registry[RoleSpec]:
    return project.derived(_role_registry)


def _directive_registry(project: Project) -> Registry[DirectiveSpec]:
    installed = versions(project)
    bundled = {
        extension: installed.directives(specs)
        for extension, specs in (BUNDLED_DIRECTIVES | THIRD_PARTY_DIRECTIVES).items()
    }
    return Registry(
        project, installed.directives(DIRECTIVES), bundled, _added_directives, installed.lacks_directive
    )


def _role_registry(project: Project) -> Registry[RoleSpec]:
    installed = versions(project)
    return Registry(project, installed.roles(ROLES), BUNDLED_ROLES, _added_roles, installed.lacks_role)


def _added_directives(project: Project) -> dict[str, Addition]:
    loaded = project.extensions.loaded & THIRD_PARTY_DIRECTIVES.keys()
    return {
        # Another version of the extension may have other options than those that we describe.
        **{kind: _TOLERATED for name in loaded for kind in THIRD_PARTY_DIRECTIVES[name]},
        **_java(project, _JAVA_DIRECTIVES),
        **dict.fromkeys(_translations(project, "directives", DIRECTIVES), _TOLERATED),
        **dict(_registered_directives(project)),
    }


def _registered_directives(project: Project) -> Iterator[tuple[str, Addition]]:
    """Yield what extensions register. Where a setting gives the names that we cannot tell, those count."""
    for name, addition in project.extensions.directives.items():
        known = known_extension(addition.extension) if ANY in name else None
        setting = known.directives_setting if known else ""
        if setting and getattr(project.conf, setting).complete and setting not in project.extensions.changers:
            own = Addition(addition.extension, has_other_options=True)
            yield from ((each.lower(), own) for each in getattr(project.conf, setting).known)
        else:
            yield name, addition


def _added_roles(project: Project) -> dict[str, Addition]:
    extensions, prolog = project.extensions, project.conf.rst_prolog
    defined = ROLE_DIRECTIVE.findall(prolog.lower()) if isinstance(prolog, str) else []
    if isinstance(prolog, Unknown) or "include::" in prolog:
        defined.append(ANY)
    has_extlinks = extensions.may_load("sphinx.ext.extlinks")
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
        spellings = language.lower().replace("-", "_"), re.split("[-_]", language)[0]
        tags = [tag for tag in spellings if tag in tags][:1]
    modules = (importlib.import_module(f"{languages.__name__}.{tag}") for tag in tags)
    return [name for module in modules for name in getattr(module, table) if name not in english]
