"""The distribution of stacks at one time, as functions of the stack."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np
from scipy.interpolate import CubicSpline, PPoly
from scipy.optimize import isotonic_regression

from pokerphysics._support.errors import InputError
from pokerphysics._support.stored import Plain
from pokerphysics._support.types import Array
from pokerphysics.model.start import Start
from pokerphysics.solvers._forward import accuracy
from pokerphysics.solvers._forward.inputs import Inputs
from pokerphysics.solvers._forward.trajectory import Trajectory, output
from pokerphysics.solvers._problem.grid import Survey
from pokerphysics.solvers._problem.problem import Problem

_GAUSS = (1 + np.array([-1, 1]) / math.sqrt(3)) / 2
_KEPT_POINTS = 1_000_000  # about 50 MB; beyond it the profiles are made again for each question
_SAMPLES = 8  # stacks in each gap of the mesh, when a solution is the start of another stage

# These keep the expected leader within 0.1%, which a test checks by the method of images.
_NOISE = 0.01  # the far tail is noise below this share of the error allowed in a step
_FEWEST = 1e-4  # so few players beyond a stack do not change the leader
_LEADER_STEP = 0.14  # a step may misplace so many players,
_FINEST_STEP = 1e-9  # or this share of them if that is more
_SMALL_FIELD = 2000  # the usual steps are short enough for a field of this size


class SmoothProfile:
    """Interpolates the players `above` the stacks `x`, and goes on exponentially below `floor`.

    The far tail decides the leader of a large field, but in the end a grid holds only noise there.
    """

    def __init__(self, x: Array, above: Array, density: Array, floor: float) -> None:
        players = above[0]
        # The closest falling curve: where a spike is blurred the values ripple.
        above = isotonic_regression(above, weights=np.gradient(x), increasing=False).x
        above = np.minimum(above / players, 1.0)
        floor = max(floor, -3 * above[-1])
        above = np.maximum(above, floor / 10)
        kept = slice(np.count_nonzero(above > floor) + 1)
        self._x, self._above = x[kept], above[kept]
        self._density = np.maximum(density[kept] / players, 0.0)
        self._tail_length = _tail_length(x, above, self._x.size - 1)

    def table(self) -> Plain:
        """Its values, from which `_from_table` makes it again."""
        names = "x", "above", "density", "tail_length"
        return {name: getattr(self, f"_{name}") for name in names}

    @cached_property
    def _survival(self) -> PPoly:
        # Slopes within three times the secants keep each cubic monotone (Fritsch and Carlson).
        widths = np.diff(self._x)
        secants = -np.diff(self._above) / widths
        limit = 3 * np.minimum(np.append(secants, np.inf), np.append(np.inf, secants))
        slopes = np.minimum(self._density, limit)
        bend = (2 * secants - slopes[:-1] - slopes[1:]) / widths
        cubics = [
            bend / widths,
            (slopes[:-1] - secants) / widths - bend,
            -slopes[:-1],
            self._above[:-1],
        ]
        # CubicHermiteSpline builds the same, but checking its input would be most of a forecast.
        return PPoly.construct_fast(np.array(cubics), self._x)

    def _tail(self, x: Array) -> Array:
        return np.asarray(
            self._above[-1] * np.exp(np.minimum(self._x[-1] - x, 0) / self._tail_length)
        )

    def pdf(self, x: Array) -> Array:
        """The share of the players per chip."""
        body = CubicSpline(self._x, self._density)(np.clip(x, 0, self._x[-1]))
        tail = self._tail(x) / self._tail_length
        return np.where(x > self._x[-1], tail, np.maximum(body, 0) * (x > 0))

    def cdf(self, x: Array) -> Array:
        """The share of the players with at most x chips."""
        body = self._survival(np.clip(x, 0, self._x[-1]))
        return np.where(x > 0, 1 - np.where(x > self._x[-1], self._tail(x), body), 0.0)

    def quantile(self, share: Array) -> Array:
        """The stack that this share of the players does not exceed."""
        above = 1 - share
        right = np.clip(np.searchsorted(-self._above, -above), 1, self._x.size - 1)
        x = np.interp(-above, -self._above, self._x)
        for _ in range(3):
            slope = np.minimum(self._survival(x, 1), -1e-200)
            x = np.clip(x - (self._survival(x) - above) / slope, self._x[right - 1], self._x[right])
        with np.errstate(divide="ignore"):
            tail = self._x[-1] + self._tail_length * np.log(self._above[-1] / above)
        return np.where(above < self._above[-1], tail, x * (share > 0))

    def leader(self, players: float) -> float:
        """The expected largest of this many independent stacks, ∫ (1 − Fᴺ) dx."""
        widths = np.diff(self._x)
        body = self._survival(self._x[:-1] + np.multiply.outer(_GAUSS, widths)).mean(axis=0)
        steps = (np.arange(200) + 0.5) / 5
        above = np.concatenate([body, self._above[-1] * np.exp(-steps)])
        widths = np.concatenate([widths, np.full(steps.size, self._tail_length / 5)])
        return float(-np.expm1(players * np.log1p(-np.clip(above, 0, 1 - 1e-16))) @ widths)


class PointProfile:
    """`counts[i]` players with exactly `stacks[i]` chips. Unless `given`, they are drawn."""

    def __init__(self, stacks: Array, counts: Array, given: bool) -> None:
        stacks, counts = stacks[counts > 0], counts[counts > 0].cumsum()
        self._stacks, self._shares, self._given = stacks, np.append(0.0, counts / counts[-1]), given

    def table(self) -> Plain:
        """Its values, from which `_from_table` makes it again."""
        return {name: getattr(self, f"_{name}") for name in ("stacks", "shares", "given")}

    def pdf(self, x: Array) -> Array:
        """Infinite at each of the stacks, and zero elsewhere."""
        return np.where(np.isin(x, self._stacks), np.inf, 0.0)

    def cdf(self, x: Array) -> Array:
        """The share of the players with at most x chips."""
        return np.asarray(self._shares[np.searchsorted(self._stacks, x, "right")])

    def quantile(self, share: Array) -> Array:
        """The stack that this share of the players does not exceed."""
        return np.asarray(self._stacks[np.searchsorted(self._shares[1:], share)])

    def leader(self, players: float) -> float:
        """The expected largest stack."""
        return float(
            self._stacks[-1] if self._given else self._stacks @ np.diff(self._shares**players)
        )


Profile: TypeAlias = PointProfile | SmoothProfile


class Profiles:
    """The profiles of an integration at these `times`, which are made when they are asked for."""

    def __init__(self, inputs: Inputs, times: Array) -> None:
        self.inputs, self._times = inputs, times
        self._kept: dict[int | None, list[tuple[int, Profile]]] = {}

    def of(self, group: int | None) -> Iterator[tuple[int, Profile]]:
        """Each row of the times, in their order, with the profile of a group or of the field."""
        if group not in self._kept:
            if not self._can_be_kept():
                return self._made(group)
            self._kept[group] = list(self._made(group))
        return iter(self._kept[group])

    def for_leader(self, players: float) -> "Profiles":
        """These, or else those of finite volumes whose steps follow one in so many players."""
        plain, allowed = self.inputs.plain, max(_LEADER_STEP / players, _FINEST_STEP)
        if players <= _SMALL_FIELD * max(1, 1e3 * plain["tol"]):
            return self
        solved, is_series = self.inputs.trajectory, plain["method"] == "spectral"
        problem = solved.problem
        # A series also ripples about the peak that entrants make.
        if problem.step_error <= allowed and not (is_series and problem.rules.entries):
            return self
        if is_series:
            problem = replace(problem, tolerance=max(problem.tolerance, 1e-4))
        problem = replace(problem, most_step_error=allowed)
        finer = accuracy.solve(problem, "fipy", np.asarray(solved.times))
        return Profiles(Inputs.of(finer, "fipy"), self._times)

    def plain(self, group: int | None) -> Plain:
        """For a pickle: the inputs, and one group's profiles unless they are too many to keep."""
        is_kept = group in self._kept or (self.inputs.is_solved and self._can_be_kept())
        tables = {row: profile.table() for row, profile in self.of(group)} if is_kept else {}
        return {"inputs": self.inputs.plain, "times": self._times, "tables": tables}

    @classmethod
    def from_plain(cls, plain: Plain, group: int | None) -> Self:
        """The profiles that `plain` gave."""
        profiles = cls(Inputs(plain["inputs"]), plain["times"])
        if tables := plain["tables"]:
            profiles._kept[group] = [(row, _from_table(table)) for row, table in tables.items()]
        return profiles

    def _can_be_kept(self) -> bool:
        largest = max((state.modes.size for state, _ in self.inputs.trajectory.steps), default=0)
        return largest * self._times.size <= _KEPT_POINTS

    def _made(self, group: int | None) -> Iterator[tuple[int, Profile]]:
        trajectory = self.inputs.trajectory
        problem, rows = trajectory.problem, self._times.argsort()
        start, is_first = problem.start, self._times[rows] == problem.start.time
        for row in rows[is_first]:
            yield row, PointProfile(start.stacks, _of(start.counts, group), not start.spread)
        states = trajectory.states(self._times[rows[~is_first]])
        for row, state in zip(rows[~is_first], states, strict=True):
            yield row, _profile(trajectory.survey(state), group, _floor(problem, state.players))


