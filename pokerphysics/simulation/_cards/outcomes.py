"""The exact law of one deal, as a list of outcomes that does not depend on the stacks.

Players are named by their turn: the blinder posts at turn 0, the others speak at turns 1 to
size − 1, and the blinder speaks last, at turn `size`. A card is high if it is above c₀ = 1 − q.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.simulation._cards.rules import Rules

SMALL_POT, UNCALLED, CALLED = range(3)


class Odds(NamedTuple):
    """All that the law of a deal needs from the betting rule."""

    q: float
    entry: tuple[float, ...]
    """entry[n]: the chance that a player who faces n bets has a low card and bets the blind."""
    wins: tuple[tuple[float, ...], ...]
    """wins[m − 1][j]: the chance that bettor j of m has the best of their low cards."""


class Outcomes(NamedTuple):
    """Every outcome of a deal at one table, with the called all-ins first."""

    probability: Array
    kind: Array
    bettors: Array
    """Bit k is set if turn k bet the blind."""
    top: Array
    """The turn of the winner, or of the first all-in."""
    caller: Array
    """The turn of the first caller."""


def betting_odds(rules: Rules) -> Odds:
    """The odds of the paper's rule in closed form, or those of a tabulated evaluation function.

    With e(c) = cⁿ, a player who faces n bets enters with probability c₀ⁿ⁺¹ / (n + 1), and then
    holds the best of n + 1 low cards. So the j-th of m bettors wins with probability
    j / (1 + … + m).
    """
    if rules.evaluation.size:
        return _integrated_odds(rules.evaluation, rules.q)
    counts = range(1, rules.seats + 1)
    return Odds(
        rules.q,
        tuple((1 - rules.q) ** m / m for m in counts),
        tuple(tuple(2 * j / (m * (m + 1)) for j in range(1, m + 1)) for m in counts),
    )


def _integrated_odds(evaluation: Array, q: float) -> Odds:
    """Bettor j wins with probability ∫ fⱼ ∏ Fᵢ dc over i ≠ j, where fⱼ ∝ e(c, j) below c₀.

    In each cell the integrand is a polynomial of degree at most 9, so five Gauss points are exact.
    """
    seats, cells = evaluation.shape
    masses = evaluation * np.clip((1 - q) * cells - np.arange(cells), 0, 1) / cells
    entry = masses.sum(axis=1, keepdims=True)
    masses = np.divide(masses, entry, out=np.zeros_like(masses), where=entry > 0)
    nodes, weights = np.polynomial.legendre.leggauss(5)
    cdfs = (masses.cumsum(axis=1) - masses)[..., None] + masses[..., None] * (nodes + 1) / 2
    wins = [
        tuple(
            float(masses[j] @ np.delete(cdfs[:m], j, axis=0).prod(axis=0) @ weights / 2)
            for j in range(m)
        )
        for m in range(1, seats + 1)
    ]
    return Odds(q, tuple(entry.ravel().tolist()), tuple(wins))


def list_outcomes(odds: Odds, size: int) -> Outcomes:
    """The outcomes at a table of `size` players: 3,884 of them for ten."""
    likeliest_first = sorted(_not_called(odds, size), reverse=True)  # they share cache lines
    return Outcomes(*np.array([*_called(odds.q, size), *likeliest_first]).T)


def _called(q: float, size: int) -> Iterator[tuple[float, int, int, int, int]]:
    """The first two high cards. The rest of such a deal is drawn when it happens."""
    for first in range(1, size):
        for caller in range(first + 1, size + 1):
            yield q**2 * (1 - q) ** (caller - 2), CALLED, 1, first, caller


def _not_called(odds: Odds, size: int) -> Iterator[tuple[float, int, int, int, int]]:
    """Follow the betting turn by turn, for as long as every card is low."""
    low = 1 - odds.q
    histories: list[tuple[float, int, tuple[int, ...]]] = [(1.0, 1, (0,))]
    for turn in range(1, size + 1):
        for chance, bits, _ in histories:
            yield chance * odds.q * low ** (size - turn), UNCALLED, bits, turn, 0
        if turn < size:
            histories = [
                branch
                for chance, bits, turns in histories
                for branch in (
                    (chance * max(low - odds.entry[len(turns)], 0), bits, turns),
                    (chance * odds.entry[len(turns)], bits | 1 << turn, (*turns, turn)),
                )
            ]
    for chance, bits, turns in histories:
        for winner, share in zip(turns, odds.wins[len(turns) - 1], strict=True):
            yield chance * low * share, SMALL_POT, bits, winner, 0


def gains(outcomes: Outcomes, size: int) -> Array:
    """Each turn's gain in blinds, by outcome, unless a stack is short or an all-in is called."""
    turns = np.arange(size)
    paid = outcomes.bettors.astype(int)[:, None] >> turns & 1
    won = (outcomes.top[:, None] % size == turns) * paid.sum(axis=1, keepdims=True)
    return np.asarray(won - paid, dtype=float)


@lru_cache(maxsize=8)
def sigma_squared(odds: Odds, size: int) -> float:
    """The variance of a gain about its seat's mean, over the deals with no called all-in."""
    outcomes = list_outcomes(odds, size)
    weights = np.where(outcomes.kind == CALLED, 0, outcomes.probability)
    if not weights.any():
        return 0.0
    gain = gains(outcomes, size)
    deviation = gain - np.average(gain, axis=0, weights=weights)
    return float(np.average(deviation**2, axis=0, weights=weights).mean())
