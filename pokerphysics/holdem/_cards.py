"""Cards, the 1,326 two-card combos and the 169 starting hands.

Card ``13 * suit + rank`` is bit number ``card`` of a mask, so a set of cards is one integer and
each suit is thirteen adjacent bits of it.
"""

import itertools
import re
from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.checks import shown
from pokerphysics._support.errors import InputError

Integers: TypeAlias = NDArray[np.int64]
Cards: TypeAlias = str | list[str] | tuple[str, ...]
"""Cards as text, such as ``"Qh7h2c"`` or ``"q♥ 10♥ 2♣"``, or as a list of such texts."""

RANKS = "23456789TJQKA"
ACE = RANKS.index("A")
SUITS = "shdc"
SUIT_BITS = (1 << 13) - 1
DECK = (1 << 52) - 1
CARD_NAMES = tuple(rank + suit for suit in SUITS for rank in RANKS)

CARD_PATTERN = "(?:10|[2-9tjqka])[shdc♠♥♦♣♤♡♢♧][\ufe0e\ufe0f]?"
_SUIT_LETTERS = str.maketrans("♠♥♦♣♤♡♢♧", SUITS * 2)

_DESCENDING = [13 * suit + rank for rank in reversed(range(13)) for suit in range(4)]
COMBO_CARDS: Integers = np.array(
    sorted(
        itertools.combinations(_DESCENDING, 2),
        key=lambda c: (-(c[0] % 13), -(c[1] % 13), c[0] // 13 != c[1] // 13),
    ),
    dtype=np.int64,
)
COMBO_MASKS: Integers = (1 << COMBO_CARDS).sum(axis=1)
COMBO_NAMES = tuple(CARD_NAMES[a] + CARD_NAMES[b] for a, b in COMBO_CARDS.tolist())
COMBOS = len(COMBO_NAMES)

COMBO_OF_CARDS: Integers = np.full((52, 52), -1, dtype=np.int64)
COMBO_OF_CARDS[*COMBO_CARDS.T] = COMBO_OF_CARDS[*COMBO_CARDS.T[::-1]] = np.arange(COMBOS)


def hand_name(high: int, low: int, kind: str) -> str:
    """The name of a starting hand, such as "QQ" or "AKs"; `kind` is "s" or "o"."""
    return RANKS[high] + RANKS[low] + ("" if high == low else kind)


# The usual 13 × 13 grid, row by row: aces first, suited hands above the diagonal.
HAND_NAMES = tuple(
    hand_name(max(row, column), min(row, column), "s" if row > column else "o")
    for row, column in itertools.product(reversed(range(13)), repeat=2)
)
_CELLS = {name: cell for cell, name in enumerate(HAND_NAMES)}
HAND_OF_COMBO: Integers = np.array(
    [
        _CELLS[hand_name(a % 13, b % 13, "s" if a // 13 == b // 13 else "o")]
        for a, b in COMBO_CARDS.tolist()
    ]
)
HANDS = len(HAND_NAMES)
HAND_SIZES: Integers = np.bincount(HAND_OF_COMBO)  # combos
COMBOS_OF_HAND = {name: np.flatnonzero(cell == HAND_OF_COMBO) for name, cell in _CELLS.items()}


def by_hand(values: NDArray[np.float64] | NDArray[np.bool_]) -> NDArray[np.float64]:
    """The sums of one value per combo over each cell of the 13 × 13 grid."""
    return np.bincount(HAND_OF_COMBO, values).astype(np.float64).reshape(13, 13)


def read_cards(name: str, cards: Cards) -> list[int]:
    """The cards that the argument `name` lists, in order. None may be repeated."""
    parts = cards if isinstance(cards, list | tuple) else [cards]
    if not all(isinstance(part, str) for part in parts):
        raise InputError(f"{name} must be cards as text, such as 'Qh7h2c'; got {shown(cards)}")
    result: list[int] = []
    for match in re.finditer(rf"({CARD_PATTERN})|[^\s,\[\]]+", " ".join(parts), re.I):
        if match[1] is None:
            raise InputError(
                f"cannot read {shown(match[0])} in {name}: a card is a rank (2-9, T, J, Q, K, A) "
                "and a suit (s, h, d, c), such as Qh"
            )
        text = match[1].casefold().replace("10", "t").translate(_SUIT_LETTERS)
        card = CARD_NAMES.index(text[0].upper() + text[1])
        if card in result:
            raise InputError(f"{CARD_NAMES[card]} is repeated in {name}; give each card once")
        result.append(card)
    return result


def read_hand(name: str, cards: Cards) -> int:
    """The index of the combo that the argument `name` holds."""
    hole = read_cards(name, cards)
    if len(hole) != 2:
        raise InputError(f"{name} must be two cards, such as AhKh; got {shown(cards)}")
    return int(COMBO_OF_CARDS[*hole])


def read_board(cards: Cards, sizes: tuple[int, ...]) -> list[int]:
    """The cards of a board, which must have one of the given `sizes`."""
    board = read_cards("the board", cards)
    if len(board) not in sizes:
        *others, last = sizes
        wanted = f"{', '.join(map(str, others))} or {last}" if others else last
        raise InputError(f"the board must have {wanted} cards; got {len(board)}")
    return board


def mask_of(cards: Iterable[int]) -> int:
    """The mask of distinct cards."""
    return sum(1 << card for card in cards)


def cards_in(mask: int) -> list[int]:
    """The cards of a mask, highest rank first."""
    return [card for card in _DESCENDING if mask >> card & 1]


def names(cards: Iterable[int]) -> str:
    """Cards as text, such as "Qh7h2c"."""
    return "".join(CARD_NAMES[card] for card in cards)


def disjoint_union(places: dict[str, int]) -> int:
    """The union of named masks. A card that is in two of them is refused."""
    for (first, a), (second, b) in itertools.combinations(places.items(), 2):
        if a & b:
            raise InputError(
                f"{CARD_NAMES[cards_in(a & b)[0]]} is repeated, in {first} and in {second}; "
                "give each card once"
            )
    return sum(places.values())


def seen_cards(board: list[int], dead: Cards) -> dict[str, int]:
    """The masks of the board and of the dead cards, named for `disjoint_union`."""
    return {
        "the board": mask_of(board),
        "the dead cards": mask_of(read_cards("the dead cards", dead)),
    }
