"""The field from which a tool starts: equal stacks, given ones, or the end of an earlier stage."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol, TypeAlias, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.model.groups import group_named
from pokerphysics.model.tournament import Tournament, field_groups

SMALLEST, LARGEST = 1e-50, 1e50
"""The range of amounts of chips whose powers stay within floating point."""

_MAX_STACKS = 100_000


@dataclass(frozen=True, eq=False)
class Start:
    """At the deal `time`, `counts[g, i]` players of group g hold `stacks[i]` chips.

    The stacks increase, and the counts need not be whole. If `spread` is above 0 they sample a
    smooth density, whose narrowest peak has about that width in chips.
    """

    time: float
    stacks: Array
    counts: Array
    spread: float = 0.0


@runtime_checkable
class Stage(Protocol):
    """An earlier result that a tool can start from, which is an `Evolution`."""

    @property
    def tournament(self) -> Tournament:
        """What was solved."""

    def _field_at(self, time: float | None) -> Start:
        """The field at this deal, or at the last of the result's times."""


Stacks: TypeAlias = ArrayLike | Mapping[str, ArrayLike] | Stage | None


def checked_start(tournament: object, stacks: Stacks, start: float | None) -> Start:
    """The field that a user's `stacks` and `start` state.

    One list of stacks is shared among the groups. A mapping gives each group its own.
    """
    if not isinstance(tournament, Tournament):
        raise InputError(f"tournament must be a Tournament; got {checks.shown(tournament)}")
    time = None if start is None else checks.number("start", start, at_least=0)
    shares = np.array([[group.share] for group in field_groups(tournament)])
    if isinstance(stacks, Stage):
        return _regrouped(stacks._field_at(time), stacks.tournament, tournament, shares)
    if stacks is None:
        sizes, counts = np.array([tournament.stack]), shares * tournament.players
    else:
        by_group = isinstance(stacks, Mapping)
        lists = _lists(stacks, tournament) if isinstance(stacks, Mapping) else [_list(stacks)]
        given = np.concatenate(lists)
        checks.integer("the number of stacks", given.size, at_least=2, at_most=_MAX_STACKS)
        sizes = np.unique(given)
        counts = np.array([np.bincount(sizes.searchsorted(x), None, sizes.size) for x in lists])
        counts = counts * (1.0 if by_group else shares)
    for size in (sizes[0], sizes[-1]):
        checks.number("each stack", size, at_least=SMALLEST, at_most=LARGEST)
    return Start(time or 0.0, sizes, counts)


def _list(stacks: object, name: str = "stacks") -> Array:
    return checks.vector(name, stacks, above=0)


def _lists(stacks: Mapping[str, ArrayLike], tournament: Tournament) -> list[Array]:
    for name in stacks:
        group_named(name, tournament.groups, "stacks")
    names = [group.name for group in field_groups(tournament)]
    if missing := [name for name in names if name not in stacks]:
        raise InputError(f"stacks has none for {missing[0]!r}; give a list for each of {names}")
    return [_list(stacks[name], f"the stacks of {name!r}") for name in names]


def _regrouped(found: Start, old: Tournament, new: Tournament, shares: Array) -> Start:
    """An earlier stage's field in this tournament's groups."""
    before, after = ([group.name for group in each.groups] for each in (old, new))
    if not (before and after):
        counts = shares * found.counts.sum(axis=0)
    elif sorted(before) == sorted(after):
        counts = found.counts[[before.index(name) for name in after]]
    else:
        raise InputError(
            f"the earlier stage has the groups {before}, and this one {after}; give both the same"
        )
    return Start(found.time, found.stacks, counts, found.spread)
