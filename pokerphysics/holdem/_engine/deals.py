"""The ways to give each player one combo from their range, with no card dealt twice."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics._support.types import Array
from pokerphysics.holdem._cards import COMBO_MASKS, Integers

_SECONDS_TO_DECIDE = 10
_INFEASIBLE = 2  # a status of scipy.optimize.milp


class Deals(NamedTuple):
    """Deals, one a row."""

    combos: NDArray[np.uint16]  # by player
    used: Integers  # the mask of all the hole cards
    weights: Array


def narrowest_first(weights: Array) -> Integers:
    """The players in order of their number of combos."""
    return np.argsort(np.count_nonzero(weights, axis=1), kind="stable")


def all_deals(weights: Array, limit: float) -> Deals | None:
    """Every deal, or None if a step of listing them would try more than `limit`."""
    order = narrowest_first(weights)
    combos, used, product = np.zeros((1, 0), np.uint16), np.zeros(1, np.int64), np.ones(1)
    for row in weights[order]:
        choices = np.flatnonzero(row).astype(np.uint16)
        if used.size * choices.size > limit:
            return None
        deal, column = np.nonzero(used[:, None] & COMBO_MASKS[choices] == 0)
        choice = choices[column]
        combos = np.column_stack([combos[deal], choice])
        used, product = used[deal] | COMBO_MASKS[choice], product[deal] * row[choice]
    return Deals(np.ascontiguousarray(combos[:, np.argsort(order)]), used, product)


def representatives(deals: Deals, relabellings: list[Integers]) -> Deals:
    """One deal, with the weight of them all, for those that these symmetries map to each other."""
    keep, fixed_by = np.ones(deals.used.size, dtype=bool), np.zeros(deals.used.size)
    for relabelling in relabellings:
        same = np.ones_like(keep)
        for combos in deals.combos.T:
            keep &= ~same | (combos <= relabelling[combos])
            same &= combos == relabelling[combos]
        fixed_by += same
    copies = len(relabellings) / fixed_by[keep]
    return Deals(deals.combos[keep], deals.used[keep], deals.weights[keep] * copies)


def check_dealable(weights: Array) -> None:
    """Refuse ranges of which no deal exists."""
    if not (_dealt_greedily(weights) or _dealt_by_integer_program(weights)):
        raise InputError(
            "the ranges cannot be dealt together, since every choice of hands repeats a card; "
            "widen a range or remove a player"
        )


def _dealt_greedily(weights: Array) -> bool:
    """Whether it works to give each player in turn their lowest free combo, as it usually does."""
    used = 0
    for row in weights[narrowest_first(weights)]:
        free = COMBO_MASKS[(row > 0) & (COMBO_MASKS & used == 0)]
        if free.size == 0:
            return False
        used |= int(free[-1])
    return True


def _dealt_by_integer_program(weights: Array) -> bool:
    """Whether one combo can be chosen for each player, with each card in at most one.

    Backtracking would try every order of the players before it found them one card short.
    """
    from scipy.optimize import LinearConstraint, milp

    player, combo = np.nonzero(weights)
    one_each = LinearConstraint(player == np.arange(len(weights))[:, None], lb=1, ub=1)
    no_repeats = LinearConstraint(COMBO_MASKS[combo] >> np.arange(52)[:, None] & 1, ub=1)
    result = milp(
        np.zeros(combo.size),
        integrality=np.ones(combo.size, dtype=np.int64),
        constraints=[one_each, no_repeats],
        options={"time_limit": _SECONDS_TO_DECIDE},
    )
    if result.x is None and result.status != _INFEASIBLE:
        raise ConvergenceError("found no way to deal the ranges together in time; widen a range")
    return result.x is not None
