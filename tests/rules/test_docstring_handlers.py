"""Code that rewrites docstrings holds back the findings about those that it may change, and no others."""

import pytest

from tests.support.sandbox import dedent

INIT = "cafe/__init__.py"
SOURCE = '''
    """A *module."""

    def brew():
        """A *plain one."""

    def steep():
        """A *hidden one.

        Hide: this
        """

    class Urn:
        """A *class."""
'''
ALL = {"module", "plain", "hidden", "class"}
HANDLERS = {
    "lines.append('')\nlines += ['More.', '']\nlines.insert(0, name)": set(),
    "lines[:] = ['Before.', '', *lines, 'After.']\nlines[0:0] = ['First.']": set(),
    "if not lines:\n    logger.warning(name)\nprint(len(lines))": set(),
    "for i, line in enumerate(lines):\n    if line.startswith('A'):\n        lines.insert(i, 'More.')": set(),
    "if app.flag(obj):\n    lines.append('')\n" * 30: set(),
    "lines[:] = [line for line in lines if not line.strip().startswith('Hide:')]": {"hidden"},
    "for i in range(len(lines)):\n    lines[i] = lines[i].replace('Hide', '')": {"hidden"},
    "for i, line in enumerate(lines):\n    lines[i] = re.sub(r'^Hide: (.*)', r'\\1', line)": {"hidden"},
    "lines[:] = [line for line in lines if not any(p.match(line) for p in [re.compile('Hi.e')])]": {"hidden"},
    "lines[:] = '\\n'.join(lines).replace('*hidden', 'x').splitlines()": {"hidden"},
    "if 'Hide: this' in lines:\n    del lines[lines.index('Hide: this'):]": {"hidden"},
    "kept, seen = [], False\nfor line in lines:\n    if not seen:\n        kept.append(line)\n"
    "    seen = seen or line == 'Hide: this'\nlines[:] = kept": {"hidden"},
    "for i, line in enumerate(lines):\n    if line.endswith('this'):\n        lines.insert(i, '')": {
        "hidden"
    },
    "if what == 'module':\n    lines.clear()": {"module"},
    "if name.endswith('.Urn'):\n    lines.pop(0)": {"class"},
    "if 'Hide' not in '\\n'.join(lines):\n    lines[0] = ''": ALL,
    "lines[:] = commonmark.convert('\\n'.join(lines)).splitlines()": ALL,
    "lines += ['']\ncommonmark.convert_in_place(lines)": ALL,
    "lines[:] = [line.lstrip().replace('Hide', '') for line in lines]": ALL,
    "if app.flag(obj):\n    app.count()\n" * 30 + "if app.a and app.b and app.c:\n    lines[0] = ''": ALL,
}


@pytest.fixture(autouse=True)
def shown(box):
    box.write({"docs/index.rst": ".. automodule:: cafe\n   :members:\n", INIT: SOURCE})


def connected(handler):
    return f"def setup(app):\n    app.connect('autodoc-process-docstring', {handler})\n"


def held_back(box):
    lines = box.read(INIT).split("\n")
    rows = [row for row in box.cli("check", "docs", "--format", "json").json if row["path"] == INIT]
    return ALL - {lines[row["line"] - 1][row["column"] :].split()[0].strip('".') for row in rows}


@pytest.mark.parametrize(("body", "held"), HANDLERS.items(), ids=range(len(HANDLERS)))
def test_a_handler(box, body, held):
    head = "import re, commonmark\ndef handle(app, what, name, obj, options, lines):\n    "
    box.conf(head + body.replace("\n", "\n    ") + "\n" + connected("handle"))
    assert held_back(box) == held


@pytest.mark.parametrize(
    ("handler", "held"),
    [
        ("cut_lines(1, what=['module'])", {"module"}),
        ("cut_lines(0, 1, 'function')", {"plain"}),
        ("between('Hide', exclude=True)", {"hidden"}),
        ("somewhere.handle", ALL),
    ],
)
def test_a_handler_that_is_not_written_out(box, handler, held):
    box.conf(f"from sphinx.ext.autodoc import between, cut_lines\n{connected(handler)}")
    assert held_back(box) == held


def test_the_handler_is_given_as_the_reason(box):
    handler = "def handle(app, what, name, obj, options, lines):\n    lines.remove('Hide: this')\n"
    box.write({f"{box.site}/tidy.py": handler + connected("handle")})
    box.conf("extensions += ['tidy']")
    assert (
        "1 docstring not checked: a handler in the extension 'tidy' may rewrite them." in box.cli("check").out
    )
    box.write({"doc-lsp.toml": "no-targets = ['tidy']"})
    assert held_back(box) == set()


@pytest.mark.parametrize(
    ("extensions", "addition", "held"),
    [
        ("'sphinx_autodoc_typehints', 'sphinx_toolbox'", "Args:\n        x: y", set()),
        ("'house_style'", "Text.", set()),
        ("'house_style'", "Args:\n        x: y", {"hidden"}),
        ("'house_style', 'sphinx.ext.napoleon'", "Args:\n        x: y", set()),
        ("'house_style'", "See [this](https://a.invalid).", {"hidden"}),
        ("'markdown_docstrings'", "Text.", ALL),
    ],
)
def test_an_absent_extension(box, extensions, addition, held):
    box.write({INIT: dedent(SOURCE).replace("Hide: this", addition)})
    box.conf(f"extensions += [{extensions}]")
    assert held_back(box) == held


def test_napoleon_that_another_extension_loads(box):
    box.write({f"{box.site}/house.py": "def setup(app):\n    app.setup_extension('sphinx.ext.napoleon')\n"})
    box.conf("extensions += ['house']")
    box.check(
        'def f(*args):\n    """A *b.\n         ^ syntax\n\n    Args:\n        *args: C.\n    """\n', INIT
    )


@pytest.mark.parametrize(
    ("patch", "lines"),
    [
        ("", [2, 5, 8, 11]),
        ("GoogleDocstring._parse_returns_section = lambda self, section: []", [2, 5, 8]),
        ("setattr(GoogleDocstring, '_parse_parameters_section', print)", [2, 8, 11]),
        ("def parse(self):\n    self._sections['keys'] = print\nGoogleDocstring._parse = parse", [2, 5, 11]),
        ("GoogleDocstring._format_field = print", [2]),
    ],
)
def test_a_patch_of_napoleon_holds_back_its_sections(box, patch, lines):
    box.conf(
        f"from sphinx.ext.napoleon import GoogleDocstring\nextensions += ['sphinx.ext.napoleon']\n{patch}"
    )
    sections = "".join(f"\n    {title}:\n        x: *y\n" for title in ("Args", "Keys", "Returns"))
    box.write({INIT: f'def f(x):\n    """A *b.\n{sections}    """\n'})
    assert [row["line"] for row in box.cli("check", INIT, "--format", "json").json] == lines


def test_a_section_that_is_added_to_numpydoc(box):
    patch = "from numpydoc.docscrape import NumpyDocString\nNumpyDocString.sections['Shape'] = []\n"
    box.conf(f"extensions += ['numpydoc']\n{patch}")
    source = '''
        def f():
            """A.

            Shape
            -----
            B.

            Size
            ^^^^ syntax
            ----
            C.
            """
    '''
    box.check(source, INIT)
