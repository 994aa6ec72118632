"""The equation in its weak form, from the primitives and the solved distributions alone.

For a smooth φ with φ(0) = 0, a group's sum of φ(stack) changes by the expected change in φ from
each rule, and by φ(x₀) for each entrant. That takes no mesh and no table of jumps.
"""

import numpy as np
from numpy.polynomial.legendre import leggauss

from pokerphysics._support.types import Array
from pokerphysics.model.primitives import (
    Diffusion,
    Encounter,
    Entry,
    factor_at,
    jumps,
    members,
    pairings,
)
from pokerphysics.model.tournament import Tournament, field_groups, primitives
from pokerphysics.solvers import Evolution, _inspection
from pokerphysics.validation._model.trial import by_group

# Fibonacci's lattice of quantiles, which covers the pairs of stacks evenly.
_POINTS, _STRIDE = 4181, 2584
_SHARES, _OTHERS = (np.arange(_POINTS) + 0.5) / _POINTS, np.arange(_POINTS) * _STRIDE % _POINTS
_NODES, _WEIGHTS = leggauss(4)


def imbalance(course: Evolution) -> Array:
    """For each group, the solved sum of φ less the one that the rules give, over all who entered.

    φ(x) = 1 − exp(−x/ℓ), where ℓ is half of the mean stack at the first of the course's times.
    """
    tournament, edges = course.tournament, _inspection.step_edges(course)
    length, halves = course.mean_stack[0] / 2, np.diff(edges)[:, None] / 2
    inside = _inspection.at_other_times(course, (edges[:-1, None] + halves * (1 + _NODES)).ravel())
    moved = np.zeros(len(field_groups(tournament)))
    counts = np.transpose([group.players_left for group in by_group(inside)])
    stacks = np.stack([group.quantile(_SHARES) for group in by_group(inside)], axis=1)
    moments = zip(inside.times.tolist(), inside.mean_stack.tolist(), counts, stacks, strict=True)
    for weight, moment in zip((halves * _WEIGHTS).flat, moments, strict=True):
        moved += weight * _change(tournament, length, *moment)
    ends = by_group(_inspection.at_other_times(course, edges))
    left, entries = np.array([[group.players_left, group.entries] for group in ends]).swapaxes(0, 1)
    arrivals = _arrivals(tournament, edges, np.diff(entries - left))
    first, last = (
        -left[:, k] * np.expm1(-np.array([g.quantile(_SHARES)[k] for g in ends]) / length).mean(1)
        for k in (0, -1)
    )
    brought = -arrivals * np.expm1(-tournament.stack / length)
    return np.asarray((last - first - brought - moved) / (left[:, 0] + arrivals))


def _change(
    tournament: Tournament, length: float, time: float, mean: float, counts: Array, stacks: Array
) -> Array:
    """The change per deal in each group's sum of φ. A row of `stacks` samples each group."""
    groups, blind = field_groups(tournament), tournament.blind_at(time)
    x, decay, shares = stacks / blind, blind / length, counts / counts.sum()
    rest, change = np.exp(-decay * x), np.zeros(len(groups))  # φ′ is decay × rest
    for part in primitives(tournament):
        factor = factor_at(part, time, mean / blind)
        if isinstance(part, Diffusion):
            inside = members(part.who, groups)[:, None]
            variance = factor * inside * np.array([part.variance_at(row) + 0 * row for row in x])
            velocity = inside * np.array([part.velocity_at(row) + 0 * row for row in x])
            velocity -= shares @ velocity.mean(axis=1)
            change += counts * (decay * rest * (velocity - decay * variance / 2)).mean(axis=1)
        elif isinstance(part, Encounter) and part.rate:
            mix = factor * np.outer(counts, shares) * pairings(part, groups, groups)
            for a, b in np.argwhere(mix.any(axis=0)):
                rates, gains = jumps(part, x[a], y := x[b, _OTHERS])
                for group, own, gain in (a, x[a], gains), (b, y, -gains):
                    rise = np.exp(-decay * own) - np.exp(-decay * (own + gain))
                    change[group] += mix[:, a, b] @ (rates * rise).mean(axis=1)
    return change


def _arrivals(tournament: Tournament, edges: Array, lost: Array) -> Array:
    """Each group's entrants, if it has `lost` so many players in each step between the `edges`."""
    groups, lengths = field_groups(tournament), np.diff(edges)
    total = np.zeros(len(groups))
    for part in primitives(tournament):
        if isinstance(part, Entry):
            is_open = np.array([part.is_open(time) for time in edges[:-1] + lengths / 2])
            total += part.rates(groups) * (lengths @ is_open)
            total += part.chance * members(part.who, groups) * (lost @ is_open)
    return total
