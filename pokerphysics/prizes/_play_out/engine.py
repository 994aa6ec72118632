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

from numpy.random import Generator

from pokerphysics._support.jit import inline, outer
from pokerphysics._support.types import Array
from pokerphysics.prizes._play_out.runs import Runs
from pokerphysics.prizes._play_out.state import (
    Now,
    Records,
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


@outer
def play(
    now: Now,
    stacks: Array,
    seats: Records,
    first: Array,
    entries: Array,
    levels: Records,
    rates: Records,
    paces: Array,
    rng: Generator,
    results: Runs,
) -> None:
    """Play a run from the `first` stacks at each pace. `rates` has a row for each level."""
    for number in range(paces.size):
        run = Run(now, stacks, seats, entries, results.exits[number], results.in_top[number])
        now.time = now.chips = now.lifetime = now.left = now.entered = now.rebuys = 0
        now.pace, now.weight = paces[number], 1.0
        for chips in first:
            seat_player(run, chips)
        for index in range(levels.size):
            level = levels[index]
            now.variance, now.rebuy_chance = math.nan, level.rebuy_chance
            while now.time < level.end and now.weight:
                if now.left <= now.survivors and entries[now.entered] == math.inf:
                    break
                if now.left < now.large_field:
                    _step_to_next_event(run, rates[index], level.end, rng)
                else:
                    _step_large_field(run, rates[index], level.end, rng)
            if now.time < level.end:
                break
            for seat in range(now.left):
                if level.add_on_chance and buys(now, seat, level.add_on_chance, rng):
                    stacks[seat] += now.add_on
                    now.chips += now.add_on
                if number < len(results.history):
                    results.history[number, index, seat] = stacks[seat]
        for seat in range(now.left):
            results.stacks[number, seats[seat].player] = stacks[seat]
        results.rebuys[number], results.lifetimes[number] = now.rebuys, now.lifetime


@inline
def _step_to_next_event(run: Run, rates: Records, end: float, rng: Generator) -> None:
    """One step of a small field."""
    now, stacks, seats = run.now, run.stacks, run.seats
    shortest = second = math.inf
    for seat in range(now.left):
        second = min(second, max(shortest, stacks[seat]))
        shortest = min(shortest, stacks[seat])
    rate, event = variance_rate(now, rates), next_event(now, run.entries, now.time, rng)
    wait = min(event, end) - now.time
    span = min((now.step * _for_tagged(now, stacks[0], second)) ** 2 / rate, wait) if rate else wait
    tilt = _tilt(now, stacks[0], rate * span)
    ruined, part = _draw_moves(run, rate * span, tilt, rng) if rate else (-1, 1.0)

    excess = 0.0
    if ruined >= 0:  # go back along everyone's bridge to the moment of the first ruin
        scatter = math.sqrt(part * (1 - part) * rate * span * now.left / (now.left - 1))
        for seat in range(now.left):
            move = part * seats[seat].move + scatter * rng.standard_normal()
            seats[seat].move = -stacks[seat] if seat == ruined else move
            seats[seat].ruin = math.inf
            excess += seats[seat].move
        excess, span = excess / (now.left - 1), part * span
    _reweigh(now, tilt, seats[0].move - excess * (ruined > 0) if rate else 0.0, rate, span)
    for seat in range(now.left if rate else 0):
        stacks[seat] += seats[seat].move - excess
    if ruined >= 0:
        stacks[ruined], seats[ruined].ruin = 0.0, now.time + span
        settle(run, now.time, span, rng)
        now.time += span
        return
    now.time = now.time + span if span < wait else min(event, end)
    if span == wait and event <= end:
        take_event(run, event, rng)


@inline
def _step_large_field(run: Run, rates: Records, end: float, rng: Generator) -> None:
    """One step of a large field."""
    now, stacks, seats = run.now, run.stacks, run.seats
    start = now.time
    reach = now.chips / now.left
    if now.rebuy_chance or run.entries[now.entered] < end:
        reach = min(reach, now.buy_in)
    while True:
        shorter = 0
        for seat in range(now.left):
            shorter += stacks[seat] < reach
        if shorter <= _EXPOSED * now.left:
            break
        reach *= 0.8
    rate = variance_rate(now, rates)
    span = now.step**2 * min(
        _for_tagged(now, stacks[0], reach) ** 2 / rate, _ALL_INS / now.all_in_rate
    )
    # Stacks often start equal, and an all-in between those is unlike any later one: start slowly.
    span = min(span, span / 16 + start)
    now.time = min(start + span, end)
    span = min(span, end - start)

    take_events(run, start, start + span / 2, rng)
    rate = variance_rate(now, rates)
    tilt = _tilt(now, stacks[0], rate * span)
    if not rate:
        _reweigh(now, tilt, 0.0, rate, span)
    else:
        _draw_moves(run, rate * span, tilt, rng)
        _reweigh(now, tilt, seats[0].move, rate, span)
        for seat in range(now.left):
            stacks[seat] += seats[seat].move
            seats[seat].ruin = start + span * seats[seat].ruin
        settle(run, start, span, rng)
        variance_rate(now, rates)  # for the all-in rate
    take_events(run, start + span / 2, now.time, rng)


@inline
def _draw_moves(run: Run, variance: float, tilt: float, rng: Generator) -> tuple[int, float]:
    """Draw the moves, and ruins as parts of the step. Return the first's seat (or −1) and part."""
    left, stacks, seats = run.now.left, run.stacks, run.seats
    mean = 0.0
    for seat in range(left):
        seats[seat].move = rng.standard_normal()
        mean += seats[seat].move
    mean /= left
    scale = math.sqrt(variance * left / (left - 1))  # taking the mean off takes variance too
    if tilt:  # the tagged player gains tilt × variance more, which the others pay equally
        seats[0].move += tilt * scale
        mean += tilt * scale / left
    ruined, earliest = -1, math.inf
    for seat in range(left):
        seats[seat].move = scale * (seats[seat].move - mean)
        before = stacks[seat]
        after = before + seats[seat].move
        seats[seat].ruin = math.inf
        product = 2 * before * after  # the bridge touches zero with chance exp(−product / variance)
        if product < _SAFE * variance and product < rng.standard_exponential() * variance:
            seats[seat].ruin = _first_passage(before, abs(after), variance, rng)
            if seats[seat].ruin < earliest:
                ruined, earliest = seat, seats[seat].ruin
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
def _for_tagged(now: Now, tagged_stack: float, chips: float) -> float:
    """The stack that sets the step, lowered for a short tagged player."""
    return min(chips, _TAGGED * tagged_stack) if now.tagged else chips


@inline
def _tilt(now: Now, tagged_stack: float, variance: float) -> float:
    """The tagged player's drift over the step's variance: 1 / x, within half a deviation."""
    return 1 / max(tagged_stack, 2 * math.sqrt(variance)) if now.tagged else 0.0


@inline
def _reweigh(now: Now, tilt: float, move: float, rate: float, span: float) -> None:
    """Undo the drift of a step that moved the tagged player so far, by Girsanov's theorem."""
    if now.tagged:
        now.weight *= math.exp(tilt * (tilt * rate * span / 2 - move))
        now.lifetime += now.weight * span
