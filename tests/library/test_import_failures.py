"""Modules that Sphinx cannot import, and packages that it cannot find."""

import re

import pytest

from doc_lsp.rules import import_failure
from doc_lsp.rules.checker import check_page
from tests.support.sandbox import CONF, PAGE

FAILING = {
    "absent": "import no_such_driver",
    "dotted": "from other_driver.motor import start",
    "sibling": "from steady import hum",
    "gone": "from .steady import (\n    hum,  # (quietly)\n    whirr,\n)",
    "method": "from mill.steady import turn",
    "submodule": "import mill.removed",
    "member": "from . import vanished",
    "indirect": "from .inner import broken",
    "standard": "from collections import Mapping",
    "moved": "from installed.older import tool",
    "annotated": "from .steady import size",
}
WORKING = {
    "mocked": "import heavy.part\nfrom heavy import anything",
    "tried": "try:\n    import no_such_driver\nexcept ImportError:\n    pass",
    "typed": "import typing\nif typing.TYPE_CHECKING:\n    import no_such_driver",
    "later": "def run():\n    import no_such_driver",
    "quoted": 'TEXT = """\nimport no_such_driver\nimport mill.absent\n"""',
    "starred": "from .everything import hum",
    "lazy": "from .hooked import anything",
    "optional": "from .extras import fast",
    "cyclic": "early = 1\nfrom . import partner\ndel early",
    "aliased": "import os.path\nfrom os.path import join\nfrom installed import tool",
}
SUPPORT = {
    "mill/__init__.py": "",
    "mill/steady.py": "size: int\ndef hum(): ...\nclass Wheel:\n    def turn(self): ...",
    "mill/inner/__init__.py": "",
    "mill/inner/broken.py": "import third_driver",
    "mill/everything.py": "from .steady import *",
    "mill/hooked.py": "def __getattr__(name):\n    return eval('1')",
    "mill/extras/__init__.py": "try:\n    from . import fast\nexcept ImportError:\n    fast = None",
    "mill/extras/fast.py": "import no_such_driver",
    "mill/partner.py": "from .cyclic import early",
    "vendor/installed/__init__.py": "def tool(): ...",
}
MOTOR = ".. automodule:: mill.motor\n"
MARKED = MOTOR + "                ^^^^^^^^^^ import-failure\n"


@pytest.fixture
def box(box):
    """An environment that has Sphinx."""
    box.write({f"{box.site}/sphinx/{name}.py": "" for name in ("__init__", "application")})
    box.write({"mill/__init__.py": "", "mill/motor.py": "import no_such_driver\n\ndef start(): ...\n"})
    return box


