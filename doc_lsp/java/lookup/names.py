"""Looking up a qualified name in Javadoc."""

from collections.abc import Callable
from dataclasses import replace

from doc_lsp.java.javadoc.members import CONSTRUCTOR, JavaMember
from doc_lsp.java.javadoc.source import JavaType
from doc_lsp.java.lookup.javadoc import Javadoc, incomplete, overloads
from doc_lsp.java.lookup.outcomes import Entity, JavaOutcome, Mistake, Thing, Verdict
from doc_lsp.java.lookup.targets import JavaName, dotted
from doc_lsp.outcomes import Found, Missing, Unknown
from doc_lsp.spelling import near_misses
from doc_lsp.text import Word

Spell = Callable[[JavaType, JavaMember], str]
"""How a role writes a member."""


def look_up(javadoc: Javadoc, target: JavaName, spell: Spell) -> Verdict:
    names = target.names
    start = _package_length(javadoc, target)
    package = dotted(names[:start])
    is_known = package in javadoc.packages or bool(package and javadoc.types(package))
    trail: list[tuple[Word, Thing]] = [(names[start - 1], Entity(package))] if is_known else []
    if start == len(names):
        return Verdict(Found(Entity(package)) if is_known else javadoc.unknown(package))
    owner, guessed = _first_type(javadoc, package, names[start].text)
    if owner is None:
        return Verdict(_no_type(javadoc, package, names[: start + 1]), tuple(trail))
    trail.append((names[start], Entity(owner.package, owner)))
    outcome = _inside(javadoc, owner, replace(target, names=names[start + 1 :]), spell, trail)
    if guessed and isinstance(outcome, Missing) and not outcome.cause.suggestions:
        outcome = Unknown(f"the page of {owner.name} names no package, so it may be about another class")
    return Verdict(outcome, tuple(trail))


def _package_length(javadoc: Javadoc, target: JavaName) -> int:
    """Return how many of the names are those of the package."""
    names = target.names
    most = len(names) - bool(target.member and names)
    for length in range(most, 0, -1):
        package = dotted(names[:length])
        if length == len(names) and package in javadoc.packages:
            return length
        if length < len(names) and names[length].text in javadoc.types(package):
            return length
    # Beyond what is indexed there is only the convention that a type starts with a capital.
    indexed = max(
        (length for length in range(most + 1) if dotted(names[:length]) in javadoc.packages), default=0
    )
    return next((index for index in range(indexed, most) if not names[index].text[0].islower()), most)


def _first_type(javadoc: Javadoc, package: str, name: str) -> tuple[JavaType | None, bool]:
    """Return the type, and whether its package is a guess."""
    types = javadoc.types(package)
    if found := types.get(name) or types.get(name.replace("$", ".")):
        return found, False
    # A page that stands alone is known by its simple name, and may not say what its package is.
    singles = (s for s in javadoc.singles if s.name == name and not (package and s.package))
    single = None if javadoc.lists_all_types(package) else next(singles, None)
    return single, bool(package)


def _no_type(javadoc: Javadoc, package: str, names: tuple[Word, ...]) -> JavaOutcome:
    word = names[-1]
    if not package:
        return Unknown(f"'{word.text}' has no package and is not imported")
    if not javadoc.lists_all_types(package):
        return javadoc.unknown(package)
    suggestions = near_misses(word.text, (name for name in javadoc.types(package) if "." not in name))
    whole = Word(dotted(names), 0, names[0].column)
    is_unbroken = whole.span.end == word.span.end
    homes = javadoc.homes.get(word.text, []) if is_unbroken else []
    elsewhere = tuple((whole, f"{home}.{word.text}") for home in homes[:3] if home)
    return Missing(Mistake(word, f"The package {package} has no type '{word.text}'.", suggestions, elsewhere))


def _inside(
    javadoc: Javadoc, owner: JavaType, rest: JavaName, spell: Spell, trail: list[tuple[Word, Thing]]
) -> JavaOutcome:
    for index, word in enumerate(rest.names):
        nested = javadoc.nested(owner)
        if word.text in nested:
            owner = nested[word.text]
            trail.append((word, Entity(owner.package, owner)))
        elif rest.member is None and index == len(rest.names) - 1:
            return _member(javadoc, owner, JavaName((), word), spell)
        elif owner.is_complete:
            message = f"{owner.name} has no nested type '{word.text}'."
            return Missing(Mistake(word, message, near_misses(word.text, nested)))
        else:
            return incomplete(owner)
    return _member(javadoc, owner, rest, spell)


def _member(javadoc: Javadoc, owner: JavaType, target: JavaName, spell: Spell) -> JavaOutcome:
    word = target.member
    if word is None:
        return Found(Entity(owner.package, owner))
    name = owner.name.rpartition(".")[2] if word.text == CONSTRUCTOR else word.text
    if member := next(overloads(owner, name, target.parameters), None):
        return Found(Entity(owner.package, owner, member))
    nested = {} if target.call else javadoc.nested(owner)
    if name in nested:
        return Found(Entity(nested[name].package, nested[name]))
    if not owner.is_complete:
        return incomplete(owner)
    if name not in owner.members and owner.outline and name in owner.outline.calls:
        return Unknown(f"the text of {owner.name} mentions '{name}' without declaring it")
    if target.call is None or name not in owner.members:
        message = f"{owner.name} has no member '{word.text}'."
        return Missing(Mistake(word, message, near_misses(name, [*owner.members, *nested])))
    written = target.parameters or ()
    spellings = (spell(owner, member) for member in by_likeness(owner.members[name], written))
    message = f"{owner.name} has no '{name}({', '.join(written)})'."
    return Missing(Mistake(target.call, message, tuple(dict.fromkeys(spellings))[:3]))


def by_likeness(members: list[JavaMember], written: tuple[str, ...]) -> list[JavaMember]:
    """Return the overloads, those with the most similar parameters first."""
    from rapidfuzz.distance import OSA

    def simple(parameters: tuple[str, ...]) -> str:
        return ",".join(parameter.replace("...", "[]").rpartition(".")[2] for parameter in parameters)

    def distance(member: JavaMember) -> tuple[int, int, str]:
        own = member.parameters or ()
        return abs(len(own) - len(written)), OSA.distance(simple(own), simple(written)), simple(own)

    return sorted(members, key=distance)
