"""The links that Sphinx makes of annotations and of the types in info fields."""

import random
import re
import time
from collections import Counter
from importlib.metadata import version

import pytest

from doc_lsp.features.describe.targets import definition, hover
from doc_lsp.rules.checker import check_page
from doc_lsp.text import apply_edits
from tests.support.published import inventory
from tests.support.sandbox import PAGE

HEAD = "T\n=\n\n.. automodule:: kitchen\n   :members:\n\n"
LIBRARY = {
    "kitchen/__init__.py": '''
        from pathlib import Path

        from kitchen._pots import Pot as Pan

        LITRES = 1.7  #: What a kettle holds.
        __all__ = ["Kettle", "Pan", "Scalded", "brew", "LITRES"]


        class Kettle:
            """Boils water."""


        class Scalded(Exception):
            """Too hot."""


        class Lid:
            pass


        class _Part:
            pass


        def brew():
            """Make tea."""
        ''',
    "kitchen/_pots.py": 'class Pot:\n    """Holds soup."""\n',
}


@pytest.fixture
def nitpicky(box):
    box.write(LIBRARY)
    box.conf("nitpicky = True")
    return box


def _findings(box, text, name=PAGE):
    return check_page(box.open(text, name)[1])


def _with_sphinx(box, release):
    box.write({f"{box.site}/sphinx/__init__.py": f"__version__ = '{release}'"})


def test_a_dead_name_is_marked_in_signatures_options_and_fields(nitpicky):
    nitpicky.check("""
        .. automodule:: kitchen
           :members:

        .. py:function:: pour[T: Cup](é: "Mug", b: ~kitchen.Ketle = Jug) -> Literal[Tea] | list[Urn]
                                 ^^^ unresolved-reference
                                                            ^^^^^ unresolved-reference
                                                                                                ^^^ unresolved-reference

           :param Kettle or Cup a: First.
                            ^^^ unresolved-reference
           :param b: Second.
           :type b: dict(str,
              Cup)
              ^^^ unresolved-reference
           :type absent: Cup
           :raises Scalded: Fine.
           :rtype: list of ``Cup`` or Mug

           .. note::

              :rtype: Cup

        .. py:data:: SIZE
           :type: Cup
                  ^^^ unresolved-reference
        """)  # noqa: E501


def test_without_nitpicky_a_dead_type_gets_no_note(box):
    box.check(HEAD + ".. py:function:: pour(a: kitchen.Ketle)\n\n   :rtype: kitchen.Ketle\n")


def test_without_nitpicky_an_exception_that_exists_nowhere_gets_a_note(box):
    box.write(LIBRARY)
    fields = "   :raises ~kitchen.Scaldd: A.\n   :raises kitchen.Lid: B.\n   :raises OSError: C.\n"
    found = _findings(box, f"{HEAD}.. py:function:: pour(a)\n\n{fields}")
    assert [(each.span.start.line, each.severity.name) for each in found] == [(8, "INFORMATION")]


def test_nitpick_ignore_knows_the_role_of_each_kind(nitpicky):
    nitpicky.conf("nitpicky = True\nnitpick_ignore = [('py:class', 'Cup'), ('py:exc', 'Spill')]")
    text = HEAD + ".. py:function:: pour(a: Cup, b: Spill)\n\n   :raises Spill: A.\n   :raises Cup: B.\n"
    assert [found.span.start for found in _findings(nitpicky, text)] == [(6, 33), (9, 11)]