@pytest.mark.sphinx
def test_the_same_modules_fail_as_in_a_build(box):
    names = [*FAILING, *WORKING]
    box.write(SUPPORT | {f"mill/{name}.py": source for name, source in (FAILING | WORKING).items()})
    box.write({PAGE: "".join(f".. automodule:: mill.{name}\n\n" for name in names)})
    box.conf("autodoc_mock_imports = ['heavy']\nsys.path.append(os.path.abspath('../vendor'))")
    ours = {names[found["line"] // 2] for found in box.cli("check", "--format", "json").json}
    assert ours == set(re.findall(r"failed to import '(\w+)'", "\n".join(box.sphinx()))) == set(FAILING)


def test_a_cause_is_reported_once_with_its_place(box):
    box.write({"mill/belt.py": "import os\nfrom . import motor\n\ndef slip(): ...\n"})
    (found,) = box.check("""
        .. currentmodule:: mill.belt

        .. autosummary::

           slip
           ^^^^ import-failure

        .. autofunction:: mill.motor.start
        """)
    assert "mill/motor.py:1 imports 'no_such_driver'" in found.message


def test_a_package_that_fails_takes_its_submodules_along(box):
    box.write({"mill/__init__.py": "import no_such_driver", "mill/motor.py": ""})
    box.check(MARKED)


@pytest.mark.parametrize(
    "files",
    [
        {"mill/paths.py": "import sys\nsys.path.append('vendor')"},
        {"mill/__init__.py": "import sys\nsys.modules['no_such_driver'] = sys"},
        {"mill/motor.py": "import bridge\nbridge.start()\nimport java", "SITE/bridge.py": "def start(): ..."},
        {"mill/motor.py": "import bridge\nimport java", "SITE/bridge.py": "import sys\nsys.meta_path += [1]"},
        {"mill/motor.py": "from ._version import number"},
        {"mill/motor.py": "from . import speedups", "mill/speedups.c": ""},
        {"mill/motor.py": "from .tables import SIZES", ".gitignore": "mill/tables.py"},
        {"mill/motor.py": "import no_such_driver\ndef half(:"},
        {
            "mill/motor.py": "from collections import Mapping",
            "mill/__init__.py": "collections.Mapping = dict",
        },
        {"docs/no_such_driver.py": ""},
        {"docs/conf.py": CONF + "autodoc_mock_imports = unknown()"},
        {"docs/conf.py": CONF + "sys.path.append(unknown())"},
        {"docs/conf.py": CONF + "def setup(app):\n    sys.modules.update(fakes())"},
        {"docs/conf.py": CONF + "import subprocess\nsubprocess.run(['make', 'drivers'])"},
        {"docs/conf.py": CONF + "import bridge\nbridge.start()", "SITE/bridge.py": "def start(): hook()"},
        {"docs/conf.py": CONF + "extensions += ['not_installed']"},
        {"docs/conf.py": CONF + "suppress_warnings = ['autodoc.import_object']"},
    ],
)
def test_nothing_is_reported_where_the_import_may_succeed(box, files):
    box.check(MARKED)
    box.write({name.replace("SITE", box.site): text for name, text in files.items()})
    box.check(MOTOR)


def test_other_effects_of_conf_hide_nothing(box):
    box.conf("import shutil\nos.environ['DOCS'] = '1'\nshutil.rmtree('generated')")
    box.check(MARKED)


def test_an_environment_without_sphinx_proves_nothing(box):
    (box.root / box.site / "sphinx/application.py").unlink()
    box.check(MOTOR)


def test_a_keystroke_leaves_a_long_chain_to_the_background(box):
    box.write({f"mill/gear{n}.py": f"from . import gear{n + 1}" for n in range(40)})
    box.write({"mill/gear40.py": "from . import motor"})
    _, page, _ = box.open(".. automodule:: mill.gear0")
    assert check_page(page, at_once=True) == []
    while import_failure.advance(page):
        pass
    assert [found.code for found in check_page(page, at_once=True)] == ["import-failure"]


@pytest.mark.sphinx
def test_a_documented_mock_is_reported(box):
    box.conf("autodoc_mock_imports = ['mill']")
    box.check(MARKED)
    assert "A mocked object is detected" in box.sphinx()[0]
    box.conf("import mill\nautodoc_mock_imports = ['mill']")
    box.check(".. automodule:: mill")
    assert box.sphinx() == []


@pytest.mark.sphinx
def test_a_package_that_is_not_on_the_path_gets_one_note(box):
    box.write({"docs/conf.py": "extensions = ['sphinx.ext.autodoc']"})
    (found,) = box.check("""
        .. autofunction:: kitchen.brew
                          ^^^^^^^^^^^^ package-not-found

        .. autoclass:: kitchen.Kettle
        """)
    assert found.severity == "information"
    assert "failed to import 'brew'" in box.sphinx()[0]


@pytest.mark.parametrize(
    "files",
    [
        {"tox.ini": "commands = python -m sphinx docs build"},
        {"docs/Makefile": "export PYTHONPATH = .."},
        {"SITE/kitchen-1.0.dist-info/RECORD": ""},
        {"docs/conf.py": "import kitchen\nextensions = ['sphinx.ext.autodoc']"},
    ],
)
def test_there_is_no_note_where_the_build_may_find_the_package(box, files):
    box.write({"docs/conf.py": "extensions = ['sphinx.ext.autodoc']"})
    box.write({name.replace("SITE", box.site): text for name, text in files.items()})
    box.check(".. autofunction:: kitchen.brew")
