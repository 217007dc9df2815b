"""Remake the archives in `trees` from `source`: `python tests/java/regenerate.py JAVADOC...`.

Each argument is the `javadoc` program of one JDK. Only what describes our own source is kept, so none of
the JDK's scripts, styles or legal files is.
"""

import re
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

HERE = Path(__file__).parent
KEPT = re.compile(
    r"(element|package)-list|(package|type|member)-search-index\.js|allclasses-noframe\.html|index-all\.html"
    r"|.*/([A-Z][\w.]*|package-summary)\.html"
)
# Scripts that javadoc writes into each page.
SCRIPT = re.compile(rb"<script.*?</script>\n?", re.DOTALL)


def version_of(javadoc):
    said = subprocess.run([javadoc, "-J-version"], capture_output=True, text=True).stderr
    return int(re.search(r'version "(?:1\.)?(\d+)', said)[1])


def generate(javadoc, archive, modular):
    sources = sorted(p for p in (HERE / "source").rglob("*.java") if modular or p.stem != "module-info")
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(archive, "w") as kept:
        flags = ["-quiet", "-notimestamp", "-Xdoclint:none", "-d", folder]
        subprocess.run([javadoc, *flags, *sources], check=True, cwd=folder)
        for path in sorted(Path(folder).rglob("*")):
            if KEPT.fullmatch(name := path.relative_to(folder).as_posix()):
                kept.writestr(zipfile.ZipInfo(name), SCRIPT.sub(b"", path.read_bytes()), zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    (HERE / "trees").mkdir(exist_ok=True)
    for program in sys.argv[1:]:
        version = version_of(program)
        generate(program, HERE / f"trees/{version}.zip", modular=False)
        if version in (11, 25):
            generate(program, HERE / f"trees/{version}-modular.zip", modular=True)
