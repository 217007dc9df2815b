"""unresolved-name and package-not-found: the right word, one message a mistake, and a useful suggestion."""

import pytest


def test_the_first_wrong_component_is_marked(box):
    found = box.check("""
        .. autosummary::

           kitchen.Kettle.boill
                          ^^^^^ unresolved-name
           ~kitchen.Ketle.boil
                    ^^^^^ unresolved-name
           kitchn.Kettle
           ^^^^^^ unresolved-name
    """)
    assert [d.suggestions[0] for d in found] == ["boil", "Kettle", "kitchen"]
    assert found[0].message == "Kettle has no member 'boill'. Did you mean 'boil'?"


def test_a_misspelt_module_gives_one_message_and_hides_no_other(box):
    box.check("""
        .. currentmodule:: kitchn
                           ^^^^^^ unresolved-name

        .. autosummary::

           Kettle
           brew
           toast
           ^^^^^ unresolved-name
    """)


def test_a_misspelt_class_gives_one_message_and_hides_no_other(box):
    box.check("""
        .. autoclass:: kitchen.Ketle
                               ^^^^^ unresolved-name
           :members: boil

           .. automethod:: pour
           .. automethod:: whistle
                           ^^^^^^^ unresolved-name
    """)


def test_a_dotted_argument_is_absolute_unlike_an_entry(box):
    box.write({"kitchen/drawer.py": "def spoon(): ..."})
    (found,) = box.check("""
        .. currentmodule:: kitchen

        .. autosummary::

           drawer.spoon

        .. autofunction:: drawer.spoon
                          ^^^^^^ unresolved-name
    """)
    assert found.suggestions == ("kitchen.drawer",)


@pytest.mark.parametrize("written", ["brew()", "brew,"])
def test_punctuation_after_an_entry_can_be_removed(box, written):
    page = ".. currentmodule:: kitchen\n.. autosummary::\n\n   {}"
    assert box.fix(page.format(f"{written}\n   {'^' * len(written)} unresolved-name")) == page.format("brew")


def test_an_absent_package_is_reported_once(box):
    (found,) = box.check("""
        .. autosummary::

           observatory.Dome
           ^^^^^^^^^^^ package-not-found
           observatory.Dome.open

        .. autofunction:: observatory.track
    """)
    assert str(box.root / ".venv") in found.message
    assert "--python" in found.message


def test_literal_text_and_comments_are_inert(box):
    box.check("""
        An example::

           .. autofunction:: kitchen.toast

        .. code-block:: rst

           .. autofunction:: kitchen.toast

        ..
           .. autofunction:: kitchen.toast

        .. note::

           .. autofunction:: kitchen.toast
                                     ^^^^^ unresolved-name
    """)


def test_jinja_lines_raise_nothing(box):
    box.check("""
        .. currentmodule:: {{ module }}

        .. autosummary::

           {% for item in methods %}
           ~{{ name }}.{{ item }}
           {%- endfor %}
           Kettle
    """)


def test_a_comment_silences_the_next_block_only(box):
    box.check("""
        .. doc-lsp: ignore[unresolved-name]
        .. autofunction:: kitchen.toast

        .. doc-lsp: ignore[duplicate-entry]
        .. autofunction:: kitchen.roast
                                  ^^^^^ unresolved-name
    """)


@pytest.mark.parametrize(
    "source",
    [
        "class Pot[T]:\n    def stir(self, x: T): ...\n\ntype Lid = int\n",
        "class Pot:\n    def stir(self): ...\n    def half(self, \n\nLid = int\n",
        "class Pot:\n    def stir(self):\n        return t'{self}' except* maybe\n\nLid = int\n",
    ],
)
def test_source_that_we_cannot_parse_still_gives_its_definitions(box, source):
    box.write({"pots.py": source})
    page = box.open(".. autosummary::\n\n   pots.Pot.stir\n   pots.Lid\n")[1]
    assert [type(page.outcome(reference)).__name__ for reference in page.object_names] == ["Found", "Found"]


def test_half_typed_source_raises_no_alarm(box):
    box.write({"pots.py": "from kitchen import (\n\ndef stir(): ...\n"})
    box.check(".. autofunction:: pots.brew")


def test_a_stub_beside_a_lazy_package_names_its_members(box):
    loader = "def attach(name, file):\n    return open(file + 'i').read, dir, []\n"
    box.write(
        {
            "loader.py": loader,
            "lazy/__init__.py": "import loader\n__getattr__, *_ = loader.attach(__name__, __file__)",
            "lazy/__init__.pyi": "from ._core import nap as nap",
            "lazy/_core.py": "def nap(): ...",
        }
    )
    box.check("""
        .. autofunction:: lazy.nap
        .. autofunction:: lazy.napp
                               ^^^^ unresolved-name
    """)


def test_a_compiled_module_without_a_stub_is_unknown(box):
    box.write({"kitchen/_motor.cpython-311-x86_64-linux-gnu.so": b"\x7fELF"})
    box.check(".. autofunction:: kitchen._motor.anything")
    assert "is compiled" in box.cli("check", "--verbose").err


def test_a_name_that_a_stub_only_imports_may_be_another_object(box):
    box.write(
        {
            "kitchen/_motor.cpython-311-x86_64-linux-gnu.so": b"\x7fELF PyInit__motor\0spin\0",
            "kitchen/_motor.pyi": "from . import Kettle, Appliance as Appliance\ndef spin(k: Kettle): ...",
        }
    )
    box.check("""
        .. automethod:: kitchen._motor.Kettle.whistle
        .. automethod:: kitchen._motor.Appliance.whistle
                                                 ^^^^^^^ unresolved-name
    """)


def test_compiled_code_adds_to_a_compiled_class_only_what_its_binary_holds(box):
    box.write(
        {
            "mill/__init__.py": "from ._motor import Motor, annotate\nannotate(Motor, 'Turns.')",
            "mill/_motor.cpython-311-x86_64-linux-gnu.so": b"\x7fELF Motor\0annotate\0spin\0halt\0",
            "mill/_motor.pyi": "class Motor:\n    def spin(self): ...\ndef annotate(cls, text): ...",
        }
    )
    box.check("""
        .. automethod:: mill.Motor.halt
        .. automethod:: mill.Motor.spn
                                   ^^^ unresolved-name
    """)


def test_a_stub_is_believed_only_where_the_binary_agrees(box):
    box.write(
        {
            "kitchen/_motor.cpython-311-x86_64-linux-gnu.so": b"\x7fELF PyInit__motor\0spin\0halt\0",
            "kitchen/_motor.pyi": "def spin() -> None: ...",
        }
    )
    box.check("""
        .. autofunction:: kitchen._motor.spin
        .. autofunction:: kitchen._motor.halt
        .. autofunction:: kitchen._motor.spn
                                         ^^^ unresolved-name
    """)
