"""Holding our index and our findings against a real build of the same project."""

import re
from collections import Counter

from doc_lsp.diagnostics import Code, Severity
from doc_lsp.index.target_index import Effort, target_index
from doc_lsp.resolve.intersphinx.inventory import parse_inventory
from doc_lsp.rules.checker import check_page
from doc_lsp.settings import Settings
from doc_lsp.syntax.nodes import TocEntry
from doc_lsp.targets import DOCUMENT, LABEL, PYTHON, TERM, TargetOrigin
from doc_lsp.workspace.workspace import Workspace

NAMESPACES = (PYTHON, LABEL, DOCUMENT, TERM, "std:envvar", "std:confval", "std:cmdoption")
BUILT_IN = {"genindex", "modindex", "py-modindex", "search"}
_DEAD = re.compile(
    r"docs/(\S+?):(\d+): \w+: .*(?:reference target not found|undefined label|A title or caption"
    r"|unknown doc|term not in|more than one target|toctree (?:contains|glob)|(?:image|download) file not"
    r'|Include file|Problems with "include"|Undefined substitution|inventory for external)'
)
_TWICE = re.compile(r'duplicate (?:label|\w+ description of) (.+?), other|explicit target name: "(.*)"')


def our_targets(box):
    """Type, name and document, as in objects.inv."""
    index = target_index(Workspace(Settings()).project(box.root / "docs"))
    found = [target for namespace in NAMESPACES for target in index.targets(namespace, Effort.ALL)]
    listed = (t for t in found if t.origin is not TargetOrigin.BUILT_IN)
    return {(t.type, t.name, t.document) for t in listed}


def built_targets(box):
    tables = parse_inventory((box.root / "build/objects.inv").read_bytes()).tables
    return {
        (type, name, address.partition(".html")[0])
        for type, table in tables.items()
        for name, (address, _) in table.items()
        if name not in BUILT_IN
    }


def our_findings(box):
    """The dead references by file and line, and the names defined twice. Each page is checked afresh."""
    dead, twice = {}, set()
    for path in Workspace(Settings()).pages_under(box.root / "docs"):
        page = Workspace(Settings()).page(path)
        for found in check_page(page):
            if found.code is Code.DUPLICATE_TARGET:
                twice.add(found.message.split("'")[1])
            elif found.code is Code.UNRESOLVED_REFERENCE and found.severity is Severity.WARNING:
                # Sphinx puts a toctree's warnings on the directive.
                node = getattr(page.xref_at(found.span.start), "node", None)
                line = node.directive.name.line if isinstance(node, TocEntry) else found.span.start.line
                line = 0 if page.object_name_at(found.span.start) else line
                name = found.path.relative_to(box.root / "docs").as_posix()
                dead[found.path, found.span] = _place(box, name, line + 1)
    return Counter(dead.values()), twice


def sphinx_findings(box, warnings, files):
    """Of a table's rows Sphinx gives no true line, so they all count for the first."""
    found = (match for line in warnings if (match := _DEAD.match(line)))
    places = (_place(box, match[1], int(match[2])) for match in found)
    dead = Counter(place for place in places if box.root / "docs" / place[0] in files)
    return dead, {match[1] or match[2] for line in warnings if (match := _TWICE.search(line))}


def _place(box, name, line):
    name, line = (name.partition(":")[0], 1) if "<autosummary>" in name else (name, line)
    return name, line, box.read(f"docs/{name}").split("\n")[line - 1]


def assert_agrees(box):
    """Before the build, when no page has been generated, and after it. Returns how much was compared."""

    def ours():
        return set(box.root.glob("docs/**/*.*")), our_targets(box), *our_findings(box)

    before = ours()
    warnings = box.sphinx("-n", builder="html")
    counts = []
    for files, our_names, our_dead, our_twice in (before, ours()):
        dead, twice = sphinx_findings(box, warnings, files)
        names, our_names = _once(built_targets(box), twice), _once(our_names, twice)
        assert not our_names ^ names, f"extra: {our_names - names}, lacking: {names - our_names}"
        assert our_dead == dead, f"false: {our_dead - dead}, missed: {dead - our_dead}"
        assert our_twice == twice, our_twice ^ twice
        counts.append((len(names), dead.total(), len(twice)))
    return counts[0]


def _once(targets, twice):
    """Which of two definitions Sphinx keeps depends on the order of reading."""
    return {(name,) if name in twice else (type, name, document) for type, name, document in targets}
