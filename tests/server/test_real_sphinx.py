"""The preview and Sphinx's second opinion, in an editor."""

import asyncio
import sys

import psutil
import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from tests.support.editor import open_editor
from tests.support.previews import Viewer, fetch, mark_of
from tests.support.sandbox import ALLOW_UNLISTED, PAGE
from tests.support.systems import not_on_windows

pytestmark = [pytest.mark.sphinx, pytest.mark.process]

PYTHON = {"python": sys.executable}
ALLOWED = {**PYTHON, "allow-build": True}
# Only a build can tell that this resolves `oolong` alone.
HANDLER = """
def resolve(app, env, node, content):
    if sum(map(ord, node["reftarget"])) == sum(map(ord, "oolong")):
        return content

def setup(app):
    app.connect("missing-reference", resolve)
"""
# It holds Sphinx up at a page that says "Wait", until there is a file `go`.
GATE = """
import time

def wait(app, document, source):
    while "Wait" in source[0] and not os.path.exists("../go"):
        open("../waiting", "w").close()
        time.sleep(0.05)

def setup(app):
    app.connect("source-read", wait)
"""
TITLE = "Tea\n===\n\n"
DEAD, TYPO = ("sencha", "unresolved-reference"), ("toast", "unresolved-name")


def answer_with(editor, title):
    """Returns the list to which each question is added."""
    questions = []

    def answer(params):
        questions.append(params.message)
        return next(action for action in params.actions if action.title == title)

    editor.client.protocol.fm.features[types.WINDOW_SHOW_MESSAGE_REQUEST] = answer
    return questions


async def get(url):
    return (await asyncio.to_thread(fetch, url))[1]


async def preview_of(editor, name=PAGE):
    return (await editor.execute("doc-lsp.preview", editor.uri(name), {"open": False}))["url"]


async def test_the_second_opinion_follows_unsaved_text_and_never_holds_ours_up(box):
    box.conf(f"{HANDLER}\nimport time\nwhile not os.path.exists('../go'): time.sleep(0.05)")
    box.write({PAGE: TITLE})
    async with open_editor(box, settings=ALLOWED) as editor:
        text = ":ref:`oolong` :ref:`sencha`\n\n.. autofunction:: kitchen.toast\n"
        editor.show(TITLE + text)
        await editor.findings([TYPO])
        box.write({"go": ""})
        await editor.findings([DEAD, TYPO])

        editor.show(f"{TITLE}A new line.\n\n{text}")
        await editor.until(lambda: editor.published[editor.uri()].version == 2)
        assert [found.range.start.line for found in editor.published[editor.uri()].diagnostics] == [5, 7]
        editor.show(TITLE + text.replace("sencha", "oolong"))
        await editor.findings([TYPO])


async def test_a_docstring_and_a_closed_page_get_it_too(box):
    code = 'def fill():\n    """See\n    :ref:`sencha`.\n    """\n'
    box.conf(HANDLER + ALLOW_UNLISTED)
    box.write(
        {PAGE: f"{TITLE}.. autofunction:: pantry.fill\n", "pantry.py": code, "docs/b.rst": ":ref:`sencha`"}
    )
    async with open_editor(box, flags=["--allow-build"], settings=PYTHON) as editor:
        editor.show(code, "pantry.py")
        await editor.findings([DEAD], "pantry.py")
        await editor.execute("doc-lsp.checkWorkspace")
        assert [found.code for found in editor.published[editor.uri("docs/b.rst")].diagnostics] == [DEAD[1]]


async def test_the_real_search_path_reaches_hover(box):
    box.conf("sys.path.append(os.path.abspath(bytes.fromhex('2e2e2f6c6962').decode()))")
    box.write({PAGE: TITLE, "lib/pantry.py": 'def fill():\n    """To the brim."""\n'})
    async with open_editor(box, settings=ALLOWED) as editor, asyncio.timeout(60):
        editor.show(f"{TITLE}.. autofunction:: pantry.fi$0ll\n")
        params = types.HoverParams(**editor.at_cursor())
        while "To the brim" not in str(await editor.client.text_document_hover_async(params)):
            await asyncio.sleep(0.1)


