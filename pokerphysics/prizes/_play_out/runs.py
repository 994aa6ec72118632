"""The record of a play-out, which the compiled engine fills in."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pokerphysics._support.types import Array


class Runs(NamedTuple):
    """The runs, one in each row. The columns are the first players, then the late entrants.

    Attributes
    ----------
    entries
        The deal at which each player joins, shape (players,).
    exits
        The deal at which each player went out for good, or infinity.
    stacks
        The chips when play stopped.
    rebuys
        The number of rebuys, shape (runs,).
    history
        The stacks at each of `PlayOut.ends`, in no order and padded with zeros, shape
        (recorded, ends, players). After a run's finish it holds only zeros.
    in_top, lifetimes
        For a tagged player. The mean of column k − 1 of `in_top` is the chance of the top k, and
        that of `lifetimes` is the expected number of deals played.
    """

    entries: Array
    exits: Array
    stacks: Array
    rebuys: NDArray[np.int64]
    history: Array
    in_top: Array
    lifetimes: Array

    def players_left(self, times: ArrayLike) -> NDArray[np.int64]:
        """The players in play at each of these deals, shape (runs, times)."""
        counts = [
            (self.entries <= time).sum() - (self.exits <= time).sum(axis=1)
            for time in np.atleast_1d(times)
        ]
        return np.transpose(counts)
