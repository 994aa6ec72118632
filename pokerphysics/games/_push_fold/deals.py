"""What each hand gains by entering the pot, from random deals. Importing this imports Numba.

For one decision, a deal gives each earlier player cards that explain what they did, and gives the
later players and the board any cards, all from one deck. The hand is then played out twice, with
the deciding player in and out. Nobody else's play depends on that player's cards, so one deal
serves every starting hand that the deck still holds. No suit is special, so two of its combos can
stand for a starting hand.

A strength here is twice the evaluator's, plus 2. That leaves an odd number just below and just
above each one, and 0 for a fold.
"""

import functools
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from pokerphysics._support.jit import inline, outer
from pokerphysics._support.types import Array
from pokerphysics.games._push_fold.tree import LOSES, Tree
from pokerphysics.holdem import _evaluator
from pokerphysics.holdem._cards import (
    COMBO_MASKS,
    COMBOS,
    COMBOS_OF_HAND,
    DECK,
    HAND_OF_COMBO,
    HAND_SIZES,
    HANDS,
    SUIT_BITS,
    Integers,
)

_Singles: TypeAlias = NDArray[np.float32]

_LANES = 192  # the 169 hands, padded to whole vector registers
_STRAY = 1e-6  # the weight of a hand outside a range, so that an empty range is any two cards
# Deals are tried this often before one is taken that explains the earlier play only in part. That
# bounds the time for decisions that hardly arise, such as after five calls with kings or better.
_TRIES = 64
_FIRST_COMBO = np.array([combos[0] for combos in COMBOS_OF_HAND.values()])  # the rest follow it


class Tally(NamedTuple):
    """Sums over the deals of each decision."""

    gains: _Singles  # by decision and hand: of entering over folding, weighted as `counts`
    counts: _Singles  # by decision and hand: how many of its two combos were still in the deck
    folds: Array  # by decision: the payoff of folding


class _Lookup(NamedTuple):
    """The evaluator's tables, arranged to value all the starting hands on one board."""

    masks: Integers  # [which, hand]: the two combos that stand for a hand
    suits: NDArray[np.uint16]  # [suit, which, hand]: their ranks in one suit
    rows: NDArray[np.uint16]  # by the board's five ranks as a base-13 number: a row of `unsuited`
    unsuited: NDArray[np.int16]  # [row, hand]: the evaluator's strength, leaving flushes aside
    flush: NDArray[np.int16]  # by the ranks in one suit


class _Deal(NamedTuple):
    """Space for one deal."""

    combos: Integers  # by player
    strengths: Integers  # by player
    own: NDArray[np.int16]  # by hand: the evaluator's strength, if the deciding player holds it
    live: _Singles  # by hand: the weight of this deal


def sample(tree: Tree, strategy: Array, deals: Integers, random: Generator) -> Tally:
    """Play so many `deals` for each decision."""
    ranges = ((strategy + _STRAY) * HAND_SIZES).cumsum(axis=1)
    gains, counts = np.zeros((2, deals.size, _LANES), np.float32)
    tally = Tally(gains, counts, np.zeros(deals.size))
    order, lanes = tree.deepest_first, np.zeros(_LANES, np.float32)
    deal = _Deal(np.zeros_like(order), np.zeros_like(order), lanes.astype(np.int16), lanes)
    _sample(_lookup(), order, tree.payoffs, strategy, ranges, deals, random, deal, tally)
    return Tally(gains[:, :HANDS], counts[:, :HANDS], tally.folds)


@functools.cache
def _lookup() -> _Lookup:
    table, combos = _evaluator.tables(), COMBO_MASKS[_FIRST_COMBO]
    masks = np.full((2, _LANES), DECK)
    masks[:, :HANDS] = combos, combos << 26  # in spades and hearts; in diamonds and clubs
    suits = np.array([masks >> 13 * suit & SUIT_BITS for suit in range(4)], np.uint16)

    rank_keys = table.key[1 << np.arange(13)]
    board_keys = functools.reduce(np.add.outer, [rank_keys] * 5).ravel()
    keys, first, rows = np.unique(board_keys, return_index=True, return_inverse=True)
    on_board = np.eye(13, dtype=np.int8)[np.array(np.unravel_index(first, (13,) * 5))].sum(axis=0)
    in_hand = (combos[:, None] >> np.arange(52) & 1).reshape(HANDS, 4, 13).sum(axis=1)
    possible = (on_board.T[..., None].astype(np.int8) + in_hand.T[:, None].astype(np.int8)) <= 4
    unsuited = np.zeros((keys.size, _LANES), np.int16)
    unsuited[:, :HANDS] = _evaluator.look_up(
        table, (keys[:, None] + in_hand @ rank_keys) * possible.all(axis=0)
    )
    return _Lookup(masks, suits, rows.astype(np.uint16), unsuited, table.flush)


@outer
def _sample(
    lookup: _Lookup,
    order: Integers,
    payoffs: Array,
    strategy: Array,
    ranges: Array,
    deals: Integers,
    random: Generator,
    deal: _Deal,
    tally: Tally,
) -> None:
    for me in range(len(order)):
        for decision in range(1 << me, 2 << me):
            for _ in range(deals[decision]):
                used = _deal_earlier(strategy, ranges, decision, me, random, deal.combos)
                out, into = 2 * decision, 2 * decision + 1
                for player in range(me + 1, len(order)):
                    deal.combos[player] = combo = _any_combo(used, random)
                    used |= COMBO_MASKS[combo]
                    hand, chance = HAND_OF_COMBO[combo], random.random()
                    out = 2 * out + (chance < strategy[out, hand])
                    into = 2 * into + (chance < strategy[into, hand])
                _deal_board(lookup, used, random, deal)
                folded = payoffs[me, _outcome(deal.strengths, order, out)]
                tally.folds[decision] += folded
                _add_gains(payoffs[me], order, me, into, folded, deal, tally.gains[decision])
                for hand in range(_LANES):
                    tally.counts[decision, hand] += deal.live[hand]


