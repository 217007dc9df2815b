"""Whether there is any Java to look at. Everything else about Java is imported after asking here."""

from doc_lsp.project.page import Page
from doc_lsp.project.project import Project

_CONF_SOURCES = ("javadoc_url_map", "javadoc_links", "javalink_docroots")


def has_javadoc(project: Project) -> bool:
    values = (project.conf.value(name, None) for name in _CONF_SOURCES)
    return bool(project.settings.javadoc) or any(isinstance(value, dict | list) and value for value in values)


def has_java(project: Project) -> bool:
    conf = project.conf
    has_domain = any("javasphinx" in name for name in conf.extensions.known)
    return has_javadoc(project) or has_domain or conf.value("primary_domain", "py") == "java"


def may_hold_java(page: Page) -> bool:
    return has_java(page.project) or any(" java:" in p.text or ":java:" in p.text for p in page.parts)
