"""The same deal as `reference`, from one random word per table.

The word picks an outcome, whose gains are added to the whole table at once. Only a called all-in
or a short stack needs more; the cards that matter then are drawn given the outcome.
"""

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.jit import inline
from pokerphysics.simulation._cards.alias import Law, Outcome, pick_outcome
from pokerphysics.simulation._cards.outcomes import CALLED, SMALL_POT
from pokerphysics.simulation._cards.random import Rng, step, uniform
from pokerphysics.simulation._cards.reference import bets_blind, showdown
from pokerphysics.simulation._cards.room import Dealer, Room, Table, pass_blind, seat_at
from pokerphysics.simulation._cards.rules import Rules
from pokerphysics.simulation._cards.vectors import LANES, add_gains, all_between, likely


@inline
def deal_by_outcomes(
    room: Room, rules: Rules, laws: NDArray[Law], blind: float, large: float
) -> int:
    """Play one deal at every table, list the eventful tables and count them.

    A table is eventful if it needs a showdown, or if one of its stacks may reach `large`.
    """
    eventful, longest, at_least = 0, room.tables[0].seated, room.dealer.at_least
    for size in range(longest, longest - 2 if longest > 2 else 1, -1):
        high = large - (size - 1) * blind
        eventful = _pay_quiet_tables(room, laws[size], size, blind, high, eventful)
    for event in range(eventful):
        table, number = room.tables[room.eventful[event]], room.outcomes[event]
        law = laws[table.seated]
        outcome = law.outcomes[number]
        top = seat_at(table, outcome.top)
        if outcome.kind == CALLED or table.stacks[top] < blind:
            _play_out(table, room.dealer, rules, outcome, top, blind)
        else:
            _pay_winner(table, room.dealer.rng, law.gains[number], top, blind)
        pass_blind(table)
    if at_least[1] > at_least[2]:  # a player alone at a table may yet be the leader
        room.eventful[eventful] = at_least[2]
        eventful += 1
    return eventful


@inline
def _pay_quiet_tables(
    room: Room, law: Law, size: int, blind: float, high: float, eventful: int
) -> int:
    """The hot loop, over the tables of one size. It lists the eventful tables and leaves them."""
    first, end = room.dealer.at_least[size + 1], room.dealer.at_least[size]
    tables, rng = room.tables[first:end], room.dealer.rng
    a, b, c, counter = rng.a, rng.b, rng.c, rng.counter  # in registers
    called = np.uint64(size * (size - 1) // 2)  # the first outcomes: an all-in for each pair
    for i in range(tables.size):
        word, a, b, c, counter = step(a, b, c, counter)
        table, outcome = tables[i], pick_outcome(law, word)
        if likely(outcome >= called) and likely(all_between(table.stacks, blind, high)):
            blinder = np.uint32(table.blinder)  # unsigned, to spare the test for a negative index
            add_gains(table.stacks, law.gains[outcome], size - blinder, blind)
            table.blinder = law.next_seat[blinder]
        else:
            event = np.uint64(eventful)
            room.eventful[event], room.outcomes[event] = first + i, outcome
            eventful += 1
    rng.a, rng.b, rng.c, rng.counter = a, b, c, counter
    return eventful


@inline
def _pay_winner(table: Table, rng: Rng, gains: NDArray[np.int8], top: int, blind: float) -> None:
    """Pay the seat `top`, who takes every bet, so that no showdown is needed."""
    stacks = table.stacks
    short = not all_between(stacks, blind, np.inf)
    add_gains(stacks, gains, table.seated - table.blinder, blind)
    if short:
        uniform(rng)  # the winner's card, which is part of a seed's stream
        unpaid = 0.0
        for seat in range(LANES):  # a player who had less than the blind bet only that
            debt = max(0.0, -stacks[seat])
            stacks[seat] += debt
            unpaid += debt
        stacks[top] -= unpaid


@inline
def _play_out(
    table: Table, dealer: Dealer, rules: Rules, outcome: Outcome, top: int, blind: float
) -> None:
    """Turn an outcome into bets and cards, and hold the showdown. `top` is a seat."""
    stacks, cards, bets, rng = table.stacks, dealer.cards, dealer.bets, dealer.rng
    size, kind = table.seated, outcome.kind
    bettors = _draw_bettors(rng, rules, outcome.top) if kind == CALLED else outcome.bettors
    for turn in range(size):
        seat = seat_at(table, turn)
        bets[seat], cards[seat] = min(blind, stacks[seat]) * (bettors >> turn & 1), 0.0
    if stacks[top] < blind:  # there is a side pot that low cards may win
        _draw_low_cards(table, dealer, rules, bettors, top if kind == SMALL_POT else -1)
    # Only the order of the cards matters, so high cards are drawn from [1, 2).
    cards[top] = 1 + uniform(rng)
    if kind != SMALL_POT:
        bets[top] = stacks[top]
    if kind == CALLED:
        table.all_ins, stake = 1, max(stacks[top], blind)
        for turn in range(outcome.caller, size + 1):
            if turn == outcome.caller or uniform(rng) < rules.q:
                seat = seat_at(table, turn)
                bets[seat], cards[seat] = min(stake, stacks[seat]), 1 + uniform(rng)
                table.all_ins += 1
    showdown(stacks, bets, cards)


@inline
def _draw_bettors(rng: Rng, rules: Rules, first_all_in: int) -> int:
    """The turns that bet the blind before the first all-in, as bits. Their cards are low."""
    bettors = count = 1
    for turn in range(1, first_all_in):
        enters = bets_blind(rng, rules, (1 - rules.q) * uniform(rng), count)
        bettors |= enters << turn
        count += enters
    return bettors


@inline
def _draw_low_cards(table: Table, dealer: Dealer, rules: Rules, bettors: int, winner: int) -> None:
    """Draw the bettors' cards given that they bet and that `winner`, unless −1, holds the best."""
    rng = dealer.rng
    while True:
        count, best, highest = 0, -1, -1.0
        for turn in range(table.seated):
            if bettors >> turn & 1:
                seat, card = seat_at(table, turn), (1 - rules.q) * uniform(rng)
                while not bets_blind(rng, rules, card, count):
                    card = (1 - rules.q) * uniform(rng)
                dealer.cards[seat] = card
                if card > highest:
                    best, highest = seat, card
                count += 1
        if winner < 0 or best == winner:
            return
