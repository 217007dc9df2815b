"""Which dead references conf.py wants to hear of."""

import re

from doc_lsp.project.harvest.extensions import influence
from doc_lsp.project.project import Project
from doc_lsp.project.xrefs import Xref

_WARNING_TYPES = {
    "toctree": ("toc.not_readable", "toc.excluded"),
    "glob": ("toc.empty_glob",),
    "image": ("image.not_readable",),
    "figure": ("image.not_readable",),
    "download": ("download.not_readable",),
    "include": ("docutils",),
    "literalinclude": ("docutils",),
}


def is_suppressed(project: Project, *types: str) -> bool:
    """Whether `suppress_warnings` names one of Sphinx's types of warning."""
    families = {type.partition(".")[0] for type in types}
    return not {*types, *families, *(f"{name}.*" for name in families)}.isdisjoint(project.conf.suppressed)


class Nitpick:
    def __init__(self, project: Project) -> None:
        self._project = project
        exact, patterns = (
            project.conf.value(name, []) for name in ("nitpick_ignore", "nitpick_ignore_regex")
        )
        self._exact, self._patterns = set(_pairs(exact)), _pairs(patterns)
        self._is_known = all(isinstance(v, list) and len(v) == len(_pairs(v)) for v in (exact, patterns))
        self._is_set = project.conf.value("nitpicky", False)

    @property
    def is_on(self) -> bool:
        """False too where we cannot tell which references are excused."""
        return self._is_set in (True, 1) and self._is_known

    def excuses(self, xref: Xref) -> bool:
        role = xref.role.rpartition(":")[2]
        if is_suppressed(self._project, *_WARNING_TYPES.get(role, (f"ref.{role}",))):
            return True
        # The lists count only under `nitpicky`, but whoever wrote them wants no such notes either.
        if role in _WARNING_TYPES or not (self._is_set or xref.is_python):
            return False
        if not (self._is_known or xref.is_python):
            return True
        if self._is_set and "nitpick_ignore" in influence(self._project).changers:
            return True
        target = xref.name.lower() if role in ("ref", "numref") else xref.name
        types = (xref.role,) if xref.is_python else (xref.role, role)
        return any((type, target) in self._exact or self._matches(type, target) for type in types)

    def _matches(self, type: str, target: str) -> bool:
        try:
            return any(
                re.fullmatch(kind, type) and re.fullmatch(name, target) for kind, name in self._patterns
            )
        except re.error:
            return False


def _pairs(value: object) -> list[tuple[str, str]]:
    items = value if isinstance(value, list) else []
    pairs = (item for item in items if isinstance(item, list) and len(item) == 2)
    return [(kind, name) for kind, name in pairs if isinstance(kind, str) and isinstance(name, str)]
