"""The links that `numpydoc_xref_param_type` makes of the words in a type."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from doc_lsp.mapped_text import Piece, text_of
from doc_lsp.text import Edit, Word

_BUILT_IN_ALIASES = {
    **{name: f":data:`python:{name}`" for name in ("None", "True", "False")},
    **{name: f":class:`python:{name}`" for name in ("dict", "float", "int", "list", "str", "tuple")},
    **{name: f":term:`python:{name}`" for name in ("generator", "iterable", "sequence")},
    **{f"np.{name}": f":data:`numpy.{name}`" for name in ("inf", "nan")},
    **dict.fromkeys(("bool", "boolean"), ":ref:`bool <python:bltin-boolean-values>`"),
    **dict.fromkeys(("array", "ndarray", "np.ndarray"), "numpy.ndarray"),
    **dict.fromkeys(("array_like", "array-like"), ":term:`numpy:array_like`"),
    **dict.fromkeys(("RandomState", "np.random.RandomState"), "numpy.random.RandomState"),
    "callable": ":func:`python:callable`",
    "contextmanager": ":func:`python:contextlib.contextmanager`",
    "namedtuple": ":func:`python:collections.namedtuple`",
    "numpy": ":mod:`numpy`",
    "scalar": ":ref:`scalar <numpy:arrays.scalars>`",
    "string": ":class:`python:str`",
}
_DOTTED_NAME = re.compile(r"[~.]?[A-Za-z_]\w*+(?:\.[A-Za-z_]\w*+)*+")
# The first sign that a type holds decides which parts of it are kept, with links between them.
_KEPT_BY_SIGN = {
    "``": r"``.+?``",
    ":`": r":\w++:`.+?(?<!\\)`",
    "`": r"`.+?`",
    r"[\])}]\w": r".+",
    r"[][(){}]": r"(?:(?<!\s)\s++)?[][(){}]\s*|,\s+",
    "": r"\s++(?:or|\|)\s+|,?\s+",
}


@dataclass(frozen=True)
class TypeLinks:
    aliases: Mapping[str, str]
    ignored: Collection[str] = ()
    links_unknown: bool = True
    """Whether a word without an alias becomes a link."""
    is_complete: bool = True
    """False if there may be further aliases or ignored words. The links that they could change get a `!`."""

    def pieces(self, type: Word, inside: tuple[str, ...] = ()) -> list[Piece]:
        """Return a type with its links. `inside` holds the aliases that it comes from."""
        alias = self.aliases.get(type.text, _BUILT_IN_ALIASES.get(type.text, type.text))
        opening = ":obj:`" if self.is_complete else ":obj:`!"
        is_name = bool(_DOTTED_NAME.fullmatch(alias)) and alias not in self.ignored
        if alias == type.text or type.text in inside:
            if is_name:
                return [opening, type, "`"] if self.links_unknown else [type]
            return list(self._parts(type, inside))
        if is_name:
            return [opening, type, " <", Edit(type.span, alias), ">`"]
        if not (self.is_complete or type.text in self.aliases):
            return [opening, type, "`"]
        parts = self._parts(type._replace(text=alias), (*inside, type.text))
        return [Edit(type.span, "".join(map(text_of, parts)))]

    def _parts(self, type: Word, inside: tuple[str, ...]) -> Iterator[Piece]:
        pattern = next(kept for sign, kept in _KEPT_BY_SIGN.items() if re.search(sign, type.text))
        done = 0
        for match in re.finditer(pattern, type.text):
            yield from (pieces := self.pieces(type.slice(done, match.start()), inside))
            # A role does not end before an opening bracket.
            yield "\\" if match[0][0] in "([{" and "".join(map(text_of, pieces)).endswith("`") else ""
            yield type.group(match)
            done = match.end()
        yield from self.pieces(type.slice(done), inside) if done else [type]
