"""What an encounter does to the stacks in one step.

Each player meets random others at a bound on the encounter's rate, and a meeting has each outcome
with the chance rate / bound. This is thinning, and is exact however long the step is. A pair whose
rate is above the bound, such as 1/x near a stack of 0, plays several times in one meeting.
"""

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.model.primitives import Encounter, jumps, pairings
from pokerphysics.simulation._particles.interval import Interval
from pokerphysics.simulation._particles.players import Integers, Players

_LEAST_MEETINGS = 0.5  # for each player and step, if the rate is a function and so has no bound
_MEETINGS_PER_CHANGE = 50  # the most that a player starts in the time in which the stacks change
_COVERED = 0.97  # the share of the variance that comes from pairs for which the bound is enough
_MEMORY = 0.9  # a bound falls no faster than this in a step, since a sample may miss rare pairs
_MAX_REPEATS = 32
_LARGE = 0.1  # a gain whose square is this share of the mean stack's calls for a new opponent
_WORK = 1 / 30  # the cost of one round of meetings
_TIE = 1e-9  # a player who is left with less than this share of their stack has lost it all


class Meetings:
    """One encounter among the players."""

    def __init__(self, players: Players, encounter: Encounter) -> None:
        self._players, self._encounter = players, encounter
        self._pairings = pairings(encounter, players.groups, players.groups)
        self._bound = 0.0 if callable(encounter.rate) else encounter.rate

    def pace(self, interval: Interval, x: Array, y: Array, depth: float) -> float:
        """How fast a sample of pairs changes, next to `depth`. It also sets the bound."""
        rates, gains = self._jumps(interval, x, y)
        changes = np.clip(gains / depth, -1, 1)
        rate, variance = rates.sum(axis=0), (rates * changes**2).sum(axis=0)
        if callable(self._encounter.rate):
            needs = np.clip(variance / _LARGE, 2 * rate / _MAX_REPEATS, rate)
            order = needs.argsort()
            covered = variance[order].cumsum()
            need = needs[order[covered.searchsorted(_COVERED * covered[-1])]]
            self._bound = max(need, _MEMORY * self._bound)
        pace = 2 * variance.mean() + abs((rates * changes).sum(axis=0)).mean()
        pace = max(pace, self._bound / _MEETINGS_PER_CHANGE)
        return float(pace * interval.most_factor(self._encounter))

    def play(self, interval: Interval) -> None:
        """Draw the meetings of a step, and play them in order: at once, all that wait for none."""
        players, rng, bound = self._players, self._players.rng, self._bound
        playing, sizes = players.playing, players.sizes
        if not playing.size:
            return
        if callable(self._encounter.rate):
            bound = max(bound, _LEAST_MEETINGS / interval.dt)
        counts = rng.poisson(sizes * bound * interval.dt * interval.factors(self._encounter))
        offsets = (rng.random(counts.sum()) * np.repeat(sizes, counts)).astype(np.intp)
        starters = np.repeat(sizes.cumsum() - sizes, counts) + offsets
        others = players.opponents(starters)
        next_meeting = np.empty(playing.size, np.intp)
        while starters.size:
            order = np.arange(starters.size)
            next_meeting[starters] = next_meeting[others] = order.size
            np.minimum.at(next_meeting, starters, order)
            np.minimum.at(next_meeting, others, order)
            is_due = (next_meeting[starters] == order) & (next_meeting[others] == order)
            self._meet(interval, playing[starters[is_due]], playing[others[is_due]], 1 / bound)
            starters, others = self._still_in(starters[~is_due], others[~is_due])
        players.refresh()

    def _still_in(self, starters: Integers, others: Integers) -> tuple[Integers, Integers]:
        """The meetings whose starters play on, with new opponents for those who went out."""
        players = self._players
        places = players.playing[starters]
        plays = (players.stacks.take(places) > 0) & (players.left[players.run_of(places)] > 1)
        starters, others = starters[plays], others[plays]
        i = np.arange(starters.size)
        while (i := i[players.stacks.take(players.playing[others[i]]) == 0]).size:
            others[i] = players.opponents(starters[i])
        return starters, others

    def _meet(self, interval: Interval, starters: Integers, others: Integers, deals: float) -> None:
        """Let pairs with no player in common, given by flat index, play for so many `deals`."""
        players, spare = self._players, np.full(starters.size, deals)
        for repeat in range(_MAX_REPEATS):
            interval.work += _WORK
            x, y = players.stacks.take(starters), players.stacks.take(others)
            rates, gains = self._jumps(interval, x / interval.blind, y / interval.blind)
            if len(players.groups) > 1:
                labels = players.labels.take(starters), players.labels.take(others)
                rates *= self._pairings[:, *labels]
            ends = rates.cumsum(axis=0)
            draws = players.rng.random(x.size) * np.maximum(ends[-1], 1 / spare)
            i = np.flatnonzero(draws < ends[-1])
            gain = gains[(draws[i] >= ends[:, i]).sum(axis=0), i] * interval.blind
            starters, others, spare = starters[i], others[i], spare[i] - 1 / ends[-1, i]
            x, y = _paid(x[i], y[i], gain, is_endless=repeat == _MAX_REPEATS - 1)
            players.stacks.put(starters, x)
            players.stacks.put(others, y)
            out = np.concatenate([starters[x == 0], others[y == 0]])
            players.knock_out(out, interval.time, interval.dt)
            again = (spare > _TIE * deals) & (x > 0) & (y > 0)
            if not again.any():
                return
            starters, others, spare = starters[again], others[again], spare[again]

    def _jumps(self, interval: Interval, x: Array, y: Array) -> tuple[Array, Array]:
        """The only place where the rule is read."""
        return jumps(self._encounter, x, y, (interval.middle, interval.blind))


def _paid(x: Array, y: Array, gain: Array, is_endless: bool) -> tuple[Array, Array]:
    """The two stacks after the starter's gain. What rounding leaves of a tie goes to the winner.

    So does a speck whose meeting `is_endless`: a rate that grows as it shrinks takes it to 0.
    """
    least_x, least_y = (_TIE * (x + y),) * 2 if is_endless else (_TIE * x, _TIE * y)
    gain = np.where(x + gain < least_x, -x, np.where(y - gain < least_y, y, gain))
    return x + gain, y - gain
