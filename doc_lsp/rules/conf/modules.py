"""The extensions, packages and theme that `conf.py` asks for, and that the environment lacks."""

import ast
import re
from collections.abc import Iterable, Iterator

from doc_lsp.config.extensions.themes import theme_names
from doc_lsp.config.host import has_sphinx, is_absent
from doc_lsp.diagnostics import Diagnostic, Severity
from doc_lsp.project.gitignore import is_ignored
from doc_lsp.python import stdlib
from doc_lsp.rules.conf.conf_file import ConfFile
from doc_lsp.spelling import is_typo, near_misses

_BUNDLED = [
    f"sphinx.ext.{name}"
    for name in """apidoc autodoc autosectionlabel autosummary coverage doctest duration extlinks githubpages
    graphviz ifconfig imgconverter imgmath inheritance_diagram intersphinx linkcode mathjax napoleon todo
    viewcode""".split()
]
_SUCCESSORS = {
    "sphinx.ext.pngmath": "sphinx.ext.imgmath",
    "sphinx.ext.jsmath": "sphinxcontrib.jsmath",
    "sphinxcontrib.napoleon": "sphinx.ext.napoleon",
}
_MERGED = ("sphinxjp.themecore", "sphinxcontrib-napoleon", "sphinxprettysearchresults")
_MAY_DEFINE_SETUP = re.compile(r"\bsetup\b|import \*|__getattr__|globals\(|sys\.modules|lazy")
_ADDS_THEME = re.compile(
    r"""add_html_theme\(\s*(?:(["'])(?P<name>[\w.-]+)\1)?|config\W+html_theme(?:_path)?\W* ="""
)
_REMEDY = "Install it, or choose another environment with --python or the 'python' setting."


def wrong_modules(file: ConfFile) -> Iterator[Diagnostic]:
    """Yield the faults of imports and extensions. An absent package is reported where it is first needed."""
    reported = set()
    for name, found in (*_absent_imports(file), *_wrong_extensions(file)):
        prefixes = (".".join(name.split(".")[: end + 1]) for end in range(name.count(".") + 1))
        absent = (
            prefix for prefix in prefixes if not (name.startswith("sphinx.") or file.finder.find(prefix))
        )
        if (package := next(absent, name)) not in reported:
            reported.add(package)
            yield found


def _wrong_extensions(file: ConfFile) -> Iterator[tuple[str, Diagnostic]]:
    excused = file.project.settings.no_targets or ()
    for name in dict.fromkeys(file.strings("extensions")):
        if name in _MERGED:
            message = f"The extension '{name}' has become a part of Sphinx. Remove it."
            yield name, file.wrong_string("extensions", name, message, (), Severity.WARNING)
        elif _is_unknown_to_sphinx(file, name):
            hint = " A comma is missing." if "sphinx.ext." in name[1:] else ""
            message = f"Sphinx has no extension '{name}'.{hint}"
            yield name, file.wrong_string("extensions", name, message, _others(file, name))
        elif any(f"{name}.".startswith(f"{other}.") for other in excused):
            continue
        elif _cannot_import(file, name) or _lacks_submodule(file, name):
            others = _others(file, name)
            yield (
                name,
                file.wrong_string("extensions", name, _absence(file, "extension", name, others), others),
            )
        elif (
            file.conf.path_complete
            and (text := file.text_of_module(name))
            and not _MAY_DEFINE_SETUP.search(text)
        ):
            inner = (f"{name}.{child}" for child in sorted(file.finder.children(file.finder.find(name))))
            others = tuple(other for other in inner if "\ndef setup(" in file.text_of_module(other))[:3]
            message = f"The module '{name}' has no setup() function, so it is no extension."
            yield name, file.wrong_string("extensions", name, message, others, Severity.WARNING)


def _absent_imports(file: ConfFile) -> Iterator[tuple[str, Diagnostic]]:
    for statement in file.source.tree.body:
        is_spared = getattr(statement, "level", 0) or getattr(statement, "is_lazy", 0)
        if isinstance(statement, ast.Import | ast.ImportFrom) and not is_spared:
            module = statement.module if isinstance(statement, ast.ImportFrom) else None
            for name in [module] if module else [alias.name for alias in statement.names]:
                if _cannot_import(file, name):
                    span = file.source.location(statement, name).span
                    others = _slips(name, file.finder.children(None))
                    yield (
                        name,
                        file.finding(span, _absence(file, "package", name, others), suggestions=others),
                    )


