"""The compiled steps of the play-out.

Small pots move the stacks by Gaussian steps that add up to zero. All-ins come at random times
between random pairs, and a fair coin moves the shorter stack. A player at zero is out, or rebuys.

Ruin within a step, and its time, are drawn from the stack's Brownian bridge. That is exact as long
as only one stack is in danger, so the second shortest stack sets the step. In a small field a step
also ends at each all-in, entry and ruin. In a large one that would cost players² a run, although
one player hardly affects another. There a step takes several ruins, and the all-ins and entries
come half before it and half after, which is Strang's splitting.

One player rarely reaches the places that pay most, so a tagged player is followed by importance
sampling. Each outcome is made likelier in proportion to the stack x with which it leaves them
(Doob's h-transform): small pots get a drift of variance / x, and an all-in for m chips is won with
the chance (1 + m / x) / 2. The run's weight, the ratio of the fair chance to this one, undoes that.
"""

import math

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from pokerphysics._support.jit import inline, jit
from pokerphysics._support.types import Array
from pokerphysics.prizes._play_out.state import (
    NOW,
    Records,
    Rules,
    Run,
    buys,
    next_event,
    seat_player,
    settle,
    take_event,
    take_events,
    variance_rate,
)

STEP = 0.5
"""The standard deviation of a step, as a share of the stack that sets it."""
LARGE_FIELD = 32
"""From this many players on, a step may take several ruins."""

_EXPOSED = 1 / 6  # the share of a large field that may be shorter than the stack that sets the step
_ALL_INS = 0.6  # times step², the most all-ins per player in a step; they then end 4% of the field
_SAFE = 20.0  # ruin within a step is not tried for if its chance is below exp(−20)
_TAGGED = 0.5  # this share of a tagged stack sets the step, so that its drift changes little in one


@jit
def play(
    first: Array,
    entries: Array,
    levels: NDArray[np.void],
    means: Array,
    rates: Array,
    rules: Rules,
    paces: Array,
    rng: Generator,
    records: Records,
) -> NDArray[np.int64]:
    """Fill in the `records` of the runs, and return their rebuys."""
    runs, seats = records.exits.shape
    state, rebuys = np.empty(1, NOW), np.empty(runs, np.int64)
    stacks, moves, ruins = np.empty(seats), np.empty(seats), np.empty(seats)
    players = np.empty(seats, np.int64)
    run = Run(state[0], rules, stacks, players, moves, ruins, entries, means, rates, records)
    for index in range(runs):
        state[0].run, state[0].pace = index, paces[index]
        _play_one(run, first, levels, rng)
        for seat in range(state[0].left):
            records.stacks[index, players[seat]] = stacks[seat]
        rebuys[index] = state[0].rebuys
    return rebuys


@inline
def _play_one(run: Run, first: Array, levels: NDArray[np.void], rng: Generator) -> None:
    now, history = run.now, run.records.history
    now.time = now.chips = now.left = now.entered = now.rebuys = 0
    now.weight = 1.0
    for chips in first:
        seat_player(run, chips)
    for index, level in enumerate(levels):
        now.level, now.variance, now.rebuy_chance = index, math.nan, level.rebuy_chance
        while now.time < level.end:
            is_over = now.left <= run.rules.survivors and run.entries[now.entered] == math.inf
            if is_over or not now.weight:
                return
            if now.left < run.rules.large_field:
                _step_to_next_event(run, level.end, rng)
            else:
                _step_large_field(run, level.end, rng)
        for seat in range(now.left if level.add_on_chance else 0):
            if buys(run, seat, level.add_on_chance, rng):
                run.stacks[seat] += run.rules.add_on
                now.chips += run.rules.add_on
        for seat in range(now.left if now.run < len(history) else 0):
            history[now.run, index, seat] = run.stacks[seat]


@inline
def _step_to_next_event(run: Run, end: float, rng: Generator) -> None:
    """One step of a small field."""
    now, stacks, moves = run.now, run.stacks, run.moves
    shortest = second = math.inf
    for seat in range(now.left):
        second = min(second, max(shortest, stacks[seat]))
        shortest = min(shortest, stacks[seat])
    rate, event = variance_rate(run), next_event(run, now.time, rng)
    wait = min(event, end) - now.time
    span = min((run.rules.step * _for_tagged(run, second)) ** 2 / rate, wait) if rate else wait
    tilt = _tilt(run, rate * span)
    ruined, part = _draw_moves(run, rate * span, tilt, rng) if rate else (-1, 1.0)

    if ruined >= 0:  # go back along everyone's bridge to the moment of the first ruin
        scatter = math.sqrt(part * (1 - part) * rate * span * now.left / (now.left - 1))
        for seat in range(now.left):
            moves[seat] = part * moves[seat] + scatter * rng.standard_normal()
        moves[ruined] = -stacks[ruined]
        excess = 0.0
        for seat in range(now.left):
            excess += moves[seat]
        _reweigh(run, tilt, moves[0] - excess / (now.left - 1) * (ruined > 0), rate, part * span)
        for seat in range(now.left):
            stacks[seat] += moves[seat] - excess / (now.left - 1)
            run.ruins[seat] = math.inf
        stacks[ruined], run.ruins[ruined] = 0.0, now.time + part * span
        settle(run, now.time, part * span, rng)
        now.time += part * span
        return
    _reweigh(run, tilt, moves[0] if rate else 0.0, rate, span)
    for seat in range(now.left if rate else 0):
        stacks[seat] += moves[seat]
    now.time = now.time + span if span < wait else min(event, end)
    if span == wait and event <= end:
        take_event(run, event, rng)


