"""Which dead references conf.py wants to hear of."""

import re

from doc_lsp.page.xrefs import INVENTORY, Xref
from doc_lsp.project.documents import split_suffix
from doc_lsp.project.project import Project
from doc_lsp.targets import ANY, Basis, Doubt

_WARNING_TYPES = {
    "toctree": ("toc.not_readable", "toc.excluded"),
    "glob": ("toc.empty_glob",),
    "image": ("image.not_readable",),
    "figure": ("image.not_readable",),
    "download": ("download.not_readable",),
    **dict.fromkeys(("include", "literalinclude", "csv-table", "raw", "graphviz"), ("docutils",)),
}


class Nitpick:
    def __init__(self, project: Project) -> None:
        self._project, conf = project, project.conf
        self._exact, self._patterns = set(conf.nitpick_ignore.known), conf.nitpick_ignore_regex.known
        self._is_known = conf.nitpick_ignore.complete and conf.nitpick_ignore_regex.complete
        nitpicky = conf.nitpicky if project.settings.nitpicky is None else project.settings.nitpicky
        self._may_be_on = nitpicky is not False
        self.is_on = nitpicky is True

    def excuses(self, xref: Xref) -> bool:
        role = xref.role.rpartition(":")[2]
        if xref.hyperlink and role not in _WARNING_TYPES:
            return self.excuses_hyperlink(xref, "missing")
        if self._project.conf.may_suppress(*_WARNING_TYPES.get(role, (f"ref.{role}",))):
            return True
        # The lists count only under `nitpicky`, but whoever wrote them wants no such notes either.
        if role in _WARNING_TYPES or not (self._may_be_on or xref.is_python):
            return False
        target = xref.name.lower() if role in ("ref", "numref") else xref.name
        types = (xref.role,) if xref.is_python else (xref.role, role)
        return any((type, target) in self._exact or self._matches(type, target) for type in types)

    def excuses_hyperlink(self, xref: Xref, fault: str) -> bool:
        """Return whether a Markdown link may be `missing` or `ambiguous`. The lists count in any build."""
        if self._project.conf.may_suppress(f"myst.{'iref' if xref.role == INVENTORY else 'xref'}_{fault}"):
            return True
        whole = xref.hyperlink.value if xref.hyperlink else ""
        # The message about an excluded page names its document.
        document = split_suffix(self._project, xref.name)[0].lstrip("./")
        targets = () if xref.role == INVENTORY else (xref.name, whole, document)
        return any(("myst", target) in self._exact or self._matches("myst", target) for target in targets)

    def doubt_about(self, xref: Xref) -> Doubt | None:
        """Return why we cannot tell whether the lists excuse a link."""
        are_heeded = self._may_be_on or xref.is_python or xref.hyperlink
        if xref.role.rpartition(":")[2] in _WARNING_TYPES or not are_heeded:
            return None
        if not self._is_known:
            # Such a list is where a project keeps the names that it knows to be gone.
            return Doubt(ANY, "conf.py computes nitpick_ignore", remedy="Write the list out.")
        who = self._project.extensions.changers.get("nitpick_ignore") if self._may_be_on else None
        return Doubt(ANY, f"{who} changes nitpick_ignore", basis=Basis.UNREAD) if who else None

    def _matches(self, type: str, target: str) -> bool:
        try:
            return any(
                re.fullmatch(kind, type) and re.fullmatch(name, target) for kind, name in self._patterns
            )
        except re.error:
            return False
