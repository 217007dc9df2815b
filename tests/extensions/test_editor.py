"""The editor's help with the names that extensions' directives take."""

import pytest

from doc_lsp.features.completion.complete import complete
from doc_lsp.features.hover import hover

EXTENSIONS = ["sphinxcontrib.autodoc_pydantic", "autodocsumm", "sphinx_automodapi.automodapi", "sphinx_click"]


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        (".. autopydantic_model:: kitchen.$0", "Kettle", "brew"),
        (".. autoclasssumm:: kitchen.$0", "Kettle", "brew"),
        (".. automodapi:: kit$0", "kitchen", "Kettle"),
        (".. automodapi:: kitchen\n   :skip: $0", "brew", "boil"),
        (".. automodapi:: kitchen\n   :$0", "no-main-docstr", "members"),
        (".. autoclass:: kitchen.Kettle\n   :$0", "autosummary", "skip"),
    ],
)
def test_completion(box, text, wanted, unwanted):
    box.conf(f"extensions += {EXTENSIONS}")
    labels = [item.label for item in complete(*box.open(text)[1:]).items]
    assert wanted in labels and unwanted not in labels


@pytest.mark.parametrize(
    "text",
    [
        ".. autopydantic_model:: kitchen.Ket$0tle",
        ".. automodapi:: kitchen\n   :skip: Ket$0tle",
        ".. click:: kitchen:Ket$0tle",
    ],
)
def test_hover(box, text):
    box.conf(f"extensions += {EXTENSIONS}")
    assert "Boils water." in hover(*box.open(text)[1:]).text
