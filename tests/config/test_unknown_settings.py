"""Making any one setting of conf.py unknown adds no finding."""

import random

import pytest

from doc_lsp.config import reader
from doc_lsp.config.conf import SETTINGS
from doc_lsp.outcomes import Unknown
from tests.support.published import inventory

GALLERY = {"gallery_dirs": "shown", "examples_dirs": "../demos", "backreferences_dir": "back"}
VALUES = {
    "extensions": [["sphinx.ext.todo"]],
    "root_doc": ["guide/start", "start"],
    "source_suffix": [[".rst", ".txt"], {".rst": "restructuredtext", ".txt": "restructuredtext"}],
    "source_encoding": ["latin-1"],
    "exclude_patterns": [["draft.rst", "parts"]],
    "include_patterns": [["index.rst", "api.rst", "guide/*"]],
    "templates_path": [["layouts"]],
    "rst_prolog": [
        ".. currentmodule:: kitchen\n",
        ".. default-domain:: c\n",
        ".. default-role:: code\n",
        ".. role:: loud\n\n.. |tea| replace:: tea\n",
    ],
    "rst_epilog": [".. _Home: https://example.org\n.. |tea| replace:: tea\n"],
    "primary_domain": ["c", None],
    "default_role": ["py:obj", "code"],
    "language": ["de"],
    "add_function_parentheses": [False, True],
    "numfig": [False, True],
    "highlight_language": ["none", "c"],
    "suppress_warnings": [["ref", "toc", "docutils", "autosummary", "autosectionlabel.*", "image"]],
    "nitpicky": [False, True],
    "nitpick_ignore": [[("py:func", "kitchen.toast"), ("ref", "nowhere")]],
    "nitpick_ignore_regex": [[("py:.*", ".*")]],
    "html_theme": ["nature"],
    "html_theme_path": [["themes"]],
    "html_extra_path": [["extra"]],
    "autodoc_mock_imports": [["pantry"]],
    "autodoc_default_options": [
        {"members": True, "undoc-members": True, "private-members": True, "special-members": True},
        {"no-index": True},
        {"exclude-members": "boil"},
    ],
    "autodoc_class_signature": ["separated"],
    "autodoc_inherit_docstrings": [False, True],
    "autoclass_content": ["both", "init"],
    "autodoc_docstring_signature": [False, True],
    "autodoc_preserve_defaults": [False, True],
    "autodoc_typehints": ["description", "none"],
    "autodoc_typehints_description_target": ["documented"],
    "autodoc_type_aliases": [{"Leaves": "kitchen.Kettle"}],
    "napoleon_google_docstring": [False, True],
    "napoleon_numpy_docstring": [False, True],
    "napoleon_use_ivar": [False, True],
    "napoleon_use_param": [False, True],
    "napoleon_use_keyword": [False, True],
    "napoleon_use_rtype": [False, True],
    "napoleon_use_admonition_for_examples": [False, True],
    "napoleon_use_admonition_for_notes": [False, True],
    "napoleon_use_admonition_for_references": [False, True],
    "napoleon_preprocess_types": [False, True],
    "napoleon_attr_annotations": [False, True],
    "napoleon_type_aliases": [{"pot": "kitchen.Kettle"}],
    "napoleon_custom_sections": [["Shape", ("Inputs", "params_style")]],
    "napoleon_include_init_with_doc": [False, True],
    "napoleon_include_private_with_doc": [False, True],
    "napoleon_include_special_with_doc": [False, True],
    "autosummary_mock_imports": [["pantry"]],
    "autosummary_generate": [False, True, ["api"]],
    "autosummary_generate_overwrite": [False, True],
    "autosummary_ignore_module_all": [False, True],
    "autosummary_imported_members": [False, True],
    "autosummary_filename_map": [{"kitchen.brew": "brewing"}],
    "autosummary_context": [{"everything": True}],
    "autosectionlabel_prefix_document": [False, True],
    "autosectionlabel_maxdepth": [1, None],
    "extlinks": [{"issue": ("https://example.org/%s", "%s")}],
    "intersphinx_mapping": [{"shop": ("https://example.org", "shop.inv")}],
    "intersphinx_disabled_reftypes": [[], ["*"]],
    "intersphinx_resolve_self": ["own"],
    "apidoc_modules": [[{"path": "../kitchen", "destination": "made"}]],
    "apidoc_output_dir": ["made"],
    "apidoc_module_dir": ["../oven"],
    "apidoc_toc_file": ["index"],
    "apidoc_extra_args": [["--tocfile", "index"]],
    "autoapi_root": ["made"],
    "autoapi_dirs": [["../oven"]],
    "autoapi_generate_api_docs": [False, True],
    "autoapi_own_page_level": ["class"],
    "autoapi_options": [["members"]],
    "autoapi_ignore": [["*/oven/*"]],
    "autoapi_python_class_content": ["both"],
    "autoapi_template_dir": ["layouts"],
    "autoapi_python_use_implicit_namespaces": [False, True],
    "automodapi_toctreedirnm": ["pages"],
    "automodsumm_inherited_members": [False, True],
    "automodsumm_included_members": [["__len__"]],
    "numpydoc_show_class_members": [False, True],
    "numpydoc_show_inherited_class_members": [False, True],
    "numpydoc_class_members_toctree": [False, True],
    "numpydoc_citation_re": ["[0-9]+"],
    "numpydoc_use_plots": [False, True],
    "numpydoc_attributes_as_param_list": [False, True],
    "numpydoc_xref_param_type": [False, True],
    "numpydoc_xref_aliases": [{"pot": "kitchen.Kettle"}],
    "numpydoc_xref_ignore": [["optional"], "all"],
    "always_document_param_types": [False, True],
    "typehints_document_rtype": [False, True],
    "typehints_use_signature": [False, True],
    "typehints_use_signature_return": [False, True],
    "sphinx_gallery_conf": [GALLERY],
    "myst_enable_extensions": [
        ["colon_fence", "attrs_block", "substitution", "dollarmath"],
        ["strikethrough"],
    ],
    "myst_disable_syntax": [["link"]],
    "myst_all_links_external": [False, True],
    "myst_url_schemes": [["tel", "https"]],
    "myst_ref_domains": [["std"], ["py"]],
    "myst_fence_as_directive": [["note"]],
    "myst_title_to_header": [False, True],
    "myst_heading_anchors": [0, 3],
    "myst_heading_slug_func": ["docutils"],
    "myst_substitutions": [{"tea": "Tea"}],
    "myst_sub_delimiters": [["[", "]"]],
    "myst_commonmark_only": [False, True],
    "myst_gfm_only": [False, True],
    "sd_custom_directives": [{"teapot": {"inherit": "dropdown"}}],
    "nb_custom_formats": [{".pct": "jupytext.reads"}],
    "nbsphinx_custom_formats": [{".pct": "jupytext.reads"}],
    "javadoc_url_map": [{"org.ex": ("https://example.org", "javadoc")}],
    "javadoc_links": [{"https://example.org": ("org.ex", "ex")}],
    "javalink_docroots": [["https://example.org"]],
}
EXTENSIONS = [
    f"sphinx.ext.{name}"
    for name in "autodoc autosummary napoleon autosectionlabel intersphinx extlinks".split()
]
OWNERS = {
    **{name: "sphinxcontrib.apidoc" for name in VALUES if name.startswith("apidoc")},
    "apidoc_modules": "sphinx.ext.apidoc",
    **{name: "autoapi.extension" for name in VALUES if name.startswith("autoapi")},
    **{name: "sphinx_automodapi.automodapi" for name in VALUES if name.startswith("automod")},
    **{name: "numpydoc" for name in VALUES if name.startswith("numpydoc")},
    "sphinx_gallery_conf": "sphinx_gallery.gen_gallery",
    **{name: "myst_parser" for name in VALUES if name.startswith("myst")},
    "sd_custom_directives": "sphinx_design",
    "nb_custom_formats": "myst_nb",
    "nbsphinx_custom_formats": "nbsphinx",
}
FILES = {
    "oven/__init__.py": '''
        """Bakes."""
        from kitchen import Kettle, brew

        __all__ = ["Oven", "Kettle"]

        class Oven(Kettle):
            """Bakes.

            Attributes:
                heat: How hot.
            """

            def __init__(self):
                """Build it.

                .. _building:

                Methods
                -------
                light()
                """

            def __len__(self):
                """Count."""

            def _clean(self):
                """Clean."""

            def pour(self): ...
        ''',
    "demos/plot_tea.py": '"""\n.. _demo:\n\nDemo\n====\n"""',
    "docs/index.rst": """
        Home
        ====

        .. toctree::

           api
           notes
           lesson
           made/index
           shown/index
           pages/brewing
           pages/kitchen.brew
           gone

        Usage
        -----

        :ref:`Usage` :ref:`index:Usage` :ref:`nowhere` :ref:`in-notes` :ref:`building` :ref:`demo`
        :func:`kitchen.toast` :func:`brew` `kitchen.toast` :class:`.Kettle` :class:`shop.Till` :doc:`till`
        :meth:`oven.Oven.__init__` :meth:`oven.Oven.__len__` :meth:`oven.Oven._clean` :meth:`oven.Oven.pour`
        :attr:`oven.Oven.heat` :meth:`oven.Oven.light` :meth:`kitchen.Kettle._descale` :class:`oven.Kettle`
        :func:`oven.brew` :data:`kitchen.LITRES` :term:`brew` :term:`brew()` :macro:`HOT` :loud:`tea`
        :issue:`1` :external+own:doc:`api` :ref:`own:Home` |tea| Home_ Away_ :java:ref:`org.ex.Window`

        .. hinweis:: Heiss.

        .. image:: kettle.png

        .. include:: back/kitchen.examples
           :literal:

        .. glossary::

           :func:`brew`
              To make tea.

        .. java:package:: org.ex

        .. function:: stir()
        """,
    "docs/api.rst": """
        Usage
        =====

        .. autofunction:: pantry.stock

        .. autoclass:: oven.Oven
           :members:

           .. py:attribute:: heat

        .. automodule:: kitchen

        :func:`toast` `kitchen.roast`

        .. autoclass:: Kettle
           :members: boil, toast

           .. automethod:: boil

        .. autofunction:: brew

        .. autosummary::
           :toctree: pages

           kitchen.brew

        .. include:: parts/table.rst
        """,
    "docs/guide/start.rst": """
        :doc:`/next`

        .. autosummary::
           :toctree:
           :template: whole.rst

           oven

        .. function:: stir()
        """,
    "docs/cups.md": """
        ---
        title: Cups
        ---
        ## Tea & milk

        [a](#tea--milk) [b](#tea-milk) [c](tel:1) [d](mailto:a@example.org) [e](#brew)
        [f](#saucer) [g](gone.md)
        {{ tea }} [[ tea ]] ~~cold~~ $[h](gone.md)$ {nonsense}`x`

        {#saucer}
        ```note
        Hot.
        ```

        :::{teapot}
        :::
        """,
    "docs/whole.rst": ".. automodapi:: oven\n",
    "docs/guide/next.rst": "Next\n====\n",
    "docs/parts/table.rst": ".. autosummary::\n\n   Kettle.pour\n",
    "docs/draft.rst": ".. py:class:: old.Kettle\n\n.. _home:\n\nDraft\n=====\n",
    "docs/notes.txt": ".. _in-notes:\n\nNotes\n=====\n",
    "docs/lesson.pct": "",
    "docs/kettle.de.png": "",
    "docs/layouts/whole.rst": """
        .. automodule:: {{ fullname }}
        {% for name in classes + functions %}
        .. py:class:: {{ name }}
        {% endfor %}{% if everything %}
        .. autodata:: kitchen.LITRES
        {% endif %}
        """,
}
SEVERITIES = ["information", "warning", "error"]


