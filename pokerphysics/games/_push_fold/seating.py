"""Who has put in what, and where the chips go. Amounts are in big blinds, and seats in order."""

from dataclasses import dataclass

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.holdem._cards import Integers

_BLINDS = (0.5, 1.0)
_DECIMALS = 10  # a rounding error must not pass for a chip, which would keep a player in


@dataclass(frozen=True, eq=False)
class Seating:
    """What each seat has posted, and the chips that it has `behind`.

    `dead` is the big-blind ante. Unlike the `antes`, nobody has to match it to win it.
    """

    antes: Array
    blinds: Array
    dead: Array
    behind: Array

    @staticmethod
    def posted(stacks: Array, ante: float, big_blind_ante: float) -> "Seating":
        """A short stack pays its ante first, then its blind, and last the big-blind ante."""
        due = np.zeros((3, stacks.size))
        due[0], due[1, -2:], due[2, -1] = ante, _BLINDS, big_blind_ante
        paid = np.minimum(due.cumsum(axis=0), stacks)
        return Seating(*np.diff([0 * stacks, *paid, stacks], axis=0).round(_DECIMALS))

    @property
    def shoves(self) -> Array:
        """What each seat bets by going all-in, its blind included."""
        return (self.blinds + self.behind).round(_DECIMALS)

    def is_committed(self, seat: int, pusher: int) -> bool:
        """Whether a seat has nothing to decide: it is all-in, or its blind covers every bet."""
        if seat == pusher:
            faced = self.shoves[seat + 1 :].max(initial=0)
        else:
            faced = max(self.shoves[pusher], self.blinds.max())
        return bool(self.behind[seat] == 0 or self.blinds[seat] >= faced)

    def settle(self, ranks: Integers) -> Array:
        """The stacks at the end of the hand, for `ranks` of shape (seats, outcomes).

        A rank is 0 for a seat that folds, and otherwise the higher the better its hand. The first
        seat in goes all-in. The others match that bet, or the big blind if it is larger.
        """
        playing, shoves = ranks > 0, self.shoves[:, None]
        price = np.maximum(self.shoves[playing.argmax(axis=0)], self.blinds.max())
        bets = np.where(playing, np.minimum(shoves, price), self.blinds[:, None])
        stacks, bets = shoves - bets, bets + self.antes[:, None]

        dead, below = self.dead.sum(), 0.0
        for level in np.sort(np.where(playing, bets, 0), axis=0):  # the main pot, then side pots
            contest = np.where(bets >= level, ranks, 0)
            winners = contest == contest.max(axis=0)
            pot = dead + (bets.clip(below, level) - below).sum(axis=0)
            stacks += winners * (pot / winners.sum(axis=0))
            dead, below = 0.0, level
        return np.asarray(stacks + (bets - below).clip(0)).round(_DECIMALS)
