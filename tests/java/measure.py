"""Score a real tree of JDK 11 or later: `python tests/java/measure.py FOLDER`. Needs Linux.

The tree is its own judge. Every entry of its search index, and every link from a class page to a member,
must resolve, and a member with a misspelt name must not.
"""

import json
import os
import re
import statistics
import sys
import tempfile
import time
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urljoin

from doc_lsp.java.links.resolver import Resolver
from doc_lsp.outcomes import Found, Missing
from doc_lsp.settings import Settings
from doc_lsp.workspace.workspace import Workspace

sys.path.append(str(Path(__file__).parents[1] / "conformance"))
from client import Client


def indexed_members(tree):
    text = (tree / "member-search-index.js").read_text("utf-8")
    entries = json.loads(text[text.index("[") : text.rindex("]") + 1])
    return [(f"{e['p']}.{e['c']}", e["l"], unquote(e.get("u") or e.get("url") or e["l"])) for e in entries]


def links_between_pages(tree):
    links = set()
    for page in tree.rglob("[A-Z]*.html"):
        name = page.relative_to(tree).as_posix()
        if not re.search("class-use|src-html|doc-files", name):
            found = re.findall(r'<a href="([^":#]*#[^"]*\([^"]*)"', page.read_text("utf-8"))
            links.update(urljoin(name, unescape(address)) for address in found)
    return sorted(links)


def score(title, root, targets, wanted):
    page = root / "score.rst"
    workspace = Workspace(Settings())
    workspace.edit(page, "".join(f":javadoc:`{target}`\n\n" for target in targets))
    verdicts = list(Resolver(workspace.page(page)).verdicts())
    wrong = [(link.text, verdict.outcome) for link, verdict in verdicts if not wanted(verdict.outcome)]
    print(f"{title}: {len(verdicts) - len(wrong)} of {len(targets)}")
    for text, outcome in wrong[:60]:
        print(f"    {text}: {outcome.cause.message if isinstance(outcome, Missing) else outcome}")


def accuracy(tree, root):
    def is_found(outcome):
        return isinstance(outcome, Found)

    def is_on_its_page(outcome):
        return is_found(outcome) and outcome.value.member in outcome.value.type.outline.members

    members = indexed_members(tree)
    score("Members by anchor", root, [f"{owner}#{anchor}" for owner, _, anchor in members], is_on_its_page)
    score("Members by label", root, [f"{owner}#{label}" for owner, label, _ in members], is_found)
    score("Links between pages", root, links_between_pages(tree), is_found)
    misspelt = [f"{owner}#q{label}" for owner, label, _ in members if len(label.partition("(")[0]) > 3]
    score("Misspelt members flagged", root, misspelt[::10], lambda outcome: isinstance(outcome, Missing))


def first_completion(root, owner):
    """From opening the page in a new server. Also the time since its start, and its peak memory."""
    started = time.perf_counter()
    with Client([sys.executable, "-m", "doc_lsp", "serve"], root) as client:
        opened, text = time.perf_counter(), f":javadoc:`{owner}#`"
        client.show(root / "index.rst", text)
        assert client.ask("completion", root / "index.rst", 0, len(text) - 1)["items"]
        answered = time.perf_counter()
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{client.process.pid}/status").read_text())
    return answered - opened, answered - started, int(peak[1]) / 1000


def main(tree):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder).resolve()
        os.environ["DOC_LSP_CACHE_DIR"] = str(root / ".cache")
        (root / "conf.py").write_text("")
        (root / "doc-lsp.toml").write_text(f"javadoc = {json.dumps([str(tree)])}")
        largest = statistics.mode(owner for owner, _, _ in indexed_members(tree))
        medians = map(
            statistics.median, zip(*(first_completion(root, largest) for _ in range(5)), strict=True)
        )
        print(
            "First completion: {:.2f} s, {:.2f} s from the start, {:.0f} MB".format(*medians), f"({largest})"
        )
        accuracy(tree, root)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
