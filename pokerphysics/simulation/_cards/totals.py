"""Summaries that grow run by run, in bounded memory."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.simulation._cards.log import Log, tallies

QUANTITIES = "curves", "snapshots", "shares", "cumulative", "tallies", "products"
"""Those of which only the moments over the runs are kept."""


class Moments(NamedTuple):
    """The mean of a quantity over runs, and the sum of its squared deviations from that mean."""

    mean: Array
    scatter: Array


class Batch(NamedTuple):
    """What is kept of a batch: a few numbers for each run, and moments of everything else."""

    runs: Array
    stacks: Array
    moments: dict[str, Moments]


def summarise(log: Log, full: int) -> Batch:
    """Reduce a log to what is kept. A full table has `full` players."""
    counts, sums = log.shots["counts"], tallies(log, full)
    shares = counts / counts.sum(axis=-1, keepdims=True)
    values = {
        "curves": log.runs["curves"],
        "snapshots": log.shots["summary"],
        "shares": shares,
        "cumulative": shares.cumsum(axis=-1),
        "tallies": sums,
        "products": sums[:, :, None] * sums[:, None, :],
    }
    runs = np.hstack([log.runs["summary"], log.shots["leader"]])
    return Batch(runs, log.stacks, {name: moments(values[name]) for name in QUANTITIES})


def moments(values: Array) -> Moments:
    """The moments along the first axis."""
    mean = values.mean(axis=0)
    return Moments(mean, np.square(values - mean).sum(axis=0))


@dataclass(frozen=True, eq=False)
class Totals:
    """The first `count` runs. `runs` and `stacks` have room for the rest."""

    count: int
    runs: Array
    stacks: Array
    moments: dict[str, Moments]

    def including(self, batch: Batch) -> "Totals":
        """These totals and the next batch. An interruption leaves these totals valid."""
        old, new = self.count, len(batch.runs)
        self.runs[old : old + new] = batch.runs
        self.stacks[old : old + len(batch.stacks)] = batch.stacks
        merged = {
            name: _merge(self.moments[name], old, addition, new) if old else addition
            for name, addition in batch.moments.items()
        }
        return Totals(old + new, self.runs, self.stacks, merged)


def _merge(first: Moments, m: int, second: Moments, n: int) -> Moments:
    """The moments of m runs and n more, by the stable update of Chan, Golub and LeVeque."""
    shift = second.mean - first.mean
    return Moments(
        first.mean + shift * (n / (m + n)),
        first.scatter + second.scatter + shift**2 * (m * n / (m + n)),
    )
