"""The objects that pages declare with `java:*` directives, found as javasphinx finds them."""

from collections.abc import Iterable

from doc_lsp.java.lookup.outcomes import Declaration, Mistake, Sort, Thing, Verdict
from doc_lsp.java.lookup.targets import JavaName, dotted
from doc_lsp.outcomes import Missing
from doc_lsp.spelling import near_misses
from doc_lsp.text import Word

_MAX_SUFFIX = 12

_Parameters = tuple[str, ...] | None


def _plain(parameters: _Parameters) -> _Parameters:
    return parameters and tuple(parameter.removesuffix("...") for parameter in parameters)


class Declared:
    def __init__(self, declarations: Iterable[Declaration]) -> None:
        self.all = list(declarations)
        self.by_owner: dict[str, list[Declaration]] = {}
        self._by_name: dict[str, dict[_Parameters, Declaration]] = {}
        self._by_suffix: dict[str, dict[_Parameters, Declaration]] = {}
        for declaration in self.all:
            name, parameters = declaration.full_name, _plain(declaration.parameters)
            self.by_owner.setdefault(declaration.owner, []).append(declaration)
            self._by_name.setdefault(name, {}).setdefault(parameters, declaration)
            names = name.rsplit(".", _MAX_SUFFIX)
            for start in range(1, len(names)):
                self._by_suffix.setdefault(".".join(names[start:]), {}).setdefault(parameters, declaration)

    def find(self, name: str, parameters: _Parameters, scopes: Iterable[str]) -> Declaration | None:
        """Find a name by any end of it. Wrong parameters still give one of the overloads."""
        scoped = (self._by_name.get(full) for full in (name, *(f"{scope}.{name}" for scope in scopes)))
        groups = [overloads for overloads in (*scoped, self._by_suffix.get(name)) if overloads]
        exact = (overloads.get(_plain(parameters)) for overloads in groups)
        return next(filter(None, exact), next(iter(groups[0].values()))) if groups else None

    def trail(self, names: tuple[Word, ...], scopes: list[str]) -> tuple[tuple[Word, Thing], ...]:
        """Return the packages and types among the beginnings of a name."""
        trail: list[tuple[Word, Thing]] = []
        for length, word in enumerate(names, 1):
            name = dotted(names[:length])
            owner = self.find(name, None, scopes)
            if owner and (owner.sort is Sort.TYPE or (owner.sort is Sort.PACKAGE and owner.name == name)):
                trail.append((word, owner))
        return tuple(trail)

    def miss(self, target: JavaName, scopes: list[str]) -> Verdict | None:
        """Return the mistake in a name that is not declared, but whose package or type is."""
        names = (*target.names, *filter(None, [target.member]))
        trail = self.trail(names[:-1], scopes)
        if not trail or not isinstance(owner := trail[-1][1], Declaration):
            return None
        word = names[max(i for i, name in enumerate(names[:-1]) if name is trail[-1][0]) + 1]
        if owner.sort is Sort.PACKAGE and word.text[0].islower():
            return None
        known = (declaration.name for declaration in self.by_owner.get(owner.full_name, ()))
        message = f"No page declares '{word.text}' in {owner.full_name}."
        return Verdict(Missing(Mistake(word, message, near_misses(word.text, known))), trail)
