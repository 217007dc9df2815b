"""Our table of directives, options and roles equals what the installed Sphinx registers."""

import importlib
import io
import pkgutil

import pytest
import sphinx.ext
from docutils.parsers.rst import directives, roles
from docutils.parsers.rst.languages import en
from sphinx.application import Sphinx
from sphinx.ext.autodoc._directive_options import _OPTION_SPECS
from sphinx.util.docutils import docutils_namespace

from doc_lsp.project.registry import DIRECTIVES
from doc_lsp.syntax.specs.autodoc import AUTODOC
from doc_lsp.syntax.specs.bundled import BUNDLED_DIRECTIVES, BUNDLED_ROLES, LOADS
from doc_lsp.syntax.specs.content import LITERAL, NO_ARGUMENTS, parses_content
from doc_lsp.syntax.specs.roles import ROLES
from doc_lsp.syntax.specs.types import Content, OptionType

EXTENSIONS = [f"sphinx.ext.{module.name}" for module in pkgutil.iter_modules(sphinx.ext.__path__)]
EVERY_DIRECTIVE = DIRECTIVES | {
    name: spec for specs in BUNDLED_DIRECTIVES.values() for name, spec in specs.items()
}


def registered(folder, extensions):
    """The directives by name, and the names of the roles."""
    (folder / "conf.py").write_text(f"extensions = {extensions}")
    with docutils_namespace():
        app = Sphinx(
            folder, folder, folder / "out", folder / "trees", "dummy", status=None, warning=io.StringIO()
        )
        found = {}
        for name, canonical in en.directives.items():
            module, cls = directives._directive_registry[canonical]
            found[name] = getattr(importlib.import_module(f"{directives.__name__}.{module}"), cls)
        found |= directives._directives
        functions = {name: roles._role_registry.get(other) for name, other in en.roles.items()} | roles._roles
        for domain in app.env.domains.sorted():
            found |= {f"{domain.name}:{name}": cls for name, cls in domain.directives.items()}
            functions |= {f"{domain.name}:{name}": role for name, role in domain.roles.items()}
    del found["restructuredtext-test-directive"]
    return found, {name for name, role in functions.items() if name and role is not roles.unimplemented_role}


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    return registered(tmp_path_factory.mktemp("sphinx"), EXTENSIONS)


def test_the_names_that_need_no_extension(tmp_path):
    found, role_names = registered(tmp_path, [])
    assert (set(DIRECTIVES), set(ROLES)) == (set(found), role_names)


def test_the_bundled_extensions_add_nothing_else(everything):
    assert set(EVERY_DIRECTIVE) == set(everything[0])
    bundled = (names for extension, names in BUNDLED_ROLES.items() if extension.startswith("sphinx."))
    assert set(ROLES).union(*bundled) == everything[1]


@pytest.mark.parametrize("extension", sorted({*BUNDLED_DIRECTIVES, *LOADS}))
def test_what_each_extension_adds(tmp_path, extension):
    ours = (BUNDLED_DIRECTIVES.get(name, ()) for name in (extension, *LOADS.get(extension, ())))
    assert set(DIRECTIVES).union(*ours) == set(registered(tmp_path, [extension])[0])


def test_options(everything):
    for name, cls in everything[0].items():
        theirs = _OPTION_SPECS[name.removeprefix("auto")] if name in AUTODOC else cls.option_spec or {}
        assert set(EVERY_DIRECTIVE[name].options) == set(theirs), name


def accepts(convert, value):
    try:
        convert(value)
    except (ValueError, TypeError, AttributeError):
        return False
    return True


def test_values(everything):
    for name, cls in everything[0].items():
        for option, convert in (cls.option_spec or {}).items() if name not in AUTODOC else ():
            spec, where = EVERY_DIRECTIVE[name].options[option], (name, option)
            assert (spec.value is OptionType.FLAG) == (convert is directives.flag), where
            assert all(accepts(convert, choice) for choice in spec.choices), where
            if spec.value is OptionType.NUMBER:
                assert [accepts(convert, value) for value in ("2", "x", None)] == [True, False, False], where
            # The `signatures` of autosummary is only checked when it runs.
            if spec.choices and option != "signatures":
                assert not accepts(convert, "other"), where


def test_arguments_and_content(everything):
    for name, cls in everything[0].items():
        spec = EVERY_DIRECTIVE[name]
        theirs = cls.required_arguments, cls.optional_arguments, cls.has_content
        assert (
            spec.required_arguments,
            spec.optional_arguments,
            spec.content is not Content.NONE,
        ) == theirs, name
        assert not spec.usage or spec.takes_spaces == cls.final_argument_whitespace, name


def test_the_scanner_knows_how_to_read_each():
    for name, spec in EVERY_DIRECTIVE.items():
        kind = name.removeprefix("std:")
        if spec.content is not Content.NONE:
            assert parses_content(kind) != (kind in LITERAL), name
            assert kind not in NO_ARGUMENTS or not spec.usage, name
