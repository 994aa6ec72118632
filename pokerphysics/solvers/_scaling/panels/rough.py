"""A first, rough steady state: the one to which the tournament's start leads."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pokerphysics import formulas
from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics._support.types import Array
from pokerphysics.model.primitives import Encounter
from pokerphysics.solvers._scaling.model import LateModel
from pokerphysics.solvers._scaling.panels.basis import Panels
from pokerphysics.solvers._scaling.panels.density import Accuracy, graded
from pokerphysics.solvers._scaling.panels.duels import moves, rate_of_shorter
from pokerphysics.solvers._scaling.panels.operator import Operator
from pokerphysics.solvers._scaling.panels.state import State, newton, too_rough
from pokerphysics.solvers._scaling.tail import Opponents, tail_of

_ORDER, _HALVINGS = 6, 5  # the points in a panel, and the most times that one is halved
_ACCURACY = Accuracy(absolute=3e-3, relative=3e-3, floor=1e-2)
_STRIDE = 0.5  # the share of players and chips that one time step should move
_FEW_STEPS, _MAX_TIME_STEPS = 3, 200  # the first are taken whatever their work
_RUNAWAY = 30  # a field this many times as deep as at its start may be running away
_DEEPEST = 1e9  # in x̂: the mean stack at which the search gives up
_TOO_SLOW = 0.25  # a rough rate of going out that is well short of the 1 of a steady field
_LARGE = 600  # the unknowns from which eigenvalues are first found on fewer panels
_STABLE = 0.1  # a rate of decay that those panels cannot have invented
_CRITICAL = formulas.critical_intensity()


def from_any_start(model: LateModel) -> State:
    """The rest of a model that `has_one_steady_depth`."""
    depth = model.layer
    power = tail_of(model, model.first_depth).power

    def guess(x: Array) -> Array:
        return np.array([4 * x / depth**2 * np.exp(-2 * x / depth)])

    return _settled(model, np.ones(1), power, depth, guess, duration=0.1)


def from_field(model: LateModel, shares: Array, field: Opponents) -> State:
    """The rest next to this `field`, whose groups have these `shares` of the chips."""
    depth = float(field.shares.sum(axis=0) @ field.stacks)
    if model.has_wall and depth > _RUNAWAY * max(model.layer, model.first_depth):
        _refuse_runaway(model, depth)  # a lattice's error can bring such a field to rest
    densities = field.shares / np.gradient(field.stacks)

    def guess(x: Array) -> Array:
        return np.array([np.interp(x, field.stacks, f, right=0) for f in densities])

    return _settled(model, shares, tail_of(model, depth, field).power, depth, guess, duration=30)


def has_one_steady_depth(model: LateModel) -> bool:
    """Whether every start leads a model that `is_plain` to the same law.

    Chips gather as players go out. So that holds if deeper fields lose their players more slowly,
    or too slowly to keep up with the blinds.
    """
    (group,), x = model.groups, model.layer * np.geomspace(1, _DEEPEST, 200)
    factors = np.array([model.factors(depth) for depth in x]).T
    losses = model.diffusion(x, factors, group) / x**2
    losses += np.maximum(model.velocity(x, group) - model.velocity(x / 2, group), 0) / (x / 2)
    for rule, factor in zip(model.rules, factors, strict=True):
        if isinstance(rule, Encounter):
            for share, mix in moves(rule, [group], [group]).items():
                losses += factor * mix.item() * rate_of_shorter(rule)(x) * share**2 / 4
    return bool((losses <= np.maximum(1.001 * np.minimum.accumulate(losses), _TOO_SLOW)).all())


def _settled(
    model: LateModel,
    shares: Array,
    power: float,
    depth: float,
    guess: Callable[[Array], Array],
    duration: float,
) -> State:
    """Follow densities of this mean stack, by time steps that start at this `duration`."""
    least = model.layer or depth / 8
    panels = Panels(graded(least / 2, 16 * max(depth, least), model.breaks), _ORDER)
    state = State(
        Operator(model, panels, power), guess(panels.x), shares, np.ones(len(model.pools))
    )
    for _ in range(_MAX_TIME_STEPS):
        after = state.step(1 / duration, 1)
        weights = state.operator.mass + state.operator.depth / state.depth
        moved = float((np.abs(after.f - state.f) @ weights).sum())
        if moved < 2 * _STRIDE and after.depth > 0:
            if duration > 100 and moved < 0.01:
                _refuse_unstable(after)
                return after
            state = _remeshed(after, least)
            if state.losses[0] > 1 and state.depth > _RUNAWAY * depth:
                _refuse_runaway(model, state.depth)
            if state.depth > _DEEPEST * least:
                raise InputError(
                    f"the stacks outgrow the blinds: their mean passes {state.depth:.1e} blinds, "
                    "beyond which no scaling law is sought; weaken the terms or the growth_time"
                )
        if after.is_spent and after.steps > _FEW_STEPS:
            break
        state = replace(state, work=after.work)
        duration *= min(_STRIDE / moved, 4) if moved > 0 else 0.1
    narrowest = state.panels.edges[1 + np.diff(np.log(state.panels.edges[1:])).argmin()]
    raise ConvergenceError(
        f"the field does not come to rest: it has no scaling law, or {too_rough(model, narrowest)}"
    )


def _remeshed(state: State, least: float) -> State:
    """The state on panels chosen afresh, so that none are left behind by a moving field."""
    edges = graded(least / 2, max(state.density.end(_ACCURACY), least), state.model.breaks)
    most = 2 * edges.size
    for _ in range(_HALVINGS):
        if edges.size < most:
            edges = state.density.on(Panels(edges, _ORDER)).halved(_ACCURACY)
    return state.on(edges, _ORDER)


def _refuse_runaway(model: LateModel, depth: float) -> None:
    """Raise if all-ins among stacks about this long outpace the blinds."""
    shorter = depth * np.geomspace(1e-3, 1e3, 61)
    longer = np.outer([1.1, 2, 10], shorter)
    if (least := 2 * model.all_ins(longer, shorter, depth).min()) >= _CRITICAL:
        raise InputError(
            "there is no scaling law, because the all-ins outpace the blinds: long stacks have "
            f"{least:.3g} or more in a growth time, and from {_CRITICAL} on the mean stack in "
            "blinds grows for ever; lower their rate or the growth_time"
        )


def _refuse_unstable(state: State) -> None:
    """Raise if a disturbance grows.

    Rough panels can invent one, most of all the first where a rate is infinite at 0. So it must
    show again at a higher order, with that panel split.
    """
    if state.model.is_scale_free:
        return
    edges = state.panels.edges
    if state.f.size > _LARGE:
        glance = state.on(graded(edges[1], edges[-1], edges[:0]), _ORDER - 2)
        if glance.operator.slowest_rate(glance.f) > _STABLE:
            return
    if (rough := state.operator.slowest_rate(state.f)) >= 0:
        return
    state = newton(state.on(np.union1d(edges, edges[1] / 4), _ORDER + 2), 1)
    if abs((rate := state.operator.slowest_rate(state.f)) - rough) < -rough / 2:
        raise InputError(
            "there is no scaling law, because the steady field is unstable: a disturbance grows by "
            f"e in {-1 / rate:.2g} growth times; follow it with solve_fokker_planck"
        )
