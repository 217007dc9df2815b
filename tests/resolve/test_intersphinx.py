"""Which inventories a project has, and which links they resolve."""

import re

import pytest

from doc_lsp.outcomes import Unknown
from doc_lsp.resolve.intersphinx.lookup import inventories
from doc_lsp.targets import Target, TargetOrigin
from tests.support.published import inventory, link_to_pantry

# The role, the target and what stands in place of `external`.
LINKS = [
    *((role, "pantry.Jar", None) for role in ("py:class", "py:exc", "py:obj", "py:func", "py:const", "any")),
    *((role, "pantry.Jar.open", None) for role in ("py:meth", "py:attr", "py:func", "py:deco")),
    *((role, "pantry.Jar.lid", None) for role in ("py:meth", "py:attr")),
    *(("py:func", name, None) for name in ("legacy", "stock", "pantry:pantry.stock", "pantry:legacy")),
    *(("std:ref", name, None) for name in ("Shelves", "pantry:shelves", "larder:shelves", "shelf")),
    *(("std:doc", "guide", external) for external in (None, "", "pantry", "larder")),
    *(("std:doc", "pantry:guide", external) for external in (None, "")),
    *(("any", name, None) for name in ("guide", "pantry:guide", "JAR_SIZE")),
    ("std:term", "best before", None),
    ("py:mod", "pantry", "pantry"),
    ("c:macro", "JAR_SIZE", None),
]


def inventories_in(box):
    return inventories(box.open("")[1].project)


@pytest.mark.sphinx
@pytest.mark.parametrize("disabled", [["std:doc"], ["py:*", "std:label"], ["*"]], ids=" ".join)
def test_resolves_what_sphinx_resolves(box, disabled):
    link_to_pantry(box, f"intersphinx_disabled_reftypes = {disabled}")
    known, lines, dead = inventories_in(box), [".. currentmodule:: kitchen"], set()
    for role, target, external in LINKS:
        prefix = "" if external is None else f"external{external and '+'}{external}:"
        lines += ["", f":{prefix}{role}:`{target}`"]
        if known.look_up(role, target, f"kitchen.{target}" * role.startswith("py:"), external) is None:
            dead.add(lines[-1])
    box.write({"docs/index.rst": "\n".join(lines)})
    warned = {lines[int(re.search(r":(\d+):", warning)[1]) - 1] for warning in box.sphinx("-n")}
    assert dead == warned


def test_gives_the_published_address(box):
    link_to_pantry(box)
    url = "https://pantry.invalid/2/guide.html#shelves"
    expected = Target(
        "std:label", "shelves", "Pantry 2.1", None, "Stacking the shelves", TargetOrigin.EXTERNAL, url=url
    )
    assert inventories_in(box).look_up("std:ref", "shelves") == expected


def test_only_what_an_absent_inventory_might_hold_is_unknown(box):
    link_to_pantry(box, "intersphinx_mapping['larder'] = ('https://larder.invalid', 'larder.inv')")
    known = inventories_in(box)
    assert isinstance(known.look_up("py:class", "pantry.Jar"), Target)
    assert "'larder' is missing from" in known.look_up("py:class", "Tin").reason
    assert isinstance(known.look_up("std:doc", "larder:guide"), Unknown)
    assert known.look_up("py:class", "Tin", external="pantry") is None
    assert known.look_up("std:doc", "nowhere") is None
    assert (known.lacks("larder"), known.lacks("cellar")) == (False, True)


def test_a_damaged_inventory_is_an_absent_one(box):
    link_to_pantry(box)
    box.write({"docs/pantry.inv": inventory()[:-5]})
    assert inventories_in(box).look_up("py:class", "Tin").reason.endswith("the inventory is cut short")


def test_falls_back_on_a_later_place(box):
    link_to_pantry(box, place=(None, "missing.inv", "conf.py", "pantry.inv"))
    assert inventories_in(box).look_up("py:class", "Tin") is None


@pytest.mark.parametrize(
    "mapping", ["compute()", "{**compute()}", "{'a': compute()}", "{'a': (base(), None)}"]
)
def test_a_computed_mapping_might_hold_anything(box, mapping):
    box.conf(f"extensions += ['sphinx.ext.intersphinx']\nintersphinx_mapping = {mapping}")
    known = inventories_in(box)
    assert "computes" in known.look_up("std:ref", "anything").reason
    assert not known.lacks("a")
    assert known.look_up("std:doc", "nowhere") is None


def test_a_computed_mapping_gains_from_an_earlier_build(box):
    box.conf("extensions += ['sphinx.ext.intersphinx']\nintersphinx_mapping = compute()")
    box.write({"docs/_build/doctrees/__intersphinx_cache__/pantry_objects.inv": inventory()})
    known = inventories_in(box)
    assert known.look_up("std:ref", "pantry:shelves").title == "Stacking the shelves"
    assert isinstance(known.look_up("std:ref", "other"), Unknown)


@pytest.mark.parametrize("mapping", ["{'pantry': ('https://pantry.invalid', None)}", "compute()"])
@pytest.mark.parametrize(
    "setting", ['{pantry = "saved/x.inv"}', '["saved/pantry.inv"]', '["saved/pantry/objects.inv"]']
)
def test_the_setting_supplies_an_inventory(box, mapping, setting):
    box.conf(f"extensions += ['sphinx.ext.intersphinx']\nintersphinx_mapping = {mapping}")
    box.write({"doc-lsp.toml": f"inventories = {setting}", setting.split('"')[1]: inventory()})
    known = inventories_in(box)
    assert isinstance(known.look_up("std:ref", "pantry:shelves"), Target)
    assert known.look_up("std:ref", "other") is None


def test_two_listed_files_can_share_a_name(box):
    box.write({"a/html/objects.inv": inventory(), "b/html/objects.inv": inventory("x std:label 1 x X\n")})
    box.write({"doc-lsp.toml": 'inventories = ["a/html/objects.inv", "b/html/objects.inv"]'})
    assert sorted(inventories_in(box).names("std:ref")) == ["shelves", "x"]
