"""The blind and the factors on the primitives during one step."""

import math

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.model.blinds import ExponentialBlinds, LevelBlinds
from pokerphysics.model.primitives import Primitive, factor_at, is_scheduled
from pokerphysics.simulation._particles.players import Players

_SMOOTH = 1e-3  # a factor whose mean is this close to its middle value needs no other reading


def has_functions_of_time(players: Players) -> bool:
    """Whether the blinds, σ or the all-in rate could change at any deal, unannounced."""
    is_known = type(players.tournament.blinds) in (ExponentialBlinds, LevelBlinds)
    return not is_known or any(map(is_scheduled, players.primitives))


class Interval:
    """The `dt` deals from `time` to `end`. A function of time is read in every deal among them.

    `blind` is the root mean square of the blind, which gives small pots their variance in chips.
    `least_blind` and `most_blind` are its extremes. The rules add their cost to `work`, of which
    one unit is a few milliseconds for a small field.
    """

    def __init__(self, players: Players, time: float, end: float) -> None:
        self.time, self.end, self.dt, self.middle = time, end, end - time, (time + end) / 2
        self._players, self.work = players, 0.0
        cuts = range(math.floor(time) + 1, math.ceil(end)) if has_functions_of_time(players) else ()
        edges = np.array([time, *cuts, end])
        middles = ((edges[:-1] + edges[1:]) / 2).tolist()
        self._times = [time, *middles, math.nextafter(end, time)]  # the ends count for extremes
        self._weights = np.array([0, *np.diff(edges) / self.dt, 0])
        self._blinds = np.array([players.tournament.blind_at(each) for each in self._times])
        self.least_blind, self.most_blind = self._blinds.min(), self._blinds.max()
        squares = self._weights * (self._blinds / self.most_blind) ** 2
        self.blind: float = self.most_blind * math.sqrt(squares.sum())
        self._square_weights = squares / squares.sum()
        self._readings: dict[tuple[int, float], Array] = {}

    def most_factor(self, primitive: Primitive) -> float:
        """The largest factor on the primitive, in the runs of the least and greatest mean stack."""
        if not is_scheduled(primitive):
            return 1.0
        return float(max(self._read(primitive, chips).max() for chips in self._extreme_stacks()))

    def factors(self, primitive: Primitive, of_variance: bool = False) -> Array:
        """The mean factor on the primitive in each of the open runs."""
        players = self._players
        if not is_scheduled(primitive):
            return np.ones(players.open_runs.size)
        weights = self._square_weights if of_variance else self._weights
        blind = players.tournament.blind_at(self.middle)

        def mean(chips: float) -> float:
            return float(self._read(primitive, chips) @ weights)

        def middle(chips: float) -> float:
            return factor_at(primitive, self.middle, chips / blind)

        is_smooth = all(
            math.isclose(mean(chips), middle(chips), rel_tol=_SMOOTH)
            for chips in self._extreme_stacks()
        )
        stacks, which = np.unique(players.mean_stacks()[players.open_runs], return_inverse=True)
        return np.array([*map(middle if is_smooth else mean, stacks.tolist())])[which]

    def _extreme_stacks(self) -> set[float]:
        stacks = self._players.mean_stacks()[self._players.open_runs]
        return {float(stacks.min()), float(stacks.max())}

    def _read(self, primitive: Primitive, mean_stack: float) -> Array:
        key = id(primitive), mean_stack
        if key not in self._readings:
            pairs = zip(self._times, (mean_stack / self._blinds).tolist(), strict=True)
            self._readings[key] = np.array([factor_at(primitive, *pair) for pair in pairs])
        return self._readings[key]
