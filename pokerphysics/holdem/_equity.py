"""Equity of ranges at a showdown: check the spot, choose a method, and summarise its tally."""

from collections.abc import Sequence

import numpy as np

from pokerphysics._support.checks import choice, integer, shown
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array, Progress
from pokerphysics.holdem._cards import (
    COMBO_MASKS,
    Cards,
    Integers,
    cards_in,
    disjoint_union,
    mask_of,
    names,
    read_board,
    seen_cards,
)
from pokerphysics.holdem._engine.deals import Deals, all_deals, check_dealable
from pokerphysics.holdem._engine.direct import direct_tally
from pokerphysics.holdem._engine.runouts import Runouts
from pokerphysics.holdem._engine.threads import Threads
from pokerphysics.holdem._parse import DIALECTS
from pokerphysics.holdem._range import Range, as_range, from_dense, live_weights, surviving_weights
from pokerphysics.holdem._results import Equity, hand_equities, rates

MAX_PLAYERS = 10
MAX_RUNS = 10**9
MAX_WORKERS = 1024
MAX_DIRECT_HANDS = 500_000  # counted by NumPy, in a hundredth of the time that Numba takes to load
MAX_DEALS = 10**7  # memory sets this limit
MAX_HANDS = {"auto": 3 * 10**8, "exact": 3 * 10**10}  # evaluated in a multiway count

# By cards to come, about how many patterns of the board a deal meets, its own overhead included.
_PATTERNS_PER_DEAL = {0: 6, 1: 20, 2: 150, 5: 40_000}
_BOARDS_PER_DEAL = 20  # what listing a deal costs in a direct count


