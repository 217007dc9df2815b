"""What the extensions that we know by name may do in a build.

The index lists the pages that some of them generate. What it cannot list becomes a doubt here.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from doc_lsp.config.conf import Config, Names
from doc_lsp.config.extensions.gallery import GALLERY, gallery_folders
from doc_lsp.config.extensions.records import Extensions, PendingXref, Rescue
from doc_lsp.disk import Disk
from doc_lsp.known_extensions import KnownExtension
from doc_lsp.targets import DOCUMENT, FILE, LABEL, LISTING, PYTHON, Basis, Doubt


@dataclass(eq=False)
class _PrivateNames:
    """The handler by which automodapi's smart resolver shows a private name without a link."""

    cause: Doubt

    def rescues(self, link: PendingXref) -> list[Rescue]:
        is_private = re.match(r"_(?!_)", link.target.rpartition(".")[2])
        return [Rescue()] if is_private and link.type in ("obj", "class", "exc", "meth") else []


def note_known(found: Extensions, disk: Disk, conf: Config, name: str, known: KnownExtension) -> None:
    reason = f"the extension '{name}' may make it"
    found.doubts += (Doubt(namespace, reason, prefix) for namespace, prefix in known.targets)
    found.skips_members |= known.skips_members
    if name == GALLERY:
        found.doubts += _gallery_doubts(disk, conf, reason)
    elif name == "sphinx_automodapi.smart_resolver":
        reason, packages = f"the extension '{name}' may find it", conf.intersphinx_mapping.known
        # It finds a class in the inventory that is named for its package.
        found.doubts += (Doubt(PYTHON, reason, f"{package}.", if_exists=True) for package in packages)
        found.link_handlers.append(_PrivateNames(Doubt(PYTHON, reason)))
    elif known.folders_setting and name not in conf.extensions.known:
        # The index looks only for the extensions that conf.py names itself.
        found.doubts += Doubt(PYTHON, reason, if_exists=True), Doubt(LABEL, reason, basis=Basis.COMPUTED)
        found.doubts += _folder_doubts(getattr(conf, known.folders_setting), reason, FILE, DOCUMENT, LISTING)


def _gallery_doubts(disk: Disk, conf: Config, reason: str) -> Iterator[Doubt]:
    yield from _folder_doubts(conf.backreferences_dir, reason, FILE)
    folders = gallery_folders(disk, conf) if GALLERY in conf.extensions.known else None
    if folders is None:
        yield from _folder_doubts(conf.gallery_dirs, reason, FILE, DOCUMENT, LISTING)
        yield Doubt(DOCUMENT, reason, "sg_")
        yield Doubt(LABEL, "sphinx-gallery's examples may define it, and cannot be read")
    for target, files in folders or ():
        # How many figures an example draws is only known once it has run.
        for stem in dict.fromkeys(("index", "sg_execution_times", *(file.stem for file in files))):
            names = f"{stem}.", f"images/sphx_glr_{stem}_", f"images/thumb/sphx_glr_{stem}_thumb."
            yield from (Doubt(FILE, reason, f"{target}/{name}") for name in names)
        yield Doubt(FILE, reason, f"{target}/", suffix=".zip")


def _folder_doubts(folders: Names, reason: str, *namespaces: str) -> Iterator[Doubt]:
    for folder in folders.known if folders.complete else ["."]:
        prefix = Path(folder).as_posix().removeprefix(".")
        yield from (Doubt(namespace, reason, prefix) for namespace in namespaces)
