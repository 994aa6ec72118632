"""What the steps in time need from a discretisation in space.

The solution is an array of modes, with a row for each group of players.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from pokerphysics import formulas
from pokerphysics._support.types import Array
from pokerphysics.solvers._problem.rules import Moment
from pokerphysics.solvers._problem.scales import Scales


class Survey(NamedTuple):
    """For each group, the players with more than `stacks` chips and their density, from zero up.

    If `density` is None, the players hold exactly these stacks.
    """

    stacks: Array
    above: Array
    density: Array | None


class Grid(ABC):
    """A finite set of modes whose weights stand for P.

    Attributes
    ----------
    players, chips
        The players and the chips in each mode.
    """

    players: Array
    chips: Array

    def balanced(self, modes: Array, chips: float) -> Array:
        """The modes, made to hold `chips` by a grid that does not conserve them by construction."""
        return modes

    def overflowed(self, modes: Array) -> bool:
        """Whether a step to these modes took players to the far end."""
        return False

    @property
    @abstractmethod
    def entrant(self) -> Array:
        """The modes of one player with the starting stack."""

    @abstractmethod
    def squared_norm(self, modes: Array) -> Array:
        """For each group, the integral over x of (∫ₓ P)²."""

    @abstractmethod
    def survey(self, modes: Array, time: float) -> Survey:
        """The distribution in physical space, at this deal."""

    @abstractmethod
    def adapted(self, modes: Array, scales: Scales, now: Moment) -> tuple["Grid", Array]:
        """The same grid if it still suits the solution, or a new one, with the modes on it."""


class DiagonalGrid(Grid):
    """A grid for the paper's terms, whose modes make the diffusion diagonal.

    Attributes
    ----------
    decay
        The squared wavenumber of each mode, in chips⁻².
    lengths
        The `squared_norm` of each mode.
    stages
        Of the collocation that suits it.
    """

    decay: Array
    lengths: Array
    stages: int

    @abstractmethod
    def kernel(self, modes: Array) -> Array:
        """K(P) for each row of the modes of a field of one group."""

    def squared_norm(self, modes: Array) -> Array:
        """For each group, the integral over x of (∫ₓ P)²."""
        return np.asarray((modes * modes).dot(self.lengths))

    def duels(self, modes: Array, rates: Array) -> Array:
        """The change in a row of modes for each time, at rates[time, encounter] for each player."""
        return np.asarray(np.add.reduce(rates, 1, keepdims=True) * (self.kernel(modes) - modes))

    def knockouts(self, modes: Array) -> Array:
        """The players [time, encounter, group] who go out at a rate of one duel for each player."""
        return np.asarray(formulas.knockout_share() * modes.dot(self.players)[:, None])
