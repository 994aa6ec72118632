"""An encounter bound to a mesh by the quickest path that suits it, and kept for later steps."""

import math
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.model.groups import Group
from pokerphysics.model.primitives import Encounter, is_the_papers, roles, stakes
from pokerphysics.model.shove_or_fold import Hand
from pokerphysics.solvers._finite_volume.convolution import Convolution
from pokerphysics.solvers._finite_volume.hands import AllIns, Hands
from pokerphysics.solvers._finite_volume.jumps import Jumps, JumpTable
from pokerphysics.solvers._finite_volume.mesh import Mesh
from pokerphysics.solvers._finite_volume.quadrature import is_smooth_in_ratio
from pokerphysics.solvers._problem.rules import Rules, per_solve
from pokerphysics.solvers._problem.strength import is_scale_free

_KEPT = 4  # bindings of each kind: those of two meshes, and of the two before them
_KEPT_RUNGS = 10  # tables of a blend: four on each of two meshes, and the next of each

_Bound = TypeVar("_Bound")


def bound_hands(rules: Rules, row: int, mesh: Mesh, unit: float) -> Hands:
    """One of the encounters, which is a `Hand`, ready for any chances."""
    hand, all_ins = rules.encounters[row], remembered(rules, "all-ins", mesh, lambda: AllIns(mesh))
    assert isinstance(hand, Hand)
    return remembered(rules, ("hands", row), (mesh, unit), lambda: Hands(all_ins, hand, unit))


def bound_jumps(
    rules: Rules, row: int, mesh: Mesh, unit: float, rung: float, player: Group | None
) -> Jumps:
    """One of the encounters on a mesh whose unit is so many blinds, bound once for each.

    Given a `rung`, tables are made only where ln(unit) is a multiple of it, and blended between.
    """

    def at(unit: float, most: int = _KEPT) -> Jumps:
        seen = mesh, None if _ignores_blind(rules, row) else unit, player
        return remembered(rules, row, seen, lambda: _bind(rules, row, mesh, unit, player), most)

    if not (rung and _has_table_in_blinds(rules, row, mesh)):
        return at(unit)
    below, part = divmod(math.log(unit) / rung, 1)
    return _Blend([at(math.exp((below + k) * rung), _KEPT_RUNGS) for k in range(-1, 3)], part)


def has_tables_in_blinds(rules: Rules, mesh: Mesh) -> bool:
    """Whether an encounter needs a new table whenever the mesh's unit changes in blinds."""
    return any(_has_table_in_blinds(rules, row, mesh) for row in range(len(rules.encounters)))


def _has_table_in_blinds(rules: Rules, row: int, mesh: Mesh) -> bool:
    is_tabled = needs_table(rules.encounters[row], mesh.wall > 0) and not rules.plays[row]
    return is_tabled and not _ignores_blind(rules, row)


@per_solve
def _ignores_blind(rules: Rules, row: int) -> bool:
    encounter = rules.encounters[row]
    return is_scale_free(encounter) if stakes(encounter) is None else not callable(encounter.rate)


@per_solve
def _is_smooth(rules: Rules, row: int) -> bool:
    return _ignores_blind(rules, row) and is_smooth_in_ratio(rules.encounters[row])


def needs_table(encounter: Encounter, has_wall: bool) -> bool:
    """Whether no fast path can stand in for the encounter's table of jumps."""
    return bool(encounter.rate) and (has_wall or stakes(encounter) is None)


def takes_fft(rules: Rules, encounter: Encounter) -> bool:
    """Whether the FFT can stand in for it in the forward equation, on an even mesh."""
    return is_the_papers(encounter) and len(rules.groups) == 1


def _bind(rules: Rules, row: int, mesh: Mesh, unit: float, player: Group | None) -> Jumps:
    encounter, has_pots = rules.encounters[row], rules.has_pots
    factors = roles(encounter, rules.groups if player is None else [player], rules.groups)
    outcomes, rate = stakes(encounter), encounter.rate
    if outcomes is None or needs_table(encounter, mesh.wall > 0):
        return JumpTable(
            encounter, mesh, unit, factors, not has_pots, has_pots, _is_smooth(rules, row)
        )
    if takes_fft(rules, encounter) and mesh.is_even and player is None and not callable(rate):
        return Convolution(2 * rate)
    from pokerphysics.solvers._finite_volume.stakes import Stakes  # the paper's needs no Numba

    if not callable(rate):
        return Stakes(outcomes, mesh, rate, factors)
    rates = mesh.means(lambda x: np.asarray(rate(x * unit, x * unit)), rules.has_pots)
    return Stakes(outcomes, mesh, rates, factors)


def remembered(
    rules: Rules, kind: object, key: object, make: Callable[[], _Bound], most: int = _KEPT
) -> _Bound:
    """What `make` returns, kept for the last few keys of each kind."""
    kept: dict[object, _Bound] = rules.memory.setdefault(("bound", kind), {})
    kept[key] = found = kept.pop(key) if key in kept else make()
    while len(kept) > most:
        del kept[next(iter(kept))]
    return found


class _Blend:
    """The cubic through the tables at four rungs, at this `part` of the way between the inner two.

    Each table keeps the chips, and so does their blend.
    """

    def __init__(self, tables: list[Jumps], part: float) -> None:
        self._tables, self._weights = tables, Mesh(4).stencil(np.array([1 + part]))[1][0]

    def forward(self, counts: Array, field: Array) -> tuple[Array, Array]:
        changes, knockouts = zip(*(t.forward(counts, field) for t in self._tables), strict=True)
        return np.tensordot(self._weights, changes, 1), self._weights @ knockouts

    def backward(self, values: Array, field: Array) -> Array:
        return np.tensordot(self._weights, [t.backward(values, field) for t in self._tables], 1)

    def short_variance(self, field: Array) -> Array | float:
        return self._tables[1].short_variance(field)
