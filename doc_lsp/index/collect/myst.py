"""The targets in documents that are not reStructuredText: MyST pages, notebooks and gallery examples."""

import json
import re
from dataclasses import replace
from pathlib import Path

from doc_lsp.index.collect import pages, rst, scripts
from doc_lsp.index.collect.extensions import nbsphinx
from doc_lsp.index.contribution import Contribution
from doc_lsp.page.page import Page
from doc_lsp.project.documents import absolute_name, split_suffix
from doc_lsp.project.project import Project
from doc_lsp.symbols import Location
from doc_lsp.syntax.nodes import normal_name
from doc_lsp.targets import LABEL, LISTING, TERM, Doubt, Target, TargetOrigin, doubt_all
from doc_lsp.text import Word, split_lines

_MAX_LINE = 2_000
_FENCE = re.compile(r"[ >]*(`{3,}|~{3,}|:{3,}) *(?:\{([\w:-]+)\})?(.*)")
_LABEL = re.compile(r"[ >]*+(?:(?:[-*+]|\d+[.)]) +)?\((\S.*?)\)=\s*")
_ANCHOR = re.compile(r"(?:^ *:?(?:name|label): +|\{(?:[^{}]* )?#|\$\$ *\()([^\s{}()]+)")
_HEADING = re.compile(r" {0,3}(#{1,6}) +(.*\S)")
# MyST needs no blank line before a nested directive. U+2028 makes one, and leaves the rows alone.
_TOUCHING = re.compile(r"(?<=\S)(?=\n +\.\. [\w:]+::)")
# A key of the front matter, of a field list or of a notebook's metadata.
_ORPHAN = re.compile(r'(?m)^[ #]*:?orphan:|"orphan":')
_OPTION = re.compile(r":[\w-]+:|[\w-]+:(?: |$)|---")
_LISTS_MORE = re.compile(r"\{include\}|(?:include|toctree)::|:toctree:")
_EMBEDS = ("eval-rst", "raw-rst")
_CODE = ("", "code", "code-block", "code-cell", "sourcecode", "math", "raw", "mermaid", "graphviz")
_DESCRIBES = re.compile(
    r"(?:py|std):\w+|auto\w+|glossary|envvar|confval|option|program|include|toctree|(?:current)?module|"
    r"class|exception|function|decorator|data|method|attribute|property|click|argparse"
)


def collect(project: Project, path: Path, text: str, document: str) -> Contribution:
    contribution = _read(project, path, text, document)
    contribution.is_orphan |= "orphan" in text and bool(_ORPHAN.search(text))
    return contribution


def _read(project: Project, path: Path, text: str, document: str) -> Contribution:
    if path.suffix == ".md":
        return _Markdown(project, path, document).read(text)
    if path.suffix == ".ipynb" and (cells := _cells(text)) is not None:
        contribution = _Markdown(project, path, document).read("\n\n".join(cells))
        # Our lines are those of the cells, not of the JSON around them.
        start = Location(path)
        contribution.targets = [
            replace(t, location=start, origin=TargetOrigin.IMPLIED) for t in contribution.targets
        ]
        contribution.requests = [(request, start) for request, _ in contribution.requests]
        contribution.doubts += nbsphinx.cell_doubts(text, document)
        return contribution
    if path.suffix == ".py":
        doubts = [Doubt(LISTING, f"'{path.name}' may list it")] * ("toctree" in text)
        return Contribution(list(scripts.labels(path, text)), doubts=doubts)
    return Contribution(doubts=doubt_all(f"'{path.name}' may define it, and cannot be read"), is_orphan=True)


def _cells(text: str) -> list[str] | None:
    """Return a notebook's prose as Markdown. nbsphinx reads raw cells as reStructuredText."""
    try:
        cells = [(cell["cell_type"], "".join(cell["source"])) for cell in json.loads(text)["cells"]]
    except (ValueError, TypeError, KeyError, RecursionError):
        return None
    fence = "`" * 9
    forms = {"markdown": "{}", "raw": f"{fence}{{{{raw-rst}}}}\n{{}}\n{fence}"}
    return [forms[kind].format(source) for kind, source in cells if kind in ("markdown", "raw")]


