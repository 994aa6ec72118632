"""Equity of any number of ranges from a weighted random sample.

Each player in turn draws from the combos that are still free, and the deal is weighted by the
product of the weights that were free. Its law is then that of independent draws which happen not
to collide, yet no time is lost on collisions, however common they are.
"""

from typing import NamedTuple

import numpy as np

from pokerphysics._support.errors import ConvergenceError
from pokerphysics._support.jit import inline, outer
from pokerphysics._support.types import Array
from pokerphysics.holdem._cards import COMBO_OF_CARDS, COMBOS, Integers
from pokerphysics.holdem._engine.compiled import (
    UNIT,
    Holes,
    Indices,
    look_up,
    read_board,
    settle,
    weight_by_card,
    whole,
    with_flush,
)
from pokerphysics.holdem._engine.deals import narrowest_first
from pokerphysics.holdem._engine.threads import Threads
from pokerphysics.holdem._evaluator import Tables, tables

_RUNS_PER_CALL = 100_000
_MIN_EFFECTIVE_RUNS = 50
_TRIES = 24  # of drawing a combo by rejection, before walking through the range instead


class Dealer(NamedTuple):
    """The ranges that hands are drawn from, by player, and space for one deal."""

    weights: Integers  # by combo
    by_card: Integers  # the weight of the combos that hold each card
    combos: Indices  # those in the range come first
    sizes: Integers
    totals: Integers
    combo_of_cards: Integers
    dealt: Indices
    values: Indices  # the strengths of the dealt combos

    @staticmethod
    def of(weights: Integers) -> "Dealer":
        """The dealer for these weights, shape (players, 1326), each at most `UNIT`."""
        return Dealer(
            weights,
            weight_by_card(weights),
            np.argsort(weights == 0, axis=1, kind="stable").astype(np.uint16),
            np.count_nonzero(weights, axis=1),
            weights.sum(axis=1),
            COMBO_OF_CARDS,
            np.zeros(len(weights), np.uint16),
            np.zeros(len(weights), np.uint16),
        )


def sampled_tally(
    weights: Array, board: int, seen: int, runs: int, seed: int, threads: Threads
) -> tuple[Array, Array]:
    """The tally of `runs` random showdowns, and the tally of their squared weights."""
    order = narrowest_first(weights)  # which keeps the weights of the deals most even
    table, holes, units = tables(), Holes.of(np.arange(COMBOS)), whole(weights[order])
    to_come = 5 - board.bit_count()

    def sample_from(start: int) -> Array:
        random, batch = np.random.default_rng([start, seed]), min(_RUNS_PER_CALL, runs - start)
        dealer, sums = Dealer.of(units), np.zeros((2, len(units), COMBOS, len(units) + 1))
        _sample(table, holes, dealer, board, to_come, seen, batch, random, sums[0], sums[1])
        return sums

    tally, squares = threads.total(sample_from, range(0, runs, _RUNS_PER_CALL))
    if tally[0].sum() ** 2 <= _MIN_EFFECTIVE_RUNS * squares[0].sum():
        raise ConvergenceError(
            f"the ranges collide so often that {runs:,} runs are worth fewer than "
            f"{_MIN_EFFECTIVE_RUNS} showdowns; ask for more runs or widen the ranges"
        )
    return tally[np.argsort(order)], squares[np.argsort(order)]


@outer
def _sample(
    table: Tables,
    holes: Holes,
    dealer: Dealer,
    known: int,
    to_come: int,
    seen: int,
    runs: int,
    random: np.random.Generator,
    tally: Array,
    squares: Array,
) -> None:
    for _ in range(runs):
        used, weight = seen, 1.0
        for p in range(len(dealer.sizes)):
            free = _free_weight(dealer, holes.cards, p)
            weight *= free / UNIT
            if free == 0:
                break
            dealer.dealt[p] = combo = _draw(dealer, holes.mask, p, used, free, random)
            used |= holes.mask[combo]
        if weight == 0:
            continue
        board, missing = known, to_come
        while missing:
            card = 1 << int(52 * random.random())
            if not card & (used | board):
                board |= card
                missing -= 1
        key, shift = read_board(table, board)
        for p in range(len(dealer.sizes)):
            i = dealer.dealt[p]
            unsuited = look_up(table, key + holes.key[i])
            dealer.values[p] = with_flush(table, unsuited, board | holes.mask[i], shift)
        settle(dealer.values, dealer.dealt, weight, tally)
        settle(dealer.values, dealer.dealt, weight * weight, squares)


@inline
def _free_weight(dealer: Dealer, cards: Indices, p: int) -> int:
    """The weight of player p's combos that share no card with the earlier players' hands."""
    free: int = dealer.totals[p]
    for j in range(2 * p):
        card = cards[dealer.dealt[j >> 1], j & 1]
        free -= dealer.by_card[p, card]
        for k in range(j):
            other = cards[dealer.dealt[k >> 1], k & 1]
            free += dealer.weights[p, dealer.combo_of_cards[card, other]]
    return free


@inline
def _draw(
    dealer: Dealer, masks: Integers, p: int, used: int, free: int, random: np.random.Generator
) -> int:
    """One of player p's free combos, in proportion to its weight."""
    for _ in range(_TRIES):
        point = dealer.sizes[p] * random.random()
        combo: int = dealer.combos[p, int(point)]
        if not masks[combo] & used and (point - int(point)) * UNIT < dealer.weights[p, combo]:
            return combo
    left = int(free * random.random())
    for j in range(dealer.sizes[p]):
        if not masks[dealer.combos[p, j]] & used:
            combo = dealer.combos[p, j]
            left -= dealer.weights[p, combo]
            if left < 0:
                break
    return combo
