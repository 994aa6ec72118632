"""The solution at one time, and over one step of either method."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.optimize import brentq

from pokerphysics import formulas
from pokerphysics._support.types import Array
from pokerphysics.solvers._fokker_planck.grid import Grid
from pokerphysics.solvers._fokker_planck.problem import Problem
from pokerphysics.solvers._fokker_planck.stepping.control import StepController


@dataclass(frozen=True, eq=False)
class State:
    """The solution at one time.

    Attributes
    ----------
    modes
        P, on the `grid`.
    flows
        The players that each term has added since the start; negative for losses. The terms that
        move stacks come first, then those that bring `entries`.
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
        """The state at the start, when no term has acted yet."""
        terms = len(problem.opening.moves) + len(problem.opening.entries)
        return cls(problem.start, grid, modes, np.zeros(terms))

    @cached_property
    def players(self) -> float:
        """The players left."""
        return self.grid.players(self.modes)

    @cached_property
    def mean_stack(self) -> float:
        """Their mean stack."""
        return self.grid.chips(self.modes) / self.players


class Step(ABC):
    """One step of the equation from `origin` to the deal `end`, continuous in between."""

    def __init__(self, problem: Problem, origin: State, end: float) -> None:
        self.problem, self.origin, self.end = problem, origin, end
        self.length = end - origin.time
        self._entries = slice(len(problem.opening.moves), None)  # of the flows

    @staticmethod
    @abstractmethod
    def controller(problem: Problem) -> StepController:
        """The choice of such steps that gives the problem's tolerance."""

    @abstractmethod
    def error(self, samples: int = 0) -> float:
        """The local error in the flows and the players above any stack, relative to the field."""

    @abstractmethod
    def _after(self, fraction: float) -> tuple[Array, Array, float, float]:
        """The modes and the flows after this fraction of the step, and its ∫ σ²b² dt and ∫ r dt."""

    def at(self, time: float) -> State:
        """The solution at a time within the step."""
        origin = self.origin
        modes, flows, diffusion_time, duels = self._after((time - origin.time) / self.length)
        if self.problem.tournament.terms:
            modes = self._settle(modes, flows)
        entries = math.fsum(flows[self._entries].tolist())
        return State(
            time,
            origin.grid,
            origin.grid.balanced(modes, self.problem.chips_after(entries)),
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
        if excess(self.end) >= 0:  # the size was passed in moving to the next grid
            return self.end
        xtol = 1e-3 * self.problem.tolerance * self.length
        return float(brentq(excess, self.origin.time, self.end, xtol=xtol))

    def _settle(self, modes: Array, flows: Array) -> Array:
        """Make the `flows` add up to the players left, and return the modes with any more rebuys.

        Diffusion is stepped more exactly than its flow through zero is summed, and a change of grid
        moves a few players across zero. The difference is shared among the small pots, and those
        players may come back like any others.
        """
        problem, origin = self.problem, self.origin
        missed = problem.players + flows.sum() - origin.grid.players(modes)
        shares = np.abs(flows - origin.flows) * problem.is_small_pots
        shares[0] += math.ulp(1.0)  # before anyone is out
        flows -= missed / shares.sum() * shares
        if not any(chances := problem.return_chances(origin.time)):
            return modes
        flows[self._entries] += np.multiply(missed, chances)
        return np.asarray(modes + missed * sum(chances) * origin.grid.entrant)

    def _mean_stack(self, modes: Array) -> float:
        """That of these modes, or of the origin if a step far too long has emptied the field."""
        players, chips = self.origin.grid.players(modes), self.origin.grid.chips(modes)
        return chips / players if players > 0 and chips > 0 else self.origin.mean_stack

    def _time(self, fraction: float) -> float:
        """The end of a step belongs to the level that ends there, not to the next."""
        return min(self.origin.time + fraction * self.length, math.nextafter(self.end, 0))

    def _size(self, change: Array) -> float:
        """The players whom a change in the modes moves past zero, or past a typical stack."""
        grid = self.origin.grid
        return max(abs(grid.players(change)), grid.norm(change) / math.sqrt(self.origin.mean_stack))
