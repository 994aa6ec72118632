"""A range: the two-card combos that a player may hold, each with a weight."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from pokerphysics._support.checks import choice, number, shown
from pokerphysics._support.errors import InputError
from pokerphysics._support.stored import Plain, Stored
from pokerphysics._support.types import Array
from pokerphysics.holdem import _evaluator
from pokerphysics.holdem._cards import (
    COMBO_CARDS,
    COMBO_MASKS,
    COMBO_NAMES,
    COMBOS,
    HAND_OF_COMBO,
    Cards,
    Integers,
    by_hand,
    cards_in,
    mask_of,
    names,
    read_board,
    read_cards,
    read_hand,
)
from pokerphysics.holdem._format import notation
from pokerphysics.holdem._parse import DIALECTS, parse


class Range(Stored):
    """An immutable set of two-card combos, each with a weight above 0 and at most 1.

    ``len`` counts the combos whatever their weights, and iteration gives their names. ``a | b``
    keeps the greater weight of each combo and ``a & b`` the smaller; ``a - b`` subtracts weights,
    stopping at 0; ``~a`` is ``Range("100%") - a``; ``0.5 * a`` scales the weights. ``"AKs" in a``
    and ``b <= a`` test inclusion. ``str`` gives compact notation that reads back as the same range.

    Parameters
    ----------
    text : str
        Tokens such as ``55+``, ``ATs+``, ``A5s-A2s``, ``T9s-65s``, ``AhKh``, ``QQ:0.5`` and
        ``15%``, separated by commas or spaces. Where tokens overlap, the later sets the weight.
    dialect : {"standard", "shorthand"}
        In shorthand ``AT`` is ATo+ and ATs+, ``A85`` is A8o+ and A5s+, and ``65s+`` climbs the
        connectors to AKs. The standard dialect refuses ``65s+`` if that would change the range.

    Examples
    --------
    >>> len(Range("JJ+, AK")), str(Range("QQ+") | Range("JJ, AKs:0.5"))
    (40, 'JJ+,AKs:0.5')
    """

    __slots__ = ("_weights",)

    def __init__(self, text: str = "", *, dialect: str = "standard") -> None:
        if not isinstance(text, str):
            raise InputError(f"a range must be text, such as 'QQ+,AKs'; got {shown(text)}")
        self._weights = parse(text, choice("dialect", dialect, DIALECTS))

    def _plain(self) -> Plain:
        return {"_weights": self._weights}

    @staticmethod
    def from_weights(weights: Mapping[str, float]) -> "Range":
        """The range with these weights, from 0 to 1, by combo: ``{"AhKh": 0.5}``."""
        if not isinstance(weights, Mapping):
            raise InputError(f"weights must be like {{'AhKh': 0.5}}; got {shown(weights)}")
        dense = np.zeros(COMBOS)
        for combo, weight in weights.items():
            index = read_hand("a combo", combo)
            dense[index] = number(f"the weight of {combo}", weight, at_least=0, at_most=1)
        return from_dense(dense)

    @property
    def combos(self) -> tuple[str, ...]:
        """The name of each combo, such as "AhKh", from the highest cards to the lowest."""
        return tuple(COMBO_NAMES[combo] for combo in np.flatnonzero(self._weights))

    @property
    def cards(self) -> Integers:
        """Each combo's cards, shape (n, 2), as 13 × suit + rank: suits "shdc", the deuce rank 0."""
        return COMBO_CARDS[self._weights > 0]

    @property
    def weights(self) -> Array:
        """Each combo's weight, shape (n,)."""
        return self._weights[self._weights > 0]

    def without(self, dead: Cards) -> "Range":
        """The combos that hold none of these cards."""
        return from_dense(live_weights(self, _dead_mask(dead)))

    def count(self, *, dead: Cards = "") -> float:
        """The sum of the weights of the combos that hold no dead card."""
        return math.fsum(live_weights(self, _dead_mask(dead)))

    def percent(self, *, dead: Cards = "") -> float:
        """`count`, as a percentage of all the combos that the dead cards leave."""
        return 100 * self.count(dead=dead) / math.comb(52 - _dead_mask(dead).bit_count(), 2)

    def grid(self, *, dead: Cards = "") -> Array:
        """The share of each starting hand's live combos that is in the range, shape (13, 13).

        Aces come first and suited hands lie above the diagonal. A hand with no live combo has 0.
        """
        mask = _dead_mask(dead)
        return by_hand(live_weights(self, mask)) / np.maximum(by_hand(COMBO_MASKS & mask == 0), 1)

    def strengths(self, board: Cards) -> Integers:
        """Each combo's strength on a board of 3 to 5 cards, shape (n,); the greater wins.

        No combo may hold a card of the board: call ``without(board)`` first.
        """
        mask = mask_of(read_board(board, (3, 4, 5)))
        holes = COMBO_MASKS[self._weights > 0]
        if shared := mask & int(np.bitwise_or.reduce(holes)):
            raise InputError(
                f"the range and the board share {names(cards_in(shared))}; "
                "remove the blocked combos with without(board)"
            )
        return _evaluator.strengths(holes | mask).astype(np.int64)

    def notation(self, *, dialect: str = "standard") -> str:
        """The range in compact form."""
        return notation(self._weights, choice("dialect", dialect, DIALECTS))

    def __str__(self) -> str:
        return self.notation()

    def __repr__(self) -> str:
        text = str(self)
        return f"Range({text!r})" if len(text) <= 200 else f"<Range of {len(self):,} combos>"

    def __len__(self) -> int:
        return int(np.count_nonzero(self._weights))

    def __iter__(self) -> Iterator[str]:
        return iter(self.combos)

    def __contains__(self, hands: "Range | str") -> bool:
        return bool(self._weights[as_range(hands)._weights > 0].all())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Range) and np.array_equal(self._weights, other._weights)

    def __hash__(self) -> int:
        return hash(tuple(self._weights.tolist()))

    def __le__(self, other: "Range | str") -> bool:
        return not self - other

    def __or__(self, other: "Range | str") -> "Range":
        return from_dense(np.maximum(self._weights, as_range(other)._weights))

    def __and__(self, other: "Range | str") -> "Range":
        return from_dense(np.minimum(self._weights, as_range(other)._weights))

    def __sub__(self, other: "Range | str") -> "Range":
        return from_dense(np.maximum(self._weights - as_range(other)._weights, 0))

    def __invert__(self) -> "Range":
        return from_dense(1 - self._weights)

    def __mul__(self, factor: float) -> "Range":
        return from_dense(self._weights * number("the factor", factor, at_least=0, at_most=1))

    __rmul__ = __mul__
    __array_ufunc__ = None  # a NumPy factor must defer to __rmul__, not iterate over the range


