"""Where a tournament ends up: its field, followed from the start on rough meshes until it rests.

That tells which steady law it reaches if there are several, and which of its groups are left.
"""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.integrate import BDF

from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics._support.types import Array
from pokerphysics.model.primitives import factor_at, is_scheduled
from pokerphysics.solvers._finite_volume.mesh import Mesh
from pokerphysics.solvers._scaling.course.lattice import Lattice, State
from pokerphysics.solvers._scaling.model import LateModel

ROUGH = 0.16
"""The share by which each gap of a rough mesh is wider than the last. Depths are then within 1%."""

_DEEPEST = 1e9  # the mean stack, over the first or x̂, at which the search gives up
_EXTINCT = 1e-9  # the share of the chips below which a group that still loses is gone
_AT_REST = 1e-5  # per growth time, the share of a group's chips that may still move between nodes
_NEUTRAL = 1e-9  # and the relative rate at which its chips may change, which is rounding
_MOVED = 8.0  # the factor by which the stacks may drift before the mesh is laid afresh
_REACH = 1e3  # of the mesh, over the stack that halves the chips
_MAX_WORK = 2200  # evaluations of the rates: a field that rests takes 300, one that runs away 1,600
_JACOBIAN = 5  # the evaluations that a Jacobian counts for
_RESTART = 100  # more of them for each time at which the rules turn
_SWING = 0.02  # the least relative change in a group's share that counts as a swing
_UNDAMPED = 0.8  # swings that keep this share of their size in a period would outlast any field
_TINY = 1e-300
_MAX_DEALS = 500_000  # at which functions of time are read
_LONGEST = 28  # the growth times that the largest field, of 1e12 players, can last
_FOR_EVER = 1e12  # growth times


@lru_cache(maxsize=2)  # the rest that tells the shares is also the first guess at the law
def follow(model: LateModel, grading: float = ROUGH) -> State:
    """The field at rest. Halving the `grading` quarters the error."""
    first, shares = model.first_depth, np.array([group.share for group in model.groups])
    lattice, shares = _lattice(model, first, first, grading), shares / shares.sum()
    counts = lattice.mesh.deposit(np.array([first / lattice.unit]), shares[:, None])[:, 1:]
    state, ends = State.of(lattice, counts, np.log(shares), 0.0), _turning_points(model)
    sizes, history = _sizes(state), [state.chip_shares]
    left = (_MAX_WORK + _RESTART * len(ends)) * ROUGH / grading
    while left > 0 and state.time < _FOR_EVER:
        end = next((each for each in ends if each > state.time), _FOR_EVER)
        stepper, has_moved = _stepper(state, end, grading), False
        while stepper.status == "running" and _work(stepper) < left and not has_moved:
            stepper.step()
            state = State(state.lattice, stepper.y, stepper.t)
            if end == _FOR_EVER:
                if _is_at_rest(state):
                    return replace(state, time=math.inf)
                history.append(state.chip_shares)
                _refuse_turns(model, np.array(history))
            has_moved = np.abs(np.log(_sizes(state) / sizes)).max() > math.log(_MOVED)
        left -= _work(stepper) if stepper.status != "failed" else left
        if has_moved:
            state = _remeshed(state, grading)
            sizes = _sizes(state)
    what = "the groups' shares do" if len(model.groups) > 1 else "the field does"
    raise ConvergenceError(
        f"{what} not come to rest in {state.time:.3g} growth times, so there may be no scaling "
        "law; see what happens with solve_fokker_planck"
    )


def _work(stepper: BDF) -> int:
    return stepper.nfev + _JACOBIAN * stepper.njev


def _refuse_turns(model: LateModel, history: Array) -> None:
    """Raise if a group's share of the chips swings up and down, and the swings do not die away."""
    for group, logs in zip(model.groups, np.log(np.maximum(history, _TINY)).T, strict=True):
        turns = np.flatnonzero(np.diff(np.sign(np.diff(logs)))) + 1
        swings = np.abs(np.diff(logs[turns]))
        swings = swings[swings > _SWING]
        if swings.size > 2 and swings[-1] > _UNDAMPED * swings[-3]:
            raise InputError(
                f"no scaling law is reached, because the groups take turns: {group.name!r} keeps "
                "gaining chips and losing them again; follow it with solve_fokker_planck"
            )


