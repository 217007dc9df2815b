"""Our conversion of a docstring gives the text that the real numpydoc gives."""

import re
import warnings
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from doc_lsp.diagnostics import Severity
from doc_lsp.mapped_text import MappedText
from doc_lsp.syntax.numpydoc.conversion import convert, with_own_citations
from doc_lsp.syntax.numpydoc.faults import numpydoc_faults
from doc_lsp.syntax.numpydoc.layout import NumpydocOptions
from doc_lsp.syntax.numpydoc.outline import TITLES
from doc_lsp.syntax.numpydoc.type_links import TypeLinks
from doc_lsp.text import Word

numpydoc = pytest.importorskip("numpydoc.numpydoc")

LABELS = "[a-z0-9_.-]+"
ALIASES = {"pot": "kitchen.Kettle", "mug": ":class:`~kitchen.Cup`", "both": "pot or list", "int": "Integral"}
TYPE_WORDS = [
    *"pot mug both int bool array_like None optional of or | Kettle ~a.B .c 2 *".split(),
    *["``f(x, *a)``", ":class:`Cup`", "`x`", "{'a', 'b'}", "(", ")", "[", "]", ", ", ",", "`"],
]
TYPES = st.lists(st.sampled_from([*TYPE_WORDS, *[" "] * 10]), min_size=1, max_size=6).map("".join)
NAMES = st.sampled_from(["x", "*args", "**kwargs", "x, y", "café", "name_", "boil(a)"])
LINES = st.one_of(
    st.builds("{} : {}".format, NAMES, TYPES),
    NAMES,
    TYPES,
    st.sampled_from(
        [
            *["", "", "", "Some text.", "See [1]_ and [Ab]_ or [2]_.", ".. [1] A book.", ".. [Ab] Another."],
            *["brew(a, b=1)", "x, y = brew()", "x :", "x: int", "Code::", ">>> import matplotlib", "---"],
            *["brew, a.b", "brew : Makes tea.", ":meth:`~a.b`, c.", "a, : b", "a:", ".. plot::", "======"],
            *[".. index:: tea, pot", ":refguide: a,b", ":pair: a; b"],
        ]
    ),
)
INDENTED = st.builds("{}{}".format, st.sampled_from(["", "", "    ", "    ", "  "]), LINES)


@st.composite
def docstrings(draw):
    lines = draw(st.sampled_from([[], [], ["====", "A title", "===="]])) + draw(
        st.lists(INDENTED, max_size=4)
    )
    titles = st.sampled_from([*TITLES, *TITLES, "see also", "Example", "Notes:", "Extended Summary"])
    for title in draw(st.lists(titles, max_size=4)):
        margin, rule = draw(st.sampled_from(["", "", "", "  "])), draw(st.sampled_from("--=~"))
        underline = rule * (len(title) + draw(st.sampled_from([0, 0, 0, 0, 2, -2])))
        lines += [""] * draw(st.sampled_from([1, 1, 1, 0, 2]))
        lines += (margin + line for line in (title, underline, *draw(st.lists(INDENTED, max_size=5))))
    return [*(line.rstrip() for line in lines), ""]


@pytest.fixture(scope="module", autouse=True)
def one_template():
    """numpydoc compiles its template anew for each docstring."""
    from numpydoc import docscrape_sphinx as module

    loader = module.FileSystemLoader(Path(module.__file__).with_name("templates"))
    environment = module.SandboxedEnvironment(loader=loader)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "SandboxedEnvironment", lambda loader: environment)
        yield


def real(lines, what="function", options=None):
    """The text and the warnings of numpydoc. The text is None if it raises."""
    options, lines = options or NumpydocOptions(), list(lines)
    links = options.type_links or TypeLinks({})
    config = SimpleNamespace(
        numpydoc_use_plots=options.use_plots,
        numpydoc_attributes_as_param_list=options.attributes_as_param_list,
        numpydoc_xref_param_type=options.type_links is not None,
        numpydoc_xref_aliases_complete=numpydoc.DEFAULT_LINKS | links.aliases,
        numpydoc_xref_ignore=set(links.ignored) if links.links_unknown else "all",
        numpydoc_citation_re=LABELS,
        **{f"numpydoc_{name}_class_members": False for name in ("show", "show_inherited")},
        **{f"numpydoc_{name}": False for name in ("class_members_toctree", "validation_checks")},
        numpydoc_validation_exclude_files=(),
    )
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            numpydoc.mangle_docstrings(
                SimpleNamespace(config=config, builder=None), what, "a.b", None, None, lines
            )
        except ValueError:
            lines = None
    return lines, [str(warning.message) for warning in caught if warning.category is UserWarning]


def ours(lines, what="function", options=None):
    written = MappedText([[line] for line in lines], [])
    return with_own_citations(convert(written, what == "module", options or NumpydocOptions()), "a.b", LABELS)


def as_read(lines):
    """What is left without the space that docutils makes nothing of."""
    text = "\n".join(re.sub(r"(?<=\S) +", " ", line.rstrip()) for line in lines)
    return re.sub(r"\n{3,}", "\n\n", text).strip("\n")


LINKS = st.sampled_from([None, TypeLinks(ALIASES, {"of", "optional"}), TypeLinks(ALIASES, (), False)])


@settings(max_examples=400, deadline=None, derandomize=True)
@given(
    docstrings(),
    st.sampled_from(["function", "function", "class", "attribute", "module"]),
    st.builds(NumpydocOptions, st.booleans(), st.booleans(), LINKS),
)
def test_the_text_is_that_of_numpydoc(lines, what, options):
    text, expected = ours(lines, what, options), real(lines, what, options)[0]
    assert expected is None or as_read(text.lines) == as_read(expected)
    for word in (piece for row in text.rows for piece in row if isinstance(piece, Word)):
        assert lines[word.line][word.column :].startswith(word.text)


def test_every_built_in_alias():
    options = NumpydocOptions(type_links=TypeLinks({}))
    lines = ["Returns", "-------", *numpydoc.DEFAULT_LINKS, ""]
    assert as_read(ours(lines, options=options).lines) == as_read(real(lines, options=options)[0])


@settings(max_examples=250, deadline=None, derandomize=True)
@given(docstrings())
def test_the_faults_are_those_of_numpydoc(lines):
    text, warned = real(lines)
    faults = list(numpydoc_faults(MappedText([[line] for line in lines], []).words))
    assert any(fault.level is Severity.ERROR for fault in faults) == (text is None)
    for theirs, own in ("Unknown section", "unknown section"), ("comma or period", "after the last name"):
        count = sum(theirs in message for message in warned)
        assert text is None or sum(own in fault.message for fault in faults) == count
    if any("underline" in message for message in warned):
        assert any("underline" in fault.message for fault in faults)
