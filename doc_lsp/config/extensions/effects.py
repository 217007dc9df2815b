"""What conf.py and its extensions may do in a build, judged from their text or from what we know of them."""

import re
from collections.abc import Iterable
from pathlib import Path

from doc_lsp.config.conf import Config
from doc_lsp.config.extensions.known import note_known
from doc_lsp.config.extensions.records import ANY, CONF, Addition, Extensions
from doc_lsp.config.extensions.snippets import snippet_doubts
from doc_lsp.disk import Disk
from doc_lsp.known_extensions import known_extension
from doc_lsp.targets import FILE, LABEL, OTHER, PYTHON, SUBSTITUTION, Doubt, doubt_all

_ADDS_TEXT = re.compile(r"\brst_(?:pro|epi)log\b")
_CHANGES_OPTIONS = re.compile(r"\.option_spec\s*(?:\[[^\]\n]*\]\s*=|\|?=(?!=)|\.update|\.setdefault)")
_CHANGES_EXTLINKS = re.compile(r"""config(?:\.extlinks|\[["']extlinks["']\])\s*(?:\[.*\]\s*=|\|?=|\.[us])""")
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


def note_extension(found: Extensions, disk: Disk, conf: Config, name: str, text: str | None) -> None:
    """Add the effects of conf.py or of one extension. `text` is its source, or None if that is unread."""
    who = name if name == CONF else f"the extension '{name}'"
    if text:
        found.adds_options |= bool(_CHANGES_OPTIONS.search(text))
        found.adds_text |= name != CONF and bool(_ADDS_TEXT.search(text))
        found.roles |= {ANY: Addition(name)} if _CHANGES_EXTLINKS.search(text) else {}
    if known := known_extension(name):
        note_known(found, disk, conf, name, known)
    elif name == "sphinx.ext.autosectionlabel" and name not in conf.extensions.known:
        found.doubts.append(Doubt(LABEL, f"{who} may make it"))
    elif text is None:
        reason = f"{who} cannot be read in full" if name == CONF else f"{who} cannot be read"
        found.doubts += [*doubt_all(reason), Doubt(FILE, reason)]
        found.skips_members = True
    else:
        _read(found, who, re.sub(r"(?m)^\s*#.*", "", text))


def note_build_files(found: Extensions, disk: Disk, folders: Iterable[Path]) -> None:
    """Add what a Makefile or the like generates before Sphinx runs."""
    for path in (folder / name for folder in folders for name in _BUILD_FILES):
        if _GENERATORS.search(text := disk.read_text(path)):
            _note_writer(found, path.name, text)


def _note_writer(found: Extensions, who: str, text: str) -> None:
    found.writer = found.writer or who
    found.written_names.update(re.findall(r"[\w.-]+", text))


def _read(found: Extensions, who: str, text: str) -> None:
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
        _note_writer(found, who, text)
