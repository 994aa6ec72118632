"""The small blind against the big blind, with exact equities.

A strategy is each player's probability of shoving or calling with each hand, shape (2, 169).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.types import Array
from pokerphysics.games._push_fold.seating import Seating
from pokerphysics.games._push_fold.tree import DEALT, Play
from pokerphysics.games._push_fold.valuation import Valuation
from pokerphysics.holdem._matchups import matchups, meetings

_STRAY_SHOVE = 1e-12  # so that the caller has a range to answer even if no hand shoves
_PURE = 1e-6  # a probability this close to 0 or 1 is taken as that
# The two players' ranks after a fold, an uncalled shove, and the pusher's win, tie and loss.
_ENDS = np.array([[0, 1, 2, 1, 1], [1, 0, 1, 1, 2]])


@dataclass(frozen=True, eq=False)
class HeadsUp:
    """The payoffs to the pusher and to the caller at each end of the hand."""

    committed: NDArray[np.bool_]  # by player: whether they cannot fold
    folded: Array  # by player
    uncalled: Array  # by player
    showdowns: Array  # by player, and the pusher's win, tie or loss

    @staticmethod
    def at(seating: Seating, valuation: Valuation) -> "HeadsUp":
        """The game when all the seats before the blinds have folded."""
        pusher = seating.behind.size - 2
        committed = np.array([seating.is_committed(seat, pusher) for seat in (pusher, pusher + 1)])
        ranks = np.vstack([np.zeros((pusher, _ENDS.shape[1]), np.int64), _ENDS])
        payoffs = valuation.changes(seating.settle(ranks))[pusher:]
        return HeadsUp(committed, payoffs[:, 0], payoffs[:, 1], payoffs[:, 2:])

    def gains(self, strategy: Array) -> Array:
        """What each hand gains by shoving or by calling, over folding."""
        at_stake = self.showdowns - self.uncalled[:, None]
        shoves = DEALT * (strategy[0] + _STRAY_SHOVE)
        shove = self.uncalled[0] - self.folded[0] + at_stake[0] @ (matchups() @ strategy[1])
        call = at_stake[1] @ (shoves @ matchups()) / (shoves @ meetings())
        return np.array([shove, call])

    def play(self, strategy: Array) -> Play:
        """What comes of a strategy, with its rows at decisions 1 and 3 of the tree."""
        strategy = np.where(abs(strategy - 0.5) > 0.5 - _PURE, strategy.round(), strategy)
        gains = self.gains(strategy)
        value = self.folded[0] + DEALT @ (strategy[0] * gains[0])
        gains[self.committed] = 0
        turns = np.array([DEALT, DEALT * (strategy[0] + _STRAY_SHOVE) @ meetings()])
        regrets = (turns * (gains.clip(0) - strategy * gains)).sum(axis=1)
        by_decision, enters = np.zeros((3, 4, DEALT.size)), np.zeros(4)
        by_decision[:2, 1::2] = strategy, gains
        enters[1::2] = (turns * strategy).sum(axis=1) / turns.sum(axis=1)
        strategy, gains, errors = by_decision
        return Play(strategy, gains, errors, enters, float(value), float(regrets.max()), 0.0)
