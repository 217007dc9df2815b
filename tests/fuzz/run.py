"""Coverage-guided fuzzing of one reader: `python -m tests.fuzz.run READER [libFuzzer's flags]`.

An input that fails is saved in the working directory as `crash-…`. Pass its path to run it again.
"""

import sys
import tempfile
import zipfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["doc_lsp"]):
    from tests.fuzz.readers import READERS
    from tests.support.sandbox import Sandbox

REPOSITORY = Path(__file__).resolve().parents[2]


def seeds(reader):
    """Well-formed inputs to start from."""
    if reader == "inventory":
        yield b"a.b py:class 1 a.html#$ -\na std:label -1 a.html#a The title\n"
    elif reader == "javadoc":
        for archive in sorted(REPOSITORY.glob("tests/java/trees/*")):
            with zipfile.ZipFile(archive) as tree:
                yield from (tree.read(name) for name in tree.namelist() if name.endswith("/Door.html"))
    else:
        ending = {"page": ".rst", "python": ".py", "conf": "conf.py"}.get(reader, ".md")
        for case in sorted(REPOSITORY.glob("tests/conformance/*/*.txt")):
            files = (part.partition(b"\n") for part in case.read_bytes().split(b"=== "))
            yield from (content for name, _, content in files if name.endswith(ending.encode()))


def main(reader="", *flags):
    if reader not in READERS:
        raise SystemExit(f"Name a reader: {', '.join(READERS)}.")
    with tempfile.TemporaryDirectory() as project, tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds(reader)):
            Path(corpus, str(number)).write_bytes(seed)
        box = Sandbox(Path(project).resolve())
        inputs = [] if any(not flag.startswith("-") for flag in flags) else [corpus]
        atheris.Setup([sys.argv[0], "-timeout=20", *flags, *inputs], lambda data: READERS[reader](box, data))
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
