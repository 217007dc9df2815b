"""The Sphinx settings that decide which pages are read and how their names resolve."""

import codecs
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path, PurePath
from typing import Any

from doc_lsp.disk import Disk
from doc_lsp.sources.conf_values import UNKNOWN, ConfValues

_ALWAYS_EXCLUDED = ("**/_sources", ".#*", "**/.#*", "*.lproj/**")
_SPHINX_SETTING = re.compile(
    r"^(?:(?:project|extensions|master_doc|root_doc|html_\w+) *[:+=]|from \S*(?:sphinx|conf)\S* import \*)",
    re.MULTILINE,
)


@dataclass(frozen=True, slots=True)
class Names:
    """The strings of a list that may also hold items we could not evaluate."""

    known: tuple[str, ...] = ()
    complete: bool = True

    def covers(self, module: str) -> bool:
        return any(module == name or module.startswith(f"{name}.") for name in self.known)


@dataclass(frozen=True, slots=True)
class SphinxConf:
    """The defaults describe a page that belongs to no Sphinx project."""

    path: Path | None = None
    path_before: tuple[Path, ...] = ()
    path_after: tuple[Path, ...] = ()
    path_complete: bool = True
    extensions: Names = Names()
    autodoc_mocks: Names = Names()
    autosummary_mocks: Names = Names()
    replaced_modules: Names = Names()
    """Those that conf.py puts into `sys.modules` itself, as projects did before autodoc had mocks."""
    default_options: Mapping[str, Any] | None = field(default_factory=dict)
    """None if unknown."""
    excluded: tuple[str, ...] = ()
    included: tuple[str, ...] = ("**",)
    templates: tuple[str, ...] = ()
    suppressed: tuple[str, ...] = ()
    suffixes: tuple[str, ...] = (".rst",)
    encoding: str = "utf-8"
    prolog: str | None = ""
    """None if unknown."""
    python_is_primary: bool = True
    prepares_imports: bool = False
    """Whether conf.py does something, such as `django.setup()`, that an import may depend on."""
    values: ConfValues | None = None

    def value(self, name: str, default: Any) -> Any:
        """Any setting. It can be or hold UNKNOWN, and tuples and sets come as lists."""
        return self.values.get(name, default) if self.values else default

    @property
    def root_doc(self) -> Any:
        """As `value` gives it."""
        return self.value("root_doc", self.value("master_doc", "index"))

    @property
    def problem(self) -> str | None:
        if not (self.values and self.values.unparsed):
            return None
        return (
            f"{self.values.unparsed} cannot be parsed in full, so what depends on its settings is not checked"
        )

    def excludes(self, page: Path) -> bool:
        return self._matches(page, self.excluded + self.templates, folders=True) or not self._matches(
            page, self.included, folders=False
        )

    def is_template(self, page: Path) -> bool:
        return "_templates" in page.parts or self._matches(page, self.templates, folders=True)

    def _matches(self, page: Path, patterns: tuple[str, ...], folders: bool) -> bool:
        root = self.path.parent if self.path else Path(page.anchor)
        if not page.is_relative_to(root):
            return False
        relative = page.relative_to(root)
        names = [relative, *relative.parents[:-1]] if folders else [relative]
        return any(glob_pattern(pattern).fullmatch(name.as_posix()) for pattern in patterns for name in names)


@cache
def glob_pattern(pattern: str) -> re.Pattern[str]:
    """Sphinx's globs: `*` stays within a folder, and `**` does not."""
    wildcards = {"**": ".*", "*": "[^/]*", "?": "[^/]"}

    def translate(token: re.Match[str]) -> str:
        if members := token["members"]:
            return ("[^/" if token["negated"] else "[") + re.escape(members).replace(r"\-", "-") + "]"
        return wildcards.get(token[0], re.escape(token[0]))

    try:
        tokens = r"\*\*|\[(?P<negated>!)?(?P<members>[^\]]+)\]|."
        return re.compile(re.sub(tokens, translate, pattern), re.DOTALL)
    except re.error:
        return re.compile(re.escape(pattern))


def find_conf(disk: Disk, folder: Path) -> Path | None:
    """The nearest `conf.py` at or above a folder, passing over a package's module of that name."""
    for parent in (folder, *folder.parents):
        path = parent / "conf.py"
        if disk.exists(path) and (
            not disk.exists(parent / "__init__.py") or _SPHINX_SETTING.search(disk.read_text(path))
        ):
            return path
        if disk.exists(parent / ".git/HEAD"):
            break
    return None


def read_conf(disk: Disk, path: Path, version: Callable[[], tuple[int, int] | None]) -> SphinxConf:
    """`version` gives that of the Python that would run it."""
    values = ConfValues(disk, path, version)
    setting = values.get

    def folders(entries: list[Any]) -> tuple[Path, ...]:
        return tuple(values.absolute(entry) for entry in entries if isinstance(entry, str | PurePath))

    entries = values.sys_path
    own = entries.index(Ellipsis) if Ellipsis in entries else len(entries)
    autodoc_mocks = setting("autodoc_mock_imports", [])
    options, prolog = setting("autodoc_default_options", {}), setting("rst_prolog", "") or ""
    return SphinxConf(
        path=path,
        path_before=folders(entries[:own]),
        path_after=folders(entries[own:]),
        path_complete=values.complete
        and all(isinstance(e, str | PurePath) or e is Ellipsis for e in entries),
        extensions=_names(setting("extensions", [])),
        autodoc_mocks=_names(autodoc_mocks),
        autosummary_mocks=_names(setting("autosummary_mock_imports", autodoc_mocks)),
        replaced_modules=_names(values.replaced_modules),
        default_options=options if isinstance(options, dict) and UNKNOWN not in options else None,
        excluded=_names(setting("exclude_patterns", [])).known + _ALWAYS_EXCLUDED,
        included=_names(setting("include_patterns", [])).known or ("**",),
        templates=tuple(PurePath(name).as_posix() for name in _names(setting("templates_path", [])).known),
        suppressed=_names(setting("suppress_warnings", [])).known,
        suffixes=_suffixes(setting("source_suffix", ".rst")),
        encoding=_encoding(setting("source_encoding", "utf-8")),
        prolog=prolog if isinstance(prolog, str) else None,
        python_is_primary=values.names.get("primary_domain", "py") == "py",
        prepares_imports=values.has_side_effects,
        values=values,
    )


def _names(value: Any) -> Names:
    items = value if isinstance(value, list) else [UNKNOWN]
    known = tuple(item for item in items if isinstance(item, str))
    return Names(known, len(known) == len(items))


def _suffixes(value: Any) -> tuple[str, ...]:
    if isinstance(value, dict):
        value = [suffix for suffix, parser in value.items() if parser in ("restructuredtext", None)]
    known = _names([value] if isinstance(value, str) else value).known
    # In a list, Markdown and notebook suffixes belong to the extensions that parse them.
    return tuple(suffix for suffix in known if suffix not in (".md", ".ipynb")) or (".rst",)


def _encoding(value: Any) -> str:
    try:
        b"a".decode(value, "ignore")
        return codecs.lookup(value).name.removesuffix("-sig")
    except (LookupError, TypeError, ValueError):
        return "utf-8"
