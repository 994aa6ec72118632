"""Who sits where: seating, the rotating blind, elimination and table balancing.

Tables are kept in order of size, longest first. Tables of one size are then side by side, and a
longest or a shortest table is found at once, however many there are.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.jit import inline
from pokerphysics.simulation._cards import vectors as v
from pokerphysics.simulation._cards.memory import record, unshared
from pokerphysics.simulation._cards.random import RNG, Rng, below
from pokerphysics.simulation._cards.rules import CARD_CELLS, Rules

Table: TypeAlias = Any
Tables: TypeAlias = NDArray[Table]
_TABLE = record(  # 128 bytes, so that no vector of stacks spans two cache lines
    stacks=(np.float64, v.LANES),  # an empty seat holds NaN, which fails every comparison
    seated=np.int32,
    blinder=np.int32,
    players=(np.int32, v.LANES),  # the number of the player in each seat
)
Dealer: TypeAlias = Any
_DEALER = record(
    rng=RNG,
    cards=(np.float64, v.LANES),
    bets=(np.float64, v.LANES),
    at_least=(np.int64, v.LANES + 2),  # the number of tables with at least so many players, from 1
    q=np.float64,
    has_evaluation=np.bool_,
    evaluation=(np.float64, (v.LANES, CARD_CELLS)),
)
Listed: TypeAlias = NDArray[Any]
"""In rising order, the tables that need a showdown in this deal; then those that lost a player."""
_LISTED = record(table=np.int64, outcome=np.uint16)


def empty_room(rules: Rules) -> tuple[Tables, Dealer, Listed]:
    """Enough tables for the whole field, a dealer who knows the betting rule, and a list."""
    count = -(-rules.players // rules.seats)
    dealer = unshared(1, dtype=_DEALER)[0]
    dealer.q, dealer.has_evaluation = rules.q, rules.evaluation.size > 0
    if dealer.has_evaluation:
        dealer.evaluation[: rules.seats] = rules.evaluation
    return unshared(count, dtype=_TABLE), dealer, unshared(count, dtype=_LISTED)


@inline
def seat_field(tables: Tables, dealer: Dealer, stream: Rng, players: int, stack: float) -> None:
    """Start a tournament: deal the players out to the tables, one each in turn."""
    rng = dealer.rng
    rng.a, rng.b, rng.c, rng.counter = stream.a, stream.b, stream.c, stream.counter
    index = seat = 0
    for player in range(players):
        table = tables[index]
        if seat == 0:
            v.store(table.stacks, v.repeated(np.nan))
        table.players[seat], table.stacks[seat] = player, stack
        table.seated, table.blinder = seat + 1, 0
        dealer.at_least[seat + 1] = index = index + 1
        if index == tables.size:
            index, seat = 0, seat + 1


@inline
def seat_at(table: Table, turn: int | np.int64) -> int:
    """The seat that is `turn` places after the blinder's, for a turn from 0 to the table's size."""
    seat: int = table.blinder + turn
    return seat if seat < table.seated else seat - table.seated


@inline
def eliminate(tables: Tables, dealer: Dealer, listed: Listed, count: int) -> int:
    """Remove the players with no chips from `count` listed tables, and return how many they are."""
    eliminated = 0
    while count:  # backwards, since a table that shrinks moves back
        entry = listed[count - 1]
        out = v.seats_at_most(v.load(tables[entry.table].stacks), 0.0)
        if out:
            entry.table = _unseat(tables, dealer, entry.table, v.last_of(out))
            eliminated += 1
        else:
            count -= 1
    return eliminated


@inline
def balance(tables: Tables, dealer: Dealer, players: int, seats: int) -> None:
    """Keep the fewest tables, with sizes that differ by at most one."""
    at_least, rng = dealer.at_least, dealer.rng
    needed = (players + seats - 1) // seats
    first, last = tables[0], tables[needed - 1]
    while at_least[1] > needed or first.seated - last.seated > 1:
        index = at_least[1] - 1  # break up the shortest table
        if index < needed:
            index = below(rng, at_least[first.seated])  # any of the longest
        table = tables[index]
        seat = below(rng, np.int64(table.seated))
        player, stack = table.players[seat], table.stacks[seat]
        _unseat(tables, dealer, index, seat)

        size = last.seated
        place = at_least[size + 1]  # the first of the shortest tables, which is about to grow
        at_least[size + 1] += 1
        table = tables[place]
        _exchange(table, tables[place + below(rng, needed - place)])
        seat = table.blinder + below(rng, size + 1)  # a random place in the order of play
        if seat > size:
            seat -= size
            table.blinder += 1
        table.seated = size + 1
        v.store(table.stacks, v.inserted(v.load(table.stacks), seat, stack))
        v.store(table.players, v.inserted(v.load(table.players), seat, float(player)))


@inline
def _unseat(tables: Tables, dealer: Dealer, index: int, seat: int) -> int:
    """Take a player from a table, and return the table's new place in the order."""
    size = tables[index].seated
    place: int = dealer.at_least[size] - 1
    dealer.at_least[size] = place
    table = tables[place]
    _exchange(table, tables[index])
    v.store(table.stacks, v.removed(v.load(table.stacks), seat, np.nan))
    v.store(table.players, v.removed(v.load(table.players), seat, 0.0))
    table.seated -= 1
    table.blinder -= seat < table.blinder
    table.blinder *= table.blinder < table.seated
    return place


@inline
def _exchange(table: Table, other: Table) -> None:
    """Exchange the places of two tables of one size."""
    stacks, players = v.load(table.stacks), v.load(table.players)
    v.store(table.stacks, v.load(other.stacks))
    v.store(table.players, v.load(other.players))
    v.store(other.stacks, stacks)
    v.store(other.players, players)
    table.blinder, other.blinder = other.blinder, table.blinder
