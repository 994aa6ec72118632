"""Densities on their way to the steady state of `Operator`, and the steps that take them there."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pokerphysics._support.errors import ConvergenceError
from pokerphysics._support.types import Array
from pokerphysics.solvers._scaling.model import LateModel
from pokerphysics.solvers._scaling.panels.basis import Panels
from pokerphysics.solvers._scaling.panels.density import Density
from pokerphysics.solvers._scaling.panels.operator import Operator
from pokerphysics.solvers._scaling.tail import Opponents

_MAX_WORK = 1.5  # as `Operator.work` counts it; it keeps a refusal within a few seconds
_PER_GROUP = 0.25  # more of it for each further group
_REUSE = 0.25  # the share of that work which a further step on the same panels takes
_MAX_STEPS = 15


@dataclass(frozen=True, eq=False)
class State:
    """The densities `f`, with a row for each group, of groups with these `shares` of the chips.

    `losses` has each pool's λ, and `residual` is the relative size of the last of the `steps`.
    """

    operator: Operator
    f: Array
    shares: Array
    losses: Array
    steps: int = 0
    residual: float = math.inf
    work: float = 0.0

    @property
    def model(self) -> LateModel:
        """The model whose law is sought."""
        return self.operator.model

    @property
    def panels(self) -> Panels:
        """The panels that hold the densities."""
        return self.operator.panels

    @cached_property
    def density(self) -> Density:
        """That of the whole field."""
        return Density(self.panels, self.f.sum(axis=0), self.operator.power)

    @property
    def depth(self) -> float:
        """The mean stack in blinds."""
        return float(self.operator.depth @ self.density.f)

    @property
    def opponents(self) -> Opponents:
        """The field, gathered at the panels' points."""
        return Opponents(self.panels.x, np.maximum(self.f, 0) * self.panels.weights)

    @property
    def is_spent(self) -> bool:
        """Whether the steps have taken so much `work` that the panels should stay as they are."""
        return self.work > _MAX_WORK + _PER_GROUP * (len(self.f) - 1)

    def on(self, edges: Array, order: int) -> "State":
        """The same densities on other panels."""
        if order == self.panels.order and np.array_equal(edges, self.panels.edges):
            return self
        operator = Operator(self.model, Panels(edges, order), self.operator.power)
        f = np.array([replace(self.density, f=each).on(operator.panels).f for each in self.f])
        return replace(self, operator=operator, f=f, residual=math.inf)

    def step(self, shift: float, floor: float, start: float = 0.0) -> "State":
        """One linearly implicit step of 1 / `shift` growth times. For 0 it is Newton's.

        With a `start`, only the densities above that stack change.
        """
        operator, f, sizes = self.operator, self.f, self.density.sizes(floor)
        change, jacobian = operator.linearised(f)
        losses = (self.losses @ self.model.pools).repeat(sizes.size)
        misses = operator.constraints(self.shares) @ f.ravel() - np.eye(self.losses.size)[0]
        right = np.append(change + losses * f.ravel(), misses)
        jacobian[np.diag_indices(f.size)] += losses - shift
        step = operator.implicit(f, jacobian, sizes, -right, self.shares, start)
        in_f = step[: f.size].reshape(f.shape)
        return replace(
            self,
            f=f + in_f,
            losses=self.losses + step[f.size :],
            steps=self.steps + 1,
            residual=float(np.abs(in_f / sizes).max()),
            work=self.work + operator.work * (1 if self.residual == math.inf else _REUSE),
        )


def newton(state: State, floor: float, tolerance: float = 1e-5, start: float = 0.0) -> State:
    """Take Newton steps until one changes f by less than this relative `tolerance`."""
    for _ in range(_MAX_STEPS):
        if state.residual < tolerance:
            return state
        state = state.step(0, floor, start)
    raise ConvergenceError(
        "Newton's method did not converge on the scaling law; give the terms smoother or weaker "
        "functions, or follow the tournament with solve_fokker_planck"
    )


def too_rough(model: LateModel, stack: float) -> str:
    """Why the density cannot be resolved near this stack, and the remedy."""
    factors, sides = model.factors(stack), np.outer([1 - 1e-6, 1 + 1e-6], model.breaks)
    for group in model.groups:
        below, above = model.diffusion(sides, factors, group)
        if (traps := model.breaks[(below > 0) & (above == 0)]).size:
            return f"players pile up at {traps[0]:.3g} blinds, above which σ is 0; raise sigma"
    return f"it is too rough near stacks of {stack:.3g} blinds; smooth the terms, or raise sigma"
