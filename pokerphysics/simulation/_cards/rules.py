"""A tournament and a betting rule, checked and reduced to the numbers that compiled code reads.

Chips are counted in units so small that the field holds 10¹⁴ to 10¹⁵ of them. Every amount is
then a whole number that a float holds exactly, so no chip is ever lost to rounding. The unit is a
power of ten, so decimal stacks and blinds stay exact.
"""

import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from pokerphysics import formulas
from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.model.blinds import ExponentialBlinds, LevelBlinds
from pokerphysics.model.tournament import Tournament

Evaluation: TypeAlias = Callable[[float, int], float]

MAX_PLAYERS = 10**7
MAX_DEALS = 10**7
_MAX_DEALS_OF_A_FUNCTION = 10**6
_MAX_BLINDS_IN_PLAY = 1e11
CARD_CELLS = 10_000


class Rules(NamedTuple):
    """What both engines need to know."""

    players: int
    seats: int
    full: int
    """The players at a full table: the seats, unless the field is smaller."""
    unit: float
    """The chips in one unit of `stack` and `blinds`."""
    stack: float
    blinds: Array
    """The blind of each deal. The last one stays."""
    max_deals: int
    q: float
    evaluation: Array
    """e(c, n) in row n, on equal cells of c. Empty for the paper's cⁿ."""


def make_rules(tournament: Tournament, q: float | None, evaluation: Evaluation | None) -> Rules:
    """Check that the tournament can be dealt, and tabulate its functions."""
    if not isinstance(tournament, Tournament):
        raise InputError(f"tournament must be a Tournament; got {checks.shown(tournament)}")
    if tournament.terms:
        raise InputError(
            f"the card engines have no rule for {tournament.terms[0].name}; use "
            "simulate_particles, which takes every term"
        )
    if tournament.groups:
        names = ", ".join(repr(group.name) for group in tournament.groups)
        raise InputError(
            f"the card engines have no rule for groups ({names}); use simulate_particles"
        )
    if tournament.sigma is not None:
        raise InputError(
            "a simulation takes sigma from its betting rule; leave sigma out of the tournament, "
            "and pass evaluation to change the rule, or use simulate_particles"
        )
    players = checks.integer("players", tournament.players, at_least=2, at_most=MAX_PLAYERS)
    stack = checks.number("stack", tournament.stack, at_least=1e-100, at_most=1e100)
    q = _all_in_probability(tournament, q)
    chips = players * stack
    unit = 10.0 ** (math.ceil(math.log10(chips)) - 15)
    blinds, max_deals = _schedule(tournament, chips)
    if blinds.min() < chips / _MAX_BLINDS_IN_PLAY:
        raise InputError(
            f"the field holds more than {_MAX_BLINDS_IN_PLAY:g} blinds; "
            "give smaller stacks or larger blinds"
        )
    return Rules(
        players=players,
        seats=tournament.seats,
        full=min(tournament.seats, players),
        unit=unit,
        stack=float(round(stack / unit)),
        blinds=np.rint(np.minimum(blinds, chips) / unit),
        max_deals=max_deals,
        q=q,
        evaluation=_tabulated(evaluation, tournament.seats, q),
    )


def _all_in_probability(tournament: Tournament, q: float | None) -> float:
    rate, seats = tournament.all_in_rate, tournament.seats
    if q is not None and rate is not None:
        raise InputError("q and the all-in rate each fix the other; give only one of them")
    if q is not None:
        return checks.number("q", q, at_least=0, at_most=1)
    if callable(rate):
        raise InputError("a simulation needs a constant all_in_rate; give a number, or give q")
    if rate is not None:
        return _probability_for_rate(checks.number("all_in_rate", rate, at_most=1), seats)
    if not isinstance(tournament.blinds, ExponentialBlinds | LevelBlinds):
        raise InputError(
            "blinds given as a function have no growth time from which to take q; "
            "pass q (0 for no all-ins)"
        )
    optimal = formulas.optimal_all_in_probability(seats, tournament.blinds.growth_time)
    return min(float(optimal), 1.0)


def _probability_for_rate(rate: float, seats: int) -> float:
    """The q that gives exactly this rate of called all-ins at a full table."""
    if rate in (0, 1):
        return rate
    from scipy.optimize import brentq  # slow to import, and seldom needed

    return float(brentq(lambda q: formulas.called_all_in_rate(q, seats) - rate, 0, 1, xtol=1e-15))


def _schedule(tournament: Tournament, chips: float) -> tuple[Array, int]:
    """The blind of each deal until it stops changing or covers all chips, and the last deal."""
    blinds = tournament.blinds
    if isinstance(blinds, ExponentialBlinds):
        deals = blinds.growth_time * max(math.log(chips) - math.log(blinds.first), 0)
        exponents = np.minimum(_deals_until(deals) / blinds.growth_time, 700)
        with np.errstate(over="ignore"):
            return blinds.first * np.exp(exponents), MAX_DEALS
    if isinstance(blinds, LevelBlinds):
        levels = np.searchsorted(blinds.starts, _deals_until(blinds.starts[-1]), side="right") - 1
        return np.array(blinds.blinds)[levels], MAX_DEALS
    sizes: list[float] = []
    for deal in range(_MAX_DEALS_OF_A_FUNCTION):
        size = blinds(deal)
        is_plain = type(size) in (float, int, np.float64) and 0 < size < math.inf
        sizes.append(min(size if is_plain else tournament.blind_at(deal), chips))
        if size >= chips:
            return np.array(sizes, dtype=float), MAX_DEALS
    return np.array(sizes, dtype=float), _MAX_DEALS_OF_A_FUNCTION


def _deals_until(last: float) -> Array:
    if last > MAX_DEALS:
        raise InputError(
            f"the blinds rise for more than {MAX_DEALS:,} deals, the most that can be simulated; "
            "let them grow faster"
        )
    return np.arange(math.ceil(last) + 1.0)


def _tabulated(evaluation: Evaluation | None, seats: int, q: float) -> Array:
    """e(c, n) at the middle of each cell of c. Row 0 is the blinder, who bets any card."""
    if evaluation is None:
        return np.empty((0, 0))
    cards = ((np.arange(CARD_CELLS) + 0.5) / CARD_CELLS).tolist()
    wanted = "evaluation must be a function e(card, bets) that returns a probability from 0 to 1"
    try:
        rows = [[float(evaluation(card, bets)) for card in cards] for bets in range(1, seats)]
    except (ArithmeticError, TypeError, ValueError) as error:
        raise InputError(f"{wanted}; calling it failed: {error}") from error
    table = np.array([[1.0] * CARD_CELLS, *rows])
    for bets, cell in np.argwhere(~((table >= 0) & (table <= 1)))[:1]:
        raise InputError(f"{wanted}; e({cards[cell]:g}, {bets}) is {table[bets, cell]:g}")
    if q == 0 and not table[1].any():
        raise InputError(
            "nobody would ever bet, since q is 0 and evaluation(card, 1) is 0; raise one of them"
        )
    return table
