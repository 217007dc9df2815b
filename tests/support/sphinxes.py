"""The environments with other versions of Sphinx, which `.ci/environments` makes."""

import sys
from pathlib import Path

from tests.editors.programs import require

OWN = "9"
SPHINXES = ("5", "7", "8", OWN, "newest")


def python_with_sphinx(version):
    if str(version) == OWN:
        return sys.executable
    python = Path(__file__).parents[2] / f".venv/sphinx-{version}/bin/python"
    require(python.exists(), f"there is no environment with Sphinx {version}")
    return str(python)
