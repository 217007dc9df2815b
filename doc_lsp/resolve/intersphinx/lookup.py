"""Links into other projects' documentation, resolved as intersphinx resolves them."""

from collections.abc import Iterable, Iterator

from doc_lsp.outcomes import Unknown
from doc_lsp.project.project import Project
from doc_lsp.resolve.intersphinx.mapping import Site, find_sites
from doc_lsp.targets import ANY, Target, TargetOrigin, fits

_METHODS = ("method", "classmethod", "staticmethod")
_CLASSES = ("class", "exception")
# Unlike links within a project, these are always checked for their type.
_TYPES = {
    "py:func": ("function",),
    "py:data": ("data",),
    "py:class": (*_CLASSES, "type"),
    "py:exc": _CLASSES,
    "py:meth": _METHODS,
    "py:attr": ("attribute", "property", "method"),
    "py:type": ("type",),
    "py:mod": ("module",),
    "py:obj": ("function", "data", *_CLASSES, *_METHODS, "attribute", "property", "type", "module"),
    "py:const": (),
    "py:deco": (),
    "std:ref": ("label",),
    "std:keyword": ("label",),
    "std:numref": (),
    "std:term": ("term",),
    "std:doc": ("doc",),
    "std:token": ("token",),
    "std:confval": ("confval",),
    "std:envvar": ("envvar",),
    "std:option": ("cmdoption", "option"),
}

LIST_INVENTORIES = "List its 'inventories' in the settings."
_COMPUTED = Unknown("conf.py computes intersphinx_mapping", remedy=LIST_INVENTORIES)

Tree = dict[str, dict[str, bool]]
"""For each dotted name, the components that can follow it, each with whether it makes a target."""


class Inventories:
    """A project's inventories. `external` is None for a plain role, empty for `:external:`, or a name."""

    def __init__(self, project: Project) -> None:
        conf = project.conf
        self.sites, self.complete = find_sites(project.disk, project.folder, conf, project.settings)
        if project.settings.inventories is None and not project.extensions.may_load("sphinx.ext.intersphinx"):
            self.sites, self.complete = [], True
        self._disabled = conf.intersphinx_disabled_reftypes.known
        self._trees: dict[tuple[str, str | None], Tree] = {}

    @property
    def site_names(self) -> list[str]:
        return [site.entry.name for site in self.sites]

    def lacks(self, name: str) -> bool:
        return self.complete and not self._named(name)

    def look_up(
        self, role: str, target: str, qualified: str = "", external: str | None = None
    ) -> Target | Unknown | None:
        """Find a target. `qualified` is the same with the current module and class before it."""
        direct = self._search(role, (target, qualified), external)
        name, colon, rest = target.partition(":")
        if isinstance(direct, Target) or external is not None or not (name and colon):
            return direct
        return self._search(role, (rest, qualified.replace(target, rest)), name) or direct

    def matching(self, site_pattern: str, type_pattern: str, pattern: str) -> list[Target] | Unknown:
        """Return what fits a Markdown link, whose parts may hold `*`. No type is disabled for those."""
        sites, found = [site for site in self.sites if fits(site.entry.name, site_pattern)], list[Target]()
        for site in sites:
            for type, table in site.inventory.tables.items() if site.inventory else ():
                if fits(type, type_pattern):
                    names = [name for name in table if fits(name, pattern)] if ANY in pattern else [pattern]
                    found += filter(None, (_target(site, type, name) for name in names if name in table))
        if absent := next((site for site in sites if site.problem), None):
            return found or absent.unknown
        is_sure = self.complete or (bool(sites) and ANY not in site_pattern)
        return found if found or is_sure else _COMPUTED

    def names(self, role: str, external: str | None = None) -> Iterator[str]:
        return (name for _, name in self.typed_names(role, external))

    def typed_names(self, role: str, external: str | None = None) -> Iterator[tuple[str, str]]:
        """Yield the type and name of all that a role can link to."""
        for site in self._reachable(role, external):
            tables = site.inventory.tables if site.inventory else {}
            for type in self._types(role, tables, external):
                yield from ((type, name) for name in tables.get(type, ()))

    @property
    def are_read(self) -> bool:
        return self.complete and not any(site.problem for site in self.sites)

    def ending_in(self, last: str) -> list[str]:
        """Return the full names of other projects' Python objects that end in this component."""
        owners = (owner for owner, members in self.python_tree("py:obj", "").items() if last in members)
        return [f"{owner}.{last}" if owner else last for owner in owners]

    def publishes(self, package: str) -> bool:
        """Return whether an inventory is named after a package, or lists something in it."""
        return package in self.site_names or package in self.python_tree("py:obj", "")

    def python_tree(self, role: str, external: str | None = None) -> Tree:
        if (role, external) not in self._trees:
            tree: Tree = {}
            for type, name in self.typed_names(role, external):
                is_target = True
                while name and type.startswith("py:"):
                    owner, _, last = name.rpartition(".")
                    is_known = owner in tree
                    members = tree.setdefault(owner, {})
                    members[last] = is_target or members.get(last, False)
                    name, is_target = "" if is_known else owner, False
            self._trees[role, external] = tree
        return self._trees[role, external]

    def _named(self, name: str | None) -> list[Site]:
        """Return the sites to search. Of two with a target, Sphinx takes the one whose name sorts last."""
        return [site for site in reversed(self.sites) if not name or site.entry.name == name]

    def _reachable(self, role: str, external: str | None) -> list[Site]:
        return self._named(external) if self._leads_outside(role, external) else []

    def _leads_outside(self, role: str, external: str | None) -> bool:
        return bool(self._types(role, [role], external))

    def _types(self, role: str, held: Iterable[str], external: str | None) -> list[str]:
        """Return a role's types. For another domain's or an extension's, they are those that are `held`."""
        domain = role.partition(":")[0]
        if role in _TYPES:
            types = [f"{domain}:{type}" for type in _TYPES[role]]
        else:
            types = [type for type in held if role == "any" or type.startswith(f"{domain}:")]
        return [type for type in types if external is not None or not self._is_disabled(type)]

    def _is_disabled(self, type: str) -> bool:
        return any(name in self._disabled for name in ("*", type, f"{type.partition(':')[0]}:*"))

    def _search(self, role: str, spellings: tuple[str, ...], external: str | None) -> Target | Unknown | None:
        sites = self._reachable(role, external)
        for spelling in filter(None, spellings):
            for site in sites:
                if published := self._published(site, role, spelling, external):
                    return published
        if absent := [site for site in reversed(sites) if site.problem]:
            # An inventory is usually named after its package.
            packages = {spelling.partition(".")[0] for spelling in spellings}
            site = next((site for site in absent if site.entry.name in packages), absent[0])
            return site.unknown
        if self.complete or (external and sites) or not self._leads_outside(role, external):
            return None
        return _COMPUTED

    def _published(self, site: Site, role: str, name: str, external: str | None) -> Target | None:
        types = self._types(role, site.inventory.tables, external) if site.inventory else []
        return next(filter(None, (_target(site, type, name) for type in types)), None)


def _target(site: Site, type: str, name: str) -> Target | None:
    if not (site.inventory and (listing := site.inventory.find(type, name))):
        return None
    url, project = site.url(listing.address), site.inventory.project or site.entry.name
    return Target(type, listing.name, project, None, listing.title, TargetOrigin.EXTERNAL, url=url)


def inventories(project: Project) -> Inventories:
    return project.derived(Inventories)
