"""What one short step does to the stacks. This is the whole model, as a rule for each player.

`x` holds stacks in blinds, run after run, and `players` tells how many each run has. `sigma` and
`all_in_rate` are the tournament's own, for each stack. A move returns new stacks, with the same
sum in every run. A stack of 0 is out.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from pokerphysics._support.types import Array
from pokerphysics.model.term import Term
from pokerphysics.model.terms import Drift, Duel, SmallPots

Integers: TypeAlias = NDArray[np.intp]


def play_small_pots(
    x: Array, players: Integers, sigma: Array, terms: Sequence[Term], dt: float, rng: Generator
) -> Array:
    """Move each stack by its drift and a Gaussian kick."""
    kick = np.sqrt(variance(x, sigma, terms) * dt) * rng.standard_normal(x.size)
    kick -= np.repeat(run_means(kick, players), players)  # one player's gain is the others' loss
    kick *= np.repeat(np.sqrt(players / (players - 1)), players)  # that took away some variance
    moved = x + velocity(x, players, terms) * dt + kick
    # A walk from x to x′ touched 0 with probability exp(−2xx′ / σ²dt), with σ half-way down.
    spread, mean = variance(x / 2, sigma, terms) * dt, run_means(x, players)
    ruined = 2 * x * moved <= spread * rng.standard_exponential(x.size)
    moved[ruined & (moved < np.repeat(mean, players))] = 0  # but never a whole field at once
    # What the ruined still held or owed, which is nothing on average, goes to the others.
    return moved * np.repeat(mean / run_means(moved, players), players)


def play_duels(
    x: Array,
    players: Integers,
    all_in_rate: Array,
    terms: Sequence[Term],
    dt: float,
    rng: Generator,
) -> Array:
    """Pair the players at random, and let a few of the pairs toss a coin."""
    duels = [term for term in terms if isinstance(term, Duel)]
    if not (duels or all_in_rate.any()):
        return x
    first = np.repeat(players.cumsum() - players, players)  # where each player's run starts in x
    shuffled = np.argsort(first + rng.random(x.size))
    seconds = np.flatnonzero((np.arange(x.size) - first) & 1)
    winner, loser = shuffled[seconds - 1], shuffled[seconds]  # the shuffle is the coin too
    shorter, pot = np.minimum(x[winner], x[loser]), np.zeros(seconds.size)
    paired = np.repeat(players // 2 * 2 / players, players // 2)  # pairs make up for an odd one out
    draw = rng.random(seconds.size) * paired / dt
    kinds = [(all_in_rate[winner], 1.0), *((duel.rate_at(shorter), duel.stake) for duel in duels)]
    for rate, stake in kinds:  # each kind of duel takes its own stretch of the draw
        pot += stake * shorter * ((draw >= 0) & (draw < rate))
        draw -= rate
    moved = x.copy()
    moved[winner] += pot
    moved[loser] -= pot
    return moved


def variance(x: Array, sigma: Array, terms: Sequence[Term]) -> Array:
    """Each stack's variance per deal."""
    return sigma**2 + sum(term.variance_at(x) for term in terms if isinstance(term, SmallPots))


def velocity(x: Array, players: Integers, terms: Sequence[Term]) -> Array | float:
    """Each stack's mean gain per deal, which the field pays for."""
    gains = (term.velocity_at(x) for term in terms if isinstance(term, Drift))
    return sum(gain - np.repeat(run_means(gain, players), players) for gain in gains)


def run_means(values: Array, players: Integers) -> Array:
    """The mean over the players of each run."""
    return np.add.reduceat(values, players.cumsum() - players) / players
