"""A model's encounters, taken apart into the things that can befall one player."""

import math
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.model.groups import Group
from pokerphysics.model.primitives import Encounter, OfPair, jumps, roles, stakes
from pokerphysics.solvers._scaling.model import LateModel
from pokerphysics.solvers._scaling.panels.basis import Panels
from pokerphysics.solvers._scaling.panels.duels import Move, moves
from pokerphysics.solvers._scaling.panels.encounters import Jump, Outcome

_PROBED = np.geomspace(1e-4, 1e4, 101)  # over the first stack: those at which gains are compared


class Transition(NamedTuple):
    """A part of the model's rule number `rule`, which `on` lays on any panels.

    `mix` has the factor on its rate for each group of players and each group of the field.
    """

    rule: int
    mix: Array
    on: Callable[[Panels], Move | Outcome]


@lru_cache(maxsize=8)
def transitions(model: LateModel, players: tuple[Group, ...]) -> list[Transition]:
    """Those of these players. Rules of a duel's shape have a quicker and more exact form."""
    found = list[Transition]()
    for k, rule in enumerate(model.rules):
        if not isinstance(rule, Encounter):
            continue
        if stakes(rule) is not None:
            for share, mix in moves(rule, players, model.groups).items():
                found.append(Transition(k, mix, partial(Move, encounter=rule, share=share)))
            continue
        y = model.first_depth * _PROBED
        for mix, jump in _distinct(rule, players, model, y):
            found.append(Transition(k, mix, partial(Outcome, jump=jump, lines=model.lines[k])))
    return [each for each in found if each.mix.any()]


def _distinct(
    rule: Encounter, players: tuple[Group, ...], model: LateModel, y: Array
) -> Iterator[tuple[Array, Jump]]:
    """Each outcome in each role. Those with the same gains at the stacks `y` are added up."""
    mixes = roles(rule, players, model.groups)
    gains = jumps(rule, y[:, None], y)[1]
    alike: dict[bytes, tuple[Array, list[tuple[int, int]]]] = {}
    for sign, mix, gain in zip((1, -1), mixes, (gains, -gains.mT), strict=True):
        for k in range(len(rule.outcomes)):
            key = mix[k].tobytes() + (gain[k] + 0).tobytes()  # + 0 makes −0 into 0
            alike.setdefault(key, (mix[k], []))[1].append((k, sign))
    return ((mix, partial(_jump, rule, parts)) for mix, parts in alike.values())


def _jump(rule: Encounter, parts: list[tuple[int, int]], x: Array, y: Array) -> tuple[Array, Array]:
    """The total rate of these outcomes, each with 1 for the starter or else −1, and their gain.

    `jumps` would read all the outcomes, so it is called only to name what is wrong with one.
    """
    x, y = np.broadcast_arrays(x, y)

    def at(value: float | OfPair, sign: int) -> Array | float:
        return value(*(x.copy(), y.copy())[::sign]) if callable(value) else value

    with np.errstate(all="ignore"):
        rate = sum(at(rule.rate, sign) * at(rule.outcomes[k][0], sign) for k, sign in parts)
        k, sign = parts[0]
        gain = sign * at(rule.outcomes[k][1], sign)
    if not np.isfinite(rate + gain).all():
        jumps(rule, np.array([x, y]), np.array([y, x]))
    return rate + 0 * x, np.where(gain < -x * (1 - 4 * math.ulp(1.0)), -x, np.minimum(gain, y))
