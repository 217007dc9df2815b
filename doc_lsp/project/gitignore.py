"""Which paths git ignores. That is how a project says that its build makes them."""

import contextlib
import re
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from doc_lsp.project.project import Project


def is_ignored(project: Project, path: Path) -> bool:
    folders = [folder for folder in path.parents if folder.is_relative_to(project.root)]
    texts = {
        folder: text for folder in folders if (text := project.page_disk.read_text(folder / ".gitignore"))
    }
    # Nothing is taken back out of an ignored folder, and the deepest .gitignore has the last word.
    for step in (path, *folders):
        names = {f: step.relative_to(f).as_posix() for f in texts if f in step.parents}
        verdicts = (_matcher(texts[f])(name if step == path else f"{name}/") for f, name in names.items())
        if next((verdict for verdict in verdicts if verdict is not None), False):
            return True
    return False


@lru_cache(maxsize=64)
def _matcher(text: str) -> Callable[[str], bool | None]:
    # Imported here because only a missing file needs it.
    from pathspec import GitIgnoreSpec, PathSpec

    lines = []
    # pathspec would let `folder/**` match the folder itself.
    for line in re.sub(r"(?m)/\*\*(?=\s*$)", "/**/*", text).splitlines():
        # Git passes over a line that is no pattern.
        with contextlib.suppress(ValueError, re.error):
            GitIgnoreSpec.from_lines([line])
            lines.append(line)
    # GitIgnoreSpec lets `*` outrank a later `!*/`, which is right only for a file.
    files = GitIgnoreSpec.from_lines(lines)
    folders = PathSpec(files.patterns)
    return lambda name: (folders if name.endswith("/") else files).check_file(name).include
