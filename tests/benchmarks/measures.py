"""Clocks and gauges that the benchmarks share."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import psutil

DOC_LSP = str(Path(sys.executable).with_name("doc-lsp"))
# Every program is measured as installed, with its bytecode at hand.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def seconds_of(command, folder):
    began = time.perf_counter()
    done = subprocess.run([str(word) for word in command], cwd=folder, capture_output=True, text=True)
    if done.returncode not in (0, 1) or "Traceback" in done.stderr:
        raise SystemExit(f"{command} failed:\n{done.stderr}")
    return time.perf_counter() - began


class Cost(NamedTuple):
    seconds: float
    """Of CPU time."""
    megabytes: float
    output: bytes


def cost_of(command, folder):
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE)
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 1), command
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Cost(usage.ru_utime + usage.ru_stime, megabytes, output)


def verdict(ratio, target):
    return f"{target}x, {'met' if ratio >= target else 'MISSED'}"


def medians(commands, folder, runs):
    """After one run to warm up, the commands take turns, so that a busy moment slows them all alike."""
    rounds = [[seconds_of(command, folder) for command in commands] for _ in range(runs + 1)]
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def megabytes_of(process):
    """The resident memory of a process and all that it started."""
    root = psutil.Process(process.pid)
    return sum(member.memory_info().rss for member in (root, *root.children(recursive=True))) / 1e6


def stop_children(process):
    for child in psutil.Process(process.pid).children(recursive=True):
        child.kill()
