"""Choosing the site beside which an undocumented object goes."""

from collections.abc import Iterator
from typing import NamedTuple

from doc_lsp.cancellation import checkpoint
from doc_lsp.edits.missing_names.sites import TargetSite, TargetSites
from doc_lsp.index.collect.autodoc_options import read_selection
from doc_lsp.library.public_objects import PublicName
from doc_lsp.library.queries import Dotted
from doc_lsp.outcomes import Found
from doc_lsp.resolve.coverage import Coverage, PublicObject
from doc_lsp.symbols import CLASS_KINDS
from doc_lsp.syntax.specs.autodoc import AUTODOC
from doc_lsp.workspace.workspace import Workspace


class ObjectPlacement(NamedTuple):
    public: PublicObject
    name: PublicName
    """The one of its names that fits the site."""
    site: TargetSite
    is_beside: bool
    """Whether the site names a sibling, and not a module or class around the object."""

    @property
    def is_excluded(self) -> bool:
        """Return whether the author has kept it out of the site's members."""
        directive, project = self.site.directive, self.site.page.project
        is_around = not self.is_beside and directive.kind in AUTODOC
        selection = read_selection(project, directive) if is_around else None
        return selection is not None and self.name.path[-1] in selection.excluded


class ObjectPlacer:
    def __init__(self, workspace: Workspace, coverage: Coverage) -> None:
        self.coverage, self.sites = coverage, TargetSites(workspace, coverage.project)

    def place(self, public: PublicObject) -> ObjectPlacement | None:
        """Return the best place for an object, or None if its module has no page that can be added to."""
        checkpoint()
        around = None
        for sibling in sorted(
            self.coverage.documented_siblings(public), key=lambda other: self._distance(public, other)
        ):
            path = documented_as(sibling)
            if (name := self._name_in(public, path[:-1])) and (site := self.sites.of(".".join(path))):
                if site.path == path:
                    return ObjectPlacement(public, name, site, is_beside=True)
                around = around or ObjectPlacement(public, name, site, is_beside=False)
        return around or next(self._in_owner(public), None)

    def _in_owner(self, public: PublicObject) -> Iterator[ObjectPlacement]:
        for path in [*map(documented_as, public.owners)] or [public.module]:
            if (name := self._name_in(public, path)) and (site := self.sites.of(".".join(path))):
                is_module = self.coverage.project.library.module_length(site.path) == len(site.path)
                if public.owners or is_module:
                    yield ObjectPlacement(public, name, site, is_beside=False)

    def _distance(self, public: PublicObject, other: PublicObject) -> tuple[object, ...]:
        """Prefer a sibling in the same file, of the same sort, and then the nearest."""
        is_apart, line = public.name.source != other.name.source, self.coverage.location
        gap = 0 if is_apart else line(public).span.start.line - line(other).span.start.line
        is_unlike = (public.name.kind in CLASS_KINDS) != (other.name.kind in CLASS_KINDS)
        return is_apart, is_unlike, public.name.kind != other.name.kind, gap < 0, abs(gap), other.dotted

    def _name_in(self, public: PublicObject, owner: Dotted) -> PublicName | None:
        """Return an object's name in a module or class, if it has one there."""
        library = self.coverage.project.library
        if name := next((name for name in public.names if name.path[:-1] == owner), None):
            return name
        # A module that only imports it would give it a name that nobody is meant to use.
        path, home = (*owner, public.name.path[-1]), self.coverage.project.finder.find(".".join(owner))
        is_at_home = public.name.is_member or (home and home.source == public.name.source)
        if is_at_home and (identity := library.identify(path)) and identity.key == public.name.key:
            length = len(path) - len(public.name.path) + public.name.module_length
            return public.name._replace(path=path, module_length=length)
        return None


def documented_as(public: PublicObject) -> Dotted:
    return public.outcome.value.python_name if isinstance(public.outcome, Found) else ()
