"""The YAML at the top of a page: its metadata, and the settings that it overrides."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import yaml

from doc_lsp.diagnostics import Fix
from doc_lsp.spelling import did_you_mean, near_misses
from doc_lsp.syntax.myst_nodes import MystWarning
from doc_lsp.syntax.myst_settings import EXTENSIONS, MystSettings, substitution_text
from doc_lsp.text import Word

TOPMATTER = "myst.topmatter"
MAX_LENGTH = 100_000

_OPENING = re.compile(r"\ufeff?-{3,}")
_CLOSING = re.compile(r" {0,3}-{3,}\s*|\.\.\.")
_FLAGS = """all_links_external colon_fence_exact_match commonmark_only dmath_allow_digits dmath_allow_labels
    dmath_allow_space dmath_double_inline enable_checkboxes footnote_sort footnote_transition gfm_only
    heading_anchors_html_ids highlight_code_blocks linkify_fuzzy_links links_external_new_tab
    strikethrough_single_tilde title_to_header"""
_LISTS = "disable_syntax enable_extensions fence_as_directive number_code_blocks ref_domains sub_delimiters"
_TYPES: dict[str, tuple[Any, str]] = {
    **dict.fromkeys(_FLAGS.split(), (bool, "true or false")),
    **dict.fromkeys((*_LISTS.split(), "url_schemes"), ((list, dict, set), "a list")),
    **dict.fromkeys(("heading_anchors", "words_per_minute"), (int, "a whole number")),
    **dict.fromkeys(("html_meta", "substitutions"), (dict, "a mapping")),
}
_GLOBAL = ("heading_slug_func", "inventories", "mathjax_classes", "suppress_warnings", "update_mathjax")


@dataclass(slots=True)
class FrontMatter:
    keys: frozenset[str] = frozenset()
    overrides: dict[str, Any] = field(default_factory=dict)
    title: Word | None = None
    texts: dict[str, list[Word]] = field(default_factory=dict)
    """The lines of each substitution whose text stands in the file as it is."""
    is_notebook: bool = False
    warnings: list[MystWarning] = field(default_factory=list)

    def applied_to(self, settings: MystSettings) -> MystSettings:
        own = {name: value for name, value in self.overrides.items() if hasattr(settings, name)}
        substitutions = {**settings.substitutions, **own.pop("substitutions", {})}
        return replace(settings, **own, substitutions=substitutions, unknown=settings.unknown - own.keys())


def front_matter_length(lines: Sequence[str]) -> int:
    """Return how many lines it takes, with its two rules."""
    rest = enumerate(lines[1:], 2) if lines and _OPENING.match(lines[0]) else ()
    return next((count for count, line in rest if _CLOSING.fullmatch(line)), 0)


@lru_cache(maxsize=64)
def read_front_matter(lines: tuple[str, ...]) -> FrontMatter:
    """Read the lines from one rule to the other. The result is shared."""
    return _Reader(lines).read()


class _Reader:
    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines
        self._found = FrontMatter()

    def read(self) -> FrontMatter:
        # The empty first line keeps the rows of the file.
        text, start = "\n".join(("", *self._lines[1:-1])), Word(self._lines[0], 0, 0)
        try:
            loader = yaml.SafeLoader(text)
            root = loader.get_single_node()
            data = loader.construct_document(root) if root else None
        except (yaml.YAMLError, ValueError, RecursionError) as error:
            mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
            message = f"The front matter is not valid YAML{f': {problem}' if problem else ''}."
            self._warn(self._rest_of_line(mark) if mark else start, message)
            return self._found
        if root and isinstance(data, dict):
            self._take(data, _entries(root))
        else:
            self._warn(start, "The front matter must be a mapping of names to values.")
        return self._found

    def _take(self, data: dict[Any, Any], nodes: Mapping[str, tuple[yaml.Node, yaml.Node]]) -> None:
        found = self._found
        found.keys = frozenset(map(str, data))
        format_name = _item(data, "jupytext", "text_representation", "format_name")
        found.is_notebook = data.get("file_format") == "mystnb" or format_name == "myst"
        if data.get("title") and "title" in nodes:
            found.title = self._word(nodes["title"][1])
        if isinstance(myst := data.get("myst", {}), dict):
            for name, (key, value) in _entries(nodes["myst"][1]).items() if "myst" in nodes else ():
                self._override(self._word(key), name, myst.get(name), value)
        elif "myst" in nodes:
            self._warn(self._word(nodes["myst"][0]), "'myst' must be a mapping of settings.")
        for name in filter(nodes.__contains__, ("html_meta", "substitutions")):
            word = self._word(nodes[name][0])
            self._warn(word, f"'{name}' belongs under 'myst:'.")
            self._override(word, name, data.get(name), nodes[name][1])

    def _override(self, key: Word, name: str, value: Any, node: yaml.Node) -> None:
        if name in _GLOBAL:
            self._warn(key, f"Only conf.py can set '{name}'.")
        elif name not in _TYPES:
            suggestions = near_misses(name.removeprefix("myst_"), _TYPES) or (
                (name[5:],) if name[5:] in _TYPES else ()
            )
            fixes = tuple(Fix.of(f"Change to '{other}'", key.span, other) for other in suggestions)
            self._warn(key, f"MyST has no setting '{name}'.{did_you_mean(suggestions)}", fixes)
        elif not isinstance(value, _TYPES[name][0]):
            if (name, value) != ("ref_domains", None):
                self._warn(key, f"'{name}' must be {_TYPES[name][1]}.")
        elif name == "substitutions":
            self._substitutions(value, node)
        elif isinstance(value, int):
            self._found.overrides[name] = value
        else:
            self._names(key, name, tuple(item for item in value if isinstance(item, str)))

    def _names(self, key: Word, name: str, items: tuple[str, ...]) -> None:
        if name == "enable_extensions" and (strangers := sorted(set(items) - EXTENSIONS)):
            hint = did_you_mean(near_misses(strangers[0], EXTENSIONS))
            self._warn(key, f"MyST has no extension '{strangers[0]}'.{hint}")
        elif name == "sub_delimiters" and list(map(len, items)) != [1, 1]:
            self._warn(key, "'sub_delimiters' must be two characters.")
        else:
            self._found.overrides[name] = frozenset(items) if name == "enable_extensions" else items

    def _substitutions(self, values: dict[Any, Any], node: yaml.Node) -> None:
        texts = {str(name): substitution_text(value) for name, value in values.items()}
        self._found.overrides["substitutions"] = texts
        for name, (_, value) in _entries(node).items():
            if isinstance(value, yaml.ScalarNode) and (words := self._verbatim(value)):
                self._found.texts[name] = words

    def _verbatim(self, node: yaml.ScalarNode) -> list[Word]:
        if node.style != "|":
            word = self._word(node)
            return [word] if word.text == node.value else []
        rows = zip(node.value.splitlines(), range(node.start_mark.line + 1, len(self._lines)), strict=False)
        words = [Word(text, row, max(len(self._lines[row]) - len(text), 0)) for text, row in rows]
        return words if all(self._lines[word.line].endswith(word.text) for word in words) else []

    def _word(self, node: yaml.Node) -> Word:
        """Return a node's first line, without any quotes."""
        word, start, end = self._rest_of_line(node.start_mark), node.start_mark, node.end_mark
        if start.line != end.line:
            return word
        quotes = int(word.text[:1] in ("'", '"'))
        return word.slice(quotes, end.column - start.column - quotes)

    def _rest_of_line(self, mark: Any) -> Word:
        row = min(mark.line, len(self._lines) - 1)
        return Word(self._lines[row], row, 0).slice(min(mark.column, len(self._lines[row])))

    def _warn(self, word: Word, message: str, fixes: tuple[Fix, ...] = ()) -> None:
        self._found.warnings.append(MystWarning(word, TOPMATTER, message, fixes))


def _entries(node: yaml.Node) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return {key.value: (key, value) for key, value in pairs if isinstance(key, yaml.ScalarNode)}


def _item(data: object, *keys: str) -> object:
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data
