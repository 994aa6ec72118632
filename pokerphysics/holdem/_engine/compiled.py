"""What the compiled loops share. Importing this module imports Numba.

The loops allocate nothing and use no array expressions, which keeps their compilation short. Each
fills a tally of shape (players, 1326, players + 1). Entry [p, c, k] is the weight of the showdowns
in which player p holds combo c and is one of k winners; k = 0 stands for a loss.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.jit import inline
from pokerphysics._support.types import Array
from pokerphysics.holdem import _evaluator
from pokerphysics.holdem._cards import COMBO_CARDS, COMBO_MASKS, COMBO_OF_CARDS, SUIT_BITS, Integers
from pokerphysics.holdem._evaluator import Tables

Indices: TypeAlias = NDArray[np.uint16]

UNIT = 1 << 52  # a weight of 1 as an integer; 1,326 of them still fit in 63 bits
HANDS_PER_CALL = 5_000_000  # a loop then returns, so that progress shows and Ctrl-C is heard

look_up = inline(_evaluator.look_up)


class Holes(NamedTuple):
    """Some combos, as the loops read them."""

    mask: Integers
    key: Integers
    cards: Indices

    @staticmethod
    def of(combos: Integers) -> "Holes":
        """The combos with these indices."""
        masks = COMBO_MASKS[combos]
        return Holes(masks, _evaluator.keys(masks), COMBO_CARDS[combos].astype(np.uint16))


def whole(weights: Array) -> Integers:
    """Weights of at most 1 as integers, in which inclusion–exclusion cancels exactly."""
    return np.ceil(weights * UNIT).astype(np.int64)


def weight_by_card(weights: Integers) -> Integers:
    """The weight of each range's combos that hold each card, shape (players, 52)."""
    return np.asarray(np.where(COMBO_OF_CARDS >= 0, weights[:, COMBO_OF_CARDS], 0).sum(axis=2))


@inline
def read_board(table: Tables, board: int) -> tuple[int, int]:
    """The key of five cards, and the shift to the only suit that could make a flush."""
    key = shift = 0
    for suit in range(4):
        ranks = board >> 13 * suit & SUIT_BITS
        key += table.key[ranks]
        ranks &= ranks - 1
        if ranks & (ranks - 1):  # three cards or more
            shift = 13 * suit
    return key, shift


@inline
def with_flush(table: Tables, unsuited: int, cards: int, shift: int) -> np.uint16:
    """The better of a strength and of the flush that the cards have in the suit at `shift`."""
    flush = table.flush[cards >> shift & SUIT_BITS]
    return np.uint16(flush if flush > unsuited else unsuited)


@inline
def settle(values: Indices, rows: Indices, weight: float, tally: Array) -> None:
    """Tally a showdown of hands of these strengths, in which only the best share the pot."""
    best = sharers = 0
    for p in range(len(values)):
        best = values[p] if values[p] > best else best
    for p in range(len(values)):
        sharers += values[p] == best
    for p in range(len(values)):
        tally[p, rows[p], np.uint16(sharers * (values[p] == best))] += weight
