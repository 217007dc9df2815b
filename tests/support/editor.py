"""An editor that talks to a real server process, with the capabilities that real editors announce."""

import asyncio
import contextlib
import sys

import pytest_lsp
from lsprotocol import types

from tests.support.sandbox import PAGE, marked

PROFILES = {"visual-studio-code": "utf-16", "neovim": "utf-8", "emacs": "utf-32"}
PATIENCE = 60
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Editor:
    def __init__(self, box, client, capabilities):
        self.box, self.client, self.capabilities = box, client, capabilities
        encoding = capabilities.position_encoding or "utf-16"
        self.encoding = getattr(encoding, "value", encoding)
        self.texts, self.versions, self.cursors, self.published = {}, {}, {}, {}

    def uri(self, name=PAGE):
        return (self.box.root / name).as_uri()

    def document(self, name=PAGE):
        return types.TextDocumentIdentifier(self.uri(name))

    def show(self, text, name=PAGE):
        """Open a marked page without saving it, or replace its text."""
        page, uri = marked(text), self.uri(name)
        self.texts[name], self.cursors[name] = page.text, page.cursor
        version = self.versions[name] = self.versions.get(name, 0) + 1
        if version == 1:
            language = {"py": "python", "md": "markdown"}.get(name.rpartition(".")[2], "restructuredtext")
            item = types.TextDocumentItem(uri, language, version, page.text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        else:
            change = types.TextDocumentContentChangeWholeDocument(page.text)
            document = types.VersionedTextDocumentIdentifier(version, uri)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def at_cursor(self, name=PAGE):
        """The `text_document` and `position` arguments of a request."""
        line, column = self.cursors[name]
        codec, unit = _UNITS[self.encoding]
        character = len(self.texts[name].split("\n")[line][:column].encode(codec)) // unit
        return {"text_document": self.document(name), "position": types.Position(line, character)}

    def _offset(self, text, position):
        (codec, unit), lines = _UNITS[self.encoding], [*text.split("\n"), ""]
        before = lines[position.line].encode(codec)[: position.character * unit].decode(codec)
        return sum(len(line) + 1 for line in lines[: position.line]) + len(before)

    def text_in(self, span, name=PAGE):
        text = self.texts[name] if name in self.texts else self.box.read(name)
        return text[self._offset(text, span.start) : self._offset(text, span.end)]

    def edited(self, edits, name=PAGE):
        text = self.texts[name] if name in self.texts else self.box.read(name)
        for edit in sorted(edits, key=lambda edit: edit.range.start, reverse=True):
            start, end = (self._offset(text, position) for position in (edit.range.start, edit.range.end))
            text = text[:start] + edit.new_text + text[end:]
        return text

    async def execute(self, command, *arguments):
        params = types.ExecuteCommandParams(command, list(arguments))
        return await self.client.workspace_execute_command_async(params)

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                await asyncio.sleep(0.01)

    async def findings(self, expected, name=PAGE):
        """Wait until the page's diagnostics are these pairs of marked text and code, and return them."""

        def current():
            params = self.published.get(self.uri(name))
            if params and params.version == self.versions[name]:
                return [(self.text_in(found.range, name), found.code) for found in params.diagnostics]
            return None

        with contextlib.suppress(TimeoutError):
            await self.until(lambda: current() == expected)
        assert current() == expected
        return self.published[self.uri(name)].diagnostics


@contextlib.asynccontextmanager
async def open_editor(
    box, profile="visual-studio-code", *, flags=(), settings=None, folders=(".",), adjust=None
):
    """Diagnostics are pushed, unless `adjust`, which may edit the capabilities, asks to pull them."""
    client = pytest_lsp.make_test_lsp_client()
    await client.start_io(sys.executable, "-m", "doc_lsp", "serve", *flags, cwd=box.root)
    capabilities = pytest_lsp.client_capabilities(profile)
    capabilities.text_document.diagnostic = None
    if adjust:
        adjust(capabilities)
    roots = [types.WorkspaceFolder((box.root / name).as_uri(), name) for name in folders]
    params = types.InitializeParams(
        capabilities,
        root_uri=roots[0].uri if roots else None,
        workspace_folders=roots or None,
        initialization_options=settings,
    )
    features = client.protocol.fm.features
    features.setdefault(types.CLIENT_REGISTER_CAPABILITY, lambda params: None)
    features.setdefault(types.WORKSPACE_SEMANTIC_TOKENS_REFRESH, lambda params: None)
    try:
        editor = Editor(box, client, (await client.initialize_session(params)).capabilities)
        # pytest-lsp keeps the diagnostics, but not the version that they are for.
        features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = lambda p: editor.published.update({p.uri: p})
        yield editor
    finally:
        await asyncio.wait_for(client.shutdown_session(), PATIENCE)
        await client.stop()
