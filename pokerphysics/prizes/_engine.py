"""The compiled core of the play-out.

Small pots move the stacks by Gaussian steps that add up to zero. All-ins come at random times
between random pairs, and a fair coin moves the shorter stack. A player at zero is out, or rebuys.

Ruin within a step, and its time, are drawn from the stack's Brownian bridge. That is exact as long
as only one stack is in danger, so the second shortest stack sets the step. In a small field a step
also ends at each all-in, entry and ruin. In a crowd that would cost players² a run, although one
player hardly affects another. There a step takes several ruins, and the all-ins and entries come
half before it and half after, which is Strang's splitting.
"""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from pokerphysics._support.jit import inline, jit
from pokerphysics._support.types import Array

STEP = 0.5
"""The standard deviation of a step, as a share of the stack that sets it."""
CROWD = 32
"""From this many players on, a step may take several ruins."""

_EXPOSED = 1 / 6  # the share of a crowd that may be shorter than the stack that sets the step
_ALL_INS = 0.6  # times step², the most all-ins per player in a step; they then end 4% of a crowd
_SAFE = 20.0  # ruin within a step is not tried for if its chance is below exp(−20)
_ROUNDING = 1e-12  # in an all-in, stacks that differ by a smaller share than this are equal

LEVEL = np.dtype(
    [(name, float) for name in ("end", "spread", "all_in_rate", "rebuy_chance", "add_on_chance")]
)
_STATE = np.dtype(
    [(name, float) for name in ("time", "spread", "all_in_rate", "rebuy_chance", "chips")]
    + [(name, np.int64) for name in ("run", "left", "entered", "rebuys")]
)
_Record: TypeAlias = Any


class Rules(NamedTuple):
    """What holds at every level. `Schedule` and `play_out` explain the names."""

    follows_mean: bool
    buy_in: float
    add_on: float
    first_buys: bool
    survivors: int
    step: float
    crowd: int


class _Room(NamedTuple):
    """One run. Those still in fill the first `now.left` seats of the arrays by seat."""

    now: _Record
    rules: Rules
    stacks: Array  # by seat
    players: NDArray[np.int64]  # by seat
    moves: Array  # by seat: what small pots bring in this step
    ruins: Array  # by seat: the time of ruin in this step, or infinity
    entries: Array  # by player, and then infinity
    exits: Array  # by run and player
    history: Array  # by run, level and seat


@jit
def play(
    first: Array,
    entries: Array,
    levels: NDArray[np.void],
    rules: Rules,
    paces: Array,
    rng: Generator,
    exits: Array,
    final: Array,
    history: Array,
) -> NDArray[np.int64]:
    """Fill in the `exits`, `final` stacks and `history` of the runs, and return their rebuys."""
    runs, seats = exits.shape
    state, rebuys = np.empty(1, _STATE), np.empty(runs, np.int64)
    stacks, moves, ruins = np.empty(seats), np.empty(seats), np.empty(seats)
    players = np.empty(seats, np.int64)
    room = _Room(state[0], rules, stacks, players, moves, ruins, entries, exits, history)
    for run in range(runs):
        state[0].run = run
        _run(room, first, levels, paces[run], rng)
        for seat in range(state[0].left):
            final[run, players[seat]] = stacks[seat]
        rebuys[run] = state[0].rebuys
    return rebuys


@inline
def _run(room: _Room, first: Array, levels: NDArray[np.void], pace: float, rng: Generator) -> None:
    now = room.now
    now.time = now.chips = now.left = now.entered = now.rebuys = 0
    for chips in first:
        _seat(room, chips)
    for index, level in enumerate(levels):
        now.spread = level.spread * math.sqrt(pace)
        now.all_in_rate = level.all_in_rate * pace
        now.rebuy_chance = level.rebuy_chance
        while now.time < level.end:
            if now.left <= room.rules.survivors and room.entries[now.entered] == math.inf:
                return
            if now.left < room.rules.crowd:
                _step_to_next_event(room, level.end, rng)
            else:
                _step_crowd(room, level.end, rng)
        for seat in range(now.left if level.add_on_chance else 0):
            if _buys(room, seat, level.add_on_chance, rng):
                room.stacks[seat] += room.rules.add_on
                now.chips += room.rules.add_on
        for seat in range(now.left if now.run < len(room.history) else 0):
            room.history[now.run, index, seat] = room.stacks[seat]


@inline
def _buys(room: _Room, seat: int, chance: float, rng: Generator) -> bool:
    return rng.random() < chance and (room.rules.first_buys or room.players[seat] > 0)


@inline
def _step_to_next_event(room: _Room, end: float, rng: Generator) -> None:
    """One step of a small field."""
    now, stacks, moves = room.now, room.stacks, room.moves
    shortest = second = math.inf
    for seat in range(now.left):
        second = min(second, max(shortest, stacks[seat]))
        shortest = min(shortest, stacks[seat])
    event, rate = _next_event(room, now.time, rng), _variance_rate(room)
    wait = min(event, end) - now.time
    span = min((room.rules.step * second) ** 2 / rate, wait) if rate else wait
    ruined, part = _draw_moves(room, rate * span, rng) if rate else (-1, 1.0)

    if ruined >= 0:  # go back along everyone's bridge to the moment of the first ruin
        scatter = math.sqrt(part * (1 - part) * rate * span * now.left / (now.left - 1))
        for seat in range(now.left):
            moves[seat] = part * moves[seat] + scatter * rng.standard_normal()
        moves[ruined] = -stacks[ruined]
        excess = 0.0
        for seat in range(now.left):
            excess += moves[seat]
        for seat in range(now.left):
            stacks[seat] += moves[seat] - excess / (now.left - 1)
            room.ruins[seat] = math.inf
        stacks[ruined], room.ruins[ruined] = 0.0, now.time + part * span
        _settle(room, now.time, part * span, rng)
        now.time += part * span
        return
    for seat in range(now.left if rate else 0):
        stacks[seat] += moves[seat]
    now.time = now.time + span if span < wait else min(event, end)
    if span == wait and event <= end:
        _take_event(room, event, rng)


