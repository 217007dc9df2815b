"""The targets that an auto* directive makes: its object, the members, and what their docstrings hold."""

import re
from dataclasses import replace

from doc_lsp.config.extensions.snippets import snippet_doubts
from doc_lsp.index.collect import napoleon, rst
from doc_lsp.index.collect.descriptions import PYTHON_TYPES
from doc_lsp.index.contribution import Autodoc, Summary
from doc_lsp.library.autodoc_object import Facts
from doc_lsp.library.member_filter import EVERY, Selection, select
from doc_lsp.library.queries import CLASS_ROLES, MODULE, Absence, Dotted
from doc_lsp.outcomes import Found, Unknown
from doc_lsp.page.context import Scope
from doc_lsp.page.page import Page
from doc_lsp.project.project import Project
from doc_lsp.symbols import Kind
from doc_lsp.targets import LABEL, PYTHON, SUBSTITUTION, TERM, Doubt, Source, Target

_CLASSES = (Kind.CLASS, Kind.EXCEPTION)
_MAX_NESTING = 8
# Most docstrings make no target, and this spares reading them as reStructuredText.
_MAY_MAKE_TARGET = re.compile(
    r"\.\. +(?:_|\||\[[^\W\d]|py:|auto(?!summary)|include|glossary|envvar|confval|option|"
    r"module|class|exception|function|decorator|data|method|staticmethod|attribute|property|type)|:name:|_`"
)


def expand(project: Project, request: Autodoc) -> Summary:
    expansion = _Expansion(project, request)
    outcome = project.library.read(request.query)
    if isinstance(outcome, Found):
        expansion.found(project.library.facts(outcome.value))
    elif isinstance(outcome, Unknown):
        expansion.unknown(outcome.reason, has_text=request.query.role == MODULE)
    elif _is_absent(project, outcome.cause):
        expansion.unknown(f"'{outcome.cause.route.path[0]}' is not installed", has_text=True)
    return expansion.summary


def _is_absent(project: Project, missing: Absence) -> bool:
    return not missing.depth and project.finder.find(missing.route.path[0]) is None


def unlisted_members(project: Project, path: Dotted, owner: Facts) -> Doubt:
    """An object can have members that we cannot list, such as those of a compiled base."""
    reason = f"some members of '{owner.name}' are only known at run time"
    judged = frozenset(project.library.member_names(owner))
    return Doubt(PYTHON, reason, f"{'.'.join(path)}.", if_exists=True, judged=judged)


