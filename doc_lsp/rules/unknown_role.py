"""Neither docutils, Sphinx, conf.py, an extension nor a `role` directive defines this role.

    :method:`Kettle.boil`

Correct the name, or add its extension to conf.py. If an extension is not installed where doc-lsp looks, or
computes its names as it runs, only obvious slips of known names are reported.
"""

import re
from collections.abc import Iterator
from functools import cache

from doc_lsp.diagnostics import Code, Diagnostic
from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.page.page import Page
from doc_lsp.project import registry
from doc_lsp.rules.context import RuleContext
from doc_lsp.rules.unknown_names import Advice, advise
from doc_lsp.syntax.dialect import Dialect
from doc_lsp.targets import ROLE

CODE = Code.UNKNOWN_ROLE
_EXTERNAL = re.compile(r"external(?:\+[^:]+)?:")
_MIX_UPS = {
    "function": "func",
    "method": "meth",
    "attribute": "attr",
    "property": "attr",
    "module": "mod",
    "exception": "exc",
    "object": "obj",
    "cls": "class",
    "decorator": "deco",
    "label": "ref",
}


def check(context: RuleContext) -> Iterator[Diagnostic]:
    page = context.page
    registered, defined = registry.roles(page.project), page.defined_roles
    in_doubt = _may_define_roles(page)

    @cache
    def advice_on(name: str, *domains: str) -> Advice | None:
        advice = name not in defined and advise(registered, name, list(domains), _MIX_UPS, defined, in_doubt)
        return advice if advice and not _may_come_from_another_page(page, name) else None

    for file in page.files:
        for role in file.markup.roles:
            if (name := role.name) is None or role.tentative:
                continue
            if role.dialect is Dialect.MYST and page.project.conf.may_suppress("myst.role_unknown"):
                continue
            domains = file.context_at(name.span.start).domains
            if (external := _EXTERNAL.match(role.kind)) and _has_intersphinx(page):
                name = name.slice(external.end())
            if advice := advice_on(name.text.lower(), *domains):
                message = f"There is no role '{name.text}'.{advice.hint}"
                yield Diagnostic(file.path, name.span, CODE, message, advice.suggestions)


def _may_define_roles(page: Page) -> bool:
    """Return whether unseen text is read along with the page. `<s5defs.txt>` comes with docutils."""
    arguments = (d.argument for _, d in page.directives if d.kind == "include")
    is_included = page.is_fragment and not (page.is_python or page.description)
    return is_included or bool(page.unread) or any(a and a.text.endswith("defs.txt>") for a in arguments)


def _may_come_from_another_page(page: Page, name: str) -> bool:
    """Return whether another page may define it, since docutils keeps a role for all later pages."""
    index = target_index(page.project)
    return bool(index.find(ROLE, name, Effort.NEAR)) or index.is_out_of_time


def _has_intersphinx(page: Page) -> bool:
    name, project = "sphinx.ext.intersphinx", page.project
    return name in project.conf.extensions.known or project.extensions.may_load(name)
