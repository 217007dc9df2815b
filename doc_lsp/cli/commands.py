"""The command line."""

import argparse
import contextlib
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from doc_lsp import __version__
from doc_lsp.cli.streams import OutputError, guarded_errors, guarded_output
from doc_lsp.cli.terminal import printable
from doc_lsp.file_names import as_listed
from doc_lsp.settings import Settings, SettingsError, interpreter_path, parse_codes, parse_settings
from doc_lsp.spelling import did_you_mean, near_misses

COULD_NOT_RUN = 2
_FORMATS = ("text", "json", "github")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SettingsError(f"{message} (see '{self.prog} --help')")


def _percentage(text: str) -> float:
    with contextlib.suppress(ValueError):
        if 0 <= (number := float(text.removesuffix("%"))) <= 100:
            return number
    raise argparse.ArgumentTypeError(f"'{text}' is not a number from 0 to 100")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="doc-lsp", description="Check and edit Sphinx API pages without a build.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"doc-lsp {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    check = command("check", "report the mistakes in pages")
    check.add_argument(
        "paths", nargs="*", default=["."], metavar="PATH", help="pages or folders (default: .)"
    )
    check.add_argument("--format", choices=(*_FORMATS, "concise"), default="text", help="default: text")
    check.add_argument("--fix", action="store_true", help="apply the safe fixes")
    check.add_argument("--diff", action="store_true", help="show the safe fixes, and change nothing")
    check.add_argument("--nitpicky", action="store_true", help="report all dead links, as sphinx-build -n")
    check.add_argument(
        "--enable", action="append", metavar="CODE", help="also report a code that is off by default"
    )
    check.add_argument("--fetch", action="store_true", help="download the inventories and Javadoc first")
    check.add_argument("--fail-on-unchecked", action="store_true", help="exit 1 if anything goes unchecked")
    check.add_argument("--baseline", metavar="FILE", help="report only the findings that this file lacks")
    check.add_argument("--update-baseline", action="store_true", help="record today's findings in it")
    coverage = command("coverage", "report the public API that no page documents")
    coverage.add_argument(
        "path",
        nargs="?",
        default=".",
        metavar="PATH",
        help="a project, its docs, or part of its code (default: .)",
    )
    coverage.add_argument("--format", choices=_FORMATS, default="text", help="default: text")
    coverage.add_argument(
        "--fail-under", type=_percentage, metavar="PERCENT", help="exit 1 if less is documented"
    )
    coverage.add_argument("--fix", action="store_true", help="add the missing names to the pages")
    coverage.add_argument("--diff", action="store_true", help="show what --fix adds, and change nothing")
    for sub in (check, coverage):
        sub.add_argument("--no-cache", action="store_true", help="use nothing from earlier runs")
        sub.add_argument(
            "--verbose", action="store_true", help="list every cause for which something goes unchecked"
        )
    serve = command("serve", "run the language server")
    serve.add_argument(
        "--stdio", action="store_true", help="talk over standard input and output (the default)"
    )
    preview = command("preview", "show the pages in a browser as they change, which runs conf.py")
    preview.add_argument("path", nargs="?", default=".", metavar="PAGE", help="a page or folder (default: .)")
    preview.add_argument("--port", type=int, default=0, metavar="N", help="default: any that is free")
    preview.add_argument("--no-browser", action="store_true", help="only print the address")
    explain = command("explain", "describe a diagnostic")
    explain.add_argument("code", metavar="CODE", help="for example unresolved-name")
    doctor = command(
        "doctor", "show which project, interpreter, search path and inventories are used, and why"
    )
    fetch = command("fetch", "download the configured inventories and Javadoc indexes")
    for sub in (check, coverage, doctor, preview):
        sub.add_argument(
            "--python", metavar="EXE_OR_VENV", help="the environment that holds the documented library"
        )
    for sub in (doctor, fetch):
        sub.add_argument("path", nargs="?", default=".", metavar="PATH", help="a page or folder (default: .)")
        # Internal: how our VS Code extension hands its settings to the commands that it runs.
        sub.add_argument("--editor-settings", type=json.loads, help=argparse.SUPPRESS)
        sub.add_argument("--editor-folder", default=".", help=argparse.SUPPRESS)
    for sub in (check, serve):
        sub.add_argument(
            "--allow-import", action="store_true", help="import the library, which runs its code"
        )
        sub.add_argument(
            "--allow-build", action="store_true", help="also ask the project's Sphinx, which runs conf.py"
        )
    return parser


def run(arguments: Sequence[str]) -> int:
    with guarded_errors():
        try:
            with guarded_output():
                return _dispatch(_parser().parse_args(arguments))
        except (SettingsError, OutputError) as error:
            return _could_not_run(error)
        except KeyboardInterrupt:
            return 130


def _could_not_run(error: Exception) -> int:
    print(f"doc-lsp: {printable(str(error))}", file=sys.stderr, flush=True)
    return COULD_NOT_RUN


def _existing(name: str) -> Path:
    if not os.path.exists(name):
        raise SettingsError(f"'{name}' does not exist")
    return as_listed(Path(os.path.abspath(name)))


def _dispatch(options: argparse.Namespace) -> int:
    python, baseline = getattr(options, "python", None), getattr(options, "baseline", None)
    if getattr(options, "diff", False) and options.format != "text":
        raise SettingsError(f"--diff prints a patch, so it cannot be combined with --format {options.format}")
    flags = Settings(
        python=interpreter_path(python, Path.cwd()) if python else None,
        enable=parse_codes(getattr(options, "enable", None), "command line", "--enable"),
        baseline=Path(os.path.abspath(baseline)) if baseline else None,
        nitpicky=getattr(options, "nitpicky", False) or None,
        allow_import=getattr(options, "allow_import", False) or None,
        allow_build=getattr(options, "allow_build", False) or None,
    )
    if table := getattr(options, "editor_settings", None):
        folder = _existing(options.editor_folder)
        flags = flags.over(parse_settings(table, folder, "editor settings", from_editor=True))
    if options.command == "serve":
        return _serve(flags)
    if options.command == "doctor":
        from doc_lsp.cli.doctor import doctor

        return doctor(_existing(options.path), flags)
    if options.command == "fetch":
        from doc_lsp.cli.fetch import fetch

        return fetch([_existing(options.path)], flags)
    if options.command == "preview":
        from doc_lsp.cli.preview import preview

        return preview(_existing(options.path), flags, options.port, opens_browser=not options.no_browser)
    if options.command == "coverage":
        from doc_lsp.cli.coverage import coverage

        return coverage(
            _existing(options.path),
            flags,
            options.format,
            fix=options.fix,
            diff=options.diff,
            verbose=options.verbose,
            cached=not options.no_cache,
            fail_under=options.fail_under,
        )
    if options.command == "explain":
        return _explain(options.code)
    from doc_lsp.cli.check import check

    paths = [_existing(name) for name in options.paths]
    if options.fetch:
        from doc_lsp.cli.fetch import fetch

        # Standard output is for the findings. What cannot be downloaded then counts as unchecked.
        with contextlib.redirect_stdout(sys.stderr):
            fetch(paths, flags)
    return check(
        paths,
        flags,
        options.format,
        fix=options.fix,
        diff=options.diff,
        verbose=options.verbose,
        cached=not options.no_cache,
        fail_on_unchecked=options.fail_on_unchecked,
        update_baseline=options.update_baseline,
    )


def _serve(flags: Settings) -> NoReturn:
    from doc_lsp.server.connection import LostOutputError
    from doc_lsp.server.main import serve

    try:
        status = 0 if serve(flags) else 1
    except LostOutputError as error:
        status = _could_not_run(OutputError(error))
    # Python would wait for the worker, which may be deep in a large library.
    os._exit(status)


def _explain(code: str) -> int:
    from doc_lsp.diagnostics import OFF_BY_DEFAULT, Code
    from doc_lsp.rules.explanations import EXPLANATIONS

    if code not in EXPLANATIONS:
        hint = did_you_mean(near_misses(code, map(str, Code))) or f" The codes are {', '.join(Code)}."
        raise SettingsError(f"there is no code '{code}'.{hint}")
    remark = ", off by default" if code in OFF_BY_DEFAULT else ""
    print(f"{code} ({Code(code).severity}{remark})\n\n{EXPLANATIONS[code].strip()}")
    return 0
