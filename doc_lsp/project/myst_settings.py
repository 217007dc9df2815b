"""A project's `myst_*` settings, and its version of myst-parser."""

from typing import Any

from doc_lsp.config.conf import SETTINGS, PartlyKnown
from doc_lsp.outcomes import Unknown
from doc_lsp.project.project import Project
from doc_lsp.project.versions import installed_version
from doc_lsp.syntax.myst_settings import MystSettings

_PREFIX = "myst_"
_LATEST = (5, 2)


def myst_settings(project: Project) -> MystSettings:
    return project.derived(_read)


def myst_version(project: Project) -> tuple[int, int]:
    """Return the installed version, or else the latest that we know, which finds the most targets."""
    return project.derived(_version)


def finds_ids(project: Project) -> bool:
    """Return whether a link finds labels in another page, and any id in its own."""
    return myst_version(project) >= (5, 2)


def _version(project: Project) -> tuple[int, int]:
    return installed_version(project, "myst_parser") or _LATEST


def _read(project: Project) -> MystSettings:
    conf, values, unknown = project.conf, dict[str, Any](), set[str]()
    for setting in (field.name for field in SETTINGS if field.name.startswith(_PREFIX)):
        name, value = setting.removeprefix(_PREFIX), getattr(conf, setting)
        is_partial = isinstance(value, PartlyKnown) and not value.complete
        # Of another parser's Markdown we index all that MyST could make.
        if (
            isinstance(value, Unknown)
            or is_partial
            or not conf.myst_suffixes
            or setting in project.extensions.changers
        ):
            unknown.add(name)
        if not isinstance(value, Unknown):
            values[name] = value.known if isinstance(value, PartlyKnown) else value
    values["enable_extensions"] = frozenset(values["enable_extensions"])
    if not all(len(mark) == 1 for mark in values["sub_delimiters"] or [""]):
        del values["sub_delimiters"]
    return MystSettings(
        **values, unknown=frozenset(unknown), has_code_cells="myst_nb" in conf.extensions.known
    )
