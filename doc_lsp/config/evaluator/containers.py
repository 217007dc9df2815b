"""Reading and changing lists, sets and dictionaries. A change that is not `certain` may not happen."""

from collections.abc import Sequence
from typing import Any

from doc_lsp.config.evaluator.values import (
    MAX_SIZE,
    MORE,
    UNKNOWN,
    Either,
    Maybe,
    Set,
    either,
    entry,
    is_exact,
    is_known,
    items,
    maybe,
    options,
    present,
    table,
)

MUTATORS = frozenset(
    "add append clear discard extend insert pop popitem remove reverse setdefault sort update".split()
)


def forget(value: Any) -> None:
    """Note that code which we do not follow may change a value."""
    for option in options(value):
        if isinstance(option, list):
            option[:] = [*map(maybe, option), *([] if MORE in option[-1:] else [MORE])]
        elif isinstance(option, dict):
            option.update({key: maybe(item) for key, item in option.items()} | {UNKNOWN: UNKNOWN})


def is_key(value: Any) -> bool:
    parts = value if isinstance(value, tuple) else (value,)
    return is_known(value) and not any(isinstance(part, list | dict | tuple) for part in parts)


def store(owner: dict[Any, Any], key: Any, value: Any, certain: bool = True) -> None:
    if isinstance(key, Either):
        for option in key.options:
            store(owner, option, value, certain=False)
    elif not is_key(key):
        owner[UNKNOWN] = UNKNOWN
    elif certain and not isinstance(value, Maybe):
        owner[key] = value
    elif key in owner:
        both = either([present(owner[key]), present(value)])
        owner[key] = Maybe(both) if isinstance(owner[key], Maybe) else both
    else:
        owner[key] = maybe(value)


def update(owner: dict[Any, Any], given: Any, certain: bool = True) -> dict[Any, Any]:
    """Add a dictionary or a list of pairs."""
    if not isinstance(given, list | tuple):
        pairs = [entry((key, present(item)), key, item) for key, item in table(given).items()]
    else:
        pairs = list(given)
    if any(present(pair) is UNKNOWN for pair in pairs):
        forget(owner)
    for pair in pairs:
        key, value = unpacked(present(pair), 2)
        store(owner, key, value, certain and not isinstance(pair, Maybe))
    return owner


def unpacked(value: Any, count: int) -> list[Any]:
    if isinstance(value, Either):
        return list(map(either, zip(*(unpacked(option, count) for option in value.options), strict=True)))
    parts = items(value)
    return parts if len(parts) == count and is_exact(parts) else [UNKNOWN] * count


def contains(owner: Any, item: Any) -> bool | None:
    if isinstance(owner, str):
        return item in owner if isinstance(item, str) else None
    if not is_known(item):
        return None
    if isinstance(owner, dict) and is_key(item) and item in owner:
        return None if isinstance(owner[item], Maybe) else True
    listed = items(owner)
    equal = [other for other in listed if not is_known(present(other)) or present(other) == item]
    return any(map(is_known, equal)) or (None if equal else False)


def item_at(owner: Any, key: Any) -> Any:
    if isinstance(owner, dict):
        return present(owner.get(key, UNKNOWN)) if is_key(key) else UNKNOWN
    if not isinstance(owner, str | list | tuple):
        return UNKNOWN
    if isinstance(key, slice) and (key.start or None, key.stop, key.step) == (None, None, None):
        return owner[:]
    return owner[key] if isinstance(key, int | slice) and is_exact(owner) else UNKNOWN


def set_item(owner: Any, key: Any, value: Any, certain: bool) -> None:
    if isinstance(owner, dict):
        store(owner, key, value, certain)
    elif isinstance(owner, list):
        new = items(value) if isinstance(key, slice) else [value]
        is_placed = isinstance(key, slice) and not key.start and key.stop in (0, None) and key.step is None
        if certain and (is_placed or (isinstance(key, int | slice) and is_exact(owner))):
            owner[key] = new if isinstance(key, slice) else value
        else:
            old = owner if is_placed and key.stop == 0 else map(maybe, owner)
            owner[:] = [*map(maybe, new), *old]


