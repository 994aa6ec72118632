"""The arithmetic of a deal: the chip split, and amounts in whole cents."""

import numpy as np

from pokerphysics._support.types import Array

MAX_POOL = 1e11
"""Floating point keeps a hundredth of a cent up to here."""


def chip_split(stacks: Array, prizes: Array) -> Array:
    """Everyone still in takes the lowest prize left, and shares the rest in proportion to chips.

    There are no more `prizes` than players.
    """
    ladder, left = np.pad(prizes, (0, stacks.size - prizes.size)), np.count_nonzero(stacks)
    least = ladder[left - 1]
    shared: Array = least + (ladder[:left] - least).sum() * stacks / stacks.sum()
    shared[stacks == 0] = ladder[left:].sum() / max(stacks.size - left, 1)
    return shared


def to_the_cent(amounts: Array) -> Array:
    """Round each amount up or down to a cent, so that the total stays the same to the cent.

    The largest remainders are rounded up. Equal amounts go up together if there are cents enough.
    Any cents that are then still left go to the first of those that were passed over.
    """
    cents, remainders = np.divmod(np.round(100 * amounts, 4), 1)
    spare = round(100 * amounts.sum()) - int(cents.sum())
    passed_over: list[int] = []
    for remainder in np.unique(remainders[remainders > 0])[::-1]:
        equal = np.flatnonzero(remainders == remainder)
        if equal.size <= spare:
            cents[equal] += 1
            spare -= equal.size
        else:
            passed_over.extend(equal)
    cents[passed_over[:spare]] += 1
    return np.asarray(cents / 100)
