"""What moves chips and players. A tournament's equation is the sum of its terms.

Each term is a rule for one player. Its functions take stacks in blinds, as an array, and return
an array of that shape.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import ClassVar, TypeAlias

import numpy as np

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array

_OfStack: TypeAlias = Callable[[Array], Array | float]


@dataclass(frozen=True)
class Term:
    """The base of all terms.

    Attributes
    ----------
    name
        What results and errors call the term. The default is its kind, such as "Duel".
    keeps_chips
        Whether the term only moves chips between players. The others bring starting stacks in.
    """

    name: str = field(default="", kw_only=True)
    keeps_chips: ClassVar[bool] = True

    def __post_init__(self) -> None:
        if not isinstance(self.name, str):
            raise InputError(f"a term's name must be text; got {checks.shown(self.name)}")
        self._set(name=self.name or type(self).__name__)

    @property
    def breaks(self) -> tuple[float, ...]:
        """The deals at which the term starts or stops."""
        return ()

    def arrivals(self, time: float, eliminations: float) -> float:
        """The players that the term brings in per deal, when so many are knocked out per deal."""
        return 0.0

    def _set(self, **values: object) -> None:
        for name, value in values.items():
            object.__setattr__(self, name, value)

    def _check_coefficient(self, name: str, argument: str) -> None:
        """Let the field `name` be a function of one stack, or a number from 0."""
        if callable(value := getattr(self, name)):
            checks.function(name, value, argument)
        else:
            self._set(**{name: checks.number(f"the {name} of {self.name}", value, at_least=0)})

    def _evaluate(self, name: str, stacks: Array, *, signed: bool = False) -> Array | float:
        """The field `name` at these stacks, checked. A constant stays one number."""
        value = getattr(self, name)
        if not callable(value):
            return float(value)
        return checks.values_at(f"the {name} of {self.name}", value, stacks, signed=signed)


@dataclass(frozen=True)
class Duel(Term):
    """A player meets a random other, and a fair coin moves a share of the shorter stack.

    ``Duel(r)`` is the called all-in of Sire (2007), which adds r (K(P) − P) to ∂P/∂t.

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

    rate: float | _OfStack
    stake: float = 1.0
    outcomes: ClassVar = ((Fraction(1, 2), 1), (Fraction(1, 2), -1))

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_coefficient("rate", "shorter")
        self._set(stake=checks.number(f"the stake of {self.name}", self.stake, above=0, at_most=1))

    def rate_at(self, shorter: Array) -> Array | float:
        """The rate when the shorter stack is so many blinds; one number if it is constant."""
        return self._evaluate("rate", shorter)


@dataclass(frozen=True)
class SmallPots(Term):
    """A stack takes a random walk, whose variance adds to that of the tournament's own `sigma`.

    It adds ½ ∂²(σ²b²P)/∂x² to ∂P/∂t. This is Itô's form, which keeps the chips.

    Parameters
    ----------
    sigma
        The standard deviation per deal in blinds: a number, or a function of the stack in blinds.
    """

    sigma: float | _OfStack

    def __post_init__(self) -> None:
        super().__post_init__()
        self._check_coefficient("sigma", "stack")

    def variance_at(self, stacks: Array) -> Array | float:
        """σ² per deal in blinds squared, at stacks in blinds; one number if it is constant."""
        sigma = self._evaluate("sigma", stacks)
        with np.errstate(over="ignore"):  # the solvers refuse a variance out of range
            return sigma * sigma


@dataclass(frozen=True)
class Drift(Term):
    """A stack gains v(x) − v̄ blinds a deal, where v̄ is the mean of v over the field.

    It adds −∂((v − v̄) b P)/∂x to ∂P/∂t. The field pays for every gain, so chips are kept.

    Parameters
    ----------
    velocity
        v in blinds per deal, as a function of the stack in blinds. It may be negative.
    """

    velocity: _OfStack

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.function("velocity", self.velocity, "stack")

    def velocity_at(self, stacks: Array) -> Array:
        """v, before the field's mean is taken off, at stacks in blinds."""
        return np.broadcast_to(self._evaluate("velocity", stacks, signed=True), stacks.shape)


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
    keeps_chips: ClassVar[bool] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set(
            chance=checks.number(f"the chance of {self.name}", self.chance, at_least=0, at_most=1),
            until=checks.number(f"the close of {self.name}", self.until, at_least=0),
        )

    @property
    def breaks(self) -> tuple[float, ...]:
        """The deal at which rebuys close."""
        return (self.until,)

    def chance_at(self, time: float) -> float:
        """The chance that a player who is out at this deal returns."""
        return self.chance if time < self.until else 0.0

    def arrivals(self, time: float, eliminations: float) -> float:
        """The players who return per deal, when so many are knocked out per deal."""
        return self.chance_at(time) * eliminations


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
    keeps_chips: ClassVar[bool] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        since = checks.number("since", self.since, at_least=0)
        self._set(
            players=checks.number("late entrants", self.players, at_least=0, at_most=1e12),
            until=checks.number("the close of late entry", self.until, above=since),
            since=since,
        )

    @property
    def breaks(self) -> tuple[float, ...]:
        """The deals at which entry opens and closes."""
        return (self.since, self.until)

    def rate_at(self, time: float) -> float:
        """The players who join per deal."""
        return self.players / (self.until - self.since) if self.since <= time < self.until else 0.0

    def arrivals(self, time: float, eliminations: float) -> float:
        """The same as `rate_at`: late entrants do not wait for a seat."""
        return self.rate_at(time)
