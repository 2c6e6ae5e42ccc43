"""Paired timings: the two sides take turns, so that a change in the machine's load hits both."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Sample:
    seconds: float
    peak_mib: float | None = None


Timer = Callable[[], Sample]


@dataclass(frozen=True)
class Command:
    arguments: list[str | Path]
    working_directory: Path | None = None
    environment: Mapping[str, str] | None = None
    prepare: Callable[[], object] = lambda: None
    # Exit 1 is a linter's way to say that it found something. Any other failure spoils the timing.
    statuses: tuple[int, ...] = (0, 1)

    def __call__(self) -> Sample:
        self.prepare()
        null_device = subprocess.DEVNULL
        start = time.perf_counter()
        with subprocess.Popen(
            self.arguments,
            cwd=self.working_directory,
            env=self.environment,
            stdin=null_device,
            stdout=null_device,
            stderr=null_device,
        ) as process:
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
        if os.waitstatus_to_exitcode(status) not in self.statuses:
            sys.exit(f"failed: {' '.join(map(str, self.arguments))}")
        return Sample(seconds, usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10))


@dataclass(frozen=True)
class Job:
    name: str
    timed: Timer
    peer: Timer
    # The highest ratio of the two times that meets the target.
    target: float
    rounds: int = 9
    shows_memory: bool = False

    def measure_row(self) -> list[str]:
        self.timed()  # Warms the file cache.
        ours, theirs = zip(*((self.timed(), self.peer()) for _ in range(self.rounds)), strict=True)
        times = [statistics.median(sample.seconds for sample in side) for side in (ours, theirs)]
        peaks = [statistics.median(sample.peak_mib or 0 for sample in side) for side in (ours, theirs)]
        ratio = times[0] / times[1]
        return [
            self.name,
            *(f"{seconds * 1000:,.1f}" for seconds in times),
            format_ratio(ratio),
            format_ratio(self.target) + ("" if ratio <= self.target else " (not met)"),
            f"{peaks[0]:.0f} / {peaks[1]:.0f}" if self.shows_memory else "",
        ]


def format_ratio(ratio: float) -> str:
    return f"1/{1 / ratio:.0f}" if ratio < 0.05 else f"{ratio:.2f}".rstrip("0").rstrip(".")


def print_table(title: str, jobs: Iterable[Job]) -> None:
    print(f"\n| {title} | doclint, ms | Peer, ms | Ratio | Target | Peak MiB |\n|---|{'--:|' * 5}")
    for job in jobs:
        print(f"| {' | '.join(job.measure_row())} |", flush=True)
