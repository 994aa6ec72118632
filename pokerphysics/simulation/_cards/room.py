"""Who sits where: seating, the rotating blind, elimination and table balancing.

Tables are kept in order of size, longest first. Tables of one size are then side by side, and a
longest or a shortest table is found at once, however many there are.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.jit import inline
from pokerphysics.simulation._cards.memory import record, unshared
from pokerphysics.simulation._cards.random import RNG, Rng, below
from pokerphysics.simulation._cards.rules import Rules
from pokerphysics.simulation._cards.vectors import LANES, all_between

Table: TypeAlias = Any
_TABLE = record(  # 96 bytes, so that no vector of stacks spans two cache lines
    stacks=(np.float64, LANES),  # an empty seat holds NaN, which fails every comparison
    seated=np.int32,
    blinder=np.int32,
    all_ins=np.int32,  # the players in a called all-in in this deal
    number=np.int32,  # its row of `players`, which stays when it moves in the order
)
Dealer: TypeAlias = Any
_DEALER = record(
    rng=RNG,
    cards=(np.float64, LANES),
    bets=(np.float64, LANES),
    at_least=(np.int64, LANES + 2),  # the number of tables with at least so many players, from 1
)


class Room(NamedTuple):
    """The state of one tournament, and the space to play it in."""

    tables: NDArray[Table]
    players: NDArray[np.int32]
    """The number of the player in each seat."""
    eventful: NDArray[np.int64]
    """In rising order, tables where this deal may have seen an all-in, an exit or the leader."""
    outcomes: NDArray[np.uint16]
    """The outcome that was drawn for each of those."""
    dealer: Dealer


def empty_room(rules: Rules) -> Room:
    """A room large enough for the whole field."""
    tables = -(-rules.players // rules.seats)
    return Room(
        tables=unshared(tables, dtype=_TABLE),
        players=unshared(tables, LANES, dtype=np.int32),
        eventful=unshared(tables, dtype=np.int64),
        outcomes=unshared(tables, dtype=np.uint16),
        dealer=unshared(1, dtype=_DEALER)[0],
    )


@inline
def seat_field(room: Room, rules: Rules, stream: Rng) -> None:
    """Start a tournament: spread the players evenly over the fewest tables."""
    rng = room.dealer.rng
    rng.a, rng.b, rng.c, rng.counter = stream.a, stream.b, stream.c, stream.counter
    at_least, count = room.dealer.at_least, room.tables.size
    for size in range(at_least.size):
        at_least[size] = 0
    for index in range(count):
        table = room.tables[index]
        table.seated = table.blinder = table.all_ins = 0
        table.number = index
        for seat in range(LANES):
            room.players[index, seat] = player = seat * count + index
            table.stacks[seat] = rules.stack if player < rules.players else np.nan
            table.seated += player < rules.players
            at_least[seat + 1] += player < rules.players


@inline
def seat_at(table: Table, turn: int) -> int:
    """The seat that is `turn` places after the blinder's, for a turn from 0 to the table's size."""
    seat: int = table.blinder + turn
    return seat if seat < table.seated else seat - table.seated


@inline
def pass_blind(table: Table) -> None:
    """Move the blind one seat on."""
    table.blinder = seat_at(table, 1)


@inline
def eliminate(room: Room, eventful: int) -> int:
    """Remove the players who have no chips, and return how many they are."""
    eliminated = 0
    for event in range(eventful - 1, -1, -1):  # backwards, since a table that shrinks moves back
        index = room.eventful[event]
        table = room.tables[index]
        table.all_ins = 0
        while not all_between(table.stacks, 0.0, np.inf):
            seat = table.seated - 1
            while table.stacks[seat] > 0:
                seat -= 1
            index = _unseat(room, index, seat)
            table = room.tables[index]
            eliminated += 1
    return eliminated


@inline
def balance(room: Room, players: int, seats: int) -> None:
    """Keep the fewest tables, with sizes that differ by at most one."""
    tables, at_least, rng = room.tables, room.dealer.at_least, room.dealer.rng
    needed = (players + seats - 1) // seats
    first, last = tables[0], tables[needed - 1]
    while at_least[1] > needed or first.seated - last.seated > 1:
        source = at_least[1] - 1  # break up the shortest table
        if source < needed:
            source = below(rng, at_least[first.seated])  # any of the longest
        table = tables[source]
        seat = below(rng, table.seated)
        player, stack = room.players[table.number, seat], table.stacks[seat]
        _unseat(room, source, seat)
        shortest = at_least[last.seated + 1]  # the first of the shortest tables that stay
        _seat(room, shortest + below(rng, needed - shortest), player, stack)


@inline
def _unseat(room: Room, index: int, seat: int) -> int:
    """Take a player from a table, and return the table's new place in the order."""
    table, at_least = room.tables[index], room.dealer.at_least
    size = table.seated
    place: int = at_least[size] - 1
    at_least[size] = place
    table = _swap(table, room.tables[place])
    stacks, players = table.stacks, room.players[table.number]
    for other in range(seat, size - 1):
        stacks[other], players[other] = stacks[other + 1], players[other + 1]
    stacks[size - 1] = np.nan
    table.seated -= 1
    table.blinder -= seat < table.blinder
    table.blinder *= table.blinder < table.seated
    return place


@inline
def _seat(room: Room, index: int, player: int, stack: float) -> None:
    """Add a player to a table, at a random place in the order of play."""
    table, at_least = room.tables[index], room.dealer.at_least
    size = table.seated
    table = _swap(table, room.tables[at_least[size + 1]])
    at_least[size + 1] += 1
    seat = table.blinder + below(room.dealer.rng, size + 1)
    if seat > size:
        seat -= size
        table.blinder += 1
    stacks, players = table.stacks, room.players[table.number]
    for other in range(size, seat, -1):
        stacks[other], players[other] = stacks[other - 1], players[other - 1]
    stacks[seat], players[seat] = stack, player
    table.seated += 1


@inline
def _swap(table: Table, other: Table) -> Table:
    """Exchange the places of two tables of one size, and return the first in its new place."""
    ours, theirs = table.stacks, other.stacks
    for seat in range(LANES):
        ours[seat], theirs[seat] = theirs[seat], ours[seat]
    table.number, other.number = other.number, table.number
    table.blinder, other.blinder = other.blinder, table.blinder
    return other
