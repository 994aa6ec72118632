"""The steady state of `Operator`: found by implicit time steps, then refined by Newton's method."""

import math
from dataclasses import dataclass

import numpy as np

from pokerphysics import formulas
from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics._support.types import Array
from pokerphysics.solvers._scaling.model import LateModel
from pokerphysics.solvers._scaling.panels.basis import Panels
from pokerphysics.solvers._scaling.panels.density import Accuracy, Density, graded
from pokerphysics.solvers._scaling.panels.operator import Operator

_ROUGH_ORDER = 6
_ROUGH = Accuracy(absolute=3e-3, relative=3e-3, floor=1e-2)
_STRIDE = 0.5  # the share of players and chips that one time step should move
_MAX_TIME_STEPS = 200
_DEEPEST = 1e9  # in x̂: the mean stack at which the search gives up
_MAX_POINTS = 1600
_CRITICAL = formulas.critical_intensity()


@dataclass(frozen=True, eq=False)
class State:
    """A density with its operator and λ, the steps taken, and the relative size of the last."""

    density: Density
    operator: Operator
    loss: float = 1.0
    steps: int = 0
    residual: float = math.inf

    @property
    def depth(self) -> float:
        """The mean stack in blinds."""
        return float(self.operator.depth @ self.density.f)

    def on(self, edges: Array, order: int) -> "State":
        """The same density on other panels."""
        panels = self.density.panels
        if order == panels.order and np.array_equal(edges, panels.edges):
            return self
        if edges.size * order > _MAX_POINTS:
            raise ConvergenceError(
                f"the scaling law needs more than {_MAX_POINTS:,} points, most of them near stacks "
                f"of {np.median(edges):.3g} blinds; give the terms smoother or weaker functions"
            )
        density = self.density.on(edges, order)
        operator = Operator(self.operator.model, density.panels, density.power)
        return State(density, operator, self.loss, self.steps)

    def step(self, shift: float, floor: float) -> "State":
        """One linearly implicit step of 1 / `shift` growth times. For 0 it is Newton's."""
        f, sizes = self.density.f, self.density.sizes(floor)
        change, jacobian = self.operator.linearised(f)
        right = np.append(change + self.loss * f, 1 - self.operator.mass @ f)
        step = self.operator.implicit(f, jacobian, shift - self.loss, sizes, right)
        after = Density(self.density.panels, f + step[:-1], self.density.power)
        size = float(np.abs(step[:-1] / sizes).max())
        return State(after, self.operator, self.loss + step[-1], self.steps + 1, size)


def settle(model: LateModel, power: float, depth: float) -> State:
    """Follow a field of this mean stack on rough panels until it is at rest."""
    xhat = model.layer
    panels = Panels(graded(xhat / 2, 16 * max(depth, xhat), model.breaks), _ROUGH_ORDER)
    f = 4 * panels.x / depth**2 * np.exp(-2 * panels.x / depth)
    state, duration = State(Density(panels, f, power), Operator(model, panels, power)), 0.1
    for _ in range(_MAX_TIME_STEPS):
        after = state.step(1 / duration, 1)
        weights = state.operator.mass + state.operator.depth / state.depth
        moved = float(weights @ np.abs(after.density.f - state.density.f))
        if moved < 2 * _STRIDE and after.depth > 0:
            if duration > 100 and moved < 0.01:
                return after
            state = _remeshed(after, xhat)
            if state.loss > 1 and state.depth > 30 * depth:
                _refuse_runaway(model, state.depth)
            if state.depth > _DEEPEST * xhat:
                raise InputError(
                    f"the stacks outgrow the blinds: their mean passes {state.depth:.1e} blinds, "
                    "beyond which no scaling law is sought; weaken the terms or the growth_time"
                )
        duration *= min(_STRIDE / moved, 4) if moved > 0 else 0.1
    raise ConvergenceError(
        "the field does not come to rest, so it may have no scaling law; see what it does with "
        "solve_fokker_planck"
    )


def _refuse_runaway(model: LateModel, depth: float) -> None:
    """Raise if all-ins among stacks about this long outpace the blinds."""
    shorter = depth * np.geomspace(1e-3, 1e3, 61)
    if (least := 2 * model.all_ins(2 * shorter, shorter, depth).min()) >= _CRITICAL:
        raise InputError(
            "there is no scaling law, because the all-ins outpace the blinds: long stacks have "
            f"{least:.3g} or more in a growth time, and from {_CRITICAL} on the mean stack in "
            "blinds grows for ever; lower their rate or the growth_time"
        )


def _remeshed(state: State, xhat: float) -> State:
    """The state on panels chosen afresh, so that none are left behind by a moving field."""
    density = state.density
    edges = graded(xhat / 2, max(density.end(_ROUGH), xhat), state.operator.model.breaks)
    while (finer := density.on(edges, _ROUGH_ORDER).halved(_ROUGH)).size > edges.size:
        edges = finer
    return state.on(edges, _ROUGH_ORDER)


def refine(state: State, order: int, accuracy: Accuracy) -> State:
    """Solve, halve the panels that are too wide and move the far end, until nothing changes."""
    edges = state.density.panels.edges
    for _ in range(60):
        state = newton(state.on(edges, order), accuracy.floor, 0.1)
        finer, end = state.density.halved(accuracy), state.density.end(accuracy)
        if finer.size == edges.size and end <= edges[-1]:
            break
        longer = graded(edges[-1], max(end, edges[-1]), state.operator.model.breaks)
        edges = np.union1d(finer[finer <= end], longer[(longer > edges[-1]) & (end > edges[-1])])
    return newton(state, accuracy.floor)


def newton(state: State, floor: float, tolerance: float = 1e-5) -> State:
    """Take Newton steps until one changes f by less than this relative `tolerance`."""
    for _ in range(30):
        if state.residual < tolerance:
            return state
        state = state.step(0, floor)
    raise ConvergenceError(
        "Newton's method did not converge on the scaling law, at a mean stack of "
        f"{state.depth:.3g} blinds; give the terms smoother or weaker functions"
    )
