"""The distribution of stacks where σ steps. The density jumps there, and σ²P is what is smooth."""

from collections.abc import Sequence

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.solvers._finite_volume.cells import Cells
from pokerphysics.solvers._finite_volume.mesh import from_each_up
from pokerphysics.solvers._problem.grid import Survey
from pokerphysics.solvers._problem.rules import Moment, Rules
from pokerphysics.solvers._problem.strength import local_coefficients

_PARTS, _PARTS_AT_A_STEP = 2, 2048  # the parts of a gap in an integral, and of one with a step
_LEAST_SHARE = 1e-12  # of the largest variance, so that each has a reciprocal


def across_steps(
    rules: Rules,
    now: Moment,
    layers: Sequence[Cells],
    counts: Sequence[Array],
    weights: Sequence[float],
) -> Survey | None:
    """The survey extrapolated from these layers, or None if σ has no step."""

    def variance(stacks: Array) -> Array:
        return np.tensordot(now.variances, local_coefficients(rules, stacks / now.blind)[0], 1)

    fine = layers[0]
    is_beside = fine.mesh.beside_steps(lambda nodes: variance(nodes * fine.width))
    if not is_beside.any():
        return None
    parts = np.where(is_beside[:-1] & is_beside[1:], _PARTS_AT_A_STEP, _PARTS)
    widths = np.repeat(np.diff(fine.stacks) / parts, parts)
    edges = np.append(0.0, widths.cumsum())
    middles, players = edges[1:] - widths / 2, np.zeros((len(rules.groups), widths.size))
    variances = variance(middles)
    room = widths / (variances + _LEAST_SHARE * variances.max())
    for weight, cells, at_nodes in zip(weights, layers, counts, strict=True):
        # Each node spreads its players under its tent, in proportion to 1/σ².
        below, upper = np.divmod(np.interp(middles, cells.stacks, np.arange(cells.mesh.size)), 1)
        nodes = np.minimum(np.array([below, below + 1], dtype=np.intp), cells.mesh.size - 1)
        for row, tents in enumerate(room[:, None] * [1 - upper, upper]):
            totals = np.bincount(nodes.ravel(), tents.ravel())
            players[row] += weight * (tents * (at_nodes[row] / totals)[nodes]).sum(axis=0)
    above = np.pad(from_each_up(players), ((0, 0), (0, 1)))
    density = np.array(
        [np.interp(edges, np.append(0, middles), np.append(0, row)) for row in players / widths]
    )
    return Survey(edges, above, density)
