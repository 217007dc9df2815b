"""The settings that shape napoleon's output, and the titles that it knows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

ADMONITIONS = (
    "attention",
    "caution",
    "danger",
    "error",
    "hint",
    "important",
    "note",
    "tip",
    "todo",
    "warning",
)
_SYNONYMS = {
    "parameters": ("args", "arguments"),
    "other parameters": (),
    "receives": ("receive",),
    "keyword arguments": ("keyword args",),
    "returns": ("return",),
    "yields": ("yield",),
    "raises": ("raise",),
    "warns": ("warn",),
    "attributes": (),
    "methods": (),
    "examples": ("example",),
    "notes": (),
    "references": (),
    "see also": (),
    **dict.fromkeys(ADMONITIONS, ()),
    "warning": ("warnings",),
}
_KINDS = {title: kind for kind, synonyms in _SYNONYMS.items() for title in (kind, *synonyms)}


@dataclass(frozen=True)
class NapoleonSettings:
    """The flags are named as in conf.py, less `napoleon_`."""

    google_docstring: bool = True
    numpy_docstring: bool = True
    use_ivar: bool = False
    use_param: bool = True
    use_keyword: bool = True
    use_rtype: bool = True
    use_admonition_for_examples: bool = False
    use_admonition_for_notes: bool = False
    use_admonition_for_references: bool = False
    preprocess_types: bool = False
    alias_of: Callable[[str], str | None] = lambda name: None
    """Looks in `napoleon_type_aliases`."""
    custom_sections: tuple[tuple[str, str], ...] = ()
    sphinx_version: tuple[int, ...] = (9, 0)

    @cached_property
    def kinds(self) -> Mapping[str, str]:
        """Return the kind of section that each title starts, by its lower case."""
        kinds = dict(_KINDS)
        for title, model in self.custom_sections:
            is_style = model in ("params_style", "returns_style")
            kinds[title.lower()] = model if is_style else kinds.get(model.lower(), "rubric")
        return kinds

    @property
    def domain(self) -> str:
        """Return what stands before the names of the roles that napoleon writes."""
        return "py:" if self.sphinx_version >= (8, 2) else ""
