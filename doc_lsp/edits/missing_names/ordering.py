"""Where a new item belongs in a list, by the order that the list already has."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any, TypeVar

T = TypeVar("T")
N = TypeVar("N")

SortKey = Callable[[Any], Any]


def placed(
    present: Sequence[T], new: Sequence[N], orders: Sequence[SortKey]
) -> Iterator[tuple[int, list[N]]]:
    """Yield the new items in groups, each with how many present ones go before it.

    The order is the first of `orders` that the present items keep, and under which all have a key.
    Without one, the new items go last.
    """
    for order in orders if len(present) > 1 else ():
        keys = list(map(order, present))
        if None not in (*keys, *map(order, new)) and keys == sorted(keys):
            counts = {id(item): sum(key <= order(item) for key in keys) for item in new}
            groups = groupby(sorted(new, key=order), key=lambda item: counts[id(item)])
            yield from ((count, list(group)) for count, group in groups)
            return
    yield len(present), list(new)
