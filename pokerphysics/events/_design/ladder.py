"""Small blinds that a set of chips can pay, and ladders of them that rise evenly."""

import numpy as np

from pokerphysics._support.types import Array

# The round multiples of a chip, in each decade. Blinds take them or a few chips of one kind.
_ROUND = (1, 1.2, 1.5, 2, 2.5, 3, 3.5, 4, 5, 6, 7, 8)
_FEW_CHIPS = 5
_COLOUR_UP = 5  # a chip has left play when the small blind is so many of the next one
_CATCH_UP = 1.1  # a ladder that coarse chips push further ahead than this goes on from there


def payable_blinds(chips: Array, most: float) -> Array:
    """The round small blinds up to `most`, each a whole number of a chip that is still in play."""
    decades = 10.0 ** np.arange(np.floor(np.log10(chips[0])), np.log10(most) + 1)
    round_amounts, blinds = np.outer(decades, _ROUND).ravel(), []
    for chip, limit in zip(chips, [*_COLOUR_UP * chips[1:], np.inf], strict=True):
        counts = np.append(np.arange(1, _FEW_CHIPS + 1), round_amounts / chip).round(9)
        amounts = chip * counts[(counts % 1 == 0) & (counts > 0)]
        blinds.append(amounts[amounts <= min(limit, most)])
    return np.unique([float(f"{blind:.12g}") for blind in np.concatenate(blinds)])


def nearest(amounts: Array, wanted: float) -> float:
    """The one of `amounts` whose ratio to `wanted` is closest to 1."""
    return float(amounts[np.abs(np.log(amounts / wanted)).argmin()])


def ladder(payable: Array, first: float, growth: float, top: float, least: int) -> Array:
    """At least `least` rising blinds, close to first × growthⁿ, until one reaches `top`."""
    blinds, wanted = [first], first
    while (blinds[-1] < top or len(blinds) < least) and blinds[-1] < payable[-1]:
        wanted = max(wanted, blinds[-1] / _CATCH_UP) * growth
        blinds.append(nearest(payable[payable > blinds[-1]], wanted))
    return np.array(blinds)
