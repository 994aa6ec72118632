"""The three primitives to which every term reduces, and the only rules that the tools know.

Their functions take stacks in blinds, as arrays. Rates are per deal.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Protocol, TypeAlias

import numpy as np

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.model.groups import Group
from pokerphysics.model.term import Term, Who, as_names, group_names

OfStack: TypeAlias = Callable[[Array], Array | float]
OfPair: TypeAlias = Callable[[Array, Array], Array | float]

_MAX_OUTCOMES = 32
_ROUNDING = 1e-9  # by which chances may miss 1, and a gain pass a stack, relative to them


@dataclass(frozen=True)
class Primitive(Term):
    """A term that has no other parts.

    `_schedule` is a function of the deal and of the mean stack in blinds, by which a variance or a
    rate is multiplied. That is how a tournament's own `sigma` and `all_in_rate` follow them.
    """

    _schedule: Callable[[float, float], float] | None = field(
        default=None, kw_only=True, repr=False
    )

    def parts(self) -> Sequence[Term]:
        """Only itself."""
        return [self]


def is_scheduled(primitive: Primitive) -> bool:
    """Whether `factor_at` changes."""
    return primitive._schedule is not None


def factor_at(primitive: Primitive, time: float, depth: float) -> float:
    """The factor on its variance or its rate at this deal, at a mean stack of `depth` blinds."""
    return 1.0 if primitive._schedule is None else primitive._schedule(time, depth)


def members(who: Who, groups: Sequence[Group]) -> Array:
    """1 for each of the groups that `who` includes, and 0 for the others."""
    return np.array([who is None or group.name in as_names(who) for group in groups], dtype=float)


@dataclass(frozen=True)
class Diffusion(Primitive):
    """A stack walks with this `variance` a deal, and gains its `velocity` less the field's mean.

    Each is a number, or a function that checks its own values. Players outside `who` have a
    velocity of 0, and pay the mean like all others.
    """

    variance: float | OfStack = 0.0
    velocity: float | OfStack = 0.0

    def variance_at(self, stacks: Array) -> Array | float:
        """σ² in blinds squared; one number if it is constant."""
        return self.variance(stacks) if callable(self.variance) else self.variance

    def velocity_at(self, stacks: Array) -> Array | float:
        """The velocity in blinds, before the mean is taken off; one number if it is constant."""
        return self.velocity(stacks) if callable(self.velocity) else self.velocity


@dataclass(frozen=True)
class Entry(Primitive):
    """From the deal `since` to the deal `until`, players come in with the starting stack.

    `rate` of them are new at each deal, and join the groups in `who` in proportion to their shares.
    Those of `who` that go out return to their own group with the `chance`.
    """

    since: float
    until: float
    rate: float = 0.0
    chance: float = 0.0
    _brings_players: ClassVar[bool] = True

    def is_open(self, time: float) -> bool:
        """Whether players come in at this deal."""
        return self.since <= time < self.until

    def rates(self, groups: Sequence[Group]) -> Array:
        """The new players of each group per deal, while the entry is open."""
        shares = members(self.who, groups) * [group.share for group in groups]
        return np.asarray(self.rate * shares / shares.sum())

    def _breaks(self) -> tuple[float, ...]:
        return (self.since, self.until) if self.rate else (self.until,)


@dataclass(frozen=True)
class Stake:
    """A gain that is this `share` of the shorter stack. It is negative for a loss."""

    share: float

    def __call__(self, x: Array, y: Array) -> Array:
        """The gain of the starter, who has `x`."""
        return self.share * np.minimum(x, y)


@dataclass(frozen=True)
class OfShorter:
    """A `function` of the shorter of two stacks, times a `factor`."""

    function: OfStack
    factor: float = 1.0

    def __call__(self, x: Array, y: Array) -> Array | float:
        """The value for these two stacks."""
        return self.factor * self.function(np.minimum(x, y))


class Play(Protocol):
    """Chances that change with the deal. They take the place of an encounter's own."""

    @property
    def breaks(self) -> tuple[float, ...]:
        """The deals at which they jump."""

    def chances(self, x: Array, y: Array, time: float, blind: float) -> Array:
        """That of each outcome, along a new first axis, for two arrays of stacks in blinds."""


@dataclass(frozen=True)
class Encounter(Primitive):
    """Any rule between two players: one with x blinds starts it with a random other, who has y.

    Each of the rate, the chances and the gains is a number, or a function ``f(x, y)`` of two arrays
    of stacks in blinds.

    Parameters
    ----------
    rate
        The encounters that a player starts per deal.
    outcomes
        Up to 32 pairs ``(chance, gain)``. The chances add up to 1. The starter wins `gain` blinds
        from the other, so it is from −x to y. A player who is left with nothing is out.
    who, against
        The groups of the starter and of the other. None is everybody. The other is drawn from the
        whole field, and nothing happens if they are not in `against`.
    """

    rate: float | OfPair
    outcomes: Sequence[tuple[float | OfPair, float | OfPair]]
    against: Who = field(default=None, kw_only=True)
    _by_skill: bool = field(default=False, kw_only=True, repr=False)
    _play: Play | None = field(default=None, kw_only=True, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        outcomes = tuple(
            (self._coefficient("chance", chance, "x", "y"), self._gain(gain))
            for chance, gain in self._pairs()
        )
        self._set(
            rate=self._coefficient("rate", self.rate, "x", "y"),
            outcomes=outcomes,
            against=group_names("against", self.against),
        )

    def _breaks(self) -> tuple[float, ...]:
        return () if self._play is None else self._play.breaks

    def _gain(self, gain: object) -> object:
        if gain is np.minimum:
            return Stake(1.0)
        return (
            gain
            if isinstance(gain, Stake)
            else self._coefficient("gain", gain, "x", "y", signed=True)
        )

    def _pairs(self) -> list[Any]:
        given = list(self.outcomes) if isinstance(self.outcomes, Iterable) else []
        is_paired = all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in given)
        if not (is_paired and 1 <= len(given) <= _MAX_OUTCOMES):
            raise InputError(
                f"the outcomes of {self.name} must be a list of 1 to {_MAX_OUTCOMES} pairs "
                f"(chance, gain); got {checks.shown(self.outcomes)}"
            )
        return given


