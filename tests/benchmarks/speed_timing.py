"""Times whole processes and calls, taking turns so that both sides meet the same load."""

import subprocess
import sys
import time
from functools import lru_cache
from typing import NamedTuple

# A child starts with its parent's peak memory, so a small process in between does the measuring.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
_UNITS_PER_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10


class Cost(NamedTuple):
    seconds: float
    megabytes: float | None = None

    def __str__(self):
        memory = f", {self.megabytes:,.0f} MB" if self.megabytes else ""
        return f"{self.seconds:.{3 if self.seconds < 0.1 else 2}f} s{memory}"


def process(*command):
    def run():
        done = subprocess.run([sys.executable, "-S", "-c", _MEASURE, *map(str, command)], capture_output=True)
        if done.returncode:
            raise RuntimeError(done.stderr.decode())
        seconds, peak = map(float, done.stdout.split())
        return Cost(seconds, peak / _UNITS_PER_MEGABYTE)

    return run


def call(function):
    def run():
        start = time.perf_counter()
        function()
        return Cost(time.perf_counter() - start)

    return run


def best_of(repeats, *runs):
    rounds = [[run() for run in runs] for _ in range(repeats)]
    return [min(costs) for costs in zip(*rounds, strict=True)]


@lru_cache(maxsize=1)  # rows that follow one another share a heading
def table(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def times(larger, smaller):
    return f"{larger / smaller:.1f}×"
