"""Random Python that leans on what the readers model. In a form, `«e»` is an expression, `«n»` a name."""

import re
import textwrap
from dataclasses import dataclass

EXPRESSIONS = """«e».«n» «e»(«e») «e»(«e»,«e») «e»(«e»,«e»,«e») «e»(*«e»,**«e») «e»(a=«e») «e»() «e»[«e»]
    «e»[«e»:«e»] («e»+«e») («e»/«e») («e»%«e») («e»*«e») («e»|«e») («e»==«e») («e»<«e») [«e»,*«e»] («e»,«e»)
    {«e»:«e»} {**«e»} («e»~or~«e») («e»~in~«e») (not~«e») («e»~if~«e»~else~«e») [«e»~for~«n»~in~«e»] [«e»]
    (lambda~«n»:«e») («n»:=«e») f'{«n»}x' «e».append(«e») «e».update(«e») «e».join(«e») «e».split(«e»)
    «e».format(«e») «e».insert(«e»,«e») «e».replace(«e»,«e») «e».items() «e».get(«e»)""".split()
STATEMENTS = [
    *["«n» = «e»"] * 6,
    *["«n» = «e»  #: Doc.", "«n»: «e»", "«n» += «e»", "«n», *«n» = «e»", "«n».«n» = «e»", "«n»[«e»] = «e»"],
    *["«e»", "«e»", "del «n»", "return «e»", "global «n»", "raise «e»", "import maze as «n»"],
    *["from maze import *", "from . import «n»", "'''Doc :func:`«n»`.\\n\n.. autosummary::\n\n   «n»'''"],
]
BLOCKS = [
    *["class «n»:«b»", "class «n»(«e», «e»):«b»", "class «n»(metaclass=«e»):«b»", "@«e»\nclass «n»:«b»"],
    *["def «n»(a, b=«e», *f, **A):«b»", "@«e»\ndef «n»(a):«b»", "if «e»:«b»\nelse:«b»", "while «e»:«b»"],
    *["for «n» in «e»:«b»", "try:«b»\nexcept «e»:«b»", "with «e» as «n»:«b»"],
]


@dataclass
class Grammar:
    prelude: str
    names: str
    atoms: str

    def program(self, random):
        """Whole or cut short."""
        text = self.prelude + self._block(random, 10, depth=2)
        return text[: len(text) - random.choice([0, 0, 0, 0, 2, 9])].encode()

    def _block(self, random, most, depth):
        forms = [random.choice(STATEMENTS + BLOCKS * depth) for _ in range(random.randint(1, most))]
        return "\n".join(self._filled(random, form, depth) for form in forms)

    def _filled(self, random, form, depth):
        def fill(hole):
            if hole[1] == "b":
                return "\n" + textwrap.indent(self._block(random, 3, depth - 1), "    ")
            if hole[1] == "e" and random.randint(0, 3) <= depth:
                return self._filled(random, random.choice(EXPRESSIONS).replace("~", " "), depth - 2)
            return random.choice(
                (self.names if hole[1] == "n" or random.randint(0, 1) else self.atoms).split()
            )

        return re.sub("«(.)»", fill, form)


LIBRARY = Grammar(
    "import collections, dataclasses, enum, functools, importlib, sys, typing\nclass A:\n    a = 1\n",
    "a b f A A B __all__ __getattr__ __slots__ __init__ __doc__",
    """(0) (-1) 'a' 'é🫖' b'a' None (...) [] {} __name__ globals() vars type super() getattr setattr property
    dict classmethod sys.modules sys.version_info enum.Enum typing.NamedTuple typing.Generic functools.partial
    functools.wraps dataclasses.dataclass collections.namedtuple importlib.import_module""",
)
CONF = Grammar(
    "import os, sys\nfrom pathlib import Path\nsys.path.insert(0, '..')\n"
    "extensions = ['sphinx.ext.autosummary', 'sphinx.ext.intersphinx', 'sphinx.ext.extlinks']\n",
    """a extensions exclude_patterns include_patterns templates_path source_suffix source_encoding rst_prolog
    rst_epilog default_role primary_domain nitpicky nitpick_ignore nitpick_ignore_regex intersphinx_mapping
    extlinks autodoc_default_options autodoc_mock_imports autosummary_generate suppress_warnings root_doc
    javadoc_url_map setup""",
    r"""(0) True None '' 'a' '..' '[' '(' '\0' 'utf-16' 'sphinx.ext.autosectionlabel' b'a' (1.5) [] {} ['a']
    [('a','(')] {'a':('a',None)} {'members':[0]} __file__ sys.path sys.modules os.path.join os.path.abspath
    Path(__file__) dict list""",
)
