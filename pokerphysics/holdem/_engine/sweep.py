"""Exact equity of two ranges, in time that is linear in their sizes.

On each board every combo is evaluated once and sorted by strength. One sweep from the weakest up
then finds the opposing weight that each combo beats and ties.
"""

import math
from typing import NamedTuple

import numpy as np

from pokerphysics._support.jit import inline, outer
from pokerphysics._support.types import Array
from pokerphysics.holdem._cards import COMBO_CARDS, COMBOS, Integers
from pokerphysics.holdem._engine.compiled import (
    HANDS_PER_CALL,
    Holes,
    Indices,
    look_up,
    read_board,
    weight_by_card,
    whole,
    with_flush,
)
from pokerphysics.holdem._engine.runouts import Runouts
from pokerphysics.holdem._engine.threads import Threads
from pokerphysics.holdem._evaluator import STRENGTHS, Tables, tables

_END = COMBOS  # ends a linked list of combos


class Buckets(NamedTuple):
    """Working space in which the combos of each strength form a linked list."""

    first: Indices  # by strength
    following: Indices  # by combo
    levels: Indices  # the strengths that occur, strongest first
    passed: Integers  # by card and player: the weight of the combos swept so far

    @staticmethod
    def empty() -> "Buckets":
        """Space for any number of combos."""
        first, following, levels = np.full((3, STRENGTHS), _END, np.uint16)
        return Buckets(first, following, levels, np.zeros((52, 2), np.int64))


def swept_tally(weights: Array, runouts: Runouts, cards_left: int, threads: Threads) -> Array:
    """The tally of two ranges. `cards_left` is the size of the deck once both hands are dealt."""
    units = whole(weights)
    sums = runouts.symmetrised(_sums(units, runouts, threads))
    beaten, not_lost_to = sums[..., 0], sums[..., 1]
    blocked = weight_by_card(units)[:, COMBO_CARDS].sum(axis=2) - units
    opposing = (units.sum(axis=1, keepdims=True) - blocked)[::-1]
    faced = opposing * float(math.comb(cards_left, runouts.to_come))
    outcomes = [np.maximum(faced - not_lost_to, 0), beaten, not_lost_to - beaten]
    return np.stack(outcomes, axis=2) * weights[..., None]


def _sums(units: Integers, runouts: Runouts, threads: Threads) -> Array:
    """By player and combo, the weight beaten and the weight beaten or tied, over the boards."""
    combos = np.flatnonzero(units.any(axis=0))
    holes, weights = Holes.of(combos), np.ascontiguousarray(units[:, combos].T)
    table, (boards, copies), step = tables(), runouts.boards(), HANDS_PER_CALL // combos.size

    def sweep(start: int) -> Array:
        batch, sums = slice(start, start + step), np.zeros((combos.size, 2, 2))
        _sweep_boards(table, boards[batch], copies[batch], holes, weights, Buckets.empty(), sums)
        return sums

    dense = np.zeros((2, COMBOS, 2))
    dense[:, combos] = threads.total(sweep, range(0, boards.size, step)).swapaxes(0, 1)
    return dense


@outer
def _sweep_boards(
    table: Tables,
    boards: Integers,
    copies: Array,
    holes: Holes,
    weights: Integers,
    space: Buckets,
    sums: Array,
) -> None:
    for b in range(len(boards)):
        levels = _sort(table, boards[b], holes, space)
        _sweep(space, levels, holes.cards, weights, copies[b], sums)


@inline
def _sort(table: Tables, board: int, holes: Holes, space: Buckets) -> int:
    """Put each live combo in the bucket of its strength, and return the number of buckets."""
    first, following, levels, _ = space
    masks, keys, _ = holes
    key, shift = read_board(table, board)
    count = 0
    for i in range(len(masks)):
        if masks[i] & board:
            continue
        strength = with_flush(table, look_up(table, key + keys[i]), board | masks[i], shift)
        if first[strength] == _END:
            place = count
            while place > 0 and levels[place - 1] < strength:
                levels[place] = levels[place - 1]
                place -= 1
            levels[place] = strength
            count += 1
        following[i] = first[strength]
        first[strength] = i
    return count


@inline
def _sweep(
    space: Buckets, count: int, cards: Indices, weights: Integers, copies: float, sums: Array
) -> None:
    """Empty the buckets from the weakest up.

    By inclusion–exclusion, the weight passed that shares no card with the combo (a, b) is the
    total, less that with a, less that with b, plus that with both. Integers make this exact.
    """
    first, following, levels, passed = space
    for card in range(52):
        passed[card, 0] = passed[card, 1] = 0
    total_0 = total_1 = 0
    for level in range(count):
        strength = levels[count - 1 - level]
        i = first[strength]
        while i != _END:
            a, b = cards[i, 0], cards[i, 1]
            sums[i, 0, 0] += copies * (total_1 - passed[a, 1] - passed[b, 1])
            sums[i, 1, 0] += copies * (total_0 - passed[a, 0] - passed[b, 0])
            i = following[i]
        i = first[strength]
        while i != _END:
            a, b, weight_0, weight_1 = cards[i, 0], cards[i, 1], weights[i, 0], weights[i, 1]
            total_0 += weight_0
            total_1 += weight_1
            passed[a, 0] += weight_0
            passed[a, 1] += weight_1
            passed[b, 0] += weight_0
            passed[b, 1] += weight_1
            i = following[i]
        i = first[strength]
        while i != _END:
            a, b = cards[i, 0], cards[i, 1]
            sums[i, 0, 1] += copies * (total_1 - passed[a, 1] - passed[b, 1] + weights[i, 1])
            sums[i, 1, 1] += copies * (total_0 - passed[a, 0] - passed[b, 0] + weights[i, 0])
            i = following[i]
        first[strength] = _END
