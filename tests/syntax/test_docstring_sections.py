"""The one reader of Google and NumPy sections."""

from doc_lsp.config.conf import Config
from doc_lsp.index.collect import napoleon
from doc_lsp.render.markdown import to_markdown
from doc_lsp.syntax.docstring_sections import docstring_lines, read_sections
from tests.support.sandbox import dedent

MIXED = """
    Boil.

    Args:
        degrees (int, optional): Where
            to stop.
        Not an item

    Returns
    =======
    steam : list[Cloud]
        Hot.

    Attributes:
        lid: On top.

    Prose.
    """


def test_sections_of_both_styles_with_the_places_of_their_names_and_types():
    sections = list(read_sections(docstring_lines(dedent(MIXED))))
    assert [(s.title, s.is_numpy, s.rows) for s in sections] == [
        ("Args", False, range(2, 7)),
        ("Returns", True, range(7, 12)),
        ("Attributes", False, range(12, 15)),
    ]
    assert [(item.name, item.type, item.text) for section in sections for item in section.items] == [
        (("degrees", 3, 4), ("int, optional", 3, 13), "Where"),
        (None, None, ""),
        (("steam", 9, 0), ("list[Cloud]", 9, 8), ""),
        (("lid", 13, 4), None, "On top."),
    ]


OUTPUT = """
    Examples
    --------
    >>> kettle
    <Kettle>
    Attributes:
        lid: on
        spout: clean
    """


def test_a_title_in_the_output_of_an_example_does_not_end_the_example():
    assert [section.title for section in read_sections(docstring_lines(dedent(OUTPUT)))] == ["Examples"]
    assert "<Kettle>\nAttributes:\n    lid: on" in to_markdown(dedent(OUTPUT))


def test_napoleon_describes_all_but_the_first_item_under_such_a_title():
    assert "".join(napoleon.directives(Config(), dedent(OUTPUT))).split() == ["..", "attribute::", "spout"]
