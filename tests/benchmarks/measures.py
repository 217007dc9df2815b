"""Clocks and gauges that the benchmarks share."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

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
