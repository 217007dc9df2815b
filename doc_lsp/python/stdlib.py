"""The parts of the standard library that we look at live, in our own interpreter, instead of reading.

These are its compiled modules, which have no source, and the few whose classes are built by metaclasses.
Our own interpreter gives their real members and docstrings. Their source in the project's Python, or else
typeshed, covers what another version adds.
"""

import builtins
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
_BUILTIN_CLASSES_SINCE = {
    **dict.fromkeys(("BaseExceptionGroup", "ExceptionGroup"), (3, 11)),
    "PythonFinalizationError": (3, 13),
    **dict.fromkeys(("ImportCycleError", "frozendict", "sentinel"), (3, 15)),
}
# What some version of Python has, and the stub of the owner's own module does not show.
MEMBERS_NOT_IN_TYPESHED = frozenset(
    "array.clear DirEntry.is_junction ForwardRef.evaluate async_generator.ag_state code.co_branches "
    "async_generator.ag_suspended code.co_lnotab coroutine.cr_state frame.f_generator "
    "generator.gi_state math.integer".split()
)


def is_builtin(name: str) -> bool:
    """Return whether any version of Python has this built-in name."""
    return hasattr(builtins, name) or name in _BUILTIN_CLASSES_SINCE


def is_builtin_class(name: str, version: tuple[int, int]) -> bool:
    since = _BUILTIN_CLASSES_SINCE.get(name)
    return version >= since if since else isinstance(getattr(builtins, name, None), type)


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