def absent_theme(file: ConfFile) -> Iterator[Diagnostic]:
    conf, theme = file.conf, file.certain.get("html_theme")
    if not (isinstance(theme, str) and conf.html_theme_path.complete and _sees_all_modules(file)):
        return
    if not has_sphinx(file.finder) or theme in (known := theme_names(file.finder, conf)):
        return
    project = file.project
    # An absent extension may be the theme's package, and an absent folder may be a git submodule.
    folders = (project.conf_folder / folder for folder in conf.html_theme_path.known)
    if project.extensions.unread - {f"the theme {theme}"} or not all(map(project.disk.listing, folders)):
        return
    texts = map(project.disk.read_text, project.extensions.files)
    if any(match["name"] in (None, theme) for text in texts for match in _ADDS_THEME.finditer(text)):
        return
    packaging = (project.root / name for name in ("pyproject.toml", "setup.py", "setup.cfg"))
    if not any("sphinx.html_themes" in project.disk.read_text(path) for path in packaging):
        others = tuple(name for name in known if name.replace("-", "_") == theme.replace("-", "_"))
        others = others or near_misses(theme, known)
        yield file.wrong_string("html_theme", theme, _absence(file, "theme", theme, others), others)


def _absence(file: ConfFile, kind: str, name: str, others: tuple[str, ...]) -> str:
    environment = file.project.environment
    fact = f"The {kind} '{name}' is not in the environment {environment.prefix} ({environment.reason})."
    return fact if others else f"{fact} {_REMEDY}"


def _is_unknown_to_sphinx(file: ConfFile, name: str) -> bool:
    if not name.startswith("sphinx."):
        return False
    if has_sphinx(file.finder):
        return file.finder.find(name) is None and not file.conf.replaced_modules.covers(name)
    # A later version may bundle more, so only what looks like a slip is one.
    top = ".".join(name.split(".")[:3])
    return top not in _BUNDLED and bool(
        name in _SUCCESSORS or near_misses(top, _BUNDLED) or "sphinx." in name[1:]
    )


def _sees_all_modules(file: ConfFile) -> bool:
    conf = file.conf
    is_plain = conf.path_complete and conf.replaced_modules.complete and not file.may_write
    return is_plain and "PYTHONPATH" not in file.build_steps


def _cannot_import(file: ConfFile, name: str) -> bool:
    if stdlib.is_standard(name) or not is_absent(file.finder, name):
        return False
    project, top = file.project, name.partition(".")[0]
    # `python -m sphinx` also searches the folder that it is run in.
    folders = (project.conf_folder, project.conf_folder.parent, *file.conf.path_before, *file.conf.path_after)
    places = [folder / step for folder in folders for step in (f"{top}.py", f"{top}/__init__.py")]
    if any(project.disk.exists(path) or is_ignored(project, path) for path in places):
        return False
    # An empty folder on the search path may be a git submodule, or the output of a build.
    added = (*file.conf.path_before, *file.conf.path_after)
    is_replaced = file.conf.replaced_modules.covers(name)
    return _sees_all_modules(file) and not is_replaced and all(map(project.disk.listing, added))


def _lacks_submodule(file: ConfFile, name: str) -> bool:
    """Return whether a package is installed, and has no such module."""
    parent, finder = name.rpartition(".")[0], file.finder
    package = finder.find(parent) if parent and not finder.find(name) else None
    if not (package and package.source and has_sphinx(finder) and _sees_all_modules(file)):
        return False
    is_installed = "site-packages" in package.source.parts
    return is_installed and not re.search(r"__path__|sys\.m|declare_namespace", file.text_of_module(parent))


def _others(file: ConfFile, name: str) -> tuple[str, ...]:
    """Return the extensions that may be meant."""
    finder, parent = file.finder, name.rpartition(".")[0]
    packages = filter(None, map(finder.find, filter(None, {parent, "sphinxcontrib", "sphinxext"})))
    inner = [f"{package.name}.{child}" for package in packages for child in finder.children(package)]
    known = [*_BUNDLED, *inner, *finder.children(None)]

    def letters(text: str) -> str:
        return re.sub(r"[-_.]", "", text.lower())

    same = [other for other in known if letters(other) == letters(name) or other == f"sphinx.ext.{name}"]
    same += [_SUCCESSORS[name]] if name in _SUCCESSORS else []
    return tuple(other for other in dict.fromkeys(same) if other != name) or _slips(name, known)


def _slips(name: str, known: Iterable[str]) -> tuple[str, ...]:
    """Return the modules that may be meant. Many a package is two letters from another, as `nbsphinx` is."""
    is_ours = name.startswith("sphinx.")
    return tuple(other for other in near_misses(name, known) if is_ours or is_typo(name, other))
