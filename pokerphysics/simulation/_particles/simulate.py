"""The public entry point: check the arguments, choose the steps and measure the field."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.tables import Column, Table, Tabular
from pokerphysics._support.types import Array
from pokerphysics.model.blinds import ExponentialBlinds, LevelBlinds
from pokerphysics.model.terms import Drift, Duel, LateEntry, Rebuy, SmallPots
from pokerphysics.model.tournament import Tournament
from pokerphysics.simulation._particles.field import LARGEST, SMALLEST, Field, late_entrants
from pokerphysics.simulation._results import Estimate, frozen, with_error

if TYPE_CHECKING:
    import xarray as xr

_MAX_PARTICLES = 10**7
_MAX_TIMES = 10_000
_MAX_STEPS = 200_000
_FINEST, _COARSEST = 1e-3, 0.1
# The next three are multiples of `step`, so that halving it halves every step.
_FIRST_DEALS = 100  # the first step is at most one deal by default,
_GROWTH = 5  # and each is at most 5% longer than the last, to follow rates that change in time
_PATIENCE = 30  # over `step`: steps in which any field that is being knocked out more than halves


@dataclass(frozen=True, eq=False)
class ParticleSimulation(Tabular):
    """What `simulate_particles` measured. Time is in deals, and stacks are in chips.

    Attributes
    ----------
    tournament, runs, seed, step
        What was simulated. The tournament's terms include any ``late_entry``.
    times
        The deals asked for, in the order given.
    players_left
        The mean number of players at each of `times`. A finished run counts its winner.
    second_moment
        The mean of X² at each of `times`, where X is a stack over the mean stack of its run.
    entries
        The players who have come in since the start, by late entry and by rebuys.
    stacks
        Shape (runs, players): the chips at the latest of `times`, or 0 for a player who is out.
        The starters come first, in the order given, and then the late entrants.
    exits
        Shape (runs, starters): the deal at which each starter first ran out of chips, or infinity.
        So ``(exits > t).mean(axis=0)`` is each starter's chance of lasting until deal t.
    """

    tournament: Tournament = field(repr=False)
    runs: int
    seed: int
    step: float
    times: Array = field(repr=False)
    players_left: Estimate[Array]
    second_moment: Estimate[Array] = field(repr=False)
    entries: Estimate[Array] = field(repr=False)
    stacks: Array = field(repr=False)
    exits: Array = field(repr=False)

    def to_xarray(self) -> "xr.Dataset":
        """The rows, `stacks` and `exits` as an xarray Dataset. It needs the extra `frames`."""
        return self._table().dataset(
            {
                "stacks": Column(self.stacks, "chips", ("run", "player")),
                "exits": Column(self.exits, "deals", ("run", "starter")),
            }
        )

    def _table(self) -> Table:
        columns = {
            "time": Column(self.times, "deals"),
            **with_error("players_left", self.players_left, "players"),
            **with_error("second_moment", self.second_moment),
            **with_error("entries", self.entries, "players"),
        }
        return Table.of(self, columns, "tournament", "runs", "seed", "step")


def simulate_particles(
    tournament: Tournament,
    times: ArrayLike,
    *,
    runs: int = 20,
    seed: int = 1,
    stacks: ArrayLike | None = None,
    start: float = 0.0,
    late_entry: LateEntry | None = None,
    step: float = 0.01,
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
        Every player's chips at `start`, in place of the tournament's equal stacks.
    start
        The deal at which play starts.
    late_entry
        Players who join with the tournament's starting stack.
    step
        The length of a time step, from 0.001 to 0.1, as a share of the time in which the stacks
        change. The results have a bias in proportion to it, which their errors leave out.

    Returns
    -------
    ParticleSimulation
        The players left, the mean of X² and the entries, with errors; the last stacks and exits.

    Raises
    ------
    InputError
        If an argument is out of range, a term fails, or the runs need more than 200,000 steps.
    """
    tournament = _with_entry(tournament, late_entry)
    start = checks.number("start", start, at_least=0)
    times = checks.vector("times", times, at_least=start)
    checks.integer("the number of times", times.size, at_least=1, at_most=_MAX_TIMES)
    runs = checks.integer("runs", runs, at_least=1)
    seed = checks.integer("seed", seed, at_least=0)
    step = checks.number("step", step, at_least=_FINEST, at_most=_COARSEST)
    late = math.ceil(late_entrants(tournament, start, times.max()))
    first = _first_stacks(tournament, stacks, late, runs)
    players = Field(tournament, first, late, runs, start, seed)
    distinct, order = np.unique(times, return_inverse=True)
    rows = np.array([_measure(players) for _ in _play(players, distinct.tolist(), step)])
    left, squares, entries = (Estimate(*frozen(pair)) for pair in rows[order].transpose(2, 1, 0))
    last, exits = frozen(players.stacks), frozen(players.exits[:, : first.size])
    return ParticleSimulation(
        tournament, runs, seed, step, frozen(times), left, squares, entries, last, exits
    )


