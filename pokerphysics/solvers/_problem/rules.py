"""A tournament's primitives, sorted by kind, and the equation that they make at any moment."""

import math
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeAlias, TypeVar

import numpy as np

from pokerphysics._support.types import Array
from pokerphysics.model.blinds import ExponentialBlinds, LevelBlinds
from pokerphysics.model.groups import Group
from pokerphysics.model.primitives import (
    Diffusion,
    Encounter,
    Entry,
    factor_at,
    is_scheduled,
    is_the_papers,
    members,
)
from pokerphysics.model.tournament import Tournament, field_groups, primitives

ExtraTerm: TypeAlias = Callable[[Any, float], Any]

EXTRA_TERM = "extra_term"

_Keys = ParamSpec("_Keys")
_Found = TypeVar("_Found")


class Moment(NamedTuple):
    """A deal, its blind, and the factor on the variance of each diffusion and on each encounter."""

    time: float
    blind: float
    variances: tuple[float, ...]
    rates: tuple[float, ...]


class Rules:
    """The rules of one solve.

    The players whom each rule has brought in or knocked out are its flow. Flows have a column for
    each group, and a row for each of `names`: the diffusions, the encounters, any `extra_term`, and
    the entries.

    Attributes
    ----------
    walks, meetings, arrivals
        The rows of the diffusions, of the encounters and of the entries.
    plays
        The `Play` of each encounter, or None. It is taken out of `encounters`, whose own chances
        then guide the choice of grids and steps.
    rough_extent
        The longest stack at which a step or a narrow peak has been found in `extra_term`, or 0.
    memory
        What was worked out from the user's functions, so that later steps need not ask them again.
    """

    def __init__(self, tournament: Tournament, extra_term: ExtraTerm | None = None) -> None:
        self.tournament, self.extra_term = tournament, extra_term
        self.groups, parts = field_groups(tournament), primitives(tournament)
        self.diffusions = [part for part in parts if isinstance(part, Diffusion)]
        encounters = [part for part in parts if isinstance(part, Encounter)]
        self.plays = [part._play for part in encounters]
        self.encounters = [part._with(_play=None) if part._play else part for part in encounters]
        self.entries = [part for part in parts if isinstance(part, Entry)]
        self.names = [part.name for part in (*self.diffusions, *self.encounters)]
        self.walks = slice(len(self.diffusions))
        self.meetings = slice(len(self.diffusions), len(self.names))
        self.names += [EXTRA_TERM] if extra_term else []
        self.arrivals = slice(len(self.names), None)
        self.names += [entry.name for entry in self.entries]
        self.follows_depth = any(map(is_scheduled, parts))
        self.has_pots = any(part.variance for part in self.diffusions)
        self.unusual = [part.name for part in parts if not is_the_papers(part)]
        self.unusual += [EXTRA_TERM] if extra_term else []
        self.rough_extent = 0.0
        self.memory: dict[object, Any] = {}
        self._steady = (1.0,) * len(self.diffusions), (1.0,) * len(self.encounters)

    @cached_property
    def is_diagonal(self) -> bool:
        """Whether the paper's fast paths apply: its terms alone, with one σ above 0 for everybody.

        Sines and Laguerre functions then make the diffusion diagonal, and the grids need no check.
        """
        is_shared = all(part.who is None for part in self.diffusions)
        return self.has_pots and is_shared and not self.unusual

    @cached_property
    def has_functions_of_time(self) -> bool:
        """Whether a coefficient can change at deals other than `breaks`."""
        is_known = isinstance(self.tournament.blinds, ExponentialBlinds | LevelBlinds)
        return self.follows_depth or bool(self.extra_term) or not is_known

    @cached_property
    def growth(self) -> float:
        """The rate at which the blind grows if that is steady, and otherwise 0."""
        blinds = self.tournament.blinds
        return 1 / blinds.growth_time if isinstance(blinds, ExponentialBlinds) else 0.0

    @cached_property
    def breaks(self) -> list[float]:
        """The deals at which a coefficient is known to jump, then infinity."""
        times = {math.inf, *(time for term in self.tournament.terms for time in term.breaks)}
        if isinstance(blinds := self.tournament.blinds, LevelBlinds):
            times.update(blinds.starts)
        return sorted(times)

    @cached_property
    def sinks(self) -> Array:
        """A column that is barely above 0 for each rule that may knock players out, and else 0."""
        acts = [part.variance for part in self.diffusions] + [e.rate for e in self.encounters]
        return np.array([[1e-100 * bool(each)] for each in acts])

    @cached_property
    def entry_closes(self) -> float:
        """The deal from which the field can only shrink."""
        return max((entry.until for entry in self.entries), default=0.0)

    def index_of(self, group: Group) -> int:
        """The place among `groups` of the one with this name, whatever its skill."""
        return [each.name for each in self.groups].index(group.name)

    def next_break(self, time: float) -> float:
        """The first of `breaks` after `time`."""
        return self.breaks[bisect_right(self.breaks, time)]

    def at(self, time: float, mean_stack: float) -> Moment:
        """The equation at a deal at which the mean stack is this many chips."""
        blind = self.tournament.blind_at(time)
        if not self.follows_depth:
            return Moment(time, blind, *self._steady)
        depth = mean_stack / blind
        variances = tuple([factor_at(part, time, depth) for part in self.diffusions])
        return Moment(
            time, blind, variances, tuple([factor_at(e, time, depth) for e in self.encounters])
        )

    def entering(self, time: float) -> Array:
        """For each entry and group: the new players per deal, and the chance of a return."""
        return np.asarray(self._entering * [[entry.is_open(time)] for entry in self.entries])

    def is_open(self, time: float) -> bool:
        """Whether any players come in at this deal."""
        return any(entry.is_open(time) for entry in self.entries)

    @cached_property
    def _entering(self) -> Array:
        rates = [entry.rates(self.groups) for entry in self.entries]
        return np.array([rates, [e.chance * members(e.who, self.groups) for e in self.entries]])


def per_solve(
    function: Callable[Concatenate[Rules, _Keys], _Found],
) -> Callable[Concatenate[Rules, _Keys], _Found]:
    """Keep a function's results for as long as the rules, which are its first argument."""

    @wraps(function)
    def kept(rules: Rules, /, *keys: _Keys.args, **options: _Keys.kwargs) -> _Found:
        if (key := (function, *keys, *options.items())) not in rules.memory:
            rules.memory[key] = function(rules, *keys, **options)
        found: _Found = rules.memory[key]
        return found

    return kept