@inline
def _step_large_field(run: Run, end: float, rng: Generator) -> None:
    """One step of a large field."""
    now, step = run.now, run.rules.step
    start = now.time
    reach = now.chips / now.left
    if now.rebuy_chance or run.entries[now.entered] < end:
        reach = min(reach, run.rules.buy_in)
    while _shorter_than(run, reach) > _EXPOSED * now.left:
        reach *= 0.8
    rate = variance_rate(run)
    span = step**2 * min(_for_tagged(run, reach) ** 2 / rate, _ALL_INS / now.all_in_rate)
    # Stacks often start equal, and an all-in between those is unlike any later one: start slowly.
    span = min(span, span / 16 + start)
    now.time = min(start + span, end)
    span = min(span, end - start)

    take_events(run, start, start + span / 2, rng)
    rate = variance_rate(run)
    tilt = _tilt(run, rate * span)
    if not rate:
        _reweigh(run, tilt, 0.0, rate, span)
    else:
        _draw_moves(run, rate * span, tilt, rng)
        _reweigh(run, tilt, run.moves[0], rate, span)
        for seat in range(now.left):
            run.stacks[seat] += run.moves[seat]
            run.ruins[seat] = start + span * run.ruins[seat]
        settle(run, start, span, rng)
        variance_rate(run)  # for the all-in rate
    take_events(run, start + span / 2, now.time, rng)


@inline
def _shorter_than(run: Run, chips: float) -> int:
    count = 0
    for seat in range(run.now.left):
        count += run.stacks[seat] < chips
    return count


@inline
def _draw_moves(run: Run, variance: float, tilt: float, rng: Generator) -> tuple[int, float]:
    """Draw `moves`, and `ruins` as parts of the step. Return the first's seat (or −1) and part."""
    left, moves = run.now.left, run.moves
    mean = 0.0
    for seat in range(left):
        moves[seat] = rng.standard_normal()
        mean += moves[seat]
    mean /= left
    scale = math.sqrt(variance * left / (left - 1))  # taking the mean off takes variance too
    if tilt:  # the tagged player gains tilt × variance more, which the others pay equally
        moves[0] += tilt * scale
        mean += tilt * scale / left
    ruined, earliest = -1, math.inf
    for seat in range(left):
        moves[seat] = scale * (moves[seat] - mean)
        before = run.stacks[seat]
        after = before + moves[seat]
        run.ruins[seat] = math.inf
        product = 2 * before * after  # the bridge touches zero with chance exp(−product / variance)
        if product < _SAFE * variance and product < rng.standard_exponential() * variance:
            run.ruins[seat] = _first_passage(before, abs(after), variance, rng)
            if run.ruins[seat] < earliest:
                ruined, earliest = seat, run.ruins[seat]
    return ruined, earliest


@inline
def _first_passage(before: float, after: float, variance: float, rng: Generator) -> float:
    """The part φ of a step after which a bridge from `before` to ±`after` first touches zero.

    φ / (1 − φ) is inverse Gaussian. This is the method of Michael, Schucany and Haas, arranged so
    that nothing cancels when `before` is tiny.
    """
    w = rng.standard_normal() ** 2 * variance / (2 * before * after)
    root = 1 + w + math.sqrt(w * (w + 2))
    return before / (before + (after / root if rng.random() * (1 + root) < 1 else after * root))


@inline
def _for_tagged(run: Run, chips: float) -> float:
    """The stack that sets the step, lowered for a short tagged player."""
    return min(chips, float(_TAGGED * run.stacks[0])) if run.rules.tagged else chips


@inline
def _tilt(run: Run, variance: float) -> float:
    """The tagged player's drift over the step's variance: 1 / x, within half a deviation."""
    return 1 / max(float(run.stacks[0]), 2 * math.sqrt(variance)) if run.rules.tagged else 0.0


@inline
def _reweigh(run: Run, tilt: float, move: float, rate: float, span: float) -> None:
    """Undo the drift of a step that moved the tagged player so far, by Girsanov's theorem."""
    if run.rules.tagged:
        run.now.weight *= math.exp(tilt * (tilt * rate * span / 2 - move))
        run.records.lifetimes[run.now.run] += run.now.weight * span
