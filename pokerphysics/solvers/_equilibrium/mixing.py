"""The next values to try, by Anderson's method, from those tried so far and what each gave.

Plain iteration swings about the answer on a satellite. Each round has its own times, since the pay
jumps move. So the tables are compared with the jumps lined up, and the jumps' deals are mixed too.
"""

from collections import deque
from dataclasses import replace

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.solvers._equilibrium.values import Values

_MEMORY = 3  # the rounds that are mixed
_RIDGE = 1e-3  # keeps the mixture from following the noise of the forward solver's steps


class Mixer:
    """Keeps the last rounds. `mean_prize` is the value below which errors count as absolute."""

    def __init__(self, mean_prize: float) -> None:
        self._mean_prize = mean_prize
        self._rounds: deque[tuple[Values, Values]] = deque(maxlen=_MEMORY)

    def mixed(self, played: Values, found: Values, means: Array) -> tuple[Values, float]:
        """What to play next, and the relative difference between `played` and what it gave.

        A value counts by the players who hold that stack, roughly, given the `means` of the stacks
        at the times of `found`.
        """
        self._rounds.append((played, found))
        lined = [[_lined_up(each, found) for each in pair] for pair in self._rounds]
        spans = np.array([[_log_spans(each) for each in pair] for pair in self._rounds])
        tables, shares = np.array(lined), np.exp(spans[-1, 1]) / found.times[-1]
        ratios = found.stacks / means[:, None]
        players = ratios * np.exp(-ratios) * np.gradient(ratios, axis=1)
        players *= np.gradient(found.times)[:, None] / found.times[-1]
        weights = np.sqrt(players) / (np.abs(found.table) + self._mean_prize)
        in_values = ((tables[:, 1] - tables[:, 0]) * weights).reshape(len(tables), -1)
        residuals = np.hstack([in_values, (spans[:, 1] - spans[:, 0]) * shares])
        products = residuals @ residuals.T
        ridge = np.diag(_RIDGE * products.diagonal() + np.finfo(float).eps ** 2)
        mix = np.linalg.solve(products + ridge, np.ones(len(products)))
        mix /= mix.sum()
        knots = np.append(0.0, np.exp(mix @ spans[:, 1]).cumsum())
        values = replace(
            found,
            times=np.interp(found.times, _knots(found), knots),
            table=np.tensordot(mix, tables[:, 1], 1),
            breaks=tuple(knots[1:].tolist()),
        )
        return values, float(np.sqrt(products[-1, -1]))


def _knots(values: Values) -> Array:
    return np.array([0.0, *values.breaks])


def _log_spans(values: Values) -> Array:
    return np.log(np.diff(_knots(values)))


def _lined_up(values: Values, like: Values) -> Array:
    """The table of `values` on the stacks of `like`, and at the times that answer to its own."""
    if values is like:
        return like.table
    times = np.interp(like.times, _knots(like), _knots(values))
    table = np.array([values.at(time)(like.stacks) for time in times])
    table[:, 0] = like.table[:, 0]  # which has two values at a jump
    return table
