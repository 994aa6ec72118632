"""Linear problems about a scaling law: how fast a field reaches it, and how one player fares."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Self

import numpy as np

from pokerphysics import formulas
from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics._support.types import Array
from pokerphysics.model.blinds import ExponentialBlinds
from pokerphysics.model.groups import Group, group_named
from pokerphysics.model.tournament import Tournament, field_groups
from pokerphysics.solvers._scaling.model import LateModel
from pokerphysics.solvers._scaling.panels.basis import Panels
from pokerphysics.solvers._scaling.panels.density import Accuracy, Density, graded
from pokerphysics.solvers._scaling.panels.operator import Operator
from pokerphysics.solvers._scaling.stored import panels_of
from pokerphysics.solvers._scaling.tail import Opponents, Tail, tail_of

if TYPE_CHECKING:
    from pokerphysics.solvers._scaling.law import ScalingLaw

_ORDERS = 6, 8, 11, 15, 19  # of the panels: tried in turn, until two agree
_PLAIN, _OTHER = 2e-5, 3e-4  # how closely, for a model that `is_plain` and for others
_ACCURACY = Accuracy(absolute=1e-5, relative=1e-2, floor=1e-12)
_SINGULAR_LAYER = 0.02  # in x̂: panels start this narrow, for rates that are infinite at 0
_TIME_STEP = 2.0**-24  # in growth times: of the implicit Euler steps, which are taken by squaring
_TINY = 1e-300
_LONGEST = 1e9  # in mean stacks


def relaxation_rate(law: "ScalingLaw") -> float:
    """Minus the leading eigenvalue of the linearised equation, or of a group that dies out."""
    if law.mean_over_xhat == math.inf and law.depth in (None, math.inf):
        raise InputError(
            "there is no steady field to relax to, since the stacks outgrow the blinds or do not "
            "see them; lower the intensity, or raise sigma"
        )
    field = _SteadyField.of(law)
    names = [name for name, group in law.groups.items() if not group.share]
    dying = [group for group in field.model.tournament.groups if group.name in names]

    def slowest(operator: Operator, f: Array) -> Array:
        rates = [operator.slowest_rate(f), field.tail.continuum]
        for group in dying:  # narrow gaps make small eigenvalues in the resolvent, not huge ones
            backward = operator.backward(f, group)
            resolvent = np.linalg.inv(np.eye(len(backward)) - backward)
            rates.append(1 / np.linalg.eigvals(resolvent).real.max() - 2)
        return np.array(min(rates))

    return float(field.converged("relaxation rate", slowest, _SINGULAR_LAYER))


def survival(
    law: "ScalingLaw", duration: Array, x: Array, who: str | None, win_chance: float | None
) -> Array:
    """The chance that stacks of `x` mean stacks last `duration` growth times. Both are flat."""
    field = _SteadyField.of(law)
    player = _player(law, field.model, who)
    player = player if win_chance is None else replace(player, win_chance=win_chance)
    steps, which = np.unique(np.ceil(duration / _TIME_STEP).astype(int), return_inverse=True)

    def chances(operator: Operator, f: Array) -> Array:
        backward = operator.backward(f, player)
        step = np.linalg.inv(np.eye(len(backward)) - _TIME_STEP * backward)
        u = np.ones((len(backward), steps.size))
        for bit in range(int(steps.max()).bit_length()):
            is_set = (steps >> bit) & 1 == 1
            u[:, is_set] = step @ u[:, is_set]
            step = step @ step
        panels, stacks = operator.panels, x * field.depth
        panel = panels.panel_of(stacks)
        series = panels.series(u.T).reshape(steps.size, -1, panels.order)
        return np.asarray(np.vecdot(panels.basis(stacks, panel), series[which, panel]))

    # At first only stacks near 0 go out, in a layer whose width grows like the root of time.
    layer = math.sqrt(max(duration.min(), _TIME_STEP))
    return np.clip(field.converged("chance", chances, layer, x.max() * field.depth), 0, 1)


def _player(law: "ScalingLaw", model: LateModel, who: str | None) -> Group:
    if who is None and len(model.groups) > 1:
        raise InputError(
            f"the groups that are left play differently; give who= as one of {list(law.groups)}"
        )
    if who is None:
        return model.groups[0]
    player = group_named(who, law._tournament.groups if law._tournament else (), "who")
    if model.tournament is not law._tournament and not law.groups[who].share:
        raise InputError(
            f"{who!r} dies out in a field that never settles in blinds; use solve_backward"
        )
    return player


@dataclass(frozen=True, eq=False)
class _SteadyField:
    """A `law` at this `depth` in blinds, with the `model` of the groups that are left."""

    law: "ScalingLaw"
    model: LateModel
    depth: float
    tail: Tail

    @classmethod
    def of(cls, law: "ScalingLaw") -> Self:
        shares = np.array([group.chip_share for group in law.groups.values()] or [1.0])
        depth, leader = law.depth or law._curve.get("mean", math.inf), int(shares.argmax())
        if law._tournament is None or depth == math.inf:
            model, shares, depth = _papers_model(law), np.ones(1), 1.0
            if law._tournament is not None:
                model = replace(model, groups=[field_groups(law._tournament)[leader]])
        else:
            model, styles = LateModel.of(law._tournament).merged(shares)
            shares = styles @ shares
        x = depth * law.ppf(np.linspace(0.0025, 0.9975, 200))
        opponents = Opponents(x, np.outer(shares, np.full(x.size, 1 / x.size)))
        return cls(law, model, depth, tail_of(model, depth, opponents))

    def converged(
        self,
        name: str,
        solve: Callable[[Operator, Array], Array],
        layer: float,
        longest: float = 0.0,
    ) -> Array:
        """The first result that agrees with the one before.

        The `layer` near 0, in x̂, and stacks up to `longest` are resolved.
        """
        operators = self._operators(layer, longest)
        results = (solve(each, self._densities(each.panels.x)) for each in operators)
        tolerance = _PLAIN if self.model.is_plain else _OTHER
        for before, result in pairwise(results):
            if (error := float(np.abs(result - before).max())) < tolerance:
                return result
        raise ConvergenceError(
            f"the error in the {name} cannot be brought below {error:.1e} for this model; follow "
            "the tournament with solve_fokker_planck"
        )

    def _density(self, x: Array) -> Array:
        return self.law.pdf(x / self.depth) / self.depth

    def _densities(self, x: Array) -> Array:
        """That of each group. Far out, they keep the last proportions that are known."""
        curve = self.law._curve
        if "by_group" not in curve:
            return self._density(x)[None]
        panels = panels_of(curve)
        parts = [panels.evaluate(f, np.minimum(x, curve["last"])) for f in curve["by_group"]]
        shares = np.maximum(parts, _TINY)
        return np.asarray(shares / shares.sum(axis=0) * self._density(x))

    def _operators(self, layer: float, longest: float) -> Iterator[Operator]:
        xhat = self.model.xhat(self.depth) or self.model.layer or self.depth
        first = min(layer, _SINGULAR_LAYER) * np.clip(xhat, self.depth / _LONGEST, self.depth) / 4
        end = max(min(float(self.law.isf(1e-18)), _LONGEST) * self.depth, 1e3 * longest)
        for order in _ORDERS if self.model.is_plain else _ORDERS[:4]:
            if self.tail.power < math.inf and not longest:  # its modes may reach far out
                # Short jumps from a huge stack are lost in rounding, so others stop sooner.
                end = self.depth * 10 ** (order if self.model.is_plain else order / 2)
            edges, finer = np.empty(0), graded(first, end, self.model.breaks)
            while finer.size > edges.size:
                edges, panels = finer, Panels(finer, _ORDERS[2])
                finer = Density(panels, self._density(panels.x), math.inf).halved(_ACCURACY)
            yield Operator(self.model, Panels(edges, order), self.tail.power)


def _papers_model(law: "ScalingLaw") -> LateModel:
    """The paper's model with a mean stack of one blind.

    Where x̂ is nothing beside the stacks, only the clock tells one intensity from the critical one.
    """
    intensity = law.intensity if law.mean_over_xhat < math.inf else formulas.critical_intensity()
    blinds, xhat = ExponentialBlinds(1, growth_time=2), max(1 / law.mean_over_xhat, 1e-12)
    return LateModel.of(Tournament(2, 1, blinds, sigma=xhat, all_in_rate=intensity / 2))
