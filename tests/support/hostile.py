"""Inputs far beyond real use. Each goes into a project that also has one ordinary mistake to find."""

import os
import subprocess
import sys
import zlib

MEMORY_CAP = 2_000_000_000
WITNESS = {"docs/witness.rst": ":orphan:\n\n.. autofunction:: kitchen.brwe\n"}
INVENTORY = b"# Sphinx inventory version 2\n# Project: x\n# Version: 1\n# The rest is compressed with zlib.\n"


def page(text):
    return lambda box: box.write({"docs/index.rst": text.encode() if isinstance(text, str) else text})


def library(source, name):
    return lambda box: box.write(
        {"maze.py": source, "docs/index.rst": f".. autosummary::\n\n   maze.{name}\n"}
    )


def conf(text):
    return lambda box: box.conf(text)


def include_cycle(box):
    box.write({"docs/index.rst": ".. include:: a.rst\n", "docs/a.rst": ".. include:: index.rst\n" * 2})


def include_explosion(box):
    box.write({f"docs/{n}.txt": f".. include:: {n + 1}.txt\n\n" * 2 for n in range(40)})
    box.write({"docs/index.rst": ".. include:: 0.txt\n", "docs/40.txt": "End.\n"})


def symlink_cycle(box):
    for link, target in (("docs/again", "."), ("docs/self.rst", "self.rst"), ("kitchen/inner", "../kitchen")):
        (box.root / link).symlink_to(target)


def import_cycle(box):
    box.write({f"ring{n}.py": f"from ring{(n + 1) % 300} import *\n" for n in range(300)})
    box.write({"docs/index.rst": ".. autosummary::\n\n   ring0.absent\n"})


def fifo(box):
    for name in ("docs/index.rst", "kitchen/pipe.py"):
        os.mkfifo(box.root / name)


def oversized_inventory(box):
    packer = zlib.compressobj(1)
    rows = b"a py:class 1 a.html#$ -\n" * 400_000
    content = INVENTORY + b"".join(packer.compress(rows) for _ in range(100)) + packer.flush()
    box.write({"docs/big.inv": content, "docs/index.rst": ":ref:`elsewhere`\n"})
    box.conf("extensions += ['sphinx.ext.intersphinx']\nintersphinx_mapping = {'x': ('x/', 'big.inv')}")


INPUTS = {
    "1,500 nested directives": page("".join(f"{' ' * n}.. note::\n\n" for n in range(1500))),
    "20,000 lines with an unclosed *": page("an *open star\n" * 20_000),
    "a 5 MB line": page("word " * 1_000_000),
    "200,000 unclosed roles": page(":func:`brew\n" * 200_000),
    "200,000 unclosed roles in a line": page(":func:`brew " * 200_000),
    "140,000 unknown roles in a line": page(":x:`a` " * 140_000),
    "a file past the size limit": page(b"\n" * 21_000_000),
    "binary data": page(bytes(range(256)) * 4000),
    "binary data that decodes": page(bytes(range(128)) * 8000),
    "a cycle of includes": include_cycle,
    "includes that double forty times": include_explosion,
    "cycles of symlinks": symlink_cycle,
    "a cycle of imports": import_cycle,
    "a cycle of base classes": library("from maze import *\nclass A(B): ...\nclass B(A): ...\n", "B.absent"),
    "5,000 generations of classes": library(
        "class C0: ...\n" + "".join(f"class C{n + 1}(C{n}): ...\n" for n in range(5000)), "C5000.absent"
    ),
    "Python values that double": library(
        "a, b = 'x', ['x']\n" + "a = a + a\nb = b + b\n" * 60 + "__all__ = b + [a]\nglobals()[a] = 1\n",
        "absent",
    ),
    "deeply nested Python": library(f"a = {'[' * 5000}{']' * 5000}\nb = {'1 + ' * 50_000}1\n", "b.absent"),
    "20,000 entries of an absent package": page(
        ".. autosummary::\n\n" + "".join(f"   absent.part_{n}\n" for n in range(20_000))
    ),
    "20,000 wrong entries of a large module": library(
        "".join(f"def part_{n}(): ...\n" for n in range(20_000)),
        "\n   maze.".join(f"prat_{n}" for n in range(20_000)),
    ),
    "conf.py values that double": conf(
        "a = b = [1]\ns = 'x'\n"
        + "a = [a, a]\nb = [b, b]\ns = (s + s).replace('x', s + s)\n" * 60
        + "c = a == b"
    ),
    "conf.py lists that hold themselves": conf("extensions.append(extensions)\nsys.path.append(sys.path)"),
    "a FIFO named like a page": fifo,
    "an oversized inventory": oversized_inventory,
}


def check_under_cap(box, name, patience):
    import resource

    box.write(WITNESS)
    INPUTS[name](box)
    return subprocess.run(
        [sys.executable, "-m", "doc_lsp", "check", "--format", "json", "--no-cache"],
        cwd=box.root,
        capture_output=True,
        text=True,
        timeout=patience,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
    )
