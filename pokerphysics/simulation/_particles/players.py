"""The players of all the runs: who starts, who is in, and who joins."""

import math
from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from pokerphysics._support import checks
from pokerphysics._support.types import Array
from pokerphysics.model.primitives import Entry, members
from pokerphysics.model.start import Stacks, Stage, Start
from pokerphysics.model.tournament import Tournament, field_groups, primitives

Integers: TypeAlias = NDArray[np.intp]
Labels: TypeAlias = NDArray[np.int8]


class Players:
    """A row for each run and a column for each player, the starters first and then late entrants.

    `stacks` holds chips, or 0 for a player who is not in, and `labels` the number of each player's
    group. `exits` holds the deal at which each first ran out of chips. For each run, `left` counts
    the players who are in, and `entries` the late entrants and rebuys.

    `playing` lists, by flat index and run after run, all who have chips and an opponent. They are
    from the runs in `open_runs`, which have `sizes` of them. `refresh` brings these up to date.

    Only `late_share` of the late entrants come, for a field that is a sample of a larger one.
    """

    def __init__(
        self,
        tournament: Tournament,
        starters: tuple[Array, Labels],
        start: float,
        end: float,
        rng: Generator,
        late_share: float = 1.0,
    ) -> None:
        self.tournament, self.start, self.rng = tournament, start, rng
        self.groups, self.primitives = field_groups(tournament), primitives(tournament)
        self._doors = [each for each in self.primitives if isinstance(each, Entry)]
        self._late_share = late_share
        stacks, labels = starters
        runs, self.starters = stacks.shape
        late = np.ceil(self._due(end)).astype(np.intp)
        late_labels = np.repeat(np.arange(late.size, dtype=np.int8), late)
        self.stacks = np.hstack([stacks, np.zeros((runs, late.sum()))])
        self.labels = np.hstack([labels, np.tile(late_labels, (runs, 1))])
        self.exits = np.full(self.stacks.shape, np.inf)
        self.exits[:, : self.starters][stacks == 0] = start
        self.entries = np.zeros(runs)
        self._first_chips = stacks.sum(axis=1)
        self._turns = np.concatenate([np.arange(count) for count in late])
        self._late_labels, self._joined = late_labels, np.zeros((runs, late.size))
        self._rounding = rng.random((runs, late.size))  # up or down, so that the mean is exact
        self._count()

    def run_of(self, places: Integers) -> Integers:
        """The run of each of the players at these flat indices."""
        return np.asarray(places // self.stacks.shape[1])

    def mean_stacks(self) -> Array:
        """The mean stack of each run, in chips."""
        return np.asarray((self._first_chips + self.entries * self.tournament.stack) / self.left)

    def opponents(self, starters: Integers) -> Integers:
        """A random other from the same run for each of `starters`. Both index `playing`."""
        ends = self.sizes.cumsum()
        which = self.open_runs.searchsorted(self.run_of(self.playing[starters]))
        sizes, ends = self.sizes[which], ends[which]
        others = starters + 1 + (self.rng.random(starters.size) * (sizes - 1)).astype(np.intp)
        return np.asarray(others - sizes * (others >= ends))

    def rebuy_chances(self, time: float) -> Array:
        """Each group's chance of coming back at this deal."""
        chances = np.zeros(len(self.groups))
        for door in self._doors:
            chances += door.is_open(time) * door.chance * members(door.who, self.groups)
        return chances

    def late_rate(self, time: float) -> float:
        """The late entrants of one run per deal."""
        return self._late_share * sum(door.rate for door in self._doors if door.is_open(time))

    def knock_out(self, out: Integers, time: float, dt: float) -> None:
        """Note the exits, at random moments of the step, and let some of the players rebuy."""
        moments = time + dt * (1 - self.rng.random(out.size))
        self.exits.put(out, np.minimum(self.exits.take(out), moments))
        is_back = self.rng.random(out.size) < self.rebuy_chances(time)[self.labels.take(out)]
        self.stacks.put(out[is_back], self.tournament.stack)
        np.add.at(self.entries, self.run_of(out[is_back]), 1)
        np.subtract.at(self.left, self.run_of(out[~is_back]), 1)

    def admit(self, time: float) -> None:
        """Seat the late entrants who are due by `time`, unless their tournament is over."""
        if not self._turns.size:
            return
        due = np.floor(self._due(time) + self._rounding)
        due = np.where(self.left[:, None] > 1, due, self._joined)
        if (due > self._joined).any():
            before, now = self._joined[:, self._late_labels], due[:, self._late_labels]
            is_new = (before <= self._turns) & (self._turns < now)
            self.stacks[:, self.starters :][is_new] = self.tournament.stack
            self.entries += is_new.sum(axis=1)
            self._joined = due
            self._count()

    def refresh(self) -> None:
        """Drop from `playing` those who are out, and the winners."""
        if self.left[self.open_runs].sum() < self.playing.size:
            is_open = np.repeat(self.left[self.open_runs] > 1, self.sizes)
            self._list(self.playing[is_open & (self.stacks.take(self.playing) > 0)])

    def _count(self) -> None:
        is_in = self.stacks > 0
        self.left = np.count_nonzero(is_in, axis=1)
        self._list(np.flatnonzero(is_in & (self.left[:, None] > 1)))

    def _list(self, playing: Integers) -> None:
        self.playing, self.open_runs = playing, np.flatnonzero(self.left > 1)
        self.sizes = self.left[self.open_runs]

    def _due(self, time: float) -> Array:
        return self._late_share * late_entrants(self.tournament, self._doors, self.start, time)


def late_entrants(
    tournament: Tournament, parts: Sequence[object], start: float, time: float
) -> Array:
    """The mean number of each group whom the entries among `parts` bring from `start` to `time`."""
    groups = field_groups(tournament)
    due = np.zeros(len(groups))
    for part in parts:
        if isinstance(part, Entry):
            due += part.rates(groups) * max(min(time, part.until) - max(start, part.since), 0)
    return due


def seated(
    tournament: Tournament, stacks: Stacks, start: Start, runs: int, rng: Generator
) -> tuple[Array, Labels]:
    """The stacks and the groups of the starters of each run, in the order that `stacks` has."""
    if isinstance(stacks, Stage):
        drawn = _rounded(np.maximum(start.counts, 0).ravel(), runs, rng)
        groups, sizes = np.divmod(drawn, start.stacks.size)
        is_in = drawn < start.counts.size
        return start.stacks[sizes] * is_in, (groups * is_in).astype(np.int8)
    names = [group.name for group in field_groups(tournament)]
    if isinstance(stacks, Mapping):
        lists = [checks.vector("stacks", each) for each in stacks.values()]
        labels = np.repeat([names.index(name) for name in stacks], [each.size for each in lists])
        return np.tile(np.concatenate(lists), (runs, 1)), np.tile(labels.astype(np.int8), (runs, 1))
    if stacks is None:
        chips = np.full(tournament.players, tournament.stack)
    else:
        chips = checks.vector("stacks", stacks)
    labels = _rounded(start.counts.sum(axis=1), runs, rng)[:, : chips.size]
    labels = rng.permuted(np.minimum(labels, len(names) - 1), axis=1)
    return np.tile(chips, (runs, 1)), labels.astype(np.int8)


def _rounded(counts: Array, runs: int, rng: Generator) -> Integers:
    """For each run, a row that holds each index i about `counts[i]` times, and so on average.

    This is systematic sampling. Where the total is rounded down, the row ends in `counts.size`.
    """
    ends = counts.cumsum()
    return ends.searchsorted(np.arange(math.ceil(ends[-1])) + rng.random((runs, 1)), side="right")