@inline
def _step_crowd(room: _Room, end: float, rng: Generator) -> None:
    """One step of a large field."""
    now, step = room.now, room.rules.step
    start = now.time
    reach = now.chips / now.left
    if now.rebuy_chance or room.entries[now.entered] < end:
        reach = min(reach, room.rules.buy_in)
    while _shorter_than(room, reach) > _EXPOSED * now.left:
        reach *= 0.8
    span = step**2 * min(reach**2 / _variance_rate(room), _ALL_INS / now.all_in_rate)
    # Stacks often start equal, and an all-in between those is unlike any later one: start slowly.
    span = min(span, span / 16 + start)
    now.time = min(start + span, end)
    span = min(span, end - start)

    _take_events(room, start, start + span / 2, rng)
    rate = _variance_rate(room)
    if rate:
        _draw_moves(room, rate * span, rng)
        for seat in range(now.left):
            room.stacks[seat] += room.moves[seat]
            room.ruins[seat] = start + span * room.ruins[seat]
        _settle(room, start, span, rng)
    _take_events(room, start + span / 2, now.time, rng)


@inline
def _shorter_than(room: _Room, chips: float) -> int:
    count = 0
    for seat in range(room.now.left):
        count += room.stacks[seat] < chips
    return count


@inline
def _variance_rate(room: _Room) -> float:
    """The variance that small pots give a stack in a unit of time."""
    now = room.now
    unit = now.chips / now.left if room.rules.follows_mean else 1.0
    return float((now.spread * unit) ** 2) if now.left > 1 else 0.0


@inline
def _draw_moves(room: _Room, variance: float, rng: Generator) -> tuple[int, float]:
    """Draw `moves`, and `ruins` as parts of the step. Return the first's seat (or −1) and part."""
    left, moves = room.now.left, room.moves
    mean = 0.0
    for seat in range(left):
        moves[seat] = rng.standard_normal()
        mean += moves[seat]
    mean /= left
    scale = math.sqrt(variance * left / (left - 1))  # taking the mean off takes variance too
    ruined, earliest = -1, math.inf
    for seat in range(left):
        moves[seat] = scale * (moves[seat] - mean)
        before = room.stacks[seat]
        after = before + moves[seat]
        room.ruins[seat] = math.inf
        product = 2 * before * after  # the bridge touches zero with chance exp(−product / variance)
        if product < _SAFE * variance and product < rng.standard_exponential() * variance:
            room.ruins[seat] = _first_passage(before, abs(after), variance, rng)
            if room.ruins[seat] < earliest:
                ruined, earliest = seat, room.ruins[seat]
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
def _settle(room: _Room, start: float, span: float, rng: Generator) -> None:
    """Deal with the step's ruins. What a player won or lost once out goes to the rest, equally."""
    now, stacks = room.now, room.stacks
    again = True
    while again:
        again, unowned = False, 0.0
        for seat in range(now.left - 1, -1, -1):
            time, chips = room.ruins[seat], stacks[seat]
            if time == math.inf and chips <= 0:  # rare: sunk by what follows from another's ruin
                time = start + span * rng.random()
            if time < math.inf and now.left > 1:
                again, room.ruins[seat] = True, math.inf
                if not _stays(room, seat, time, rng):
                    unowned += chips
        for seat in range(now.left):
            stacks[seat] += unowned / now.left


@inline
def _stays(room: _Room, seat: int, time: float, rng: Generator) -> bool:
    """Let a ruined player rebuy, or else give the seat to the player in the last one."""
    now = room.now
    if now.rebuy_chance and _buys(room, seat, now.rebuy_chance, rng):
        room.stacks[seat] += room.rules.buy_in
        now.chips += room.rules.buy_in
        now.rebuys += 1
        return True
    room.exits[now.run, room.players[seat]] = time
    now.left -= 1
    room.stacks[seat], room.players[seat] = room.stacks[now.left], room.players[now.left]
    return False


@inline
def _next_event(room: _Room, time: float, rng: Generator) -> float:
    """The time of the next entry or all-in. All-ins have no memory, so each call draws afresh."""
    now, entry = room.now, float(room.entries[room.now.entered])
    if now.left < 2 or not now.all_in_rate:
        return entry
    return min(entry, time + rng.standard_exponential() / float(now.all_in_rate * now.left / 2))


@inline
def _take_events(room: _Room, start: float, end: float, rng: Generator) -> None:
    time = _next_event(room, start, rng)
    while time <= end:
        _take_event(room, time, rng)
        time = _next_event(room, time, rng)


@inline
def _take_event(room: _Room, time: float, rng: Generator) -> None:
    """Seat the entrant who is due at `time`, or if there is none play an all-in."""
    left, stacks = room.now.left, room.stacks
    if time == room.entries[room.now.entered]:
        _seat(room, room.rules.buy_in)
        return
    winner, loser = int(rng.random() * left), int(rng.random() * (left - 1))
    loser += loser >= winner
    covered = stacks[loser] <= stacks[winner] * (1 + _ROUNDING)
    stake = stacks[loser] if covered else stacks[winner]
    stacks[winner] += stake
    stacks[loser] -= stake
    if covered:
        _stays(room, loser, time, rng)


@inline
def _seat(room: _Room, chips: float) -> None:
    now = room.now
    room.stacks[now.left], room.players[now.left] = chips, now.entered
    now.chips += chips
    now.left += 1
    now.entered += 1
