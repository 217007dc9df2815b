"""The files and folders that `conf.py` names, and that are not there."""

import os
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path, PurePath

from doc_lsp.diagnostics import Diagnostic, Severity
from doc_lsp.outcomes import Unknown
from doc_lsp.page.cache import page_cache
from doc_lsp.project.documents import document_name, source_files, split_suffix
from doc_lsp.project.generated_files import generator_of
from doc_lsp.project.gitignore import is_ignored
from doc_lsp.project.source_dir import folders_with_root_doc, has_root_doc
from doc_lsp.rules.conf.conf_file import ConfFile
from doc_lsp.spelling import near_misses

_MAKES_FOLDERS = re.compile(r"\b(?:mkdir|makedirs|ensuredir)\(")


def absent_paths(file: ConfFile) -> Iterator[Diagnostic]:
    named = [(name, text) for name in ("html_static_path", "html_extra_path") for text in file.strings(name)]
    for name in ("html_logo", "html_favicon"):
        if isinstance(value := file.certain.get(name), str | PurePath) and value and "://" not in str(value):
            named.append((name, str(value)))
    project = file.project
    for setting, text in named:
        path = project.conf_folder / text
        # A program that conf.py starts often fills a folder, as Doxygen does, and seldom draws a logo.
        if file.may_write and setting.endswith("path"):
            continue
        if project.page_disk.exists(path) or _may_be_made(file, path := Path(os.path.normpath(path))):
            continue
        near = near_misses(path.name, project.page_disk.listing(path.parent))
        others = [posixpath.join(posixpath.dirname(text.rstrip("/")), name) for name in near]
        hint = (
            " Git keeps no empty folder, so put a file in it."
            if setting.endswith("path") and not near
            else ""
        )
        message = f"'{text}' in {setting} does not exist.{hint}"
        yield file.wrong_string(setting, text, message, others, Severity.WARNING)


def absent_root_doc(file: ConfFile) -> Iterator[Diagnostic]:
    project, conf = file.project, file.conf
    given = {name: file.certain[name] for name in ("master_doc", "root_doc") if name in file.certain}
    if isinstance(root := conf.root_doc, Unknown) or any(value != root for value in given.values()):
        return
    # Without either sign, this may be some other tool's conf.py.
    if not (given or file.sphinx_version) or not conf.knows_suffixes or file.may_write:
        return
    setting = next(iter(given), "root_doc")
    if files := source_files(project, root):
        is_same = conf.exclude_patterns.known == project.conf.exclude_patterns.known
        if is_same and not conf.exclusions_vary and all(map(project.conf.excludes, files)):
            yield file.wrong_string(setting, root, f"conf.py excludes the root document '{root}'.", ())
        return
    # The search for the document goes round the tracker.
    project.tracker.spoil()
    if has_root_doc(project.folder, root) or _may_be_made(file, project.folder / f"{root}{conf.suffixes[0]}"):
        return
    if root == "index" and source_files(project, "contents"):
        message = "The root document is 'index' since Sphinx 2. Set root_doc = \"contents\"."
        yield file.finding(file.place_of(setting, root if given else None), message, Severity.WARNING)
    elif not _may_be_elsewhere(file, root):
        names = list(filter(None, (document_name(project, path) for path in page_cache(project).documents)))
        others = [name for name in (split_suffix(project, root)[0], "index") if name in names][:1]
        message = f"There is no root document '{root}' in {project.folder}."
        if given:
            yield file.wrong_string(setting, root, message, near_misses(root, names) or others)
        elif names:
            yield file.finding(file.place_of(setting), f"{message} Add it, or name another in root_doc.")


def _may_be_elsewhere(file: ConfFile, root: str) -> bool:
    """Return whether `sphinx-build` may be given another source folder, which we could not single out."""
    project = file.project
    if project.settings.source_dir:
        return False
    home = project.conf_folder
    around = home.parent if home.parent.is_relative_to(project.root) else home
    return any(not project.disk.exists(folder / "conf.py") for folder in folders_with_root_doc(around, root))


def _may_be_made(file: ConfFile, path: Path) -> bool:
    project = file.project
    if _MAKES_FOLDERS.search(file.source.text) or not path.is_relative_to(project.root):
        return True
    is_named = re.search(rf"(?<![\w.-]){re.escape(path.name)}(?![\w.-])", file.build_steps)
    # An empty folder may be a git submodule that is not checked out.
    above = next(folder for folder in path.parents if project.page_disk.exists(folder))
    is_hollow = not project.page_disk.listing(above) and project.disk.exists(project.root / ".gitmodules")
    return bool(is_named or is_hollow or is_ignored(project, path / "file") or generator_of(project, path))
