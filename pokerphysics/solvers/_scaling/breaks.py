"""The stacks at which a model's functions step or have a kink."""

from collections.abc import Callable, Iterable

import numpy as np
from numpy.polynomial import chebyshev

from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array

Named = tuple[str, Callable[[Array], Array | float]]
_MAX_BREAKS = 30


def breaks_of(functions: Iterable[Named], factors: Iterable[float], scale: float) -> Array:
    """Their breaks, and the stacks to which duels carry those, by multiplying with `factors`.

    Each duel smooths a break by two orders, so three generations are enough.
    """
    found = np.concatenate([[], *(_breaks(*each, scale) for each in functions)])
    for generation in range(3):
        more = np.sort(np.outer(found, [1, *factors]).ravel())
        more = more[np.diff(more, prepend=0) > 1e-7 * more]
        if generation == 0 or more.size <= _MAX_BREAKS:
            found = more
    return found


def _breaks(name: str, function: Callable[[Array], Array | float], scale: float) -> Array:
    """Where `function` is not smooth: the intervals that no halving lets a polynomial fit."""
    points = chebyshev.chebpts2(9)
    roughness = np.linalg.inv(chebyshev.chebvander(points, 8))[-2:].T
    usual = np.abs(function(scale * np.geomspace(0.1, 10, 20))).max()
    edges = scale * np.geomspace(1e-6, 1e12, 1000)
    left, width = edges[:-1], np.diff(edges)
    found = np.empty(0)
    for halvings in range(44):  # down to rounding
        values = np.asarray(function(left[:, None] + width[:, None] * (points + 1) / 2))
        size = np.maximum(np.abs(values).max(axis=1), usual)
        rough = np.abs(values @ roughness).max(axis=1) > 1e-13 * size
        left, width = left[rough], width[rough] / 2
        if halvings > 12:  # a kink fades from view, so keep the last sight of each
            seen = left + width
            is_known = np.isclose(found[:, None], seen, rtol=1e-5, atol=0).any(axis=1)
            found = np.concatenate([found[~is_known], seen])
        if left.size > 100 * _MAX_BREAKS or found.size > _MAX_BREAKS:
            raise InputError(
                f"{name} has more than {_MAX_BREAKS} steps or kinks, or never stops oscillating; "
                "give it a smoother function"
            )
        if not left.size:
            break
        left, width = np.concatenate([left, left + width]), np.tile(width, 2)
    return found
