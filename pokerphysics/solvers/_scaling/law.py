"""The solution of the scaling equation, as a probability distribution."""

from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.stored import Stored
from pokerphysics._support.tables import Column, ResultTable, Tabular
from pokerphysics._support.types import Array
from pokerphysics.solvers._scaling import stored
from pokerphysics.solvers._scaling.frozen import Frozen
from pokerphysics.solvers._scaling.shapes import Tabulated, Weibull

if TYPE_CHECKING:
    import pandas as pd

    from pokerphysics.model.tournament import Tournament

_MAX_SHARES = 10_000
_MAX_STACK = 1e9  # in mean stacks
_TABULATED = np.arange(201) / 20


@dataclass(frozen=True)
class GroupShare(Stored):
    """A group's `share` of the players late in a tournament, and its `chip_share`.

    Both are 0 if it dies out. `error_estimate` bounds the error in each.
    """

    share: float
    chip_share: float
    error_estimate: float = 0.0


@dataclass(frozen=True, eq=False)
class ScalingLaw(Frozen, Tabular):
    """The distribution f(X) of X = stack / mean stack, as `solve_scaling` returns it.

    The methods follow a frozen distribution of ``scipy.stats``: each takes a number or an array
    of any shape, and returns the same. Calling the object gives the density, so pass ``law.cdf``,
    and not the law, to ``scipy.stats.kstest``.

    Attributes
    ----------
    intensity
        The all-in intensity a: duels for the whole shorter stack, per player per growth time.
        For unfair rules it is four times the knockouts in encounters, as it is for fair duels.
    mu
        The tail rate, the limit of −ln f(X) / X. Unless the tail is exponential, it is infinite
        (a lighter tail, as for a = 0) or 0 (a heavier one).
    mean_over_xhat
        The mean stack over x̂ = σ b √(t₀/2). Infinite for a ≥ 4, where stacks outgrow the blinds.
        σ is that of the tournament together with its `SmallPots` of constant σ, and may be 0.
    error_estimate
        An estimated upper bound on the error in `mu`; 0 where the law is exact. If the model is
        not the paper's, it bounds instead the error in the cdf, in `depth` relative to itself, and
        in the density relative to its peak.
    residual
        The norm of the scaled residuals of the discrete equations, or of the last Newton step.
    iterations
        The number of Newton steps, over all grids.
    mu_error
        An estimated upper bound on the error in `mu`, for any model.
    depth
        The mean stack in blinds, if a tournament was given whose rules see the blinds.
    groups
        The `GroupShare` of each of the tournament's groups, by name.
    """

    intensity: float
    mu: float
    mean_over_xhat: float
    error_estimate: float = 0.0
    residual: float = 0.0
    iterations: int = 0
    _: KW_ONLY
    mu_error: float = 0.0
    depth: float | None = None
    groups: dict[str, GroupShare] = field(default_factory=dict)
    _curve: stored.Curve
    _tournament: "Tournament | None" = None

    def __repr__(self) -> str:
        return (
            f"ScalingLaw(intensity={self.intensity:.7g}, mu={self.mu:.7g}, "
            f"mean_over_xhat={self.mean_over_xhat:.7g}, error_estimate={self.error_estimate:.1g})"
        )

    @property
    def mode(self) -> float:
        """The most common X."""
        return self._shape.mode

    @cached_property
    def relaxation_rate(self) -> float:
        """How fast a field forgets its start: it nears this law like exp(−rate · t/t₀).

        This is minus the leading eigenvalue of the linearised equation. It is computed on first
        use, and raises `InputError` if the mean stack in blinds never settles.
        """
        from pokerphysics.solvers._scaling import response

        return response.relaxation_rate(self)

    def chance_of_top(
        self,
        share: ArrayLike,
        x: ArrayLike,
        win_chance: float | None = None,
        *,
        who: str | None = None,
    ) -> Array:
        """The chance that a player finishes among the top `share` of those now left.

        This solves the backward equation in a large field that has reached this law.

        Parameters
        ----------
        share
            From 0 to 1, such as 0.15 for the top 15%. Up to 10,000 different values.
        x
            The player's stack in mean stacks, from 0 to 10⁹. It broadcasts with `share`.
        win_chance
            The player's chance of winning a duel against a player of ½. None is their group's.
        who
            The player's group. It is needed only if those that are left play differently.
        """
        from pokerphysics.solvers._scaling import response

        shares, stacks = checks.shares("share", share), checks.array("X", x)
        if win_chance is not None:
            win_chance = checks.number("win_chance", win_chance, at_least=0, at_most=1)
        for extreme in (stacks.min(initial=0), stacks.max(initial=0)):
            checks.number("X", extreme, at_least=0, at_most=_MAX_STACK)
        checks.integer(
            "the number of shares", np.unique(shares).size, at_least=0, at_most=_MAX_SHARES
        )
        try:
            shares, stacks = np.broadcast_arrays(shares, stacks)
        except ValueError:
            raise InputError(
                f"share has shape {shares.shape} and X has {stacks.shape}; for a table of the two, "
                "give share as a column"
            ) from None
        result = np.array(shares == 1, float)
        is_open = (shares > 0) & (shares < 1) & (stacks > 0)
        if is_open.any():
            duration = -np.log(shares[is_open])
            result[is_open] = response.survival(self, duration, stacks[is_open], who, win_chance)
        return result[()]

    def to_frame(self, x: ArrayLike | None = None) -> "pd.DataFrame":
        """`pdf`, `cdf` and `sf` at `x` as a pandas DataFrame. It needs the extra `frames`.

        None takes 201 values from 0 to 10. The frame's ``attrs`` hold the law's parameters.
        """
        return self._table(_TABULATED if x is None else checks.vector("X", x)).frame()

    def _table(self, x: Array = _TABULATED) -> ResultTable:
        columns = {"X": Column(x, "mean stacks")}
        columns |= {name: Column(getattr(self, name)(x)) for name in ("pdf", "cdf", "sf")}
        names = "intensity", "mu", "mean_over_xhat", "error_estimate", "depth"
        return ResultTable.of(self, columns, *names)

    @cached_property
    def _shape(self) -> Tabulated | Weibull:
        return stored.shape(self._curve)
