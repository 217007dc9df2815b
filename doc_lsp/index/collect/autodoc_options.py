"""The options of an auto* directive, merged with those of conf.py."""

from doc_lsp.library.member_filter import EVERY, Selection
from doc_lsp.outcomes import Unknown
from doc_lsp.project.project import Project
from doc_lsp.syntax.nodes import Directive
from doc_lsp.syntax.specs.autodoc import AUTODOC
from doc_lsp.syntax.specs.extensions import PYDANTIC


def _value(project: Project, directive: Directive, name: str) -> str | None:
    """Return an option's value. It is empty for an option without one, and None if it is not set."""
    option = directive.option(name)
    written = option.value if option else None
    defaults = project.conf.autodoc_default_options
    applies = name in AUTODOC[directive.kind].options and not directive.option(f"no-{name}")
    if isinstance(defaults, Unknown) or name not in defaults or not applies:
        return written and written.removeprefix("+")
    default = defaults[name]
    if not isinstance(default, str):
        # Only a list of names can be False. A flag is set by any value at all.
        return None if default is False and name in ("members", "inherited-members") else ""
    if written is None:
        return default
    return f"{default},{written[1:]}" if written.startswith("+") else written


def is_indexed(project: Project, directive: Directive) -> bool:
    return _value(project, directive, "no-index") is None and not directive.option("noindex")


def class_doc_from(project: Project, directive: Directive) -> str:
    """Return what the directive has in place of `autoclass_content`, if anything."""
    return _value(project, directive, "class-doc-from") or ""


def shows_bases(project: Project, directive: Directive) -> bool:
    return _value(project, directive, "show-inheritance") is not None


def read_selection(project: Project, directive: Directive) -> Selection | None:
    """Return which members a directive documents, or None if it documents none."""
    if "members" not in AUTODOC[directive.kind].options:
        return None

    def is_set(name: str) -> bool:
        return _value(project, directive, name) is not None

    def names(name: str, bare: frozenset[str] = EVERY) -> frozenset[str]:
        value = _value(project, directive, name)
        return bare if value == "" else frozenset((value or "").replace(",", " ").split())

    conf = project.conf
    if directive.kind in PYDANTIC:
        # Settings of autodoc-pydantic have the last word on each member.
        inherited = names("inherited-members", frozenset({"object"}))
        is_off = (_value(project, directive, "members") or "").lower() == "false"
        return Selection(EVERY, inherited=inherited, hooked=True) if inherited or not is_off else None
    if isinstance(conf.autodoc_default_options, Unknown):
        return Selection(EVERY, inherited=frozenset({"object"}), imported=True, hooked=True)
    special = names("special-members")
    if conf.autodoc_class_signature != "mixed":
        special |= {"__init__", "__new__"}
    selection = Selection(
        members=names("members"),
        private=names("private-members"),
        special=special,
        excluded=names("exclude-members", frozenset()),
        inherited=names("inherited-members", frozenset({"object"})),
        undocumented=is_set("undoc-members"),
        imported=is_set("imported-members"),
        ignores_all=is_set("ignore-module-all"),
        forced=_forced(project),
    )
    return selection if selection.wants_all or selection.listed else None


def _forced(project: Project) -> frozenset[str]:
    conf = project.conf
    if "sphinx.ext.napoleon" not in conf.extensions.known:
        return frozenset()
    groups = {
        "init": conf.napoleon_include_init_with_doc,
        "private": conf.napoleon_include_private_with_doc,
        "special": conf.napoleon_include_special_with_doc,
    }
    return frozenset(group for group, is_included in groups.items() if is_included is not False)
