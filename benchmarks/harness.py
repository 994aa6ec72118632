"""Time a contender in a process of its own, so that its peak memory is its own too."""

import logging
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

Job = Callable[[], float | None]
"""Does the timed work once, and returns its error against an independent value if there is one."""


@dataclass(frozen=True)
class Contender:
    """One way to do the work. `prepare` is picklable; it imports and compiles, untimed."""

    name: str
    prepare: Callable[[], Job]


@dataclass(frozen=True)
class Comparison:
    """One task. Speed is reported as a ratio to the first contender, the baseline."""

    title: str
    contenders: Sequence[Contender]


@dataclass(frozen=True)
class Measurement:
    """The best time of a contender, its error and its process's peak resident memory."""

    seconds: float
    error: float | None
    megabytes: float


def cheapest(prepare: Callable[..., Job], settings: Sequence[tuple], error: float) -> Job:
    """The job with the first of these settings, which rise in cost, that is within the error."""
    for setting in settings:
        if (job := prepare(*setting))() <= error:
            break
    return job


def measure(contender: Contender, *, cpu_time: bool = False, budget: float = 2.0) -> Measurement:
    """The best time in `budget` seconds of repeats, or in up to six times that to get four."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measure_here, contender, cpu_time, budget).result()


def _measure_here(contender: Contender, cpu_time: bool, budget: float) -> Measurement:
    logging.disable()  # a warning about made-up data would break up the table
    clock = time.process_time if cpu_time else time.perf_counter
    job = contender.prepare()
    times: list[float] = []
    while sum(times) < (budget if len(times) >= 4 else 6 * budget):
        start = clock()
        error = job()
        times.append(clock() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return Measurement(min(times), error, peak / (2**20 if sys.platform == "darwin" else 2**10))
