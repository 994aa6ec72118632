"""Regenerate the table of showdowns between the 169 starting hands.

All pairs of hands are counted in one pass over the 134,459 boards that differ by more than their
suits. The table sums over suits, so each such board stands for all of its images.
"""

import numpy as np
from numba import njit

from pokerphysics._support.files import write_atomically
from pokerphysics.holdem._cards import (
    COMBO_CARDS,
    COMBO_MASKS,
    DECK,
    HAND_NAMES,
    HAND_OF_COMBO,
    HAND_SIZES,
    HANDS,
    Integers,
)
from pokerphysics.holdem._engine.runouts import Runouts
from pokerphysics.holdem._evaluator import strengths
from pokerphysics.holdem._matchups import WINS_FILE


@njit
def add_wins(
    strength: Integers, hand: Integers, cards: Integers, copies: int, wins: Integers
) -> None:
    """Add one board to the table, given its live combos from the weakest up.

    A combo beats the weaker ones, less those that hold either of its cards. None holds both.
    """
    weaker, holding = np.zeros(HANDS, np.int32), np.zeros((52, HANDS), np.int32)
    passed = 0
    for i in range(len(strength)):
        while strength[passed] < strength[i]:
            weaker[hand[passed]] += copies
            holding[cards[passed, 0], hand[passed]] += copies
            holding[cards[passed, 1], hand[passed]] += copies
            passed += 1
        row, first, second = wins[hand[i]], holding[cards[i, 0]], holding[cards[i, 1]]
        for other in range(HANDS):
            row[other] += weaker[other] - first[other] - second[other]


def count_wins() -> Integers:
    """The showdowns that one combo of each hand wins against all the combos of each hand."""
    wins = np.zeros((HANDS, HANDS), np.int64)
    for board, copies in zip(*Runouts(0, DECK, kinds=(0, 0, 0, 0)).boards(), strict=True):
        live = np.flatnonzero(COMBO_MASKS & board == 0)
        strength = strengths(COMBO_MASKS[live] | board)
        order = np.argsort(strength, kind="stable")
        combos = live[order]
        add_wins(strength[order], HAND_OF_COMBO[combos], COMBO_CARDS[combos], int(copies), wins)
    return wins // HAND_SIZES[:, None]


if __name__ == "__main__":
    rows = [("hand", *HAND_NAMES), *zip(HAND_NAMES, *count_wins().T, strict=True)]
    write_atomically(WINS_FILE, "".join(",".join(map(str, row)) + "\n" for row in rows))
