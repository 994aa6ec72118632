"""The checked statement of one Fokker–Planck problem."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.model.start import Stacks, Start, checked_start
from pokerphysics.model.tournament import Tournament, with_late_entry
from pokerphysics.solvers._problem.rules import ExtraTerm, Rules

_STEP_SHARE = 0.7  # of the tolerance. A step's estimate overstates its error, and errors fade
_LARGEST_STEP_ERROR = 2e-3  # beyond this the estimate fails


@dataclass(frozen=True, eq=False)
class Problem:
    """The `rules`, from the field at the `start`, to a relative `tolerance`.

    `first_output` is the first deal at which the solution must be accurate. Each unit of
    `refinement` halves the cells and shortens the steps that `tolerance` alone would give.
    """

    rules: Rules
    start: Start
    tolerance: float
    first_output: float = math.inf
    refinement: int = 0
    most_nodes: int = 2**18  # a solve then takes about a minute and 500 MB
    most_step_error: float = _LARGEST_STEP_ERROR

    @cached_property
    def by_group(self) -> Array:
        """The players of each group at the start."""
        return np.asarray(self.start.counts.sum(axis=1))

    @cached_property
    def players(self) -> float:
        """The number of players at the start."""
        return float(self.by_group.sum())

    @cached_property
    def chips(self) -> float:
        """The chips in play at the start."""
        return float(self.start.counts.sum(axis=0) @ self.start.stacks)

    @cached_property
    def ties(self) -> float:
        """The chance that two players drawn at the start have equal stacks."""
        shares = self.start.counts.sum(axis=0) / self.players
        return float(shares @ shares)

    @cached_property
    def entry_closes(self) -> float:
        """The deal from which the field can only shrink."""
        return max(self.start.time, self.rules.entry_closes)

    @cached_property
    def largest(self) -> float:
        """The largest stack with which anybody starts or enters."""
        has_entry = self.entry_closes > self.start.time
        return max(float(self.start.stacks[-1]), self.rules.tournament.stack * has_entry)

    @property
    def step_error(self) -> float:
        """The error allowed in one step, which was measured to give a third of the tolerance."""
        return min(_STEP_SHARE * self.tolerance, self.most_step_error) / 4.0**self.refinement

    def negligible(self, players: float) -> float:
        """A share of this many players too small to matter, even to the expected leader."""
        return max(min(self.tolerance / 10, 0.05 / players), 1e-9)

    def chips_after(self, entries: float) -> float:
        """The chips that must be in play after so many entries."""
        return self.chips + entries * self.rules.tournament.stack


def checked_problem(
    tournament: Tournament,
    stacks: Stacks,
    start: float | None,
    tolerance: float,
    late_entry: object = None,
    extra_term: ExtraTerm | None = None,
) -> Problem:
    """The problem that a user's arguments state."""
    field = checked_start(tournament, stacks, start)
    tournament = with_late_entry(tournament, late_entry)
    if extra_term is not None:
        checks.function("extra_term", extra_term, "density", "time")
        if tournament.groups:
            raise InputError(
                "extra_term takes one density, so it cannot take groups; state the rule as a term, "
                "or add it to the coupled equations of fipy_model"
            )
    return Problem(Rules(tournament, extra_term), field, tolerance)
