"""Which docstrings `check` covers, and where it places their findings."""

import pytest

from tests.support.sandbox import CONF

INIT = "cafe/__init__.py"
API = "Café\n====\n\n.. automodule:: cafe\n   :members:\n"
BROKEN = 'def brew():\n    """Brew *tea."""\n'


def places(box, *paths):
    rows = box.cli("check", "--format", "json", *paths).json
    return [(row["path"], row["line"], row["column"], row["severity"]) for row in rows]


@pytest.mark.parametrize("path", ["docs", "docs/index.rst", "cafe", INIT, "."])
def test_any_way_of_naming_it_reports_a_docstring_once(box, path):
    again = ":orphan:\n\n.. autofunction:: cafe.brew\n   :no-index:\n"
    box.write({"docs/index.rst": API, "docs/again.rst": again, INIT: BROKEN})
    assert places(box, path) == [(INIT, 2, 13, "warning")]


def test_a_docstring_that_no_page_shows_is_only_read_when_its_file_is_named(box):
    box.write({"docs/index.rst": API, INIT: "", "cafe/back.py": BROKEN})
    assert places(box, "docs") == places(box, "cafe") == []
    assert places(box, "cafe/back.py") == [("cafe/back.py", 2, 13, "information")]


def test_installed_code_is_never_reported(box):
    box.write({"docs/index.rst": API, f"{box.site}/{INIT}": BROKEN})
    assert places(box, "docs") == []


@pytest.mark.parametrize("path", ["docs", "src/cafe", f"src/{INIT}"])
def test_an_installed_copy_of_the_project_is_reported_in_its_source(box, path):
    source = "class Pot: ...\n" + BROKEN.replace("()", "(pot: Pot)")
    box.conf("nitpicky = True")
    box.write({"docs/index.rst": API, f"{box.site}/{INIT}": source, f"src/{INIT}": f"# Newer.\n{source}"})
    assert places(box, path) == [(f"src/{INIT}", 3, 15, "warning"), (f"src/{INIT}", 4, 13, "warning")]


@pytest.mark.parametrize(
    ("source", "line", "column"),
    [
        (BROKEN.replace("\n", "\r\n"), 2, 13),
        ("\ufeff" + BROKEN, 2, 13),
        ('def brew():\n\t"""Brew.\n\n\tThe *tea.\n\t"""\n', 4, 6),
        ('def brew():\n    """\\u00e9\\N{BULLET} \\\\d *tea."""\n', 2, 29),
        ('def brew():\n    "Brew.\\n\\nThe *tea."\n', 2, 19),
        ('def brew():\n    """\\\n    Brew \\\n    *tea.\n    """\n', 4, 5),
        ('def brew():\n    r"""Brew \\* and *tea."""\n', 2, 21),
        ("#: The size\n#: of *tea.\nSIZE = 1\n", 2, 7),
        ("SIZE = 1  #: Of *tea.\n", 1, 17),
        ('SIZE = 1\n"""Of *tea."""\n', 2, 7),
    ],
)
def test_a_finding_is_at_its_place_in_the_file(box, source, line, column):
    box.write({"docs/index.rst": API, INIT: source.encode()})
    assert places(box, "docs") == [(INIT, line, column, "warning")]


STEPS = {
    "apidoc": {"docs/conf.py": CONF + "from sphinx.ext import apidoc\napidoc.main(['-o', 'api', '../cafe'])"},
    "template": {
        "docs/conf.py": CONF + "sys.path.append(os.path.abspath('.'))\nimport pages\npages.write('cafe')",
        "docs/pages.py": """
            def write(name):
                with open(f"api/{name}.rst", "w") as file:
                    file.write(".. automodule:: {}\\n   :members:".format(name))
        """,
    },
    "make": {"docs/Makefile": "api:\n\tsphinx-apidoc -o api ../cafe\n"},
}


def test_pages_that_a_step_has_written_among_the_authors_own(box):
    step = {"docs/Makefile": "api:\n\tsphinx-apidoc -o . ../cafe\n", "cafe/menu.py": '"""Dishes."""\n'}
    box.write({"docs/index.rst": "Café\n====\n", INIT: BROKEN, **step})
    assert places(box, "docs") == [(INIT, 2, 13, "information")]
    box.write({"docs/cafe.menu.rst": ":orphan:\n\n.. automodule:: cafe.menu\n"})
    assert places(box, "docs") == []


@pytest.mark.parametrize("step", STEPS.values(), ids=STEPS)
def test_pages_that_the_build_has_yet_to_write(box, step):
    box.write({"docs/index.rst": "Café\n====\n", INIT: BROKEN, "cafe/_back.py": BROKEN, **step})
    assert places(box, "docs") == [(INIT, 2, 13, "information")]
    box.write({"docs/api/cafe.rst": f":orphan:\n\n{API}"})
    assert places(box, "docs") == [(INIT, 2, 13, "warning")]
