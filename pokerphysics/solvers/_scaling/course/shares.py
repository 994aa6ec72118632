"""The share of the chips that each group is left with."""

from dataclasses import replace

import numpy as np

from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics._support.types import Array
from pokerphysics.solvers._scaling.course.follow import ROUGH, follow, surviving_shares
from pokerphysics.solvers._scaling.model import LateModel

_MAX_GROUPS = 12  # the work grows with the cube of their number
_KEPT = 1e-10  # a share that changes by less is kept exactly, but for rounding


def late_shares(model: LateModel) -> tuple[Array, float]:
    """Each group's share of the chips in the end, and the error in what the start decides."""
    if len(model.groups) > _MAX_GROUPS:
        raise InputError(
            f"the late law of {len(model.groups)} groups is out of reach, unless all play alike or "
            f"one is the best at duels; merge them into {_MAX_GROUPS} or fewer"
        )
    rough = surviving_shares(follow(model))
    is_left = rough > 0
    if is_left.sum() == 1 or np.allclose(rough, [g.share for g in model.groups], 0, _KEPT):
        return rough, 0.0
    fine = surviving_shares(follow(model, ROUGH / 2))
    if (is_left != (fine > 0)).any():
        raise ConvergenceError(
            "a group is so near to dying out that its fate is in doubt; follow the tournament "
            "with solve_fokker_planck"
        )
    left = replace(model, groups=[g for g, each in zip(model.groups, is_left, strict=True) if each])
    error = float(np.abs(left.pools @ (fine - rough)[is_left]).max())
    fine[is_left] *= (fine[is_left] / rough[is_left]) ** (1 / 3)  # Richardson's extrapolation
    return fine / fine.sum(), error
