"""The order of the server's work, and that interrupting it changes no answer."""

import asyncio
import itertools
import sys
import threading
import time
from pathlib import Path

import pytest

from doc_lsp.cancellation import Interrupted, checkpoint, interrupted_by
from doc_lsp.rules.checker import check_page
from doc_lsp.server.worker import Priority, Worker
from doc_lsp.settings import Settings
from doc_lsp.workspace.workspace import Workspace
from tests.support.editor import PATIENCE

EXAMPLES = Path(__file__).parents[2] / "examples"


class Endless:
    """A job that lasts until it is released."""

    def __init__(self):
        self.begun, self.released, self.attempts = threading.Event(), threading.Event(), 0

    def __call__(self):
        self.attempts += 1
        self.begun.set()
        deadline = time.monotonic() + PATIENCE
        while not self.released.wait(0.001):
            checkpoint()
            assert time.monotonic() < deadline
        return "released"


async def test_urgent_jobs_go_first_and_equal_ones_in_order():
    worker, gate, order = Worker(), threading.Event(), []
    jobs = [worker.run(gate.wait, Priority.REQUEST)]
    for name, priority in {
        "index": Priority.BACKGROUND,
        "check": Priority.EDITED_PAGE,
        "edit": Priority.REQUEST,
        "complete": Priority.REQUEST,
    }.items():
        jobs.append(worker.run(lambda name=name: order.append(name), priority))
    gate.set()
    await asyncio.gather(*jobs)
    assert order == ["edit", "complete", "check", "index"]


async def test_a_request_interrupts_background_work_which_then_starts_again():
    worker, job = Worker(), Endless()
    background = worker.run(job, Priority.BACKGROUND)
    job.begun.wait()
    await worker.run(job.released.set, Priority.REQUEST)
    assert (await background, job.attempts) == ("released", 2)


async def test_a_cancelled_job_is_abandoned_or_never_begun():
    worker, running, waiting = Worker(), Endless(), Endless()
    answers = [worker.run(job, Priority.REQUEST) for job in (running, waiting)]
    running.begun.wait()
    for answer in reversed(answers):
        answer.cancel()
    assert await worker.run(lambda: "next", Priority.REQUEST) == "next"
    assert (running.attempts, waiting.attempts) == (1, 0)


@pytest.mark.parametrize("fault", [lambda: 1 / 0, lambda: next(iter(())), sys.exit])
async def test_the_worker_outlives_a_fault(fault):
    worker = Worker()
    with pytest.raises((ZeroDivisionError, RuntimeError)):
        await worker.run(fault, Priority.REQUEST)
    assert await worker.run(lambda: "next", Priority.REQUEST) == "next"


class Fuse:
    """In place of an event: set once it has been asked so many times."""

    def __init__(self, length):
        self._asked, self._length = itertools.count(), length

    def is_set(self):
        return next(self._asked) >= self._length


def interrupted_everywhere(work):
    """The result, after attempts that each got one checkpoint further, and the number of those."""
    length = 0
    while True:
        try:
            with interrupted_by(Fuse(length)):
                return work(), length
        except Interrupted:
            length += 1


@pytest.mark.parametrize("name", ["index.rst", "kettle.rst"])
def test_interruptions_change_no_finding(name):
    path, workspace = EXAMPLES / "docs" / name, Workspace(Settings())
    found, interruptions = interrupted_everywhere(lambda: check_page(workspace.page(path)))
    assert found == check_page(Workspace(Settings()).page(path))
    assert found
    assert interruptions > 10
