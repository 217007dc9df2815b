"""Suggestions for a misspelt word, and the wording that messages share."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence


def near_misses(word: str, known: Iterable[str]) -> tuple[str, ...]:
    """Return up to three known words that `word` may be a slip for, best first."""
    return best_three(remoteness(word, known))


def best_three(ranks: Mapping[str, tuple[int, ...]], avoid: Collection[str] = ()) -> tuple[str, ...]:
    """Return the words of the lowest ranks. Those in `avoid` lose ties."""
    return tuple(sorted(ranks, key=lambda word: (ranks[word], word in avoid, word))[:3])


def remoteness(word: str, known: Iterable[str]) -> dict[str, tuple[int, ...]]:
    """Return the known words that `word` may be a slip for. The lower the value, the likelier."""
    allowed = 1 if len(word) < 6 else 2 if len(word) < 12 else 3
    letters = set(word.lower())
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

    def rank(candidate: str, distance: int) -> tuple[int, ...]:
        # A swapped, dropped or doubled letter is a likelier slip than a different letter.
        foreign = len(Counter(word) - Counter(candidate) - Counter(set(candidate)))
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
