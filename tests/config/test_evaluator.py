"""What we make of a conf.py is what Python makes of it, or else covers each thing that Python may."""

import contextlib
import runpy
import sys

import pytest

from doc_lsp.outcomes import Unknown
from doc_lsp.python.source import SourceCache
from doc_lsp.settings import Settings
from doc_lsp.workspace.workspace import Workspace
from tests.support.sandbox import dedent

FILES = {
    "docs/names.txt": "# Names\n\npy:class one\npy:func  two\n",
    "docs/shared.py": "names = ['shared']",
    "docs/parts/a.inc": "",
    "docs/parts/b.txt": "",
    "pyproject.toml": "[project]\nname = 'kitchen'\n[tool.docs]\nskip = ['toml']",
    "setup.cfg": "[metadata]\nname = kitchen\nextra = False",
    "data.json": '{"skip": ["json"]}',
}
PACKAGE = {
    "livery/__init__.py": "from .paths import folder\nNAMES = ['packaged']",
    "livery/paths.py": "import os\ndef folder():\n    return os.path.dirname(__file__)",
    "livery/conf/__init__.py": "from .v1 import *",
    "livery/conf/v1.py": "__all__ = ['names']\nnames = ['starred']\nnitpicky = True",
    "livery/build.py": """
        BASE = ['base']
        def settings(extra=(), *, skip=None, **others):
            found = BASE + list(extra)
            if skip:
                found.remove(skip)
            return dict(names=found, **others)
        def extend(names):
            names.append('extended')
        """,
}
EXACT = [
    "names = [f'{a}/{b}' for a in 'xy' for b in ('1', '2') if (a, b) != ('x', '2')]",
    "names = ['a' if sys.version_info >= (3, 8) else 'b', 'v{.major}'.format(sys.version_info)]",
    "names = ['%s-%03d' % ('a', 7), '%(x)s%%' % {'x': 1}, '{0}{k!r:>5}'.format('a', k='b'), '=' * 3]",
    "names = list({'a': 1, **{'b': 2}} | dict(c=3) | dict([('d', 4)]))",
    "d = {'a': 1, 'b': 2}\nd.update(c=3)\nd.pop('a')\ndel d['b']\nd.setdefault('e', 0)\nnames = sorted(d)",
    "names = ['a', 'b', 'c']\nnames.remove('b')\nnames[:0] = ['z']\nnames += 'pq'\n"
    "names.insert(1, names.pop())",
    "names = sorted({'a', 'b'} - {'b'} | {'c'})",
    "def f(x, y='b', *r, **k):\n    if not x:\n        return 'none'\n    return x + y\n"
    "names = [f(''), f('a')]",
    "names = []\ndef add(name):\n    names.append(name)\nadd('a')\nadd(name='b')",
    "names = list(map(lambda name: name.upper(), ['a'])) + [str(i) + n for i, n in enumerate('ab')]",
    "names = []\nfor n in 'abcd':\n    if n == 'b':\n        continue\n    if n == 'd':\n        break\n"
    "    names.append(n)\nelse:\n    names.append('else')",
    "globals().update({'names': ['a']})\nif 'names' not in locals():\n    names = []",
    "exec(open('shared.py').read())",
    "scope = {}\nexec(compile(Path('shared.py').read_text(), 'f', 'exec'), scope)\nnames = scope['names']",
    "names = []\nfor line in open('names.txt'):\n    if not line.strip() or line.startswith('#'):\n"
    "        continue\n    kind, name = line.split(None, 1)\n    names.append(name.strip())",
    "import tomllib\nwith open('../pyproject.toml', 'rb') as f:\n"
    "    names = tomllib.load(f)['tool']['docs']['skip']",
    "import json\nnames = json.loads((Path(__file__).parents[1] / 'data.json').read_text())['skip']",
    "from configparser import ConfigParser\nc = ConfigParser()\nc.read(['../setup.cfg'])\n"
    "m = dict(c.items('metadata'))\nnames = [m['name']] + (['x'] if eval(m.get('extra')) else [])",
    "import glob\nnames = glob.glob('parts/*.inc') + [p.name for p in Path('parts').glob('*.txt')]",
    "names = [name for name in ('names.txt', 'parts', 'absent') if os.path.isfile(name)]",
    "from livery.conf import *",
    "try:\n    from livery.conf import *\nexcept ImportError:\n    sys.exit(1)",
    "from livery import NAMES as names",
    "import livery\nnames = [livery.folder(), livery.__path__[0] + '/a', "
    "os.path.dirname(livery.__file__) + '/b']",
    "from livery import build\nglobals().update(build.settings(['a', 'b'], skip='a', other=1))",
    "from livery.build import extend\nnames = ['a']\nextend(names)",
    "import livery.conf.v1\nnames = [livery.conf.v1.__name__]",
]
START = "import os, sys\nfrom pathlib import Path\n"


