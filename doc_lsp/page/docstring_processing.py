"""What the handlers of `autodoc-process-docstring` make of a docstring."""

import re
from collections.abc import Callable, Iterator, Mapping
from types import MappingProxyType
from typing import NamedTuple

from doc_lsp.config.extensions.records import NAPOLEON, NUMPYDOC, LineCut
from doc_lsp.mapped_text import MappedText
from doc_lsp.outcomes import Unknown
from doc_lsp.page import napoleon, numpydoc
from doc_lsp.page.descriptions import Description
from doc_lsp.project.project import Project
from doc_lsp.syntax.docstring_sections import docstring_lines, read_sections
from doc_lsp.syntax.dollar_math import with_math_roles

_PROCESSORS: dict[str, Callable[[Project, MappedText, Description], MappedText | None]] = {
    NAPOLEON: napoleon.process,
    NUMPYDOC: numpydoc.process,
    "texext": lambda project, text, description: with_math_roles(text),
}
_OTHER_NAMES = {"numpydoc.numpydoc": NUMPYDOC, "texext.math_dollar": "texext"}


class Processed(NamedTuple):
    stages: list[MappedText]
    """The text as written, and then as each extension leaves it. Each is made from the one before."""
    given: Mapping[str, MappedText] = MappingProxyType({})
    """The text that each extension gets."""
    doubt: Unknown | None = None
    """Why docutils may get another text than the last, whose form is then not checked."""
    patched_rows: frozenset[int] = frozenset()
    """The rows of the written text that a patch of napoleon or numpydoc may lay out in another way."""


def processors(project: Project) -> list[str]:
    """Return the loaded extensions whose work on docstrings we repeat, in their order."""
    return project.derived(_processors)


def _processors(project: Project) -> list[str]:
    names = (*project.conf.extensions.known, *sorted(project.extensions.loaded))
    return [name for name in dict.fromkeys(_OTHER_NAMES.get(n, n) for n in names) if name in _PROCESSORS]


def process(project: Project, written: MappedText, description: Description) -> Processed:
    conf, stages, given = project.conf, [written], dict[str, MappedText]()
    if conf.path is None:
        return Processed(stages, given, Unknown("it is not known which extensions rewrite docstrings"))
    for name in processors(project):
        given[name] = stages[-1]
        if (text := _PROCESSORS[name](project, stages[-1], description)) is None:
            return Processed(stages, given, Unknown(f"it is not known what '{name}' makes of them"))
        stages.append(text)
    for cut in (handler.cut for handler in project.extensions.docstring_handlers):
        if cut and description.what in (cut.what or (description.what,)):
            stages.append(_without_cut(stages[-1], cut))
    doubt = next(_doubts(project, stages, description), None)
    return Processed(stages, given, doubt, frozenset(_patched_rows(project, written)))


def _without_cut(text: MappedText, cut: LineCut) -> MappedText:
    kept = text.words[cut.pre :]
    if cut.post:
        kept = kept[: -cut.post - (not text.lines[-1])]
    return MappedText([*([word] for word in kept), []], text.lines)


def _doubts(project: Project, stages: list[MappedText], description: Description) -> Iterator[Unknown]:
    conf, both = project.conf, {NAPOLEON, NUMPYDOC}
    if not conf.extensions.complete:
        yield Unknown("it is not known which extensions rewrite docstrings")
    has_no_order = both.issubset(processors(project)) and not all(map(conf.lists_extension, both))
    if has_no_order and any(section.is_numpy for section in read_sections(docstring_lines(stages[0].text))):
        yield Unknown("it is not known whether napoleon or numpydoc reads them first")
    for handler in project.extensions.docstring_handlers:
        # Its priority decides which of the texts it gets.
        if any(handler.marks(description.what, description.name, stage.text) for stage in stages):
            yield handler.cause.unknown


def _patched_rows(project: Project, written: MappedText) -> Iterator[int]:
    patterns = project.extensions.patched_sections
    for section in read_sections(docstring_lines(written.text)) if patterns else ():
        if any(re.fullmatch(pattern, section.title.lower()) for pattern in patterns):
            yield from section.rows
