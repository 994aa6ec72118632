"""Every way that a hand can go, when each player in turn either folds or enters the pot.

Players are counted from 0, the first to act. Decisions are numbered as in a binary heap: 1 is the
first, and decision d leads to 2d after a fold and to 2d + 1 after a shove or a call. So the binary
digits of a decision, after the leading 1, say what the earlier players did. A strategy is the
probability of entering the pot, by decision and starting hand.

Who wins each side pot depends only on how each hand compares with the best of the deeper stacks.
So an outcome is one base-4 digit for each player, the deepest first: `FOLDS`, `LOSES`, `TIES` or
`WINS`. That makes few enough outcomes to value them all in advance.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.types import Array
from pokerphysics.games._push_fold.seating import Seating
from pokerphysics.games._push_fold.valuation import Valuation
from pokerphysics.holdem._cards import COMBOS, HAND_SIZES, Integers

FOLDS, LOSES, TIES, WINS = range(4)

DEALT: Array = HAND_SIZES / COMBOS
"""The chance of being dealt each hand."""


@dataclass(frozen=True, eq=False)
class Tree:
    """The decisions of the players who have not folded yet, and their payoffs in big blinds."""

    committed: NDArray[np.bool_]  # by decision: whether the player cannot fold
    matters: NDArray[np.bool_]  # by decision: whether the first player's gain can depend on it
    deepest_first: Integers  # the players
    payoffs: Array  # by player and outcome

    @staticmethod
    def at(seating: Seating, first: int, valuation: Valuation) -> "Tree":
        """The tree in which the seat `first` is the first to act."""
        players = seating.behind.size - first
        committed, matters = np.zeros((2, 1 << players), bool)
        matters[1] = True
        for decision in range(1, 1 << players):
            player, entered = history(decision)
            pusher = min(entered, default=player)
            committed[decision] = seating.is_committed(first + player, first + pusher)
            if player + 1 < players:
                matters[2 * decision + 1] = matters[decision]
                # For chips, a player who folds has no more interest in the hand.
                is_over = committed[decision] or (decision == 1 and valuation.is_linear)
                matters[2 * decision] = matters[decision] and not is_over

        order = np.argsort(-(seating.antes + seating.shoves)[first:], kind="stable")
        digits = np.indices((4,) * players, np.int8).reshape(players, -1)
        leaders = (digits == WINS).cumsum(axis=0, dtype=np.int8)
        possible = ((digits == FOLDS) | (leaders > 0)).all(axis=0) & (leaders[-1] > 0)
        ranks = np.zeros((seating.behind.size, possible.sum()), np.int64)
        ranks[first + order] = np.where(digits > LOSES, 1 + leaders, digits)[:, possible]
        payoffs = np.zeros(digits.shape)
        payoffs[:, possible] = valuation.changes(seating.settle(ranks))[first:]
        return Tree(committed, matters, order, payoffs)


class Play(NamedTuple):
    """A strategy and what comes of it, in big blinds. Standard errors are 0 where it is exact."""

    strategy: Array
    gains: Array  # by decision and hand: of entering the pot over folding
    gain_errors: Array
    enters: Array  # by decision: the chance that the player enters the pot
    value: float  # to the first player
    exploitability: float
    exploitability_error: float


def history(decision: int) -> tuple[int, list[int]]:
    """Whose decision it is, and which players have entered the pot before it."""
    actions = f"{decision:b}"[1:]
    return len(actions), [player for player, action in enumerate(actions) if action == "1"]


def reach(enters: Array) -> Array:
    """The chance of reaching each decision, followed by that of each end of the betting."""
    levels = [np.zeros(1), np.ones(1)]
    while (width := levels[-1].size) < enters.size:
        chance = enters[width : 2 * width]
        levels.append((levels[-1] * np.array([1 - chance, chance])).T.ravel())
    return np.concatenate(levels)