def as_range(hands: Range | str, dialect: str = "standard") -> Range:
    """A range as it is, or the range that some text describes."""
    return hands if isinstance(hands, Range) else Range(hands, dialect=dialect)


def starting_hand(text: str) -> int:
    """The cell of the 13 × 13 grid that holds a hand such as "A9o", "77" or "Ah9d"."""
    cells = np.unique(HAND_OF_COMBO[Range(text)._weights > 0])
    if cells.size != 1:
        raise InputError(f"give one hand, such as A9o, A9s, 77 or Ah9d; got {shown(text)}")
    return int(cells[0])


def from_dense(weights: Array) -> Range:
    """The range with one weight for each of the 1,326 combos."""
    result = Range.__new__(Range)
    result._weights = weights
    return result


def live_weights(hands: Range, dead: int) -> Array:
    """The weight of each of the 1,326 combos, or 0 if it holds a card of the mask `dead`."""
    return np.where(COMBO_MASKS & dead, 0.0, hands._weights)


def surviving_weights(name: str, hands: Range, seen: int) -> Array:
    """`live_weights`, refusing a range of which nothing is left."""
    weights = live_weights(hands, seen)
    if not hands:
        raise InputError(f"{name} is empty; give at least one hand")
    if not weights.any():
        raise InputError(
            f"{name}, {shown(str(hands))}, has no combo left without {names(cards_in(seen))}; "
            "widen the range or change the cards"
        )
    return weights


def _dead_mask(dead: Cards) -> int:
    cards = read_cards("the dead cards", dead)
    if len(cards) > 50:
        raise InputError("the dead cards leave no hand to deal; give at most 50")
    return mask_of(cards)
