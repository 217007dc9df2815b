"""Suggestions for a misspelt word, and the wording that messages share."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property


class Spellings(tuple[str, ...]):
    """Names that are searched many times over, so that it pays to prepare them."""

    def nearest(self, word: str) -> list[str]:
        """Return a few names, among which are those that `near_misses` would choose from all."""
        found = [pair for pair in self._within(word, _allowance(word)) if pair[0] != word]
        limit = sorted(distance for _, distance in found)[:3]
        return [name for name, distance in found if distance <= limit[-1]]

    def has_typo(self, word: str) -> bool:
        return any(is_typo(word, name) for name, _ in self._within(word, 1))

    def _within(self, word: str, distance: int) -> Iterator[tuple[str, int]]:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        for length in range(len(word) - distance, len(word) + distance + 1):
            names, lower = self._by_length.get(length, ([], []))
            if OSA.distance.__module__.endswith("_py"):
                # Where rapidfuzz is not compiled, this bound spares it most of the work.
                letters = set(word.lower())
                names = [name for name in names if len(letters.difference(name.lower())) <= distance]
                lower = [name.lower() for name in names]
            matches = process.extract(
                word.lower(), lower, scorer=OSA.distance, score_cutoff=distance, limit=None
            )
            yield from ((names[index], int(score)) for _, score, index in matches)

    @cached_property
    def _by_length(self) -> dict[int, tuple[list[str], list[str]]]:
        groups = defaultdict[int, list[str]](list)
        for name in self:
            groups[len(name)].append(name)
        return {length: (names, [name.lower() for name in names]) for length, names in groups.items()}

    def with_last(self, separator: str, last: str) -> list[str]:
        """Return the names that have this after their last separator, or that are this."""
        if (groups := self.__dict__.get(separator)) is None:
            groups = self.__dict__[separator] = defaultdict(list)
            for name in self:
                groups[name.rpartition(separator)[2]].append(name)
        return list(groups.get(last, ()))


def near_misses(word: str, known: Iterable[str]) -> tuple[str, ...]:
    """Return up to three known words that `word` may be a slip for, best first."""
    return best_three(remoteness(word, known.nearest(word) if isinstance(known, Spellings) else known))


def _allowance(word: str) -> int:
    return 1 if len(word) < 6 else 2 if len(word) < 12 else 3


def best_three(ranks: Mapping[str, tuple[int, ...]], avoid: Collection[str] = ()) -> tuple[str, ...]:
    """Return the words of the lowest ranks. Those in `avoid` lose ties."""
    return tuple(sorted(ranks, key=lambda word: (ranks[word], word in avoid, word))[:3])


def remoteness(word: str, known: Iterable[str]) -> dict[str, tuple[int, ...]]:
    """Return the known words that `word` may be a slip for. The lower the value, the likelier."""
    allowed, letters = _allowance(word), set(word.lower())
    # Two bounds of the distance, which spare most of the work where rapidfuzz is not compiled.
    close = {
        other
        for other in known
        if abs(len(other) - len(word)) <= allowed and len(letters.difference(other.lower())) <= allowed
    } - {word}
    if not close:
        return {}
    # Imported here because a page without mistakes never needs it.
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    counts = Counter(word).items()

    def rank(candidate: str, distance: int) -> tuple[int, ...]:
        # A swapped, dropped or doubled letter is a likelier slip than a different letter.
        foreign = sum(count > candidate.count(letter) + (letter in candidate) for letter, count in counts)
        return distance, OSA.distance(word, candidate), foreign

    matches = process.extract(
        word, list(close), scorer=OSA.distance, processor=str.lower, score_cutoff=allowed, limit=None
    )
    return {other: rank(other, int(distance)) for other, distance, _ in matches}


def did_you_mean(suggestions: Sequence[str]) -> str:
    """Return a sentence to append to a message, or nothing."""
    return f" Did you mean '{suggestions[0]}'?" if suggestions else ""


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def is_typo(word: str, known: str) -> bool:
    """Return whether `word` is a slip for `known`, and not its plural or another of a numbered series."""
    if abs(len(word) - len(known)) > 1 or not is_slip(word, known):
        return False
    return re.sub(r"\d|s$", "", word) != re.sub(r"\d|s$", "", known)


def is_slip(word: str, known: str) -> bool:
    """Return whether `word` is so like `known` that nobody would choose it as the name of something else.

    `doi` and `xref` are one letter from `doc` and `ref`, and both are real roles.
    """
    if len(word) == len(known):
        differing = [index for index in range(len(word)) if word[index] != known[index]]
        if len(differing) == 2:
            first, second = differing
            return second == first + 1 and (word[first], word[second]) == (known[second], known[first])
        return len(differing) == 1 and len(known) >= 7 and word[0] == known[0] and not word[-1].isdigit()
    if len(word) < len(known):
        return len(known) >= 4 and any(known[:at] + known[at + 1 :] == word for at in range(1, len(known)))
    extra = [at for at in range(1, len(word)) if word[:at] + word[at + 1 :] == known]
    return len(extra) > 1 or any(
        word[at] == word[at - 1] or (len(known) >= 6 and not word[at].isdigit()) for at in extra
    )
