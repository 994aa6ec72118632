"""The loop over deals and over the tournaments of a batch. It all runs without the GIL."""

from typing import Literal, TypeAlias

from numpy.typing import NDArray

from pokerphysics._support.jit import outer
from pokerphysics._support.types import Array
from pokerphysics.simulation._cards import log as logbook
from pokerphysics.simulation._cards import vectors as v
from pokerphysics.simulation._cards.alias import Law
from pokerphysics.simulation._cards.fast import bet_by_outcome, pay_quiet_tables
from pokerphysics.simulation._cards.reference import bet_by_cards, showdown
from pokerphysics.simulation._cards.room import (
    Dealer,
    Listed,
    Tables,
    balance,
    eliminate,
    seat_field,
)
from pokerphysics.simulation._cards.rules import Rules

STOP, DONE = range(2)
"""The places in a pulse: set STOP to end a batch early, and read the runs played from DONE."""

_Flag: TypeAlias = Literal[True] | None
"""Given None, rather than False, Numba does not compile the branch that is not taken."""


@outer
def play_batch(
    tables: Tables,
    dealer: Dealer,
    listed: Listed,
    rules: Rules,
    laws: NDArray[Law],
    by_cards: _Flag,
    log: logbook.Log,
    pulse: Array,
) -> bool:
    """Play one tournament for each run of the log. False if one was stopped or ran out of deals."""
    blinds, full, shots = rules.blinds, rules.full, log.shots
    watched = tables[0]  # σ² is measured at this table
    for number in range(log.runs.size):
        run, left, most = log.runs[number], rules.players, rules.stack
        seat_field(tables, dealer, run.stream, left, most)
        time = taken = 0
        while True:
            mean = rules.players * rules.stack / left
            logbook.follow_course(run, time, left, most / mean)
            while taken < shots.shape[1] and left <= shots[number, taken].target:
                shot, taken = shots[number, taken], taken + 1
                logbook.take_snapshot(tables, dealer, shot, time, mean, log.stacks, number)
            if left == 1:
                break
            if time == rules.max_deals or pulse[STOP]:
                return False

            blind = blinds[time if time < blinds.size else -1]
            before, blinder = v.load(watched.stacks), watched.blinder
            run.tallies[logbook.PLAYER_DEALS] += full * dealer.at_least[full]
            watching = watched.seated == full and not v.seats_at_most(before, blind)

            count, highest, losers = dealer.at_least[1], v.repeated(0.0), 0
            if by_cards is None:
                count, highest = pay_quiet_tables(tables, dealer, laws, blind, listed)
            for event in range(count):
                index = listed[event].table if by_cards is None else event
                table = tables[index]
                all_ins = (
                    bet_by_outcome(table, dealer, laws, listed[event].outcome, blind)
                    if by_cards is None
                    else bet_by_cards(table, dealer, blind)
                )
                showdown(table.stacks, dealer.bets, dealer.cards)
                table.blinder = (table.blinder + 1) * (table.blinder + 1 < table.seated)
                if all_ins > 1 and table.seated == full:
                    run.tallies[logbook.ALL_INS] += all_ins
                    watching &= index > 0
                stacks = v.load(table.stacks)
                highest = v.greater(highest, stacks)
                listed[losers].table = index  # it stays in the list if it has a loser
                losers += v.seats_at_most(stacks, 0.0) > 0

            if watching:
                logbook.tally_gains(run, blinder, (v.load(watched.stacks) - before) / blind)
            if losers:
                left -= eliminate(tables, dealer, listed, losers)
                balance(tables, dealer, left, rules.seats)
                pulse[DONE] = number + 1 - left / rules.players
            most = v.largest(highest)
            if most > rules.stack:  # nobody leads while all stacks are equal
                logbook.follow_leader(tables, dealer, run, most, log.last_led, number + 1)
            time += 1
        run.summary[logbook.DURATION] = time
    return True
