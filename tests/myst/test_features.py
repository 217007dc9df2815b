"""Completion, hover, navigation and edits in MyST pages."""

from dataclasses import replace

import pytest

from doc_lsp.edits.change import EditError
from doc_lsp.features import navigation
from doc_lsp.features.code_actions import CodeActionKind, code_actions
from doc_lsp.features.completion.complete import complete
from doc_lsp.features.file_moves import follow_moves
from doc_lsp.features.hover import hover
from doc_lsp.features.outline import document_symbols, folding_ranges
from doc_lsp.features.semantic_tokens import semantic_tokens
from doc_lsp.text import Span, apply_edits
from tests.myst.project import PAGE, write_project
from tests.support.changes import carry_out, renamed
from tests.support.manual import cursor_on, quoted
from tests.support.published import inventory
from tests.support.sandbox import dedent


def offered(box, text):
    _, page, cursor = box.open(text, PAGE)
    return page, {item.label: item for item in complete(page, cursor).items}


def moved(box, old, new):
    workspace, page, _ = cursor_on(box, "docs/index.md", "$0")
    moves = {box.root / old: box.root / new}
    return carry_out(box, replace(follow_moves(workspace, [page.project], moves), moves=moves))


@pytest.mark.parametrize(
    ("before", "label", "after"),
    [
        ("```{no$0", "note", "```{note}"),
        ("> :::{code-b$0}", "code-block", "> :::{code-block} "),
        ("```{no$0} Text\n```", "note", "```{note} Text\n```"),
        ("```{autoc$0", "autoclass", "```{eval-rst}\n.. autoclass:: "),
        ("```{toctree}\n:maxd$0\n```", "maxdepth", "```{toctree}\n:maxdepth: \n```"),
        ("```{include} a\n:relative-d$0", "relative-docs", "```{include} a\n:relative-docs: "),
        ("```{toctree}\n$0\n```", "guide/water", "```{toctree}\nguide/water\n```"),
        ("```{image} guide/$0\n```", "steam cloud.png", "```{image} guide/steam\\ cloud.png\n```"),
        ("```{currentmodule} kit$0\n```", "kitchen", "```{currentmodule} kitchen\n```"),
        ("See {fu$0", "func", "See {func}`"),
        ("See {fu$0}.", "func", "See {func}`."),
        ("See {me$0}`x`", "meth", "See {meth}`x`"),
        ("See {ref}`boi$0", "boiling", "See {ref}`boiling`"),
        ("- {func}`a\n  title <kitchen.b$0>`", "brew", "- {func}`a\n  title <kitchen.brew>`"),
        ("```{eval-rst}\n.. autof$0\n```", "autofunction", "```{eval-rst}\n.. autofunction:: \n```"),
        ("```{eval-rst}\n:ref:`boi$0\n```", "boiling", "```{eval-rst}\n:ref:`boiling`\n```"),
        (
            "- ```{eval-rst}\n  .. autosummary::\n\n     kitchen.Kettle.po$0",
            "pour",
            "- ```{eval-rst}\n  .. autosummary::\n\n     kitchen.Kettle.pour",
        ),
        ("[a](gu$0)", "guide/", "[a](guide/)"),
        ("[a](guide/w$0#top)", "water.md", "[a](guide/water.md#top)"),
        ("![a](guide/$0", "steam cloud.png", "![a](guide/steam%20cloud.png"),
        ("[a]: guide/water.md#$0", "hard-water", "[a]: guide/water.md#hard-water"),
        ("<project:#boi$0", "boiling", "<project:#boiling"),
        ("## Tea time\n[](#$0)", "tea-time", "## Tea time\n[](#tea-time)"),
        ("[](#kitchen.Ke$0)", "Kettle", "[](#kitchen.Kettle)"),
        ("{{ b$0 }}", "brand", "{{ brand }}"),
    ],
)
def test_completion(myst, before, label, after):
    page, items = offered(myst, before)
    assert apply_edits(page.own.text, [items[label].edit]) == after


@pytest.mark.parametrize(
    "text",
    [
        "`{ref$0`",
        "```\n{ref}`$0\n```",
        "% [a]($0",
        ".. no$0",
        "See :re$0",
        "[a](https://$0)",
        "```{note}\nText\n:$0\n```",
    ],
)
def test_no_completion(myst, text):
    assert offered(myst, text)[1] == {}


def test_snippets_close_their_fence(myst):
    items = offered(myst, "- ````{$0}\n")[1]
    assert items["code-block"].snippet == "code-block} ${1:language}\n  $0\n  ````"
    assert items["autoclass"].snippet == "eval-rst}\n  .. autoclass:: $0\n  ````"
    assert "autoclass" not in offered(myst, ":::{$0")[1]


def test_an_inventory_link(box):
    write_project(
        box,
        "extensions += ['sphinx.ext.intersphinx']\n"
        "intersphinx_mapping = {'shop': ('https://example.org', 'shop.inv')}",
    )
    box.write({"docs/shop.inv": inventory("shop.Till py:class 1 $ -")})
    assert list(offered(box, "<inv:$0")[1]) == ["shop"]
    assert list(offered(box, "<inv:shop#$0")[1]) == ["shop.Till"]
    assert [link.target for link in navigation.links(box.open("<inv:#*.Till>", PAGE)[1])] == [
        "https://example.org/shop.Till"
    ]


