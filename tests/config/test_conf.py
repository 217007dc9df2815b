"""What conf.py sets, worked out without running it."""

import pytest

from doc_lsp.outcomes import Unknown
from doc_lsp.settings import Settings
from doc_lsp.workspace.workspace import Workspace
from tests.support.sandbox import PAGE

HERE = "sys.path.insert(0, os.path.abspath('.'))\n"
COMMON = (
    "import os\nLINK = '.. _Home: https://example.org'\nrst_epilog = LINK\nfolder = os.path.dirname(__file__)"
)


def conf(box, text):
    box.conf(text)
    return Workspace(Settings()).project(box.root / "docs").conf


@pytest.mark.sphinx
@pytest.mark.parametrize(
    "text",
    [
        "from common import rst_epilog",
        "from common import *",
        "from common import LINK as rst_epilog",
        "import common\nrst_epilog = common.LINK",
        "import common as shared\nrst_epilog = f'{shared.LINK}'",
        "from helpers import outer\nrst_epilog = outer.rst_epilog",
        "from helpers.outer import rst_epilog",
    ],
)
def test_a_setting_can_come_from_a_file_beside_it(box, text):
    box.write({"docs/common.py": COMMON, "docs/helpers/outer.py": "from common import rst_epilog"})
    box.conf(HERE + text)
    box.check("""
        See Home_ and Away_.
                      ^^^^ syntax
    """)
    (warning,) = box.sphinx()
    assert "away" in warning


def test_an_imported_file_keeps_its_other_names_and_its_faults_to_itself(box):
    box.write({"docs/common.py": f"{COMMON}\nnitpicky = True\nfrom elsewhere import *\nimport conf, common"})
    found = conf(box, HERE + "from common import folder\ntemplates_path = [folder + '/layouts']")
    assert found.templates_path.known == ((box.root / "docs/layouts").as_posix(),)
    assert (found.nitpicky, found.rst_epilog, found.is_whole) == (False, "", True)


def test_a_change_to_an_imported_file_is_seen_through_the_cache(box):
    box.conf(HERE + "from common import rst_epilog")
    box.write({"docs/common.py": COMMON, PAGE: "Home_"})
    assert box.cli("check").status == 0
    box.write({"docs/common.py": COMMON.replace("Home", "House")})
    assert box.cli("check").status == 1


@pytest.mark.parametrize(
    "text",
    [
        "nitpicky = os.environ.get('STRICT') == '1'",
        "if os.environ.get('STRICT'):\n    nitpicky = True",
        "from kitchen import nitpicky",
        "from maybe import nitpicky",
        "from maybe import *",
    ],
)
def test_a_flag_that_only_a_run_could_tell_is_unknown(box, text):
    box.write({"docs/maybe.py": "import os\nif os.environ.get('STRICT'):\n    nitpicky = True"})
    assert isinstance(conf(box, text).nitpicky, Unknown)


def test_a_list_keeps_the_items_that_are_known(box):
    found = conf(box, "extensions.append(choose())").extensions
    assert (found.known, found.complete) == (("sphinx.ext.autodoc", "sphinx.ext.autosummary"), False)


@pytest.mark.sphinx
def test_sphinx_rejects_a_mocked_object_so_computed_mocks_hide_no_wrong_member(box):
    box.conf("autodoc_mock_imports = os.environ.get('MOCKS', 'kitchen').split()")
    box.check("""
        .. autofunction:: kitchen.toast
                                  ^^^^^ unresolved-name
    """)
    assert any("mocked object" in warning for warning in box.sphinx())


def test_a_page_in_an_unknown_encoding_is_mentioned_and_is_no_finding(box):
    box.conf("source_encoding = os.environ.get('ENCODING', 'latin-1')")
    box.write({PAGE: "Café".encode("latin-1")})
    run = box.cli("check")
    assert run.status == 0 and "index.rst is not checked" in run.err
