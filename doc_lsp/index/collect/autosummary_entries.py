"""The entries that autosummary generates pages for.

Sphinx finds them before it parses anything, by looking at lines. So a table in a comment or a literal block
counts, and templates rely on that; a current class, an included file and `py:currentmodule` do not.
"""

import posixpath
import re
from collections.abc import Iterator

from doc_lsp.index.contribution import GeneratedPage
from doc_lsp.project.project import Project
from doc_lsp.text import Span, Word, split_lines

_DIRECTIVE = re.compile(
    r"(\s*+)\.\.\s++(?:(autosummary)::|(automodule|currentmodule|module)::\s*+([\w.]+)\s*$)"
)
_OPTION = re.compile(r"\s*+:(?:(toctree|template|recursive):(.*))?")
_ENTRY = re.compile(r"\s++~?([A-Za-z_][A-Za-z0-9_.]*)")


def generates(project: Project, document: str) -> bool:
    """Return whether Sphinx looks through a page that the author wrote."""
    setting = project.conf.autosummary_generate
    if isinstance(setting, tuple):
        return document in setting or document + project.conf.suffixes[0] in setting
    return setting is not False


def find_generated_pages(
    project: Project, text: str, folder: str, module: str = ""
) -> Iterator[tuple[GeneratedPage, Span]]:
    """Yield the pages that a document in `folder` asks for, or with `module` that module's docstring."""
    if "autosummary::" not in text and "automodule::" not in text:
        return
    in_docstring, margin, options = bool(module), None, dict[str, str]()
    for row, line in enumerate(split_lines(text)):
        if margin is not None:
            if option := _OPTION.match(line):
                options[option[1]] = (option[2] or "").strip()
                continue
            if (entry := _ENTRY.match(line)) and "toctree" in options:
                name = entry[1] if not module or entry[1].startswith(f"{module}.") else f"{module}.{entry[1]}"
                place = posixpath.normpath(posixpath.join(folder, options["toctree"]))
                generated = GeneratedPage(name, place, options.get("template", ""), "recursive" in options)
                yield generated, Word(line, row, 0).group(entry, 1).span
            if entry or not line.strip() or line.startswith(f"{margin} "):
                continue
            margin = None
        if (directive := _DIRECTIVE.match(line)) and directive[2]:
            margin, options = directive[1], {}
        elif directive:
            module = directive[4]
            if directive[3] == "automodule" and not in_docstring:
                docstring = project.library.module_docstring(tuple(module.split(".")))
                span = Word(line, row, 0).group(directive, 4).span
                yield from ((g, span) for g, _ in find_generated_pages(project, docstring, folder, module))
