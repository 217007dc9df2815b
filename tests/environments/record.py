"""Makes the layouts again, with the real tools: `python -m tests.environments.record [NAME...]`.

It needs Linux, a C compiler, git, uv and micromamba, and it installs the other tools. Each recipe ends by
having its tool run `snapshot.py` in the environment that builds the docs.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support.sandbox import dedent

HERE = Path(__file__).parent
# Poetry and Hatch name an environment after the path of its project.
ROOT = Path("/tmp/doc-lsp-layout")
NETWORK = re.compile("CERT|CA_BUNDLE|PROXY|INDEX", re.IGNORECASE)

METADATA = '[project]\nname = "Pantry_Kit"\nversion = "1"\nrequires-python = ">=3.11"\n'
STOCK = "def stock(): ...\n"
COMPILED = """
    #include <Python.h>
    static struct PyModuleDef module = {PyModuleDef_HEAD_INIT, "_fast"};
    PyMODINIT_FUNC PyInit__fast(void) { return PyModule_Create(&module); }
"""
BUILT = {"code/pantry/__init__.py": STOCK, "code/_fast.c": COMPILED, "code/version.in": "NUMBER = 1\n"}
VENV = "uv venv -q --python $PYTHON && uv pip install -q sphinx"
CONDA = "micromamba create -qy -c conda-forge -p"


def backend(name, module):
    return f'{METADATA}[build-system]\nrequires = ["{name}"]\nbuild-backend = "{module}"\n'


RECIPES = {
    "uv-run-with": (
        {"pyproject.toml": backend("hatchling", "hatchling.build"), "code/pantry/__init__.py": STOCK},
        """
        printf '[tool.hatch.build.targets.wheel]\\npackages = ["code/pantry"]\\n' >> pyproject.toml
        uv run -q --python $PYTHON --with sphinx python $SNAPSHOT "$(uv --version)"
        """,
    ),
    "uv-project-environment": (
        {"pyproject.toml": METADATA + 'dependencies = ["sphinx"]'},
        """
        export UV_PROJECT_ENVIRONMENT=.envs/docs
        uv sync -q --python $PYTHON
        .envs/docs/bin/python $SNAPSHOT "$(uv --version)"
        """,
    ),
    "uvx-pre-commit": (
        {"pyproject.toml": METADATA},
        f"""
        {VENV} && git init -q
        hook="{{id: a, name: a, language: python, always_run: true, pass_filenames: false,
            entry: .venv/bin/python $SNAPSHOT '$(uvx pre-commit --version)'}}"
        echo "repos: [{{repo: local, hooks: [$hook]}}]" > .pre-commit-config.yaml
        git add .pre-commit-config.yaml && uvx pre-commit run
        """,
    ),
    "conda-base": (
        {"pyproject.toml": METADATA},
        f"""
        {VENV} && {CONDA} ~/miniforge conda
        . ~/miniforge/etc/profile.d/conda.sh && conda activate base
        .venv/bin/python $SNAPSHOT "$(conda --version)"
        """,
    ),
    "poetry": (
        {"pyproject.toml": METADATA + "[tool.poetry]\npackage-mode = false\n"},
        """
        uv tool install -q poetry && poetry -q env use $PYTHON && poetry -q add 'sphinx<9'
        "$(poetry env info --executable)" $SNAPSHOT "$(poetry --version)"
        """,
    ),
    "hatch": (
        {
            "pyproject.toml": METADATA
            + '[tool.hatch.envs.default]\nskip-install = true\ninstaller = "uv"\n'
            + '[tool.hatch.envs.site]\ndependencies = ["sphinx"]\n'
        },
        """
        uv tool install -q --python $PYTHON hatch && hatch -q env create && hatch -q env create site
        "$(hatch env find site)/bin/python" $SNAPSHOT "$(hatch --version)"
        """,
    ),
    "pixi": (
        {"pyproject.toml": METADATA},
        f"""
        {CONDA} $TOOLS/pixi pixi && pixi=$TOOLS/pixi/bin/pixi
        $pixi -q init --format pixi && $pixi -q add python && $pixi -q add --feature site sphinx
        $pixi -q workspace environment add site --feature site && $pixi -q install --all
        .pixi/envs/site/bin/python $SNAPSHOT "$($pixi --version)"
        """,
    ),
    "meson-python": (
        {
            **BUILT,
            "pyproject.toml": backend("meson-python", "mesonpy"),
            "meson.build": """
                project('pantry', 'c')
                py = import('python').find_installation(pure: false)
                py.install_sources('code/pantry/__init__.py', subdir: 'pantry')
                py.extension_module('_fast', 'code/_fast.c', subdir: 'pantry', install: true)
                configure_file(input: 'code/version.in', output: 'version.py', copy: true,
                    install_dir: py.get_install_dir() / 'pantry')
                install_subdir('code/shelves', install_dir: py.get_install_dir() / 'pantry')
            """,
            "code/shelves/__init__.py": "",
        },
        f"""
        {VENV} meson-python ninja && build=$PWD/.venv/bin:$PATH
        PATH=$build uv pip install -q --no-build-isolation -e .
        .venv/bin/python $SNAPSHOT "$(uv pip freeze -q | grep meson-python)"
        """,
    ),
    "scikit-build-core": (
        {
            **BUILT,
            "pyproject.toml": backend("scikit-build-core", "scikit_build_core.build")
            + '[tool.scikit-build]\nwheel.packages = ["code/pantry"]\n',
            "CMakeLists.txt": """
                cmake_minimum_required(VERSION 3.15)
                project(pantry C)
                find_package(Python COMPONENTS Interpreter Development.Module)
                python_add_library(_fast MODULE code/_fast.c WITH_SOABI)
                install(TARGETS _fast DESTINATION pantry)
                install(FILES code/version.in DESTINATION pantry RENAME version.py)
            """,
        },
        f"""
        {VENV} scikit-build-core cmake ninja && build=$PWD/.venv/bin:$PATH
        PATH=$build uv pip install -q --no-build-isolation -e .
        .venv/bin/python $SNAPSHOT "$(uv pip freeze -q | grep scikit-build-core)"
        """,
    ),
}
_NEWEST = f"{CONDA} $TOOLS/python python && PYTHON=$TOOLS/python/bin/python"
RECIPES["start-file"] = (RECIPES["scikit-build-core"][0], f"{_NEWEST}\n{RECIPES['scikit-build-core'][1]}")


def record(name):
    files, script = RECIPES[name]
    for path, text in files.items():
        (ROOT / "project" / path).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / "project" / path).write_text(dedent(text))
    programs = {str(Path(shutil.which(program)).resolve()) for program in ("uv", "uvx", "micromamba")}
    with tempfile.TemporaryDirectory() as tools:
        for program in programs:
            Path(tools, Path(program).name).symlink_to(program)
        environment = {
            **{key: value for key, value in os.environ.items() if NETWORK.search(key)},
            "HOME": str(ROOT / "home"),
            "PATH": f"{tools}:{ROOT}/home/.local/bin:/usr/bin:/bin",
            "TOOLS": tools,
            "PYTHON": sys._base_executable,
            "SNAPSHOT": f"{HERE / 'snapshot.py'} {ROOT} {HERE / 'layouts' / name}.json",
        }
        subprocess.run(["bash", "-ec", script], cwd=ROOT / "project", env=environment, check=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or RECIPES:
        ROOT.mkdir()
        try:
            record(name)
        finally:
            shutil.rmtree(ROOT)
