"""Exact showdowns between the 169 starting hands, all-in before the flop."""

import functools
import math
from pathlib import Path

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.holdem._cards import COMBO_MASKS, COMBOS_OF_HAND, HAND_OF_COMBO, HAND_SIZES, HANDS

WINS_FILE = Path(__file__).parents[1] / "data" / "preflop_wins.csv"
"""Written by scripts/tabulate_matchups.py."""


@functools.cache
def meetings() -> Array:
    """``[own, other]``: the chance of meeting the hand `other` among the 50 cards left."""
    one_each = [COMBO_MASKS[combos[0]] for combos in COMBOS_OF_HAND.values()]
    live = [np.bincount(HAND_OF_COMBO, COMBO_MASKS & mask == 0) for mask in one_each]
    return np.array(live) / math.comb(50, 2)


@functools.cache
def matchups() -> Array:
    """The chances of a win, a tie and a loss, shape (3, 169, 169).

    Entry ``[outcome, own, other]`` is the chance that a player who holds the hand `own` meets the
    hand `other`, dealt from the 50 cards left, and that the showdown ends so. Hands are in the
    order of `HAND_NAMES`.
    """
    wins = np.loadtxt(WINS_FILE, np.int64, delimiter=",", skiprows=1, usecols=range(1, HANDS + 1))
    showdowns = math.comb(50, 2) * math.comb(48, 5)
    losses = wins.T * HAND_SIZES // HAND_SIZES[:, None]
    ties = np.rint(showdowns * meetings()) - wins - losses
    return np.asarray(np.array([wins, ties, losses]) / showdowns)