async def test_the_permission_does_not_reach_a_project_outside_the_workspace(box):
    for name in ("own", "other"):
        files = {"pyproject.toml": "", "docs/conf.py": f"open('../ran', 'w').close()\n{HANDLER}", PAGE: TITLE}
        box.write({f"{name}/{file}": text for file, text in files.items()})
    async with open_editor(box, settings=ALLOWED, folders=["own"]) as editor:
        editor.show(f"{TITLE}:ref:`sencha`\n", f"own/{PAGE}")
        editor.show(TITLE, f"other/{PAGE}")
        await editor.findings([DEAD], f"own/{PAGE}")
        questions = answer_with(editor, "Cancel")
        assert await editor.execute("doc-lsp.preview", editor.uri(f"other/{PAGE}")) is None
    assert (len(questions), (box.root / "other/ran").exists()) == (1, False)


async def test_withdrawing_the_permission_ends_sphinx(box):
    box.conf(HANDLER)
    box.write({PAGE: TITLE})
    async with open_editor(box, settings=ALLOWED) as editor:
        editor.show(f"{TITLE}:ref:`sencha`\n")
        await editor.findings([DEAD])
        server = psutil.Process(editor.client._server.pid)
        assert len(server.children()) == 1
        params = types.DidChangeConfigurationParams({"doc-lsp": {"allow-build": False}})
        editor.client.workspace_did_change_configuration(params)
        await editor.findings([])
        await editor.until(lambda: not server.children())


@pytest.mark.parametrize(
    ("python", "code", "words"),
    [(".venv", "", "has no Sphinx. Install"), (sys.executable, "1 / 0", "ZeroDivision")],
)
async def test_one_message_tells_why_there_is_no_build_and_all_else_works(box, python, code, words):
    box.conf(code)
    box.write({PAGE: TITLE})
    async with open_editor(box, settings={**ALLOWED, "python": python}) as editor:
        editor.show(TITLE)
        await editor.until(lambda: editor.client.messages)
        editor.show(f"{TITLE}.. autofunction:: kitchen.toast\n")
        await editor.findings([TYPO])
        await asyncio.sleep(1)
        assert [words in each.message for each in editor.client.messages] == [True]


async def test_a_preview_asks_once_and_shows_unsaved_text(box):
    box.conf("extensions += ['myst_parser']\nopen('../ran', 'w').close()")
    box.write(
        {PAGE: f"{TITLE}.. include:: ../notes.rst\n", "notes.rst": "Saved.\n", "docs/tea.md": "# Tea\n"}
    )
    async with open_editor(box, settings=PYTHON) as editor:
        editor.show("# Tea\n\nUnsaved *text*.\n", "docs/tea.md")
        answer_with(editor, "Cancel")
        assert await editor.execute("doc-lsp.preview") is None
        assert not (box.root / "ran").exists()

        questions = answer_with(editor, "Run Sphinx")
        url = (await editor.execute("doc-lsp.preview"))["url"]
        assert "<p>Unsaved <em>text</em>.</p>" in await get(url)
        await editor.until(lambda: editor.client.shown_documents)
        assert [(each.uri, each.external) for each in editor.client.shown_documents] == [(url, True)]

        editor.show("Typed.\n", "notes.rst")
        url = await preview_of(editor, "notes.rst")
        assert url.endswith("/index.html") and "<p>Typed.</p>" in await get(url)
        editor.client.text_document_did_close(types.DidCloseTextDocumentParams(editor.document("notes.rst")))
        assert "<p>Saved.</p>" in await get(await preview_of(editor))
        assert len(questions) == 1


@not_on_windows("a shell script as its browser")
async def test_an_editor_that_can_neither_ask_nor_open_a_browser(box, monkeypatch):
    box.write({PAGE: TITLE, "browser": f"#!/bin/sh\necho $1 > '{box.root}/opened'\n"})
    (box.root / "browser").chmod(0o755)
    monkeypatch.setenv("BROWSER", str(box.root / "browser"))

    def as_helix(capabilities):
        capabilities.window.show_document = None

    async with open_editor(box, settings=PYTHON, adjust=as_helix) as editor:
        editor.show(TITLE)
        assert await editor.execute("doc-lsp.preview") is None
        assert "Set 'allow-build'" in editor.client.messages[0].message

        params = types.DidChangeConfigurationParams({"doc-lsp": {"allow-build": True}})
        editor.client.set_configuration({"allow-build": True}, section="doc-lsp")
        editor.client.workspace_did_change_configuration(params)
        url = (await editor.execute("doc-lsp.preview"))["url"]
        await editor.until(lambda: (box.root / "opened").exists() and box.read("opened") == f"{url}\n")


