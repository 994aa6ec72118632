"""The rate of an exponential tail that is fed by all-ins between long stacks.

No balance at one stack gives it, so the density is followed far out, and the rate is fitted.
"""

import math
from dataclasses import replace

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.solvers._scaling.panels.basis import Panels
from pokerphysics.solvers._scaling.panels.density import FLOOR
from pokerphysics.solvers._scaling.panels.operator import Operator
from pokerphysics.solvers._scaling.panels.state import State, newton
from pokerphysics.solvers._scaling.tail import Tail, merging_rates, motion_of

_NEAR, _FAR = np.linspace(5, 70, 14), np.linspace(7, 196, 28)  # further edges, in decay lengths
_FAR_ORDER = 10  # the fewest points that hold so wide a panel
_GOOD = 3e-3  # the relative error in the rate for which the nearer edges are enough
_CHEAP = 0.1  # the work of a step on them beyond which that error may grow in proportion
_MARGIN = 4  # the last panels, which feel the far end
_SWEPT = 40  # the Péclet number of a panel from which diffusion is a small correction
_TINY = 1e-300


def long_tail(state: State, tail: Tail) -> tuple[State, float, Tail]:
    """The solution far into the tail, the last stack that can be trusted, and the fitted tail."""
    order, found = state.panels.order, []
    for lengths, points in [(_NEAR, order), (_FAR, max(order, _FAR_ORDER))][order >= _FAR_ORDER :]:
        far, last = _extended(state, lengths, points)
        found.append((far, last, fit := Tail(*_fitted_rate(far, last, tail))))
        if fit.error < _GOOD * fit.rate * max(far.operator.work / _CHEAP, 1):
            break
    return min(found, key=lambda each: each[2].error)


def _extended(state: State, lengths: Array, order: int) -> tuple[State, float]:
    model, last, edges = state.model, state.density.last(FLOOR), state.panels.edges
    rate = _mean_rate(state, np.array([0.7 * last, last]))
    edges = np.append(edges[edges <= last], last + lengths / rate)
    x, widths, is_swept = edges[1:], np.diff(edges), edges[1:] > last
    for group in model.groups:
        motion = motion_of(model, group, x, widths / 10, state.depth, state.opponents)
        is_swept &= motion.speed * widths > _SWEPT * motion.diffusion
    panels = Panels(edges, order, swept=x[~is_swept].max())
    near = np.minimum(panels.x, last)
    guess = [state.panels.evaluate(f, near) * np.exp(rate * (near - panels.x)) for f in state.f]
    start = replace(state, operator=Operator(model, panels), f=np.array(guess), residual=math.inf)
    far = newton(start, _TINY**0.7, 1e-3, edges[edges <= last / 2].max())
    is_lost = (far.density.f <= 0) & (panels.x > last)
    end = panels.panel_of(panels.x[is_lost]).min(initial=edges.size - 1) - _MARGIN
    return far, max(float(edges[end]), last)


def _log_above(state: State, x: Array) -> Array:
    """The logarithm of the share of the players above each stack."""
    return np.log(np.maximum(state.panels.integral_above(x) @ state.density.f, _TINY))


def _mean_rate(state: State, x: Array) -> float:
    """How fast that falls from the first of these stacks to the last."""
    first, last = _log_above(state, x[[0, -1]])
    return float((first - last) / (x[-1] - x[0]))


def _fitted_rate(state: State, end: float, tail: Tail) -> tuple[float, float]:
    """The m in f ∝ A(x) exp(−mx), and its error, from the panels up to `end`.

    Sinking, less diffusion, balances the merging of long stacks, which gives A. The players above
    each edge, over A, are fitted by ever more terms of an expansion in 1/x. The fit taken is that
    which changes least when it gains a term, and when a power of x is set free too.
    """
    model, depth, edges = state.model, state.depth, state.panels.edges
    x = edges[(edges > end / 4) & (edges <= end)]
    above, rough = _log_above(state, x), _mean_rate(state, x)

    def log_amplitude(x: Array) -> Array:
        factors, group = model.factors(depth), model.groups[0]
        speed = np.abs(x - model.velocity(x, group))
        net = np.maximum(speed - rough * model.diffusion(x, factors, group), 1e-3 * speed)
        merging = merging_rates(model, x, depth).sum(axis=(0, 1))
        return np.asarray(np.log(net / x + _TINY) - np.log(merging + _TINY))

    t, values = x / end, above - log_amplitude(x)
    terms = [-t, t**0, 1 / t, np.log(t) / t, t**-2, np.log(t) / t**2]
    fixed, free = (
        np.array(
            [np.linalg.lstsq(np.transpose(terms[:n] + more), values)[0][0] for n in range(2, 7)]
        )
        for more in ([], [np.log(t)])
    )
    changes = np.maximum(np.abs(np.diff(fixed)), np.abs(fixed[:-1] - free[1:]))
    # Where ln A bends beyond the panels, as at a step in the rate, m moves by about the bend over
    # that stack. The fits allow for a bend like 1/x, which halves with each doubling.
    beyond = end * 2.0 ** np.arange(-1, 20)
    bends = np.diff(log_amplitude(beyond), 2)
    unseen = np.abs(bends[1:] - bends[:-1] / 2) @ (1 / beyond[2:-1])
    rate, error = fixed[changes.argmin()] / end, 2 * changes.min() / end + unseen
    # The merging may be too weak to change the rate of the `tail`. A is then some power of x.
    alone = [np.linalg.lstsq(np.transpose([*terms[:n], np.log(t)]), above)[0][0] for n in (3, 5)]
    miss = 2 * np.abs(np.array(alone) / end - tail.rate).max() + tail.error
    return (tail.rate, float(miss)) if miss < error else (float(rate), float(error))