@pytest.mark.parametrize(
    ("type", "message", "fixed"),
    [
        ("string", "'string' is not the name of a type. Did you mean 'str'?", "str"),
        ("list of ints", "'ints' is not the name of a type. Did you mean 'int'?", "list of int"),
        ("int, optional", "'optional' is not a type, but Sphinx links it as one.", "int"),
        ("int, default: 3", "'default: 3' is not a type, but Sphinx links it as one.", None),
        ("Ketle", "'Ketle' does not exist in 'kitchen'. Did you mean 'Kettle'?", "Kettle"),
        ("flaot", "'flaot' does not exist in 'kitchen'. Did you mean 'float'?", "float"),
        ("Lid", "'kitchen.Lid' exists, but no page documents it.", None),
        ("_Part", "'kitchen._Part' is private, and no page documents it.", None),
        ("brew", "The link of a type does not find the function 'kitchen.brew'.", None),
        ("Path", "'pathlib.Path' belongs to Python, for which intersphinx has no inventory.", None),
        (
            ".Kettle",
            "In a field, Sphinx takes the '.' as part of the name '.Kettle'. Did you mean 'Kettle'?",
            "Kettle",
        ),
    ],
)
def test_the_message_says_why_and_the_fix_mends_it(nitpicky, type, message, fixed):
    page = HEAD + ".. py:function:: pour()\n\n   :rtype: {}\n"
    [found] = _findings(nitpicky, page.format(type))
    mended = [apply_edits(page.format(type), fix.edits) for fix in found.all_fixes[:1]]
    assert (found.message, mended) == (message, [page.format(fixed)] if fixed else [])


def test_a_name_that_the_code_imports_is_offered_as_it_is_documented(nitpicky):
    nitpicky.write({"docs/python.inv": inventory("pathlib.Path py:class 1 - -\n")})
    nitpicky.conf("""
        nitpicky = True
        extensions += ["sphinx.ext.intersphinx"]
        intersphinx_mapping = {"python": ("https://docs.python.org/3", "python.inv")}
        """)
    nitpicky.write({PAGE: HEAD + ".. autofunction:: kitchen.jobs.wash\n"})
    source = '''
        from pathlib import Path, PurePath
        from kitchen import Kettle as Boiler

        def wash():
            """:rtype: Path or Boiler or PurePath"""
        '''
    assert [
        (found.message, found.suggestions[:1]) for found in _findings(nitpicky, source, "kitchen/jobs.py")
    ] == [
        ("'Path' is documented as 'pathlib.Path'.", ("pathlib.Path",)),
        ("'Boiler' is documented as 'kitchen.Kettle'.", ("kitchen.Kettle",)),
        ("The inventory of Python does not have 'pathlib.PurePath'.", ()),
    ]


def test_a_name_that_the_code_defines_is_taken_for_no_typo(nitpicky):
    nitpicky.write({PAGE: HEAD + ".. autofunction:: kitchen.wash\n"})
    library = nitpicky.read("kitchen/__init__.py")
    nitpicky.write({"kitchen/__init__.py": library + "from kitchen.jobs import wash\n"})
    source = 'class Pin: ...\ndef wash():\n    """:rtype: Pin or Pon"""\n'
    assert [found.suggestions for found in _findings(nitpicky, source, "kitchen/jobs.py")] == [(), ("Pan",)]


@pytest.mark.parametrize(("extensions", "lines"), [([], [3]), (["sphinx_autodoc_typehints"], [4])])
def test_overloads_are_linked_unless_the_typehints_extension_hides_them(nitpicky, extensions, lines):
    nitpicky.conf(f"nitpicky = True\nextensions += {extensions}")
    nitpicky.write({f"{nitpicky.site}/sphinx_autodoc_typehints/__init__.py": "def setup(app): ..."})
    nitpicky.write({PAGE: HEAD + ".. autofunction:: kitchen.jobs.wash\n"})
    source = '''
        from typing import overload
        from kitchen import Lid
        @overload
        def wash() -> Lid: ...
        def wash() -> Lid:
            """Wash."""
        '''
    assert [found.span.start.line for found in _findings(nitpicky, source, "kitchen/jobs.py")] == lines


def test_only_the_fields_of_an_objects_docstring_are_linked(nitpicky):
    nitpicky.write({PAGE: HEAD})
    nitpicky.check(
        '''
        """The kitchen.

        :rtype: Cup
        """

        def brew():
            """Make tea.

            :rtype: Cup
                    ^^^ unresolved-reference

            Notes
            -----

            :rtype: Cup
            """
        ''',
        "kitchen/__init__.py",
    )


