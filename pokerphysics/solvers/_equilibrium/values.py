"""The value of every stack at every deal, as a table."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.interpolate import CubicSpline, PPoly

from pokerphysics._support.stored import Plain
from pokerphysics._support.types import Array

TIE_BREAK = 1e-4
"""The share of a chip's mean worth that players add to a value for each chip.

Once a seat is safe the value is flat, and any play would do. With this, they play for chips.
"""


@dataclass(frozen=True, eq=False)
class Values:
    """`table[k, i]` is the expected prize of `stacks[i]` chips at the deal `times[k]`.

    The first stack is 0, whose value is the prize for going out then. That jumps at the `breaks`,
    each of which stands twice in `times`. After the last time the players seek only chips.
    `per_chip` is the prize pool over all the chips.
    """

    times: Array
    stacks: Array
    table: Array
    breaks: tuple[float, ...]
    per_chip: float

    def plain(self) -> Plain:
        """The fields, for a pickle."""
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def at(self, time: float) -> Callable[[Array], Array]:
        """The value as a function of the stack at this deal, or after the last at that time."""
        after = min(int(self.times.searchsorted(time, "right")), self.times.size - 1)
        early, late = self.times[after - 1 : after + 1]
        first, second = self._cubics[after - 1 : after + 1]
        share = (time - early) / (late - early) if time < late else 1.0
        spline = PPoly.construct_fast(first + share * (second - first), self.stacks)
        return lambda stacks: spline(np.minimum(stacks, self.stacks[-1]))

    def utility(self, time: float) -> Callable[[Array], Array]:
        """What the players seek at this deal, as a function of the stack."""
        if time >= self.times[-1]:
            return lambda stacks: self.per_chip * stacks
        value = self.at(time)
        return lambda stacks: self.with_chips(value(stacks), stacks)

    def with_chips(self, values: Array, stacks: Array) -> Array:
        """These values of some stacks, and the little that breaks a tie between them."""
        return values + TIE_BREAK * self.per_chip * stacks

    @cached_property
    def _cubics(self) -> Array:
        """The coefficients of the spline through each row."""
        return np.moveaxis(CubicSpline(self.stacks, self.table, 1).c, 2, 0).copy()


FOR_CHIPS = Values(np.zeros(1), np.zeros(1), np.zeros((1, 1)), (), 1.0)
"""Values by which the players seek only chips from the start."""
