"""Timing whole processes."""

import os
import subprocess
import threading
import time
from dataclasses import dataclass
from pathlib import Path

_ENOUGH = 1.0  # seconds after which a run is not repeated


@dataclass(frozen=True, order=True)
class Timing:
    seconds: float
    megabytes: float
    last_line: str


def once(*command: str | int | Path, limit: float = 600) -> Timing | None:
    """None if the command takes more than `limit` seconds."""
    started = time.perf_counter()
    # GNU time, because a child forked from this process would count this one's memory as its own.
    words = ["time", "--format=%M", *map(str, command)]
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, process_group=0
    ) as process:
        timer = threading.Timer(limit, os.killpg, (process.pid, 9))
        timer.start()
        output, errors = process.communicate()
        seconds = time.perf_counter() - started
        timer.cancel()
    if seconds >= limit:
        return None
    if process.returncode:
        raise RuntimeError(f"{' '.join(words)} failed:\n{errors}")
    return Timing(seconds, int(errors.split()[-1]) / 1024, output.strip().rpartition("\n")[2])


def repeated(*command: str | int | Path, limit: float = 600, times: int = 5) -> list[Timing]:
    """So many runs, or one if it is slow, or none if it passes the limit."""
    first = once(*command, limit=limit)
    more = [once(*command) for _ in range(times - 1)] if first and first.seconds < _ENOUGH else []
    return [timing for timing in (first, *more) if timing]


def bgolly_seconds(files: list[Path], algorithm: str, generations: int) -> float:
    """For one bgolly process after another, one for each file."""
    started = time.perf_counter()
    for file in files:
        command = ["bgolly", "-q", "-q", "-a", algorithm, "-m", str(generations), str(file)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - started
