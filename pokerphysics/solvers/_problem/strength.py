"""How hard the rules act on typical stacks. It only guides the choice of grids and steps."""

import math
from operator import mul
from typing import NamedTuple

import numpy as np

from pokerphysics import formulas
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.model.primitives import Encounter, is_the_papers, jumps, members
from pokerphysics.model.start import LARGEST, SMALLEST
from pokerphysics.solvers._problem.rules import Moment, Rules, per_solve

_TYPICAL = np.array([0.3, 0.7, 1.1, 1.9])  # in mean stacks: the middles of the quarters of a field
_SHORT = 2.0 ** np.arange(-14, 0.5, 0.5)  # and where it is looked at for a layer at zero
_RUNGS = 4  # the rules are read at so many depths in each doubling
_SCATTER = np.modf(np.outer([0.7548776662466927, 0.5698402909980532], np.arange(2**15)))[0]
_PROBES = 10 ** (7 * _SCATTER - 2)  # pairs of stacks from 0.01 to 100,000 blinds, 0.05% apart


class Strength(NamedTuple):
    """Per deal and in chips.

    Attributes
    ----------
    diffusivity
        D = ½σ²b².
    duels
        Encounters per player, each counted by the square of its gain over the shorter stack.
    speed
        The largest difference between the drifts of typical stacks.
    """

    diffusivity: float
    duels: float
    speed: float

    @property
    def growth(self) -> float:
        """The rate at which duels lengthen the tail: for all-ins, that of knockouts per player."""
        return formulas.knockout_share() * self.duels

    def pace(self, mean: float) -> float:
        """The rate at which a mean stack changes by its own size."""
        return 2 * self.diffusivity / mean**2 + self.duels + self.speed / mean


def strength(rules: Rules, now: Moment, mean: float) -> Strength:
    """The strength of all the rules together, when the mean stack is so many chips."""
    variances, duels, speed = _typical(rules, _rung(mean / now.blind) if rules.unusual else 1.0)
    variance = sum(map(mul, now.variances, variances))
    spread = math.sqrt(variance) * now.blind
    if (variance or rules.is_diagonal) and not SMALLEST < spread < LARGEST:
        raise InputError(
            f"sigma times the blind is {spread:g} chips at deal {now.time:g}; keep it between "
            f"{SMALLEST:g} and {LARGEST:g}"
        )
    return Strength(spread * spread / 2, sum(map(mul, now.rates, duels)), speed * now.blind)


def wall_layer(rules: Rules, now: Moment, mean: float) -> float:
    """The stack, in chips, below which the density is a straight line through zero.

    Above it σ has changed, or a drift or the encounters have overtaken the small pots.
    """
    return now.blind * _layer(rules, _rung(mean / now.blind), now.variances, now.rates)


@per_solve
def _layer(
    rules: Rules, depth: float, on_variances: tuple[float, ...], on_rates: tuple[float, ...]
) -> float:
    variances, speed, swings, rates = _short(rules, depth)
    x, rate = depth * _SHORT, np.dot(on_rates, rates)
    variance = np.tensordot(on_variances, variances, 1) + np.dot(on_rates, swings)
    with np.errstate(all="ignore"):
        bends = np.abs(np.log(variance / variance[:, :1])) + 2 * x * (speed + x * rate) / variance
    is_straight = np.append((bends[:, :-1] <= 1).all(axis=0), False)
    return float(x[is_straight.argmin()])


def is_scale_free(encounter: Encounter, gains_only: bool = False) -> bool:
    """Whether the rule is the same for stacks in any unit, and so takes no note of the blind."""
    (rates, gains), (other_rates, other_gains) = (
        jumps(encounter, *(factor * _PROBES)) for factor in (1.0, math.e)
    )
    is_same = gains_only or np.allclose(rates, other_rates, rtol=1e-10, atol=0)
    return is_same and np.allclose(math.e * gains, other_gains, rtol=1e-10, atol=0)


def _rung(depth: float) -> float:
    return float(2 ** (round(_RUNGS * math.log2(min(max(depth, SMALLEST), LARGEST))) / _RUNGS))


@per_solve
def _typical(rules: Rules, depth: float) -> tuple[list[float], list[float], float]:
    """The variance of each diffusion and the duels of each encounter, and the drifts' speed."""
    x, shares = depth * _TYPICAL, [group.share for group in rules.groups]
    duels = [_duels(encounter, x[:, None], x) for encounter in rules.encounters]
    if rules.is_diagonal:
        return [float(part.variance_at(x)) for part in rules.diffusions], duels, 0.0
    variances, velocity = local_coefficients(rules, x)
    return (variances.mean(axis=2) @ shares).tolist(), duels, float(np.ptp(velocity))


def _duels(encounter: Encounter, x: Array, y: Array) -> float:
    if is_the_papers(encounter) and not callable(encounter.rate):
        return 2 * encounter.rate
    rates, gains = jumps(encounter, x, y)
    return 2 * float((rates * np.minimum(np.abs(gains) / np.minimum(x, y), 1) ** 2).sum(0).mean())


@per_solve
def _short(rules: Rules, depth: float) -> tuple[Array, Array, Array, Array]:
    """For short stacks: the variances, the drift, and each encounter's small swings and others."""
    x = depth * _SHORT
    variances, velocity = local_coefficients(rules, x)
    found = []
    for encounter in rules.encounters:
        sides = jumps(encounter, x, x[-1]), jumps(encounter, x[-1], x)
        rates, gains = map(np.concatenate, zip(*sides, strict=True))
        is_small = np.abs(gains) < x / 2
        found.append([(rates * gains**2 * is_small).sum(axis=0), (rates * ~is_small).sum(axis=0)])
    swings, rates = np.swapaxes(found, 0, 1)
    return variances, np.abs(velocity - velocity[:, -1].mean()), swings, rates


def local_coefficients(rules: Rules, stacks: Array) -> tuple[Array, Array]:
    """The variance [diffusion, group, stack] and the sum of the velocities [group, stack]."""
    variances = np.empty((len(rules.diffusions), len(rules.groups), stacks.size))
    velocity = np.zeros(variances.shape[1:])
    for row, part in zip(variances, rules.diffusions, strict=True):
        inside = members(part.who, rules.groups)[:, None]
        row[:] = inside * part.variance_at(stacks)
        velocity += inside * part.velocity_at(stacks)
    return variances, velocity


@per_solve
def constants(rules: Rules) -> tuple[Array, Array]:
    """For the paper's terms, the variance of each diffusion and the duels of each encounter."""
    variances, duels, _ = _typical(rules, 1.0)
    return np.array(variances), np.array(duels)
