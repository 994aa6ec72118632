"""The claims that hold for every tournament."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

import pokerphysics as pp
from pokerphysics._support import checks
from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics._support.types import Array
from pokerphysics.model.blinds import ExponentialBlinds
from pokerphysics.model.groups import Group
from pokerphysics.model.primitives import Diffusion, Entry, members
from pokerphysics.model.tournament import Tournament, field_groups, primitives
from pokerphysics.simulation import Estimate
from pokerphysics.solvers import Evolution, GroupEvolution, ScalingLaw, _inspection
from pokerphysics.validation._claim import OURS, Claim, Measured, Skip, Topic
from pokerphysics.validation._claims._reasons import PARTICLES
from pokerphysics.validation._lab import Lab, particles
from pokerphysics.validation._model import balance
from pokerphysics.validation._model.orders import Window
from pokerphysics.validation._model.trial import Trial, without_entries

_topic = Topic("The model")

_MOST_ENTRANTS = 20_000  # in a run
_SHARES = np.array([0.1, 0.5, 0.9])
_SAMPLE = (np.arange(2000) + 0.5) / 2000  # the quantiles that stand for a solved distribution
_SHARPNESS = 8  # a soft edge falls from 90% to 10% between 0.76 and 1.32 times its stack
_FEWEST_MEMBERS = 5  # of a group in a run, for their mean over the runs to be nearly normal
_STRAGGLERS = 0.01  # the share with which groups that should die out start the late field
_SETTLED = 100  # growth times, by which `solve_scaling` wants functions of time to be constant
_FOLDS = 8  # the powers of e by which the start is forgotten
_LONGEST = 60  # growth times
_ROUNDING = 1e-13  # a gap between two solutions that is too small to show an order
_ORDER = "Terms of higher order still shift it on meshes and steps that take a second."


def cross_checks(tournament: object, name: str) -> list[Claim]:
    """The claims about this tournament. Their names start with its `name`."""
    if not isinstance(tournament, Tournament):
        raise InputError(f"tournament must be a Tournament; got {checks.shown(tournament)}")

    @cache
    def trial(lab: Lab) -> Trial:
        return Trial(tournament, lab.seed, lab.full)

    def bound(claim: Claim) -> Claim:
        return replace(
            claim,
            name=f"{name}-{claim.name}",
            topic=claim.topic if name == "model" else f"{claim.topic} “{name}”",
            _measure=lambda lab: claim._measure(trial(lab)),
        )

    return list(map(bound, _topic.claims))


@_topic.claim(
    "The terms keep the chips.",
    OURS,
    quantity="the largest relative error in the total after any step; then the largest share of "
    "the chips that the moving terms would make or lose over the whole course",
    published=0,
    within=(1e-8, "Rounding, and the few chips that reach the end of the mesh."),
)
def _keeps_chips(trial: Trial) -> Measured:
    errors = [[c.chip_error, *np.abs(_inspection.chip_leaks(c) * c.times)] for c in trial.stages]
    error, *leaks = np.max(errors, axis=0)
    return Measured([error, max(leaks)], note=trial.reach(trial.stages[-1]))


@_topic.claim(
    "The field changes by the players whom the terms move, knock out and bring in.",
    OURS,
    quantity="for each stage and group, the players left less those that a quadrature of the rules "
    "gives, over all who entered, in tolerances. A stack x counts as 1 − exp(−x/ℓ) of a player, "
    "where ℓ is half of a mean stack",
    published=0,
    within=(10, "The quadrature's error, over 4,181 quantiles and four deals in each step."),
)
def _keeps_players(trial: Trial) -> Measured:
    gaps = [balance.imbalance(course) / course.tol for course in trial.stages]
    return Measured(np.concatenate(gaps), note=trial.reach(trial.stages[-1]))


@_topic.claim(
    "The Fokker–Planck solver meets its tolerance.",
    OURS,
    quantity="the relative difference in the players left from a finer solve, in tolerances",
    published=0,
    within=(2, "Each of the two solves may be off by a tolerance."),
)
def _meets_tolerance(trial: Trial) -> Measured:
    stages = trial.stages
    note = f"The tolerance is {max(each.tol for each in stages):.0e}. {trial.reach(stages[-1])}"
    return Measured(max(each.error_estimate / each.tol for each in stages), note=note)


@_topic.claim(
    "The finite volumes are of second order in space, before they are extrapolated.",
    OURS,
    quantity="the order observed on a smooth field under the moving terms, or 2 if it is higher",
    published=2,
    within=(0.2, _ORDER),
)
def _order_in_space(trial: Trial) -> Measured:
    parts, groups = primitives(trial.tournament), field_groups(trial.tournament)
    pots = [members(p.who, groups) for p in parts if isinstance(p, Diffusion) and p.variance]
    if not np.any(pots, axis=0).all():
        raise Skip("No order is promised without small pots, since stacks near zero then last.")
    window = _window(trial)
    return _order(window, *window.in_space(), expected=2)


@_topic.claim(
    "Krogstad's time steps, which take any terms but the paper's, are of third order at least.",
    OURS,
    quantity="the order observed on a smooth field under the moving terms, or 3 if it is higher",
    published=3,
    within=(0.4, _ORDER),
)
def _order_in_time(trial: Trial) -> Measured:
    window = _window(trial)
    return _order(window, *window.in_time(), expected=3)


@_topic.claim(
    "Particles that play by the terms' rules follow the equation.",
    OURS,
    quantity="for the field and then each group, simulated less solved players, over the solved "
    "players left: all of them at three deals, then at the last those below the solved 10%, 50% "
    "and 90% quantiles, whose edges are softened. For a group, also its chips at the last",
    published=0,
    within=PARTICLES,
)
def _against_particles(trial: Trial) -> Measured:
    course, field = trial.course, trial.course.tournament
    entries = [part for part in primitives(field) if isinstance(part, Entry)]
    late = [each.rate * max(min(each.until, course.times[-1]) - each.since, 0) for each in entries]
    if sum(late) > _MOST_ENTRANTS:
        raise Skip("Late entrants so outnumber the field that too many particles would be needed.")
    with _or_skip():
        run = particles(field, course.times, trial.seed, trial.full)
    gaps = [_gaps(course, run.players_left, run.stacks)]
    deals = ", ".join(f"{time:.4g}" for time in course.times)
    note = (
        f"The field is scaled to {field.players:,} starters, of which the equation's shares are "
        f"independent. The deals are {deals}, and {course.players_left[-1]:,.0f} players are left."
    )
    for name, solved in course.groups.items():
        if solved.players_left.min() < _FEWEST_MEMBERS:
            note += f" The group “{name}” is left out, since too few of its players are left."
            continue
        group, chips = run.groups[name], solved.chip_share[-1]
        gaps.append(_gaps(solved, group.players_left, run.stacks * group.members))
        gaps.append(
            [[group.chip_share.value[-1] / chips - 1], [group.chip_share.error[-1] / chips]]
        )
    values, errors = np.hstack(gaps)
    return Measured(values, errors, run.runs, f"{note} {trial.reach(course)}")


def _gaps(solved: Evolution | GroupEvolution, left: Estimate[Array], stacks: Array) -> ArrayLike:
    """Some simulated players against their solution: a row of gaps, and one of their errors."""
    quantiles, players = solved.quantile(_SHARES)[-1], solved.players_left
    found = np.array([_below(stacks, x).sum(axis=1) for x in quantiles]) / players[-1]
    sample = solved.quantile(_SAMPLE)[-1]
    gaps = found.mean(axis=1) - [_below(sample, x).mean() for x in quantiles]
    return [
        [*(left.value / players - 1), *gaps],
        [*(left.error / players), *found.std(axis=1, ddof=1) / len(stacks) ** 0.5],
    ]


def _below(stacks: Array, edge: float) -> Array:
    """1 for a stack far below the `edge`, and 0 far above. A mesh blurs ties at a sharp one."""
    return np.asarray((stacks > 0) / (1 + (stacks / edge) ** _SHARPNESS))


@_topic.claim(
    "The Fokker–Planck solution settles to the scaling law.",
    OURS,
    quantity="the largest gap between their distribution functions; then the ratio of their mean "
    "stacks in blinds, less 1; then the gap in each group's share of the players",
    published=0,
    within=(3e-3, "The solver's tolerance of 1e-3, and what is left of the equal start."),
)
def _scaling_law(trial: Trial) -> Measured:
    with _or_skip():
        law = pp.solve_scaling(tournament=trial.tournament)
        rate = law.relaxation_rate
    if rate * _LONGEST < _FOLDS:
        raise Skip(f"The field nears its law too slowly, at {rate:.2g} per growth time.")
    assert law.depth is not None
    growth_time = trial.tournament.blinds.growth_time  # type: ignore[attr-defined]
    blinds = ExponentialBlinds(math.exp(-_SETTLED), growth_time)
    late = replace(without_entries(trial.tournament), blinds=blinds, stack=law.depth)
    late = replace(late, groups=_late_groups(late, law))
    start, end = _SETTLED * growth_time, np.array([_SETTLED + _FOLDS / rate]) * growth_time
    with _or_skip():
        solved = _inspection.vast_field(late, start, end[0], 1e-3)
    x, mean = law.ppf(np.linspace(0.005, 0.995, 100)), solved.mean_stack[0]
    gap = np.abs(solved.cdf(x * mean)[0] - law.cdf(x)).max()
    note = (
        f"A vast field was followed for {_FOLDS / rate:.3g} growth times from equal stacks. "
        f"The law's mean stack is {law.depth:.5g} blinds."
    )
    shares = [
        group.players_left[0] / solved.players_left[0] - law.groups[name].share
        for name, group in solved.groups.items()
    ]
    return Measured([gap, mean / blinds(end[0]) / law.depth - 1, *shares], note=note)


def _late_groups(tournament: Tournament, law: ScalingLaw) -> list[Group]:
    """The groups with the chips that the law gives them, since fair rules never change those."""
    shares = [law.groups[group.name].chip_share or _STRAGGLERS for group in tournament.groups]
    pairs = zip(tournament.groups, shares, strict=True)
    return [replace(group, share=share / sum(shares)) for group, share in pairs]


def _window(trial: Trial) -> Window:
    course = trial.course
    return Window.at(course.tournament, course.times[1], course.mean_stack[1])


def _order(window: Window, coarse: float, fine: float, expected: int) -> Measured:
    if fine < _ROUNDING:
        raise Skip(f"The error is only {fine:.0e}, too near rounding to show an order.")
    order = math.log2(coarse / fine)
    note = f"The order is {order:.2f}, and the last halving changes the field by {fine:.0e}."
    if order < expected - 0.1 and (rough := window.rough()):
        raise Skip(f"No order is promised, since {rough[0]} is not smooth. {note}")
    return Measured(min(order, expected), note=note)


@contextmanager
def _or_skip() -> Iterator[None]:
    """Skip the claim, with the method's own reason, if a method does not take this model."""
    try:
        yield
    except (InputError, ConvergenceError) as error:
        raise Skip(f"This does not apply: {error}.") from error