def read(box, text):
    box.write({"docs/conf.py": START + dedent(text)})
    return Workspace(Settings()).project(box.root / "docs").conf


@pytest.fixture(autouse=True)
def files(box):
    box.write(FILES | {f"{box.site}/{name}": text for name, text in PACKAGE.items()})


@pytest.mark.parametrize("text", EXACT)
@pytest.mark.filterwarnings("ignore")
def test_a_list_is_what_python_makes_of_it(box, monkeypatch, text):
    conf = read(box, f"{text}\nexclude_patterns = names")
    monkeypatch.syspath_prepend(box.root / box.site)
    with contextlib.chdir(box.root / "docs"):
        expected = runpy.run_path(str(conf.path))["exclude_patterns"]
    for name in [name for name in sys.modules if name.startswith("livery")]:
        del sys.modules[name]
    assert conf.exclude_patterns.known == tuple(expected)
    assert conf.exclude_patterns.complete and conf.is_whole and not (conf.exclusions_vary or conf.nitpicky)


@pytest.mark.parametrize(
    "text",
    [
        "names = ['a'] if tags.has('x') else ['b']",
        "names = ['a' if 'x' in tags else 'b']",
        "names = ['a']\nif os.environ.get('X'):\n    names = ['b']",
        "names = ['a', 'b']\nif os.getenv('X'):\n    names.remove('b')",
        "def f():\n    if os.getenv('X'):\n        return ['a']\n    return ['b']\nnames = f()",
        "names = ['a']\ndef f():\n    if os.getenv('X'):\n        return\n    names.append('b')\nf()",
        "names = []\nfor n in 'ab':\n    names.append(n)\n    if os.getenv(n):\n        break",
        "try:\n    import livery\n    names = ['a']\nexcept ImportError:\n    names = ['b']",
        "some = []\nif os.getenv('X'):\n    some.append('x')\nnames = ['a'] if 'x' in some else ['b']",
        "count = 0\nfor _ in unknown():\n    count += 1\nnames = ['a'] if count > 5 else ['b']",
    ],
)
def test_both_sides_of_an_undecided_test_remain(box, text):
    conf = read(box, f"{text}\nexclude_patterns = names")
    assert sorted(conf.exclude_patterns.known) == ["a", "b"]
    assert conf.exclude_patterns.complete and conf.exclusions_vary


@pytest.mark.parametrize(
    "text",
    [
        "from elsewhere import extend\nextend(extensions)",
        "def setup(app):\n    extensions.append('b')",
        "class Adder:\n    def add(self):\n        extensions.append('b')",
        "extensions += [name for name in unknown() if name]",
        "extensions += open('absent.txt').read().split()",
        "open('names.txt', 'w').write('b')\nextensions += open('names.txt').read().split()",
        "import subprocess\nsubprocess.run('make')\nextensions += open('names.txt').read().split()",
        "def f(n):\n    return f(n + 1) + f(n + 2)\nextensions += f(0)",
    ],
)
def test_a_list_that_other_code_may_add_to_is_incomplete(box, text):
    found = read(box, f"extensions = ['a']\n{text}").extensions
    assert (found.known, found.complete) == (("a",), False)


@pytest.mark.parametrize(
    "text",
    [
        "a = 'ab'\nfor i in range(900):\n    a = a + a",
        "a = ['a']\nfor i in range(900):\n    a.extend(a)\n    a.append(a)",
        "a = []\nfor i in range(900):\n    a = [a, a]",
        "a = ['{:>999999999}'.format('a'), '%999999999s' % 'a', 'a' * 10**10, 9**9**9]",
        "a = [[[x for x in range(900)] for y in range(900)] for z in range(900)]",
        "while True:\n    a = more()",
        "text = 'exec(text)'\nexec(text)\na = more()",
    ],
)
def test_the_work_is_bounded(box, text):
    assert not read(box, f"{text}\nextensions = a").extensions.complete


