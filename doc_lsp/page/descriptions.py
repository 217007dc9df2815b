"""An object as autodoc describes it in one document."""

from dataclasses import dataclass
from pathlib import Path

from doc_lsp.library.autodoc_object import ObjectDocstring
from doc_lsp.library.queries import Dotted
from doc_lsp.page.context import Default, Scope

_NO_SCOPE = Scope()


@dataclass(frozen=True, slots=True)
class Description:
    path: Dotted
    """The name under which it is imported."""
    what: str
    """Its type, as autodoc tells it to extensions: `module`, `class`, `method`, `attribute` and so on."""
    scope: Scope
    """The module and class in which its docstring is read."""
    document: str | None = None
    """None for an object that no page is known to show."""
    certain: bool = True
    """False if only a build can tell whether the document shows it."""
    docstrings: tuple[ObjectDocstring, ...] = ()
    """A class can have a second one, from `__init__`."""
    defaults: tuple[Default, Default] | None = None
    """The default domain and role at the directive. None stands for those of conf.py."""
    indexed: bool = True
    is_final: bool = True
    """False if an extension may change its docstring in a way that we cannot follow."""
    source: Path | None = None
    """The file that defines it, and so holds its annotations."""
    outer: Scope = _NO_SCOPE
    """The module and class in which its signature is read."""
    has_signature: bool = False
    """Whether the directive gives it one."""
    shows_bases: bool = False
    written_name: Dotted = ()
    """Its name within `source`, if its annotations are printed without an import, as autoapi does."""

    @property
    def name(self) -> str:
        return ".".join(self.path)

    @property
    def files(self) -> set[Path]:
        """Return the Python files that its text comes from."""
        places = (docstring.place for docstring in self.docstrings)
        return {*(place.path for place in places if place), *filter(None, [self.source])}
