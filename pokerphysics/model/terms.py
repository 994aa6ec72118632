"""The kinds of term that come with the package. Each is stated once, by its `parts`.

Their functions take stacks in blinds, as an array, and return an array of that shape.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from pokerphysics._support import checks
from pokerphysics._support.types import Array
from pokerphysics.model.primitives import Diffusion, Encounter, Entry, OfShorter, OfStack, Stake
from pokerphysics.model.term import Term


@dataclass(frozen=True)
class Duel(Term):
    """A player meets a random other, and a coin moves a share of the shorter stack.

    ``Duel(r)`` is the called all-in of Sire (2007), which adds r (K(P) − P) to ∂P/∂t. The coin is
    fair unless groups differ in their `win_chance`. A player starts half of their duels, and
    `who` names the starters.

    Parameters
    ----------
    rate
        Duels per player per deal: a number, or a function of the shorter stack in blinds.
    stake
        The share of the shorter stack that changes hands, above 0 and at most 1. Only a stake
        of 1 knocks players out.

    Attributes
    ----------
    outcomes
        The rule for one player: each result's chance, and what it wins in stakes.
    """

    rate: float | OfStack
    stake: float = 1.0
    outcomes: ClassVar = ((Fraction(1, 2), 1), (Fraction(1, 2), -1))

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set(
            rate=self._coefficient("rate", self.rate, "shorter"),
            stake=checks.number(f"the stake of {self.name}", self.stake, above=0, at_most=1),
        )

    def rate_at(self, shorter: Array) -> Array | float:
        """The rate when the shorter stack is so many blinds; one number if it is constant."""
        return _at(f"the rate of {self.name}", self.rate, shorter)

    def parts(self) -> Sequence[Term]:
        """An `Encounter` at half of the rate, since a duel takes two."""
        rate = OfShorter(self.rate_at, 1 / 2) if callable(self.rate) else self.rate / 2
        outcomes = [(float(chance), Stake(wins * self.stake)) for chance, wins in self.outcomes]
        return [Encounter(rate, outcomes, _by_skill=True)]


@dataclass(frozen=True)
class SmallPots(Term):
    """A stack takes a random walk, whose variance adds to that of the tournament's own `sigma`.

    It adds ½ ∂²(σ²b²P)/∂x² to ∂P/∂t. This is Itô's form, which keeps the chips.

    Parameters
    ----------
    sigma
        The standard deviation per deal in blinds: a number, or a function of the stack in blinds.
    """

    sigma: float | OfStack

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set(sigma=self._coefficient("sigma", self.sigma, "stack"))

    def variance_at(self, stacks: Array) -> Array | float:
        """σ² per deal in blinds squared, at stacks in blinds; one number if it is constant."""
        sigma = _at(f"the sigma of {self.name}", self.sigma, stacks)
        with np.errstate(over="ignore"):  # the solvers refuse a variance out of range
            return sigma * sigma

    def parts(self) -> Sequence[Term]:
        """A diffusion."""
        return [Diffusion(self.variance_at if callable(self.sigma) else self.sigma * self.sigma)]


@dataclass(frozen=True)
class Drift(Term):
    """A stack gains v(x) − v̄ blinds a deal, where v̄ is the mean of v over the field.

    It adds −∂((v − v̄) b P)/∂x to ∂P/∂t. The field pays for every gain, so chips are kept. For
    players outside `who`, v is 0.

    Parameters
    ----------
    velocity
        v in blinds per deal: a number, or a function of the stack in blinds. It may be negative.
    """

    velocity: float | OfStack

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set(velocity=self._coefficient("velocity", self.velocity, "stack", signed=True))

    def velocity_at(self, stacks: Array) -> Array:
        """v, before the field's mean is taken off, at stacks in blinds."""
        velocity = _at(f"the velocity of {self.name}", self.velocity, stacks, signed=True)
        return np.broadcast_to(velocity, stacks.shape)

    def parts(self) -> Sequence[Term]:
        """A diffusion with a velocity and no variance."""
        return [Diffusion(velocity=self.velocity_at if callable(self.velocity) else self.velocity)]


@dataclass(frozen=True)
class Rebuy(Term):
    """A player who is out may return at once with the starting stack, and may do so again.

    It adds chance × (all eliminations per deal) × δ(x − x₀) to ∂P/∂t.

    Parameters
    ----------
    chance
        The chance of returning, from 0 to 1. The chances of several `Rebuy` terms add up.
    until
        The deal at which rebuys close.
    """

    chance: float
    until: float

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set(
            chance=checks.number(f"the chance of {self.name}", self.chance, at_least=0, at_most=1),
            until=checks.number(f"the close of {self.name}", self.until, at_least=0),
        )

    def chance_at(self, time: float) -> float:
        """The chance that a player who is out at this deal returns."""
        return self.chance if time < self.until else 0.0

    def parts(self) -> Sequence[Term]:
        """An entry of those who go out, each into their own group."""
        return [Entry(0.0, self.until, chance=self.chance)]


@dataclass(frozen=True)
class LateEntry(Term):
    """Players who join at a steady rate s, each with the tournament's starting stack.

    It adds s δ(x − x₀) to ∂P/∂t. If the field is down to one player before entry closes, the
    tournament ends there.

    Parameters
    ----------
    players
        How many join, on top of the tournament's ``players``.
    until
        The deal at which entry closes.
    since
        The deal at which it opens.
    """

    players: float
    until: float
    since: float = 0.0

    def __post_init__(self) -> None:
        super().__post_init__()
        since = checks.number("since", self.since, at_least=0)
        self._set(
            players=checks.number("late entrants", self.players, at_least=0, at_most=1e12),
            until=checks.number("the close of late entry", self.until, above=since),
            since=since,
        )

    def rate_at(self, time: float) -> float:
        """The players who join per deal."""
        return self.players / (self.until - self.since) if self.since <= time < self.until else 0.0

    def parts(self) -> Sequence[Term]:
        """An entry of new players, who join the groups in `who` in proportion to their shares."""
        return [Entry(self.since, self.until, rate=self.rate_at(self.since))]


def _at(name: str, value: float | OfStack, stacks: Array, signed: bool = False) -> Array | float:
    if not callable(value):
        return value
    if isinstance(stacks, NDArrayOperatorsMixin):  # a symbol, by which derive_model reads a formula
        return value(stacks)
    return checks.values_at(name, value, stacks, signed=signed)
