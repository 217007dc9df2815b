"""What `rst_prolog` and `rst_epilog` define, where their text is known only in part."""

import re
from typing import Any

from doc_lsp.config.evaluator.values import HOLE, PartialText, options

_UNKNOWN_PART = "…"
# What may stand before an unknown part that defines nothing: a definition's name, an option, or prose.
_BEFORE_INLINE = re.compile(
    r"\s*(?:\.\. +\|[^|]+\| +[\w:-]+:: |\.\. +_(?:`[^`]+`|[^:`]+): |:[\w-]+: |(?!\.\.)[\w*`(])"
)
# After a whole word at the very end, what is unknown is as likely to be further lines.
_OPEN_END = re.compile(rf"(?:\w\w|[`*>]){HOLE}+\Z")
_SETS_CONTEXT = re.compile(r"\.\. +(?:\w+:)?(?:default-\w+|(?:current)?module|program|highlight) ?::.*")


def surrounding_text(value: Any) -> str | None:
    """Return a text that defines all that a prolog or epilog may, or None if we cannot tell what that is."""
    texts = [text for text in map(_filled_in, options(value)) if text is not None]
    contexts = {tuple(_SETS_CONTEXT.findall(text)) for text in texts}
    if len(texts) < len(options(value)) or len(contexts) > 1:
        return None
    widest = [text for text in texts if not any(text != other and text in other for other in texts)]
    return "\n\n".join(dict.fromkeys(widest))


def _filled_in(value: Any) -> str | None:
    if not isinstance(value, PartialText):
        return (value or "") if isinstance(value, str | None) else None
    starts = (line.partition(HOLE)[0] for line in value.text.split("\n") if HOLE in line)
    is_inline = all(map(_BEFORE_INLINE.match, starts)) and not _OPEN_END.search(value.text)
    return value.text.replace(HOLE, _UNKNOWN_PART) if is_inline else None
