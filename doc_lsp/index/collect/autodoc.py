"""The targets that an auto* directive makes: its object, the members, and what their docstrings hold."""

import re
from dataclasses import replace

from doc_lsp.config.extensions.snippets import snippet_doubts
from doc_lsp.index.collect import napoleon, pages, rst
from doc_lsp.index.collect.descriptions import PYTHON_TYPES
from doc_lsp.index.collect.extensions import automodapi, numpydoc, pydantic
from doc_lsp.index.collect.generated import unlisted_members
from doc_lsp.index.contribution import Autodoc, Contribution
from doc_lsp.library.autodoc_object import AutodocObject, ObjectDocstring
from doc_lsp.library.member_filter import EVERY, Selection, select
from doc_lsp.library.queries import CLASS_DIRECTIVES, MODULE, Absence, Dotted
from doc_lsp.outcomes import Found, Unknown
from doc_lsp.page.context import Scope
from doc_lsp.page.descriptions import Description
from doc_lsp.page.page import Page
from doc_lsp.project.ownership import own_source
from doc_lsp.project.project import Project
from doc_lsp.symbols import CLASS_KINDS, Kind
from doc_lsp.targets import LABEL, PYTHON, SUBSTITUTION, TERM, Doubt, Target, TargetOrigin

_MAX_NESTING = 8
# Most docstrings make no target, and this spares reading them as reStructuredText.
_MAY_MAKE_TARGET = re.compile(
    r"\.\. +(?:_|\||\[[^\W\d]|py:|auto(?!summary)|include|glossary|envvar|confval|option|"
    r"module|class|exception|function|decorator|data|method|staticmethod|attribute|property|type|click)|:name:|_`|"
    r"toctree:|:label:"
)


def expand(project: Project, request: Autodoc) -> Contribution:
    expansion = _Expansion(project, request)
    outcome = project.library.read(request.query)
    if isinstance(outcome, Found):
        expansion.found(project.library.autodoc_object(outcome.value))
    elif isinstance(outcome, Unknown):
        expansion.unknown(outcome.reason, has_text=request.query.directive == MODULE)
    elif _is_absent(project, outcome.cause):
        expansion.unknown(f"'{outcome.cause.route.path[0]}' is not installed", has_text=True)
    return expansion.contribution


def _is_absent(project: Project, missing: Absence) -> bool:
    return not missing.depth and project.finder.find(missing.route.path[0]) is None


