"""VS Code, as code-server on loopback, in a window of Chromium."""

import contextlib
import json
import os
import random
import re
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import expect, sync_playwright
from programs import PATIENCE, REPOSITORY, program, until

EXTENSION = REPOSITORY / "editors/vscode"
PACKAGE = EXTENSION / "doc-lsp.vsix"
_CHROMIUM_FLAGS = ("--disable-gpu", "--disable-quic", "--disable-background-networking")
_QUIET = {
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.colorTheme": "Default Dark Modern",
    "chat.disableAIFeatures": True,
    "editor.fontSize": 13,
    "editor.minimap.enabled": False,
    "editor.stickyScroll.enabled": False,
    "extensions.autoCheckUpdates": False,
    "files.autoSave": "off",
    "git.enabled": False,
    "telemetry.telemetryLevel": "off",
    "security.workspace.trust.startupPrompt": "never",
}


@contextlib.contextmanager
def private_network():
    """Yields what to put before a command so that it sees loopback alone, where the system allows that."""
    holder = ["unshare", "--net", "sh", "-c", "ip link set lo up && echo ready && exec cat"]
    if not all(map(shutil.which, ("unshare", "nsenter", "ip"))):
        yield []
        return
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(holder, **pipes) as process:
        ready = process.stdout.readline()
        yield [shutil.which("nsenter"), f"--net=/proc/{process.pid}/ns/net"] if ready else []


@contextlib.contextmanager
def chromium(network, folder):
    wrapper = folder / "chromium"
    wrapper.write_text(f'#!/bin/sh\nexec {shlex.join([*network, program("chromium")])} "$@"\n')
    wrapper.chmod(0o755)
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        # Chromium refuses its sandbox to root.
        options = {"args": _CHROMIUM_FLAGS, "chromium_sandbox": os.geteuid() != 0}
        with playwright.chromium.launch(executable_path=wrapper, **options) as browser:
            yield browser


class CodeServer:
    """One installation. Its PATH has Node, a bare Python and a few tools, and no `doc-lsp`."""

    def __init__(self, network, home):
        self.home, self.tools = home, home / "bin"
        wrapper = Path(program("code-server"))
        self.tools.mkdir(parents=True)
        (self.tools / "python3").symlink_to(sys._base_executable)
        # It needs the version of Node that it was packaged with.
        node = shutil.which("node", path=wrapper.parent) or program("node")
        for tool in (node, *map(program, ("sh", "bash", "env", "dirname", "readlink", "realpath", "uname"))):
            (self.tools / Path(tool).name).symlink_to(tool)
        self._command = [*network, wrapper, "--user-data-dir", home / "data"]
        self._command += ["--extensions-dir", home / "extensions"]
        self.environment = {"HOME": str(home), "PATH": str(self.tools), "EXTENSIONS_GALLERY": "{}"}
        # Otherwise extensions get the PATH of a login shell.
        self.environment["VSCODE_CLI"] = "1"

    def install(self, package):
        command = [*self._command, "--install-extension", package]
        subprocess.run(command, env=self.environment, check=True, timeout=3 * PATIENCE)

    def configure(self, settings):
        """The user's own settings. Those that concern the machine have a file to themselves here."""
        for scope, values in (("User", _QUIET), ("Machine", settings)):
            (self.home / "data" / scope).mkdir(parents=True, exist_ok=True)
            (self.home / "data" / scope / "settings.json").write_text(json.dumps(values))

    @contextlib.contextmanager
    def serving(self, *, trusted):
        flags = [
            "--bind-addr",
            "127.0.0.1:0",
            "--auth",
            "none",
            "--disable-telemetry",
            "--disable-update-check",
        ]
        flags += ["--disable-workspace-trust"] if trusted else []
        log = self.home / "code-server.log"
        with open(log, "wb") as output:
            process = subprocess.Popen(
                [*self._command, *flags], env=self.environment, stdout=output, stderr=output, process_group=0
            )
        try:
            yield until(lambda: re.search(r"listening on (http://127\.0\.0\.1:\d+)/", log.read_text()))[1]
        finally:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


