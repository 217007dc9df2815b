"""Finding the names and links in a project's pages and docstrings, and spoiling a seeded sample of them."""

import ast
import re
from collections import defaultdict

# For each kind. Many tries are in text that no page renders.
COUNTED, TRIED = 12, 48
# Mistakes of these kinds take targets away, so they get a build of their own.
STRUCTURAL = {"toctree", "auto", "myst-toctree", "myst-auto"}
UNRENDERED_FOLDERS = {"_templates", "_vendor", "test", "tests"}

TARGET = r"`(?:[^`<\n]*<)?~?(?P<name>[\w./: -]+?)(?:\(\))?>?`(?![`_\w])"
PYTHON_ROLE = r"(?:(?::py)?:(?:class|func|meth|attr|mod|exc|data|obj|const|any):|(?<![^\s(]))" + TARGET
MYST_ROLE = r"\{(?:py:)?(?:class|func|meth|attr|mod|exc|data|obj|ref|doc|term)\}" + TARGET
ENTRY = r"(?m)^[ \t]*(?:\w[^<\n]*<)?~?(?P<name>\w[\w./-]*)>?$"
AUTO = r"(?:\.\. |\{)auto(?:class|exception|function|method|attribute|data)(?:::|\}) +(?P<name>[\w.]+)"
BLOCK = r"(?m)^( *)\.\. %s::.*\n(?P<body>(?:\1 +.*\n|\n)*)"
FENCE = r"(?m)^ *(```+|:::+)\{%s\}.*\n(?P<body>(?:.*\n)*?) *\1"
# The suffix of the file, the kind, the blocks to search (None for all the text), and what to spoil.
SPOTS = [
    (".rst", "python-role", None, PYTHON_ROLE),
    *((".rst", role, None, f":{role}:{TARGET}") for role in ("ref", "doc", "term")),
    (".rst", "toctree", BLOCK % "toctree", ENTRY),
    (".rst", "auto", BLOCK % "autosummary", ENTRY),
    (".rst", "auto", None, AUTO),
    (".py", "docstring-role", None, PYTHON_ROLE),
    (".py", "docstring-markup", None, r"(?<!\S)``[^`\n]+`(?P<name>`)(?=[\s.,])"),
    (".md", "myst-role", None, MYST_ROLE),
    (".md", "myst-link", None, r"\]\((?P<name>[\w./#-]+)\)"),
    (".md", "myst-toctree", FENCE % "toctree", ENTRY),
    (".md", "myst-auto", BLOCK % "autosummary", ENTRY),
    (".md", "myst-auto", None, AUTO),
]
GROUPS = {".rst": "pages", ".py": "docstrings", ".md": "myst"}
# Each kind of mistake, with the subtotal that it counts towards.
KINDS = {kind: GROUPS[suffix] for suffix, kind, _, _ in SPOTS}


def docstrings(text):
    """Yield where each docstring starts and ends, and the name of its owner."""
    starts = [0, *(match.end() for match in re.finditer("\n", text)), len(text)]
    for node in ast.walk(ast.parse(text)):
        is_definition = isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef)
        if is_definition and ast.get_docstring(node):
            yield starts[node.body[0].lineno - 1], starts[node.body[0].end_lineno], node.name


def regions(text, suffix, block):
    if block:
        return [(*match.span("body"), "") for match in re.finditer(block, text)]
    return docstrings(text) if suffix == ".py" else [(0, len(text), "")]


def find_spots(tree, docs, package):
    """Return, for each kind, the path, line, column and text of what can be spoilt, and its owner."""
    spots = defaultdict(list)
    pages = [path for path in (tree / docs).rglob("*") if path.suffix in (".rst", ".md")]
    for path in sorted([*pages, *(tree / package).rglob("*.py")]):
        relative = path.relative_to(tree)
        if path.is_symlink() or UNRENDERED_FOLDERS & set(relative.parts):
            continue
        text = path.read_text(encoding="utf-8")
        for _, kind, block, pattern in (spot for spot in SPOTS if spot[0] == path.suffix):
            for start, end, owner in regions(text, path.suffix, block):
                for match in re.compile(pattern).finditer(text, start, end):
                    at = match.start("name")
                    line, column = text.count("\n", 0, at), at - text.rfind("\n", 0, at) - 1
                    spots[kind].append((str(relative), line, column, match["name"], owner))
    return spots


def misspell(name, rng, is_unlike):
    """Return the name with a wrong last component, and that component.

    The fault is a typo or, as after a removal, a word like no other.
    """
    stem = re.sub(r"\.(md|rst)$", "", name)
    start = re.search(r"[^./#:]*$", stem).start()
    words = [match.span() for match in re.compile("[A-Za-z]{4,}").finditer(stem, start)]
    if not words:
        return name, ""
    at = rng.randrange(words[-1][0] + 1, words[-1][1] - 1)
    typo = rng.choice([name[at + 1] + name[at], name[at + 1], name[at] + name[at : at + 2]])
    wrong = name[:at] + typo + name[at + 2 :]
    if is_unlike:
        word = "".join(rng.choice("bdgklmnprstvz") + rng.choice("aeiou") for _ in range(4))
        wrong = name[: words[-1][0]] + word + name[words[-1][1] :]
    return wrong, wrong[start : len(wrong) - len(name) + len(stem)]


def plant(tree, spots, kinds, clean, rng):
    """Return the changed files, and each mistake with the pattern of a warning that would prove it."""
    files, mistakes, taken = {}, [], set()
    for kind in kinds:
        rng.shuffle(spots[kind])
        limit = len(mistakes) + (COUNTED + 4 if kind in STRUCTURAL else TRIED)
        for path, line, column, name, owner in spots[kind]:
            is_unlike = kind != "docstring-markup" and rng.random() < 0.5
            if kind == "docstring-markup":
                # docutils does not quote the text, but Sphinx names the owner.
                wrong, proof = "", rf"docstring of [\w.]*\.{owner}:\d+: Inline literal start-string"
            else:
                wrong, word = misspell(name, rng, is_unlike)
                proof = rf"(?is): .*(?<![\w-]){re.escape(word.lower())}(?![\w-])"
            if wrong == name or len(mistakes) >= limit or {proof, (path, line)} & taken:
                continue
            if any(re.search(proof, warning["text"]) for warning in clean):
                continue
            taken |= {proof, (path, line)}
            lines = (files.get(path) or (tree / path).read_text(encoding="utf-8")).split("\n")
            lines[line] = lines[line][:column] + wrong + lines[line][column + len(name) :]
            files[path] = "\n".join(lines)
            row = {"kind": kind, "path": path, "line": line + 1, "text": lines[line].strip()}
            mistakes.append(row | {"proof": proof, "is_unlike": is_unlike})
    return files, mistakes
