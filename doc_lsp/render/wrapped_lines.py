"""Sentences that docutils cuts in two, because their author wrapped them with another indentation."""

from collections.abc import Sequence

from docutils import nodes

# A line with this many words is a sentence that was wrapped, and no term of a definition list.
_SENTENCE_WORDS = 5
_LISTS = (nodes.bullet_list, nodes.enumerated_list)


def rejoin(parent: nodes.Element) -> None:
    """Mend the tree in place."""
    blocks: list[nodes.Node] = []
    is_adjacent = False
    for child in parent.children:
        if isinstance(child, nodes.system_message) and _reports_indentation(child):
            is_adjacent = True
            continue
        if isinstance(child, nodes.Element) and not isinstance(child, nodes.TextElement):
            rejoin(child)
        if isinstance(child, nodes.definition_list):
            blocks += (block for item in child.children for block in _unfolded(item))
        elif is_adjacent and blocks and _may_continue(child) and (start := _last_paragraph(blocks[-1])):
            blocks += _continued(start, child.children if isinstance(child, nodes.block_quote) else [child])
        else:
            blocks.append(child)
        is_adjacent = False
    parent[:] = blocks


def _reports_indentation(message: nodes.system_message) -> bool:
    """Return whether it says that the indentation changes with no blank line."""
    return message.astext().endswith(("Unexpected indentation.", "unexpected unindent."))


def _unfolded(item: nodes.Node) -> list[nodes.Node]:
    """Return an item of a definition list, or the paragraphs that it was meant to be."""
    term, *classifiers, definition = item.children
    if classifiers or len(term.astext().split()) < _SENTENCE_WORDS:
        return [item]
    start = nodes.paragraph("", "", *term.children)
    return [start, *_continued(start, definition.children)]


def _may_continue(block: nodes.Node) -> bool:
    """Return whether it is indented further, or else does not start a sentence."""
    return isinstance(block, nodes.block_quote) or not block.astext()[:1].isupper()


def _last_paragraph(block: nodes.Node) -> nodes.paragraph | None:
    while isinstance(block, (*_LISTS, nodes.list_item)) and block.children:
        block = block.children[-1]
    return block if isinstance(block, nodes.paragraph) else None


def _continued(start: nodes.paragraph, blocks: Sequence[nodes.Node]) -> Sequence[nodes.Node]:
    """Add the first block to `start` if it is the rest of a sentence, and return those that are left."""
    if start.astext().endswith((".", ":")) or not (blocks and isinstance(blocks[0], nodes.paragraph)):
        return blocks
    start.extend([nodes.Text(" "), *blocks[0].children])
    return blocks[1:]
