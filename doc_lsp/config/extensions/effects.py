"""What conf.py and its extensions may do in a build, judged from their code or from what we know of them."""

import ast
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from doc_lsp.config.conf import Config
from doc_lsp.config.extensions.bindings import Bound, ExtensionModule, ScopedNode
from doc_lsp.config.extensions.code import ExtensionCode
from doc_lsp.config.extensions.handlers.docstrings import (
    DOCSTRING_EVENT,
    DocstringHandlerCode,
    UnreadConverter,
)
from doc_lsp.config.extensions.handlers.links import LINK_EVENTS, LinkHandlerCode, UnfollowedResolver
from doc_lsp.config.extensions.handlers.source import SOURCE_EVENTS, SourceHandlerCode
from doc_lsp.config.extensions.known import note_known
from doc_lsp.config.extensions.made_targets import included_targets, made_targets, reading, words_of
from doc_lsp.config.extensions.patches import patched_titles
from doc_lsp.config.extensions.reach import reach
from doc_lsp.config.extensions.records import CONF, NAPOLEON, NUMPYDOC, Addition, Extensions, Reading
from doc_lsp.config.extensions.written_files import (
    BUILD_FILES,
    writes_api_pages,
    written_by_code,
    written_by_commands,
)
from doc_lsp.known_extensions import keeps_docstrings, known_extension
from doc_lsp.python.finder import Finder
from doc_lsp.symbols import Location
from doc_lsp.syntax.specs.roles import ROLES
from doc_lsp.targets import (
    ANY,
    DOCUMENT,
    FILE,
    LABEL,
    OTHER,
    PYTHON,
    SUBSTITUTION,
    Basis,
    Doubt,
    doubt_all,
)
from doc_lsp.text import Offsets, Span

_ADDS_TEXT = re.compile(r"\brst_(?:pro|epi)log\b")
_CHANGES_OPTIONS = re.compile(r"\.option_spec\s*(?:\[[^\]\n]*\]\s*=|\|?=(?!=)|\.update|\.setdefault)")
_CHANGES_EXTLINKS = re.compile(r"""config(?:\.extlinks|\[["']extlinks["']\])\s*(?:\[.*\]\s*=|\|?=|\.[us])""")
_SKIPS_MEMBERS = re.compile(r"auto(?:doc|api)-skip-member|add_autodocumenter")
_SUBSTITUTES = re.compile(r"config\W+rst_(?:pro|epi)log")
# The settings on which a link's fate depends, as code changes them or names them in a table of defaults.
_SETTING = r"(intersphinx_mapping|nitpick_ignore|autodoc_default_options|templates_path|numpydoc)(?:_\w+)?"
_CHANGES_SETTING = re.compile(
    rf"""config(?:\.|\[["']){_SETTING}(?:["']\])?\s*(?:\[.*\]\s*=|[|+]?=(?!=)|\.(?:upd|setd|app|ext|add|ins))"""
    rf"""|["']{_SETTING}["']:\s*[\[{{\w]|setattr\(.*["']{_SETTING}"""
)
_LINKING_ROLES = {"ref", "numref", "doc", "term", "any", *(name[3:] for name in ROLES if name[:3] == "py:")}
_RESOLVES = {"ReferencesResolver", "intersphinx_inventory", "intersphinx_named_inventory", "main_inventory"}
_LATE_EVENTS = ("build-finished", "html-page-context", "html-collect-pages", "doctree-resolved")


@dataclass(slots=True)
class ExtensionParts:
    """The code of conf.py or of one extension, and the parts of it that it hands to Sphinx."""

    files: list[Path] = field(default_factory=list)
    modules: list[ExtensionModule] = field(default_factory=list)
    """Those of the files that register something."""
    markup: list[tuple[str, Bound]] = field(default_factory=list)
    """Its directives and roles."""
    handlers: list[tuple[str, Bound]] = field(default_factory=list)
    """Each with its event, which is empty for a transform."""
    domains: list[str] = field(default_factory=list)
    suffixes: list[str] = field(default_factory=list)


def without_conf() -> Extensions:
    doubts = doubt_all("there is no conf.py to tell which pages belong together")
    remedy = "Name its folder in the 'conf-dir' setting."
    doubts = [replace(doubt, remedy=remedy) for doubt in doubts if doubt.namespace != PYTHON]
    return Extensions(unread={CONF}, doubts=doubts, adds_options=True, rewrites_source=True)


