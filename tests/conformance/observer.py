"""Builds `docs` with real Sphinx, and prints as JSON whether each name in it resolved.

Sphinx's own warnings give the directive's line, or none, so each lookup is watched instead.
"""

import json
import logging
import re
import sys

from sphinx.cmd.build import build_main
from sphinx.ext.autodoc import _directive as autodoc
from sphinx.ext.autosummary import Autosummary

REJECTED = re.compile(r"failed to import|which module to import|invalid signature|given for automodule")
UNLISTED = re.compile(r"attribute (\S+) is listed in :members:")
warnings, verdicts = [], []


def accepted(since):
    return not any(map(REJECTED.search, warnings[since:]))


def note(source, line, name, resolved):
    verdicts.append({"source": source, "line": line, "name": name, "resolved": resolved})


def listen():
    make_record = logging.getLogRecordFactory()

    def record_warning(*arguments, **keywords):
        record = make_record(*arguments, **keywords)
        if record.name.startswith("sphinx") and record.levelno >= logging.WARNING:
            warnings.append(record.getMessage())
        return record

    logging.setLogRecordFactory(record_warning)


def watch_entries():
    get_items = Autosummary.get_items

    def one_at_a_time(self, names):
        body, items = iter(self.content.xitems()), []
        for name in names:
            source, offset = next((s, o) for s, o, text in body if text.split()[:1] == [name])
            since = len(warnings)
            items += get_items(self, [name])
            note(source, offset + 1, name, accepted(since))
        return items

    Autosummary.get_items = one_at_a_time


def watch_autodoc():
    run, parse = autodoc.AutodocDirective.run, autodoc.parse_generated_content
    running = []

    def watched_parse(*arguments, **keywords):
        # Reached only if the object was found. Later warnings are about its body.
        running[-1] = True
        return parse(*arguments, **keywords)

    def watched_run(self):
        since = len(warnings)
        running.append(False)
        try:
            return run(self)
        finally:
            (source, line), found = self.get_source_info(), running.pop()
            note(source, line, self.arguments[0], found or accepted(since))
            for name in UNLISTED.findall("\n".join(warnings[since:])):
                note(source, line, name, False)

    autodoc.AutodocDirective.run, autodoc.parse_generated_content = watched_run, watched_parse


if __name__ == "__main__":
    listen()
    watch_entries()
    watch_autodoc()
    status = build_main(["-b", "dummy", "-q", "-E", "docs", "build"])
    print(f"\n{json.dumps(verdicts)}")
    sys.exit(status)
