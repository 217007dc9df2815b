"""How time and memory grow with the input and over a long session, and how long hostile inputs take."""

import contextlib
import statistics
import tempfile
import time
from pathlib import Path

from tests.benchmarks.measures import DOC_LSP, cost_of, megabytes_of
from tests.conformance.client import Client
from tests.support.hostile import INPUTS, check_under_cap
from tests.support.sandbox import PAGE, Sandbox

EDITS = 10_000
WORDS = "alpha install config usage model solver window".split()


def functions(count):
    return "".join(f'def part_{n}(size):\n    """Make part {n}."""\n\n\n' for n in range(count))


def table(numbers):
    return ".. currentmodule:: mill\n\n.. autosummary::\n\n" + "".join(f"   part_{n}\n" for n in numbers)


def many_pages(count):
    def page(n):
        links = f":ref:`page-{(n + 1) % count}`, :doc:`p{(n + 2) % count}` and :func:`part_{n % 100}`"
        return f".. _page-{n}:\n\nPage {n}\n==========\n\n{table(range(n % 90, n % 90 + 10))}\nSee {links}.\n"

    index = "Top\n===\n\n.. toctree::\n   :glob:\n\n   p*\n"
    return {"mill.py": functions(100), PAGE: index, **{f"docs/p{n}.rst": page(n) for n in range(count)}}


def long_page(count):
    return {"mill.py": functions(count), PAGE: table(range(count)) + "   prat_7\n"}


