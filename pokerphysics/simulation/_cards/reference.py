"""The deal of Sire (2007), Section II, card by card. `room` eliminates and moves the players."""

import math

from pokerphysics._support.jit import inline
from pokerphysics._support.types import Array
from pokerphysics.simulation._cards import vectors as v
from pokerphysics.simulation._cards.random import uniform
from pokerphysics.simulation._cards.room import Dealer, Table, seat_at
from pokerphysics.simulation._cards.rules import CARD_CELLS


@inline
def bet_by_cards(table: Table, dealer: Dealer, blind: float) -> int:
    """Deal the cards and take the bets. Return the number of players who are all-in."""
    stacks, cards, bets = table.stacks, dealer.cards, dealer.bets
    size, blinder = table.seated, table.blinder
    for seat in range(size):
        cards[seat], bets[seat] = uniform(dealer.rng), 0.0
    bets[blinder] = min(blind, stacks[blinder])
    bettors, all_ins, stake = 1, 0, blind
    for turn in range(1, size + 1):  # the blinder speaks last
        seat = seat_at(table, turn)
        if cards[seat] >= 1 - dealer.q:  # go all-in, or follow the first who did
            if all_ins == 0:
                stake = max(stacks[seat], blind)
            bets[seat] = min(stake, stacks[seat])
            all_ins += 1
        elif all_ins == 0 and seat != blinder and bets_blind(dealer, cards[seat], bettors):
            bets[seat] = min(blind, stacks[seat])
            bettors += 1
    return all_ins


@inline
def bets_blind(dealer: Dealer, card: float, bettors: int) -> bool:
    """True with probability e(c) = cⁿ, or with that of the user's evaluation function."""
    if dealer.has_evaluation:
        chance = dealer.evaluation[bettors, math.trunc(card * CARD_CELLS)]
    else:
        chance = 1.0
        for bit in range(4):  # card**bettors, without a branch
            chance, card = chance * (card if bettors >> bit & 1 else 1.0), card * card
    return bool(uniform(dealer.rng) < chance)


@inline
def showdown(stacks: Array, bets: Array, cards: Array) -> None:
    """The best card wins up to its own bet from each player; what is left is the next side pot."""
    owed = v.load(bets)
    after = v.load(stacks) - owed
    while True:
        betting = v.seats_at_least(owed, 1.0)  # chips are whole
        if not betting:
            break
        live = v.only(betting, v.load(cards))
        winner = v.last_of(betting & v.seats_at_least(live, v.largest(live)))
        shares = v.capped(owed, bets[winner])
        after = after + v.only(1 << winner, v.repeated(v.total(shares)))
        owed = owed - shares
        v.store(bets, owed)
    v.store(stacks, after)
