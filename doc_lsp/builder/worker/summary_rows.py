"""Remembering the rows of autosummary tables, which take most of the time to read an API page."""

from __future__ import annotations

from typing import Any

from .log import WarningStream


def remember_rows(autosummary: Any, warnings: WarningStream) -> None:
    """Patch the directive. A row cannot change in this process, since no module is imported twice."""
    get_items, known = autosummary.get_items, dict[object, list[Any]]()

    def rows_of(directive: Any, name: str) -> list[Any]:
        env = directive.env
        context = env.docname, env.ref_context.get("py:module"), env.ref_context.get("py:class")
        key = type(directive), name, context, repr(directive.options)
        if key in known:
            return known[key]
        count = warnings.count
        rows: list[Any] = get_items(directive, [name])
        if warnings.count == count:
            known[key] = rows
        return rows

    autosummary.get_items = lambda directive, names: [
        row for name in names for row in rows_of(directive, name)
    ]
