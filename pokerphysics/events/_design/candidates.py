"""The sheets that a design chooses from: each ladder of big blinds, at each length of level."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from pokerphysics._support.types import Array
from pokerphysics.events._forecast.event import Event
from pokerphysics.events._forecast.notes import LEAST_AT_CLOSE, LEAST_AT_START, LEAST_MINUTES
from pokerphysics.events._structure import Structure

_USUAL_DEPTH = 100  # the starting stack in big blinds
_USUAL_GROWTH = 1.4  # from one level to the next, as on the sheets of home games

# What a departure from the usual costs, as the share of the time allowed that we would rather
# leave unused. The first two are per unit of |ln(value / the usual value)|.
_DEPTH_COST, _GROWTH_COST = 0.15, 0.5
_ODD_LENGTH_COST = 0.03  # for a length such as 17 minutes, rather than 15 or 20
_POOR_COST = 0.3  # for each fault that earns a note, and as much again per unit of its logarithm


@dataclass(frozen=True, eq=False)
class Candidates:
    """Sheets for an event. Tables of them have the shape (ladders, lengths).

    The variance that small pots give a stack is proportional to Σ b² t over the levels played, for
    blinds b and minutes t. That sum is nearly the same at the finish of all the sheets that take
    about as long, so the forecast of one sheet predicts the finish of the others.
    """

    event: Event
    ladders: list[Array]
    lengths: NDArray[np.int64]
    ante_from: float
    break_minutes: int
    break_every: float

    def sheet(self, ladder: int, length: int) -> Structure:
        """The sheet at these two indices."""
        blinds = self.ladders[ladder]
        number = np.arange(1, blinds.size + 1)
        has_break = (number % self._levels_between_breaks[length] == 0) & (number < blinds.size)
        breaks = self.break_minutes * has_break
        return Structure(blinds, self.lengths[length], antes=self._antes(blinds), breaks=breaks)

    def variance(self, ladder: int, length: int, minutes: float) -> float:
        """Σ b² t after so many minutes of play."""
        sums, each = self._sums[ladder], self.lengths[length]
        return float(each * np.interp(minutes / each, np.arange(sums.size), sums))

    def finishes(self, variance: float) -> Array:
        """The clock minutes at which Σ b² t reaches this value."""
        levels = np.array(
            [np.interp(variance / self.lengths, sums, np.arange(sums.size)) for sums in self._sums]
        )
        breaks = levels // self._levels_between_breaks
        return np.asarray(levels * self.lengths + breaks * self.break_minutes)

    @cached_property
    def costs(self) -> Array:
        """How far each sheet is from what a director would choose, whenever it ends."""
        is_odd = self.lengths % 5 > 0
        by_length = _ODD_LENGTH_COST * is_odd + _shortfall(self.lengths, LEAST_MINUTES)
        return np.add.outer([self._ladder_cost(blinds) for blinds in self.ladders], by_length)

    def _ladder_cost(self, blinds: Array) -> float:
        depths = self.event.stack / blinds
        growth = (blinds[-1] / blinds[0]) ** (1 / max(blinds.size - 1, 1))
        cost = _DEPTH_COST * abs(math.log(depths[0] / _USUAL_DEPTH))
        cost += _GROWTH_COST * abs(math.log(growth / _USUAL_GROWTH))
        cost += float(_shortfall(depths[0], LEAST_AT_START))
        if open_levels := math.ceil(self.event.late_levels):
            cost += float(_shortfall(depths[open_levels - 1], LEAST_AT_CLOSE))
        return cost

    @cached_property
    def _levels_between_breaks(self) -> Array:
        return np.maximum(np.round(self.break_every / self.lengths), 1)

    @cached_property
    def _sums(self) -> list[Array]:
        """For each ladder, Σ b² before the first level and after each."""
        weight = self.event.profile.ante_weight
        return [np.cumsum([0, *(b + weight * self._antes(b)) ** 2]) for b in self.ladders]

    def _antes(self, blinds: Array) -> Array:
        return blinds * (np.arange(1, blinds.size + 1) >= self.ante_from)


def _shortfall(values: Array | NDArray[np.int64], least: float) -> Array:
    return np.where(values < least, _POOR_COST * (1 + np.log(least / values)), 0.0)
