"""How the blind grows. Time is counted in deals, and blinds in chips."""

import bisect
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.stored import Stored

SHORTEST, LONGEST = 1e-100, 1e100  # the times whose squares stay within floating point


@dataclass(frozen=True)
class ExponentialBlinds(Stored):
    """The blind b(t) = first · exp(t / growth_time).

    Parameters
    ----------
    first
        The blind b₀ of the first deal, in chips.
    growth_time
        The number of deals t₀ in which the blind grows by a factor e.
    """

    first: float
    growth_time: float

    def __post_init__(self) -> None:
        for name in ("first", "growth_time"):
            object.__setattr__(self, name, checks.number(name, getattr(self, name), above=0))
        checks.number("growth_time", self.growth_time, at_least=SHORTEST)

    def __call__(self, time: float) -> float:
        """The blind after `time` deals."""
        try:
            return self.first * math.exp(time / self.growth_time)
        except OverflowError:
            return math.inf


@dataclass(frozen=True, init=False)
class LevelBlinds(Stored):
    """A blind that jumps from level to level, and stays at the last level once it is reached.

    Parameters
    ----------
    blinds
        The blind of each level, in chips.
    deals
        The length of each level in deals, or one length for them all.
    """

    blinds: tuple[float, ...]
    deals: tuple[float, ...]

    def __init__(self, blinds: Sequence[float], deals: float | Sequence[float]) -> None:
        sizes = checks.vector("blinds", blinds, above=0)
        lengths = checks.vector("deals", deals, above=0)
        for extreme in (lengths.min(), lengths.max()):
            checks.number("each of deals", extreme, at_least=SHORTEST, at_most=LONGEST)
        if lengths.size not in (1, sizes.size):
            raise InputError(
                f"there are {sizes.size} blinds but {lengths.size} level lengths; "
                "give one length, or one for each level"
            )
        object.__setattr__(self, "blinds", tuple(sizes.tolist()))
        object.__setattr__(self, "deals", tuple(np.broadcast_to(lengths, sizes.shape).tolist()))

    @cached_property
    def starts(self) -> tuple[float, ...]:
        """The deal at which each level starts."""
        return (0.0, *accumulate(self.deals[:-1]))

    @cached_property
    def growth_time(self) -> float:
        """The t₀ of the exponential that best fits the levels; infinite if they do not rise."""
        if len(set(self.blinds)) == 1:
            return math.inf
        middles = np.add(self.starts, np.divide(self.deals, 2))
        slope = float(np.polyfit(middles, np.log(self.blinds), 1)[0])
        return 1 / slope if slope > 0 else math.inf

    def __call__(self, time: float) -> float:
        """The blind after `time` deals."""
        return self.blinds[max(bisect.bisect_right(self.starts, time) - 1, 0)]
