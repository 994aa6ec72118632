"""Other rules between two players, and groups, against values that a separate program found.

That program is a prototype which keeps the stacks on a lattice. It is not part of this package.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

import pokerphysics as pp
from pokerphysics._support.types import Array
from pokerphysics.validation._claim import Topic
from pokerphysics.validation._claims._reasons import FIPY
from pokerphysics.validation._lab import Lab, tournament

topic = Topic("Encounters and groups")

_SOURCE = "Stored from a separate lattice prototype"
_BOTH = (1.5e-4, "The solver's tolerance of 1e-4, and the prototype's error of about 5e-5.")
_FIELD, _DEALS = tournament(1000, 20, 100, sigma=1.5, all_in_rate=0.02), (50, 100, 200)
_CASE = "at deals 50, 100 and 200, for 1,000 stacks of 20 blinds, t₀ = 100 and σ = 1.5"


def _players_left(encounter: pp.Encounter) -> Array:
    model = replace(_FIELD, all_in_rate=0, terms=[encounter])
    return pp.solve_fokker_planck(model, _DEALS).players_left


def _by_group(first: pp.Group, *terms: pp.terms.Term) -> Array:
    """The players left of the first group and of the others, then the first one's chips."""
    model = replace(_FIELD, groups=[first, pp.Group("others", 1 - first.share)], terms=terms)
    ours, others = pp.solve_fokker_planck(model, _DEALS).groups.values()
    return np.array([ours.players_left, others.players_left, ours.chip_share])


@topic.claim(
    "The solver follows a bully: the longer stack starts more all-ins, and wins more of them.",
    _SOURCE,
    quantity=f"the players left over the stored ones, {_CASE}",
    published=1,
    within=_BOTH,
)
def _bully(_: Lab) -> ArrayLike:
    def wins(x: Array, y: Array) -> Array:
        return 1 / 2 + 0.1 * (x - y) / (x + y)

    bully = pp.Encounter(
        lambda x, y: 0.02 * x / (x + y),
        [(wins, np.minimum), (lambda x, y: wins(y, x), lambda x, y: -np.minimum(x, y))],
    )
    return _players_left(bully) / (629.771, 350.492, 115.6606)


@topic.claim(
    "It follows pots of three sizes: the starter wins the shorter stack, or loses ½ or ¼ of it.",
    _SOURCE,
    quantity=f"the players left over the stored ones, {_CASE}",
    published=1,
    within=_BOTH,
)
def _three_sizes(_: Lab) -> ArrayLike:
    half, quarter = lambda x, y: -np.minimum(x, y) / 2, lambda x, y: -np.minimum(x, y) / 4
    pots = pp.Encounter(0.03, [(0.2, np.minimum), (0.3, half), (0.5, quarter)])
    return _players_left(pots) / (667.989, 380.883, 130.1587)


@topic.claim(
    "It follows all-ins alone, where stacks stay multiples of the first and equal ones tie.",
    _SOURCE,
    quantity="the players left over the stored ones, at deals 50, 200 and 600, at a rate of 0.02",
    published=1,
    within=FIPY,
)
def _all_ins_only(_: Lab) -> ArrayLike:
    solved = pp.solve_fokker_planck(replace(_FIELD, sigma=0), (50, 200, 600))
    return solved.players_left / (657.8115, 254.28514, 30.242159)


@topic.claim(
    "It follows a fifth of the field who win 60% of their all-ins against the others.",
    _SOURCE,
    quantity=f"their players, the others' and their chips, over the stored ones, {_CASE}",
    published=1,
    within=_BOTH,
)
def _group_with_skill(_: Lab) -> ArrayLike:
    stored = (135.839, 82.848, 32.8815), (500.276, 274.691, 86.6404), (0.22448, 0.2476, 0.29733)
    return np.ravel(_by_group(pp.Group("sharks", 0.2, win_chance=0.6)) / stored)


@topic.claim(
    "It follows 30% of the field who drift up by 0.05 blinds a deal against the others.",
    _SOURCE,
    quantity=f"their players, the others' and their chips, over the stored ones, {_CASE}",
    published=1,
    within=_BOTH,
)
def _group_with_drift(_: Lab) -> ArrayLike:
    stored = (198.692, 120.39, 46.3095), (437.06, 236.676, 73.0276), (0.32775, 0.35537, 0.40845)
    return np.ravel(_by_group(pp.Group("grinders", 0.3), pp.Drift(0.05, who="grinders")) / stored)
