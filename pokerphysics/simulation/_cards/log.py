"""What is measured while a batch of tournaments is played, the same for both engines."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.jit import inline
from pokerphysics._support.types import Array
from pokerphysics.simulation._cards.memory import unshared
from pokerphysics.simulation._cards.room import Room, Table, seat_at
from pokerphysics.simulation._cards.rules import MAX_DEALS
from pokerphysics.simulation._cards.vectors import LANES, all_between

BINS_PER_MEAN = 20
BINS = 10 * BINS_PER_MEAN
DURATION, LEADERS, LEAD_CHANGES, PEAK_RATIO, FIRST_SNAPSHOT = range(5)
ALL_INS, PLAYER_DEALS, WATCHED, SQUARES, FIRST_GAIN = range(5)
PLAYERS_LEFT, LEADER_RATIO = range(2)
TIME, SECOND_MOMENT = range(2)


def _round_times() -> NDArray[np.int64]:
    """Every deal up to 100, then round numbers 1% to 2.5% apart, to just past the last deal."""
    decade = np.r_[100:200:2, 200:500:5, 500:1000:10]
    times = np.concatenate([np.arange(100), *(decade * 10**power for power in range(6))])
    return times[: np.searchsorted(times, MAX_DEALS) + 2]


TIMES = _round_times()


class Log(NamedTuple):
    """Measurements, each indexed by the run first. Stacks are in units of the mean stack."""

    runs: Array
    """The duration, the leader's statistics, and the leader's stack at each snapshot."""
    curves: Array
    """The players left and the leader's stack at each of TIMES."""
    snapshots: Array
    """The time and the mean square stack at each snapshot."""
    histograms: Array
    """At each snapshot, the share of the players in each bin of stacks, then beyond the last."""
    tallies: Array
    """At full tables: all-ins and player-deals; watched deals, squared gains, gains by turn."""
    stacks: Array
    """The stacks of each snapshot in turn, padded with zeros. Only the first runs have a row."""


def empty_log(runs: int, sampled_runs: int, targets: NDArray[np.int64]) -> Log:
    """A log for snapshots taken when at most `targets` players are left."""
    return Log(
        runs=unshared(runs, FIRST_SNAPSHOT + targets.size),
        curves=np.ones((runs, 2, TIMES.size)),  # a finished tournament has one player, who leads
        snapshots=np.zeros((runs, targets.size, 2)),
        histograms=np.zeros((runs, targets.size, BINS + 1)),
        tallies=unshared(runs, FIRST_GAIN + LANES),
        stacks=np.zeros((sampled_runs, targets.sum())),
    )


@inline
def find_leader(room: Room, eventful: int, leader: int, large: float) -> tuple[int, float]:
    """The chip leader and the leader's stack, given that other tables hold no `large` stack.

    The leader keeps the lead in a tie; among others the lowest number takes it.
    """
    best, most = -1, large
    for event in range(eventful):
        best, most = _best_at(room, room.eventful[event], leader, best, most)
    if best < 0:  # the leader lost an all-in
        most = 0.0
        for index in range(room.dealer.at_least[1]):
            best, most = _best_at(room, index, leader, best, most)
    return best, most


@inline
def _best_at(room: Room, index: int, leader: int, best: int, most: float) -> tuple[int, float]:
    table = room.tables[index]
    if all_between(table.stacks, -1.0, most):
        return best, most
    for seat in range(LANES):
        stack = table.stacks[seat]
        if stack >= most:
            player = room.players[table.number, seat]
            if stack > most or best < 0 or player == leader or (best != leader and player < best):
                best, most = player, stack
    return best, most


@inline
def start_watching(table: Table, full: int, blind: float, before: Array) -> bool:
    """Note the stacks at a table. False if it is not full or has a short stack."""
    for seat in range(LANES):
        before[seat] = table.stacks[seat]
    return bool(table.seated == full and all_between(table.stacks, blind, np.inf))


@inline
def tally_gains(table: Table, blind: float, before: Array, tallies: Array) -> None:
    """Add up the chips that moved at the watched table, in blinds, for σ²."""
    squares, per_chip = 0.0, 1 / blind
    for turn in range(table.seated):
        seat = seat_at(table, turn - 1 if turn else table.seated - 1)  # the blind has moved on
        gain = (table.stacks[seat] - before[seat]) * per_chip
        tallies[FIRST_GAIN + turn] += gain
        squares += gain * gain
    tallies[SQUARES] += squares
    tallies[WATCHED] += 1


@inline
def tally_all_ins(room: Room, eventful: int, full: int, tallies: Array) -> None:
    """Count the players at full tables, and those of them in a called all-in."""
    tallies[PLAYER_DEALS] += full * room.dealer.at_least[full]
    for event in range(eventful):
        table = room.tables[room.eventful[event]]
        tallies[ALL_INS] += table.all_ins * (table.seated == full)


@inline
def record_leader(log: Log, run: int, time: int, point: int, left: int, ratio: float) -> int:
    """Follow the leader's peak and the curves, and return the next point of the curves."""
    log.runs[run, PEAK_RATIO] = max(log.runs[run, PEAK_RATIO], ratio)
    if time < TIMES[point]:
        return point
    log.curves[run, PLAYERS_LEFT, point], log.curves[run, LEADER_RATIO, point] = left, ratio
    return point + 1


@inline
def take_snapshot(
    room: Room, log: Log, run: int, targets: NDArray[np.int64], index: int, time: int, mean: float
) -> None:
    """Record the distribution of stacks. A bin includes its upper edge."""
    histogram, start = log.histograms[run, index], 0
    for earlier in range(index):
        start += targets[earlier]
    left, squares, most = 0, 0.0, 0.0
    for place in range(room.dealer.at_least[1]):
        table = room.tables[place]
        for seat in range(table.seated):
            x = table.stacks[seat] / mean
            histogram[math.ceil(min(x * BINS_PER_MEAN, BINS + 1.0)) - 1] += 1
            if run < len(log.stacks):
                log.stacks[run, start + left] = x
            left, squares, most = left + 1, squares + x * x, max(most, x)
    for column in range(BINS + 1):
        histogram[column] /= left
    log.snapshots[run, index, TIME], log.snapshots[run, index, SECOND_MOMENT] = time, squares / left
    log.runs[run, FIRST_SNAPSHOT + index] = most
