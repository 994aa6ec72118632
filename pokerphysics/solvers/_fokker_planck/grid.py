"""What the steps in time need from a discretisation in space."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from pokerphysics._support.types import Array
from pokerphysics.solvers._fokker_planck.problem import Moment, Problem
from pokerphysics.solvers._fokker_planck.scales import Scales


class Table(NamedTuple):
    """The players with more than `stacks` chips, and their density, from a stack of zero up."""

    stacks: Array
    above: Array
    density: Array


class Grid(ABC):
    """A finite set of modes whose weights stand for P.

    Parameters
    ----------
    players, chips
        The players and the chips in each mode.
    """

    decay: Array
    """The squared wavenumber of each mode in chips⁻², if the modes make diffusion diagonal."""

    def __init__(self, players: Array, chips: Array) -> None:
        self._players, self._chips = players, chips

    def players(self, modes: Array) -> float:
        """∫ P dx."""
        return float(self._players.dot(modes))

    def chips(self, modes: Array) -> float:
        """∫ x P dx."""
        return float(self._chips.dot(modes))

    def balanced(self, modes: Array, chips: float) -> Array:
        """The modes, made to hold `chips` by a grid that does not conserve them by construction."""
        return modes

    def overflowed(self, before: Array, after: Array, entered: float) -> bool:
        """Whether a step in which `entered` chips came in carried players to the far end."""
        return False

    @property
    @abstractmethod
    def entrant(self) -> Array:
        """The modes of one player with the starting stack."""

    @abstractmethod
    def norm(self, modes: Array) -> float:
        """The root of the integral over x of (∫ₓ P)²."""

    @abstractmethod
    def table(self, modes: Array) -> Table:
        """The distribution in physical space."""

    @abstractmethod
    def adapted(self, modes: Array, scales: Scales, now: Moment) -> tuple["Grid", Array]:
        """The same grid if it still suits the solution, or a new one, with the modes on it."""


Method: TypeAlias = Callable[[Problem, Scales], tuple[Grid, Array]]
"""Makes the first grid, and puts the starting stacks on it."""