def sampled(trajectory: Trajectory, time: float) -> Start:
    """The field at this deal as stacks and counts, with the same players and chips."""
    problem = trajectory.problem
    if time == problem.start.time:
        return problem.start
    state = next(trajectory.states([time]))
    if state.is_final:
        raise InputError(f"the earlier stage has ended by deal {state.time:g}; start before that")
    survey, (players, chips, _) = trajectory.survey(state), output(problem, state)
    floor = problem.negligible(state.players) / 100
    last = np.count_nonzero(survey.above.sum(axis=0) > floor * state.players) + 1
    if survey.density is None:
        stacks, counts = survey.stacks[1:last], -np.diff(survey.above[:, :last])
        is_held = counts.sum(axis=0) > 1e-3 * floor * state.players
        stacks, counts, spread = stacks[is_held], np.maximum(counts[:, is_held], 0), 0.0
    else:
        edges = np.interp(
            np.arange(_SAMPLES * last) / _SAMPLES, np.arange(survey.stacks.size), survey.stacks
        )
        edges, groups = np.unique(edges), range(len(players))
        counts = np.diff([_profile(survey, group, floor).cdf(edges) for group in groups])
        stacks, spread = (
            (edges[:-1] + edges[1:]) / 2,
            math.sqrt(state.diffusion_time) or edges[_SAMPLES],
        )
    # Tilt the counts, by far less than the tolerance, so that they hold the exact totals.
    counts *= (players / counts.sum(axis=1))[:, None]
    offsets = stacks - (counts @ stacks / players)[:, None]
    variances = np.maximum((counts * offsets**2).sum(axis=1), math.ulp(0.0))
    counts *= 1 + offsets * ((chips - counts @ stacks) / variances)[:, None]
    return Start(time, stacks, counts, float(spread))


