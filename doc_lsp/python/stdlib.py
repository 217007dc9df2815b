"""The parts of the standard library that we look at live, in our own interpreter, instead of reading.

These are its compiled modules, which have no source, and the few whose classes are built by metaclasses.
Our own interpreter gives their real members and docstrings. typeshed covers what another version adds.
"""

import importlib
import importlib.machinery
import importlib.util
import sys
import warnings
from functools import cache
from pathlib import Path
from types import ModuleType

_LANGUAGE_SUPPORT = frozenset(
    "abc collections collections.abc contextlib dataclasses enum functools importlib os os.path platform "
    "types typing".split()
)
# Importing these touches the terminal, or serves CPython's own tests.
_NEVER = ("readline", "_curses", "_test", "_xx", "xx", "_ctypes_test")
WINDOWS_ONLY = frozenset({"msvcrt", "winreg", "winsound"})
# `distutils` is left out, since setuptools supplies it through an import hook.
REMOVED_IN: dict[str, tuple[float, ...]] = {
    **dict.fromkeys("asynchat asyncore imp smtpd".split(), (3, 12)),
    **dict.fromkeys(
        "aifc audioop cgi cgitb chunk crypt imghdr lib2to3 mailcap nis nntplib ossaudiodev pipes sndhdr spwd "
        "sunau telnetlib uu xdrlib".split(),
        (3, 13),
    ),
}


def is_standard(name: str) -> bool:
    return name.partition(".")[0] in sys.stdlib_module_names


@cache
def live_module(name: str) -> ModuleType | None:
    if not is_standard(name) or name.startswith(_NEVER):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return importlib.import_module(name) if name in _LANGUAGE_SUPPORT or _is_compiled(name) else None
    except ImportError:
        return None


def _is_compiled(name: str) -> bool:
    spec = None if "." in name else importlib.util.find_spec(name)
    is_extension = spec is not None and isinstance(spec.loader, importlib.machinery.ExtensionFileLoader)
    return is_extension or name in sys.builtin_module_names


@cache
def typeshed_stub(name: str, version: tuple[int, int]) -> Path | None:
    import typeshed_client

    # The default search path would start a subprocess.
    context = typeshed_client.get_search_context(search_path=[], version=version)
    return typeshed_client.get_stub_file(name, search_context=context)