def equity(
    ranges: Sequence[Range | str],
    *,
    board: Cards = "",
    dead: Cards = "",
    dialect: str = "standard",
    method: str = "auto",
    runs: int = 1_000_000,
    seed: int = 0,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Equity:
    """Each player's share of the pot if all stay to the showdown.

    A deal of one combo to each player, with no card twice, has a probability in proportion to the
    product of the combos' weights. The rest of the board is then uniform.

    Parameters
    ----------
    ranges : sequence of Range or str
        One range for each of 2 to 10 players. A single hand, such as "AhKh", is a range too.
    board : str
        No cards, or 3, 4 or 5, such as "Qh7h2c".
    dead : str
        Cards that are in no hand and cannot come on the board.
    dialect : {"standard", "shorthand"}
        Of the ranges that are given as text.
    method : {"auto", "exact", "sampled"}
        "auto" is exact for two players, and for more if that takes seconds; otherwise it samples.
        "exact" goes on for many minutes if need be, and refuses what is longer still.
    runs : int
        The number of showdowns, if they are sampled.
    seed : int
        The seed of the sample.
    workers : int, optional
        The number of threads; None uses every core. It does not change a bit of the result.
    progress : callable, optional
        Called with the fraction of the work that is done.

    Raises
    ------
    InputError
        If a card is repeated, a range is left empty or the ranges cannot be dealt together.
    ConvergenceError
        If the sample holds too few possible deals to estimate its own error.

    Examples
    --------
    >>> equity(["AhKh", "QsQd"], board="Qh7h2c").equities.round(4)
    array([0.2556, 0.7444])
    """
    method = choice("method", method, ("auto", "exact", "sampled"))
    runs = integer("runs", runs, at_least=100, at_most=MAX_RUNS)
    seed = integer("seed", seed, at_least=0)
    if workers is not None:
        workers = integer("workers", workers, at_least=1, at_most=MAX_WORKERS)
    players = _read_players(ranges, choice("dialect", dialect, DIALECTS))
    known = read_board(board, (0, 3, 4, 5))
    places = seen_cards(known, dead)
    seen = disjoint_union(places)
    weights = _weights(players, places)
    threads = Threads(workers, progress)

    tally = None if method == "sampled" else _exact(weights, mask_of(known), seen, method, threads)
    is_exact = tally is not None
    if tally is None:
        from pokerphysics.holdem._engine.sampling import sampled_tally

        tally, squares = sampled_tally(weights, mask_of(known), seen, runs, seed, threads)
    else:
        squares = np.zeros_like(tally)
    return Equity(
        **rates(tally.sum(axis=1), squares.sum(axis=1)),
        method="exact" if is_exact else "sampled",
        runs=None if is_exact else runs,
        seed=None if is_exact else seed,
        hands=tuple(map(hand_equities, tally, squares)),
        ranges=tuple(from_dense(live_weights(player, seen)) for player in players),
        board=names(known),
        dead=names(cards_in(seen & ~mask_of(known))),
    )


def _read_players(ranges: Sequence[Range | str], dialect: str) -> list[Range]:
    if isinstance(ranges, str) or not isinstance(ranges, Sequence):
        raise InputError(f"give a list of ranges, such as ['AhKh', 'QQ+']; got {shown(ranges)}")
    if not 2 <= len(ranges) <= MAX_PLAYERS:
        raise InputError(f"give a range for each of 2 to {MAX_PLAYERS} players; got {len(ranges)}")
    return [as_range(player, dialect) for player in ranges]


def _weights(players: list[Range], places: dict[str, int]) -> Array:
    """The live weights, shape (players, 1326), each range scaled so that its greatest is 1."""
    seen = sum(places.values())
    hands = {
        f"player {n}'s hand": mask_of(player.cards[0].tolist())
        for n, player in enumerate(players, 1)
        if len(player) == 1
    }
    disjoint_union(hands | places)
    if (seen & ~places["the board"]).bit_count() + 2 * len(players) + 5 > 52:
        raise InputError("the dead cards leave too few for the hands and the board; give fewer")
    weights = np.array(
        [surviving_weights(f"player {n}'s range", p, seen) for n, p in enumerate(players, 1)]
    )
    check_dealable(weights)
    held = _held(weights)
    weights[COMBO_MASKS & (held.sum() - held)[:, None] != 0] = 0
    scaled = weights / weights.max(axis=1, keepdims=True)
    return np.where(weights > 0, np.maximum(scaled, np.finfo(float).eps), 0)


def _held(weights: Array) -> Integers:
    """The mask of the cards that are in every combo of each range."""
    return np.array([np.bitwise_and.reduce(COMBO_MASKS[row > 0]) for row in weights])


def _exact(weights: Array, board: int, seen: int, method: str, threads: Threads) -> Array | None:
    """The exact tally, or None if it is too long a job and `method` allows sampling."""
    runouts = Runouts.of(weights, board, seen | int(_held(weights).sum()))
    few = all_deals(weights, MAX_DIRECT_HANDS / len(weights) / (runouts.count + _BOARDS_PER_DEAL))
    if few is not None:
        return threads.total(lambda deals: direct_tally(deals, runouts), [few])
    hands_per_deal = len(weights) * _PATTERNS_PER_DEAL[runouts.to_come]
    if len(weights) == 2:
        if _sweep_is_quicker(weights, runouts, hands_per_deal):
            from pokerphysics.holdem._engine.sweep import swept_tally

            return swept_tally(weights, runouts, 48 - seen.bit_count(), threads)
        deals = all_deals(weights, MAX_DEALS)
    else:
        deals = _at_most(MAX_HANDS[method] * len(runouts.symmetries) / hands_per_deal, weights)
    if deals is not None:
        from pokerphysics.holdem._engine.listing import listed_tally

        return listed_tally(deals, runouts, threads)
    if method == "exact":
        raise InputError(
            "there are too many deals to count exactly; narrow the ranges, "
            "give more of the board or choose the method 'sampled'"
        )
    return None


def _sweep_is_quicker(weights: Array, runouts: Runouts, hands_per_deal: int) -> bool:
    """Whether to sweep two ranges. Only before the flop can a list of deals be much quicker."""
    deals = np.count_nonzero(weights, axis=1).prod()
    swept = runouts.count * np.count_nonzero(weights.any(axis=0))
    return runouts.board != 0 or bool(swept < deals * hands_per_deal)


def _at_most(count: float, weights: Array) -> Deals | None:
    deals = all_deals(weights, min(MAX_DEALS, 100 * count))  # most that it tries may collide
    return deals if deals is not None and deals.used.size <= count else None
