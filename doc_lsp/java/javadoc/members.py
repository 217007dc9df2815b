"""A field, method or constructor, and the two forms of the anchor that Javadoc gives it."""

import re
from dataclasses import dataclass

CONSTRUCTOR = "<init>"
IDENTIFIER = r"(?:[^\W\d]|\$)[\w$]*+"
DOTTED = re.compile(rf"{IDENTIFIER}(?:\.{IDENTIFIER})*")
PACKAGE_PREFIX = r"(?:[a-z]\w*+\.)++(?=[A-Z])"
ANNOTATION = re.compile(r'@(?!interface\b)[\w.]++(?:\((?:"[^"]*+"|\([^()]*+\)|[^()"])*+\))?')
_PARENTHESISED = re.compile(rf"({IDENTIFIER}|<init>)(?:\(([^()]*)\))?")
_DASHED = re.compile(rf"({IDENTIFIER})-([\w$.\[\]-]*)-")


@dataclass(frozen=True, slots=True)
class JavaMember:
    name: str
    """A constructor has the simple name of its type."""
    parameters: tuple[str, ...] | None = None
    """Their types, without generics. None for a field, and for a method that is known only by name."""
    anchor: str = ""
    erased: tuple[str, ...] | None = None
    """The parameters with each type variable replaced by its bound, if the page tells."""
    inherited_from: str | None = None
    """The declaring type's full name. Empty if the page does not give it, None for a type's own member."""
    is_method: bool = False

    @property
    def dashed(self) -> bool:
        return self.anchor.endswith("-")


def member_of(anchor: str, type_name: str, inherited_from: str | None = None) -> JavaMember | None:
    """Return the member that an anchor of either form stands for."""
    plain = anchor.removeprefix("Z:Z").replace(":D", "$").replace(":A", "[]")
    match = _DASHED.fullmatch(plain) or _PARENTHESISED.fullmatch(plain)
    if match is None:
        return None
    name = type_name.rpartition(".")[2] if match[1] == CONSTRUCTOR else match[1]
    parameters = None if match[2] is None else tuple(re.findall(r"[^\s,-]+", match[2]))
    return JavaMember(name, parameters, anchor, None, inherited_from, is_method=parameters is not None)


def dashed_parameters(parameters: tuple[str, ...]) -> str:
    """Return the parameters as they stand in an anchor of JDK 8."""
    return "-".join(parameters).replace("[]", ":A").replace("$", ":D")


def element_type(parameter: str) -> str:
    """Return `int` for `int[]` and for `int...`."""
    return parameter.rstrip("[].")


def without_package(name: str) -> str:
    return re.sub(f"^{PACKAGE_PREFIX}", "", name)


def without_generics(text: str) -> str:
    """Return the text with its type arguments blanked, so that offsets still hold."""
    kept, depth = [], 0
    for piece in re.split(r"(<init>|[<>])", text):
        depth += piece == "<"
        kept.append(" " * len(piece) if depth else piece)
        depth -= piece == ">" and depth > 0
    return "".join(kept)


def parameter_types(declared: str) -> tuple[str, ...] | None:
    """Return the types in `final List<T> items, int... counts`, with or without names, or else None."""
    text = re.sub(r"@[\w.]+(?:\([^()]*\))?|\bfinal\b", " ", without_generics(declared))
    types = []
    for parameter in text.split(",") if text.strip() else ():
        words = re.sub(r"\[\s*\]|\.\.\.", " ", parameter).split()
        if not 1 <= len(words) <= 2 or not DOTTED.fullmatch(words[0]):
            return None
        types.append(words[0] + "[]" * parameter.count("[") + ("..." if "..." in parameter else ""))
    return tuple(types)
