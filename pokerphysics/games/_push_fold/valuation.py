"""What the stacks at the table are worth when the hand is over: their chips, or their prizes.

The Independent Chip Model is a race of exponential clocks, as in `pokerphysics.prizes`. A hand can
end in tens of thousands of ways, but the stacks at the other tables are the same in all of them.
So their clocks are averaged out once, and each outcome costs only the clocks at this table.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.types import Array
from pokerphysics.prizes._icm import clock_times

_BLOCK = 4096  # outcomes × times that are handled at once, so that they stay in the cache
_NOTHING = 1e-8  # big blinds: a smaller gain, as of a safe stack in a satellite, is rounding


@dataclass(frozen=True, eq=False)
class Valuation:
    """The `stacks` before the hand, the `others` elsewhere, and one prize for each of them all.

    Worth is measured in big blinds. With `prizes`, each stands for its share of the money that is
    still at stake, which is the `unit`.
    """

    stacks: Array
    others: Array
    prizes: Array | None

    @property
    def is_linear(self) -> bool:
        """Whether a stack's worth is in proportion to its chips."""
        return self.prizes is None or bool(self.prizes[1] == self.prizes[-1])

    @property
    def unit(self) -> float:
        """The money that one big blind stands for."""
        if self.prizes is None:
            return 1.0
        return float((self.prizes - self.prizes[-1]).sum() / self._chips)

    @property
    def _chips(self) -> float:
        return float(self.stacks.sum() + self.others.sum())

    def changes(self, ends: Array) -> Array:
        """What each seat gains if the stacks become `ends`, shape (seats, outcomes)."""
        if self.prizes is None or self.is_linear:
            return ends - self.stacks[:, None]
        prizes = (self.prizes - self.prizes[-1]) / self.unit
        ends, same = np.unique(np.column_stack([self.stacks, ends]), axis=1, return_inverse=True)
        worth = _icm(ends / self._chips, self.others / self._chips, prizes)
        worth += self._prizes_of_busted(ends == 0, prizes)
        return np.asarray(worth[:, same[1:]] - worth[:, same[:1]])

    def bubble_factors(self, pusher: int) -> Array:
        """For each later seat, the worth that it risks over the worth that it can win.

        The seat and the pusher stake the shorter of their stacks, and there are no blinds.
        """
        callers = np.arange(pusher + 1, self.stacks.size)
        if self.is_linear:
            return np.ones(callers.size)
        seats = np.arange(self.stacks.size)[:, None]
        stakes = np.minimum(self.stacks[callers], self.stacks[pusher])
        moved = stakes * (seats == callers) - stakes * (seats == pusher)
        changes = self.changes(self.stacks[:, None] + np.hstack([moved, -moved]))
        won, lost = (part[callers].diagonal() for part in np.hsplit(changes, 2))
        return np.where(won > _NOTHING, -lost / won.clip(_NOTHING), np.inf)

    def _prizes_of_busted(self, busted: NDArray[np.bool_], prizes: Array) -> Array:
        """Of those who bust together, the one who started with more chips finishes higher."""
        below = (self.stacks[:, None] > self.stacks).astype(int) @ busted
        level = (self.stacks[:, None] == self.stacks).astype(int) @ busted
        from_last = np.append(0, prizes[::-1].cumsum())
        return np.asarray(busted * (from_last[below + level] - from_last[below]) / level.clip(1))


def _icm(shares: Array, others: Array, prizes: Array) -> Array:
    """The expected prize of each of `shares`, shape (seats, outcomes); 0 for one with no chips."""
    least = min(shares[shares > 0].min(), others.min(initial=1))
    times, weights = clock_times(least, int(np.count_nonzero(prizes)))
    # Entry [k, t]: the prize of a clock that rings at time t, if k others at this table have rung.
    ladder = np.repeat(prizes[:, None], times.size, axis=1)
    for share in others:
        ladder = _averaged(ladder, np.exp(-share * times))
    matter = ladder[0] > prizes[0] * np.finfo(float).eps
    times, ladder = times[matter], (weights * ladder)[:, None, matter]

    blocks = np.array_split(shares, 1 + shares.shape[1] * times.size // _BLOCK, axis=1)
    return np.hstack([_race(block, times, ladder) for block in blocks])


def _race(shares: Array, times: Array, ladder: Array) -> Array:
    """Average out the seats after each one, and count how many of those before it have rung."""
    silent, ladders = np.exp(-shares[..., None] * times), [ladder]
    for chance in silent[:0:-1]:
        ladders.append(_averaged(ladders[-1], chance))
    rung, values = np.zeros((len(shares) + 1, *silent.shape[1:])), np.empty_like(shares)
    rung[0] = 1
    for seat, chance in enumerate(silent):
        before = rung[: seat + 1]
        values[seat] = shares[seat] * (chance * (before * ladders.pop()).sum(axis=0)).sum(axis=1)
        rings = before * (1 - chance)
        before -= rings
        rung[1 : seat + 2] += rings
    return values


def _averaged(ladder: Array, silent: Array) -> Array:
    """The prizes with one more rival, who takes a place unless their clock is still `silent`."""
    return np.asarray(ladder[1:] + silent * (ladder[:-1] - ladder[1:]))
