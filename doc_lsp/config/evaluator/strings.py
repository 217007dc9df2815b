"""Building strings, of which some parts may be unknown."""

import itertools
import re
import string
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePath
from typing import Any

from doc_lsp.config.evaluator.values import (
    HOLE,
    MAX_SIZE,
    UNKNOWN,
    Maybe,
    PartialText,
    VersionInfo,
    either,
    for_each,
    is_known,
    items,
    present,
)

_PURE = frozenset(
    """capitalize casefold count endswith find index isalnum isalpha isdigit isidentifier islower isspace
    isupper lower lstrip partition removeprefix removesuffix rfind rpartition rsplit rstrip split splitlines
    startswith strip title upper""".split()
)
# These change a known part in the same way whatever the unknown parts are.
_OF_PARTIAL = frozenset({"strip", "lstrip", "rstrip", "replace", "format", "format_map"})
_PERCENT = re.compile(r"%(?:\((?P<key>[^)]*)\))?(?P<spec>[-#0 +]*\d*(?:\.\d+)?.)", re.DOTALL)
_WIDE = re.compile(r"\d{4}")
_MAX_OPTIONAL_ITEMS = 3


def text_of(value: Any) -> str:
    """Return what `str` gives for a value, with a HOLE for what we cannot tell."""
    if isinstance(value, PartialText):
        return value.text
    return str(value) if isinstance(value, str | int | float | PurePath | None) else HOLE


def from_text(text: str) -> Any:
    if HOLE not in text:
        return text
    return PartialText(text) if text.strip(HOLE) else UNKNOWN


def joined(parts: Sequence[Any], separator: str = "") -> Any:
    def join(*chosen: Any) -> Any:
        texts = list(map(text_of, chosen))
        size = sum(map(len, texts)) + len(separator) * len(texts)
        return from_text(separator.join(texts)) if size < 10 * MAX_SIZE else UNKNOWN

    return for_each(join, *parts)


def formatted(value: Any, conversion: str | None, spec: Any) -> Any:
    """Return one field of an f-string or of `format`."""
    if conversion in (None, "s") and spec == "":
        return for_each(lambda option: from_text(text_of(option)), value)
    if not (isinstance(value, str | int | float) and isinstance(spec, str)) or _WIDE.search(spec):
        return UNKNOWN
    return format(string.Formatter().convert_field(value, conversion), spec)


def with_percent(template: str, given: Any) -> Any:
    """Return `template % given`."""
    values = list(given) if isinstance(given, tuple) else [given]
    remaining = iter([] if any(isinstance(value, Maybe) for value in values) else values)

    def field(match: re.Match[str]) -> Any:
        if match["spec"] == "%":
            return "%"
        value = next(remaining, UNKNOWN) if match["key"] is None else _looked_up(given, match["key"])
        if match["spec"] == "s":
            return value
        is_plain = isinstance(value, str | int | float) and not _WIDE.search(match["spec"])
        return f"%{match['spec']}" % value if is_plain else UNKNOWN

    parts, done = [], 0
    for match in _PERCENT.finditer(template):
        parts += [template[done : match.start()], field(match)]
        done = match.end()
    return joined([*parts, template[done:]])


def _with_braces(template: str, arguments: Sequence[Any], keywords: Any) -> Any:
    numbers, parts = itertools.count(), list[Any]()
    known = list(itertools.takewhile(lambda value: not isinstance(value, Maybe), arguments))
    for literal, name, spec, conversion in string.Formatter().parse(template):
        parts.append(literal)
        if name is not None:
            name, dot, attribute = name.partition(".")
            name = f"{next(numbers)}{name}" if name[:1] in ("", "[") else name
            is_given = name.isdecimal() and int(name) < len(known)
            value = known[int(name)] if is_given else _looked_up(keywords, name)
            if dot:
                value = value._asdict().get(attribute, UNKNOWN) if isinstance(value, VersionInfo) else UNKNOWN
            parts.append(formatted(value, conversion, UNKNOWN if "{" in (spec or "") else spec))
    return joined(parts)


def _looked_up(table: Any, key: str) -> Any:
    return present(table.get(key, UNKNOWN)) if isinstance(table, dict) else UNKNOWN


def _join(separator: str, given: Any) -> Any:
    listed = items(given)
    if sum(isinstance(item, Maybe) for item in listed) > _MAX_OPTIONAL_ITEMS:
        return UNKNOWN
    choices = (([], [item.value]) if isinstance(item, Maybe) else ([item],) for item in listed)
    return either([joined([*itertools.chain(*each)], separator) for each in itertools.product(*choices)])


def reshaped(function: Callable[[str], str], value: Any) -> Any:
    """Apply a function that only changes white space, such as `textwrap.dedent`."""
    return from_text(function(text_of(value))) if isinstance(value, str | PartialText) else UNKNOWN


def call_method(
    owner: str | PartialText, name: str, arguments: Sequence[Any], keywords: Mapping[Any, Any]
) -> Any:
    text = text_of(owner)
    if isinstance(owner, PartialText) and name not in _OF_PARTIAL:
        return UNKNOWN
    match name, arguments:
        case "format", _:
            return _with_braces(text, arguments, keywords)
        case "format_map", [mapping]:
            return _with_braces(text, (), mapping)
        case "join", [given]:
            return _join(text, given)
        case "replace", [str(old), new, *count] if text.count(old) * len(text_of(new)) < 10 * MAX_SIZE:
            return from_text(text.replace(old, text_of(new), *count))
        case _ if name in _PURE and is_known([arguments, keywords]):
            result = getattr(text, name)(*arguments, **keywords)
            return from_text(result) if isinstance(owner, PartialText) else result
    return UNKNOWN