@pytest.mark.parametrize("name", ["../.env", "../../outside.txt", "link.txt"])
def test_a_hidden_file_or_one_outside_the_project_is_not_read(box, tmp_path_factory, name):
    outside = tmp_path_factory.mktemp("elsewhere") / "outside.txt"
    outside.write_text("secret")
    box.write({".env": "secret"})
    (box.root / "docs/link.txt").symlink_to(outside)
    path = str(outside) if "outside" in name else name
    assert isinstance(read(box, f"rst_epilog = open({path!r}).read()").rst_epilog, Unknown)


def test_a_package_is_read_only_if_a_setting_depends_on_it(box, monkeypatch):
    parsed, get = [], SourceCache.get
    monkeypatch.setattr(SourceCache, "get", lambda *given: parsed.append(given[2].name) or get(*given))
    read(box, "import livery\ntitle = livery.folder()\nrst_epilog = f'.. |v| replace:: {livery.__version__}'")
    assert parsed == ["conf.py"]


@pytest.mark.parametrize(
    "code",
    [
        "f'.. |tea| replace:: {version()}\\n.. _Home: https://example.org/{version()}/\\n'",
        "'.. _Home: %s\\n.. |tea| replace:: v%d' % (address(), number())",
        "'.. _Home: {0}\\n.. |tea| replace:: {name}'.format(*addresses(), **names())",
        "'.. _Home: https://example.org\\n.. |tea| replace:: ' + version()",
        "'.. _Home: https://example.org' if tags.has('a') else '.. |tea| replace:: tea'",
    ],
)
def test_an_epilog_with_unknown_parts_still_tells_its_names(box, code):
    box.conf(f"rst_epilog = {code}")
    box.check("""
        See |tea|, Home_ and Away_.
                             ^^^^ syntax
    """)


@pytest.mark.parametrize(
    "code",
    [
        "f'.. |tea| replace:: tea\\n{more()}'",
        "'.. |tea| replace:: tea' + more()",
        "f'.. |{name()}| replace:: tea'",
        "f'.. _{name()}: https://example.org'",
        "f'.. include:: {name()}'",
        "'\\n'.join(['.. |tea| replace:: tea', *more()])",
        "'.. default-role:: any' if tags.has('a') else ''",
    ],
)
def test_a_prolog_whose_unknown_part_may_define_something_is_unknown(box, code):
    assert isinstance(read(box, f"rst_prolog = {code}").rst_prolog, Unknown)


def test_sphinx_pyproject_fills_in_the_settings(box):
    box.write({"pyproject.toml": "[tool.sphinx-pyproject]\nextensions = ['a']\nnitpicky = true"})
    conf = read(box, "from sphinx_pyproject import SphinxConfig\nconfig = SphinxConfig(globalns=globals())")
    assert (conf.extensions.known, conf.nitpicky, conf.is_whole) == (("a",), True, True)


def test_documenteer_adds_to_the_settings(box):
    box.write({"docs/documenteer.toml": "[sphinx]\nextensions = ['b']\nrst_epilog_file = 'names.txt'"})
    conf = read(
        box,
        """
        from documenteer.conf import DocumenteerConfig
        own = DocumenteerConfig.find_and_load()
        extensions = ['a']
        own.append_extensions(extensions)
        rst_epilog = own.rst_epilog
        """,
    )
    assert (conf.extensions.known, conf.extensions.complete) == (("a", "b"), True)
    assert conf.rst_epilog == FILES["docs/names.txt"]


def test_a_value_that_conf_gives_a_package_is_not_read_from_it(box):
    conf = read(box, "import livery\nlivery.NAMES = ['other']\nextensions = livery.NAMES")
    assert (conf.extensions.known, conf.extensions.complete) == ((), False)


def test_asking_git_for_a_version_writes_no_file(box):
    text = "import subprocess\nsubprocess.run(['git', 'describe'])\nrst_epilog = open('names.txt').read()"
    assert read(box, text).rst_epilog == FILES["docs/names.txt"]
