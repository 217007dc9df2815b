"""The Javadoc of `source`, as each JDK wrote it, and ways to ask about links into it."""

import json
import zipfile
from pathlib import Path

from doc_lsp.features.completion.complete import complete
from doc_lsp.features.hover import hover
from doc_lsp.features.navigation import definition

TREES = ("8", "11", "11-modular", "17", "21", "25", "25-modular")
# In the shape that a text extractor leaves of a page from JDK 8: no package, and few headings.
LATCH = """\
@Namespace(value="house::hardware") public class Latch extends Fitting
Fitting.finish_kind
Pointer.Keeper, Pointer.Counter
Constructor and Description |
---|
Latch(Pointer p)
Wraps a native latch.
|
Modifier and Type | Method and Description |
---|---|
boolean |
is_fastened()
Tells whether the latch has caught.
|
loosen, next_screw, next_screws, tighten, tighten
address, close, equals
public Latch(Pointer p)
Pointer(Pointer)
.@Cast(value="bool") public boolean is_fastened()
Fitting
tighten()
turns it (e.g. with a driver).is_fastened
in class Fitting
Copyright © 2031."""


def archive(tree="17"):
    return Path(__file__).parent / f"trees/{tree}.zip"


def name_sources(box, *places, more=""):
    box.write({"doc-lsp.toml": f"javadoc = {json.dumps(list(map(str, places)))}\n{more}"})


def unpack(box, tree="17", folder="api"):
    with zipfile.ZipFile(archive(tree)) as packed:
        packed.extractall(box.root / folder)
    return box.root / folder


def use(box, tree="17", more=""):
    name_sources(box, "api", more=more)
    return unpack(box, tree)


def labels(box, text):
    return [item.label for item in complete(*box.open(text)[1:]).items]


def shown(box, text, markdown=True):
    found = hover(*box.open(text)[1:], markdown)
    return found and found.text


def opened(box, text):
    """The file that definition opens, and the text from there on."""
    place = definition(*box.open(text)[1:])
    return place.path, "\n".join(place.path.read_text("utf-8").split("\n")[place.span.start.line :])
