"""What conf.py and its extensions may add to the project's targets, judged without running them."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from doc_lsp.project.discovery import walk
from doc_lsp.project.documents import is_untracked
from doc_lsp.project.extensions import read_extensions
from doc_lsp.project.harvest.snippets import snippet_doubts
from doc_lsp.project.project import Project
from doc_lsp.sources.extensions.reader import CONF
from doc_lsp.sources.extensions.themes import theme_module
from doc_lsp.sources.sphinx_conf import Names
from doc_lsp.targets import DOCUMENT, FILE, LABEL, OTHER, PYTHON, SUBSTITUTION, Doubt, doubt_all

# Whatever targets these make stand in the pages, where we read them. They need not be installed.
_PLAIN = frozenset(
    """IPython alabaster autodocsumm furo jupyter_sphinx jupyterlite_sphinx m2r m2r2 matplotlib myst_nb
    myst_parser nb2plots nbsphinx_link notfound numpydoc pydata_sphinx_theme recommonmark
    sphinx_autodoc_typehints sphinx_autosummary_accessors sphinx_book_theme sphinx_copybutton sphinx_design
    sphinx_favicon sphinx_inline_tabs sphinx_issues sphinx_llm sphinx_panels sphinx_remove_toctrees
    sphinx_reredirects sphinx_rtd_theme sphinx_sitemap sphinx_tabs sphinx_togglebutton sphinxcontrib.bibtex
    sphinxcontrib.jquery sphinxcontrib.log_cabinet sphinxcontrib.mermaid sphinxcontrib.spelling
    sphinxext.opengraph sphinxext.rediraffe texext""".split()
)
# The namespaces in which these make targets, each with what the names start with.
_LIMITED: dict[str, list[tuple[str, str]]] = {
    "breathe": [(OTHER, ""), (LABEL, "")],
    "nbsphinx": [(LABEL, "/")],
    "pallets_sphinx_themes": [],
}
_MAKES_TARGETS = re.compile(
    r"""["'](?:missing-reference|warn-missing-reference|source-read|include-read)["']|ReferencesResolver|"""
    r"note_(?:object|module|hyperlink_target|explicit_target)\b|domaindata\[|anonlabels|"
    r"add_source_(?:suffix|parser)|(?:add_domain|add_role_to_domain)\(.*(?:override|.py.|.std.)"
)
_SUBSTITUTES = re.compile(r"config\W+rst_(?:pro|epi)log|substitution_(?:def|ref)")
# The settings on which a link's fate depends, as code changes them or names them in a table of defaults.
_SETTING = r"(intersphinx_mapping|nitpick_ignore|autodoc_default_options)(?:_regex)?"
_CHANGES_SETTING = re.compile(
    rf"""config(?:\.|\[["']){_SETTING}(?:["']\])?\s*(?:\[.*\]\s*=|[|+]?=(?!=)|\.(?:upd|setd|app|ext|add))"""
    rf"""|["']{_SETTING}["']:\s*[\[{{\w]|setattr\(.*["']{_SETTING}"""
)
_DESCRIBES = re.compile(r"add_domain|add_(?:object|crossref)_type|add_directive_to_domain")
_WRITES_FILES = re.compile(
    r"""open\(.*["'][wax][bt+]?["']|write_(?:text|bytes)\(|shutil\.(?:copy|move)|copy_?(?:file|tree)\(|"""
    r"subprocess\.|os\.system|symlink|savefig|apidoc|urlretrieve"
)
_GENERATORS = re.compile(r"sphinx[-.](?:ext\.)?(?:apidoc|autogen)|towncrier|pandoc|nbconvert")
_BUILD_FILES = ("Makefile", "tox.ini", "noxfile.py", ".readthedocs.yaml", ".readthedocs.yml")


@dataclass(slots=True)
class Influence:
    doubts: list[Doubt] = field(default_factory=list)
    skips_members: bool = False
    """Whether code decides which members autodoc takes."""
    writer: str = ""
    """What writes files during the build, if anything does."""
    sources: list[str] = field(default_factory=list)
    changers: dict[str, str] = field(default_factory=dict)
    """For each setting that code changes during the build, whose code that is."""


def influence(project: Project) -> Influence:
    """It parses third-party code, so ask only when about to report."""
    return project.derived(_influence)


def generator_of(project: Project, path: Path) -> str:
    """Why a file that is not there may be there in a build. Empty if nothing says so."""
    if is_untracked(project, path):
        return ".gitignore says that a build makes it"
    found = influence(project)
    inside = path.relative_to(project.folder).parts if path.is_relative_to(project.folder) else (path.name,)
    # A file is known by its own name, or by a folder that does not exist yet.
    names = [path.stem, *(part for part in inside[:-1] if not project.pages.listing(path.parent))]
    patterns = [re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])") for name in names]
    is_named = any(pattern.search(source) for source in found.sources for pattern in patterns)
    return f"{found.writer} may write it" if is_named else ""


