"""Cells on the axis of stacks, and how players at any stack are shared among them."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.types import Array

Indices: TypeAlias = NDArray[np.intp]

_BEND = 6.0  # the grading of a tail has trebled after twice this many powers of e
_BLOCK = 16
_JUMP = 2.0  # a change between two cells is a jump if it is this many times both neighbours' sum
_SAMPLES = (np.arange(512) + 0.5) / 512  # places a jump to a thousandth of a cell


class Shares(NamedTuple):
    """For each of some stacks, three cells and the share of a player that each gets."""

    cells: Indices
    weights: Array
    size: int

    def deposit(self, players: Array) -> Array:
        """The players in each cell, given those at each stack."""
        weights = (self.weights * players).ravel()
        return np.asarray(np.bincount(self.cells.ravel(), weights, self.size), dtype=float)

    def interpolate(self, values: Array) -> Array:
        """A function at each stack, given its values in the cells: the transpose of `deposit`."""
        return np.asarray((self.weights * values[self.cells]).sum(axis=0))


@dataclass(frozen=True)
class Mesh:
    """`core` cells of unit width from zero up, then `tail` ever wider cells.

    Each cell of the tail is wider than the last by the share `grading` at first, and by more far
    out, where it only has to hold a few players' chips.
    """

    core: int
    tail: int = 0
    grading: float = 0.0

    @classmethod
    def reaching(cls, extent: float, core: int, grading: float) -> "Mesh":
        """The mesh whose tail just reaches `extent`, in whole blocks so that it can be reused."""
        folds = math.log1p(max(extent - core, 1) * grading)
        span = _BEND / 2 * (math.sqrt(1 + 4 * folds / _BEND) - 1)
        return cls(core, _BLOCK * math.ceil(span / grading / _BLOCK), grading)

    @property
    def size(self) -> int:
        """The number of cells."""
        return self.core + self.tail

    @cached_property
    def faces(self) -> Array:
        """The edges of the cells."""
        span = self.grading * np.arange(1, self.tail + 1)
        beyond = np.expm1(span * (1 + span / _BEND)) / self.grading
        return np.concatenate([np.arange(self.core + 1.0), self.core + beyond])

    @cached_property
    def centres(self) -> Array:
        """The middles of the cells."""
        return (self.faces[:-1] + self.faces[1:]) / 2

    @cached_property
    def widths(self) -> Array:
        """The widths of the cells."""
        return np.diff(self.faces)

    def coarsened(self) -> "Mesh":
        """The mesh of every other face, in a unit twice as long."""
        return Mesh(self.core // 2, self.tail // 2, 2 * self.grading)

    def locate(self, stacks: Array) -> Indices:
        """The cell of each stack, or the last cell for a stack beyond it."""
        return np.minimum(np.searchsorted(self.faces, stacks, "right"), self.size) - 1

    def shares(self, stacks: Array) -> Shares:
        """Share players at these stacks among the cells, so as to keep them and their chips.

        The weights are quadratic B-splines. They add the same variance wherever a stack lies in
        its cell, so the error is a smooth function of the width and can be extrapolated away.
        A stack within half a cell of zero keeps its chips, but only part of its player. One
        beyond the last centre keeps its player, but only the chips of that centre.
        """
        stacks = np.minimum(stacks, self.centres[-1])
        cell = self.locate(stacks)
        below, above = np.maximum(cell - 1, 0), np.minimum(cell + 1, self.size - 1)
        width, offset = self.widths[cell], stacks - self.faces[cell]
        down = (width - offset) ** 2 / (width * (width + self.widths[below]))
        up = offset**2 / (width * (width + self.widths[above]))
        weights = np.array([down, 1 - down - up, up])
        if (first := cell == 0).any():  # straight lines through zero and the first two centres
            x = stacks[first]
            weights[:, first] = 0 * x, np.minimum(2 * x, 1.5 - x), np.maximum(x - 0.5, 0)
        return Shares(np.array([below, cell, above]), weights, self.size)

    def means(self, function: Callable[[Array], Array | float], unit: float) -> Array | float:
        """A function's mean in each cell, whose unit of width is `unit`, to second order.

        That is its value at the centre, except beside a jump. A constant stays one number.
        """
        values = function(self.centres * unit)
        if not isinstance(values, np.ndarray):
            return values
        changes = np.abs(np.diff(values))
        beside = np.concatenate([changes[:1], changes, changes[-1:]])
        jumps = np.flatnonzero(changes > _JUMP * (beside[:-2] + beside[2:]))
        if jumps.size:
            cells = np.union1d(jumps, jumps + 1)
            stacks = self.faces[cells, None] + self.widths[cells, None] * _SAMPLES
            values = values.copy()
            values[cells] = np.reshape(function(stacks.ravel() * unit), stacks.shape).mean(axis=1)
        return values
