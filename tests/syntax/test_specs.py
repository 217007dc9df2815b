"""Our table of directives, options and roles equals what each version of Sphinx registers."""

import json
import subprocess
from pathlib import Path

import pytest

from doc_lsp.project.registry import DIRECTIVES
from doc_lsp.syntax.specs.autodoc import AUTODOC, FORMER_AUTODOC
from doc_lsp.syntax.specs.bundled import BUNDLED_DIRECTIVES, BUNDLED_ROLES, LOADS
from doc_lsp.syntax.specs.content import LITERAL, NO_ARGUMENTS, parses_content
from doc_lsp.syntax.specs.roles import ROLES
from doc_lsp.syntax.specs.types import Content, OptionType
from doc_lsp.syntax.specs.versions import Versions
from tests.support.sphinxes import SPHINXES, python_with_sphinx

EXTENSIONS = sorted({*BUNDLED_DIRECTIVES, *LOADS})
EVERY_DIRECTIVE = DIRECTIVES | {
    name: spec for specs in BUNDLED_DIRECTIVES.values() for name, spec in specs.items()
}
CHOICES = {word for spec in EVERY_DIRECTIVE.values() for o in spec.options.values() for word in o.choices}


@pytest.fixture(scope="module", params=SPHINXES)
def sphinx(request, tmp_path_factory):
    script, values = Path(__file__).with_name("registered.py"), [*CHOICES, "2", "x", "other", None]
    arguments = [tmp_path_factory.mktemp("sphinx"), json.dumps(values), json.dumps(EXTENSIONS)]
    command = [python_with_sphinx(request.param), "-I", "-W", "ignore", script, *arguments]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


@pytest.fixture
def installed(sphinx):
    return Versions(*map(tuple, sphinx["versions"]))


@pytest.fixture
def pairs(sphinx, installed):
    """Each directive's name, with our description and that of Sphinx."""
    ours = installed.directives(EVERY_DIRECTIVE)
    return [(name, ours[name], theirs) for name, theirs in sphinx["all"]["directives"].items()]


def test_the_names_that_need_no_extension(sphinx, installed):
    assert set(installed.directives(DIRECTIVES)) == set(sphinx["none"]["directives"])
    assert set(installed.roles(ROLES)) == set(sphinx["none"]["roles"])


def test_the_bundled_extensions_add_nothing_else(sphinx, installed):
    assert set(installed.directives(EVERY_DIRECTIVE)) == set(sphinx["all"]["directives"])
    bundled = (names for extension, names in BUNDLED_ROLES.items() if extension.startswith("sphinx."))
    assert set(installed.roles(ROLES)).union(*bundled) == set(sphinx["all"]["roles"])


def test_what_each_extension_adds(sphinx, installed):
    # Before 8.2, apidoc was a program and no extension.
    for extension in set(EXTENSIONS) - ({"sphinx.ext.apidoc"} if installed.sphinx < (8, 2) else set()):
        loaded = (BUNDLED_DIRECTIVES.get(name, {}) for name in (extension, *LOADS.get(extension, ())))
        ours = installed.directives(DIRECTIVES).keys() | set().union(*map(installed.directives, loaded))
        assert ours == set(sphinx[extension]["directives"]), extension


def test_options(pairs):
    for name, spec, theirs in pairs:
        assert set(spec.options) == set(theirs["options"]), name


def test_values(pairs):
    for name, directive, theirs in pairs:
        for option, real in theirs["options"].items() if name not in AUTODOC | FORMER_AUTODOC else ():
            spec, where = directive.options[option], (name, option)
            assert (spec.value is OptionType.FLAG) == real["flag"], where
            assert set(spec.choices) <= set(real["takes"]), where
            if spec.value is OptionType.NUMBER:
                assert {"2", "x", None} & set(real["takes"]) == {"2"}, where
            # The `signatures` of autosummary is only checked when it runs.
            if spec.choices and option != "signatures":
                assert "other" not in real["takes"], where


def test_arguments_and_content(pairs):
    for name, spec, theirs in pairs:
        ours = [spec.required_arguments, spec.optional_arguments, spec.content is not Content.NONE]
        assert ours == theirs["shape"], name
        assert not spec.usage or spec.takes_spaces == theirs["spaces"], name


def test_the_scanner_knows_how_to_read_each():
    for name, spec in EVERY_DIRECTIVE.items():
        kind = name.removeprefix("std:")
        if spec.content is not Content.NONE:
            assert parses_content(kind) != (kind in LITERAL), name
            assert kind not in NO_ARGUMENTS or not spec.usage, name