class Workbench:
    def __init__(self, page):
        self.page, self.keyboard = page, page.keyboard
        self.editor = page.locator(".editor-instance .view-lines")
        self.errors = page.locator(".editor-instance .squiggly-error")
        self.warnings = page.locator(".editor-instance .squiggly-warning")
        self.hover = page.locator(".monaco-resizable-hover .monaco-hover:visible")
        self.suggestions = page.locator(".suggest-widget .monaco-list-row")
        self.details = page.locator(".suggest-details")
        self.status = page.locator('[id="doc-lsp.doc-lsp.status"]')
        self.messages = page.locator(".notification-list-item-message")
        self.panel = page.locator(".part.panel")

    def open(self, address, folder, file):
        payload = json.dumps([["openFile", f"vscode-remote://{address.removeprefix('http://')}{file}"]])
        self.page.goto(f"{address}/?folder={quote(str(folder))}&payload={quote(payload)}")
        expect(self.editor).to_be_visible()

    def choose(self, label):
        """From the open quick pick."""
        self.page.locator(".quick-input-list .monaco-list-row:visible", has_text=label).first.click()

    def command(self, title):
        self.keyboard.press("F1")
        self.page.locator(".quick-input-box input").fill(f">{title}")
        self.choose(title)

    def go_to(self, line, column):
        self.page.locator(".tabs-container .tab.active").first.click()
        self.page.mouse.move(0, 0)  # Or the tab's tooltip would come up.
        # The click focuses the editor again from a timer, which a key can overtake. Timers run in order.
        self.page.evaluate("new Promise(resolve => setTimeout(resolve))")
        self.keyboard.press("Control+g")
        field = self.page.locator(".quick-input-box input")
        field.fill(f":{line}:{column}")
        expect(self.page.locator(".quick-input-list")).to_contain_text(f"line {line}")
        field.press("Enter")
        expect(self.page.locator(".statusbar")).to_contain_text(f"Ln {line}, Col {column}")

    def show_details(self):
        """Of the chosen suggestion. The key does nothing until they have come from the server."""

        def shown():
            self.keyboard.press("Control+Space")
            self.page.wait_for_timeout(1000)
            return self.details.is_visible()

        until(shown)

    def open_file(self, name):
        self.keyboard.press("Control+p")
        self.page.locator(".quick-input-box input").fill(name)
        self.choose(name)
        # The tab is there before the editor, which closes any quick pick when it takes the focus.
        expect(
            self.page.locator(f'.editor-instance .monaco-editor.focused[data-uri$="{name}"]')
        ).to_be_visible()

    def point_at(self, word):
        """The word has to end its line."""
        line = self.editor.locator(".view-line > span", has_text=word).bounding_box()
        self.page.mouse.move(line["x"] + line["width"] - 20, line["y"] + line["height"] / 2, steps=3)

    def show_hover(self):
        self.keyboard.press("Control+k")
        self.keyboard.press("Control+i")


class Typist:
    """Presses a key every 150 to 400 ms, and looks at the screen where a person would."""

    def __init__(self, window, seed):
        self.window, self.random, self.last = window, random.Random(seed), 0.0
        self.list = window.page.locator(".suggest-widget.visible")

    def press(self, *keys):
        for key in keys:
            pause = self.last + self.random.uniform(0.15, 0.4) - time.monotonic()
            self.window.page.wait_for_timeout(max(pause, 0) * 1000)
            self.last = time.monotonic()
            self.window.keyboard.press(key)

    def type(self, text):
        self.press(*({"\n": "Enter", "\t": "Tab"}.get(letter, letter) for letter in text))

    def sees(self, label):
        """Wait until the open list has this item selected."""
        expect(self.list.locator(".monaco-list-row.focused .label-name")).to_have_text(label)

    def accept(self, letters, label):
        self.type(letters)
        self.sees(label)
        self.press("Enter")

    def quick_fix(self, title, keys=("Escape", "Control+.")):
        """Ask until the editor has it, since the findings on screen may be those of an earlier key."""

        def is_offered():
            self.press(*keys)
            self.window.page.wait_for_timeout(1000)
            return self.window.page.locator(".action-widget .focused", has_text=title).is_visible()

        until(is_offered)
        self.press("Enter")

    def sees_no_list(self):
        """Not even after a moment's thought, in which one would have come."""
        self.window.page.wait_for_timeout(600)
        expect(self.list).to_be_hidden()
