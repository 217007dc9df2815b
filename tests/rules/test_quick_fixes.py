"""Whichever quick fix an author picks, Sphinx's warning goes and no other comes."""

import pytest

from doc_lsp.features.code_actions import CodeActionKind, code_actions
from doc_lsp.text import Position, Span, apply_edits
from tests.support.manual import write_manual
from tests.support.sandbox import dedent

pytestmark = pytest.mark.sphinx

MISTAKES = [
    ":ref:`boilng`",
    ":ref:`aside`",
    ":ref:`the racks <shelfs>`",
    ":doc:`guide/watr`",
    ":doc:`water`",
    ":term:`leafs`",
    ":func:`kitchen.brw`",
    ":meth:`~kitchen.Ketle.boil`",
    ":meth:`Kettle.pour`",
    ":class:`kitchen.Appliance`",
    ":class:`pantry.Jaar`",
    "`boilng`",
    "|brnd|",
    ":fnc:`kitchen.brew`",
    ":download:`guide/stem.png`",
    ".. image:: guide/stem.png",
    ".. literalinclude:: notic.txt",
    ".. toctree::\n\n   recipes/blck",
    ".. autosummary::\n\n   kitchen.brw",
    ".. autoclass:: kitchen.Kettle\n   :no-index:\n   :memebers: boil",
    ".. noet::\n\n   Hot.",
    "On :ref:`boilng`\n----------------",
    "+---------------+---+\n| :ref:`boilng` | x |\n+---------------+---+",
]
# Sphinx's warnings about these do not say which page they are on.
UNPLACED = {
    ".. currentmodule:: kitchen\n\n.. autosummary::\n\n   kitchen.brew": "current module",
    ".. autofunction:: kitchen.brw\n   :no-index:": "failed to import 'brw'",
}
HEAD = dedent("""
    :orphan:

    Title
    =====

    """)


def test_every_quick_fix_mends_its_mistake_and_breaks_nothing(box):
    write_manual(box, "nitpicky = True")
    pages = {}
    for number, mistake in enumerate([*MISTAKES, *UNPLACED]):
        text = pages[f"wrong{number}"] = f"{HEAD}{mistake}\n"
        workspace, page, _ = box.open(text, "docs/draft.rst")
        offered = list(
            code_actions(
                workspace,
                page,
                Span(Position(0, 0), Position(len(page.lines) - 1, 0)),
                {CodeActionKind.QUICK_FIX},
            )
        )
        assert offered, mistake
        pages |= {f"fixed{number}_{n}": apply_edits(text, a.fix.edits) for n, a in enumerate(offered)}
    (box.root / "docs/draft.rst").unlink()
    box.write({f"docs/{name}.rst": text for name, text in pages.items()})

    warnings = box.sphinx("-n")
    unplaced = [line for line in warnings if not line.startswith("docs/wrong")]
    assert len(unplaced) == len(UNPLACED)
    assert all(any(warning in line for line in unplaced) for warning in UNPLACED.values())
    assert all(f"docs/wrong{number}.rst" in "".join(warnings) for number in range(len(MISTAKES)))
