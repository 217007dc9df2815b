"""What the pages that a build generates have in common, whichever extension writes them."""

import posixpath
from dataclasses import replace
from pathlib import Path

from doc_lsp.index.contribution import Contribution
from doc_lsp.library.autodoc_object import AutodocObject
from doc_lsp.library.queries import Dotted
from doc_lsp.project.project import Project
from doc_lsp.targets import DOCUMENT, LISTING, PYTHON, Doubt, Target, TargetOrigin


def prefix_of(folder: str) -> str:
    """Return what the names of the documents in a folder start with."""
    return f"{posixpath.normpath(folder)}/".removeprefix("./")


def file_of(project: Project, document: str) -> Path:
    return project.folder / f"{document}{project.conf.suffixes[0]}"


def document_target(document: str, title: str) -> Target:
    return Target(DOCUMENT, document, document, title=title, origin=TargetOrigin.GENERATED)


def as_generated(contribution: Contribution, document: str, title: str) -> Contribution:
    """Return the contribution of a generated page, given that of its text."""
    targets = [replace(target, origin=TargetOrigin.GENERATED) for target in contribution.targets]
    return replace(contribution, targets=[*targets, document_target(document, contribution.title or title)])


def guess(name: str, document: str, obj: AutodocObject | None) -> Contribution:
    """Return what any template gives: its object, and doubts about what else it describes."""
    reason = f"the page generated for '{name}' may describe it"
    type = f"py:{obj.kind}" if obj else "py:obj"
    targets = [
        document_target(document, name),
        Target(type, name, document, origin=TargetOrigin.GENERATED, certain=False),
    ]
    doubts = [Doubt(PYTHON, reason, f"{name}.", if_exists=True)]
    doubts += (Doubt(namespace, reason, f"{document}.") for namespace in (DOCUMENT, LISTING))
    return Contribution(targets, doubts=doubts)


def unlisted_members(project: Project, path: Dotted, owner: AutodocObject) -> Doubt:
    """Return the doubt about members that we cannot list, such as those of a compiled base."""
    reason = f"some members of '{owner.name}' are only known at run time"
    judged = frozenset(project.library.member_names(owner))
    return Doubt(PYTHON, reason, f"{'.'.join(path)}.", if_exists=True, judged=judged)
