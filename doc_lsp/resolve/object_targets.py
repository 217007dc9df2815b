"""Whether the index has a target for an object, under any of its names."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from doc_lsp.cancellation import checkpoint
from doc_lsp.index.target_index import target_index
from doc_lsp.library.public_objects import PublicName
from doc_lsp.library.queries import Dotted, Route
from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.project.markup_sources import has_stray_descriptions
from doc_lsp.project.project import Project
from doc_lsp.resolve import paths
from doc_lsp.targets import PYTHON, Basis, Doubt, Target, TargetOrigin

Described = Found[Target] | Missing[None] | Unknown


class ObjectTargets:
    """It holds for as long as the index does not change."""

    def __init__(self, project: Project) -> None:
        self._project, self._index = project, target_index(project)

    def find(self, names: Sequence[PublicName]) -> Described:
        """Return a target of the object that has these public names."""
        checkpoint()
        doubt = Unknown(names[0].doubt) if names[0].doubt else None
        for target, is_same in self._targets(names):
            if is_same and (target.certain or _is_asked_for(target)):
                return Found(target)
            other_name = Unknown(f"'{target.name}' may be another name for it")
            doubt = doubt or (self._why_uncertain() if is_same else other_name)
        standing = (each.unknown for each in self._doubts(names) if self._stands(each))
        return doubt or next(standing, Missing(None))

    def _why_uncertain(self) -> Unknown:
        extensions = self._project.extensions
        if not extensions.skips_members:
            return Unknown("only a build can tell whether a page shows it")
        remedy = "Install them, or choose the environment that builds the docs." if extensions.unread else ""
        return Unknown("extensions may skip members of a class or module", remedy=remedy)

    def _targets(self, names: Sequence[PublicName]) -> Iterator[tuple[Target, bool]]:
        """Yield the targets that may be the object, each with whether it surely is."""
        own = (target for name in names for target in self._index.find(PYTHON, ".".join(name.path))[:1])
        for target in (each for each in own if each.type != "py:module"):
            yield next(iter(self._index.find(PYTHON, target.alias_of)), target), True
        for last in sorted({name.path[-1] for name in names}):
            for target in (each for each in self._index.ending_in(last) if each.type != "py:module"):
                if (is_same := self._is_same(target.python_name, names[0])) is not False:
                    yield target, bool(is_same)

    def _is_same(self, path: Dotted, name: PublicName) -> bool | None:
        """Return whether a full name stands for an object, or None if only an import could tell."""
        library = self._project.library
        outcome = library.find_first((Route(path, 0, max(library.module_length(path[:-1]), 1)),), False)
        if isinstance(outcome, Unknown):
            return None
        identity = library.identity_of(outcome.value) if isinstance(outcome, Found) else None
        return identity is not None and identity.key == name.key

    def _doubts(self, names: Sequence[PublicName]) -> Iterator[Doubt]:
        for name in names:
            yield from self._index.why_unknown(PYTHON, ".".join(name.path))
        for last in sorted({name.path[-1] for name in names}):
            for doubt in self._doubts_by_ending.get(last, ()):
                if self._is_same(tuple(doubt.prefix.split(".")), names[0]) is not False:
                    yield doubt
        yield from (doubt for doubt in paths.gaps(self._project) if doubt.namespace == PYTHON)

    @cached_property
    def _doubts_by_ending(self) -> dict[str, list[Doubt]]:
        """Return the doubts about one name each, as an extension's own auto* directive raises them."""
        by_ending = defaultdict(list)
        for doubt in self._index.why_unknown(PYTHON, None):
            by_ending[doubt.prefix.rpartition(".")[2]].append(doubt)
        return by_ending

    def _stands(self, doubt: Doubt) -> bool:
        """Return whether a doubt holds. Code that describes nothing can only copy what the repository has."""
        is_copied = doubt.is_about_text and doubt.basis is Basis.COMPUTED
        return not is_copied or has_stray_descriptions(self._project)


def _is_asked_for(target: Target) -> bool:
    """Return whether a directive or a table names it, so that only its type can be in doubt."""
    return target.origin is TargetOrigin.AUTODOC or f"/{target.document}".endswith(f"/{target.name}")