def test_a_role_in_a_type_that_sphinx_drops_is_not_followed(nitpicky):
    nitpicky.check(HEAD + ".. py:function:: pour()\n\n   :type absent: :class:`Cup`\n")


AMBIGUOUS = """
    .. py:attribute:: Cup.type

    .. py:attribute:: Mug.type

    .. py:function:: pour(kind: type)
    """


@pytest.mark.parametrize(("release", "count"), [("9.0.4", 1), ("8.2.3", 0)])
def test_an_ambiguous_type_warns_without_nitpicky(box, release, count):
    _with_sphinx(box, release)
    message = "'type' has 2 targets: the attribute 'Cup.type', the attribute 'Mug.type'."
    assert [found.message for found in _findings(box, AMBIGUOUS)] == [message] * count


def test_prose_is_reported_although_an_inventory_is_not_downloaded(nitpicky):
    nitpicky.conf("""
        nitpicky = True
        extensions += ["sphinx.ext.intersphinx"]
        intersphinx_mapping = {"other": ("https://example.org", None)}
        """)
    nitpicky.check("""
        .. py:function:: pour()

           :rtype: other.Cup, optional
                              ^^^^^^^^ unresolved-reference
        """)


def test_a_mapping_without_intersphinx_hides_nothing(nitpicky):
    nitpicky.conf('nitpicky = True\nintersphinx_mapping = {"other": ("https://example.org", None)}')
    assert len(_findings(nitpicky, ".. py:function:: pour(a: other.Cup)\n")) == 1


def test_code_that_describes_objects_hides_no_name_of_another_project(nitpicky):
    nitpicky.conf("""
        nitpicky = True
        def describe(app, doctree):
            for name in app.config.names:
                app.env.get_domain("py").note_object(name, "class", name)
        def setup(app):
            app.connect("doctree-read", describe)
        KNOWN = "json.JSONEncoder"
        """)
    nitpicky.write({"README.txt": "fractions Fraction"})
    nitpicky.check("""
        :class:`kitchen.Lid`, :class:`json.JSONEncoder`, :class:`fractions.Fraction`
                                                                 ^^^^^^^^^^^^^^^^^^ unresolved-reference
        """)


@pytest.mark.parametrize(
    "line",
    ["f(a: list[Ket$0tle])", "f(a: 'Ket$0tle')", "f()\n\n   :param a: A.\n   :type a: int or Ket$0tle"],
)
def test_hover_and_definition(nitpicky, line):
    _, page, cursor = nitpicky.open(f"{HEAD}.. py:function:: {line}\n")
    assert "Boils water." in hover(page, cursor, markdown=False).text
    assert definition(page, cursor).path == nitpicky.root / "kitchen/__init__.py"


def test_line_ends_and_tabs_change_nothing(nitpicky):
    text = HEAD + ".. py:function:: f(a: Cup, \\\n      b: Mug)\n\n   :rtype: list of\n      Urn\n"
    for variant in (text, text.replace("\n", "\r\n"), text.replace("      ", "\t")):
        nitpicky.write({PAGE: variant.encode()})
        rows = nitpicky.cli("check", "--format", "json", "docs").json
        assert [row["line"] for row in rows] == [7, 8, 11]


@pytest.mark.slow
@pytest.mark.parametrize("piece", ["[", " ", "a.", "a | ", "'", ") -> "])
def test_a_huge_type_takes_no_quadratic_time(box, piece):
    start = time.process_time()
    page = box.open(
        f".. py:function:: f[{piece * 9_000}](a: {piece * 9_000})\n\n   :rtype: a{piece * 20_000}a\n"
    )[1]
    assert all(xref.is_type for xref in page.xrefs) and time.process_time() - start < 10


