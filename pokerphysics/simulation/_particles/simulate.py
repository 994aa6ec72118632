"""The public entry point: check the arguments, play the runs and measure the field."""

import math

import numpy as np
from numpy.typing import ArrayLike

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array, Progress
from pokerphysics.model.start import LARGEST, SMALLEST, Stacks, Start, checked_start
from pokerphysics.model.terms import LateEntry
from pokerphysics.model.tournament import Tournament, primitives, with_late_entry
from pokerphysics.simulation._particles.players import Players, late_entrants, seated
from pokerphysics.simulation._particles.result import ParticleGroup, ParticleSimulation
from pokerphysics.simulation._particles.steps import Clock
from pokerphysics.simulation._results import Estimate, frozen

_MAX_PARTICLES = 10**7
_MAX_TIMES = 10_000
_FINEST, _COARSEST = 1e-3, 0.1
_REHEARSAL_PLAYERS = 64


def simulate_particles(
    tournament: Tournament,
    times: ArrayLike,
    *,
    runs: int = 20,
    seed: int = 1,
    stacks: Stacks = None,
    start: float | None = None,
    late_entry: LateEntry | None = None,
    step: float = 0.01,
    progress: Progress | None = None,
) -> ParticleSimulation:
    """Play any tournament's terms on random stacks, with no cards, tables or grid.

    This is the process whose mean, in a large field, obeys the Fokker–Planck equation. It keeps
    the chips of every run, and shares no numerics with the solvers.

    Parameters
    ----------
    tournament
        Any tournament. Its players, late entrants included, times `runs` may be up to 10⁷.
    times
        The deals at which to measure, in any order; at most 10,000 of them.
    runs
        The number of tournaments. Their scatter gives the standard errors.
    seed
        A whole number from 0.
    stacks
        Every player's chips at `start`, in place of the tournament's equal stacks. It may map each
        group to its stacks, or be an `Evolution`, from which each run draws its field.
    start
        The deal at which play starts. None is 0, or the last time of an `Evolution`.
    late_entry
        Players who join with the tournament's starting stack.
    step
        The length of a time step, from 0.001 to 0.1, as a share of the time in which the stacks
        change. The results have a bias in proportion to it, which their errors leave out.
    progress
        Called with the fraction of the work that is done.

    Returns
    -------
    ParticleSimulation
        The players left, the mean of X² and the entries, with errors; the last stacks and exits;
        and each group's players and chips.

    Raises
    ------
    InputError
        If an argument is out of range, a term fails, or the runs need more than 200,000 steps.
    """
    first = checked_start(tournament, stacks, start)
    tournament = with_late_entry(tournament, late_entry)
    times = checks.vector("times", times, at_least=first.time)
    checks.integer("the number of times", times.size, at_least=1, at_most=_MAX_TIMES)
    runs = checks.integer("runs", runs, at_least=1)
    seed = checks.integer("seed", seed, at_least=0)
    step = checks.number("step", step, at_least=_FINEST, at_most=_COARSEST)
    if progress is not None:
        checks.function("progress", progress, "fraction")
    end, rng = float(times.max()), np.random.default_rng(seed)
    _check_size(tournament, first, end, runs)
    starters = seated(tournament, stacks, first, runs, rng)
    players = Players(tournament, starters, first.time, end, rng)
    _rehearse(players, end, step)
    distinct, order = np.unique(times, return_inverse=True)
    rows = _play(players, distinct.tolist(), step, progress or (lambda fraction: None))
    left, squares, entries, *rest = (Estimate(*frozen(pair)) for pair in rows[order].T)
    groups = {}
    for label, group in enumerate(tournament.groups):
        members = frozen(players.labels == label)
        theirs = frozen(players.stacks[members & (players.stacks > 0)])
        count, share, mean = rest[label :: len(tournament.groups)]
        groups[group.name] = ParticleGroup(count, share, mean, theirs, members)
    last, exits = frozen(players.stacks), frozen(players.exits[:, : players.starters])
    return ParticleSimulation(
        tournament, runs, seed, step, frozen(times), left, squares, entries, last, exits, groups
    )


def _check_size(tournament: Tournament, first: Start, end: float, runs: int) -> None:
    checks.number("each stack", tournament.stack, at_least=SMALLEST, at_most=LARGEST)
    if (starters := round(first.counts.sum(), 6)) < 2:
        raise InputError(
            f"only {starters:.3g} players are left at deal {first.time:g}; give an earlier start"
        )
    late = late_entrants(tournament, primitives(tournament), first.time, end).sum()
    if (size := math.ceil(round(starters + late, 6))) * runs > _MAX_PARTICLES:
        raise InputError(
            f"{runs:,} runs of {size:,} players are more than {_MAX_PARTICLES:,} particles; give "
            "fewer, and pool several seeds if need be"
        )


def _rehearse(players: Players, end: float, step: float) -> None:
    """Play a few of the players in long steps, so that what must be refused is refused soon."""
    rng = np.random.default_rng(0)
    few = rng.choice(players.starters, min(players.starters, _REHEARSAL_PLAYERS), replace=False)
    late_share = _REHEARSAL_PLAYERS / max(players.stacks.shape[1], _REHEARSAL_PLAYERS)
    starters = players.stacks[:1, few], players.labels[:1, few]
    sample = Players(players.tournament, starters, players.start, end, rng, late_share)
    for _ in Clock(sample, end, _COARSEST, rehearses=step).play_until(end):
        pass


def _play(players: Players, times: list[float], step: float, progress: Progress) -> Array:
    """The measurements at each of the rising `times`."""
    clock, rows = Clock(players, times[-1], step), []
    for stop in times:
        for _ in clock.play_until(stop):
            played = (clock.time - players.start) / (times[-1] - players.start)
            progress(max(played, 1 - players.open_runs.size / players.left.size))
        rows.append(_measure(players))
    progress(1.0)
    return np.array(rows)


def _measure(players: Players) -> Array:
    """A row of means over the runs, and a row of their errors.

    First come the players left, X² and the entries. Then come the players left in each group, the
    chip share of each, and the mean stack of each.
    """
    stacks, groups = players.stacks, len(players.tournament.groups)
    totals = stacks.sum(axis=1)
    by_run = [players.left, players.left * np.square(stacks).sum(axis=1) / totals**2]
    by_run.append(players.entries)
    if groups:
        bins = (players.labels * np.intp(len(stacks)) + np.arange(len(stacks))[:, None]).ravel()
        counts, chips = (
            np.bincount(bins, each.ravel(), groups * len(stacks)).reshape(groups, -1)
            for each in (stacks > 0, stacks)
        )
        # A ratio of two means has the error of its linear part.
        count = np.maximum(counts.mean(axis=1, keepdims=True), 1 / len(stacks))
        ratio = chips.mean(axis=1, keepdims=True) / count
        by_run += [*counts, *chips / totals, *ratio + (chips - ratio * counts) / count]
    values = np.array(by_run, dtype=float)
    if len(stacks) == 1:
        return np.array([values[:, 0], np.full(len(values), np.inf)])
    return np.array([values.mean(axis=1), values.std(axis=1, ddof=1) / math.sqrt(len(stacks))])
