"""Our conversion against the real napoleon, on generated docstrings."""

import re
from dataclasses import fields
from types import SimpleNamespace
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sphinx.ext import napoleon

from doc_lsp.syntax.napoleon.convert import convert, find_open_values
from doc_lsp.syntax.napoleon.settings import NapoleonSettings
from doc_lsp.text import Word

FLAGS = [field.name for field in fields(NapoleonSettings) if field.type is bool]
ALIASES = {"array": ":term:`array <array_like>`", "Path": "pathlib.Path", "nothing": "None", "pour": "a b"}
CUSTOM = [
    ("Shape", ""),
    ("Inputs", "params_style"),
    ("Returns", "params_style"),
    ("Outputs", "returns_style"),
    ("Usage", "Example"),
    ("Remarks", "notes"),
    ("Hazard", "Warning"),
    ("Props", "Attributes"),
    ("Extra", "no such"),
    ("Q&A", ""),
]
TITLES = [*(title.title() for title in NapoleonSettings().kinds), *(title for title, _ in CUSTOM)]
TITLES += ["Args", "Returns", "Raises", "Attributes", "See Also", "ARGS", "example"] * 3
NAMES = """x | x, y | *args | **kwargs | *args, **kwargs | pour | pour(a, b=1) | ValueError | a.b | ~a.b | é
    | :exc:`Oops` | :py:meth:`~a.b` | :class:`a <b>` | `a b` | x_ | x( ) | (x) | a,,b | a, (b) |"""
TYPES = """int | list of int, optional | {'a', "b, c"}, default 'a' | {1, 2, optional | {{1}, 2,  | a} | 'open
    | array or Path | nothing | None | ... | 1 to 2.5j | dict(str: int) | :class:`a`, and ``b: c``
    | default: 3 | Tuple[int, str] | default=None | std::string | `a <http://b>`_ | a::class:`b` |"""
TEXTS = """Some text. | Like so:: | :: | - item | * | 1. one | (a) first | iv. four | >>> f(x) | a: b: c
    | ends: | : | :param x: y | :meta private: | .. note:: n | .. index:: i | ``a: b`` c
    | ---- | == | Note: |"""


def one_of(table):
    return st.sampled_from([each.strip() for each in table.split("|")])


def spelt(form, *parts):
    return st.builds(form.format, *parts)


def shifted(lines, width):
    return [line and " " * width + line for line in lines]


names, types, texts = one_of(NAMES), one_of(TYPES), one_of(TEXTS)
heads = st.one_of(
    names,
    types,
    texts,
    spelt("{} : {}", names, types),
    spelt("{}: {}", names | types, texts),
    spelt("{} ({}): {}", names, types, texts),
    spelt("{}({}) ", names, types),
)
prose = st.lists(spelt("{}{}", st.sampled_from(["", "", "", "  ", "    "]), texts), max_size=3)


@st.composite
def sections(draw, depth=0):
    body = []
    for head in draw(st.lists(heads, max_size=3)):
        is_nested = depth < 2 and draw(st.integers(0, 5)) == 5
        body += [
            head,
            *shifted(draw(sections(depth + 1) if is_nested else prose), draw(st.sampled_from([4, 1]))),
        ]
    title, above, below = draw(st.sampled_from(TITLES)), *(draw(st.sampled_from([0, 0, 1, 2])) for _ in "ab")
    if draw(st.booleans()):
        head, width = [title, draw(st.sampled_from(["-" * len(title), "==", "-"]))], [0, 0, 0, 2]
    else:
        head, width = [title + draw(st.sampled_from([":", ":", ":", "::", " :", ": "]))], [4, 4, 2, 0]
    return [*head, *[""] * above, *shifted(body, draw(st.sampled_from(width))), *[""] * below]


docstrings = st.lists(sections() | prose | heads.map(lambda head: [head]), max_size=4).map(
    lambda blocks: [*(line for block in blocks for line in block), ""]
)


def real_napoleon(lines, flags, aliases, custom, what, indexed):
    """Return the lines that napoleon makes, and the values that it warns of."""
    config = napoleon.Config(
        **{f"napoleon_{name}": flag for name, flag in flags.items()},
        napoleon_type_aliases=aliases,
        napoleon_custom_sections=[(title, model) if model else title for title, model in custom],
    )
    lines, options = list(lines), SimpleNamespace(no_index=not indexed, noindex=False)
    with mock.patch.object(napoleon.docstring, "logger") as logger:
        napoleon._process_docstring(SimpleNamespace(config=config), what, "name", None, options, lines)
    warnings = [
        (re.search(r"missing (.*)\)", str(c.args[0]))[1], c.args[1]) for c in logger.warning.mock_calls
    ]
    # Under Raises it puts line ends inside a line, where docutils takes them for spaces.
    return [line.replace("\n    ", " ") for line in lines], warnings


def as_docutils_gets(lines):
    return "\n".join(line.rstrip() for line in lines).rstrip("\n")


@pytest.mark.slow
@settings(max_examples=1000, deadline=None, derandomize=True)
@given(
    docstrings,
    st.dictionaries(st.sampled_from(FLAGS), st.booleans()),
    st.booleans(),
    st.sampled_from([{}, ALIASES]),
    st.sampled_from([[], CUSTOM, CUSTOM[3:]]),
    st.sampled_from(["function", "class", "module", "attribute", "method", "property", "data"]),
    st.booleans(),
)
def test_the_text_is_that_of_the_real_napoleon(lines, flags, links_types, aliases, custom, what, indexed):
    flags = flags | {"preprocess_types": links_types}
    ours = NapoleonSettings(**flags, alias_of=aliases.get, custom_sections=tuple(custom))
    real, warnings = real_napoleon(lines, flags, aliases, custom, what, indexed)
    assert as_docutils_gets(convert(lines, ours, what, indexed).lines) == as_docutils_gets(real)
    values = find_open_values([Word(line, 0, 0) for line in lines], ours, what)
    assert [(value.lacks, value.token.text) for value in values] == warnings


@settings(max_examples=100, deadline=None, derandomize=True)
@given(docstrings, st.sampled_from(["function", "attribute"]))
def test_each_word_is_what_stands_at_its_place(lines, what):
    text = convert(lines, NapoleonSettings(preprocess_types=True), what)
    for word in (piece for row in text.rows for piece in row if isinstance(piece, Word)):
        assert lines[word.line][word.column :].startswith(word.text)


@pytest.mark.parametrize(
    ("version", "expected"),
    [((8, 1), ":py:class:`int, optional`"), ((8, 2), ":py:class:`int`, *optional*")],
)
def test_older_versions_link_a_google_type_whole(version, expected):
    ours = NapoleonSettings(preprocess_types=True, sphinx_version=version)
    assert f":type x: {expected}" in convert(["Args:", "    x (int, optional): X."], ours, "function").lines


@pytest.mark.slow
@pytest.mark.parametrize(
    "lines",
    [
        ["Args:", *["    x (int): Text."] * 10_000],
        ["Args:", "    " + ":a`<(" * 20_000],
        ["Raises:", "    " + ":a" * 50_000],
        ["Parameters", "----------", "x : " + "int, " * 20_000],
        ["Parameters", "----------", "x : {" + "1, " * 20_000],
        ["Parameters", "----------", "*x, " * 20_000],
        ["See Also", "--------", "a, " * 20_000],
        ["Note:", *[""] * 50_000, "    Text."],
        [" " * depth + title for depth in range(0, 1000, 2) for title in ("Args:", " x:")],
    ],
)
def test_huge_docstrings_end(lines):
    assert convert(lines, NapoleonSettings(preprocess_types=True), "function").lines != lines
