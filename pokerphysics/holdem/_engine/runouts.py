"""Every way to complete a board, counting once those that differ only by interchangeable suits."""

import itertools
import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.holdem._cards import COMBO_CARDS, COMBO_OF_CARDS, DECK, SUIT_BITS, Integers

_Permutation = tuple[int, ...]


@dataclass(frozen=True)
class Runouts:
    """The five-card boards that extend `board` with cards from `deck`, both masks.

    `kinds` labels each suit. Suits with the same label can be swapped without changing the board,
    the deck or any range.
    """

    board: int
    deck: int
    kinds: tuple[int, ...]

    @staticmethod
    def of(weights: Array, board: int, gone: int) -> "Runouts":
        """The runouts without the cards `gone`, for ranges with these weights, shape (n, 1326)."""
        deck = DECK & ~(board | gone)

        def interchangeable(a: int, b: int) -> bool:
            swap = tuple({a: b, b: a}.get(suit, suit) for suit in range(4))
            return all(
                ranks_in_suit(mask, a) == ranks_in_suit(mask, b) for mask in (board, deck)
            ) and (np.array_equal(weights, weights[:, relabelled(swap)]))

        kinds = (next((a for a in range(b) if interchangeable(a, b)), b) for b in range(4))
        return Runouts(board, deck, tuple(kinds))

    @property
    def to_come(self) -> int:
        """The number of cards that the board lacks."""
        return 5 - self.board.bit_count()

    @property
    def count(self) -> int:
        """The number of boards, before symmetry is used."""
        return math.comb(self.deck.bit_count(), self.to_come)

    @property
    def symmetries(self) -> list[_Permutation]:
        """The permutations of the suits that change nothing."""
        return [
            permutation
            for permutation in itertools.permutations(range(4))
            if tuple(self.kinds[suit] for suit in permutation) == self.kinds
        ]

    def boards(self) -> tuple[Integers, Array]:
        """The masks of the boards, and how many boards each one stands for."""
        twins = self._twins
        parts = [
            self._with_suit_lengths(lengths)
            for lengths in itertools.product(range(self.to_come + 1), repeat=4)
            if sum(lengths) == self.to_come and all(lengths[a] >= lengths[b] for a, b in twins)
        ]
        boards, fixed_by = map(np.concatenate, zip(*parts, strict=True))
        return boards, len(self.symmetries) / fixed_by

    def symmetrised(self, tally: Array) -> Array:
        """The mean of a tally by combo (axis 1) over the symmetries, which undoes their use."""
        images = [tally[:, relabelled(permutation)] for permutation in self.symmetries]
        return np.asarray(np.mean(images, axis=0))

    @property
    def _twins(self) -> list[tuple[int, int]]:
        pairs = itertools.combinations(range(4), 2)
        return [(a, b) for a, b in pairs if self.kinds[a] == self.kinds[b]]

    def _with_suit_lengths(self, lengths: tuple[int, ...]) -> tuple[Integers, Integers]:
        """The runouts with so many cards of each suit, and how many symmetries fix each.

        Of the runouts that are images of each other, this keeps the one in which interchangeable
        suits hold descending sets of ranks.
        """
        suits = np.ix_(
            *(rank_subsets(ranks_in_suit(self.deck, s), n) for s, n in enumerate(lengths))
        )
        boards = np.asarray(sum(ranks << 13 * suit for suit, ranks in enumerate(suits)))
        keep = np.ones(boards.shape, dtype=bool)
        copies = [np.ones_like(ranks) for ranks in suits]
        for a, b in self._twins:
            if lengths[a] == lengths[b]:
                keep &= suits[a] >= suits[b]
                copies[b] = copies[b] + (suits[a] == suits[b])
        return boards[keep] | self.board, np.asarray(math.prod(copies))[keep]


def ranks_in_suit(mask: int, suit: int) -> int:
    """The set of ranks that a mask has in one suit."""
    return mask >> 13 * suit & SUIT_BITS


def rank_subsets(ranks: int, size: int) -> Integers:
    """Every subset of so many of a set of ranks."""
    candidates = _rank_sets(size)
    return np.asarray(candidates[candidates & ranks == candidates])


@cache
def _rank_sets(size: int) -> Integers:
    return np.flatnonzero(np.bitwise_count(np.arange(1 << 13)) == size).astype(np.int64)


@cache
def relabelled(permutation: _Permutation) -> Integers:
    """The combo that each combo becomes when the suits are permuted."""
    cards = 13 * np.array(permutation)[COMBO_CARDS // 13] + COMBO_CARDS % 13
    return np.asarray(COMBO_OF_CARDS[*cards.T])
