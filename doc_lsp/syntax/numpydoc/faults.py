"""What numpydoc rejects, drops or warns of in a docstring.

What it rejects stops the build, and is an error. Its warnings are Python's, which do not fail a build. They
are warnings here if the page suffers, and notes if it does not.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from doc_lsp.diagnostics import Fix, Severity
from doc_lsp.spelling import did_you_mean, near_misses
from doc_lsp.syntax.numpydoc.entries import SEE_ALSO_LINE, see_also_entries
from doc_lsp.syntax.numpydoc.outline import (
    EXTENDED_SUMMARY,
    INDEX,
    TITLES,
    UNTITLED,
    DocstringOutline,
    Paragraph,
    TitledPart,
    is_titled,
    read_outline,
    section_name,
)
from doc_lsp.syntax.rst.faults import Fault
from doc_lsp.text import Edit, Word

_RULE = re.compile(r"-{2,}|={2,}")
_SYNONYMS = {
    **dict.fromkeys(("Args", "Arguments", "Params", "Inputs"), "Parameters"),
    **dict.fromkeys(("Keyword Args", "Keyword Arguments", "Kwargs"), "Other Parameters"),
    **dict.fromkeys(("Output", "Outputs", "Result", "Results"), "Returns"),
    **dict.fromkeys(("Exceptions", "Throws"), "Raises"),
    "Properties": "Attributes",
    "Usage": "Examples",
}
# Each is a way to write an entry that numpydoc rejects, with the way that it takes.
_SEE_ALSO_SLIPS = (
    (r"(?<![:`\w])`++([\w.]++)`++", r"\1"),
    (r"(?<=\w)\(\)", ""),
    (r",(?=\S)", ", "),
    (r"(?<! ) ++-++ ", " : "),
    (r"(?<=[\w`]) ?:(?=[A-Z])", " : "),
)


def numpydoc_faults(lines: Sequence[Word]) -> Iterator[Fault]:
    outline = read_outline(lines)
    taken = {part.name for part in outline.parts}
    for paragraph in outline.paragraphs:
        yield from _underline(paragraph, taken)
        yield from _glued_titles(paragraph)
    yield from _repeated(outline)
    has_yields = any(part.title.text == "Yields" for part in outline.parts)
    for part in outline.parts:
        if part.name == "See Also":
            yield from _see_also(part)
        elif part.name == INDEX:
            yield from _below_index(part)
        elif part.title.text == "Receives" and not has_yields:
            yield Fault(
                part.title, "numpydoc stops the build at a Receives section without a Yields section."
            )
        elif part.underline and part.name not in (*TITLES, *UNTITLED):
            meant = _meant(part.title, taken)
            message = f"numpydoc drops the unknown section '{part.title.text}', with all its text."
            fixes = tuple(_retitled(part.title, part.underline, title) for title in meant)
            yield Fault(part.title, message + did_you_mean(meant), Severity.WARNING, fixes)


def _meant(title: Word, taken: set[str]) -> list[str]:
    """Return the titles that one may be a slip for. No section may come twice."""
    name = section_name(title.text.rstrip(" :."))
    titles = (
        [name] if name in TITLES else [_SYNONYMS[name]] if name in _SYNONYMS else near_misses(name, TITLES)
    )
    return [each for each in titles if each not in taken]


def _retitled(title: Word, underline: Word, text: str) -> Fix:
    edits = Edit(title.span, text), Edit(underline.span, underline.text[0] * len(text))
    if text == title.text:
        return Fix("Fit the underline to the title", edits[1:])
    return Fix(f"Change to '{text}'", edits)


def _underline(paragraph: Paragraph, taken: set[str]) -> Iterator[Fault]:
    title, underline = (line.strip() for line in (paragraph[0], paragraph[:2][-1]))
    if len(underline.text) == len(title.text) or not _RULE.fullmatch(underline.text):
        return
    if (name := section_name(title.text.rstrip(" :"))) in TITLES and not is_titled(paragraph):
        message = f"The underline is too short, so numpydoc does not take '{title.text}' for a section."
        fixes = () if name in taken else (_retitled(title, underline, title.text.rstrip(" :")),)
        yield Fault(underline, message, Severity.WARNING, fixes)
    elif len(underline.text) > 2:
        message = "numpydoc warns that this underline is not as long as the line above it."
        fixes = (_retitled(title, underline, title.text),) if is_titled(paragraph) else ()
        yield Fault(underline, message, Severity.INFORMATION, fixes)


def _glued_titles(paragraph: Paragraph) -> Iterator[Fault]:
    for above, (title, below) in zip(paragraph, pairwise(paragraph[1:]), strict=False):
        is_overlined = above.text == below.text
        if title.text in TITLES and _RULE.fullmatch(below.text) and not is_overlined:
            message = f"Without a blank line before it, numpydoc does not take '{title.text}' for a section."
            yield Fault(title, message, Severity.WARNING, (Fix.blank_line_before(title.line),))


def _repeated(outline: DocstringOutline) -> Iterator[Fault]:
    filled = {"Summary", *([EXTENDED_SUMMARY] if outline.extended_summary else ())}
    for part in outline.parts:
        if part.name in filled:
            yield Fault(part.title, f"numpydoc stops the build at a second {part.name} section.")
        elif part.body and part.name in (*TITLES, *UNTITLED):
            filled.add(part.name)


def _below_index(part: TitledPart) -> Iterator[Fault]:
    if lost := next((line for line in part.body if line.text[:1].strip()), None):
        message = "numpydoc drops the text between an index directive and the next section."
        yield Fault(lost, message, Severity.WARNING)


def _see_also(part: TitledPart) -> Iterator[Fault]:
    for line, _, _ in see_also_entries(part.body):
        if (match := SEE_ALSO_LINE.fullmatch(line.text)) is None:
            message = "numpydoc stops the build at a See Also entry that is not 'name, other : description'."
            yield Fault(line.strip(), message, fixes=tuple(_mended_entry(line.strip())))
        elif match["stop"] and match["text"]:
            stop = line.group(match, "stop")
            message = f"numpydoc warns of the '{stop.text}' after the last name."
            yield Fault(
                stop, message, Severity.INFORMATION, (Fix.of(f"Remove the '{stop.text}'", stop.span, ""),)
            )


def _mended_entry(line: Word) -> Iterator[Fix]:
    names, colon, description = line.text.partition(" : ")
    for slip, mended in _SEE_ALSO_SLIPS:
        names = re.sub(slip, mended, names)
        if SEE_ALSO_LINE.fullmatch(names + colon + description):
            yield Fix.of(
                f"Change to '{names}'", line.slice(0, len(line.text) - len(colon + description)).span, names
            )
            return
