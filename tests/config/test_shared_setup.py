"""A `setup` that conf.py takes from another file."""

import pytest

SETUP = """
    def rescue(app, env, node, text):
        return text

    def setup(app):
        app.add_role('loud', rescue)
        app.connect('missing-reference', rescue)

    def settings():
        return {'setup': setup}
    """


@pytest.mark.parametrize(
    "text",
    [
        "from livery.conf import *",
        "from livery.conf.v1 import setup",
        "from livery.conf import v1\nglobals().update(v1.settings())",
        "import importlib\nglobals().update(vars(importlib.import_module('livery.conf.v1')))",
        "exec(open('shared.py').read())",
    ],
)
def test_a_setup_that_comes_from_elsewhere_raises_no_false_alarm(box, text):
    package = {"__init__.py": "", "conf/__init__.py": "from .v1 import *", "conf/v1.py": SETUP}
    box.write(
        {f"{box.site}/livery/{name}": code for name, code in package.items()} | {"docs/shared.py": SETUP}
    )
    box.conf(text)
    box.check("See :loud:`tea` and :ref:`elsewhere`.")
