"""Groups of players who differ in skill or in style."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.stored import Stored

_MAX_GROUPS = 32
_ROUNDING = 1e-9  # by which the shares may miss 1


@dataclass(frozen=True)
class Group(Stored):
    """A part of the field, which has its own distribution of stacks.

    Parameters
    ----------
    name
        What terms and results call the group.
    share
        Its share of the players at the start, above 0 and at most 1.
    win_chance
        A member's chance of winning a duel against a player of ½. It applies to the tournament's
        own all-ins and to every `Duel`.
    """

    name: str
    share: float
    win_chance: float = 0.5

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and self.name):
            raise InputError(f"a group's name must be some text; got {checks.shown(self.name)}")
        share = checks.number(f"the share of {self.name!r}", self.share, above=0, at_most=1)
        chance = checks.number(
            f"the win_chance of {self.name!r}", self.win_chance, at_least=0, at_most=1
        )
        object.__setattr__(self, "share", share)
        object.__setattr__(self, "win_chance", chance)

    def beats(self, other: "Group") -> float:
        """A member's chance of winning a duel against one of `other`, by the log5 rule."""
        wins = self.win_chance * (1 - other.win_chance)
        loses = other.win_chance * (1 - self.win_chance)
        return wins / (wins + loses) if wins != loses else 0.5


EVERYONE = Group("everyone", 1.0)
"""The one group of a tournament that names none."""


def checked_groups(groups: object) -> tuple[Group, ...]:
    """The groups of a tournament, which have different names and make up the whole field."""
    given = tuple(groups) if isinstance(groups, Iterable) else (groups,)
    checks.integer("the number of groups", len(given), at_least=0, at_most=_MAX_GROUPS)
    for group in given:
        if not isinstance(group, Group):
            raise InputError(
                "groups must be a list such as [Group('sharks', 0.2, win_chance=0.6), "
                f"Group('fish', 0.8)]; got {checks.shown(group)}"
            )
    if len({group.name for group in given}) < len(given):
        raise InputError(f"two groups have the same name; rename one of {_listed(given)}")
    if given and abs((total := math.fsum(group.share for group in given)) - 1) > _ROUNDING:
        raise InputError(f"the shares of {_listed(given)} add up to {total:.10g}; make that 1")
    return given


def group_named(name: object, groups: Sequence[Group], user: str) -> Group:
    """The one of a tournament's `groups` with this name, which `user` asks for."""
    for group in groups:
        if group.name == name:
            return group
    remedy = f"the groups are {_listed(groups)}" if groups else "give the tournament groups="
    raise InputError(f"{user} names {checks.shown(name)}, which is not a group; {remedy}")


def _listed(groups: Sequence[Group]) -> str:
    return ", ".join(f"{group.name!r} ({group.share:.10g})" for group in groups)
