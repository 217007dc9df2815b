"""The real programs that these tests drive. `.ci/editors` installs them."""

import os
import shutil
import sysconfig
import time
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[2]
PATIENCE = 45


def require(condition, lack):
    if not condition:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up(f"{lack} (see .ci/run)")


def program(name):
    path = shutil.which(name)
    require(path, f"{name} is not installed")
    return path


def environment_of_a_user(home):
    """With `doc-lsp` on PATH, and none of the developer's configuration."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    return {**inherited, "HOME": str(home), "PATH": path, "LC_ALL": "C.UTF-8"}


def until(condition):
    """Wait for a true value, and return it."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.1)
    return value
