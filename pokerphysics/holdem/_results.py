"""What an equity calculation returns, and how it follows from a tally of showdowns."""

import math
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from pokerphysics._support.tables import Column, ResultTable, Tabular
from pokerphysics._support.types import Array
from pokerphysics.holdem._cards import COMBO_NAMES
from pokerphysics.holdem._range import Range


@dataclass(frozen=True, eq=False)
class HandEquities(Tabular):
    """How each of one player's combos fares. Every array has one entry a combo.

    Attributes
    ----------
    combos : tuple of str
        The combos that can be dealt; in a sampled result, those that were.
    probabilities : ndarray
        The chance of holding each, once the other ranges have taken their cards.
    wins, ties, equities, standard_errors : ndarray
        As in `Equity`, given that the player holds the combo.
    """

    combos: tuple[str, ...]
    probabilities: Array
    wins: Array
    ties: Array
    equities: Array
    standard_errors: Array

    def __repr__(self) -> str:
        return f"<HandEquities of {len(self.combos):,} combos>"

    def _table(self) -> ResultTable:
        columns = {"combo": Column(self.combos), "probability": Column(self.probabilities)}
        return ResultTable(columns | _chances(self))


@dataclass(frozen=True, eq=False)
class Equity(Tabular):
    """Each player's chances at a showdown. Every array has one entry a player.

    Attributes
    ----------
    equities : ndarray
        The expected share of the pot. These sum to 1.
    wins : ndarray
        The chance of taking the whole pot.
    ties : ndarray
        The chance of being one of several who split it.
    standard_errors : ndarray
        Of the equities; 0 if they are exact.
    method : {"exact", "sampled"}
        How they were found.
    runs, seed : int or None
        The number of showdowns sampled and their seed; None if exact.
    hands : tuple of HandEquities
        The same figures for each combo of each player.
    ranges : tuple of Range
        The ranges, less the combos that the board and the dead cards block.
    board, dead : str
        Those cards.
    """

    equities: Array
    wins: Array = field(repr=False)
    ties: Array = field(repr=False)
    standard_errors: Array
    method: Literal["exact", "sampled"]
    runs: int | None = field(repr=False)
    seed: int | None = field(repr=False)
    hands: tuple[HandEquities, ...] = field(repr=False)
    ranges: tuple[Range, ...] = field(repr=False)
    board: str = field(repr=False)
    dead: str = field(repr=False)

    def _table(self) -> ResultTable:
        columns = {
            "player": Column(np.arange(1, len(self.ranges) + 1)),
            "range": Column([str(hands) for hands in self.ranges]),
        }
        return ResultTable.of(
            self, columns | _chances(self), "board", "dead", "method", "runs", "seed"
        )


def _chances(result: HandEquities | Equity) -> dict[str, Column]:
    return {
        "win": Column(result.wins),
        "tie": Column(result.ties),
        "equity": Column(result.equities, "pots"),
        "equity_error": Column(result.standard_errors, "pots"),
    }


def rates(tally: Array, squares: Array) -> dict[str, Array]:
    """Wins, ties, equities and their errors, from rows of weights by the number of winners.

    Pots are counted in the least unit that every split divides. With unweighted ranges the last
    division is then the only rounding, and the result is the exact fraction's nearest float.
    """
    winners = range(1, tally.shape[1])
    pot = math.lcm(*winners)
    shares = np.array([0, *(pot // k for k in winners)], dtype=np.float64)
    total = tally.sum(axis=1)
    equities = tally @ shares / (pot * total)
    variance = (squares * (shares / pot - equities[:, None]) ** 2).sum(axis=1)
    # One more win and one more loss, so that a few draws that happen to agree are not called exact.
    variance += (squares.sum(axis=1) / total) ** 2 * (equities**2 + (1 - equities) ** 2)
    return {
        "wins": _frozen(tally[:, 1] / total),
        "ties": _frozen(tally[:, 2:].sum(axis=1) / total),
        "equities": _frozen(equities),
        "standard_errors": _frozen(np.minimum(np.sqrt(variance) / total, 0.5)),
    }


def hand_equities(tally: Array, squares: Array) -> HandEquities:
    """The result for one player, from that player's part of a tally."""
    totals = tally.sum(axis=1)
    dealt = np.flatnonzero(totals)
    return HandEquities(
        combos=tuple(COMBO_NAMES[combo] for combo in dealt),
        probabilities=_frozen(totals[dealt] / totals.sum()),
        **rates(tally[dealt], squares[dealt]),
    )


def _frozen(values: Array) -> Array:
    values.flags.writeable = False
    return values
