"""Making hands that the game cannot tell apart play alike.

A linear program ends on a vertex, which may bluff with one of two equivalent combos and not with
the other. Colour refinement finds classes of hands such that, whenever the opponent plays alike
within classes, all hands of a class gain the same. Averaging an equilibrium over such classes
gives an equilibrium.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.types import Array
from pokerphysics.games._check_or_bet import CheckOrBet, Player

_Classes: TypeAlias = NDArray[np.intp]


def symmetrised(game: CheckOrBet, bets: Array, calls: Array) -> tuple[Array, Array]:
    """The two strategies, each averaged over the classes of equivalent hands."""
    generator = np.random.default_rng(0)
    bettor, caller = (np.unique_inverse(p.weights)[1] for p in (game.bettor, game.caller))
    count = 0
    while count < (count := bettor.max() + caller.max() + 2):
        bettor = _split(bettor, game.bettor, generator.random(len(caller))[caller])
        caller = _split(caller, game.caller, generator.random(len(bettor))[bettor])
    return _averaged(bets, bettor), _averaged(calls, caller)


def _split(classes: _Classes, player: Player, opposing: Array) -> _Classes:
    """Part the hands whose gains differ by more than rounding errors."""
    gain = player.gain(opposing)
    order = np.lexsort((gain, classes))
    rounding = 1e-12 * np.abs(gain).max()
    starts = (np.diff(classes[order]) > 0) | (np.diff(gain[order]) > rounding)
    result = np.zeros_like(classes)
    result[order[1:]] = np.cumsum(starts)
    return result


def _averaged(strategy: Array, classes: _Classes) -> Array:
    result: Array = (np.bincount(classes, strategy) / np.bincount(classes))[classes]
    return result
