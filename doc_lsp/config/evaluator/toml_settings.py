"""The packages that fill `conf.py` from a TOML file. They use classes, which we do not evaluate."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from doc_lsp.config.evaluator import containers
from doc_lsp.config.evaluator.files import Files
from doc_lsp.config.evaluator.values import UNKNOWN


@dataclass(frozen=True, slots=True, eq=False)
class TomlSettings:
    attributes: dict[str, Any]
    additions: dict[str, Any]
    """For each method, what it adds to the list or dictionary that it is given."""


def toml_reader(name: str) -> Callable[..., Any] | None:
    """Return what stands in for a function of such a package. Its first argument is the `Files`."""
    if name == "sphinx_pyproject.SphinxConfig":
        return _sphinx_pyproject
    is_documenteer = name.startswith("documenteer.") and name.endswith(".DocumenteerConfig.find_and_load")
    return _documenteer if is_documenteer else None


def _sphinx_pyproject(
    files: Files, pyproject_file: Any = "../pyproject.toml", globalns: Any = None, **_: Any
) -> Any:
    content = files.toml(pyproject_file)
    table = UNKNOWN if content is UNKNOWN else content.get("tool", {}).get("sphinx-pyproject", {})
    if isinstance(globalns, dict):
        containers.update(globalns, table)
    return table


def _documenteer(files: Files) -> TomlSettings:
    table = files.toml("documenteer.toml").get("sphinx", {})
    epilog, projects = table.get("rst_epilog_file"), table.get("intersphinx", {}).get("projects", {})
    attributes = {
        "nitpicky": table.get("nitpicky", False),
        "automodapi_toctreedirm": table.get("python_api_dir", "api"),
        "rst_epilog_path": epilog,
        "rst_epilog": files.text(epilog) if epilog else "",
    }
    additions = {
        **{f"append_{k}": table.get(k, []) for k in ("extensions", "nitpick_ignore", "nitpick_ignore_regex")},
        "extend_exclude_patterns": table.get("exclude", []),
        "extend_intersphinx_mapping": {name: (address, None) for name, address in projects.items()},
    }
    return TomlSettings(attributes, additions)
