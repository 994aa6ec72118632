"""A small field, or the last players of a large one, played out many times over."""

import math
from collections.abc import Callable

import numpy as np
from scipy.special import ndtr, ndtri

from pokerphysics._support.types import Array
from pokerphysics.events._forecast.event import ROUNDING, Event
from pokerphysics.events._forecast.large_field import (
    SHORT,
    LargeField,
    log_deviation,
    spread_so_far,
)

WORK = 80_000
"""Players × runs in a forecast. It gives the finish to about a twentieth of a level."""

_LEAST_PLAYERS = 20  # a smaller field gets no more runs than this one
_LEAST_RUNS = 20
_RECORDED = 0.2  # the share of the runs whose stacks are kept
_WIDEST = 2.6  # standard deviations: the most by which one event differs from the usual
_ELASTICITY = 0.5  # −∂ ln N / ∂ ln pace, late on, when small pots put the players out


def scores(runs: int) -> Array:
    """Evenly spaced quantiles of the standard normal law, one for each run."""
    return np.asarray(np.clip(ndtri((np.arange(runs) + 0.5) / runs), -_WIDEST, _WIDEST))


def paces(event: Event, slowness: Array) -> Array:
    """The factors on the pace that give the profile's spread, for standard normal `slowness`."""
    return np.asarray(np.exp(-slowness * event.profile.spread / _ELASTICITY))


class Endgame:
    """The runs from the minute `start`: that of the event, or the handover of a large field.

    After a large field the runs begin with as many players as its interval allows, and those that
    begin with more tend to be slower. A `score` names the quantile of the runs that a normal law
    has so many standard deviations above its mean.
    """

    def __init__(self, event: Event, large: LargeField | None, work: int) -> None:
        self.start = event.start if large is None else large.handover
        play_out = event.play_out(self.start)
        self._entries, self._stops = event.entry_times(self.start), play_out.ends / event.pace
        rng = np.random.Generator(np.random.SFC64(1))
        stacks: Callable[[int], Array]
        if large is None:
            left, deviation, correlation = float(event.present.size), 0.0, 0.0
            stacks = lambda _: np.sort(event.present)  # noqa: E731
        else:
            now = np.asarray(self.start)
            field = large.players_left(now), event.survivors_at_most(now), event.profile.spread
            left, deviation = float(field[0]), float(log_deviation(*field))
            correlation = float(spread_so_far(*field)) / (deviation or 1.0)
            stacks = large.last_stacks()
        runs = max(work // max(round(left) + self._entries.size, _LEAST_PLAYERS), _LEAST_RUNS)
        z, most = scores(runs), round(float(event.survivors_at_most(self.start)))
        counts = np.clip(left * np.exp(deviation * z), 1, most).round().astype(int)
        speeds = paces(event, correlation * z + math.sqrt(1 - correlation**2) * rng.permutation(z))

        self._seated, seats = int(counts[-1]), int(counts[-1]) + self._entries.size
        exits, histories = np.full((runs, seats), -np.inf), []
        for count in np.unique(counts).tolist():
            rows = np.flatnonzero(counts == count)
            kept = math.ceil(_RECORDED * rows.size)
            played = play_out.runs(stacks(count), rows.size, rng, paces=speeds[rows], recorded=kept)
            exits[rows, self._seated - count :] = played.exits / event.pace
            histories.append(played.history)
        self._exits = np.sort(np.sort(exits, axis=1)[:, :-1].T, axis=1)
        """Row j holds, in order, the times at which the runs lose their (j + 1)-th player."""
        self._ratios = _stack_ratios(histories)

    def players_left(self, minutes: Array, score: float) -> Array:
        """A quantile of the count, taking each whole count to be spread evenly over ±½.

        From its finish on, a lower quantile is 1. The others fall from 1½ to 1 with the chance that
        play goes on, so the median is then close to the expected count.
        """
        share, times = float(ndtr(score)), np.ravel(minutes)
        runs = self._exits.shape[1]
        reached = [np.searchsorted(row, times, "right") / runs for row in self._exits]
        at_least = np.array([np.ones(times.size), *reached, np.zeros(times.size)])  # so many out
        out, each = (at_least >= share).sum(axis=0) - 1, np.arange(times.size)
        above, below = at_least[out, each], at_least[out + 1, each]
        lost = np.clip(
            out - 0.5 + (above - share) / (above - below),
            (at_least == 1).sum(axis=0) - 1,
            (at_least > 0).sum(axis=0) - 1,
        )
        entered = self._seated + np.searchsorted(self._entries, times, "right")
        last = 1 + (1 - above) / (2 - 2 * share) if score >= 0 else 1.0
        return np.where(entered - out == 1, last, entered - lost).reshape(np.shape(minutes))

    def time_at(self, players: int, score: float) -> float | None:
        """The minute from which that quantile is `players` or less; None if it always was."""
        run = math.ceil(ndtr(score) * self._exits.shape[1]) - 1
        since = np.append(self.start, self._entries)
        must_go = self._seated + np.arange(since.size) - min(players, self._exits.shape[0] + 1)
        times = self._exits[must_go[must_go > 0] - 1, run]
        times = times[times > since[must_go > 0]]
        return float(times[-1]) if times.size else None

    def stack_ratios(self, ends: Array) -> Array:
        """The short, median and largest stacks over the mean at the ends of levels, (3, ends)."""
        return self._ratios[np.searchsorted(self._stops, ends - ROUNDING)].T


def _stack_ratios(histories: list[Array]) -> Array:
    """By level, the three stacks over the mean of their own run, among the runs that go on."""
    seats = max(part.shape[2] for part in histories)
    stacks = np.zeros((sum(map(len, histories)), histories[0].shape[1], seats))
    row = 0
    for part in histories:
        stacks[row : row + len(part), :, : part.shape[2]] = part
        row += len(part)
    table = np.ones((stacks.shape[1], 3))
    for level in np.flatnonzero(stacks[:, :, 0].any(axis=0)):
        rows = stacks[stacks[:, level, 0] > 0, level]
        ratios = rows * ((rows > 0).sum(axis=1) / rows.sum(axis=1))[:, None]
        table[level] = *np.quantile(ratios[ratios > 0], [SHORT, 0.5]), ratios.max(axis=1).mean()
    return table
