"""The main job, through a real server process."""

import pytest
from lsprotocol import types

from tests.support.editor import PROFILES, open_editor
from tests.support.sandbox import KITCHEN

pytestmark = pytest.mark.process

TABLE = """
.. currentmodule:: kitchen

.. autosummary::

   {}
"""
# The class's name takes 2, 3 or 6 units, as the editor counts code points, UTF-16 or UTF-8.
WIDE = "\u00c9\U00020bb7"


@pytest.fixture(params=PROFILES)
async def editor(box, request):
    box.write({"kitchen/__init__.py": f"{KITCHEN}\n\nclass K{WIDE}(Kettle): {WIDE} = 1; whistle = 2\n"})
    async with open_editor(box, request.param) as editor:
        assert editor.encoding == PROFILES[request.param]
        yield editor


async def test_a_typo_is_marked_and_its_quick_fix_clears_it(editor):
    editor.show(TABLE.format(f"~K{WIDE}.bo$0ill"))
    (found,) = await editor.findings([("boill", "unresolved-name")])
    assert (found.source, found.severity) == ("doc-lsp", types.DiagnosticSeverity.Error)

    params = types.CodeActionParams(editor.document(), found.range, types.CodeActionContext([found]))
    first = (await editor.client.text_document_code_action_async(params))[0]
    fixed = editor.edited(first.edit.changes[editor.uri()])
    assert fixed.endswith(f"~K{WIDE}.boil\n")
    editor.show(fixed)
    await editor.findings([])


async def test_completion_replaces_the_word_and_resolves_its_docs_later(editor):
    editor.show(TABLE.format(f"~K{WIDE}.bo$0xyz"))
    offered = await editor.client.text_document_completion_async(types.CompletionParams(**editor.at_cursor()))
    item = offered.items[0]
    assert (item.label, item.kind, item.documentation) == ("boil", types.CompletionItemKind.Method, None)
    assert editor.edited([item.text_edit]).endswith(f"~K{WIDE}.boil\n")
    documentation = (await editor.client.completion_item_resolve_async(item)).documentation
    assert "Heat the water." in getattr(documentation, "value", documentation)


async def test_hover(editor):
    editor.show(TABLE.format(f"~K{WIDE}.bo$0il"))
    shown = await editor.client.text_document_hover_async(types.HoverParams(**editor.at_cursor()))
    assert editor.text_in(shown.range) == "boil"
    assert "def boil(degrees: int = 100) -> bool" in shown.contents.value


async def test_definition_lands_on_the_name(editor):
    editor.show(TABLE.format(f"~K{WIDE}.whi$0stle"))
    place = await editor.client.text_document_definition_async(types.DefinitionParams(**editor.at_cursor()))
    assert place.uri == editor.uri("kitchen/__init__.py")
    assert editor.text_in(place.range, "kitchen/__init__.py") == "whistle"


async def test_fix_all(box):
    async with open_editor(box) as editor:
        editor.show(TABLE.format("$0kitchen.brew\n   Kettle\n   Kettle\n   Ketle"))
        cursor = editor.at_cursor()["position"]
        context = types.CodeActionContext([], only=["source.fixAll"])
        params = types.CodeActionParams(editor.document(), types.Range(cursor, cursor), context)
        (action,) = await editor.client.text_document_code_action_async(params)
        assert editor.edited(action.edit.changes[editor.uri()]).endswith("\n   brew\n   Kettle\n   Ketle\n")


async def test_saving_python_updates_open_pages(box):
    async with open_editor(box) as editor:
        editor.show(TABLE.format("toast"))
        await editor.findings([("toast", "unresolved-name")])
        box.write({"kitchen/__init__.py": "def toast(): ..."})
        await editor.findings([])


async def test_saving_settings_updates_open_pages(box):
    async with open_editor(box) as editor:
        editor.show(TABLE.format("toast"))
        await editor.findings([("toast", "unresolved-name")])
        box.write({"doc-lsp.toml": 'ignore-names = ["kitchen.t*"]'})
        await editor.findings([])


async def test_installing_a_package_updates_open_pages(box):
    async with open_editor(box) as editor:
        editor.show(".. autofunction:: pantry.stok")
        await editor.findings([("pantry", "package-not-found")])
        box.write({f"{box.site}/pantry.py": "def stock(): ..."})
        await editor.findings([("stok", "unresolved-name")])


async def test_editor_settings_beat_files(box):
    box.write({"doc-lsp.toml": 'ignore = ["unresolved-name"]'})
    async with open_editor(box, settings={"ignore": ["duplicate-entry"]}) as editor:
        editor.show(TABLE.format("brew\n   brew\n   toast"))
        await editor.findings([("toast", "unresolved-name")])


async def test_a_bad_setting_is_shown_and_checking_goes_on(box):
    box.write({"doc-lsp.toml": "exlude = []"})
    async with open_editor(box) as editor:
        editor.show(TABLE.format("toast"))
        await editor.findings([("toast", "unresolved-name")])
        assert "Did you mean 'exclude'?" in editor.client.messages[0].message


async def test_a_lone_file_needs_no_workspace(box):
    async with open_editor(box, folders=()) as editor:
        editor.show(TABLE.format("toast"))
        await editor.findings([("toast", "unresolved-name")])


async def test_each_root_has_its_own_settings(box):
    for root in ("one", "two"):
        box.write({f"{root}/doc-lsp.toml": 'source-roots = ["lib"]', f"{root}/lib/kitchen.py": f"{root} = 1"})
    async with open_editor(box, folders=("one", "two")) as editor:
        for root, wrong in (("one", "two"), ("two", "one")):
            editor.show(TABLE.format("one\n   two"), f"{root}/api.rst")
            await editor.findings([(wrong, "unresolved-name")], f"{root}/api.rst")


async def test_an_unsaved_include_sets_the_scope_of_its_includer(box):
    box.write({"docs/scope.inc": ".. currentmodule:: kitchen"})
    async with open_editor(box) as editor:
        editor.show(".. include:: scope.inc\n\n.. autofunction:: brew")
        await editor.findings([])
        editor.show(".. currentmodule:: json", "docs/scope.inc")
        await editor.findings([("brew", "unresolved-name")])


async def test_static_answers_do_not_wait_for_an_import(box):
    slow = """
        import os, time
        while not os.path.exists("go"):
            time.sleep(0.01)
        print("noise")
        globals().update({name: len for name in os.listdir(".")})
    """
    box.write({"slow.py": slow})
    async with open_editor(box, flags=["--allow-import"]) as editor:
        editor.show(TABLE.format("toast\n   slow.go\n   slow.stop"))
        await editor.findings([("toast", "unresolved-name")])
        box.write({"docs/go": ""})
        await editor.findings([("toast", "unresolved-name"), ("stop", "unresolved-name")])
