"""Arrays that one thread can write on every deal without slowing another."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_CACHE_LINE = 128  # bytes, on the processors with the longest


def record(**fields: Any) -> np.dtype[Any]:
    """A structure of named numbers and arrays, each given as a type or as a type and a shape.

    Numba passes it as one pointer and knows its shapes, so code that takes it compiles and runs
    faster than code that takes a tuple of arrays.
    """
    return np.dtype((np.record, np.dtype(list(fields.items()), align=True)), align=True)


def unshared(*shape: int, dtype: DTypeLike = np.float64) -> NDArray[Any]:
    """Zeros with cache lines of their own. NumPy packs the small arrays of all threads together."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    block = np.zeros(size + 2 * _CACHE_LINE, np.uint8)
    start = -block.ctypes.data % _CACHE_LINE
    return block[start : start + size].view(dtype).reshape(shape)
