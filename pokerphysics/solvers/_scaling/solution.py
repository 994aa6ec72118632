"""What either method for a model of one's own finds."""

from typing import NamedTuple

from pokerphysics._support.types import Array
from pokerphysics.solvers._scaling.panels.continued import Continued


class Solution(NamedTuple):
    """A steady field in blinds, whose encounters knock out `knockouts` of it in a growth time.

    `error` is the law's, and `rate_error` that of the curve's tail rate. `shares` has those of the
    players and those of the chips, if there are several groups.
    """

    curve: Continued
    depth: float
    knockouts: float
    error: float
    rate_error: float
    residual: float
    steps: int
    seems_unstable: bool
    shares: Array | None = None
