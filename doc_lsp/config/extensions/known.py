"""What the extensions that we know by name may do in a build."""

from collections.abc import Iterator
from pathlib import Path

from doc_lsp.config.conf import Config, Names
from doc_lsp.config.extensions.records import Extensions
from doc_lsp.disk import Disk
from doc_lsp.known_extensions import KnownExtension
from doc_lsp.targets import DOCUMENT, FILE, LABEL, PYTHON, Doubt


def note_known(found: Extensions, disk: Disk, conf: Config, name: str, known: KnownExtension) -> None:
    reason = f"the extension '{name}' may make it"
    found.doubts += (Doubt(namespace, reason, prefix) for namespace, prefix in known.targets)
    found.skips_members |= known.skips_members
    if known.folders_setting:
        found.doubts.append(Doubt(PYTHON, reason, if_exists=True))
        found.doubts += _folder_doubts(getattr(conf, known.folders_setting), reason)
    if name.startswith("sphinx_gallery"):
        found.doubts += _gallery_doubts(disk, conf, reason)


def _gallery_doubts(disk: Disk, conf: Config, reason: str) -> Iterator[Doubt]:
    yield from _folder_doubts(conf.gallery_dirs, reason)
    yield from (doubt for doubt in _folder_doubts(conf.backreferences_dir, reason) if doubt.namespace == FILE)
    top = conf.source_folder
    examples = (top and disk.listing(top / name) for name in conf.examples_dirs.known)
    if not (conf.examples_dirs.complete and all(examples)):
        yield Doubt(LABEL, "sphinx-gallery's examples may define it, and cannot be read")


def _folder_doubts(folders: Names, reason: str) -> Iterator[Doubt]:
    for folder in folders.known if folders.complete else ["."]:
        prefix = Path(folder).as_posix().removeprefix(".")
        yield from (Doubt(namespace, reason, prefix) for namespace in (DOCUMENT, FILE))
