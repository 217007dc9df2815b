"""Renames and moves, carried out on disk as an editor would."""

import shutil
from dataclasses import replace

from doc_lsp.features.file_moves import follow_moves
from doc_lsp.features.rename import rename
from doc_lsp.project.files import read_notebook
from tests.support.manual import cursor_on
from tests.support.sandbox import PAGE


def carry_out(box, change):
    for file in change.files:
        if file.path.suffix == ".ipynb":
            notebook = read_notebook(file.path)
            assert notebook.text == file.text
            file = file._replace(text=notebook.saved, edits=list(map(notebook.saved_edit, file.edits)))
        bom = "\ufeff" if box.read(file.path).startswith("\ufeff") else ""
        assert box.read(file.path) == bom + file.text.removeprefix("\ufeff")
        box.write({file.path: (bom + file.applied().removeprefix("\ufeff")).encode()})
    for old, new in change.moves.items():
        new.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(old, new)
    return change


def renamed(box, name, place, new):
    return carry_out(box, rename(*cursor_on(box, name, place), new))


def moved(box, old, new):
    workspace, page, _ = cursor_on(box, PAGE, "$0")
    moves = {box.root / old: box.root / new}
    change = follow_moves(workspace, [page.project], moves)
    return carry_out(box, replace(change, moves=change.moves | moves))