class Undecided(Unknown):
    def __bool__(self):
        raise AssertionError("an unknown setting was taken for true or false")


def findings(box, settings):
    box.conf("".join(f"{name} = {code}\n" for name, code in settings.items()))
    run = box.cli("check", "--no-cache", "--format", "json", "docs")
    assert run.status < 2, run.err
    worst = {}
    for row in sorted(run.json, key=lambda row: SEVERITIES.index(row["severity"])):
        worst[row["path"], row["line"], row["end_column"], row["code"]] = SEVERITIES.index(row["severity"])
    return worst


def computed(value):
    """Return code that we cannot evaluate, which for a list or dictionary may show a part of it."""
    if isinstance(value, list):
        return ["load()", f"{value[:1]!r} + load()"]
    return (
        ["load()", f"{{{next(iter(value))!r}: load()}} | load()"] if isinstance(value, dict) else ["load()"]
    )


def test_every_setting_has_values_to_try():
    assert {field.name for field in SETTINGS} == {*VALUES, *GALLERY, "apidoc_paths"} - {"sphinx_gallery_conf"}


@pytest.mark.slow
@pytest.mark.parametrize("name", VALUES)
def test_an_unknown_setting_adds_no_finding(box, monkeypatch, name):
    monkeypatch.setattr(reader, "_COMPUTED", Undecided("computed"))
    box.write(FILES | {"docs/shop.inv": inventory("shop.Till py:class 1 $ -", "till std:doc -1 till -")})
    if name == "source_encoding":
        box.write({"docs/menu.rst": "Café".encode("latin-1")})
    rng = random.Random(name)
    for value in VALUES[name]:
        for count in (0, 4, 12):
            others = {other: rng.choice(VALUES[other]) for other in rng.sample(sorted(VALUES), count)}
            chosen = {"nitpicky": True, "templates_path": ["layouts"], **others, name: value}
            owners = [OWNERS[other] for other in chosen if other in OWNERS]
            chosen["extensions"] = [*EXTENSIONS, *owners, *chosen.get("extensions", ())]
            settings = {other: repr(value) for other, value in chosen.items()}
            known = findings(box, settings)
            assert known
            for code in computed(chosen[name]):
                unknown = findings(box, settings | {name: code})
                # With the exclusions unknown, a file that Sphinx skips is checked like any other.
                is_read = name not in ("exclude_patterns", "include_patterns", "templates_path")
                added = {place for place, level in unknown.items() if level > known.get(place, -1)}
                skipped = ("docs/draft.rst", "docs/whole.rst", "docs/layouts/whole.rst")
                skipped += ("docs/cups.md",) if name == "include_patterns" else ()
                assert not {place for place in added if is_read or place[0] not in skipped}, settings