class _Expansion:
    def __init__(self, project: Project, request: Autodoc) -> None:
        self.project = project
        self.request = request
        self.path = request.path
        self.type = PYTHON_TYPES[request.query.role.removeprefix("auto")]
        self.module = self.path[: request.query.routes()[0].module_length]
        self.summary = Summary()

    def found(self, facts: Facts) -> None:
        if self.request.members is None:
            if self.type != "py:property" or facts.kind is Kind.PROPERTY or facts.vague:
                self._object(self.path, self.type, facts, self.request.certain)
            if facts.opaque and self.request.indexed:
                self._doubt_home(f"'{facts.name}' is only known at run time")
        elif facts.value is None or facts.opaque:
            self.unknown(f"the members of '{facts.name}' are only known at run time", has_text=False)
        elif not (self.request.query.role in CLASS_ROLES and facts.is_alias):
            selection = self.request.members
            hooked = selection.hooked or self.project.extensions.skips_members
            self._members(self.path, facts, replace(selection, hooked=hooked), self.request.certain)

    def unknown(self, reason: str, has_text: bool) -> None:
        request = self.request
        if request.members and request.indexed:
            self.summary.doubts.append(Doubt(PYTHON, reason, request.prefix, if_exists=True))
        elif request.indexed:
            target = Target(self.type, request.name, request.document, source=Source.AUTODOC, certain=False)
            self.summary.targets.append(target)
            self._doubt_home(reason)
        if has_text and not self.project.conf.autodoc_mock_imports.covers(request.prefix):
            why = f"a docstring may define it, and {reason}"
            self.summary.doubts += (Doubt(LABEL, why), Doubt(TERM, why), Doubt(PYTHON, why, request.prefix))
            self.summary.doubts.append(Doubt(SUBSTITUTION, why, request.document))

    def _doubt_home(self, reason: str) -> None:
        """A class is also a target under the name that it is defined with, somewhere in its package."""
        if self.request.query.role in CLASS_ROLES:
            package, name = f"{self.path[0]}.", f".{self.path[-1]}"
            self.summary.doubts.append(Doubt(PYTHON, reason, package, if_exists=True, suffix=name))

    def _members(self, path: Dotted, owner: Facts, selection: Selection, certain: bool) -> None:
        if selection.wants_all and self.request.indexed:
            self.summary.doubts.append(unlisted_members(self.project, path, owner))
        for member, is_sure in select(self.project.library, owner, selection):
            inner = (*path, member.name)
            self._object(inner, f"py:{member.kind}", member, certain and is_sure)
            may_be_class = member.opaque and member.name[0].isupper() and not member.name.isupper()
            if may_be_class and owner.kind is Kind.MODULE and self.request.indexed:
                self.summary.doubts.append(unlisted_members(self.project, inner, member))
            is_nested = member.kind in _CLASSES and not member.is_alias and member.value != owner.value
            if is_nested and len(inner) < len(self.path) + _MAX_NESTING:
                # Autodoc takes every member of a class that is itself a member.
                self._members(inner, member, replace(selection, members=EVERY), certain and is_sure)

    def _object(self, path: Dotted, type: str, facts: Facts, certain: bool) -> None:
        name, request = self.request.name_of(path), self.request
        is_class = type in ("py:class", "py:exception")
        if is_class and (facts.is_alias or (facts.kind is Kind.DATA and not facts.vague)):
            type, is_class, facts = "py:attribute", False, replace(facts, docstring="")
        source = Source.IMPLIED if request.members else Source.AUTODOC
        target = Target(type, name, request.document, source=source, certain=certain)
        if request.indexed:
            self.summary.targets.append(target)
            if is_class and facts.canonical not in ("", ".".join(path)) and "<locals>" not in facts.canonical:
                alias = replace(target, name=facts.canonical, alias_of=name)
                self.summary.targets.append(replace(alias, certain=False) if facts.vague else alias)
            has_napoleon = "sphinx.ext.napoleon" in self.project.conf.extensions.known
            lacks_text = facts.borrowed or not facts.docstring
            if facts.vague and (facts.kind is Kind.MODULE or (is_class and has_napoleon and lacks_text)):
                reason = f"the docstring of '{facts.name}' may describe it, and is only known at run time"
                self.summary.doubts.append(Doubt(PYTHON, reason, f"{name}.", if_exists=True))
        if facts.vague and facts.kind is Kind.MODULE:
            self._computed_labels(".".join(path))
        inner = path[len(self.module) :]
        if is_class:
            facts = replace(facts, docstring=self._class_text(facts))
        self._docstring(facts, Scope(self.module, inner if is_class else inner[:-1]), certain)

    def _computed_labels(self, module: str) -> None:
        """A module that builds its docstring on import spells out its labels, or how they start."""
        spec, reason = self.project.finder.find(module), f"'{module}' builds its docstring at run time"
        source = self.project.disk.read_text(spec.source) if spec and spec.source else ""
        self.summary.doubts += (doubt for doubt in snippet_doubts(source, reason) if doubt.namespace == LABEL)

    def _class_text(self, cls: Facts) -> str:
        own = "" if cls.borrowed else cls.docstring
        source = self.project.conf.autoclass_content
        init = self.project.library.member_facts(cls, "__init__") if source != "class" else None
        if init is None or not init.docstring:
            return own
        return init.docstring if source == "init" else f"{own}\n\n{init.docstring}"

    def _docstring(self, facts: Facts, scope: Scope, certain: bool) -> None:
        conf, text = self.project.conf, facts.docstring
        if "sphinx.ext.napoleon" in conf.extensions.known and self.request.indexed:
            text += "".join(napoleon.directives(conf, text))
        labels_sections = facts.kind is Kind.MODULE and "sphinx.ext.autosectionlabel" in conf.extensions.known
        if not (labels_sections or _MAY_MAKE_TARGET.search(text)):
            return
        path = self.project.folder / f"{self.request.document}{conf.suffixes[0]}"
        page = Page(self.project, path, text, scope)
        summary = rst.summarise(page, self.request.document)
        summary.targets += (replace(t, document=self.request.document) for t in rst.own_substitutions(page))
        # Napoleon and numpydoc rewrite a docstring, so its headings may not survive.
        for target in summary.targets:
            is_sure = certain and target.certain and target.source is not Source.SECTION
            self.summary.targets.append(replace(target, source=Source.IMPLIED, certain=is_sure))
        self.summary.requests += summary.requests
        self.summary.doubts += summary.doubts
