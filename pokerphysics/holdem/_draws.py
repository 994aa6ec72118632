"""Outs: the next cards that improve a hand."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.checks import choice
from pokerphysics._support.errors import InputError
from pokerphysics._support.tables import Column, ResultTable, Tabular
from pokerphysics.holdem._cards import (
    CARD_NAMES,
    COMBO_MASKS,
    DECK,
    Cards,
    Integers,
    cards_in,
    disjoint_union,
    read_board,
    read_hand,
    seen_cards,
)
from pokerphysics.holdem._evaluator import (
    CATEGORIES,
    FLUSH,
    STRAIGHT,
    STRAIGHT_FLUSH,
    categories,
    keys,
    strengths,
)
from pokerphysics.holdem._odds import DrawOdds, draw_odds

DRAWN_TO = (STRAIGHT, FLUSH, STRAIGHT_FLUSH)


@dataclass(frozen=True)
class Outs(Tabular):
    """The next cards that help a hand.

    Attributes
    ----------
    cards : tuple of str
        The outs, highest first.
    makes : tuple of str
        The category of hand that each one gives.
    odds : DrawOdds
        The chance that one of them comes. Draws that need two cards are not in it.
    """

    cards: tuple[str, ...]
    makes: tuple[str, ...]
    odds: DrawOdds

    def _table(self) -> ResultTable:
        return ResultTable(
            {"card": Column(self.cards), "makes": Column(self.makes)}, odds=self.odds
        )


def outs(
    hand: Cards, board: Cards, *, target: str = "straight", against: Cards = "", dead: Cards = ""
) -> Outs:
    """The outs of a hand on the flop or the turn.

    An out raises the hand's category, to `target` or better, and above what the board would show
    alone. Below a straight it must also match the rank of a hole card.

    Parameters
    ----------
    hand, board : str
        Two cards, and three or four.
    target : str
        The least category that counts, from "pair" to "straight flush".
    against : str, optional
        An opponent's two cards. An out is then any card after which the hand is ahead of them.
    dead : str
        Cards that cannot come.

    Examples
    --------
    >>> outs("AhKh", "Qh7h2c").odds.outs
    9
    """
    least = CATEGORIES.index(choice("target", target, CATEGORIES[1:]))
    known = read_board(board, (3, 4))
    hole = int(COMBO_MASKS[read_hand("the hand", hand)])
    other = int(COMBO_MASKS[read_hand("the opponent's hand", against)]) if against else 0
    places = {"the hand": hole, "the opponent's hand": other, **seen_cards(known, dead)}
    unseen = np.array(cards_in(DECK & ~disjoint_union(places)), dtype=np.int64)
    if unseen.size < 5 - len(known):
        raise InputError("the dead cards leave too few to finish the board; give fewer")
    shown, coming = places["the board"], 1 << unseen
    made = categories(hole | shown | coming)
    if other:
        helps = strengths(hole | shown | coming) > strengths(other | shown | coming)
    else:
        matches = np.isin(keys(coming), keys(1 << np.array(cards_in(hole))))
        improves = (made > categories(hole | shown)) & (made > categories(shown | coming))
        helps = improves & (made >= least) & (matches | (made >= STRAIGHT))
    street = "flop" if len(known) == 3 else "turn"
    return Outs(
        cards=tuple(CARD_NAMES[card] for card in unseen[helps]),
        makes=tuple(CATEGORIES[category] for category in made[helps]),
        odds=draw_odds(int(helps.sum()), street=street, unseen=unseen.size),
    )


def completing_cards(holes: Integers, board: int, cards: list[int]) -> NDArray[np.bool_]:
    """For each mask of hole cards, which of the next `cards` leave it with a straight or a flush.

    A card counts only if the hand is then in a higher category than the board alone.
    """
    coming = 1 << np.array(cards)
    made = categories(holes[:, None] | board | coming)
    counts = np.isin(made, DRAWN_TO) & (made > categories(board | coming))
    return np.asarray(counts & (holes[:, None] & coming == 0))
