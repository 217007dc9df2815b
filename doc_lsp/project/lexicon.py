"""Looking up the name of a directive or role as Sphinx does."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Generic, TypeVar

from doc_lsp.project.project import Project
from doc_lsp.rst.catalogue.bundled import LOADS
from doc_lsp.rst.directives import AUTODOC
from doc_lsp.rst.specs import DirectiveSpec, OptionSpec, RoleSpec, Value
from doc_lsp.sources.extensions.records import ANY, Addition

Spec = TypeVar("Spec", bound=DirectiveSpec | RoleSpec, covariant=True)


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
        return dict.fromkeys(names, OptionSpec("", Value.OPTIONAL))


class Lexicon(Generic[Spec]):
    """Sphinx's own names are found without reading any extension."""

    def __init__(
        self,
        project: Project,
        builtin: Mapping[str, Spec],
        bundled: Mapping[str, Mapping[str, Spec]],
        read_additions: Callable[[Project], dict[str, Addition]],
    ) -> None:
        self._project = project
        self._builtin: Mapping[str, Spec] = builtin
        self._bundled: Mapping[str, Mapping[str, Spec]] = bundled
        self._read_additions = read_additions
        named = project.conf.extensions.known
        self._listed: Mapping[str, Spec] = self._specs(
            [*named, *(o for n in named for o in LOADS.get(n, ()))]
        )

    def _specs(self, extensions: Iterable[str]) -> dict[str, Spec]:
        added = (self._bundled.get(extension, {}) for extension in extensions)
        return {**self._builtin, **{name: spec for specs in added for name, spec in specs.items()}}

    @cached_property
    def _loaded(self) -> Mapping[str, Spec]:
        extensions = self._project.extensions
        return self._specs(self._bundled if extensions.unread else sorted(extensions.loaded))

    @cached_property
    def _additions(self) -> dict[str, Addition]:
        return self._read_additions(self._project)

    @cached_property
    def _patterns(self) -> list[str]:
        return [name for name in self._additions if ANY in name]

    def find(self, name: str, domain: str) -> Meaning[Spec] | None:
        """`domain` is the default one."""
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
        """Whether an extension registers its own under this name."""
        # A documenter whose name we cannot tell is most often one of autodoc's own, extended.
        names = [*_candidates(name, domain), *([f"auto{ANY}"] if name in AUTODOC else [])]
        return any(full in self._additions for full in names)

    def may_have(self, name: str, domain: str) -> bool:
        """Whether code that we cannot follow may add it."""
        return bool(self._project.extensions.unread) or any(
            fnmatchcase(full, pattern) for full in _candidates(name, domain) for pattern in self._patterns
        )

    def bundled_in(self, name: str) -> str | None:
        return next((extension for extension, specs in self._bundled.items() if name in specs), None)

    def spellings(self, domain: str) -> dict[str, Meaning[Spec]]:
        """Every name that may be written, those without a prefix first."""
        offered = (
            (name, added) for name, added in self._additions.items() if added.extension and ANY not in name
        )
        meanings: list[Meaning[Spec]] = [
            *(Meaning(name, spec) for name, spec in self._loaded.items()),
            *(Meaning(name, None, added) for name, added in offered),
        ]
        found: dict[str, Meaning[Spec]] = {}
        for meaning in meanings:
            prefix, colon, bare = meaning.name.partition(":")
            short = bare if colon else meaning.name
            if (not colon or prefix in (domain, "std")) and (short not in found or prefix == domain):
                found[short] = meaning
        for meaning in meanings:
            found.setdefault(meaning.name, meaning)
        return found


def _candidates(name: str, domain: str) -> list[str]:
    _, colon, bare = name.partition(":")
    return [name, f"std:{bare}"] if colon else [f"{domain}:{name}", f"std:{name}", name]
