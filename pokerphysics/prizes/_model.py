"""Finishing places under the tournament model, from many play-outs. This imports Numba."""

import math

import numpy as np

from pokerphysics import formulas
from pokerphysics._support.types import Array, Progress
from pokerphysics.model.blinds import LevelBlinds
from pokerphysics.model.tournament import Tournament
from pokerphysics.prizes._play_out.play_out import PlayOut

_BATCH = 100_000
"""Players × runs that are held at once."""


def late_stage(players: int, chips: float, intensity: float) -> Tournament:
    """Play in the scaling regime, where the pots keep pace with the mean stack. A deal is t₀.

    The spread σb√t₀ is then √2 x̂/x̄ mean stacks. That is 2/√π without all-ins, and 0 from the
    critical intensity on. In between, the polynomial is fitted to `solve_scaling`, within 0.4%.
    """
    a = min(intensity, formulas.critical_intensity())
    spread = formulas.origin_slope(a) * (2 / math.sqrt(math.pi) + 0.0398 * a + 0.002 * a**2)
    sigma = (lambda _, depth: spread * depth) if spread else 0.0
    return Tournament(players, chips / players, LevelBlinds([1], 1), sigma=sigma, all_in_rate=a)


def model(
    shares: Array, prizes: Array, intensity: float, runs: int, seed: int, progress: Progress | None
) -> tuple[Array, Array, Array]:
    """The values, their standard errors and the chances of the paid places, for three or more.

    Play stops at heads-up, where the chance of winning is the share of the chips. Players with
    equal stacks pool their results, and the order in which they are given does not matter.
    """
    sizes, size_of, counts = np.unique(shares, return_inverse=True, return_counts=True)
    stacks, kinds = sizes.repeat(counts), np.arange(sizes.size).repeat(counts)
    players = shares.size
    ladder = np.pad(prizes, (0, players - prizes.size))
    rng = np.random.Generator(np.random.SFC64(seed))
    play_out = PlayOut(late_stage(players, 1.0, intensity))

    table, squares = np.zeros((sizes.size, players)), np.zeros(sizes.size)
    for start in range(0, runs, _BATCH // players):
        batch = min(_BATCH // players, runs - start)
        played = play_out.runs(stacks, batch, rng, survivors=2)
        order = np.argsort(-played.exits, axis=1)
        wins = np.take_along_axis(played.stacks, order[:, :2], axis=1)
        wins /= wins.sum(axis=1, keepdims=True)
        placed = kinds[order]

        table[:, 0] += np.bincount(placed[:, :2].ravel(), wins.ravel(), sizes.size)
        table[:, 1] += np.bincount(placed[:, :2].ravel(), 1 - wins.ravel(), sizes.size)
        np.add.at(table, (placed[:, 2:], np.arange(2, players)), 1)
        won = np.tile(ladder, (batch, 1))
        won[:, :2] = ladder[0] * wins + ladder[1] * (1 - wins)
        cells = placed + sizes.size * np.arange(batch)[:, None]
        by_size = np.bincount(cells.ravel(), won.ravel()).reshape(batch, -1)
        squares += ((by_size / counts) ** 2).sum(axis=0)
        if progress is not None:
            progress((start + batch) / runs)

    table /= runs * counts[:, None]
    values = table @ ladder
    errors = np.sqrt(np.maximum(squares / runs - values**2, 0) / (runs - 1))
    return values[size_of], errors[size_of], table[size_of, : prizes.size]
