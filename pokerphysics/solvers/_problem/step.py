"""The solution at one time, and over one step of either method."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import brentq

from pokerphysics import formulas
from pokerphysics._support.types import Array
from pokerphysics.solvers._problem.grid import Grid
from pokerphysics.solvers._problem.problem import Problem
from pokerphysics.solvers._timestepping.control import StepController

_DWINDLED = 0.01  # errors are relative to a group's size, until its share has fallen to this part


@dataclass(frozen=True, eq=False)
class State:
    """The solution at one time.

    Attributes
    ----------
    modes
        P for each group, on the `grid`.
    flows
        The players that each rule has added to each group since the start; negative for losses.
    entries
        All who have come in since the start.
    diffusion_time, duels, knockouts
        Roughly ∫ σ²b² dt, ∫ r dt and the players lost in duels, which guide the choice of the grid.
    is_final
        Whether one player is left.
    """

    time: float
    grid: Grid
    modes: Array
    flows: Array
    entries: float = 0.0
    diffusion_time: float = 0.0
    duels: float = 0.0
    knockouts: float = 0.0
    is_final: bool = False

    @classmethod
    def first(cls, problem: Problem, grid: Grid, modes: Array) -> "State":
        """The state at the start, when no rule has acted yet."""
        flows, start = np.zeros((len(problem.rules.names), len(modes))), problem.start
        return cls(start.time, grid, modes, flows, diffusion_time=start.spread**2)

    @cached_property
    def by_group(self) -> Array:
        """The players left in each group."""
        return np.asarray(self.modes.dot(self.grid.players))

    @cached_property
    def players(self) -> float:
        """The players left."""
        return math.fsum(self.by_group.tolist())

    @cached_property
    def chips(self) -> float:
        """The chips in play."""
        return math.fsum(self.modes.dot(self.grid.chips).tolist())

    @cached_property
    def mean_stack(self) -> float:
        """The chips per player."""
        return self.chips / self.players


class Step(ABC):
    """One step of the equation from `origin` to the deal `end`, continuous in between.

    Its `error` is the local one in the players above any stack, relative to their group.
    """

    error: float

    def __init__(self, problem: Problem, origin: State, end: float) -> None:
        self.problem, self.origin, self.end = problem, origin, end
        self.length = end - origin.time
        self._sizes = group_sizes(problem, origin.by_group).tolist()

    @staticmethod
    @abstractmethod
    def controller(problem: Problem, grid: Grid) -> StepController:
        """The choice of such steps that gives the problem's tolerance."""

    @abstractmethod
    def _after(self, fraction: float) -> tuple[Grid, Array, Array, float, float]:
        """After this fraction of the step: the grid, modes and flows, ∫ σ²b² dt and ∫ r dt."""

    @cached_property
    def last(self) -> State:
        """The solution at the end."""
        return self.at(self.end)

    def at(self, time: float) -> State:
        """The solution at a time within the step."""
        origin, problem = self.origin, self.problem
        grid, modes, flows, diffusion_time, duels = self._after((time - origin.time) / self.length)
        modes = self._settle(grid, modes, flows)
        entries = float(flows[problem.rules.arrivals].sum()) if problem.rules.entries else 0.0
        return State(
            time,
            grid,
            grid.balanced(modes, problem.chips_after(entries)),
            flows,
            entries,
            origin.diffusion_time + diffusion_time,
            origin.duels + duels,
            origin.knockouts - origin.players * math.expm1(-formulas.knockout_share() * duels),
        )

    def time_at(self, players: float) -> float:
        """The time within the step at which the field falls to `players`."""

        def excess(time: float) -> float:
            return self.at(time).players - players

        if excess(self.origin.time) <= 0:
            return self.origin.time
        if self.last.players >= players:  # the size was passed in moving to the next grid
            return self.end
        xtol = 1e-3 * self.problem.tolerance * self.length
        return float(brentq(excess, self.origin.time, self.end, xtol=xtol))

    def _settle(self, grid: Grid, modes: Array, flows: Array) -> Array:
        """Make the `flows` add up to the players left, and return the modes with any more rebuys.

        Diffusion is stepped more exactly than its flow through zero is summed, and a change of grid
        moves a few players across zero. The difference is shared among the small pots, if any are
        played, and those players may come back like any others.
        """
        problem, rules = self.problem, self.problem.rules
        missed = problem.by_group + flows.sum(axis=0) - modes.dot(grid.players)
        rows = rules.walks if rules.has_pots else rules.meetings
        shares = np.abs(flows[rows] - self.origin.flows[rows]) + rules.sinks[rows]
        flows[rows] -= missed / shares.sum(axis=0) * shares
        if not rules.is_open(self.origin.time):
            return modes
        returned = missed * rules.entering(self.origin.time)[1]
        flows[rules.arrivals] += returned
        return np.asarray(modes + returned.sum(axis=0)[:, None] * grid.entrant)

    def _mean_stack(self, modes: Array, scale: float = 1.0) -> float:
        """That of these modes, or of the origin if a step far too long has emptied the field."""
        grid, field = self.origin.grid, modes.sum(axis=0)
        players, chips = float(field.dot(grid.players)), scale * float(field.dot(grid.chips))
        return chips / players if players > 0 and chips > 0 else self.origin.mean_stack

    def _time(self, fraction: float) -> float:
        """The end of a step belongs to the level that ends there, not to the next."""
        return min(self.origin.time + fraction * self.length, math.nextafter(self.end, 0))

    def _size(self, change: Array) -> float:
        """The share of a group that a change in the modes moves past zero or a typical stack."""
        grid, mean, most = self.origin.grid, self.origin.mean_stack, 0.0
        change = change.reshape(len(self._sizes), -1)
        outs, moves = change.dot(grid.players).tolist(), grid.squared_norm(change).tolist()
        for out, moved, size in zip(outs, moves, self._sizes, strict=True):
            most = max(max(math.sqrt(moved / mean), abs(out)) / size, most)
        return most


def group_sizes(problem: Problem, by_group: Array) -> Array:
    """The players against whom the error in each group counts."""
    if by_group.size == 1:
        return by_group
    return np.asarray(
        np.maximum(by_group, _DWINDLED * by_group.sum() / problem.players * problem.by_group)
    )