NAMES = "Kettle kitchen.Kettle ~kitchen.Kettle Scalded LITRES brew int None Any typing.Any Twin".split()
DEAD = "{} a.{} ~a.{} ~{} .{} typing.{} Literal[{}] typing.Literal[{}] '{}' {}()".split()
TYPES = [
    *"{} {} {} list[{}] Optional[{}] Union[{},{}] {}|{} Callable[[{}],{}] tuple[{},...] ({},{})".split(),
    *("{} or {}", "list of {}", "{}, optional", "Annotated[{}, {}(x=0.5)]", "{} + {}", "a {}", "{} | {}"),
]
DESCRIPTIONS = [
    "function:: f{n}(a: {}, *b: {}, c: {} = 1) -> {}",
    "function:: f{n}(a: {}[, b: {}])",
    "function:: f{n}[T: {}, U](a)",
    "class:: C{n}(a: {})\n\n   .. py:property:: p\n      :type: {}",
    "data:: d{n}\n   :type: {}",
    "type:: t{n}\n   :canonical: {}",
    "function:: f{n}(a: {})\n   :no-typesetting:\n\n   :rtype: {}",
]
FIELDS = [
    *(f":{kind} {{}} a: Text." for kind in ("param", "keyword", "ivar", "key")),
    *(f":{kind} a: Text." for kind in ("param", "arg", "kwarg", "var")),
    *(f":{kind} a: {{}}" for kind in ("type", "type", "vartype", "kwtype", "paramtype", "rtype")),
    *(":rtype: {}", ":type: {}", ":raises {}: Text.", ":raises: {}", ":returns: {}", ":rtype: *a* or {}"),
    *(":rtype:\n      {}", ":rtype: {} or\n      {}", ":rtype: {}\n\n      {}", ":rtype: - {}"),
    *("\n   Text.\n", "\n   .. note::\n\n      :rtype: {}\n", ":type a: :class:`Gone` or {}"),
]


def _generated(rng):
    numbers = iter(range(10**6))

    def name(_):
        return rng.choice(NAMES) if rng.random() < 0.3 else rng.choice(DEAD).format(f"X{next(numbers)}")

    def filled(text):
        return re.sub("{}", lambda _: re.sub("{}", name, rng.choice(TYPES)), text)

    blocks = [HEAD, ".. py:class:: one.Twin\n\n.. py:class:: two.Twin\n"]
    for n in range(80):
        blocks.append(filled(f".. py:{rng.choice(DESCRIPTIONS)}\n".replace("{n}", str(n))))
        fields = "".join(f"   {rng.choice(FIELDS)}\n" for _ in range(4))
        blocks.append(filled(f".. py:function:: g{n}()\n\n{fields}"))
    blocks += (filled(".. autofunction:: kitchen.brew(a: {}) -> {}\n   :no-index:\n") for _ in range(10))
    return "\n".join(blocks)


@pytest.mark.sphinx
@pytest.mark.parametrize("extensions", [[], ["sphinx.ext.napoleon"]])
def test_generated_types_are_judged_as_sphinx_judges_them(nitpicky, extensions):
    _with_sphinx(nitpicky, version("sphinx"))
    nitpicky.write({"kitchen/_pots.py": "Pot = 1"})
    nitpicky.conf(f"nitpicky = True\nextensions += {extensions}")
    _, page, _ = nitpicky.open(_generated(random.Random(len(extensions))))
    ours = Counter()
    for found in (each for each in check_page(page) if each.code == "unresolved-reference"):
        xref = next(x for x in page.xrefs if x.checked and x.span.touches(found.span.start))
        ours["several" if "targets" in found.message else xref.role, re.sub(r"\s", "", xref.name)] += 1
    theirs = Counter()
    for line in nitpicky.sphinx():
        if dead := re.search(r"(py:\w+) reference target not found: (.*?)(?: \[ref\.\w+\])?$", line):
            theirs[dead[1], re.sub(r"\s", "", dead[2])] += 1
        elif several := re.search(r"more than one target found for cross-reference '(.*?)'", line):
            theirs["several", several[1]] += 1
    assert (ours - theirs, theirs - ours) == (Counter(), Counter()) and ours.total() > 200
