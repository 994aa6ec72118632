"""What a pickle keeps of an integration: its inputs, from which it can be made again."""

from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from pokerphysics._support.stored import Plain
from pokerphysics.model.start import Start
from pokerphysics.solvers._forward import accuracy
from pokerphysics.solvers._forward.trajectory import Trajectory
from pokerphysics.solvers._problem.problem import Problem
from pokerphysics.solvers._problem.rules import Rules


class Inputs:
    """The `plain` data that state an integration, and its `trajectory` once that is asked for."""

    def __init__(self, plain: Plain, most_nodes: int = Problem.most_nodes) -> None:
        self.plain, self._most_nodes = plain, most_nodes

    @classmethod
    def of(cls, trajectory: Trajectory, method: str) -> Self:
        """Those of an integration that is at hand."""
        problem = trajectory.problem
        plain = {
            "tournament": problem.rules.tournament,
            "extra_term": problem.rules.extra_term,
            "start": vars(problem.start),
            "tol": problem.tolerance,
            "method": method,
            "times": np.asarray(trajectory.times),
        }
        inputs = cls(plain)
        inputs.trajectory = trajectory
        return inputs

    @property
    def is_solved(self) -> bool:
        """Whether `trajectory` costs nothing."""
        return "trajectory" in vars(self)

    @cached_property
    def trajectory(self) -> Trajectory:
        """The integration, to the tolerance that it first met or, with a warning, a looser one."""
        plain, times = self.plain, self.plain["times"]
        rules = Rules(plain["tournament"], plain["extra_term"])
        problem = accuracy.for_times(Problem(rules, Start(**plain["start"]), plain["tol"]), times)
        problem = replace(problem, most_nodes=self._most_nodes)
        return accuracy.solve_within(problem, plain["method"], times, is_strict=False)