def delete_item(owner: Any, key: Any, certain: bool) -> None:
    if isinstance(owner, dict):
        if certain and is_key(key):
            owner.pop(key, None)
        else:
            owner.update({k: maybe(item) for k, item in owner.items() if not is_key(key) or k == key})
    elif isinstance(owner, list):
        if certain and isinstance(key, int | slice) and is_exact(owner):
            del owner[key]
        else:
            owner[:] = map(maybe, owner)


def without(listed: Sequence[Any], unwanted: Any) -> Set:
    verdicts = ((item, contains(unwanted, present(item))) for item in listed)
    return Set(item if verdict is False else maybe(item) for item, verdict in verdicts if not verdict)


def call_list_method(owner: Sequence[Any], name: str, arguments: Sequence[Any], certain: bool) -> Any:
    match name, arguments:
        case "copy", []:
            return type(owner)(owner)  # type: ignore[call-arg]
        case "union", _:
            return Set(item for given in (owner, *arguments) for item in items(given))
        case "difference", [unwanted]:
            return without(owner, unwanted)
        case _ if isinstance(owner, list) and name not in ("index", "count") and not name.startswith("is"):
            return _change_list(owner, name, arguments, certain)
    return UNKNOWN


def _change_list(owner: list[Any], name: str, arguments: Sequence[Any], certain: bool) -> Any:
    def added(new: Sequence[Any]) -> list[Any]:
        return [MORE] if len(owner) + len(new) > MAX_SIZE else list(new if certain else map(maybe, new))

    match name, arguments:
        case "append" | "add", [item]:
            owner += added([item])
        case "extend" | "update", _:
            owner += added([item for given in arguments for item in items(given)])
        case "insert", [index, item]:
            # What may be several items, as the environment's part of `sys.path`, is taken to be many.
            many = next((at for at, other in enumerate(owner) if present(other) is UNKNOWN), len(owner))
            at = min(index, many) if isinstance(index, int) else 0
            owner[at:at] = added([item])
        case "remove" | "discard", [item]:
            is_sure = certain and (isinstance(owner, Set) or owner.count(item) < 2)
            owner[:] = without(owner, [item if is_sure else Maybe(item)])
        case "clear", []:
            owner[:] = [] if certain else map(maybe, owner)
        case "pop", _:
            index = UNKNOWN if isinstance(owner, Set) else arguments[0] if arguments else -1
            item = item_at(owner, index)
            delete_item(owner, index, certain)
            return item
        case "reverse", [] if certain:
            owner.reverse()
        case "sort" | "reverse", _:
            # The items stay, but none has a known place.
            owner[:] = map(maybe, owner)
        case _:
            forget(owner)
            return UNKNOWN
    return None


def call_dict_method(
    owner: dict[Any, Any], name: str, arguments: Sequence[Any], keywords: dict[Any, Any], certain: bool
) -> Any:
    match name, arguments:
        case "copy", []:
            return dict(owner)
        case "keys", []:
            return Set(items(owner))
        case "values", []:
            return [entry(present(item), key, item) for key, item in owner.items()]
        case "items", []:
            return [entry((key, present(item)), key, item) for key, item in owner.items()]
        case "get" | "pop" | "setdefault", [key, *rest]:
            default, is_there = rest[0] if rest else None, contains(owner, key)
            old = item_at(owner, key)
            value = old if is_there else default if is_there is False else either([old, default])
            if name == "pop":
                delete_item(owner, key, certain)
            elif name == "setdefault" and not is_there:
                store(owner, key, value, certain)
            return value
        case "update", _:
            for given in (*arguments, keywords):
                update(owner, given, certain)
        case "clear", [] if certain:
            owner.clear()
        case _:
            forget(owner)
            return UNKNOWN
    return None
