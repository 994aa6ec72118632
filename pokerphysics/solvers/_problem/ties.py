"""Equal stacks where no small pots are played. They stay equal, and a tie knocks one player out."""

import math
from typing import NamedTuple

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.model.primitives import jumps
from pokerphysics.solvers._problem.problem import Problem
from pokerphysics.solvers._problem.rules import Rules, per_solve
from pokerphysics.solvers._problem.strength import is_scale_free, local_coefficients

_FINEST = 4096  # per mean stack: the smallest common unit that a mesh can keep
_HALVINGS = 3  # gains of down to an eighth of a stack keep most ties on a mesh that is fine enough
_ROUNDING = 1e-9
_WHOLE = np.arange(1.0, 13)
_TINY = 1e-4  # of the mean stack: what a mesh leaves to the loser of a tie that it has blurred


class Lattice(NamedTuple):
    """The stacks start as multiples of `unit` chips. If it `is_kept` they stay so for ever."""

    unit: float
    is_kept: bool


def is_first_order(problem: Problem) -> bool:
    """Whether the shortest stacks last as long as any, so that a mesh errs by its first gap."""
    return not problem.rules.has_pots and _has_scale_free_gains(problem.rules)


@per_solve
def _has_scale_free_gains(rules: Rules) -> bool:
    return all(is_scale_free(encounter, gains_only=True) for encounter in rules.encounters)


def lattice(problem: Problem) -> Lattice | None:
    """The multiples on which the stacks lie, or None if the rules spread them in between."""
    rules = problem.rules
    if rules.extra_term or not is_first_order(problem) or any(d.velocity for d in rules.diffusions):
        return None
    if "lattice" not in rules.memory:
        gains = np.concatenate([jumps(e, _WHOLE[:, None], _WHOLE)[1] for e in rules.encounters])
        unit = _common_unit(problem) if are_whole(gains * 2**_HALVINGS) else None
        rules.memory["lattice"] = unit and Lattice(unit, are_whole(gains))
    found: Lattice | None = rules.memory["lattice"]
    return found


def blurred_ties(problem: Problem) -> float:
    """Roughly the share of the field that a mesh keeps wrongly, if it cannot keep stacks equal.

    Those are losers of ties, who are left a tiny stack and still hold it at the first output.
    """
    rules, start = problem.rules, problem.start
    now = rules.at(start.time, mean := problem.chips / problem.players)
    is_still = ~local_coefficients(rules, start.stacks / now.blind)[0].any(axis=0)
    shares = (start.counts * is_still).sum(axis=0) / problem.players
    if not shares.any() or lattice(problem):
        return 0.0
    depth = np.array(mean / now.blind)
    moves = all_ins = deaths = 0.0
    for factor, encounter in zip(now.rates, rules.encounters, strict=True):
        rates, gains = jumps(encounter, depth[None], depth[None])
        moves += factor * rates[gains != 0].sum()
        all_ins += factor * rates[np.abs(gains) == depth].sum()
        for x, y, sign in ((_TINY, 1, -1), (1, _TINY, 1)):
            rates, gains = jumps(encounter, x * depth[None], y * depth[None])
            deaths += factor * rates[gains == sign * _TINY * depth].sum()
    if not all_ins:
        return 0.0
    # A tiny stack dies no faster than others go all-in, unless a rule singles it out.
    excess = max(deaths - all_ins, 0.0) * min(problem.first_output - start.time, 1e100)
    return float(shares @ shares * all_ins / moves / 4 * math.exp(-excess))


def _common_unit(problem: Problem) -> float | None:
    """The largest amount of which all the starting stacks are multiples, by Euclid's method."""
    stacks, least = problem.start.stacks.tolist(), problem.chips / problem.players / _FINEST
    if problem.entry_closes > problem.start.time:
        stacks.append(problem.rules.tournament.stack)
    unit = stacks[0]
    for rest in stacks:
        while rest > 1e-6 * least:
            unit, rest = rest, abs(math.remainder(unit, rest))
        if unit < least:
            return None
    return float(stacks[0] / round(stacks[0] / unit))


def are_whole(values: Array) -> bool:
    """Whether all are whole numbers, but for rounding."""
    return bool(np.abs(values - np.rint(values)).max(initial=0) < _ROUNDING)
