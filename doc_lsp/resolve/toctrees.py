"""Where a page stands among the project's toctrees."""

from collections import deque
from itertools import chain

from doc_lsp.config.conf import glob_pattern
from doc_lsp.dependencies import question
from doc_lsp.index.target_index import target_index
from doc_lsp.page.cache import page_cache
from doc_lsp.page.page import Page
from doc_lsp.project.documents import source_files
from doc_lsp.project.project import Project
from doc_lsp.resolve import paths
from doc_lsp.targets import LISTING, Doubt


def listing_of(page: Page) -> bool | Doubt:
    """Return whether Sphinx finds the page in its place: listed, included, or in no need of either."""
    project, conf = page.project, page.project.conf
    root, index = conf.root_doc, target_index(project)
    if (
        page.is_fragment
        or conf.path is None
        or page.document == root
        or conf.may_suppress("toc.not_included")
    ):
        return True
    # Without the root document, every page would be reported for what is one fault of conf.py.
    if not (isinstance(root, str) and conf.knows_documents and source_files(project, root)):
        return True
    contribution = index.contribution(page)
    if contribution is None or contribution.is_orphan or _are_all_orphans(project):
        return True
    if index.is_listed(page.document):
        return True
    gaps = (doubt for doubt in paths.gaps(project) if doubt.namespace == LISTING)
    return next(chain(index.why_unknown(LISTING, page.document), gaps), False)


def _are_all_orphans(project: Project) -> bool:
    prolog = project.conf.rst_prolog
    return not isinstance(prolog, str) or ":orphan:" in prolog


def way_between(project: Project, start: str, goal: str) -> list[str]:
    """Return the documents by which toctrees lead from one to another, both included, or nothing."""
    index, before, waiting = target_index(project), {start: ""}, deque([start])
    while waiting and goal not in before:
        document = waiting.popleft()
        entries = index.listed_by(document) if _may_list(project, document) else []
        for name in (name for listed in entries for name in _expanded(project, listed)):
            if name not in before:
                before[name] = document
                waiting.append(name)
    way = [goal] if goal in before else []
    while way and way[0] != start:
        way.insert(0, before[way[0]])
    return way


@question
def _may_list(project: Project, document: str) -> bool:
    """Return whether a page may have a toctree. Most have none, which takes no index to tell."""
    texts = map(project.page_disk.current_text, source_files(project, document))
    return any(
        mark in text for text in texts for mark in ("toctree::", "{toctree}", "include::", "{include}")
    )


def _expanded(project: Project, listed: str) -> list[str]:
    if not set(listed) & set("*?["):
        return [listed]
    return list(filter(glob_pattern(listed).fullmatch, page_cache(project).documents.values()))
