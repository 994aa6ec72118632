"""The public entry point: check the arguments, play the runs and conclude."""

import os
from collections.abc import Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing, nullcontext
from typing import Literal

import numpy as np

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import FilePath, Progress
from pokerphysics.model.blinds import ExponentialBlinds
from pokerphysics.model.tournament import Tournament
from pokerphysics.simulation._cards import outcomes
from pokerphysics.simulation._cards.checkpoint import Checkpoint
from pokerphysics.simulation._cards.log import FIRST_SNAPSHOT
from pokerphysics.simulation._cards.plan import Plan
from pokerphysics.simulation._cards.rules import Evaluation, make_rules
from pokerphysics.simulation._cards.schedule import play_in_order
from pokerphysics.simulation._cards.statistics import conclude
from pokerphysics.simulation._cards.totals import Totals
from pokerphysics.simulation._results import Simulation

_MAX_RUNS = 10**7
_MAX_SNAPSHOTS = 50
_MAX_WORKERS = 4096
_WORKERS_OF_AN_EXECUTOR = 64


def simulate(
    tournament: Tournament,
    runs: int = 100,
    *,
    seed: int = 1,
    method: Literal["fast", "reference"] = "fast",
    snapshots: Sequence[float] = (0.5, 0.3, 0.1),
    q: float | None = None,
    evaluation: Evaluation | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    checkpoint: FilePath | None = None,
    progress: Progress | None = None,
) -> Simulation:
    """Play tournaments to the end under the betting rule of Sire (2007), Section II.

    Parameters
    ----------
    tournament
        Up to 10⁷ players, with no ``terms`` and no ``sigma``: those need `simulate_particles`. A
        number for its ``all_in_rate`` selects the q that gives exactly that rate at a full table.
    runs
        The number of tournaments, up to 10⁷.
    seed
        A whole number from 0. It gives the same bits whatever the workers or the executor.
    method
        "reference" deals card by card. "fast" draws from the same law, once for each table.
    snapshots
        The fractions of the field left at which to record the stacks; up to 50 of them.
    q
        The probability of a card good enough to go all-in. None is the paper's Eq. 13.
    evaluation
        ``evaluation(card, bets)``, the probability of betting the blind with a card in (0, 1)
        after `bets` players have bet. It is read at 10,000 cards. None is ``card**bets``.
    workers
        The number of threads; None uses every core. With an `executor`, the number of its workers
        to keep busy; None is 64.
    executor
        Any `concurrent.futures.Executor`, such as Dask's ``client.get_executor()``.
    checkpoint
        A file to save progress in, and to resume from if it exists.
    progress
        Called with the fraction of the work that is done.

    Returns
    -------
    Simulation
        Durations, players left, stack distributions and chip-leader statistics, with errors.

    Raises
    ------
    InputError
        If an argument is out of range, the checkpoint is for other parameters, or a tournament
        lasts more than 10⁷ deals.
    """
    rules = make_rules(tournament, q, evaluation)
    plan = Plan(
        rules=rules,
        odds=outcomes.betting_odds(rules),
        method=checks.choice("method", method, ("fast", "reference")),
        runs=checks.integer("runs", runs, at_least=1, at_most=_MAX_RUNS),
        seed=checks.integer("seed", seed, at_least=0),
        fractions=_fractions(snapshots),
    )
    workers = _workers(workers, executor)
    if progress is not None:
        checks.function("progress", progress, "fraction")
    exponential = isinstance(tournament.blinds, ExponentialBlinds)
    file = None if checkpoint is None else Checkpoint(checkpoint, plan, exponential)
    with ThreadPoolExecutor(workers) if executor is None else nullcontext(executor) as pool:
        totals = _accumulate(plan, pool, workers, file, progress)
    return conclude(tournament, plan, totals)


def _accumulate(
    plan: Plan, executor: Executor, workers: int, file: Checkpoint | None, progress: Progress | None
) -> Totals:
    runs = np.zeros((plan.runs, FIRST_SNAPSHOT + len(plan.fractions)))
    totals = Totals(0, runs, np.zeros((plan.sampled_runs, plan.targets.sum())), {})
    if file is not None:
        totals = file.resume(totals)
    try:
        with closing(play_in_order(plan, totals.count, executor, workers, progress)) as batches:
            for batch in batches:
                totals = totals.including(batch)
                if file is not None:
                    file.save_if_due(totals)
    finally:
        if file is not None:
            file.save(totals)
    return totals


def _fractions(snapshots: Sequence[float]) -> tuple[float, ...]:
    if checks.array("snapshots", snapshots).size == 0:
        return ()
    fractions = np.unique(checks.vector("snapshots", snapshots, above=0))[::-1]
    if fractions[0] > 1:
        raise InputError(
            f"snapshots are fractions of the field, such as 0.3 for 30%; got {fractions[0]:g}"
        )
    if fractions.size > _MAX_SNAPSHOTS:
        raise InputError(f"give at most {_MAX_SNAPSHOTS} snapshots; got {fractions.size:,}")
    return tuple(fractions.tolist())


def _workers(workers: int | None, executor: Executor | None) -> int:
    if executor is not None and not isinstance(executor, Executor):
        raise InputError(
            "executor must be a concurrent.futures.Executor, such as a Dask client's "
            f"get_executor(); got {checks.shown(executor)}"
        )
    if workers is not None:
        return checks.integer("workers", workers, at_least=1, at_most=_MAX_WORKERS)
    if executor is not None:
        return _WORKERS_OF_AN_EXECUTOR
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
