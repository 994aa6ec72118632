"""A tournament's terms late in the game, and what they imply before anything is solved.

Stacks are in blinds and time is in growth times t₀. A stack then diffuses with D = σ²t₀/2, and
sinks at the speed x − t₀(v − v̄), since the blinds grow under it.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.polynomial import chebyshev

from pokerphysics import formulas
from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.model.blinds import ExponentialBlinds
from pokerphysics.model.term import Term
from pokerphysics.model.terms import Drift, Duel, LateEntry, Rebuy, SmallPots
from pokerphysics.model.tournament import Tournament

_LATE = (100.0, 117.3, 161.8)  # growth times at which functions of time must agree
_FAR = 1e15  # in x̂: the stacks at which functions have reached their asymptotes
_SAME_POWER = 1e-3  # exponents closer than this are taken to be equal
_MAX_BREAKS = 30
_Kind = TypeVar("_Kind", bound=Term)


class Tail(NamedTuple):
    """How the density ends.

    `rate` is the limit of −ln f / x: 0 or ∞ unless the tail is exponential, and None if it is
    exponential at a rate that only the solution tells, times x^`prefactor`. `power` is p where
    f ∝ x⁻ᵖ, or else ∞. Disturbances of such a tail die away at all rates from `continuum` up.
    """

    rate: float | None
    power: float = math.inf
    continuum: float = math.inf
    prefactor: float = 0.0


@dataclass(frozen=True, eq=False)
class LateModel:
    """The terms of a `tournament` that last."""

    tournament: Tournament
    growth_time: float

    @classmethod
    def of(cls, tournament: object) -> "LateModel":
        """Check that the tournament is one that can have a scaling law."""
        if not isinstance(tournament, Tournament):
            raise InputError(f"tournament must be a Tournament; got {checks.shown(tournament)}")
        if not isinstance(tournament.blinds, ExponentialBlinds):
            raise InputError(
                "a scaling law needs ExponentialBlinds; use those that fit your schedule (a "
                "LevelBlinds has a growth_time), or follow it with solve_fokker_planck"
            )
        for term in tournament.terms:
            if not isinstance(term, Duel | SmallPots | Drift | Rebuy | LateEntry):
                raise InputError(f"the scaling solver has no rule for {term.name}; leave it out")
        return cls(tournament, tournament.blinds.growth_time)

    @classmethod
    def paper(cls, intensity: float, xhat: float) -> "LateModel":
        """The paper's model, with x̂ so many blinds.

        Past the critical intensity x̂ is 0, and only the clock tells one intensity from another.
        """
        rate = min(intensity, formulas.critical_intensity()) / 2
        blinds = ExponentialBlinds(1, growth_time=2)  # so that x̂ = σ
        return cls.of(Tournament(2, 1, blinds, sigma=max(xhat, 1e-12), all_in_rate=rate))

    @property
    def first_depth(self) -> float:
        """The starting stack in blinds."""
        return self.tournament.stack / self.tournament.blind_at(0)

    @property
    def sees_depth(self) -> bool:
        """Whether the tournament's own σ or all-in rate is a function."""
        return callable(self.tournament.sigma) or callable(self.tournament.all_in_rate)

    @cached_property
    def duels(self) -> list[Duel]:
        """The duels whose rate is a function, or whose stake is not the whole shorter stack."""
        return [term for term in self._terms(Duel) if not _is_all_in(term) and term.rate]

    def constants(self, depth: float) -> tuple[float, float]:
        """The paper's part of the model at this mean stack: x̂ in blinds, and the intensity."""
        values = []
        for time in _LATE:
            terms = self.tournament.terms_at(time * self.growth_time, depth)
            sigmas = [t.sigma for t in terms if isinstance(t, SmallPots)]
            sigma = math.hypot(*(each for each in sigmas if not callable(each)))
            rate = math.fsum(t.rate for t in terms if _is_all_in(t))  # type: ignore[attr-defined]
            xhat = float(formulas.stack_scale(sigma, 1.0, self.growth_time))
            values.append((xhat, rate * self.growth_time))
        for name, each in zip(("sigma", "all_in_rate"), np.transpose(values), strict=True):
            if np.ptp(each) > 1e-9 * max(each.max(), name == "all_in_rate"):
                raise InputError(
                    f"there is no scaling law while {name} changes with time, as it still does "
                    f"after {_LATE[0]:g} growth times; let it settle, or depend on the depth alone"
                )
        return values[0]

    @property
    def is_the_papers(self) -> bool:
        """Whether `constants` is the whole model, and the same at every depth."""
        return not (self._functions or self.duels or self.sees_depth)

    def diffusion(self, x: Array) -> Array:
        """What the small pots that depend on the stack add to D."""
        parts = (t.variance_at(x) for t in self._terms(SmallPots) if callable(t.sigma))
        return self.growth_time / 2 * _total(parts, x)

    def velocity(self, x: Array) -> Array:
        """t₀v."""
        parts = (term.velocity_at(x) for term in self._terms(Drift))
        return self.growth_time * _total(parts, x)

    def intensity(self, x: Array, depth: float) -> Array:
        """The duels per growth time for the whole of a shorter stack x."""
        parts = (duel.rate_at(x) for duel in self.duels if duel.stake == 1)
        return self.constants(depth)[1] + self.growth_time * _total(parts, x)

    def shortest_scale(self) -> float:
        """x̂ in blinds, or less if a drift that differs between stacks beats diffusion sooner."""
        xhat = self.constants(self.first_depth)[0]
        x = xhat * np.geomspace(1, 1e-4, 41)
        is_diffusive = x * (self.velocity(x / 2) - self.velocity(x)) < xhat**2
        return float(x[is_diffusive.argmax()])

    def tail(self, depth: float) -> Tail:
        """The kind of tail, from the balance of the terms at huge stacks. Raises if none holds."""
        xhat = self.constants(depth)[0]
        x = xhat * _FAR * np.array([1.0, 2.0])
        diffusion, speed = xhat**2 + self.diffusion(x), x - self.velocity(x)
        if speed.min() <= 0:
            raise self._outgrown(Drift, "a long stack gains at least stack / growth_time a deal")
        decay = speed / diffusion  # −f′/f, were there no duels
        growth = math.log2(decay[1] / decay[0])
        if growth < _SAME_POWER - 1:
            # f ∝ x⁻¹⁻ᵠ, where (Df)′ + speed · f = ∫f from x upwards gives dq² − 2bq + 1 = 0.
            d = diffusion[0] / x[0] ** 2
            b = (d * (math.log2(diffusion[1] / diffusion[0]) - 1) + speed[0] / x[0]) / 2
            q = (b + math.sqrt(b * b - d)) / d if b * b > d else 0
            if growth < -1 - _SAME_POWER or q < 1 + _SAME_POWER:
                raise self._outgrown(SmallPots, "a few long stacks come to hold all the chips")
            return Tail(0.0, round(1 + float(q), 10), float(b * b / d - 1))
        if growth < -_SAME_POWER:
            return Tail(0.0)
        if (intensity := self.intensity(x, depth)).min() > 0:
            # Sinking, speed · f′, balances wins from shorter stacks, ∫ a(y) f(y) f(x − y) dy.
            balance = speed / (x * intensity)
            return Tail(None, prefactor=math.log2(balance[1] / balance[0]))
        return Tail(float(decay[1]) if growth < _SAME_POWER else math.inf)

    def runaway(self, depth: float) -> InputError | None:
        """The error to raise if all-ins among stacks this long and longer outpace the blinds."""
        least = self.intensity(depth * np.geomspace(1e-3, 1e3, 61), depth).min()
        if least < formulas.critical_intensity():
            return None
        return InputError(
            "there is no scaling law, because the all-ins outpace the blinds: long stacks have "
            f"{least:.3g} or more in a growth time, and from {formulas.critical_intensity()} on "
            "the mean stack in blinds grows for ever; lower their rate or the growth_time"
        )

    @cached_property
    def breaks(self) -> Array:
        """The stacks at which a function steps or has a kink, and to which duels carry those.

        Each duel smooths a break by two orders, so three generations are enough.
        """
        xhat, intensity = self.constants(self.first_depth)
        duels = [*self.duels, Duel(intensity)]
        factors = {1 + wins * d.stake for d in duels if d.rate for _, wins in d.outcomes} - {0}
        found = np.concatenate([[], *(_breaks(*each, xhat) for each in self._functions)])
        for generation in range(3):
            more = np.sort(np.outer(found, [1, *factors]).ravel())
            more = more[np.diff(more, prepend=0) > 1e-7 * more]
            if generation == 0 or more.size <= _MAX_BREAKS:
                found = more
        return found

    @cached_property
    def _functions(self) -> list[tuple[str, Callable[[Array], Array | float]]]:
        """Each coefficient that depends on the stack, with its term's name."""
        return [
            *((t.name, t.rate_at) for t in self._terms(Duel) if callable(t.rate)),
            *((t.name, t.variance_at) for t in self._terms(SmallPots) if callable(t.sigma)),
            *((t.name, t.velocity_at) for t in self._terms(Drift)),
        ]

    def _terms(self, kind: type[_Kind]) -> list[_Kind]:
        return [term for term in self.tournament.terms if isinstance(term, kind)]

    def _outgrown(self, kind: type[Term], reason: str) -> InputError:
        names = " and ".join(term.name for term in self._terms(kind))
        return InputError(
            f"there is no scaling law, because under {names} {reason}; "
            "make it grow more slowly with the stack, or lower the growth_time"
        )


