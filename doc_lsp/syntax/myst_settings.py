"""The settings that decide what a MyST page means, from conf.py and the page's front matter."""

from collections.abc import Mapping
from dataclasses import dataclass, field

EXTENSIONS = frozenset(
    "alert amsmath attrs_block attrs_image attrs_inline colon_fence deflist dollarmath fieldlist "
    "gfm_autolink html_admonition html_image linkify replacements section_ref smartquotes strikethrough "
    "substitution tasklist".split()
)


@dataclass(frozen=True)
class MystSettings:
    """The fields have myst-parser's names and defaults."""

    enable_extensions: frozenset[str] = frozenset()
    disable_syntax: tuple[str, ...] = ()
    all_links_external: bool = False
    url_schemes: tuple[str, ...] = ("http", "https", "mailto", "ftp")
    ref_domains: tuple[str, ...] | None = None
    fence_as_directive: tuple[str, ...] = ()
    title_to_header: bool = False
    heading_anchors: int = 0
    heading_slug_func: str = ""
    substitutions: Mapping[str, str | None] = field(default_factory=dict)
    """None stands for a text that only a build can tell."""
    sub_delimiters: tuple[str, ...] = ("{", "}")
    commonmark_only: bool = False
    gfm_only: bool = False

    unknown: frozenset[str] = frozenset()
    """The settings that we can tell only in part, or not at all."""
    has_code_cells: bool = False
    """Whether myst-nb reads the page."""

    def may_enable(self, extension: str) -> bool:
        return extension in self.enable_extensions or "enable_extensions" in self.unknown

    @property
    def knows_syntax(self) -> bool:
        """Return whether we can tell that roles and directives are what they look like."""
        return self.unknown.isdisjoint(("disable_syntax", "commonmark_only", "gfm_only"))

    @property
    def is_plain_markdown(self) -> bool:
        """Return whether it has no roles, directives or labels, and its links are left as they are."""
        return self.commonmark_only or self.gfm_only


def substitution_text(value: object) -> str | None:
    return str(value) if isinstance(value, str | int | float) else None
