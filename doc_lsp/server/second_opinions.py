"""Asking the builders about the open documents, in the background. Answers from source never wait for it."""

import asyncio
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from doc_lsp.builder.builder import Builder
from doc_lsp.builder.live import LiveBuilder
from doc_lsp.builder.messages import kind_of_message
from doc_lsp.builder.records import BuildError, BuildReport, NoSphinxError
from doc_lsp.config.built import BuiltConfig
from doc_lsp.diagnostics import Code
from doc_lsp.rules.second_opinion import SecondOpinion
from doc_lsp.server.builders import Builders
from doc_lsp.server.session import Session
from doc_lsp.server.worker import Priority

_PAUSE_SECONDS = 0.4


class SecondOpinions:
    """It fills `session.opinions`."""

    def __init__(self, session: Session, builders: Builders) -> None:
        self._session, self._builders = session, builders
        self._due = asyncio.Event()
        self._task: asyncio.Task[None] | None = None
        self._edited: Path | None = None
        self._configs: dict[Path, BuiltConfig | None] = {}
        builders.on_start.append(lambda builder: builder.on_change.append(self._renew))
        builders.on_stop.append(lambda builder: self._take_config(builder.spec.conf, None))
        session.on_outdated.append(lambda paths: None if paths is not None else self._renew())
        session.on_text.append(self._text_set)

    def _text_set(self, path: Path, text: str | None) -> None:
        self._edited = path
        if text is None:
            self._session.opinions.pop(path, None)
        self._renew()

    def _renew(self, saved: object = None) -> None:
        self._due.set()
        self._task = self._task or self._session.spawn(self._keep_up())

    async def _keep_up(self) -> None:
        while await self._due.wait():
            self._due.clear()
            await asyncio.sleep(_PAUSE_SECONDS)
            for path in sorted(self._session.documents.paths(), key=lambda path: path != self._edited):
                if self._due.is_set():
                    break
                with self._session.server.guarding(f"asking Sphinx about {path}"):
                    await self._ask_about(path)

    async def _ask_about(self, path: Path) -> None:
        session = self._session
        opinion = await self.opinion_on([path], path)
        if self._due.is_set() or session.documents.at(path) is None:
            return
        earlier = session.opinions.pop(path, None)
        if opinion:
            opinion.findings = [each for each in opinion.findings if each.diagnostic.path == path]
            session.opinions[path] = opinion
        if earlier or opinion:
            session.outdate([path])

    async def opinion_on(self, paths: Iterable[Path], member: Path) -> SecondOpinion | None:
        """Return what Sphinx says of files and folders, if it may be run. `member` names their project."""
        session = self._session
        spec = await self._builders.spec_for(member, if_allowed=True, priority=Priority.BACKGROUND)
        if spec is None:
            return None
        builder, report, errors = self._builders.builder(spec), BuildReport({}, []), list[BuildError]()
        try:
            report, names = await builder.ask(partial(_begin, builder, paths))
            self._take_config(spec.conf, builder.started and builder.started.config)
            for name in names:
                # One document at a time, so that a preview can come between.
                try:
                    await builder.ask(partial(_check, name, report))
                except BuildError as error:
                    errors += [] if error in errors else [error]
        except NoSphinxError as error:
            session.server.tell(str(error))
            return None
        except BuildError as error:
            self._take_config(spec.conf, None)
            errors.append(error)

        open_files = session.documents.paths()

        def place() -> SecondOpinion:
            opinion = SecondOpinion(session.workspace.project(spec.source_folder), spec, report, errors)
            opinion.keep_text_of(open_files)
            return opinion

        opinion = await session.run(place, Priority.BACKGROUND)
        self._tell_of_failures(opinion)
        return opinion

    def _tell_of_failures(self, opinion: SecondOpinion) -> None:
        """Show a failure whose file is not open, as nothing else would."""
        for found in (each.diagnostic for each in opinion.findings):
            if found.code is Code.BUILD_FAILURE and self._session.documents.at(found.path) is None:
                self._session.server.tell(f"{found.message} ({found.path}:{found.span.start.line + 1})")

    def _take_config(self, conf: Path, built: BuiltConfig | None) -> None:
        if self._configs.get(conf) != built:
            self._configs[conf] = built
            self._session.update(partial(self._session.workspace.take_built, conf, built))


def _begin(live: LiveBuilder, paths: Iterable[Path], builder: Builder) -> tuple[BuildReport, list[str]]:
    assert live.started
    names = builder.documents_using_any(paths)
    # Those of the start that name no place may be about pages, and mended since.
    warnings = [w for w in live.started.warnings if kind_of_message(w.message).code is Code.SPHINX_WARNING]
    return BuildReport(builder.documents, live.started.absent_inventories, warnings), names


def _check(name: str, report: BuildReport, builder: Builder) -> None:
    if name in builder.documents:
        builder.check(name, report)