def _floor(problem: Problem, players: float) -> float:
    """The share of the players below which a profile is noise, or cannot change the leader."""
    noise = min(_NOISE * problem.step_error, problem.negligible(players))
    return max(noise, min(_FEWEST / players, problem.negligible(players)))


def _profile(survey: Survey, group: int | None, floor: float) -> Profile:
    above = _of(survey.above, group)
    if survey.density is None:
        counts = -np.diff(above)
        return PointProfile(survey.stacks[1:], counts * (counts > 1e-14 * above[0]), False)
    return SmoothProfile(survey.stacks, above, _of(survey.density, group), floor)


def _from_table(table: Plain) -> Profile:
    kind: type[Profile] = SmoothProfile if "density" in table else PointProfile
    profile = object.__new__(kind)
    vars(profile).update({f"_{name}": value for name, value in table.items()})
    return profile


def _of(rows: Array, group: int | None) -> Array:
    return np.asarray(rows.sum(axis=0) if group is None else rows[group])


def _tail_length(x: Array, above: Array, last: int) -> float:
    """The length over which the share above a stack falls by a factor e, just before `last`."""
    first = max(int(np.count_nonzero(above > 10 * above[last])) - 1, 0)
    return float((x[last] - x[first]) / max(math.log(above[first] / above[last]), 1.0))