def _with_entry(tournament: object, late_entry: object) -> Tournament:
    if not isinstance(tournament, Tournament):
        raise InputError(f"tournament must be a Tournament; got {checks.shown(tournament)}")
    for term in tournament.terms:
        if not isinstance(term, Duel | SmallPots | Drift | Rebuy | LateEntry):
            raise InputError(f"particles have no rule for {term.name}; leave that term out")
    if late_entry is None:
        return tournament
    if not isinstance(late_entry, LateEntry):
        raise InputError(f"late_entry must be a LateEntry; got {checks.shown(late_entry)}")
    return replace(tournament, terms=(*tournament.terms, late_entry))


def _first_stacks(tournament: Tournament, stacks: ArrayLike | None, late: int, runs: int) -> Array:
    if stacks is None:
        first = np.broadcast_to(tournament.stack, tournament.players)
    else:
        first = checks.vector("stacks", stacks, above=0)
        checks.integer("the number of stacks", first.size, at_least=2)
    if (first.size + late) * runs > _MAX_PARTICLES:
        raise InputError(
            f"{runs:,} runs of {first.size + late:,} players are more than {_MAX_PARTICLES:,} "
            "particles; give fewer, and pool several seeds if need be"
        )
    for chips in (first.min(), first.max(), tournament.stack):
        checks.number("each stack", chips, at_least=SMALLEST, at_most=LARGEST)
    return first


def _play(players: Field, times: list[float], step: float) -> Iterator[None]:
    """Advance the field, and pause at each of the rising `times`. No step spans a known jump."""
    time, blinds, wanted = players.start, players.tournament.blinds, set(times)
    jumps = {deal for term in players.tournament.terms for deal in term.breaks}
    jumps.update(blinds.starts if isinstance(blinds, LevelBlinds) else ())
    growth_time = blinds.growth_time if isinstance(blinds, ExponentialBlinds) else math.inf
    dt, steps, half = step * min(_FIRST_DEALS, growth_time), 0, players.playing.size / 2
    for stop in sorted(wanted | {deal for deal in jumps if time < deal < times[-1]}):
        while time < stop and players.playing.size:
            dt = _allowed(players, time, stop, dt, step)
            lingers = steps > _PATIENCE / step and players.playing.size > half
            if steps + lingers * (stop - time) / dt > _MAX_STEPS:
                raise InputError(
                    f"at deal {time:g} a step is {dt:.2g} deals, so deal {stop:g} is more than "
                    f"{_MAX_STEPS:,} steps away; give earlier times, slower terms or a larger step"
                )
            end = min(time + dt, stop)
            players.advance(time, min(dt, stop - time))
            time, dt, steps = end, dt if end == stop else dt * (1 + _GROWTH * step), steps + 1
        if stop in wanted:
            yield


def _allowed(players: Field, time: float, stop: float, dt: float, step: float) -> float:
    """Shorten `dt` until the pace at the end of the step allows it."""
    while True:
        end = min(time + dt, math.nextafter(stop, time))
        with np.errstate(all="ignore"):
            pace = players.pace(end)
        if not pace < LARGEST:
            raise InputError(
                f"at deal {end:g} the stacks change too fast for any step; give smaller blinds, "
                "sigma or rates"
            )
        if dt * pace <= step or end == time:
            return min(dt, step / pace) if pace else dt
        dt = max(dt / 2, step / pace / (1 + step))


def _measure(players: Field) -> tuple[Array, Array]:
    """The means over the runs of the players left, X² and the entries, and their errors."""
    stacks = players.stacks
    left = np.count_nonzero(stacks, axis=1)
    squares = left * np.square(stacks).sum(axis=1) / stacks.sum(axis=1) ** 2
    values = np.array([left, squares, players.entries])
    if len(stacks) == 1:
        return values[:, 0], np.full(len(values), np.inf)
    return values.mean(axis=1), values.std(axis=1, ddof=1) / math.sqrt(len(stacks))