def jumps(
    encounter: Encounter, x: Array, y: Array, when: tuple[float, float] | None = None
) -> tuple[Array, Array]:
    """The rate and the starter's gain of each outcome, along a new first axis, checked.

    The stacks broadcast against each other, and are above 0. A gain within rounding of a whole
    stack is made exactly −x or y, so that a knockout can be told by equality. A tool that
    gives no deal and blind as `when` cannot take an encounter that has a `Play`.
    """
    x, y = np.broadcast_arrays(x, y)

    def at(label: str, value: float | OfPair, signed: bool = False) -> Array | float:
        if isinstance(value, Stake | OfShorter):
            return value(x, y)
        name = f"the {label} of {encounter.name}"
        return checks.values_at(name, value, x, y, signed=signed) if callable(value) else value

    chances, gains = np.empty((2, len(encounter.outcomes), *x.shape))
    for k, (chance, gain) in enumerate(encounter.outcomes):
        if encounter._play is None:
            chances[k] = at("chance", chance, signed=True)
        gains[k] = at("gain", gain, signed=True)
    if encounter._play is not None:
        if when is None:
            raise InputError(
                f"{encounter.name} is played for prizes here, and so changes with the deal; use "
                "solve_fokker_planck, solve_backward or simulate_particles, or the play for chips"
            )
        chances = encounter._play.chances(x, y, *when)
    rates = at("rate", encounter.rate) * _checked_chances(encounter.name, chances, x, y)
    is_wrong = (rates > 0) & ((gains < -x * (1 + _ROUNDING)) | (gains > y * (1 + _ROUNDING)))
    if is_wrong.any():
        k, *pair = np.unravel_index(is_wrong.argmax(), is_wrong.shape)
        raise InputError(
            f"outcome {k + 1} of {encounter.name} has a gain of {gains[k, *pair]:.6g} "
            f"{_when(x, y, pair)}, more than a player has; keep it from -x to y, as with "
            "np.clip(gain, -x, y)"
        )
    np.copyto(gains, -x, where=gains < -x * (1 - 4 * math.ulp(1.0)))
    np.copyto(gains, y, where=gains > y * (1 - 4 * math.ulp(1.0)))
    return rates, gains


def _checked_chances(name: str, chances: Array, x: Array, y: Array) -> Array:
    total = chances.sum(axis=0)
    is_wrong = (np.abs(total - 1) > _ROUNDING) | (chances.min(axis=0) < -_ROUNDING)
    if is_wrong.any():
        pair = np.unravel_index(is_wrong.argmax(), is_wrong.shape)
        found = ", ".join(f"{chance:.10g}" for chance in chances[:, *pair])
        raise InputError(
            f"the chances of {name} are {found} {_when(x, y, pair)}, and add up to "
            f"{total[pair]:.10g}; keep each from 0 to 1, and make them add up to 1"
        )
    return np.maximum(chances, 0.0, out=chances)


def _when(x: Array, y: Array, pair: Sequence[Any]) -> str:
    return f"when a stack of {x[*pair]:.6g} blinds starts it with one of {y[*pair]:.6g}"


def pairings(encounter: Encounter, starters: Sequence[Group], others: Sequence[Group]) -> Array:
    """The factor on the rate of each outcome, for each group of starters and of others.

    It is 0 outside `who` and `against`. In a duel, the first outcome is the starter's win and the
    second their loss, and skill moves those chances from a half.
    """
    meets = np.outer(members(encounter.who, starters), members(encounter.against, others))
    if not encounter._by_skill:
        return np.array([meets] * len(encounter.outcomes))
    wins = np.array([[mine.beats(theirs) for theirs in others] for mine in starters])
    return np.asarray(2 * meets * [wins, 1 - wins])


def roles(encounter: Encounter, players: Sequence[Group], field: Sequence[Group]) -> Array:
    """The factor on each outcome for a player against an opponent: as starter, and as the other."""
    as_other = pairings(encounter, field, players).swapaxes(1, 2)
    return np.array([pairings(encounter, players, field), as_other])


def stakes(encounter: Encounter) -> list[tuple[float, float]] | None:
    """Each outcome's chance and share of the shorter stack, if the rule sees only that stack.

    None unless those are all constants, and the rate is a constant or an `OfShorter`.
    """
    if callable(encounter.rate) and not isinstance(encounter.rate, OfShorter):
        return None
    found = [
        (chance, gain.share)
        for chance, gain in encounter.outcomes
        if isinstance(gain, Stake) and not callable(chance)
    ]
    return found if len(found) == len(encounter.outcomes) else None


def is_the_papers(primitive: Primitive) -> bool:
    """Whether it is a term of Sire (2007), to which the paper's kernel and closed forms apply.

    Those are small pots of one σ for all stacks, and fair all-ins at one rate for all pairs. An
    entry changes neither. Every fast path asks this, and then whether the field is one group.
    """
    match primitive:
        case Diffusion():
            return not (callable(primitive.variance) or primitive.velocity)
        case Encounter():
            is_fair = stakes(primitive) == [(0.5, 1.0), (0.5, -1.0)]
            return is_fair and not callable(primitive.rate)
    return isinstance(primitive, Entry)