@pytest.mark.parametrize(
    ("text", "shown", "place"),
    [
        ("{meth}`kitchen.Kettle.bo$0il`", "Heat the water", "boil"),
        ("[](#bo$0il)", "Heat the water", "boil"),
        ("> - {ref}`boil$0ing`", "Fill it \\*first\\*", "boiling"),
        ("[a](guide/water.md#ha$0rd-water)", "Descale", "Hard water"),
        ("[a](guide/wa$0ter.md)", "**Boiling water**", ""),
        ("```{eval-rst}\n.. autofunction:: kitchen.br$0ew\n```", "Make tea", "brew"),
    ],
)
def test_hover_and_definition(myst, text, shown, place):
    _, page, cursor = myst.open(text, PAGE)
    assert shown in hover(page, cursor).text
    (row, first), (_, last) = (found := navigation.definition(page, cursor)).span
    assert found.path.read_text().split("\n")[row][first:last] == place


@pytest.mark.parametrize(
    ("text", "shown"),
    [("```{no$0te}\n```", "```{note}"), ("{re$0f}`x`", "{ref}`"), ("{{ br$0and }}", "Acme")],
)
def test_hover_is_in_the_pages_syntax(myst, text, shown):
    assert shown in hover(*myst.open(text, PAGE)[1:]).text


def test_references_to_a_heading(myst):
    myst.write({PAGE: "[](#boiling) [](guide/water.md#boiling-water)\n\n`[](#boiling)`\n"})
    found = navigation.references(*cursor_on(myst, "docs/guide/water.md", "# Boi$0ling"))
    assert [quoted(myst, each.location) for each in found if not each.defines] == [
        "page.md: [](#[boiling]) [](guide/water.md#boiling-water)",
        "page.md: [](#boiling) []([guide/water.md]#boiling-water)",
        "page.md: [](#boiling) [](guide/water.md#[boiling-water])",
    ]


def test_a_label_in_a_quotation_or_a_list_is_renamed(myst):
    page = "> ({0})=\n> ## A\n\n- {{#{1}}}\n  ## B\n\n[](#{0}) {{ref}}`{1}` [a](page.md#{2})\n\n[b]: #{0}\n"
    myst.write({PAGE: page.format("one", "two", "two")})
    renamed(myst, PAGE, "(o$0ne)", "first")
    renamed(myst, PAGE, "`t$0wo`", "Second")
    assert myst.read(PAGE) == page.format("first", "Second", "second")
    with pytest.raises(EditError, match="would not read the new name"):
        renamed(myst, PAGE, "`Sec$0ond`", "two words")


def test_a_name_with_a_space_gets_angle_brackets(myst):
    myst.write({PAGE: '[a](#boiling "title")\n'})
    renamed(myst, PAGE, "#boi$0ling", "hot water")
    assert myst.read(PAGE) == '[a](<#hot water> "title")\n'
    myst.check(myst.read(PAGE), PAGE)


def test_links_follow_a_moved_page(myst):
    page = "[a]({0}.md#hard-water) [b]({0}) <project:{0}.md> [c](gone.md)\n\n```{{toctree}}\n{0}\n```\n"
    myst.write({PAGE: page.format("guide/water"), "README.md": "[a](docs/guide/water.md)\n"})
    myst.write({"docs/readme.md": "```{include} ../README.md\n:relative-docs: docs/\n```\n"})
    moved(myst, "docs/guide/water.md", "docs/heat.md")
    assert myst.read(PAGE) == page.format("heat")
    assert myst.read("README.md") == "[a](docs/heat.md)\n"


def test_a_moved_page_keeps_its_own_links(myst):
    page = '![a]({0}) [b]({1}api.rst) [c](#boiling) <img src="{2}">\n'
    myst.write({PAGE: page.format("guide/steam%20cloud.png", "", "guide/steam cloud.png")})
    moved(myst, PAGE, "docs/guide/page.md")
    assert myst.read("docs/guide/page.md") == page.format("<steam cloud.png>", "../", "steam cloud.png")


def test_member_tables_go_inside_the_block(myst):
    workspace, page, cursor = myst.open(
        "1. ```{eval-rst}\n   .. autoclass:: kitchen.Appl$0iance\n   ```\n", PAGE
    )
    [action] = code_actions(workspace, page, Span(cursor, cursor), {CodeActionKind.REFACTOR})
    text = apply_edits(page.own.text, action.fix.edits)
    assert "\n      .. rubric:: Methods\n" in text
    assert text.endswith("\n         ~Appliance.switch_on\n   ```\n")
    myst.check(text, PAGE)


def test_new_lines_are_refused_in_a_quotation(myst):
    workspace, page, cursor = myst.open(
        "> ```{eval-rst}\n> .. autoclass:: kitchen.Appl$0iance\n> ```\n", PAGE
    )
    [action] = code_actions(workspace, page, Span(cursor, cursor), {CodeActionKind.REFACTOR})
    assert "is in a quotation" in action.refusal


def test_outline_folding_and_tokens(myst):
    text = """
        ---
        tocdepth: 1
        ---
        # The *page*

        ```{eval-rst}
        .. autoclass:: kitchen.Appliance

           Plug it in.
        ```

        (next)=
        ## Next {func}`kitchen.brew`

        ```{py:function} stir()
        ```
        """
    page = myst.open(text, PAGE)[1]
    [top] = document_symbols(page)
    assert (top.name, [child.name for child in top.children]) == (
        "The page",
        ["kitchen.Appliance", "Next kitchen.brew"],
    )
    assert [child.name for child in top.children[1].children] == ["stir"]
    folds = [(fold.first_line, fold.last_line) for fold in folding_ranges(page)]
    assert folds == [(0, 2), (3, 15), (5, 9), (6, 8), (12, 15), (14, 15)]
    lines = dedent(text).split("\n")
    tokens = [
        (lines[t.span.start.line][t.span.start.column : t.span.end.column], t.kind)
        for t in semantic_tokens(page)
    ]
    assert {("Appliance", "class"), ("brew", "function"), ("stir", "function")} <= set(tokens)
