"""The state of one run, and the events that change it: entries, all-ins, rebuys and exits."""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from pokerphysics._support.jit import inline
from pokerphysics._support.types import Array

_ROUNDING = 1e-12  # in an all-in, stacks that differ by a smaller share than this are equal

LEVEL = np.dtype([(name, float) for name in ("end", "rebuy_chance", "add_on_chance")])
NOW = np.dtype(
    [(name, float) for name in ("time", "pace", "chips", "rebuy_chance", "weight")]
    + [(name, float) for name in ("variance", "all_in_rate")]  # a NaN variance marks both stale
    + [(name, np.int64) for name in ("run", "level", "left", "entered", "rebuys")]
)
_Now: TypeAlias = Any


class Rules(NamedTuple):
    """What holds at every level. `PlayOut.runs` explains the names."""

    buy_in: float
    add_on: float
    tagged: bool
    survivors: int
    step: float
    large_field: int


class Records(NamedTuple):
    """The arrays of `Runs` that play fills in."""

    exits: Array
    stacks: Array
    history: Array
    in_top: Array
    lifetimes: Array


class Run(NamedTuple):
    """Those still in fill the first `now.left` seats. A tagged player has seat 0 until out."""

    now: _Now
    rules: Rules
    stacks: Array  # by seat
    players: NDArray[np.int64]  # by seat
    moves: Array  # by seat: what small pots bring in this step
    ruins: Array  # by seat: the time of ruin in this step, or infinity
    entries: Array  # by player, and then infinity
    means: Array  # the rising mean stacks at which rates are tabulated
    rates: Array  # by level, spread or all-in rate, and mean stack
    records: Records


@inline
def variance_rate(run: Run) -> float:
    """The variance that small pots give a stack in a deal. This also updates the all-in rate."""
    now, means = run.now, run.means
    if math.isnan(now.variance):
        mean, i = min(max(now.chips / now.left, means[0]), means[-1]), 0
        while means[i + 1] < mean:
            i += 1
        part, rates = (mean - means[i]) / (means[i + 1] - means[i]), run.rates
        spread = (1 - part) * rates[now.level, 0, i] + part * rates[now.level, 0, i + 1]
        all_ins = (1 - part) * rates[now.level, 1, i] + part * rates[now.level, 1, i + 1]
        now.variance, now.all_in_rate = now.pace * spread**2 * (now.left > 1), now.pace * all_ins
    return float(now.variance)


@inline
def seat_player(run: Run, chips: float) -> None:
    """Give the next player a seat and these chips."""
    now = run.now
    run.stacks[now.left], run.players[now.left] = chips, now.entered
    now.chips += chips
    now.left += 1
    now.entered += 1
    now.variance = math.nan


@inline
def buys(run: Run, seat: int, chance: float, rng: Generator) -> bool:
    """Whether the player takes a rebuy or an add-on. A tagged one never does."""
    return rng.random() < chance and not (run.rules.tagged and seat == 0)


@inline
def next_event(run: Run, time: float, rng: Generator) -> float:
    """The time of the next entry or all-in. All-ins have no memory, so each call draws afresh."""
    now, entry = run.now, float(run.entries[run.now.entered])
    if now.left < 2 or not now.all_in_rate:
        return entry
    return min(entry, time + rng.standard_exponential() / float(now.all_in_rate * now.left / 2))


@inline
def take_events(run: Run, start: float, end: float, rng: Generator) -> None:
    """Play the entries and all-ins between two times."""
    time = next_event(run, start, rng)
    while time <= end:
        take_event(run, time, rng)
        time = next_event(run, time, rng)


@inline
def take_event(run: Run, time: float, rng: Generator) -> None:
    """Seat the entrant who is due at `time`, or if there is none play an all-in."""
    left, stacks = run.now.left, run.stacks
    if time == run.entries[run.now.entered]:
        seat_player(run, run.rules.buy_in)
        return
    winner, loser = int(rng.random() * left), int(rng.random() * (left - 1))
    loser += loser >= winner
    if run.rules.tagged and min(winner, loser) == 0:
        risk = min(stacks[winner], stacks[loser]) / stacks[0]
        if loser == 0 and rng.random() < risk:
            winner, loser = loser, winner
        run.now.weight /= 1 + risk if winner == 0 else 1 - risk
    covered = stacks[loser] <= stacks[winner] * (1 + _ROUNDING)
    stake = stacks[loser] if covered else stacks[winner]
    stacks[winner] += stake
    stacks[loser] -= stake
    if covered:
        _stays(run, loser, time, rng)


@inline
def settle(run: Run, start: float, span: float, rng: Generator) -> None:
    """Deal with the step's ruins. What a player won or lost once out goes to the rest, equally."""
    now, stacks = run.now, run.stacks
    again = True
    while again:
        again, unowned = False, 0.0
        for seat in range(now.left - 1, -1, -1):
            time, chips = run.ruins[seat], stacks[seat]
            if time == math.inf and chips <= 0:  # rare: sunk by what follows from another's ruin
                time = start + span * rng.random()
            if time < math.inf and now.left > 1:
                again, run.ruins[seat] = True, math.inf
                if not _stays(run, seat, time, rng):
                    unowned += chips
        for seat in range(now.left):
            stacks[seat] += unowned / now.left


@inline
def _stays(run: Run, seat: int, time: float, rng: Generator) -> bool:
    """Let a ruined player rebuy, or else give the seat to the player in the last one."""
    now = run.now
    now.variance = math.nan
    if now.rebuy_chance and buys(run, seat, now.rebuy_chance, rng):
        run.stacks[seat] += run.rules.buy_in
        now.chips += run.rules.buy_in
        now.rebuys += 1
        return True
    run.records.exits[now.run, run.players[seat]] = time
    now.left -= 1
    if run.rules.tagged:
        now.weight *= seat > 0
        to_come = run.stacks.size - now.entered
        run.records.in_top[now.run, now.left + to_come - 1] = now.weight
    run.stacks[seat], run.players[seat] = run.stacks[now.left], run.players[now.left]
    return False
