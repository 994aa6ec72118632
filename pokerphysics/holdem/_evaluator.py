"""The strength of the best five of up to seven cards, by table look-up.

Strengths run from 0 (7-5-4-3-2) to 7,461 (a royal flush). A hand is worth the greater of two
entries: one for the ranks in a single suit, and one for how many cards it has of each rank. Those
counts are the base-5 digits of a key, so the key of a hand is the sum of its parts' keys. The
tables are built on first use, in milliseconds.
"""

import functools
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.errors import InputError
from pokerphysics._support.stored import Stored
from pokerphysics.holdem._cards import SUIT_BITS, Cards, Integers, mask_of, read_cards

CATEGORIES = (
    "high card",
    "pair",
    "two pair",
    "three of a kind",
    "straight",
    "flush",
    "full house",
    "four of a kind",
    "straight flush",
)
HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = range(9)
STRENGTHS = 7462

_LOW_RANKS = 7  # the key has a field for these ranks, and one for the six above them
_LOW_BITS = 17  # 5**7 < 2**17
_RANK_SETS: Integers = np.arange(1 << 13, dtype=np.int64)


class Tables(NamedTuple):
    """What `look_up` reads. A rank set is the thirteen bits of one suit."""

    key: NDArray[np.int32]  # by rank set
    flush: NDArray[np.int16]  # by rank set; 0 for fewer than five cards
    offset: NDArray[np.uint32]  # by the key's high field
    position: NDArray[np.uint16]  # by the key's low field
    unsuited: NDArray[np.int16]  # by offset + position
    category: NDArray[np.int8]  # by strength


@dataclass(frozen=True, order=True)
class HandValue(Stored):
    """The best five of some cards. A greater value wins the showdown.

    Attributes
    ----------
    strength : int
        From 0 (7-5-4-3-2) to 7,461 (a royal flush). Equal strengths tie.
    category : str
        From "high card" to "straight flush".
    """

    strength: int
    category: str


def evaluate(cards: Cards) -> HandValue:
    """The value of the best five of five, six or seven cards, such as ``"AhKh Qh7h2h"``."""
    hand = read_cards("the hand", cards)
    if not 5 <= len(hand) <= 7:
        raise InputError(f"a hand to evaluate must have 5, 6 or 7 cards; got {len(hand)}")
    mask = mask_of(hand)
    return HandValue(int(strengths(mask)), CATEGORIES[categories(mask)])


def strengths(hands: Integers | int) -> NDArray[np.int16]:
    """The strength of each mask of up to seven cards. Below five, only its category is defined."""
    table = tables()
    suits = _suits(hands)
    longest = functools.reduce(np.maximum, (table.flush[suit] for suit in suits))
    best: NDArray[np.int16] = np.maximum(longest, look_up(table, keys(hands)))
    return best


def categories(hands: Integers | int) -> NDArray[np.int8]:
    """The index in `CATEGORIES` of each mask of up to seven cards."""
    return tables().category[strengths(hands)]


def keys(hands: Integers | int) -> Integers:
    """The key of each mask, which counts its cards of each rank."""
    return np.asarray(sum(tables().key[suit] for suit in _suits(hands)), dtype=np.int64)


def look_up(table: Tables, key: Any) -> Any:
    """The strength of a key, or of an array of them, leaving flushes aside."""
    low, high = key & ((1 << _LOW_BITS) - 1), key >> _LOW_BITS
    return table.unsuited[table.offset[np.uint32(high)] + table.position[np.uint32(low)]]


def _suits(hands: Integers | int) -> list[Integers | int]:
    return [(hands >> 13 * suit) & SUIT_BITS for suit in range(4)]


