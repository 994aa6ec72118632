"""What is measured while a batch of tournaments is played, the same for both engines."""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.jit import inline
from pokerphysics._support.types import Array
from pokerphysics.simulation._cards import vectors as v
from pokerphysics.simulation._cards.memory import record, unshared
from pokerphysics.simulation._cards.random import RNG, Rng
from pokerphysics.simulation._cards.room import Dealer, Tables
from pokerphysics.simulation._cards.rules import MAX_DEALS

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

Run: TypeAlias = Any
_RUN = record(
    stream=RNG,
    summary=(np.float64, FIRST_SNAPSHOT),
    tallies=(np.float64, SQUARES),  # at full tables
    gains=(np.float64, (v.LANES, v.LANES)),  # in the watched deals, by the blinder's seat and seat
    squares=(np.float64, v.LANES),  # of those gains, by seat
    curves=(np.float64, (2, TIMES.size)),  # the players left and the leader's stack
    points=np.uint64,  # of the curves, so far
    leader=np.int64,
    leaders_table=np.uint64,  # where the leader was last seen
    leaders_seat=np.uint64,
)
Shot: TypeAlias = Any
_SHOT = record(
    target=np.int64,  # it is taken when at most so many players are left
    start=np.int64,  # where its stacks go in a row of `Log.stacks`
    summary=(np.float64, 2),
    leader=np.float64,
    counts=(
        np.float64,
        BINS + 1,
    ),  # by bin, which includes its upper edge; then beyond
)


class Log(NamedTuple):
    """Measurements, each indexed by the run first. Stacks are in units of the mean stack."""

    runs: NDArray[Run]
    shots: NDArray[Shot]
    stacks: Array
    """The stacks of each snapshot in turn, padded with zeros. Only the first runs have a row."""
    last_led: NDArray[np.int32]
    """By player: the last run in which that player led, counted from 1."""


def empty_log(
    streams: NDArray[Rng], sampled_runs: int, players: int, targets: NDArray[np.int64]
) -> Log:
    """A log for one run of each stream, with snapshots when at most `targets` players are left."""
    runs, shots = unshared(streams.size, dtype=_RUN), np.zeros((streams.size, targets.size), _SHOT)
    runs["stream"], runs["leader"] = streams, -1
    runs["curves"] = 1  # a finished tournament has one player, who leads
    shots["target"], shots["start"] = targets, targets.cumsum() - targets
    return Log(runs, shots, np.zeros((sampled_runs, targets.sum())), np.zeros(players, np.int32))


def tallies(log: Log, full: int) -> Array:
    """For each run: all-ins and player-deals; watched deals, squared gains, and gains by turn."""
    seats = np.arange(full)
    result = np.zeros((log.runs.size, FIRST_GAIN + v.LANES))
    result[:, :SQUARES] = log.runs["tallies"]
    result[:, SQUARES] = log.runs["squares"][:, :full].sum(axis=1)
    by_turn = log.runs["gains"][:, seats[:, None], (seats[:, None] + seats) % full]
    result[:, FIRST_GAIN : FIRST_GAIN + full] = by_turn.sum(axis=1)
    return result


@inline
def follow_course(run: Run, time: int, left: int, ratio: float) -> None:
    """Follow the peak of the leader's stack, `ratio`, and record the curves at each of TIMES."""
    run.summary[PEAK_RATIO] = max(run.summary[PEAK_RATIO], ratio)
    if time == TIMES[run.points]:
        run.curves[PLAYERS_LEFT, run.points], run.curves[LEADER_RATIO, run.points] = left, ratio
        run.points += np.uint64(1)


@inline
def follow_leader(
    tables: Tables, dealer: Dealer, run: Run, most: float, last_led: NDArray[np.int32], mark: int
) -> None:
    """Count a change of the leader, whose stack is `most`. This run has that `mark` in `last_led`.

    The leader keeps the lead in a tie; among others the lowest number takes it.
    """
    leader, table = run.leader, tables[run.leaders_table]
    if table.stacks[run.leaders_seat] == most and table.players[run.leaders_seat] == leader:
        return
    best = -1
    for index in range(dealer.at_least[1]):
        seats = v.seats_at_least(v.load(tables[index].stacks), most)
        while seats:
            seat = v.last_of(seats)
            seats -= 1 << seat
            player = tables[index].players[seat]
            if best < 0 or player == leader or (best != leader and player < best):
                best, run.leaders_table, run.leaders_seat = player, index, seat
    run.summary[LEAD_CHANGES] += best != leader and leader >= 0
    run.summary[LEADERS] += last_led[best] != mark
    run.leader, last_led[best] = best, mark


@inline
def tally_gains(run: Run, blinder: int, gains: v.Row) -> None:
    """Add up the gains of a deal at the watched table, in blinds, for σ²."""
    v.store(run.gains[blinder], v.load(run.gains[blinder]) + gains)
    v.store(run.squares, v.load(run.squares) + gains * gains)
    run.tallies[WATCHED] += 1


@inline
def take_snapshot(
    tables: Tables, dealer: Dealer, shot: Shot, time: int, mean: float, stacks: Array, row: int
) -> None:
    """Record the distribution of stacks, and keep them in that `row` of `stacks` if it has one."""
    left, squares = 0, 0.0
    for index in range(dealer.at_least[1]):
        table = tables[index]
        for seat in range(table.seated):
            x = table.stacks[seat] / mean
            shot.counts[math.ceil(min(x * BINS_PER_MEAN, BINS + 1.0)) - 1] += 1
            if row < len(stacks):
                stacks[row, shot.start + left] = x
            left, squares, shot.leader = left + 1, squares + x * x, max(shot.leader, x)
    shot.summary[TIME], shot.summary[SECOND_MOMENT] = time, squares / left
