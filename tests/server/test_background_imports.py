"""The imports that a keystroke has no time for are followed in the background."""

import pytest
from wire import connected

pytestmark = pytest.mark.process


def test_a_failure_at_the_end_of_a_long_chain_arrives_unasked(box):
    box.write({f"{box.site}/sphinx/{name}.py": "" for name in ("__init__", "application")})
    box.write({f"kitchen/gear{n}.py": f"from . import gear{n + 1}" for n in range(80)})
    box.write({"kitchen/gear80.py": "import no_such_driver"})
    with connected(box) as wire:
        wire.show(".. automodule:: kitchen.gear0\n")
        assert wire.until(lambda: [codes for codes in wire.published() if codes])[0] == ["import-failure"]
