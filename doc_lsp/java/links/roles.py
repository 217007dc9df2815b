"""The roles that link to Java, and how each Sphinx extension reads its own."""

import re
from enum import Enum, auto

from doc_lsp.java.lookup.outcomes import Sort
from doc_lsp.project.project import Project
from doc_lsp.syntax.tokens import title_end

DOMAIN_ROLES = {
    "ref": None,
    "package": Sort.PACKAGE,
    "type": Sort.TYPE,
    "field": Sort.FIELD,
    "construct": Sort.CONSTRUCTOR,
    "meth": Sort.METHOD,
}
# Other tools also write one page for each class.
_OTHER_REPORT = re.compile(r"(?i)\b(?:xref|src-html|jacoco|cobertura|clover|coverage|pitest)\b")
_NAME = re.compile(r"[~@]?[\w$.]+")


class JavaDialect(Enum):
    JAVADOC = auto()
    JAVAREF = auto()
    EXTDOC = auto()
    DOMAIN = auto()
    PATH = auto()


def extlinks(project: Project) -> dict[str, tuple[str | None, str]]:
    """Return what each role puts before its target, which is None if conf.py computes it, and after."""
    templates: dict[str, tuple[str | None, str]] = {}
    for name, (address, _) in project.conf.extlinks.known.items():
        before, _, after = address.partition("%s") if isinstance(address, str) else (None, "", "")
        templates[name.lower()] = before and before.replace("%%", "%"), after
    return templates


def named_roles(project: Project) -> frozenset[str]:
    return frozenset(name.lower() for name in ("javadoc", *(project.settings.javadoc_roles or ())))


def is_about_java(project: Project, role: str) -> bool:
    """Return whether a role that takes paths seems to lead into Javadoc, before any is typed."""
    before = project.derived(extlinks).get(role, ("", ""))[0]
    return role in project.derived(named_roles) or bool(
        re.search(r"(?i)java(?!script)|api", f"{role} {before}")
    )


def dialect_of(project: Project, role: str, java_is_default: bool) -> JavaDialect | None:
    if role == "java:extdoc" or (java_is_default and role == "extdoc"):
        return JavaDialect.EXTDOC
    if (role.startswith("java:") or java_is_default) and role.removeprefix("java:") in DOMAIN_ROLES:
        return JavaDialect.DOMAIN
    if template := project.derived(extlinks).get(role):
        return None if _OTHER_REPORT.search(f"{role} {template[0]}") else JavaDialect.PATH
    if role == "javaref":
        return JavaDialect.JAVAREF
    return JavaDialect.JAVADOC if role in project.derived(named_roles) else None


def dialect_for(dialect: JavaDialect, target: str) -> JavaDialect:
    """Return the dialect of one link. A role that conf.py defines by running code may take paths."""
    return JavaDialect.PATH if dialect is JavaDialect.JAVADOC and "/" in target else dialect


def target_range(content: str, dialect: JavaDialect) -> tuple[int, int]:
    """Return where the target is, without a title of either kind or a `~`."""
    start, end = 0, len(content)
    if dialect is JavaDialect.JAVADOC and content.endswith("}") and "{" in content:
        end = len(content[: content.rindex("{")].rstrip())
    elif bracket := title_end(content) if dialect is JavaDialect.PATH else _title_end(content):
        start, end = bracket + 1, end - 1
    start = end - len(content[start:end].lstrip())
    return start + content.startswith("~", start), end


def _title_end(content: str) -> int | None:
    """Return the `<` that the last `>` closes, unless it opens the type arguments of a name."""
    depth = 0
    for bracket in reversed(list(re.finditer("[<>]", content))) if content.endswith(">") else ():
        depth += 1 if bracket[0] == ">" else -1
        if depth == 0:
            start, end = bracket.span()
            return start if opens_target(content[:start], content[end:]) else None
    return None


def opens_target(before: str, after: str) -> bool:
    """Return whether a `<` ends a title. In `Value<T>`, `#<init>` and `put(List<T>)` it does not."""
    if not before or before.endswith(("\\", "#", ".")) or before.count("(") > before.count(")"):
        return False
    return not _NAME.fullmatch(before) or "#" in after or "/" in after
