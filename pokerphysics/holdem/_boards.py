"""Heuristics for reading a board: its texture, the tier of a hand and the shape of a range."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.stored import Stored
from pokerphysics._support.tables import Column, ResultTable, Tabular
from pokerphysics._support.types import Array
from pokerphysics.holdem._cards import (
    ACE,
    COMBO_CARDS,
    COMBO_MASKS,
    DECK,
    RANKS,
    Cards,
    Integers,
    cards_in,
    disjoint_union,
    mask_of,
    read_board,
    read_hand,
    seen_cards,
)
from pokerphysics.holdem._draws import completing_cards
from pokerphysics.holdem._evaluator import CATEGORIES, QUADS, STRAIGHT, categories, strengths
from pokerphysics.holdem._range import Range, as_range, from_dense, live_weights, surviving_weights

TIER_NAMES = ("nut hands", "strong hands and big draws", "showdown value", "air")

_BUTTON_RANGE = "22+, A2, K98, Q98, J98, T98, 65s+"  # 35% of hands, in shorthand
_WET_FROM = 1.0
_DECENT_KICKER = RANKS.index("T")
_BIG_DRAW = 8  # outs
_ACE_HIGH = (3, "ace high")
_OUTCLASSED = "the board allows many better hands"
# The greatest share of all holdings that may beat a hand of tier 1, 2 and 3. On a board with no
# pair and few straights or flushes, these change no tier.
_NUT_LIMIT, _STRONG_LIMIT, _SHOWDOWN_LIMIT = 1 / 8, 1 / 4, 3 / 4
_MOST, _FEW = 0.8, 0.1  # shares of a range
_CAPPED_ABOVE = 0.01  # the share of all holdings that beat a range's best


@dataclass(frozen=True)
class Texture(Stored):
    """How well a flop connects with the hands that people play.

    Attributes
    ----------
    label : {"dry", "neutral", "wet"}
        Dry if the score is 0, neutral if it is under 1, and otherwise wet.
    score : float
        Over the live combos of a 35% range, the mean number of turn cards that leave a straight or
        a flush; all 47 for a combo that has one already.
    """

    label: Literal["dry", "neutral", "wet"]
    score: float


@dataclass(frozen=True)
class HandTier(Stored):
    """How strong a hand is on a board.

    Attributes
    ----------
    tier : int
        1 for nut hands, 2 for strong hands and big draws, 3 for showdown value and 4 for air.
    reason : str
        The rule that placed it, such as "overpair".
    category : str
        Of its best five cards, the board's included.
    beaten_by : float
        The share of all possible holdings that beat it as the board stands.
    """

    tier: int
    reason: str
    category: str
    beaten_by: float


@dataclass(frozen=True)
class RangeShape(Tabular):
    """How a range's weight is spread over the tiers on a board.

    Attributes
    ----------
    shape : {"linear", "polarised", "condensed"}
        Here tier 4 and ace high are weak, and the rest of tier 3 is medium. Condensed if tier 2
        and medium hands hold at least 80%. Otherwise polarised if medium hands hold at most 10%,
        while tiers 1 and 2 together, and weak hands, each hold at least 10%. Otherwise linear.
    capped : bool
        Whether `beaten_by` is above 1%.
    beaten_by : float
        The share of all possible holdings that beat the range's best combo as the board stands.
    shares : tuple of float
        The share of the range's weight in each of the four tiers.
    tiers : tuple of Range
        The part of the range in each.
    """

    shape: Literal["linear", "polarised", "condensed"]
    capped: bool
    beaten_by: float
    shares: tuple[float, ...]
    tiers: tuple[Range, ...] = field(repr=False)

    def _table(self) -> ResultTable:
        columns = {
            "tier": Column(np.arange(1, len(TIER_NAMES) + 1)),
            "name": Column(TIER_NAMES),
            "share": Column(self.shares),
            "range": Column([str(hands) for hands in self.tiers]),
        }
        return ResultTable.of(self, columns, "shape", "capped", "beaten_by")


def flop_texture(board: Cards) -> Texture:
    """Whether a flop of three cards is dry, neutral or wet.

    The score and its cut-offs were chosen to sort sixteen published example flops, and have been
    tried on no others.
    """
    flop = mask_of(read_board(board, (3,)))
    holes = COMBO_MASKS[live_weights(Range(_BUTTON_RANGE, dialect="shorthand"), flop) > 0]
    score = float(completing_cards(holes, flop, cards_in(DECK & ~flop)).sum(axis=1).mean())
    return Texture("dry" if score == 0 else "neutral" if score < _WET_FROM else "wet", score)


def hand_tier(hand: Cards, board: Cards) -> HandTier:
    """The tier of two cards on a board of 3 to 5, by the first rule that fits.

    1. The nuts; a straight or better that improves on the board; three of a kind with a hole card;
       two pair made by both hole cards.
    2. An overpair; top pair with a kicker of ten or better; a draw with at least eight outs to a
       straight or flush.
    3. Any other pair with a hole card; ace high; a board that shows a straight or better.
    4. The rest.

    Strength is relative. Whatever its name, a made hand is not in tier 1 if over an eighth of all
    holdings beat it, in tier 2 if over a quarter do, or in tier 3 if over three quarters do. An
    out counts only if it makes a hand fit for tier 2, and a hand that under half beat is not air.
    """
    combo, known = read_hand("the hand", hand), read_board(board, (3, 4, 5))
    cards = disjoint_union({"the hand": int(COMBO_MASKS[combo]), "the board": mask_of(known)})
    rules = _rules(np.array([combo]), known, mask_of(known))
    tier, reason = next(rule for rule, fits in rules.items() if fits[0])
    beaten_by = float(_beaten_by(COMBO_MASKS[combo], mask_of(known), mask_of(known)))
    return HandTier(tier, reason, CATEGORIES[categories(cards)], beaten_by)


def range_shape(
    hands: Range | str, board: Cards, *, dead: Cards = "", dialect: str = "standard"
) -> RangeShape:
    """The shape of a range on a board of 3 to 5 cards, from the tiers of `hand_tier`."""
    known = read_board(board, (3, 4, 5))
    seen = disjoint_union(seen_cards(known, dead))
    weights = surviving_weights("the range", as_range(hands, dialect), seen)
    combos = np.flatnonzero(weights)
    rules = _rules(combos, known, seen)
    tiers = np.zeros(weights.size, dtype=np.int64)
    tiers[combos] = np.select(list(rules.values()), [tier for tier, _ in rules])
    shares = tuple((np.bincount(tiers, weights, minlength=5)[1:] / weights.sum()).tolist())
    ace_high = np.argmax(list(rules.values()), axis=0) == list(rules).index(_ACE_HIGH)
    moved = weights[combos][ace_high].sum() / weights.sum()
    beaten_by = float(_beaten_by(COMBO_MASKS[combos], mask_of(known), seen).min())
    return RangeShape(
        shape=_shape(shares[0], shares[1], shares[2] - moved, shares[3] + moved),
        capped=beaten_by > _CAPPED_ABOVE,
        beaten_by=beaten_by,
        shares=shares,
        tiers=tuple(from_dense(weights * (tiers == tier)) for tier in (1, 2, 3, 4)),
    )


def _shape(
    nuts: float, strong: float, medium: float, weak: float
) -> Literal["linear", "polarised", "condensed"]:
    if strong + medium >= _MOST:
        return "condensed"
    return "polarised" if medium <= _FEW <= min(nuts + strong, weak) else "linear"


def _beaten_by(holes: Integers, board: int, seen: int) -> Array:
    """For each mask of hole cards, the share of the holdings with no card `seen` that beat it."""
    possible = np.sort(strengths(COMBO_MASKS[COMBO_MASKS & seen == 0] | board))
    above = possible.size - np.searchsorted(possible, strengths(holes | board), side="right")
    return np.asarray(above / max(possible.size, 1))


def _strong_outs(holes: Integers, board: int, seen: int) -> Integers:
    """For each mask, how many next cards leave a straight or a flush that is fit for tier 2."""
    coming = cards_in(DECK & ~seen)
    beaten = [_beaten_by(holes, board | 1 << card, seen | 1 << card) for card in coming]
    strong = np.transpose(beaten) <= _STRONG_LIMIT
    return np.asarray((completing_cards(holes, board, coming) & strong).sum(axis=1))


def _rules(
    combos: Integers, board: list[int], seen: int
) -> dict[tuple[int, str], NDArray[np.bool_]]:
    """Each tier and reason in order of precedence, with the combos that it fits."""
    shown, holes, ranks = mask_of(board), COMBO_MASKS[combos], np.array(board) % 13
    strength, category = strengths(holes | shown), categories(holes | shown)
    high, low = COMBO_CARDS[combos].T % 13
    matches = np.bincount(ranks, minlength=13)
    pocket, top = high == low, ranks.max()
    paired = max(np.flatnonzero(matches > 1), default=-1)
    # Beside four of a kind on the board a hole card is only a kicker.
    improves = (strength > strengths(shown)) & ~((category == QUADS) & (matches.max() == 4))
    kicker = np.select([high == top, low == top], [low, high], default=-1)
    outs = _strong_outs(holes, shown, seen) if len(board) < 5 else np.zeros_like(combos)
    beaten_by = _beaten_by(holes, shown, seen)
    nut, strong, showdown = (beaten_by <= x for x in (_NUT_LIMIT, _STRONG_LIMIT, _SHOWDOWN_LIMIT))

    plays_board = (category >= STRAIGHT) & ~improves
    made = (category >= STRAIGHT) & improves
    trips = (np.maximum(matches[high], matches[low]) + pocket >= 2) & ~plays_board
    two_pair = (matches[high] * matches[low] > 0) & (low > paired) & ~plays_board
    overpair, top_pair = pocket & (high > top), kicker >= _DECENT_KICKER
    return {
        (1, "the nuts"): beaten_by == 0,
        (1, "straight or better"): made & nut,
        (1, "three of a kind"): trips & nut,
        (1, "two pair with both cards"): two_pair & nut,
        (3, "playing the board"): plays_board & showdown,
        (2, _OUTCLASSED): (made | trips | two_pair) & strong,
        (2, "overpair"): overpair & strong,
        (2, "top pair with a good kicker"): top_pair & strong,
        (2, "big draw"): outs >= _BIG_DRAW,
        (3, _OUTCLASSED): (made | trips | two_pair | overpair | top_pair) & showdown,
        (3, "weaker pair"): (pocket | (matches[high] + matches[low] > 0)) & showdown,
        _ACE_HIGH: (high == ACE) & showdown,
        (3, "few hands beat it"): beaten_by < 1 / 2,
        (4, "air"): np.ones_like(pocket),
    }