class _Expansion:
    def __init__(self, project: Project, request: Autodoc) -> None:
        self.project = project
        self.request = request
        self.path = request.path
        self.type = PYTHON_TYPES[request.query.directive.removeprefix("auto")]
        self.module = self.path[: request.query.routes()[0].module_length]
        self.contribution = Contribution()

    def found(self, obj: AutodocObject) -> None:
        if self.request.members is None:
            if self.type != "py:property" or obj.kind is Kind.PROPERTY or obj.vague:
                self._object(self.path, self.type, obj, self.request.certain)
            if obj.opaque and self.request.indexed:
                self._doubt_home(f"'{obj.name}' is only known at run time")
        elif obj.value is None or obj.opaque:
            self.unknown(f"the members of '{obj.name}' are only known at run time", has_text=False)
        elif not (self.request.query.directive in CLASS_DIRECTIVES and obj.is_alias):
            selection = self.request.members
            hooked = selection.hooked or self.project.extensions.skips_members
            self._members(self.path, obj, replace(selection, hooked=hooked), self.request.certain)

    def unknown(self, reason: str, has_text: bool) -> None:
        request = self.request
        self.contribution.docstrings.append(None)
        if request.members and request.indexed:
            self.contribution.doubts.append(Doubt(PYTHON, reason, request.prefix, if_exists=True))
        elif request.indexed:
            target = Target(
                self.type, request.name, request.document, origin=TargetOrigin.AUTODOC, certain=False
            )
            self.contribution.targets.append(target)
            self._doubt_home(reason)
        if has_text and not self.project.conf.autodoc_mock_imports.covers(request.prefix):
            why = f"a docstring may define it, and {reason}"
            prefixes = {LABEL: "", TERM: "", PYTHON: request.prefix, SUBSTITUTION: request.document}
            self.contribution.doubts += (Doubt(space, why, prefix) for space, prefix in prefixes.items())

    def _doubt_home(self, reason: str) -> None:
        """Add a doubt about the name that a class is defined with, somewhere in its package."""
        if self.request.query.directive in CLASS_DIRECTIVES:
            package, name = f"{self.path[0]}.", f".{self.path[-1]}"
            self.contribution.doubts.append(Doubt(PYTHON, reason, package, if_exists=True, suffix=name))

    def _members(self, path: Dotted, owner: AutodocObject, selection: Selection, certain: bool) -> None:
        if pydantic.is_model(self.project, owner):
            selection = pydantic.widened(selection)
        if selection.wants_all and self.request.indexed:
            self.contribution.doubts.append(unlisted_members(self.project, path, owner))
        for member, is_sure in select(self.project.library, owner, selection):
            inner = (*path, member.name)
            self._object(inner, f"py:{member.kind}", member, certain and is_sure)
            may_be_class = member.opaque and member.name[0].isupper() and not member.name.isupper()
            if may_be_class and owner.kind is Kind.MODULE and self.request.indexed:
                self.contribution.doubts.append(unlisted_members(self.project, inner, member))
            # A type variable or a new type is shown as a class, and has no value of which to list members.
            is_class = member.kind in CLASS_KINDS and (member.value is not None or member.opaque)
            is_nested = is_class and not member.is_alias and member.value != owner.value
            if is_nested and len(inner) < len(self.path) + _MAX_NESTING:
                # Autodoc takes every member of a class that is itself a member.
                self._members(inner, member, replace(selection, members=EVERY), certain and is_sure)

    def _object(self, path: Dotted, type: str, obj: AutodocObject, certain: bool) -> None:
        name, request = self.request.name_of(path), self.request
        is_class = type in ("py:class", "py:exception")
        if is_class and (obj.is_alias or (obj.kind is Kind.DATA and not obj.vague)):
            type, is_class, obj = "py:attribute", False, replace(obj, docstring="", place=None)
        origin = TargetOrigin.IMPLIED if request.members else TargetOrigin.AUTODOC
        target = Target(type, name, request.document, origin=origin, certain=certain)
        if request.indexed:
            self.contribution.targets.append(target)
            if is_class and obj.canonical not in ("", ".".join(path)) and "<locals>" not in obj.canonical:
                alias = replace(target, name=obj.canonical, alias_of=name)
                self.contribution.targets.append(replace(alias, certain=False) if obj.vague else alias)
                self.contribution.doubts += automodapi.resolver_doubts(self.project, obj.canonical)
            has_napoleon = "sphinx.ext.napoleon" in self.project.conf.extensions.known
            lacks_text = obj.borrowed or not obj.docstring
            if obj.vague and (obj.kind is Kind.MODULE or (is_class and has_napoleon and lacks_text)):
                reason = f"the docstring of '{obj.name}' may describe it, and is only known at run time"
                self.contribution.doubts.append(Doubt(PYTHON, reason, f"{name}.", if_exists=True))
        if obj.vague and obj.kind is Kind.MODULE:
            self._computed_labels(".".join(path))
        if is_class:
            self.contribution.doubts += numpydoc.table_doubts(self.project, ".".join(path), request.document)
        description = self._description(path, type.removeprefix("py:"), obj, certain)
        self.contribution.descriptions.append(description)
        text = "\n\n".join(each.text for each in description.docstrings)
        self._docstring(replace(obj, docstring=text), description.scope, certain)

    def _description(self, path: Dotted, what: str, obj: AutodocObject, certain: bool) -> Description:
        request, inner, is_class = self.request, path[len(self.module) :], what in ("class", "exception")
        texts = self._class_texts(obj) if is_class else [obj.shown_docstring]
        is_member = request.members is not None
        return Description(
            path,
            what,
            Scope(self.module, inner if is_class else inner[:-1]),
            request.document,
            certain,
            tuple(self._in_own_source(each) for each in texts if each.text),
            request.defaults,
            request.indexed,
            source=obj.source and own_source(self.project, obj.source),
            outer=Scope(self.module, inner[:-1])
            if is_member
            else Scope(request.query.module, request.query.cls),
            has_signature=request.has_signature,
            shows_bases=request.shows_bases,
        )

    def _in_own_source(self, docstring: ObjectDocstring) -> ObjectDocstring:
        place = docstring.place
        return docstring._replace(place=place and place._replace(path=own_source(self.project, place.path)))

    def _computed_labels(self, module: str) -> None:
        """Add doubts about the labels that a module spells out while it builds its docstring on import."""
        spec, reason = self.project.finder.find(module), f"'{module}' builds its docstring at run time"
        source = self.project.python_files.text(spec.source) if spec and spec.source else ""
        self.contribution.doubts += (
            doubt for doubt in snippet_doubts(source, reason) if doubt.namespace == LABEL
        )

    def _class_texts(self, cls: AutodocObject) -> list[ObjectDocstring]:
        own = [cls.shown_docstring]
        source = self.request.class_doc_from or self.project.conf.autoclass_content
        names = ("__init__", "__new__") if source != "class" else ()
        makers = (self.project.library.autodoc_member(cls, name) for name in names)
        # Without a place, its text is that of `object` or of another compiled class.
        maker = next((each for each in makers if each and each.docstring and each.place), None)
        if maker is None:
            return own
        return [maker.shown_docstring] if source == "init" else [*own, maker.shown_docstring]

    def _docstring(self, obj: AutodocObject, scope: Scope, certain: bool) -> None:
        conf, text = self.project.conf, obj.docstring
        self.contribution.docstrings += [text, None] if obj.vague else [text]
        text = numpydoc.without_citations(conf, text)
        has_napoleon = "sphinx.ext.napoleon" in conf.extensions.known
        if (has_napoleon or not conf.extensions.complete) and self.request.indexed:
            made = "".join(napoleon.directives(conf, text))
            text, certain = text + made, certain and (has_napoleon or not made)
        labels_sections = obj.kind is Kind.MODULE and "sphinx.ext.autosectionlabel" in conf.extensions.known
        if not (labels_sections or _MAY_MAKE_TARGET.search(text)):
            return
        path = self.project.folder / f"{self.request.document}{conf.suffixes[0]}"
        page = Page(self.project, path, text, scope)
        contribution = pages.collect(page, self.request.document)
        contribution.targets += (
            replace(t, document=self.request.document) for t in rst.own_substitutions(page)
        )
        # Napoleon and numpydoc rewrite a docstring, so its headings may not survive.
        for target in contribution.targets:
            is_sure = certain and target.certain and target.origin is not TargetOrigin.SECTION
            self.contribution.targets.append(replace(target, origin=TargetOrigin.IMPLIED, certain=is_sure))
        self.contribution.add(replace(contribution, targets=[]))
