"""Which versions of Sphinx and docutils have each directive, option, role and message, back to Sphinx 5."""

from collections.abc import Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from typing import NamedTuple

from doc_lsp.syntax.specs.types import DirectiveSpec, RoleSpec

Version = tuple[int, ...]


class Need(NamedTuple):
    """The versions of a package from `since` on, less those from `dropped` up to `restored`."""

    package: str
    since: Version = ()
    dropped: Version = (99,)
    restored: Version = (99,)


def _since(*version: int) -> Need:
    return Need("Sphinx" if version[0] else "docutils", version)


_DIRECTIVES = {
    "autonewtypedata": Need("Sphinx", dropped=(6, 1)),
    "autonewvarattribute": Need("Sphinx", dropped=(6, 1)),
    "versionremoved": _since(7, 3),
    **dict.fromkeys(("py:type", "std:confval"), _since(7, 4)),
    "autotype": _since(9, 0),
    **{f"version-{what}": _since(9, 0) for what in ("added", "changed", "deprecated", "removed")},
}
_ROLES = {
    **dict.fromkeys(("py:type", "std:confval"), _since(7, 4)),
    **dict.fromkeys(("cve", "cwe"), _since(8, 1)),
    "py:deco": _since(8, 2),
}
# For each option, the first pattern that fits the directive counts.
_OPTIONS = {
    "nocontentsentry": {"*": _since(5, 2)},
    "noindexentry": dict.fromkeys(("describe", "object", "rst:*", "std:*"), _since(5, 2)),
    "property": {"py:*": Need("Sphinx", dropped=(6, 0))},
    "single-line-parameter-list": {"*": _since(7, 1)},
    "single-line-type-parameter-list": {"*": _since(7, 1)},
    **{name: {"*": _since(7, 2)} for name in ("no-index", "no-contents-entry", "no-typesetting")},
    "no-index-entry": {"auto*": _since(8, 2), "*:module": _since(8, 2), "*": _since(7, 2)},
    "heading-level": {"rubric": _since(7, 4)},
    "class": {"toctree": _since(7, 4), "autosummary": _since(8, 2)},
    **{name: {"*": _since(8, 2)} for name in ("abstract", "collapsible", "include-subclasses", "no-wrap")},
    "signatures": {"autosummary": _since(8, 2)},
    "no-value": {"automodule": Need("Sphinx", dropped=(9, 0), restored=(9, 1))},
    "loading": {"*": _since(0, 21)},
    "figname": {"*": _since(0, 22)},
    "name": {"target-notes": Need("docutils", dropped=(0, 22))},
}
_MESSAGES = {
    **dict.fromkeys(("Footnote content expected.", "Citation content expected."), _since(0, 22)),
}


class Versions(NamedTuple):
    """What a project has installed. A version is empty if the package is absent, and may then be any."""

    sphinx: Version = ()
    docutils: Version = ()

    def directives(self, specs: Mapping[str, DirectiveSpec]) -> dict[str, DirectiveSpec]:
        """Return the directives that there are, each with the options that it has."""
        return {name: self._narrowed(name, s) for name, s in specs.items() if not self.lacks_directive(name)}

    def roles(self, specs: Mapping[str, RoleSpec]) -> dict[str, RoleSpec]:
        return {name: spec for name, spec in specs.items() if not self.lacks_role(name)}

    def lacks_directive(self, name: str) -> str:
        """Return the sentence that says why, if the directive is one of other versions only."""
        return self._shortfall(_DIRECTIVES.get(name))

    def lacks_role(self, name: str) -> str:
        return self._shortfall(_ROLES.get(name))

    def lacks_option(self, directive: str, name: str) -> str:
        needs = _OPTIONS.get(name, {}).items()
        return self._shortfall(next((need for each, need in needs if fnmatchcase(directive, each)), None))

    def warns_of(self, message: str) -> bool:
        """Return whether docutils certainly gives a message that some version of it gives."""
        need = _MESSAGES.get(message)
        return need is None or (bool(self.docutils) and not self._shortfall(need))

    def _narrowed(self, directive: str, spec: DirectiveSpec) -> DirectiveSpec:
        lacking = {name for name in _OPTIONS.keys() & spec.options if self.lacks_option(directive, name)}
        if not lacking:
            return spec
        # An older spelling stands in for one that does not exist yet.
        successors = {name.replace("-", ""): spec.options[name] for name in lacking}
        options = {name: successors.get(name, o) for name, o in spec.options.items() if name not in lacking}
        return replace(spec, options=options)

    def _shortfall(self, need: Need | None) -> str:
        found = need and (self.sphinx if need.package == "Sphinx" else self.docutils)
        if not (need and found):
            return ""
        if found < need.since:
            return f"It needs {need.package} {_dotted(need.since)}, and the environment has {_dotted(found)}."
        return (
            f"{need.package} {_dotted(need.dropped)} dropped it."
            if need.dropped <= found < need.restored
            else ""
        )


def _dotted(version: Version) -> str:
    return ".".join(map(str, version))
