"""Exact equity of a small spot, from every deal on every board at once.

This needs NumPy alone, and is done long before Numba would have loaded.
"""

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.holdem._cards import COMBO_MASKS, COMBOS
from pokerphysics.holdem._engine.deals import Deals
from pokerphysics.holdem._engine.runouts import Runouts
from pokerphysics.holdem._evaluator import strengths


def direct_tally(deals: Deals, runouts: Runouts) -> Array:
    """The tally of these deals, laid out as the compiled loops lay out theirs."""
    boards, copies = runouts.boards()
    combos, rows = np.unique_inverse(deals.combos.T)
    values = strengths(COMBO_MASKS[combos, None] | boards)[rows]  # by player, deal and board
    wins = values == values.max(axis=0)
    sharers = wins * wins.sum(axis=0, dtype=np.int8)
    ways = np.where(deals.used[:, None] & boards, 0, copies)
    players = len(rows)
    tally = np.zeros((players, COMBOS, players + 1))
    for p, k in np.ndindex(players, players + 1):
        weights = deals.weights * np.einsum("db,db->d", sharers[p] == k, ways)
        tally[p, :, k] = np.bincount(deals.combos[:, p], weights, COMBOS)
    return runouts.symmetrised(tally)
