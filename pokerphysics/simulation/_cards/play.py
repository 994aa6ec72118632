"""The loop over deals and over the tournaments of a batch. It all runs without the GIL."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.jit import outer
from pokerphysics._support.types import Array
from pokerphysics.simulation._cards import log as logbook
from pokerphysics.simulation._cards.alias import Law
from pokerphysics.simulation._cards.fast import deal_by_outcomes
from pokerphysics.simulation._cards.log import Log
from pokerphysics.simulation._cards.random import Rng
from pokerphysics.simulation._cards.reference import deal_by_cards
from pokerphysics.simulation._cards.room import Room, balance, eliminate, seat_field
from pokerphysics.simulation._cards.rules import Rules

STOP, DONE = range(2)
"""The places in a pulse: set STOP to end a batch early, and read the runs played from DONE."""

_Flag: TypeAlias = Literal[True] | None
"""Given None, rather than False, Numba does not compile the branch that is not taken."""


class Observer(NamedTuple):
    """When to measure, and the space to do it in."""

    targets: NDArray[np.int64]
    """The players left at each snapshot, in falling order."""
    has_led: NDArray[np.int64]
    """The last run in which each player led, counted from 1."""
    before: Array
    pulse: Array


@outer
def play_batch(
    room: Room,
    rules: Rules,
    laws: NDArray[Law],
    by_cards: _Flag,
    observer: Observer,
    log: Log,
    streams: NDArray[Rng],
) -> bool:
    """Play one tournament for each stream. False if one was stopped or ran out of deals."""
    watched = room.tables[0]
    for run in range(streams.size):
        seat_field(room, rules, streams[run])
        record, tallies = log.runs[run], log.tallies[run]
        left, leader, most = rules.players, -1, rules.stack
        time = point = snapshot = 0
        while True:
            mean = rules.players * rules.stack / left
            point = logbook.record_leader(log, run, time, point, left, most / mean)
            while snapshot < observer.targets.size and left <= observer.targets[snapshot]:
                logbook.take_snapshot(room, log, run, observer.targets, snapshot, time, mean)
                snapshot += 1
            if left == 1:
                break
            if time == rules.max_deals or observer.pulse[STOP]:
                return False
            blind = rules.blinds[time if time < rules.blinds.size else -1]
            large = most - blind  # outside an all-in, the leader loses at most one blind
            watching = logbook.start_watching(watched, rules.full, blind, observer.before)
            if by_cards is None:
                eventful = deal_by_outcomes(room, rules, laws, blind, large)
            else:
                eventful = deal_by_cards(room, rules, blind)
            if watching and watched.all_ins == 0:
                logbook.tally_gains(watched, blind, observer.before, tallies)
            logbook.tally_all_ins(room, eventful, rules.full, tallies)
            best, most = logbook.find_leader(room, eventful, leader, large)
            eliminated = eliminate(room, eventful)
            if eliminated > 0:
                left -= eliminated
                balance(room, left, rules.seats)
            if best != leader and most > rules.stack:  # nobody leads while all stacks are equal
                record[logbook.LEAD_CHANGES] += leader >= 0
                record[logbook.LEADERS] += observer.has_led[best] != run + 1
                leader, observer.has_led[best] = best, run + 1
            time += 1
            observer.pulse[DONE] = run + 1 - left / rules.players
        record[logbook.DURATION] = time
    return True
