"""Launchers are followed to their environment without being run."""

import os

import pytest

from doc_lsp.disk import Disk
from doc_lsp.python import launchers
from doc_lsp.python.environment import find_environment
from doc_lsp.settings import SettingsError, interpreter_path

INSTALLS = {".pyenv": "versions", ".asdf": "installs/python", "mise": "installs/python"}


class Home:
    def __init__(self, root):
        self.root = root

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(0o755)
        return path

    def install(self, prefix, version):
        short = ".".join(version.split(".")[:2])
        self.write(f"{prefix}/lib/python{short}/os.py", "")
        for name in ("python", f"python{short}"):
            self.write(f"{prefix}/bin/{name}", "")

    def manage(self, manager):
        for version in ("3.9.18", "3.12.2", "3.12.10"):
            self.install(f"{manager}/{INSTALLS[manager]}/{version}", version)
        for name in ("python", "python3.12"):
            self.write(f"{manager}/shims/{name}", "#!/bin/sh\nexit 1\n")

    def found(self, setting=None):
        """The name of the environment's folder."""
        return find_environment(
            Disk(), self.root, setting and interpreter_path(setting, self.root)
        ).prefix.name


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("PYENV_VERSION", "ASDF_PYTHON_VERSION", "MISE_PYTHON_VERSION", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    folders = [*(f"{manager}/shims" for manager in INSTALLS), "tools", "system/bin"]
    monkeypatch.setenv("PATH", os.pathsep.join(str(tmp_path / folder) for folder in folders))
    monkeypatch.setenv("HOME", str(tmp_path))
    home = Home(tmp_path)
    home.install("system", "3.11.2")
    return home


@pytest.mark.parametrize(
    ("manager", "file", "text", "version"),
    [
        (".pyenv", ".pyenv/version", "3.9.18\n3.12.2\n", "3.9.18"),
        (".pyenv", ".pyenv/version", "# not 3.9.18\n3.12\n", "3.12.10"),
        (".pyenv", ".pyenv/version", "system\n3.9.18\n", "system"),
        (".pyenv", ".pyenv/version", "", "system"),
        (".asdf", ".tool-versions", "nodejs 3.9.18\npython 3.12.2 3.9.18  # both\n", "3.12.2"),
        ("mise", ".tool-versions", "python 3.9\n", "3.9.18"),
        ("mise", ".config/mise/config.toml", "[tools]\npython = '3.12'\n", "3.12.10"),
        ("mise", ".config/mise/config.toml", "[tools]\npython = [{version = '3.9'}, '3.12']\n", "3.9.18"),
        ("mise", ".config/mise/config.toml", "[tools", "system"),
    ],
)
def test_a_shim_stands_for_the_version_that_the_user_has_selected(home, manager, file, text, version):
    home.manage(manager)
    home.write(file, text)
    assert home.found() == home.found("python") == home.found(f"{manager}/shims/python") == version


@pytest.mark.parametrize(
    ("manager", "variable"),
    [(".pyenv", "PYENV_VERSION"), (".asdf", "ASDF_PYTHON_VERSION"), ("mise", "MISE_PYTHON_VERSION")],
)
def test_the_shell_selects_before_any_file(home, monkeypatch, manager, variable):
    home.manage(manager)
    home.write(".pyenv/version", "3.9.18")
    home.write(".tool-versions", "python 3.9.18")
    monkeypatch.setenv(variable, "3.12.2")
    assert home.found() == "3.12.2"


@pytest.mark.parametrize(("selected", "version"), [("3.9.18 3.12.2", "3.12.2"), ("3.9.18", "3.12.10")])
def test_a_command_with_a_version_finds_one_that_has_it(home, selected, version):
    home.manage(".pyenv")
    home.write(".pyenv/version", selected)
    assert home.found("python3.12") == version


def test_a_shim_that_is_a_link_is_not_taken_for_the_python_beside_its_target(home):
    home.manage("mise")
    home.write(".tool-versions", "python 3.9.18")
    (home.root / "mise/shims/python").unlink()
    (home.root / "mise/shims/python").symlink_to(home.write("system/bin/mise", ""))
    assert home.found() == "3.9.18"


@pytest.mark.parametrize(
    "line",
    ['exec ROOT/conda/bin/python "$@"', '  exec "$HOME/conda/bin/python" "$@"', "~/conda/bin/python $@"],
)
def test_a_script_that_hands_over_to_an_interpreter(home, line):
    home.install("conda", "3.12.2")
    home.write("tools/python3.12", f"#!/bin/sh\nexport A=1\n{line.replace('ROOT', str(home.root))}\n")
    assert home.found("python3.12") == "conda"


def test_launchers_in_a_circle(home):
    home.write("other/python3.12", '#!/bin/sh\nexec ~/other/python3.12 "$@"\n')
    with pytest.raises(SettingsError, match="A launcher is never run"):
        home.found("other/python3.12")


def test_an_unknown_launcher_on_the_path_gives_way_to_the_next_of_its_name(home, monkeypatch):
    home.write("tools/python3.12", "#!/bin/sh\nexit 1\n")
    assert home.found("python3.12") == "system"
    home.install("conda", "3.12.2")
    monkeypatch.setenv("PATH", os.pathsep.join([os.environ["PATH"], str(home.root / "conda/bin")]))
    assert home.found("python3.12") == "conda"


def test_the_launcher_of_macos(home, monkeypatch):
    monkeypatch.setattr(launchers, "_APPLE_LAUNCHER", home.write("tools/python3", ""))
    monkeypatch.setenv("DEVELOPER_DIR", str(home.root / "Xcode"))
    home.install("Xcode/Versions/3.9", "3.9.6")
    (home.root / "Xcode/usr/bin").mkdir(parents=True)
    (home.root / "Xcode/usr/bin/python3").symlink_to(home.root / "Xcode/Versions/3.9/bin/python3.9")
    assert home.found("python3") == "3.9"


@pytest.mark.parametrize("launcher", ["Windows/py.exe", "WindowsApps/python.exe"])
def test_the_launchers_of_windows(home, monkeypatch, launcher):
    monkeypatch.setenv("LOCALAPPDATA", str(home.root))
    for folder in ("Python39", "Python313"):
        for name in ("python.exe", "Lib/os.py"):
            home.write(f"Programs/Python/{folder}/{name}", "")
    assert home.found(str(home.write(launcher, ""))) == "Python313"
