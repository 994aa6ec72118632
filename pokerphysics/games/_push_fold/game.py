"""The game after the cards are dealt: one player shoves or folds, and the first call ends it.

A strategy is each player's probability of acting with each hand, shape (players, 169). Player 0
is the pusher. Each caller's hand is dealt from the 50 cards that the pusher does not hold,
independently of the other callers' hands.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.types import Array
from pokerphysics.games._push_fold.table import Table
from pokerphysics.holdem._cards import COMBOS, HAND_SIZES, HANDS, Integers
from pokerphysics.holdem._matchups import matchups, meetings

DEALT: Array = HAND_SIZES / COMBOS
"""The chance of being dealt each hand."""

# Callers allow for slips with these chances, so that one whom no shove should reach still has a
# range to answer. The second must lie far above the rounding error of 1 − calls.
_STRAY_SHOVE, _STRAY_FOLD = 1e-12, 1e-6


class Play(NamedTuple):
    """What comes of a strategy."""

    gains: Array  # by player and hand: of shoving or calling over folding, when it is one's turn
    turns: Array  # by player and hand: the chance of holding it and having a turn
    calls: Array  # by caller and pusher's hand: the chance of holding a hand that calls
    shoved: Array  # by seat and pusher's hand: the payoff after a shove


@dataclass(frozen=True, eq=False)
class Game:
    """The players' seats, and the payoffs to every seat at each end of the hand.

    A player who is `committed` cannot fold. Such callers answer after the others.
    """

    seats: Integers  # by player
    committed: NDArray[np.bool_]  # by player
    folded: Array  # by seat
    uncalled: Array  # by seat
    showdowns: Array  # by caller, the pusher's win, tie or loss, and seat

    @staticmethod
    def at(table: Table, pusher: int, worth: Callable[[Array], Array], folded: Array) -> "Game":
        """The game in which `pusher` is first in. `worth` turns stacks into payoffs."""
        committed = np.array([table.is_committed(s, pusher) for s in range(folded.size)])
        callers = sorted(range(pusher + 1, folded.size), key=lambda seat: committed[seat])
        seats = np.array([pusher, *callers])
        showdowns = [[worth(end) for end in table.showdown(pusher, seat)] for seat in callers]
        uncalled = worth(table.uncalled(pusher))
        return Game(seats, committed[seats], folded, uncalled, np.array(showdowns))

    def play(self, strategy: Array) -> Play:
        """Work back from the last caller for the payoffs, and forward for who is reached."""
        chances = matchups().reshape(-1, HANDS)
        pusher, callers = self.seats[0], self.seats[1:]
        called = (strategy[1:] @ chances.T).reshape(-1, 3, HANDS)
        calls = called.sum(axis=1)
        passes, settled = 1 - calls, self.showdowns.swapaxes(1, 2) @ called

        payoffs, at_stake = self.uncalled[:, None], np.empty_like(called)
        for k, seat in reversed(list(enumerate(callers))):
            at_stake[k] = self.showdowns[k, :, seat, None] - payoffs[seat]
            payoffs = settled[k] + passes[k] * payoffs

        reach = DEALT * np.vstack([strategy[0] + _STRAY_SHOVE, passes[:-1] + _STRAY_FOLD]).cumprod(
            0
        )
        turns = reach @ meetings()
        stakes = (reach[:, None] * at_stake).reshape(callers.size, -1) @ chances
        gains = np.vstack([payoffs[pusher] - self.folded[pusher], stakes / turns])
        gains[self.committed] = 0
        return Play(gains, np.vstack([DEALT, turns]), calls, payoffs)

    def values(self, strategy: Array) -> Array:
        """Each seat's expected payoff."""
        extra = self.play(strategy).shoved - self.folded[:, None]
        return np.asarray(self.folded + extra @ (DEALT * strategy[0]))

    def regrets(self, strategy: Array) -> Array:
        """What each seat would gain, in a deal, by its best response."""
        play, regrets = self.play(strategy), np.zeros_like(self.folded)
        missed = np.maximum(play.gains, 0) - strategy * play.gains
        regrets[self.seats] = (play.turns * missed).sum(axis=1)
        return regrets
