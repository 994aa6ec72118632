"""What a term is on a mesh: a linear map on the players in the cells, given the field."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from pokerphysics._support.types import Array


class Operator(Protocol):
    """One term at one moment."""

    def forward(self, counts: Array) -> Array:
        """The change per deal in the players in each cell."""

    def backward(self, values: Array, win_chance: float) -> Array:
        """The expected change per deal in a function of the stack, for one player in each cell."""


@dataclass(frozen=True, eq=False)
class Tridiagonal:
    """A local term. Column j of `bands` is what cell j gives to the cells j − 1, j and j + 1."""

    bands: Array

    def scaled(self, factors: Array | float) -> "Tridiagonal":
        """The matrix that first multiplies each cell by its factor."""
        return Tridiagonal(self.bands * factors)

    def transposed(self) -> "Tridiagonal":
        """The matrix of the backward equation."""
        down, stay, up = self.bands
        return Tridiagonal(np.array([np.roll(up, 1), stay, np.roll(down, -1)]))

    def forward(self, counts: Array) -> Array:
        """The matrix times `counts`."""
        down, stay, up = self.bands * counts
        stay[:-1] += down[1:]
        stay[1:] += up[:-1]
        return np.asarray(stay)

    def backward(self, values: Array, win_chance: float) -> Array:
        """Its transpose times `values`."""
        down, stay, up = self.bands
        change = stay * values
        change[1:] += down[1:] * values[:-1]
        change[:-1] += up[:-1] * values[1:]
        return np.asarray(change)
