"""The same deal as `reference`, from one random word per table.

The word picks an outcome, whose gains are added to the whole table at once. Only a called all-in
or a short stack needs a showdown; the cards that matter then are drawn given the outcome.
"""

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.jit import inline
from pokerphysics.simulation._cards import vectors as v
from pokerphysics.simulation._cards.alias import Law, pick_outcome
from pokerphysics.simulation._cards.outcomes import CALLED, SMALL_POT
from pokerphysics.simulation._cards.random import step, uniform
from pokerphysics.simulation._cards.reference import bets_blind
from pokerphysics.simulation._cards.room import Dealer, Listed, Table, Tables, seat_at


@inline
def pay_quiet_tables(
    tables: Tables, dealer: Dealer, laws: NDArray[Law], blind: float, listed: Listed
) -> tuple[int, v.Row]:
    """The hot loop. Draw each table's outcome, and pay it, or else list the table for a showdown.

    Returns how many are listed, and the largest stack in each seat of the others. Indices are
    unsigned, which spares the test for a negative one.
    """
    rng, at_least = dealer.rng, dealer.at_least
    a, b, c, counter = rng.a, rng.b, rng.c, rng.counter  # in registers
    index, count, highest = 0, 0, v.repeated(0.0)
    while index < at_least[2]:
        size = tables[np.uint64(index)].seated
        law, end = laws[np.uint64(size)], at_least[np.uint64(size)]
        called = np.uint64(size * (size - 1) // 2)  # the first outcomes: an all-in for each pair
        while index < end:
            word, a, b, c, counter = step(a, b, c, counter)
            table, outcome = tables[np.uint64(index)], pick_outcome(law, word)
            stacks = v.load(table.stacks)
            if v.seldom(outcome < called) or v.seldom(v.seats_at_most(stacks, blind)):
                entry = listed[np.uint64(count)]
                entry.table, entry.outcome, count = index, outcome, count + 1
            else:
                blinder = np.uint32(table.blinder)
                stacks = stacks + v.load(law.gains[outcome], v.LANES - blinder) * blind
                v.store(table.stacks, stacks)
                highest, table.blinder = v.greater(highest, stacks), law.next_seat[blinder]
            index += 1
    rng.a, rng.b, rng.c, rng.counter = a, b, c, counter
    if index < at_least[1]:  # a player alone at a table may yet be the leader
        highest = v.greater(highest, v.load(tables[index].stacks))
    return count, highest


@inline
def bet_by_outcome(
    table: Table, dealer: Dealer, laws: NDArray[Law], number: int, blind: float
) -> int:
    """Turn outcome `number` into bets and cards. Return how many are in a called all-in."""
    outcome = laws[table.seated].outcomes[number]
    stacks, cards, bets, rng = table.stacks, dealer.cards, dealer.bets, dealer.rng
    size, kind, bettors = np.int64(table.seated), outcome.kind, np.int64(outcome.bettors)
    if kind == CALLED:  # draw who bet the blind before the first all-in, on a low card
        count = 1
        for turn in range(1, outcome.top):
            enters = bets_blind(dealer, (1 - dealer.q) * uniform(rng), count)
            bettors |= enters << turn
            count += enters
    seats = bettors << table.blinder  # from turns to seats, round the table
    seats = (seats | seats >> size) & ((1 << size) - 1)
    v.store(bets, v.only(seats, v.capped(v.load(stacks), blind)))
    v.store(cards, v.repeated(0.0))
    top = seat_at(table, np.int64(outcome.top))
    redraw = stacks[top] < blind  # there is a side pot that low cards may win
    while redraw:  # the bettors' cards, given that they bet and that `top` wins a small pot
        count = 0
        for turn in range(size):
            if bettors >> turn & 1:
                seat = seat_at(table, turn)
                while True:
                    cards[seat] = (1 - dealer.q) * uniform(rng)
                    if bets_blind(dealer, cards[seat], count):
                        break
                count += 1
        redraw = kind == SMALL_POT and cards[top] < v.largest(v.load(cards))
    # Only the order of the cards matters, so high cards are drawn from [1, 2).
    cards[top] = 1 + uniform(rng)
    if kind != SMALL_POT:
        bets[top] = stacks[top]
    if kind != CALLED:
        return 0
    all_ins, stake = 1, max(stacks[top], blind)
    for turn in range(outcome.caller, size + 1):
        if turn == outcome.caller or uniform(rng) < dealer.q:
            seat = seat_at(table, turn)
            bets[seat], cards[seat] = min(stake, stacks[seat]), 1 + uniform(rng)
            all_ins += 1
    return all_ins
