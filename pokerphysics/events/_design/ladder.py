"""Round big blinds that a set of chips can pay, and ladders of them that rise evenly."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.events._structure import is_multiple

_ROUND = (1, 1.2, 1.5, 1.6, 2, 2.5, 3, 4, 5, 6, 8)  # how the big blinds of real sheets begin
_LEAST_RISE, _MOST_RISE = 1.2, 1.67
_MOST_CHANGE = 0.3  # between two rises in a row
_COLOUR_UP = 5  # a chip should have left play when the small blind is over so many of the next one
_PARTS = 10**6  # costs are counted in whole millionths, so that equal ones compare as equal


class _Ladder(NamedTuple):
    """Of two ladders with as many levels, the one that sorts first is the better."""

    excess: int  # by how much its rises break the limits above, in all
    small_chips: int  # the levels that need a chip which should have left
    roughness: int  # Σ ln² rise, which is least when the rises are equal
    blinds: tuple[float, ...]


def round_blinds(chips: Array, most: float) -> Array:
    """The round big blinds up to `most` whose half is a whole number of one of the chips."""
    decades = range(math.floor(math.log10(chips[0])), math.floor(math.log10(most)) + 1)
    blinds = np.array([float(f"{digits}e{power}") for power in decades for digits in _ROUND])
    return blinds[is_multiple(blinds / 2, chips).any(axis=1) & (blinds <= most)]


def ladders(chips: Array, firsts: list[float], top: float) -> list[Array]:
    """From each first big blind to `top`, the most even ladder of each number of levels.

    A number of levels is left out if it needs uneven rises, or small chips, that another does not.
    """
    blinds = round_blinds(chips, 10 * top)  # a decade on, the same digits are payable again
    in_play = blinds[:, None] / 2 <= _COLOUR_UP * np.append(chips[1:], math.inf)
    awkward = set(blinds[~(is_multiple(blinds / 2, chips) & in_play).any(axis=1)].tolist())

    @cache
    def best_from(blind: float, last_rise: float | None) -> dict[int, _Ladder]:
        """The best ladder of each number of levels, by dynamic programming."""
        if blind >= top:
            return {1: _Ladder(0, 0, 0, (blind,))}
        best: dict[int, _Ladder] = {}
        for following in _successors(blinds, blind):
            rise = following / blind
            excess = max(abs(rise - (last_rise or rise)) - _MOST_CHANGE, rise - _MOST_RISE, 0)
            for levels, rest in best_from(following, rise).items():
                ladder = _Ladder(
                    rest.excess + round(_PARTS * excess),
                    rest.small_chips + (following in awkward),
                    rest.roughness + round(_PARTS * math.log(rise) ** 2),
                    (blind, *rest.blinds),
                )
                best[levels + 1] = min(ladder, best.get(levels + 1, ladder))
        return best

    found = []
    for first in firsts:
        options = best_from(first, None).values()
        found += [np.array(each.blinds) for each in options if each[:2] == min(options)[:2]]
    return found


def _successors(blinds: Array, blind: float) -> list[float]:
    """The blinds that may follow this one; the least above it, if the chips allow no even rise."""
    higher = blinds[blinds / blind > _LEAST_RISE - 1 / _PARTS]
    return list(higher[higher <= _MOST_RISE * blind].tolist() or higher[:1].tolist())