@inline
def _deal_earlier(
    strategy: Array, ranges: Array, decision: int, me: int, random: Generator, combos: Integers
) -> int:
    """Deal to the earlier players until the cards fit what they did. Returns the cards' mask."""
    for tries_left in range(_TRIES, -1, -1):
        used, fits = 0, True
        for player in range(me):  # those in the pot draw from their ranges, and must not collide
            if fits and decision >> (me - 1 - player) & 1:
                combo = _draw(ranges[decision >> (me - player)], random)
                if COMBO_MASKS[combo] & used:
                    fits, combo = tries_left == 0, _any_combo(used, random)
                combos[player] = combo
                used |= COMBO_MASKS[combo]
        for player in range(me):  # the rest draw any cards, and must fold them
            if fits and not decision >> (me - 1 - player) & 1:
                combos[player] = combo = _any_combo(used, random)
                used |= COMBO_MASKS[combo]
                enters = strategy[decision >> (me - player), HAND_OF_COMBO[combo]]
                fits = tries_left == 0 or random.random() >= enters
        if fits:
            break
    return used


@inline
def _draw(cumulative: Array, random: Generator) -> int:
    """A combo from a range. Unlike `np.searchsorted`, this bisection does not branch."""
    point, hand, size = cumulative[-1] * random.random(), 0, HANDS
    while size > 1:
        half = size >> 1
        hand += half * (cumulative[hand + half - 1] <= point)
        size -= half
    return int(_FIRST_COMBO[hand] + int(HAND_SIZES[hand] * random.random()))


@inline
def _any_combo(used: int, random: Generator) -> int:
    combo = int(COMBOS * random.random())
    while COMBO_MASKS[combo] & used:
        combo = int(COMBOS * random.random())
    return combo


@inline
def _deal_board(lookup: _Lookup, used: int, random: Generator, deal: _Deal) -> None:
    """Deal five cards, and value on them the players' hands and all the starting hands."""
    board = ranks = dealt = 0
    while dealt < 5:
        card = int(52 * random.random())
        if not (used | board) >> card & 1:
            board, ranks, dealt = board | 1 << card, 13 * ranks + card % 13, dealt + 1
    used, unsuited = used | board, lookup.unsuited[lookup.rows[ranks]]
    suit, can_flush = 0, False
    for each in range(4):
        held = board >> 13 * each & SUIT_BITS
        held &= held - 1
        if held & (held - 1):  # three cards or more
            suit, can_flush = each, True
    for player in range(len(deal.combos)):
        combo = deal.combos[player]
        flush = lookup.flush[(board | COMBO_MASKS[combo]) >> 13 * suit & SUIT_BITS]
        deal.strengths[player] = 2 * max(unsuited[HAND_OF_COMBO[combo]], flush) + 2

    # A hand's two combos differ only if there can be a flush. Then one of them counts for both.
    one = int(2 * random.random())
    masks, twins = lookup.masks[one], lookup.masks[one if can_flush else 1 - one]
    for hand in range(_LANES):
        deal.live[hand] = np.int32(masks[hand] & used == 0) + np.int32(twins[hand] & used == 0)
    for hand in range(_LANES):
        deal.own[hand] = unsuited[hand]
    if can_flush:
        held, suited = board >> 13 * suit & SUIT_BITS, lookup.suits[suit, one]
        for hand in range(HANDS):
            deal.own[hand] = max(unsuited[hand], lookup.flush[np.uint16(held | suited[hand])])


@inline
def _add_gains(
    payoffs: Array, order: Integers, me: int, end: int, folded: float, deal: _Deal, gains: _Singles
) -> None:
    """Add the gain of the worst hand, and the step up in it at the strength of each rival."""
    strengths = deal.strengths
    for player in range(len(order)):
        strengths[player] *= end >> (len(order) - 1 - player) & 1
    strengths[me] = 1
    worst = np.float32(payoffs[_outcome(strengths, order, end)] - folded)
    for hand in range(_LANES):
        gains[hand] += deal.live[hand] * worst
    for rival in range(len(order)):
        level = strengths[rival]
        is_step = rival != me and level > 0
        for earlier in range(rival):
            is_step &= earlier == me or strengths[earlier] != level
        if is_step:
            strengths[me] = level - 1
            below = payoffs[_outcome(strengths, order, end)]
            strengths[me] = level
            tie = np.float32(payoffs[_outcome(strengths, order, end)] - below)
            strengths[me] = level + 1
            win = np.float32(payoffs[_outcome(strengths, order, end)] - below)
            mark = np.int16(level // 2 - 1)
            for hand in range(_LANES):
                own = deal.own[hand]
                step = win * np.float32(own > mark) + tie * np.float32(own == mark)
                gains[hand] += deal.live[hand] * step


@inline
def _outcome(strengths: Integers, order: Integers, end: int) -> int:
    """The outcome, in the tree's numbering, when the betting has come to this `end`."""
    outcome = best = 0
    for player in order:
        playing = end >> (len(order) - 1 - player) & 1
        strength = playing * strengths[player]
        outcome = 4 * outcome + playing * (LOSES + (strength >= best) + (strength > best))
        best = max(best, strength)
    return outcome
