"""Where a project shows annotations: in signatures, in fields, or through sphinx-autodoc-typehints."""

import re
from collections.abc import Callable
from functools import cache

from doc_lsp.library.type_hints.hints import RETURN
from doc_lsp.library.type_hints.shown import HintOptions
from doc_lsp.mapped_text import MappedText
from doc_lsp.outcomes import Unknown
from doc_lsp.page.descriptions import Description
from doc_lsp.page.docstring_processing import process
from doc_lsp.project.project import Project
from doc_lsp.syntax.docstring_sections import docstring_lines
from doc_lsp.syntax.docstring_signatures import signature_rows

_EXTENSION = "sphinx_autodoc_typehints"
_FIELD = re.compile(r"^:(?P<kind>\w+)(?: +(?P<type>[^:]+?))??(?: +[\\*]*(?P<name>[^: ]+))?:", re.MULTILINE)
_CHANGES_SIGNATURES = re.compile(
    r"autodoc-(?:before-)?process-(?:signature|bases)|typehints_formatter|TYPE_CHECKING *= *True"
)
_KNOWN_HANDLERS = frozenset({_EXTENSION, "autoapi", "numpydoc", "sphinx"})


def hint_options(
    project: Project, description: Description, is_wanted: Callable[[str], bool] | None
) -> HintOptions:
    conf = project.conf
    mode, by_extension = conf.autodoc_typehints, conf.lists_extension(_EXTENSION)
    first = next((docstring_lines(each.text) for each in description.docstrings), [])
    is_read = conf.autodoc_docstring_signature is not False and signature_rows(first, description.path[-1])
    is_replaced = description.has_signature or bool(is_read)
    is_separate = description.what in ("class", "exception") and conf.autodoc_class_signature != "mixed"
    in_signature = mode in ("signature", "both") and not (by_extension or is_replaced or is_separate)
    has_fields = (by_extension or mode in ("description", "both")) and not is_separate
    has_field = _field_test(project, description, by_extension) if has_fields else None
    in_header = mode in ("signature", "description", "both") and not (is_replaced or is_separate)
    return HintOptions(in_signature, in_header, has_field, by_extension, description.shows_bases, is_wanted)


def _field_test(project: Project, description: Description, by_extension: bool) -> Callable[[str], bool]:
    """Return the test of whether an annotation gets a field. One that the docstring gives a type does not."""
    conf = project.conf
    target = conf.autodoc_typehints_description_target
    if by_extension:
        takes_parameters, takes_result = conf.always_document_param_types is True, True
    else:
        takes_parameters, takes_result = target == "all", target in ("all", "documented_params")

    @cache
    def fields() -> tuple[set[str], set[str]]:
        described, typed = set[str](), set[str]()
        for docstring in description.docstrings:
            lines = docstring_lines(docstring.text)
            written = MappedText([[line] for line in lines], [line.text for line in lines])
            for field in _FIELD.finditer(process(project, written, description).stages[-1].text):
                kind, name = field["kind"], (field["name"] or RETURN).replace("\\", "")
                described.update([name] if kind in ("param", "return", "returns") else ())
                typed.update([name] if kind in ("type", "rtype") or field["type"] else ())
        return described, typed

    def has_field(name: str) -> bool:
        described, typed = fields()
        if name == RETURN and by_extension and conf.typehints_document_rtype is not True:
            return False
        return name not in typed and (
            name in described or (takes_result if name == RETURN else takes_parameters)
        )

    return has_field


def signature_handler(project: Project) -> Unknown | None:
    """Return why the signatures may not be those that autodoc makes."""
    return project.derived(_find_handler)


def _find_handler(project: Project) -> Unknown | None:
    if not project.conf.extensions.complete or project.extensions.unread:
        return Unknown("an extension that cannot be read may change signatures")
    others = (path for path in project.extensions.files if _KNOWN_HANDLERS.isdisjoint(path.parts[-3:-1]))
    path = next((path for path in others if _CHANGES_SIGNATURES.search(project.disk.read_text(path))), None)
    return Unknown(f"'{path.name}' may change signatures", place=(path, 0)) if path else None