def surviving_shares(state: State) -> Array:
    """Each group's share of the chips in a field at rest, which is 0 if it is dying out."""
    shares = np.where(_is_extinct(state, state.rate()), 0, state.chip_shares)
    return np.asarray(shares / shares.sum())


def _turning_points(model: LateModel) -> list[float]:
    """When entries open or close, and σ or the all-in rate starts or stops rising or falling.

    No step passes over these times, so a change that lasts only a deal is seen.
    """
    found = {deal for entry in model.entries for deal in entry.breaks}
    span = math.ceil(_LONGEST * model.growth_time)
    deals = np.arange(0, span, math.ceil(span / _MAX_DEALS), dtype=float)
    for rule in filter(is_scheduled, model.rules):
        if span > _MAX_DEALS and len(model.groups) > 1:
            raise InputError(
                "a brief change in sigma or all_in_rate can move the groups' shares, and there are "
                "too many deals to search; make those numbers, or the growth_time less than "
                f"{_MAX_DEALS // _LONGEST:,}"
            )
        factors = np.array([factor_at(rule, deal, model.first_depth) for deal in deals.tolist()])
        changes = np.diff(factors)
        signs = np.sign(changes) * (np.abs(changes) > _NEUTRAL * factors.max())
        found |= {*deals[1:-1][np.diff(signs) != 0].tolist()}
    return sorted(deal / model.growth_time for deal in found)


def _stepper(state: State, end: float, grading: float) -> BDF:
    last = math.nextafter(end, 0) * (1 - 1e-12)  # an entry that closes at the end is still open
    tolerance = 1e-3 * (grading / ROUGH) ** 4
    return BDF(
        lambda time, y: State(state.lattice, y, min(time, last)).rate(),
        state.time,
        state.unknowns,
        end,
        rtol=tolerance,
        atol=tolerance / 100,
        jac=lambda time, y: State(state.lattice, y, min(time, last)).jacobian(),
    )


def _is_extinct(state: State, rate: Array) -> np.typing.NDArray[np.bool_]:
    return (state.chip_shares < _EXTINCT) & (rate[-state.chip_shares.size :] < -_NEUTRAL)


def _is_at_rest(state: State) -> bool:
    """Whether it is steady under the late rules, and the rules of the moment are those."""
    groups, rate = state.chip_shares.size, state.rate()
    is_still = (np.abs(rate[-groups:]) < _NEUTRAL) | _is_extinct(state, rate)
    if not is_still.all() or np.abs(rate[:-groups]).sum() > groups * _AT_REST:
        return False
    return bool(np.abs(replace(state, time=math.inf).rate() - rate).sum() < _AT_REST)


def _sizes(state: State) -> Array:
    """The mean stack, and the stack that halves the chips."""
    below = np.cumsum(state.chip_shares @ state.chips)
    return np.array([state.depth, state.lattice.x[(below > 0.5).argmax()]])


def _remeshed(state: State, grading: float) -> State:
    model, (depth, middle) = state.lattice.model, _sizes(state)
    scales = model.first_depth, model.layer or model.first_depth
    remedy = "weaken the terms, or change the growth_time"
    if middle > math.sqrt(_DEEPEST) * depth:
        cause = "a few long stacks come to hold all the chips, and the rest never go out"
        remedy = "add small pots or all-ins"
    elif depth > _DEEPEST * max(scales):
        cause = f"the stacks outgrow the blinds: their mean passes {depth:.1e} blinds"
    elif depth < min(scales) / _DEEPEST:
        cause = f"the blinds outgrow the stacks: their mean falls below {depth:.1e} blinds"
        remedy = "raise sigma"
    else:
        lattice = _lattice(model, depth, middle, grading)
        counts = lattice.mesh.deposit(state.lattice.x / lattice.unit, state.counts)[:, 1:]
        return State.of(lattice, counts, state.log_chips, state.time)
    raise InputError(f"there is no scaling law, because {cause}; {remedy}")


def _lattice(model: LateModel, depth: float, middle: float, grading: float) -> Lattice:
    """Gaps in geometric progression, from a small part of the layer at the wall or the mean."""
    finest = grading * np.clip(model.layer / 2, depth / 200, depth / _MOVED)
    unit = grading * _REACH * max(middle, model.layer)
    wall = math.ceil(math.log(unit / finest) / grading)
    return Lattice(model, Mesh(2, 0, wall, grading), unit)