class _Markdown:
    """Labels and headings are read here. Directives are rewritten, line for line, as reStructuredText."""

    def __init__(self, project: Project, path: Path, document: str) -> None:
        self.project, self.path, self.document = project, path, document
        self.contribution = Contribution()
        self.fences: list[tuple[str, str]] = []
        self.waiting: list[Word] = []
        """Labels that belong to whatever comes next."""
        self.in_glossary = False
        """Whether a `{.glossary}` has made terms of the definition list below it."""

    def _rewrite(self, text: str) -> list[str]:
        lines = [line if len(line) < _MAX_LINE else "" for line in split_lines(text)]
        rewritten = [self._line(Word(line, row, 0), lines) for row, line in enumerate(lines)]
        self._attach("")
        return rewritten

    def read(self, text: str) -> Contribution:
        rewritten = self._rewrite(text)
        if any(rewritten):
            page = Page(self.project, self.path, _TOUCHING.sub("\u2028", "\n".join(rewritten)))
            stubs = rst.generated_pages(page, text, self.document)
            self.contribution.add(pages.collect(page, self.document, stubs))
            for file in page.files[1:]:
                if file.path.suffix == ".md" and file.path != self.path:
                    included = _Markdown(self.project, file.path, self.document)
                    self.contribution.add(included.read_included(file.text))
        return self.contribution

    def read_included(self, text: str) -> Contribution:
        """Return the labels and toctrees of a Markdown file that a page includes."""
        self._rewrite(text)
        if _LISTS_MORE.search(text):
            self.contribution.doubts.append(Doubt(LISTING, f"'{self.path.name}' may list or include it"))
        self.contribution.doubt()
        return self.contribution

    def _line(self, line: Word, lines: list[str]) -> str:
        marker, kind = self.fences[-1] if self.fences else ("", "page")
        fence = _FENCE.fullmatch(line.text)
        if fence and marker and fence[1].startswith(marker) and not (fence[2] or fence[3].strip()):
            self.fences.pop()
            return ""
        indent = "   " * min(sum(bool(_DESCRIBES.fullmatch(name)) for _, name in self.fences[-20:]), 20)
        if kind in _EMBEDS:
            return indent + line.text
        if kind != "" and (anchor := _ANCHOR.search(line.text)):
            self._label(line.group(anchor, 1), "", certain=False)
        if kind in _CODE:
            return ""
        if fence and not (fence[1][0] == "`" and "`" in fence[3]):
            name = (fence[2] or ("div" if fence[1][0] == ":" else "")).lower()
            self._attach("")
            self.fences.append((fence[1], name))
            return f"{indent}.. {name}::{fence[3]}" if _DESCRIBES.fullmatch(name) else ""
        if kind == "toctree":
            self._list(line.text.strip())
        self._prose(line, lines)
        if kind == "glossary" and line.text.startswith(": "):
            return f"{indent} {line.text[1:]}"
        return self._content(line.text, indent, kind)

    def _list(self, entry: str) -> None:
        name = entry.rpartition("<")[2].removesuffix(">") if entry.endswith(">") else entry
        if name not in ("", "self") and "://" not in name and (name != entry or not _OPTION.match(entry)):
            self.contribution.listed.append(absolute_name(self.document, split_suffix(self.project, name)[0]))

    def _content(self, text: str, indent: str, kind: str) -> str:
        """Keep only the content that makes targets, since MyST needs no blank line before it."""
        is_option = text.lstrip().startswith(":")
        return indent + text if indent and (is_option or kind in ("glossary", "autosummary")) else ""

    def _prose(self, line: Word, lines: list[str]) -> None:
        below = lines[line.line + 1].strip() if line.line + 1 < len(lines) else ""
        if label := _LABEL.fullmatch(line.text):
            self.waiting.append(line.group(label, 1))
        elif heading := _HEADING.match(line.text):
            self._heading(line.group(heading, 2), len(heading[1]))
        elif line.text.strip() and re.fullmatch(r"={3,}|-{3,}", below) and not re.match(r"\S+:", line.text):
            self._heading(line.strip(), 1 if below[0] == "=" else 2)
        elif line.text.strip():
            self._attach("")
            self.in_glossary |= line.text.strip() == "{.glossary}"
            following = "".join(lines[line.line + 1 : line.line + 3]).lstrip()
            if self.in_glossary and following.startswith(": ") and not line.text.startswith((":", "{")):
                name, place = re.sub(r"[`*]", "", line.text.strip()), Location(self.path, line.strip().span)
                self.contribution.targets.append(Target(TERM, name, self.document, place, certain=False))

    def _heading(self, title: Word, level: int) -> None:
        text = re.sub(r"[`*]| +#+$", "", title.text)
        self._attach(text)
        self.in_glossary = False
        self.contribution.title = self.contribution.title or text
        place = Location(self.path, title.span)
        labels = rst.section_label(self.project, self.document, text, level, place)
        self.contribution.targets += (replace(t, certain=t.certain and text == title.text) for t in labels)

    def _attach(self, title: str) -> None:
        for word in self.waiting:
            self._label(word, title, certain=bool(title))
        self.waiting.clear()

    def _label(self, word: Word, title: str, certain: bool) -> None:
        name, place = normal_name(word.text), Location(self.path, word.span)
        self.contribution.targets.append(Target(LABEL, name, self.document, place, title, certain=certain))