@dataclass
class Effects:
    """This adds the effects of one extension after the other to `found`."""

    found: Extensions
    code: ExtensionCode
    finder: Finder
    conf: Config
    no_targets: Collection[str]

    def note(self, name: str, parts: ExtensionParts) -> None:
        found, disk = self.found, self.finder.disk
        text = re.sub(r"(?m)^\s*#.*", "", "\n".join(map(disk.read_text, parts.files)))
        found.files += parts.files
        known = known_extension(name)
        found.custom_files += () if known else parts.files
        found.adds_options |= bool(_CHANGES_OPTIONS.search(text)) and not (known and known.keeps_options)
        found.adds_text |= name != CONF and bool(_ADDS_TEXT.search(text))
        found.roles |= {ANY: Addition(name)} if _CHANGES_EXTLINKS.search(text) else {}
        if any(name == other or name.startswith(f"{other}.") for other in self.no_targets):
            return
        if known:
            note_known(found, disk, self.conf, name, known)
        elif name == "sphinx.ext.autosectionlabel" and name not in self.conf.extensions.known:
            found.doubts += self._of(name, [Doubt(LABEL, f"{_who(name)} may make it", basis=Basis.COMPUTED)])
        elif parts.files:
            self._note_text(name, text)
            self._note_code(name, parts)
        if name in found.unread and not known:
            self._note_unread(name)
        elif name == CONF and not self.conf.knows_suffixes:
            doubts = doubt_all("conf.py computes which suffixes its documents have")
            found.doubts += self._of(name, doubts)

    def note_build_files(self, folders: Iterable[Path]) -> None:
        """Add what a Makefile or the like generates before Sphinx runs."""
        for path in (folder / name for folder in folders for name in BUILD_FILES):
            if endings := written_by_commands(text := self.finder.disk.read_text(path)):
                self.found.files.append(path)
                self.found.custom_files.append(path)
                self.found.api_folders += endings if "apidoc" in text else ()
                doubts = (Doubt.matching(FILE, f"{path.name} may write it", ending) for ending in endings)
                remedy = "Run that step before the check."
                self.found.written += (replace(d, remedy=remedy, place=Location(path)) for d in doubts)

    def _note_unread(self, name: str) -> None:
        is_absent = name != CONF and self.finder.find(name) is None
        reason = f"{_who(name)} {'is not installed' if is_absent else 'cannot be read in full'}"
        doubts = self._of(name, [*doubt_all(reason, Basis.UNREAD), Doubt(FILE, reason, basis=Basis.UNREAD)])
        if is_absent:
            remedy = "Install it, choose the environment that builds the docs, or list it in 'no-targets'."
            doubts = [replace(doubt, remedy=remedy) for doubt in doubts]
        self.found.doubts += doubts
        self.found.skips_members = self.found.rewrites_source = True
        if not keeps_docstrings(name):
            cause = doubts[0] if is_absent else self._docstring_cause(name, reason)
            converts_sections = self.found.loaded.isdisjoint((NAPOLEON, NUMPYDOC))
            self.found.docstring_handlers.append(UnreadConverter(name, converts_sections, cause))

    def _note_text(self, name: str, text: str) -> None:
        found, who, doubts = self.found, _who(name), []
        found.skips_members |= bool(_SKIPS_MEMBERS.search(text))
        changed = {"".join(groups) for groups in _CHANGES_SETTING.findall(text)}
        found.changers |= dict.fromkeys(changed, who)
        if "autodoc_default_options" in changed:
            doubts.append(Doubt(PYTHON, f"{who} changes autodoc_default_options", if_exists=True))
        if _SUBSTITUTES.search(text):
            doubts.append(Doubt(SUBSTITUTION, f"{who} may define it", basis=Basis.COMPUTED))
        if re.search(r"add_domain|add_(?:object|crossref)_type|add_directive_to_domain", text):
            doubts.append(Doubt(OTHER, f"{who} describes objects of its own", basis=Basis.COMPUTED))
        found.doubts += self._of(name, doubts)

    def _note_code(self, name: str, parts: ExtensionParts) -> None:
        """Tell the code that only runs for some pages, or too late to matter, from all the rest."""
        apart = [bound for key, bound in parts.markup if ANY not in key]
        apart += (bound for event, bound in parts.handlers if event in (*SOURCE_EVENTS, *_LATE_EVENTS))
        reached = {bound: reach(self.code, [bound]) for bound in apart}
        inside = {site.node for sites in reached.values() for site in sites}
        handed = {bound.node for bound in apart if isinstance(bound, ScopedNode)}
        modules = [module for module in parts.modules if not known_extension(module.spec.name)]
        self.found.patched_sections.update(*(patched_titles(self.code, module) for module in modules))
        rest = reach(self.code, (root for module in modules for root in _roots(module, inside)), handed)
        self.found.doubts += self._of(name, made_targets(self.code, rest, _who(name)))
        self._note_written(name, rest)
        self.found.api_folders += written_by_code(self.code, rest) if writes_api_pages(rest) else ()
        for key, bound in parts.markup:
            self._note_markup(name, key, reached.get(bound, []))
        for event, bound in parts.handlers:
            self._note_handler(name, event, bound, reached)
        words = words_of(rest)
        if {"py", "std", ANY}.intersection(parts.domains) or words & _RESOLVES:
            self._note_resolver(name)
        if "add_source_parser" in words and not parts.suffixes:
            self.found.doubts += self._of(name, doubt_all(f"{_who(name)} parses the pages", Basis.COMPUTED))
        [cause] = self._of(name, [Doubt(DOCUMENT, f"only {_who(name)} can read the page")])
        self.found.suffixes |= dict.fromkeys(parts.suffixes, cause)

    def _note_markup(self, name: str, key: str, sites: list[ScopedNode]) -> None:
        domain, _, bare = key.rpartition(":")
        # A domain's role comes before one of the same name that has no domain.
        if key in self.found.roles and (key == "any" or (domain in ("py", "std") and bare in _LINKING_ROLES)):
            self._note_resolver(name)
        doubts = [*made_targets(self.code, sites, _who(name)), *included_targets(sites, _who(name))]
        if doubts:
            self.found.made_by.setdefault(bare, []).extend(self._of(name, doubts))
        if key in self.found.directives:
            self.found.readings[bare] = min(reading(sites), self.found.readings.get(bare, Reading.PARSED))
        self._note_written(name, sites)

    def _note_handler(
        self, name: str, event: str, bound: Bound, reached: dict[Bound, list[ScopedNode]]
    ) -> None:
        who = _who(name)
        if event in SOURCE_EVENTS:
            sites = reached[bound]
            doubts = self._of(
                name, [*made_targets(self.code, sites, who), *included_targets(sites, who, True)]
            )
            [cause] = self._of(name, [Doubt(ANY, f"{who} rewrites the page")], bound)
            self.found.source_handlers.append(SourceHandlerCode(self.code, bound, event, cause, doubts))
            self.found.rewrites_source = True
            self._note_written(name, sites)
        elif event == DOCSTRING_EVENT and not keeps_docstrings(name):
            cause = self._docstring_cause(name, f"a handler in {who} may rewrite them", bound)
            self.found.docstring_handlers.append(DocstringHandlerCode(self.code, bound, cause))
        elif event.endswith("missing-reference") or (
            event in ("", *LINK_EVENTS) and "pending_xref" in words_of(reach(self.code, [bound]))
        ):
            [cause] = self._of(name, [Doubt(ANY, f"a handler in {who} may resolve it")], bound)
            self.found.link_handlers.append(LinkHandlerCode(self.code, bound, event, cause))

    def _docstring_cause(self, name: str, reason: str, code: Bound = None) -> Doubt:
        [cause] = self._of(name, [Doubt(ANY, reason)], code)
        remedy = f"If it mends no markup and makes no targets, list '{name}' in the 'no-targets' setting."
        return replace(cause, remedy=remedy)

    def _note_resolver(self, name: str) -> None:
        [cause] = self._of(name, [Doubt(ANY, f"{_who(name)} changes how links are resolved")])
        self.found.link_handlers.append(UnfollowedResolver(cause))

    def _note_written(self, name: str, sites: list[ScopedNode]) -> None:
        reason, endings = f"{_who(name)} may write it", written_by_code(self.code, sites)
        self.found.written += self._of(name, [Doubt.matching(FILE, reason, ending) for ending in endings])

    def _of(self, name: str, doubts: list[Doubt], code: Bound = None) -> list[Doubt]:
        """Return the doubts with their remedy, and with the place of the code or of the extension's name."""
        if not doubts:
            return []
        remedy = f"If it makes no targets, list '{name}' in the 'no-targets' setting."
        place = self._place_of(code) or self._mention_of(name)
        return [replace(doubt, remedy=remedy, place=place) for doubt in doubts]

    def _place_of(self, code: Bound) -> Location | None:
        match self.code.referents(code):
            case [ScopedNode(ast.FunctionDef(name) | ast.ClassDef(name) as node, block)]:
                return block.module.file.location(node, name)
        return None

    def _mention_of(self, name: str) -> Location | None:
        if (path := self.conf.path) is None:
            return None
        text = self.finder.disk.read_text(path)
        mention = re.search(rf"""(?<=["']){re.escape(name)}(?=["'])""", text)
        return (
            Location(path, Span(*map(Offsets(text).position, mention.span()))) if mention else Location(path)
        )


def _who(name: str) -> str:
    return name if name == CONF else f"the extension '{name}'"


def _roots(module: ExtensionModule, inside: set[ast.AST]) -> Iterable[ScopedNode]:
    """Yield a module's statements, but for those that define something which is `inside`."""
    for node in module.file.tree.body:
        defined = node.value if isinstance(node, ast.Assign | ast.AnnAssign) else node
        is_guard = isinstance(node, ast.If) and "__main__" in ast.unparse(node.test)
        if defined not in inside and not is_guard:
            yield ScopedNode(node, module.top)
