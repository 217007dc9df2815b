"""Writes down a layout, from inside the environment that builds the docs. `record.py` runs it."""

import ast
import importlib.util
import json
import os
import re
import sys
from pathlib import Path

SITE = r"lib/python[\d.]+/site-packages"
WHOLE = re.compile(
    rf".*/(pyvenv\.cfg|envs\.toml|intro-install_plan\.json|{SITE}/[^/]*\.(pth|start))"
    rf"|.*/{SITE}/pantry[^/]*/(direct_url\.json|.*\.py)|project/(code/.*\.py|[^/]*\.toml|build/\w+/\w+\.py)"
)
HOOK = re.compile(rf".*/{SITE}/[^/]*editable[^/]*\.py")
# Of other people's code, only that it is there.
EMPTY = re.compile(
    rf".*/(bin/python3?|condabin/conda|lib/python3\.\d\d/os\.py|conda-meta/(history|python-3.*)"
    rf"|uv-receipt\.toml|_fast\.[^/]*\.so|{SITE}/(sphinx/(application|ext/autosummary/__init__)|pre_commit/__init__)\.py)"
)
ELSEWHERE = re.compile(
    r".*/(pkgs|rattler|\.mamba|python3\.1|archive-v0/\w+/pantry|(distutils-precedence|_virtualenv|.*nspkg)\.pth)(/|$)"
)
VARIABLES = "PATH VIRTUAL_ENV CONDA_PREFIX CONDA_DEFAULT_ENV UV_PROJECT_ENVIRONMENT".split()


def files(root):
    for folder, _, names in os.walk(root):
        for path in (Path(folder, name) for name in names):
            name = path.relative_to(root).as_posix()
            if ELSEWHERE.match(name):
                continue
            if WHOLE.fullmatch(name):
                yield name, path.read_text()
            elif HOOK.fullmatch(name):
                # The last statement is what the backend wrote for this project.
                text = path.read_text()
                yield name, ast.get_source_segment(text, ast.parse(text).body[-1]) + "\n"
            elif EMPTY.fullmatch(name):
                yield name, ""


def main(root, output, tool):
    modules = ["pantry", "pantry._fast", "pantry.version", "pantry.shelves"]
    variables = {name: os.environ[name] for name in VARIABLES if name in os.environ}
    variables["PATH"] = ":".join(each for each in variables["PATH"].split(":") if each.startswith(root))
    layout = {
        "tool": tool,
        "root": root,
        "variables": variables,
        "prefix": sys.prefix,
        "modules": list(filter(importlib.util.find_spec, modules))
        if importlib.util.find_spec("pantry")
        else [],
        "files": dict(sorted(files(root))),
    }
    text = json.dumps(layout, indent=1)
    # Where this machine keeps its Python is no part of the layout.
    text = text if sys.base_prefix.startswith(root) else text.replace(sys.base_prefix, "/usr")
    Path(output).write_text(text + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