async def test_the_last_good_page_stays_while_the_text_is_broken(box):
    box.conf("def setup(app): app.add_role('crash', lambda *arguments: 1 / 0)")
    box.write({PAGE: f"{TITLE}Good.\n", "docs/other.rst": "Other\n=====\n"})
    async with open_editor(box, settings=ALLOWED) as editor:
        editor.show(box.read())
        assert "Good." in await get(await preview_of(editor))
        for text, words in ((".. not::\n", "Unknown directive type"), (":crash:`x`\n", "ZeroDivisionError")):
            editor.show(TITLE + text)
            page = await get(await preview_of(editor))
            assert "Good." in page and words in page
        assert 'data-problem=""' in await get(await preview_of(editor, "docs/other.rst"))

        editor.show(f"{TITLE}Better.\n\n.. not::\n")
        box.write({PAGE: editor.texts[PAGE]})
        assert "Better." in await get(await preview_of(editor))


async def test_the_preview_follows_edits_and_a_click_leads_to_the_source(box):
    markdown = (
        "# More\n\nOne.\n\n```{eval-rst}\n.. autofunction:: kitchen.brew\n```\n\n```{note}\nTwo.\n```\n"
    )
    text = f"{TITLE}One.\n\n.. autosummary::\n\n   kitchen.Kettle\n\n.. include:: ../notes.rst\n\nTwo.\n"
    box.conf("extensions += ['myst_parser']")
    box.write({PAGE: text, "notes.rst": "A\n\nIncluded.\n", "docs/more.md": markdown})
    docstring = box.read("kitchen/__init__.py").split("\n").index('    """Make tea."""')

    async def click(words):
        shown = len(editor.client.shown_documents)
        await viewer.send(click=mark_of(html, words))
        await editor.until(lambda: editor.client.shown_documents[shown:])
        place = editor.client.shown_documents[-1]
        return place.uri.removeprefix(f"{box.root.as_uri()}/"), place.selection.start.line

    async with open_editor(box, settings=ALLOWED) as editor:
        editor.show(text)
        viewer = await Viewer.of(await preview_of(editor))
        html = await viewer.message("html")
        await viewer.message("cursor")
        places = [await click(words) for words in ("Tea<a", "One.", "Boils water", "Included.", "Two.")]
        assert places == [(PAGE, 0), (PAGE, 3), (PAGE, 7), ("notes.rst", 2), (PAGE, 11)]

        editor.show(text.replace("Two.", "Three."))
        html = await viewer.message("html", "Three.")
        assert await viewer.message("cursor") == mark_of(html, "Three.")

        editor.show(markdown, "docs/more.md")
        assert await viewer.message("document") == "more"
        viewer = await Viewer.of(await preview_of(editor, "docs/more.md"))
        html = await viewer.message("html")
        places = [await click(words) for words in ("More<a", "One.", "Make tea.", "Two.")]
        assert places[2] == ("kitchen/__init__.py", docstring)
        assert [line for _, line in places[:2] + places[3:]] == [0, 2, 9]


async def test_the_preview_follows_an_edit_that_came_while_a_page_was_written(box):
    box.conf(GATE)
    box.write({PAGE: TITLE})
    async with open_editor(box, settings=ALLOWED) as editor:
        editor.show(TITLE)
        viewer = await Viewer.of(await preview_of(editor))
        await viewer.message("cursor")
        editor.show(f"{TITLE}Wait.\n")
        await editor.until((box.root / "waiting").exists)
        editor.show(f"{TITLE}Wait.\n\nPour.\n")
        await preview_of(editor)  # With its answer, the server has the edit.
        box.write({"go": ""})
        html = await viewer.message("html", "Pour.")
        assert await viewer.message("cursor") == mark_of(html, "Pour.")


async def test_unsaved_text_does_not_outlive_its_editor(box):
    box.write({PAGE: f"{TITLE}.. toctree::\n\n   other\n", "docs/other.rst": "Other\n=====\n"})
    for text in (f"{TITLE}.. toctree::\n   :caption: Unsaved\n\n   other\n", box.read()):
        async with open_editor(box, settings=ALLOWED) as editor:
            editor.show(text)
            page = await get(await preview_of(editor, "docs/other.rst"))
            assert ("Unsaved" in page) == ("Unsaved" in text)


async def test_a_file_that_no_page_shows_is_refused(box):
    box.write({PAGE: TITLE, "README.rst": TITLE})
    async with open_editor(box, settings=ALLOWED) as editor:
        with pytest.raises(JsonRpcException, match=r"README\.rst is no page of"):
            await preview_of(editor, "README.rst")