@functools.cache
def tables() -> Tables:
    """Build the tables, with a minimal perfect hash of the keys of up to seven cards.

    The low fields are sorted by their number of cards, so those that can join a given high field
    are a prefix of that list. The prefixes are stored end to end.
    """
    low_field, low_size, low_sets = _rank_counts(range(_LOW_RANKS))
    high_field, high_size, high_sets = _rank_counts(range(_LOW_RANKS, 13))
    prefix = np.searchsorted(low_size, 7 - high_size, side="right")
    starts = np.cumsum(prefix) - prefix
    high = np.repeat(np.arange(prefix.size), prefix)
    low = np.arange(high.size) - starts[high]
    offset = np.zeros(high_field.max() + 1, dtype=np.uint32)
    position = np.zeros(low_field.max() + 1, dtype=np.uint16)
    offset[high_field], position[low_field] = starts, np.arange(low_field.size)

    unsuited, flush = _unsuited_scores(*(low_sets[:, low] | high_sets[:, high])), _flush_scores()
    five_cards = low_size[low] + high_size[high] == 5
    scores = np.union1d(unsuited[five_cards], flush[np.bitwise_count(_RANK_SETS) == 5])
    digits = [5**r if r < _LOW_RANKS else 5 ** (r - _LOW_RANKS) << _LOW_BITS for r in range(13)]
    key = sum((_RANK_SETS >> rank & 1) * digit for rank, digit in enumerate(digits))
    return Tables(
        key=np.asarray(key, dtype=np.int32),
        flush=np.searchsorted(scores, flush).astype(np.int16),
        offset=offset,
        position=position,
        unsuited=np.searchsorted(scores, unsuited).astype(np.int16),
        category=(scores >> 26).astype(np.int8),
    )


def _rank_counts(ranks: range) -> tuple[Integers, Integers, Integers]:
    """Every way to hold up to seven cards of these ranks, fewest cards first.

    Returns the field of the key, the number of cards, and the sets of ranks that are held at least
    once, twice, three times and four times.
    """
    counts = np.indices((5,) * len(ranks), dtype=np.int8).reshape(len(ranks), -1)[::-1]
    size = counts.sum(axis=0, dtype=np.int8)
    field = np.argsort(size, kind="stable")[: np.count_nonzero(size <= 7)]
    bits = 1 << np.array(ranks)
    sets = np.array([bits @ (counts[:, field] >= times) for times in (1, 2, 3, 4)])
    return field, size[field].astype(np.int64), sets


def _score(category: int, major: Integers, minor: Integers | int = 0) -> Integers:
    """A number that orders hands: by category, then by the ranks that make it, then by kickers."""
    return category << 26 | major << 13 | minor


def _unsuited_scores(held: Integers, pairs: Integers, trips: Integers, quads: Integers) -> Integers:
    top, straight = _top_ranks(), _straights()[held]
    three, two_pairs = top[1][trips], top[2][pairs]
    rules = [
        (quads > 0, _score(QUADS, quads, top[1][held ^ quads])),
        ((trips > 0) & (pairs != three), _score(FULL_HOUSE, three, top[1][pairs ^ three])),
        (straight > 0, _score(STRAIGHT, straight)),
        (trips > 0, _score(TRIPS, three, top[2][held ^ three])),
        (np.bitwise_count(pairs) > 1, _score(TWO_PAIR, two_pairs, top[1][held ^ two_pairs])),
        (pairs > 0, _score(PAIR, pairs, top[3][held ^ pairs])),
    ]
    high_card = _score(HIGH_CARD, top[5][held])
    return np.select([fits for fits, _ in rules], [score for _, score in rules], high_card)


def _flush_scores() -> Integers:
    straight = _straights()
    score = np.where(straight, _score(STRAIGHT_FLUSH, straight), _score(FLUSH, _top_ranks()[5]))
    return np.where(np.bitwise_count(_RANK_SETS) >= 5, score, 0)


def _top_ranks() -> list[Integers]:
    """Entry ``[n][ranks]`` keeps the highest n of a set of ranks."""
    highest = (1 << np.frexp(_RANK_SETS)[1].astype(np.int64)) >> 1
    top = [np.zeros_like(_RANK_SETS)]
    for _ in range(5):
        top.append(top[-1] | highest[_RANK_SETS ^ top[-1]])
    return top


def _straights() -> Integers:
    """The best straight in each set of ranks, from 1 (five high) to 10; 0 if there is none."""
    with_low_ace = _RANK_SETS << 1 | _RANK_SETS >> 12
    best = np.zeros_like(_RANK_SETS)
    for bottom in range(10):
        best[with_low_ace >> bottom & 0b11111 == 0b11111] = bottom + 1
    return best
