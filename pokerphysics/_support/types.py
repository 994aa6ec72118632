"""Type aliases shared by the whole package."""

from collections.abc import Callable
from os import PathLike
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Mask: TypeAlias = NDArray[np.bool_]
FilePath: TypeAlias = str | PathLike[str]

Progress: TypeAlias = Callable[[float], None]
"""Called from time to time with the fraction of the work that is done, from 0 to 1."""
