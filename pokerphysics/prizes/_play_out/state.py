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
RATES = np.dtype([(name, float) for name in ("stack", "spread", "all_in_rate")])
"""At a mean stack: a stack's standard deviation and its all-ins, in one deal."""
SEAT = np.dtype([("move", float), ("ruin", float), ("player", np.int64)])
"""What small pots bring in this step; the time of ruin in it, or infinity; and who sits here."""
NOW = np.dtype(
    [(name, float) for name in ("buy_in", "add_on", "step")]
    + [(name, np.int64) for name in ("tagged", "survivors", "large_field")]
    + [(name, float) for name in ("time", "pace", "chips", "rebuy_chance", "weight", "lifetime")]
    + [(name, float) for name in ("variance", "all_in_rate")]  # a NaN variance marks both stale
    + [(name, np.int64) for name in ("left", "entered", "rebuys")]
)
"""The numbers of a run. The first six stay as they are, and `PlayOut.runs` explains them."""
Now: TypeAlias = Any
Records: TypeAlias = NDArray[Any]


class Run(NamedTuple):
    """Those still in fill the first `now.left` seats. A tagged player has seat 0 until out.

    Every array here lengthens the compilation of each step that takes a run.
    """

    now: Now
    stacks: Array  # by seat
    seats: Records
    entries: Array  # by player, and then infinity
    exits: Array  # by player
    in_top: Array  # by place


@inline
def variance_rate(now: Now, rates: Records) -> float:
    """The variance that small pots give a stack in a deal. This also updates the all-in rate."""
    if math.isnan(now.variance):
        mean, i = min(max(now.chips / now.left, rates[0].stack), rates[-1].stack), 1
        while rates[i].stack < mean:
            i += 1
        low, high = rates[i - 1], rates[i]
        part = (mean - low.stack) / (high.stack - low.stack)
        spread = (1 - part) * low.spread + part * high.spread
        all_ins = (1 - part) * low.all_in_rate + part * high.all_in_rate
        now.variance, now.all_in_rate = now.pace * spread**2 * (now.left > 1), now.pace * all_ins
    return float(now.variance)


@inline
def seat_player(run: Run, chips: float) -> None:
    """Give the next player a seat and these chips."""
    now = run.now
    run.stacks[now.left], run.seats[now.left].player = chips, now.entered
    now.chips += chips
    now.left += 1
    now.entered += 1
    now.variance = math.nan


@inline
def buys(now: Now, seat: int, chance: float, rng: Generator) -> bool:
    """Whether the player takes a rebuy or an add-on. A tagged one never does."""
    return rng.random() < chance and not (now.tagged and seat == 0)


@inline
def next_event(now: Now, entries: Array, time: float, rng: Generator) -> float:
    """The time of the next entry or all-in. All-ins have no memory, so each call draws afresh."""
    entry = float(entries[now.entered])
    if now.left < 2 or not now.all_in_rate:
        return entry
    return min(entry, time + rng.standard_exponential() / float(now.all_in_rate * now.left / 2))


@inline
def take_events(run: Run, start: float, end: float, rng: Generator) -> None:
    """Play the entries and all-ins between two times."""
    time = start
    while True:
        time = next_event(run.now, run.entries, time, rng)
        if time > end:
            return
        take_event(run, time, rng)


@inline
def take_event(run: Run, time: float, rng: Generator) -> None:
    """Seat the entrant who is due at `time`, or if there is none play an all-in."""
    now, left, stacks = run.now, run.now.left, run.stacks
    if time == run.entries[now.entered]:
        seat_player(run, now.buy_in)
        return
    winner, loser = math.trunc(rng.random() * left), math.trunc(rng.random() * (left - 1))
    loser += loser >= winner
    if now.tagged and (winner == 0 or loser == 0):
        risk = min(stacks[winner], stacks[loser]) / stacks[0]
        if loser == 0 and rng.random() < risk:
            winner, loser = loser, winner
        now.weight /= 1 + risk if winner == 0 else 1 - risk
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
            time, chips = run.seats[seat].ruin, stacks[seat]
            if time == math.inf and chips <= 0:  # rare: sunk by what follows from another's ruin
                time = start + span * rng.random()
            if time < math.inf and now.left > 1:
                again, run.seats[seat].ruin = True, math.inf
                if not _stays(run, seat, time, rng):
                    unowned += chips
        for seat in range(now.left):
            stacks[seat] += unowned / now.left


@inline
def _stays(run: Run, seat: int, time: float, rng: Generator) -> bool:
    """Let a ruined player rebuy, or else give the seat to the player in the last one."""
    now = run.now
    now.variance = math.nan
    if now.rebuy_chance and buys(now, seat, now.rebuy_chance, rng):
        run.stacks[seat] += now.buy_in
        now.chips += now.buy_in
        now.rebuys += 1
        return True
    run.exits[run.seats[seat].player] = time
    now.left -= 1
    if now.tagged:
        now.weight *= seat > 0
        to_come = run.stacks.size - now.entered
        run.in_top[now.left + to_come - 1] = now.weight
    run.stacks[seat], run.seats[seat].player = run.stacks[now.left], run.seats[now.left].player
    return False
