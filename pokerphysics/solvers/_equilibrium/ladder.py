"""The prizes as the backward equation needs them: by the number of players left."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import brentq

from pokerphysics._support.types import Array

FINAL_TABLE = 9
"""The players among whom the prizes are shared by a formula, as they are too few for a density."""

_LEAST_JUMP = 0.02  # as a share of the mean prize of those who pass it
_MOST_JUMPS = 24


@dataclass(frozen=True, eq=False)
class Ladder:
    """`prizes` fall from the winner's to the last that is above 0.

    One who goes out while N players are left, N not being whole, takes the place ⌈N⌉. The largest
    rises in the prize are `jumps`, at which the steps in time stop. The rest make a slope.
    """

    prizes: Array

    @cached_property
    def rewards(self) -> Array:
        """What a player gains by reaching the top 1, the top 2 and so on."""
        return -np.diff(self.prizes, append=0.0)

    @cached_property
    def last_players(self) -> int:
        """The players left when the equations stop: a final table, or all who win the top prize."""
        return max(FINAL_TABLE, int(np.count_nonzero(self.prizes == self.prizes[0])))

    @cached_property
    def jumps(self) -> dict[int, float]:
        """The size of each large reward, over the mean prize of those who gain it, by its place."""
        places = np.arange(1, self.prizes.size + 1)
        sizes = self.rewards * places / self.prizes.cumsum() * (places >= self.last_players)
        largest = np.argsort(-sizes, kind="stable")[:_MOST_JUMPS]
        return {int(k) + 1: float(sizes[k]) for k in largest if sizes[k] > _LEAST_JUMP}

    @cached_property
    def stops(self) -> list[int]:
        """The places of the jumps and of the last players, in the order that they are reached."""
        return sorted({*self.jumps, self.last_players}, reverse=True)

    def slope(self, players: Array) -> tuple[Array, Array]:
        """The prize but for the jumps, at the start and the end of each step between these fields.

        In between it is linear, and its mean is that of the places which the step fills.
        """
        places, rewards = np.arange(1, self.prizes.size + 1), self.rewards.copy()
        rewards[places <= self.last_players] = 0
        rewards[[place - 1 for place in self.jumps]] = 0
        centres = np.arange(self.prizes.size + 2) + 0.5
        slope = np.append(rewards[::-1].cumsum()[::-1], [0.0, 0.0])
        ends, below = np.interp(players, centres, slope), np.minimum(players, centres[-1])
        # The integral of that polygon, from its first corner.
        corner = (below - 0.5).astype(np.intp)
        areas = np.append(0.0, ((slope[1:] + slope[:-1]) / 2).cumsum())[corner]
        areas += (below - centres[corner]) * (slope[corner] + ends) / 2
        filled, middles = np.diff(players), (ends[1:] + ends[:-1]) / 2
        means = np.divide(np.diff(areas), filled, out=middles.copy(), where=filled < -1)
        return ends[:-1] + means - middles, ends[1:] + means - middles

    def shared(self, shares: Array, counts: Array) -> Array:
        """The values of these shares of the chips among the `last_players`, who have these counts.

        The chance of the top k is 1 − (1 − share)^μ, with the μ at which the chances add up to k.
        For a small share that is the Independent Chip Model. For the winner it is the share itself.
        """
        rests, counts = np.maximum(1 - shares, 0), counts * self.last_players / counts.sum()
        values = self.rewards[0] * shares + self.rewards[self.last_players - 1 :].sum()
        for place in np.flatnonzero(self.rewards[1 : self.last_players - 1]) + 2:
            power = brentq(lambda mu, k=place: counts @ (1 - rests**mu) - k, 0.5, 1e6)
            values += self.rewards[place - 1] * (1 - rests**power)
        return np.asarray(values)
