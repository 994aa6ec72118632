"""The equilibrium of two players whose payoffs have a fixed sum.

If the pusher shoves x and the caller calls y, the pusher gains x · (steal + matrix @ y) over always
folding. The caller minimises Σ max(0, steal + matrix @ y), and x is the dual of that program.
"""

import numpy as np
from scipy.optimize import linprog

from pokerphysics._support.errors import ConvergenceError
from pokerphysics._support.types import Array
from pokerphysics.games._push_fold.heads_up import HeadsUp
from pokerphysics.holdem._cards import HAND_SIZES
from pokerphysics.holdem._matchups import matchups

_TOLERANCE = 1e-10


def minimax(game: HeadsUp) -> Array:
    """An optimal strategy for each player."""
    stakes = game.showdowns[0] - game.uncalled[0]
    steal = HAND_SIZES * (game.uncalled[0] - game.folded[0])
    matrix = HAND_SIZES[:, None] * np.tensordot(stakes, matchups(), axes=1)

    strategy, undecided = _undominated(game, steal, matrix)
    if not undecided.any():
        return strategy
    rows, columns = map(np.flatnonzero, undecided)
    result = linprog(
        np.concatenate([strategy[0] @ matrix[:, columns], np.ones(rows.size)]),
        A_ub=np.hstack([matrix[np.ix_(rows, columns)], -np.eye(rows.size)]),
        b_ub=-(steal + matrix @ strategy[1])[rows],
        bounds=[(0, 1)] * columns.size + [(0, None)] * rows.size,
        options={
            "presolve": False,
            "primal_feasibility_tolerance": _TOLERANCE,
            "dual_feasibility_tolerance": _TOLERANCE,
        },
    )
    if result.x is None or not result.success:
        raise ConvergenceError("the linear program did not converge; change a stack slightly")
    strategy[0, rows], strategy[1, columns] = -result.ineqlin.marginals, result.x[: columns.size]
    return strategy


def _undominated(game: HeadsUp, steal: Array, matrix: Array) -> tuple[Array, Array]:
    """The hands that must act, and those still undecided, by iterated strict dominance."""
    up, down = np.maximum(matrix, 0), np.minimum(matrix, 0)
    committed = game.committed[:, None]
    must, may = np.zeros((2, steal.size)) + committed, np.ones((2, steal.size))
    undecided = np.inf
    while undecided > (undecided := (may - must).sum()):
        worst = [steal + up @ must[1] + down @ may[1], -(may[0] @ up + must[0] @ down)]
        best = [steal + up @ may[1] + down @ must[1], -(must[0] @ up + may[0] @ down)]
        must[:], may[:] = committed | (np.array(worst) > 0), committed | (np.array(best) >= 0)
    return must, may - must
