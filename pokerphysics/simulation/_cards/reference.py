"""The deal of Sire (2007), Section II, card by card. `room` eliminates and moves the players."""

import math

from pokerphysics._support.jit import inline
from pokerphysics._support.types import Array
from pokerphysics.simulation._cards.random import Rng, uniform
from pokerphysics.simulation._cards.room import Dealer, Room, Table, pass_blind, seat_at
from pokerphysics.simulation._cards.rules import CARD_CELLS, Rules


@inline
def deal_by_cards(room: Room, rules: Rules, blind: float) -> int:
    """Play one deal at every table. Any table may be eventful, so list and count them all."""
    count: int = room.dealer.at_least[1]
    for index in range(count):
        _deal(room.tables[index], room.dealer, rules, blind)
        room.eventful[index] = index
    return count


@inline
def _deal(table: Table, dealer: Dealer, rules: Rules, blind: float) -> None:
    stacks, cards, bets, rng = table.stacks, dealer.cards, dealer.bets, dealer.rng
    size, blinder = table.seated, table.blinder
    for seat in range(size):
        cards[seat], bets[seat] = uniform(rng), 0.0
    bets[blinder] = min(blind, stacks[blinder])
    bettors, all_ins, stake = 1, 0, blind
    for turn in range(1, size + 1):  # the blinder speaks last
        seat = seat_at(table, turn)
        if cards[seat] >= 1 - rules.q:  # go all-in, or follow the first who did
            if all_ins == 0:
                stake = max(stacks[seat], blind)
            bets[seat] = min(stake, stacks[seat])
            all_ins += 1
        elif all_ins == 0 and seat != blinder and bets_blind(rng, rules, cards[seat], bettors):
            bets[seat] = min(blind, stacks[seat])
            bettors += 1
    showdown(stacks, bets, cards)
    table.all_ins = all_ins if all_ins > 1 else 0
    pass_blind(table)


@inline
def bets_blind(rng: Rng, rules: Rules, card: float, bettors: int) -> bool:
    """True with probability e(c) = cⁿ, or with that of the user's evaluation function."""
    if rules.evaluation.size:
        chance = rules.evaluation[bettors, math.trunc(card * CARD_CELLS)]
    else:
        chance = 1.0
        for bit in range(4):  # card**bettors, without a branch
            chance, card = chance * (card if bettors >> bit & 1 else 1.0), card * card
    return bool(uniform(rng) < chance)


@inline
def showdown(stacks: Array, bets: Array, cards: Array) -> None:
    """The best card wins up to its own bet from each player; what is left is the next side pot."""
    pot = 0.0
    for seat in range(bets.size):
        bet = bets[seat]
        stacks[seat] -= bet
        pot += bet
    while pot > 0:
        best, winner = 0.0, 0
        for seat in range(bets.size):
            cards[seat] = card = cards[seat] - 2.0 * (bets[seat] == 0)  # no bet, no chance
            best = max(best, card)
        for seat in range(bets.size):  # on its own, this loop compiles without a branch
            winner = seat if cards[seat] == best else winner
        claim, won = bets[winner], 0.0
        for seat in range(bets.size):
            bet = bets[seat]
            share = min(bet, claim)
            bets[seat] = bet - share
            won += share
        stacks[winner] += won
        pot -= won