def large_module(count):
    return {"mill.py": functions(count), PAGE: table(range(0, count, count // 100)) + "   prat_7\n"}


def star_imports(count):
    modules = {f"mill/m{n}.py": f"def part_{n}(): ...\n" for n in range(count)}
    stars = "".join(f"from .m{n} import *\n" for n in range(count))
    return {**modules, "mill/__init__.py": stars, PAGE: table(range(count))}


def dead_labels(count):
    def page(start):
        names = (f"{WORDS[n % 7]}-{WORDS[n // 7 % 7]}-{n}" for n in range(start, start + 20))
        return ":orphan:\n\n" + "".join(f".. _{name}:\n\nS\n=\n\n:ref:`{name}x`\n\n" for name in names)

    return {PAGE: "Top\n===\n", **{f"docs/p{n}.rst": page(n) for n in range(0, count, 20)}}


def dead_documents(count):
    pages = {f"docs/page-{n}.rst": f":orphan:\n\nPage\n====\n\n:doc:`paeg-{n}`\n" for n in range(count)}
    return {PAGE: "Top\n===\n", **pages}


def included_label(count):
    pages = {f"docs/p{n}.rst": ":orphan:\n\n.. include:: part.inc\n" for n in range(count)}
    return {PAGE: "Top\n===\n", "docs/part.inc": ".. _shared:\n\nPart\n====\n", **pages}


def unrelated_files(count):
    files = {f"data/set{n // 1000}/run{n // 50}/{n}.{('csv', 'py')[n % 2]}": "" for n in range(count)}
    return {**many_pages(10), **files}


SIZES = {
    "pages": (many_pages, 5000),
    "entries in a page": (long_page, 20_000),
    "names in a module": (large_module, 50_000),
    "star imports": (star_imports, 2000),
    "dead labels": (dead_labels, 3000),
    "dead links to documents": (dead_documents, 3000),
    "pages that include one label": (included_label, 3000),
    "unrelated files": (unrelated_files, 100_000),
}


def new_sandbox(scratch):
    return Sandbox(Path(tempfile.mkdtemp(dir=scratch)).resolve())


def growth(scratch):
    print("| Input | A tenth of it | All of it | Growth in time | In memory |\n|---|---|---|---|---|")
    for noun, (files, count) in SIZES.items():
        costs = []
        for size in (count // 10, count):
            box = new_sandbox(scratch)
            box.write(files(size))
            costs.append(cost_of([DOC_LSP, "check", "--no-cache"], box.root)[:2])
        cells = " | ".join(f"{seconds:.1f} s, {memory:.0f} MB" for seconds, memory in costs)
        ratios = " | ".join(f"{large / small:.1f}x" for small, large in zip(*costs, strict=True))
        print(f"| {count:,} {noun} | {cells} | {ratios} |")


def long_session(scratch):
    """Each edit is a name that was never typed before, with its completion and its diagnostics."""
    box = new_sandbox(scratch)
    box.write({"mill.py": functions(100), PAGE: ""})
    path, readings = box.root / PAGE, []
    with Client([DOC_LSP, "serve"], box.root) as client:
        for edit in range(1, EDITS + 1):
            client.show(
                path, f".. _label-{edit}:\n\nSee :func:`mill.f{edit}`.\n\n{table(range(20))}   typo_{edit}"
            )
            client.ask("completion", path, 28, 5)
            client.await_diagnostics(path, lambda found, edit=edit: found["version"] == edit)
            if edit in (EDITS // 10, EDITS // 2, EDITS):
                readings.append(f"{megabytes_of(client.process):.0f} MB after {edit:,} edits")
    print(f"\nThe server holds {', '.join(readings)}.\n")


def section_in_rst(n):
    return f"""\
.. _part-{n}:

Part {n}
----------

This is *one* paragraph on :func:`mill.part_{n}`, with ``some code`` in it.
It goes on with :ref:`a link <part-0>` and :doc:`the page <index>`.

- One item.
- Another, with a `site <https://example.org>`__.

.. note::

   Mind the gap of {n}.

.. autosummary::

   mill.part_{n}

"""


def section_in_myst(n):
    return f"""\
(part-{n})=
## Part {n}

This is *one* paragraph on {{func}}`mill.part_{n}`, with `some code` in it.
It goes on with [a link](#part-0) and [the page](index.md).

- One item.
- Another, with a [site](https://example.org).

```{{note}}
Mind the gap of {n}.
```

```{{eval-rst}}
.. autosummary::

   mill.part_{n}
```

"""


def edit_in_each_dialect(scratch):
    """Two pages of 1,000 lines say the same. Their servers take turns, and each edit is a new dead link."""
    pages = {
        "docs/index.rst": ("Top\n===\n\n", section_in_rst, ":ref:`typo-{}`\n\n"),
        "docs/index.md": ("# Top\n\n", section_in_myst, "{{ref}}`typo-{}`\n\n"),
    }
    waits = {name: [] for name in pages}
    with contextlib.ExitStack() as stack:
        boxes = {name: new_sandbox(scratch) for name in pages}
        for name, box in boxes.items():
            box.conf("extensions += ['myst_parser']")
            box.write({"mill.py": functions(100), name: ""})
        clients = {name: stack.enter_context(Client([DOC_LSP, "serve"], boxes[name].root)) for name in pages}
        for edit in range(1, 101):
            for name, (title, section, link) in pages.items():
                text = title + link.format(edit) + "".join(map(section, range(53)))
                path, began = boxes[name].root / name, time.perf_counter()
                clients[name].show(path, text)
                clients[name].await_diagnostics(path, lambda found, edit=edit: f"typo-{edit}'" in str(found))
                waits[name].append(time.perf_counter() - began)
                time.sleep(0.05)
    rst, myst = (statistics.median(times) * 1000 for times in waits.values())
    print(
        f"An edit in 1,000 lines takes {rst:.0f} ms in reStructuredText "
        f"and {myst:.0f} ms in MyST: {myst / rst:.2f}x.\n"
    )


def hostile_inputs(scratch):
    print("| Hostile input | Seconds |\n|---|---|")
    for name in INPUTS:
        box, began = new_sandbox(scratch), time.perf_counter()
        done = check_under_cap(box, name, patience=600)
        print(f"| {name} | {time.perf_counter() - began:.1f}{'' if done.returncode == 1 else ', FAILED'} |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for measure in (growth, long_session, edit_in_each_dialect, hostile_inputs):
            measure(folder)
