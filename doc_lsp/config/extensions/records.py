"""What conf.py and its extensions register and may do, as plain data."""

from dataclasses import dataclass, field

from doc_lsp.symbols import Location
from doc_lsp.targets import Doubt

CONF = "conf.py"
ANY = "*"
"""In a name, a part that we cannot tell."""


@dataclass(frozen=True, slots=True)
class Addition:
    """A directive or role that an extension adds, as far as its class or function describes it."""

    extension: str
    docstring: str = ""
    location: Location | None = None
    options: tuple[str, ...] = ()
    has_other_options: bool = True


@dataclass(slots=True)
class Extensions:
    """A name in `directives` or `roles` is in lower case, and may hold ANY."""

    loaded: set[str] = field(default_factory=set)
    unread: set[str] = field(default_factory=set)
    """The extensions that are not installed or cannot be read. Any of them may add anything."""
    directives: dict[str, Addition] = field(default_factory=dict)
    roles: dict[str, Addition] = field(default_factory=dict)
    lexers: set[str] = field(default_factory=set)
    """The languages that code adds to those of Pygments."""
    doubts: list[Doubt] = field(default_factory=list)
    adds_options: bool = False
    """Whether code may give further options to a directive that it does not register itself."""
    adds_text: bool = False
    """Whether an extension may add to `rst_prolog` or `rst_epilog`."""
    rewrites_source: bool = False
    """Whether code may change a page before docutils sees it, as Jinja does."""
    skips_members: bool = False
    """Whether code decides which members autodoc takes."""
    changers: dict[str, str] = field(default_factory=dict)
    """For each setting that code changes during the build, whose code that is."""
    writer: str = ""
    """What writes files during the build, if anything does."""
    written_names: set[str] = field(default_factory=set)
    """The words, with their dots, that such code holds. Any of them may name what it writes."""

    def may_load(self, name: str) -> bool:
        return name in self.loaded or bool(self.unread)
