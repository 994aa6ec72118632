"""A player's optimal strategy in the check-or-bet game, by linear programming.

The player chooses probabilities p to maximise the gain when unopposed, less what the opponent wins
back by acting with every hand for which that pays:

    maximise  Σ wᵢ uᵢ pᵢ − Σ vⱼ max(0, gainⱼ(p)),   0 ≤ p ≤ 1.

The unknowns are p, the running totals of `Showdown`, and the positive and the negative part of
each of the opponent's gains.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from pokerphysics._support.errors import ConvergenceError
from pokerphysics._support.types import Array
from pokerphysics.games._check_or_bet import Player

_TOLERANCE = 1e-9
# The tolerances are absolute, so with a huge bet rounding errors can stall the first attempt.
_ATTEMPTS = (("highs-ipm", _TOLERANCE), ("highs-ds", 1e-7))


@dataclass(frozen=True)
class _Program:
    """Minimise cost @ z subject to matrix @ z = right_side, with z between its bounds."""

    cost: Array
    matrix: sparse.csr_array
    right_side: Array
    bounds: Array

    def solve(self) -> tuple[Array, Array]:
        """An optimal z and its reduced costs."""
        for method, tolerance in _ATTEMPTS:
            result = linprog(  # type: ignore[call-overload]  # the stubs leave out sparse input
                self.cost,
                A_eq=self.matrix,
                b_eq=self.right_side,
                bounds=self.bounds,
                method=method,
                options={
                    "primal_feasibility_tolerance": tolerance,
                    "dual_feasibility_tolerance": tolerance,
                    "maxiter": 1000 + 2 * len(self.right_side),
                },
            )
            if result.success:
                return result.x, result.lower.marginals + result.upper.marginals
        raise ConvergenceError(
            "the linear program did not converge; "
            "use less extreme weights, or a bet nearer to the size of the pot"
        )


def optimal_strategy(player: Player, opponent: Player) -> Array:
    """Any one optimal strategy."""
    solution, _ = _program(player, opponent).solve()
    return solution[: len(player.weights)]


def undominated_strategy(player: Player, opponent: Player) -> Array:
    """The optimal strategy that does best against an opponent who tosses a coin.

    An optimal strategy may still fold the best hand where the opponent should never bet. This one
    does not. The optimal strategies are those that leave every unknown with a reduced cost on its
    bound, so a second, smaller program chooses among them.
    """
    program = _program(player, opponent)
    solution, reduced_costs = program.solve()
    pinned = np.abs(reduced_costs) > _TOLERANCE
    gain = player.gain(np.full(len(opponent.weights), 0.5))
    solution, _ = replace(
        program,
        cost=np.pad(-player.weights * gain, (0, len(solution) - len(gain))),
        bounds=np.where(pinned[:, None], solution[:, None], program.bounds),
    ).solve()
    return np.clip(solution[: len(gain)], 0, 1)


def _program(player: Player, opponent: Player) -> _Program:
    gains, steps = opponent.showdown.factors(opponent.stakes)
    (others, totals), hands = gains.shape, len(player.weights)
    difference = sparse.eye_array(totals) - sparse.eye_array(totals, k=-1)
    parts = sparse.eye_array(others)
    cost = [
        -player.weights * player.unopposed,
        np.zeros(totals),
        opponent.weights,
        np.zeros(others),
    ]
    return _Program(
        cost=np.concatenate(cost),
        matrix=sparse.block_array(
            [[steps, -difference, None, None], [None, gains, -parts, parts]], format="csr"
        ),
        right_side=np.pad(-opponent.unopposed, (totals, 0)),
        bounds=np.repeat([(0, 1), (-np.inf, np.inf), (0, np.inf)], [hands, totals, 2 * others], 0),
    )