def _influence(project: Project) -> Influence:
    conf, found = project.conf, Influence()
    if conf.path is None:
        doubts = doubt_all("there is no conf.py to tell which pages belong together")
        found.doubts += (doubt for doubt in doubts if doubt.namespace != PYTHON)
        return found
    extensions = project.derived(read_extensions)
    theme = theme_module(project.finder, conf)
    if not (
        conf.source_suffix.complete
        and conf.nb_custom_formats.complete
        and conf.nbsphinx_custom_formats.complete
    ):
        found.doubts += (
            doubt_all("conf.py computes which suffixes its documents have") if conf.is_whole else []
        )
    for name in (CONF, *sorted(extensions.loaded)):
        family = name if name.startswith(("sphinxcontrib.", "sphinxext.")) else name.partition(".")[0]
        who = name if name == CONF else f"the extension '{name}'"
        if family in _PLAIN or _knows(project, found, name, family):
            continue
        if name not in extensions.unread:
            _read(found, who, "\n".join(extensions.texts[name]))
        elif name != theme:
            _unreadable(found, f"{who} cannot be read" + " in full" * (name == CONF))
    for folder in dict.fromkeys((project.folder, project.folder.parent, project.root)):
        for name in _BUILD_FILES:
            if _GENERATORS.search(text := project.disk.read_text(folder / name)):
                found.writer = found.writer or name
                found.sources.append(text)
    return found


def _unreadable(found: Influence, reason: str) -> None:
    found.doubts += [*doubt_all(reason), Doubt(FILE, reason)]
    found.skips_members = True


def _read(found: Influence, who: str, text: str) -> None:
    text = re.sub(r"(?m)^\s*#.*", "", text)
    found.skips_members |= "autodoc-skip-member" in text or "add_autodocumenter" in text
    if _MAKES_TARGETS.search(text):
        found.doubts += doubt_all(f"{who} makes or resolves targets")
    elif _DESCRIBES.search(text):
        found.doubts.append(Doubt(OTHER, f"{who} describes objects of its own"))
    found.doubts += dict.fromkeys(snippet_doubts(text, f"{who} writes markup that may define it"))
    changed = {"".join(groups) for groups in _CHANGES_SETTING.findall(text)}
    found.changers |= dict.fromkeys(changed, who)
    if "autodoc_default_options" in changed:
        found.doubts.append(Doubt(PYTHON, f"{who} changes autodoc_default_options", if_exists=True))
    if _SUBSTITUTES.search(text):
        found.doubts.append(Doubt(SUBSTITUTION, f"{who} may define it"))
    if _WRITES_FILES.search(text):
        found.writer = found.writer or who
        found.sources.append(text)


def _knows(project: Project, found: Influence, name: str, family: str) -> bool:
    """Account for an extension whose targets we cannot list, but can tell apart from others."""
    conf, reason = project.conf, f"the extension '{name}' may make it"
    if name == "sphinx.ext.apidoc":
        folders = conf.apidoc_modules
    elif name == "sphinxcontrib.apidoc":
        folders = conf.apidoc_output_dir
    elif family == "autoapi":
        folders = conf.autoapi_root
    elif family == "sphinx_gallery":
        _gallery(project, found, reason)
        return True
    elif name == "sphinx.ext.autosectionlabel" and name not in conf.extensions.known:
        found.doubts.append(Doubt(LABEL, reason))
        return True
    elif family in _LIMITED:
        found.doubts += (Doubt(namespace, reason, prefix) for namespace, prefix in _LIMITED[family])
        found.skips_members |= family == "pallets_sphinx_themes"
        return True
    else:
        return family == "sphinx"
    found.doubts += [Doubt(PYTHON, reason, if_exists=True), *_folder_doubts(folders, reason)]
    return True


def _gallery(project: Project, found: Influence, reason: str) -> None:
    conf, examples = project.conf, project.conf.examples_dirs
    found.doubts += [Doubt(LABEL, reason, "sphx_glr_"), Doubt(DOCUMENT, reason, "sg_execution_times")]
    found.doubts += _folder_doubts(conf.gallery_dirs, reason)
    found.doubts += (d for d in _folder_doubts(conf.backreferences_dir, reason) if d.namespace == FILE)
    if not (
        examples.complete and all(project.disk.listing(project.folder / name) for name in examples.known)
    ):
        found.doubts.append(Doubt(LABEL, "sphinx-gallery's examples may define it, and cannot be read"))


def gallery_examples(project: Project) -> Iterator[tuple[Path, str]]:
    """The files that sphinx-gallery turns into pages, with their text."""
    for gallery in project.conf.examples_dirs.known:
        for folder, files in walk(Path(os.path.normpath(project.folder / gallery))):
            for name in files:
                if name.endswith((".py", ".rst", ".txt")):
                    yield folder / name, project.disk.read_text(folder / name)


def _folder_doubts(folders: Names, reason: str) -> Iterator[Doubt]:
    for folder in folders.known if folders.complete else ["."]:
        prefix = Path(folder).as_posix().removeprefix(".")
        yield from (Doubt(namespace, reason, prefix) for namespace in (DOCUMENT, FILE))
