"""Whether there is any Java to look at. Everything else about Java is imported after asking here."""

from doc_lsp.page.page import Page
from doc_lsp.project.project import Project


def has_javadoc(project: Project) -> bool:
    conf = project.conf
    named = conf.javadoc_url_map.known, conf.javadoc_links.known, conf.javalink_docroots.known
    return bool(project.settings.javadoc) or any(named)


def has_java(project: Project) -> bool:
    conf = project.conf
    has_domain = any("javasphinx" in name for name in conf.extensions.known)
    return has_javadoc(project) or has_domain or conf.primary_domain == "java"


def may_hold_java(page: Page) -> bool:
    return has_java(page.project) or any(" java:" in p.text or ":java:" in p.text for p in page.files)
