"""The two ways to write Sphinx's markup, and how each spells the same thing."""

from enum import Enum, auto

MARKDOWN_SUFFIXES = (".md", ".markdown", ".myst")
NOTEBOOK_SUFFIX = ".ipynb"
EVAL_RST = "eval-rst"


class Dialect(Enum):
    RST = auto()
    MYST = auto()

    def role(self, name: str, content: str) -> str:
        return f"{{{name}}}`{content}`" if self is Dialect.MYST else f":{name}:`{content}`"

    def directive(self, name: str, argument: str) -> str:
        """Return a directive's first line."""
        return (f"```{{{name}}} {argument}" if self is Dialect.MYST else f".. {name}:: {argument}").rstrip()

    @property
    def content_indent(self) -> str:
        """Return how far a directive's options and content usually stand from its first line."""
        return "" if self is Dialect.MYST else " " * 3
