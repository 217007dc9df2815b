"""Real Helix in a terminal, with the shipped configuration."""

import subprocess

import pytest
from programs import REPOSITORY, environment_of_a_user, program, until

from tests.support.sandbox import PAGE

pytestmark = pytest.mark.process


def test_diagnostic_quick_fix_hover_and_completion(box, tmp_path_factory):
    helix, tmux = program("hx"), [program("tmux"), "-u", "-S", tmp_path_factory.mktemp("tmux") / "s"]
    languages = (REPOSITORY / "editors/helix/languages.toml").read_text()
    box.write({".home/.config/helix/languages.toml": languages})
    box.conf('extensions += ["myst_parser"]')
    box.write(
        {PAGE: ".. autosummary::\n\n   kitchen.Kettle.boill\n", "docs/tea.md": "{fucn}`kitchen.brew`\n"}
    )

    def terminal(*arguments):
        environment = environment_of_a_user(box.root / ".home")
        return subprocess.check_output([*tmux, *arguments], cwd=box.root, env=environment, encoding="utf-8")

    def press(*keys, then):
        if keys:
            terminal("send-keys", *keys)
        until(lambda: then in terminal("capture-pane", "-p"))

    terminal("new-session", "-d", "-x", "160", "-y", "40", helix, f"{PAGE}:3:20")
    try:
        press(then="Did you mean 'boil'?")
        press("Space", "a", then="Change to 'boil'")
        press("Enter", then="[+]")
        press("g", "l", "Space", "k", then="Heat the water.")
        press("o", "kitchen.Kettle.swi", then="switch_off")
        press("C-c", then="INS")
        press("Escape", then="NOR")
        press(":open docs/tea.md:1:3", "Enter", then="Did you mean 'func'?")
    finally:
        print(terminal("capture-pane", "-p", ";", "kill-server"))
