"""Marks for the tests that need what Windows lacks, or what only it has."""

import sys

import pytest

IS_WINDOWS = sys.platform == "win32"


def not_on_windows(need):
    return pytest.mark.skipif(IS_WINDOWS, reason=f"it needs {need}")


only_on_windows = pytest.mark.skipif(not IS_WINDOWS, reason="it needs Windows")
