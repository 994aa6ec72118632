"""The players of all the runs: who is in, who joins, and how long a step they allow."""

from collections.abc import Callable

import numpy as np

from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.model.terms import Duel, LateEntry, Rebuy
from pokerphysics.model.tournament import Tournament
from pokerphysics.simulation._particles import moves
from pokerphysics.simulation._particles.moves import Integers

SMALLEST, LARGEST = 1e-50, 1e50  # of chips, depths and rates, so that their squares are floats
_LEAST_STAKE = 0.1  # smaller duels count as this large, so that a pair seldom needs two in a step


class Field:
    """A row for each run and a column for each player, the starters first and then late entrants.

    `stacks` holds chips, or 0 for a player who is not in. `exits` holds the deal at which each
    player first ran out of chips, and `entries` each run's late entrants and rebuys.
    """

    def __init__(
        self, tournament: Tournament, stacks: Array, late: int, runs: int, start: float, seed: int
    ) -> None:
        self.tournament, self.start = tournament, start
        self.rng = np.random.default_rng(seed)
        self.stacks = np.tile(np.r_[stacks, np.zeros(late)], (runs, 1))
        self.exits = np.full(self.stacks.shape, np.inf)
        self.entries = np.zeros(runs)
        self._starters, self._first_chips = stacks.size, stacks.sum()
        self._joined = np.zeros(runs)
        self._rounding = self.rng.random(runs)  # up or down, so that the mean entry is exact
        self._find_players()

    def advance(self, time: float, dt: float) -> None:
        """Play from `time` for `dt` deals, with the blind and the rates of the middle."""
        tournament, middle = self.tournament, time + dt / 2
        blind = tournament.blind_at(middle)
        self._admit(middle)
        for move, own in (
            (moves.play_small_pots, tournament.sigma_at),
            (moves.play_duels, tournament.all_in_rate_at),
        ):
            if self.playing.size:
                x = self.stacks.take(self.playing) / blind
                x = move(x, self._sizes, self._own(own, middle), tournament.terms, dt, self.rng)
                self.stacks.put(self.playing, x * blind)
                self._knock_out(self.playing[x == 0], time, dt)
        self._admit(time + dt)

    def pace(self, time: float) -> float:
        """How fast the present stacks would change at `time`: one over a number of deals."""
        tournament, terms = self.tournament, self.tournament.terms
        blind = tournament.blind_at(time)
        x = self.stacks.take(self.playing) / blind
        mean, rebuy = x.mean(), self._rebuy_chance(time)
        if not SMALLEST < mean < LARGEST:
            raise InputError(
                f"the mean stack is {mean:g} blinds at deal {time:g}; keep it between "
                f"{SMALLEST:g} and {LARGEST:g}"
            )
        # Where nearly all who go out come back, it matters how long a starting stack lasts.
        depth = max(mean * np.sqrt(max(1 - rebuy, 0)), min(mean, tournament.stack / blind))
        variance = moves.variance(x, self._own(tournament.sigma_at, time), terms)
        spread = min(max(x.std(), 1.0), depth)  # a drift may hold the stacks close together
        pace = variance.mean() / depth**2 + np.std(moves.velocity(x, self._sizes, terms)) / spread
        pace += self._own(tournament.all_in_rate_at, time).mean()
        for term in terms:
            if isinstance(term, Duel):
                pace += np.mean(term.rate_at(x)) * max(term.stake, _LEAST_STAKE)
            if isinstance(term, LateEntry):
                pace += term.rate_at(time) * self._sizes.size / x.size
        return float(pace)

    def _own(self, coefficient: Callable[[float, float], float], time: float) -> Array:
        """The tournament's σ or all-in rate for each player, from the depth of that run."""
        chips = self._first_chips + self.entries[self._is_on] * self.tournament.stack
        means, which = np.unique(chips / self._sizes, return_inverse=True)  # runs share a call
        depths = means / self.tournament.blind_at(time)
        values = np.array([coefficient(time, depth) for depth in depths.tolist()])
        return np.repeat(values[which], self._sizes)

    def _rebuy_chance(self, time: float) -> float:
        return sum(t.chance_at(time) for t in self.tournament.terms if isinstance(t, Rebuy))

    def _knock_out(self, out: Integers, time: float, dt: float) -> None:
        """Note the exits, at random moments of the step, and let some of the players rebuy."""
        moments = time + dt * (1 - self.rng.random(out.size))
        self.exits.put(out, np.minimum(self.exits.take(out), moments))
        back = out[self.rng.random(out.size) < self._rebuy_chance(time)]
        self.stacks.put(back, self.tournament.stack)
        np.add.at(self.entries, back // self.stacks.shape[1], 1)
        if back.size < out.size:
            self._find_players()

    def _admit(self, time: float) -> None:
        """Seat the late entrants who are due by `time`, unless their tournament is over."""
        due = np.floor(late_entrants(self.tournament, self.start, time) + self._rounding)
        due = np.where(self._is_on, due, self._joined)
        if (due > self._joined).any():
            late = self.stacks[:, self._starters :]
            turn = np.arange(late.shape[1])
            late[(self._joined[:, None] <= turn) & (turn < due[:, None])] = self.tournament.stack
            self.entries += due - self._joined
            self._joined = due
            self._find_players()

    def _find_players(self) -> None:
        """List, by place in `stacks`, all who have chips and an opponent."""
        is_in = self.stacks > 0
        players = np.count_nonzero(is_in, axis=1)
        self._is_on = players > 1
        self.playing = np.flatnonzero(is_in & self._is_on[:, None])
        self._sizes = players[self._is_on]


def late_entrants(tournament: Tournament, start: float, time: float) -> float:
    """The mean number of players who join between `start` and `time`."""
    return sum(
        term.players
        * max(min(time, term.until) - max(start, term.since), 0)
        / (term.until - term.since)
        for term in tournament.terms
        if isinstance(term, LateEntry)
    )
