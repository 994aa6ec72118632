"""Exact equity of any number of ranges, from every deal on every pattern of the board."""

from typing import NamedTuple

import numpy as np

from pokerphysics._support.jit import inline, outer
from pokerphysics._support.types import Array
from pokerphysics.holdem._cards import COMBOS, SUIT_BITS, Integers
from pokerphysics.holdem._engine.compiled import (
    HANDS_PER_CALL,
    Holes,
    Indices,
    look_up,
    settle,
    with_flush,
)
from pokerphysics.holdem._engine.deals import Deals, representatives
from pokerphysics.holdem._engine.patterns import NO_SUIT, Patterns
from pokerphysics.holdem._engine.runouts import Runouts, relabelled
from pokerphysics.holdem._engine.threads import Threads
from pokerphysics.holdem._evaluator import Tables, tables

_DEUCES = sum(1 << 13 * suit for suit in range(4))


class Showdown(NamedTuple):
    """Working space for one deal. All but `left` are by player."""

    combos: Indices
    unsuited: Indices
    values: Indices
    zeros: Indices
    boards: Array  # a tally with one row for each player
    left: Integers  # by rank, the cards in the deck outside the section's suit

    @staticmethod
    def empty(players: int) -> "Showdown":
        """Space for so many players."""
        combos, unsuited, values, zeros = np.zeros((4, players), np.uint16)
        boards = np.zeros((players, 1, players + 1))
        return Showdown(combos, unsuited, values, zeros, boards, np.zeros(13, np.int64))


def listed_tally(deals: Deals, runouts: Runouts, threads: Threads) -> Array:
    """The tally of these deals."""
    deals = representatives(deals, [relabelled(symmetry) for symmetry in runouts.symmetries])
    count, players = deals.combos.shape
    table, holes, patterns = tables(), Holes.of(np.arange(COMBOS)), Patterns.of(runouts)
    step = HANDS_PER_CALL // (players * patterns.key.size)

    def count_from(start: int) -> Array:
        batch = Deals._make(column[start : start + step] for column in deals)
        space, tally = Showdown.empty(players), np.zeros((players, COMBOS, players + 1))
        _settle_deals(table, holes, patterns, runouts.deck, batch, space, tally)
        return tally

    return runouts.symmetrised(threads.total(count_from, range(0, count, step)))


@outer
def _settle_deals(
    table: Tables,
    holes: Holes,
    patterns: Patterns,
    deck: int,
    deals: Deals,
    space: Showdown,
    tally: Array,
) -> None:
    players = len(space.combos)
    for deal in range(len(deals.used)):
        for p in range(players):
            space.combos[p] = deals.combos[deal, p]
        for section in range(len(patterns.sections)):
            suit, needed = patterns.sections[section, 0], patterns.sections[section, 1]
            if _longest(holes, space.combos, suit) >= needed:
                _count_left(deck & ~deals.used[deal] & ~(SUIT_BITS << 13 * suit), space.left)
                _settle_section(table, holes, patterns, section, deals.used[deal], space)
        for p in range(players):
            for k in range(players + 1):
                tally[p, space.combos[p], k] += deals.weights[deal] * space.boards[p, 0, k]
                space.boards[p, 0, k] = 0


@inline
def _longest(holes: Holes, combos: Indices, suit: int) -> int:
    """The most cards of a suit that any of the combos has."""
    most = 0
    for p in range(len(combos)):
        ranks = holes.mask[combos[p]] >> 13 * suit & SUIT_BITS
        length = (ranks != 0) + (ranks & ranks - 1 != 0)
        most = length if length > most else most
    return most


@inline
def _count_left(cards: int, left: Integers) -> None:
    for rank in range(13):
        left[rank] = (cards >> rank & _DEUCES) * _DEUCES >> 39 & 7  # adds the four suits' bits


@inline
def _settle_section(
    table: Tables, holes: Holes, patterns: Patterns, section: int, used: int, space: Showdown
) -> None:
    """Count one section's boards. A suit's section corrects the count without flushes."""
    sections, keys, suited, ranks, repeats, orders = patterns
    combos, unsuited, values, zeros, boards, left = space
    suit, loose = sections[section, 0], sections[section, 2]
    for i in range(np.uint32(sections[section, 3]), np.uint32(sections[section, 4])):
        if suited[i] & used:
            continue
        ways = 1
        for j in range(loose):
            ways *= left[ranks[i, j]] - repeats[i, j]
        if ways == 0:
            continue
        for p in range(len(combos)):
            unsuited[p] = look_up(table, keys[i] + holes.key[combos[p]])
            values[p] = with_flush(table, unsuited[p], suited[i] | holes.mask[combos[p]], 13 * suit)
        settle(values, zeros, ways / orders[i], boards)
        if suit != NO_SUIT:
            settle(unsuited, zeros, -ways / orders[i], boards)
