"""Prints what a Sphinx registers, as JSON. It runs in the environment of that Sphinx, back to version 5.

Its arguments are a folder, the values to try on each option, and the sets of extensions to load.
"""

import importlib
import io
import json
import pkgutil
import sys
from pathlib import Path

import docutils
import sphinx.ext
from docutils.parsers.rst import directives, roles
from docutils.parsers.rst.languages import en
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

BUNDLED = [f"sphinx.ext.{module.name}" for module in pkgutil.iter_modules(sphinx.ext.__path__)]


def accepts(convert, value):
    try:
        convert(value)
    except (ValueError, TypeError, AttributeError):
        return False
    return True


def autodoc_options(app, name):
    if sphinx.version_info < (9,):
        return app.registry.documenters[name].option_spec
    return importlib.import_module("sphinx.ext.autodoc._directive_options")._OPTION_SPECS[name]


def described(app, name, cls, values):
    is_autodoc = cls.__name__ == "AutodocDirective"
    converters = autodoc_options(app, name.removeprefix("auto")) if is_autodoc else cls.option_spec or {}
    return {
        "options": {
            option: {"flag": convert is directives.flag, "takes": [v for v in values if accepts(convert, v)]}
            for option, convert in converters.items()
        },
        "shape": [cls.required_arguments, cls.optional_arguments, cls.has_content],
        "spaces": cls.final_argument_whitespace,
    }


def registered(folder, extensions, values):
    (folder / "conf.py").write_text(f"extensions = {extensions}")
    with docutils_namespace():
        places = (str(folder / name) for name in ("", "", "out", "trees"))
        app = Sphinx(*places, "dummy", status=None, warning=io.StringIO())
        found = {}
        for name, canonical in en.directives.items():
            module, cls = directives._directive_registry[canonical]
            found[name] = getattr(importlib.import_module(f"{directives.__name__}.{module}"), cls)
        found |= directives._directives
        functions = {name: roles._role_registry.get(other) for name, other in en.roles.items()} | roles._roles
        for domain in app.env.domains.values():
            found |= {f"{domain.name}:{name}": cls for name, cls in domain.directives.items()}
            functions |= {f"{domain.name}:{name}": role for name, role in domain.roles.items()}
    del found["restructuredtext-test-directive"]
    return {
        "directives": {name: described(app, name, cls, values) for name, cls in found.items()},
        "roles": [name for name, role in functions.items() if name and role is not roles.unimplemented_role],
    }


def main(folder, values, singles):
    sets = {"none": [], **{name: [name] for name in json.loads(singles)}, "all": BUNDLED}
    found = {key: registered(Path(folder), names, json.loads(values)) for key, names in sets.items()}
    print(json.dumps({**found, "versions": [sphinx.version_info[:2], docutils.__version_info__[:2]]}))


if __name__ == "__main__":
    main(*sys.argv[1:])