def _total(parts: Iterable[Array | float], x: Array) -> Array:
    return np.asarray(sum(parts, np.zeros(x.shape)))


def _is_all_in(term: Term) -> bool:
    return isinstance(term, Duel) and term.stake == 1 and not callable(term.rate)


def _breaks(name: str, function: Callable[[Array], Array | float], xhat: float) -> Array:
    """Where `function` is not smooth: the intervals that no halving lets a polynomial fit."""
    points = chebyshev.chebpts2(9)
    roughness = np.linalg.inv(chebyshev.chebvander(points, 8))[-2:].T
    usual = np.abs(function(xhat * np.geomspace(0.1, 10, 20))).max()
    edges = xhat * np.geomspace(1e-6, 1e12, 1000)
    left, width = edges[:-1], np.diff(edges)
    found = np.empty(0)
    for halvings in range(44):  # down to rounding
        values = np.asarray(function(left[:, None] + width[:, None] * (points + 1) / 2))
        size = np.maximum(np.abs(values).max(axis=1), usual)
        rough = np.abs(values @ roughness).max(axis=1) > 1e-13 * size
        left, width = left[rough], width[rough] / 2
        if halvings > 12:  # a kink fades from view, so keep the last sight of each
            seen = left + width
            is_known = np.isclose(found[:, None], seen, rtol=1e-5, atol=0).any(axis=1)
            found = np.concatenate([found[~is_known], seen])
        if left.size > 100 * _MAX_BREAKS or found.size > _MAX_BREAKS:
            raise InputError(
                f"{name} has more than {_MAX_BREAKS} steps or kinks, or never stops oscillating; "
                "give it a smoother function"
            )
        if not left.size:
            break
        left, width = np.concatenate([left, left + width]), np.tile(width, 2)
    return found
