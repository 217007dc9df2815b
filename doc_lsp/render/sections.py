"""Google and NumPy docstring sections, rewritten as plain reStructuredText."""

from collections.abc import Iterable, Iterator

from doc_lsp.syntax.docstring_sections import (
    NAME_SECTIONS,
    TYPE_SECTIONS,
    DocstringSection,
    SectionItem,
    dedented,
    docstring_lines,
    read_sections,
)

_LISTS = NAME_SECTIONS | {"raises", "warns"}
_NUMPY_LISTS = _LISTS | {"returns", "yields", "see also"}


def to_rst(docstring: str) -> str:
    lines = docstring_lines(docstring)
    texts = [line.text for line in lines]
    for section in reversed(list(read_sections(lines))):
        title = f".. rubric:: {section.title.removesuffix(':')}"
        texts[section.rows.start : section.rows.stop] = ["", title, "", *_body(section), ""]
    return "\n".join(_apart_from_examples(texts))


def _body(section: DocstringSection) -> list[str]:
    if section.title.endswith(":") and not section.is_numpy:
        return ["::", "", *(f"   {line.text}" for line in section.body)]
    if section.title.lower() in (_NUMPY_LISTS if section.is_numpy else _LISTS):
        return list(_apart_from_lists(line for item in section.items for line in _bullet(item)))
    texts = [line.text for line in section.body]
    return list(_apart_from_lists(texts)) if section.title.lower() in TYPE_SECTIONS else texts


def _bullet(item: SectionItem) -> list[str]:
    if item.name is None:
        return [line.text for line in item.lines]
    name, below = item.name.text.replace("\\", ""), [line.text for line in dedented(item.lines[1:])]
    head = (name if "`" in name else f"``{name}``") + (f" ({item.type.text})" if item.type else "")
    text = [item.text, *below] if item.text else "\n".join(below).strip("\n").split("\n")
    if not item.text and text[0].startswith(("- ", "* ", "..")):
        text = ["", "", *text]
    return ["", f"- {head}{':' if any(text) else ''} {text[0]}", *(f"  {line}" for line in text[1:]), ""]


def _apart_from_lists(lines: Iterable[str]) -> Iterator[str]:
    """Yield the lines with the blank one that docutils needs between a colon and a list."""
    before = ""
    for line in lines:
        if before.endswith(":") and line.lstrip().startswith(("- ", "* ", "1. ")):
            yield ""
        yield line
        before = line


def _apart_from_examples(lines: list[str]) -> Iterator[str]:
    """Yield the lines with the blank one that docutils needs before an example, and authors leave out."""
    in_example = False
    for before, line in zip(["", *lines], lines, strict=False):
        starts = line.lstrip().startswith(">>>")
        if starts and not in_example and before.strip():
            yield ""
        in_example = starts or (in_example and bool(line.strip()))
        yield line
