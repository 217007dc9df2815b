"""Installations as Windows and macOS lay them out. These are written from their manuals, not recorded."""

import pytest

from doc_lsp.disk import Disk
from doc_lsp.python.environment import find_environment
from tests.support.systems import not_on_windows

FRAMEWORK = "brew/Cellar/python@3.13/3.13.1/Frameworks/Python.framework/Versions/3.13"


def test_conda_on_windows_has_its_own_version(box):
    box.write({f"env/{name}": "" for name in ("python.exe", "python3.dll", "python39.dll", "Lib/os.py")})
    box.write({"env/Lib/site-packages/pantry.py": ""})
    for chosen in ("env", "env/python.exe"):
        environment = find_environment(Disk(), box.root, box.root / chosen)
        assert environment.version == (3, 9)
        assert box.root / "env/Lib/site-packages" in environment.sites.folders


@not_on_windows("symbolic links")
@pytest.mark.parametrize("chosen", ["brew", "brew/bin/python3", "copied", FRAMEWORK])
def test_homebrew_keeps_its_library_in_a_framework(box, chosen):
    box.write({f"{FRAMEWORK}/bin/python3.13": "", f"{FRAMEWORK}/lib/python3.13/os.py": ""})
    box.write(
        {"brew/lib/python3.13/site-packages/pantry.py": "", "brew/bin/brew": "", "copied/bin/python": ""}
    )
    settings = f"home = {box.root}/brew/bin\nversion = 3.13.1\ninclude-system-site-packages = true"
    box.write({"copied/pyvenv.cfg": settings})
    library = box.root / FRAMEWORK / "lib/python3.13"
    (library / "site-packages").symlink_to(box.root / "brew/lib/python3.13/site-packages")
    for link in ("brew/bin/python3", "brew/bin/python3.13", f"{FRAMEWORK}/bin/python3"):
        (box.root / link).symlink_to(box.root / FRAMEWORK / "bin/python3.13")
    environment = find_environment(Disk(), box.root, box.root / chosen)
    assert (environment.version, environment.stdlib) == ((3, 13), library)
    assert any((site / "pantry.py").exists() for site in environment.sites.folders)
