"""What `unknown-directive` and `unknown-role` share: whether to speak, and what to suggest."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from doc_lsp.project.registry import Registry, Spec
from doc_lsp.spelling import did_you_mean, is_slip, near_misses


class Advice(NamedTuple):
    hint: str
    """Sentences to append to the message."""
    suggestions: tuple[str, ...]


def advise(
    registered: Registry[Spec],
    name: str,
    domains: list[str],
    mix_ups: Mapping[str, str],
    defined: Iterable[str] = (),
    in_doubt: bool = False,
) -> Advice | None:
    """Advise on a name, unless it exists or may. `mix_ups` leads from confused words to the right ones."""
    if any(registered.find(name, domain) for domain in domains):
        return None
    known = [*registered.spellings(domains[0]), *defined]
    prefix, colon, bare = name.rpartition(":")
    if in_doubt or any(registered.may_have(name, domain) for domain in domains):
        # A prefix that we do not know is the domain of some extension, however like another it looks.
        peers = (other for other in known if other.rpartition(":")[0] == prefix)
        slips = [other for other in peers if is_slip(bare, other.rpartition(":")[2])]
        suggestions = near_misses(name, slips) if slips else ()
        if prefix == "py" and bare.startswith("auto") and bare in known:
            suggestions = (bare,)
        return Advice(did_you_mean(suggestions), suggestions) if suggestions else None
    if reason := registered.in_other_version(name, domains[0]):
        older = (name.replace("-", ""), name.removeprefix("version-"))
        suggestions = tuple(other for other in older if other in known)[:1]
        return Advice(f" {reason}{did_you_mean(suggestions)}", suggestions)
    if extension := registered.bundled_in(name):
        return Advice(f" It needs '{extension}' among the extensions in conf.py.", ())
    likely = [prefix + colon + mix_ups.get(bare, bare), bare, f"py:{name}"]
    suggestions = tuple(
        dict.fromkeys([*(other for other in likely if other in known), *near_misses(name, known)])
    )
    return Advice(did_you_mean(suggestions), suggestions[:3])
