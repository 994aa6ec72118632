"""A tridiagonal matrix as three bands: column j is what j gives to j − 1, to j and to j + 1."""

import numpy as np

from pokerphysics._support.types import Array


def times(bands: Array, values: Array) -> Array:
    """The matrix times `values`, along the last axis."""
    down, stay, up = bands * values
    stay[..., :-1] += down[..., 1:]
    stay[..., 1:] += up[..., :-1]
    return np.asarray(stay)


def transposed(bands: Array) -> Array:
    """The bands of the transpose."""
    result = np.zeros(bands.shape)
    result[0, ..., 1:], result[1], result[2, ..., :-1] = (
        bands[2, ..., :-1],
        bands[1],
        bands[0, ..., 1:],
    )
    return result
