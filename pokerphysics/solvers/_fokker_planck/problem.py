"""The checked statement of one Fokker–Planck problem, and its equation at any moment."""

import math
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.model.blinds import LevelBlinds
from pokerphysics.model.primitives import Primitive
from pokerphysics.model.term import Term
from pokerphysics.model.terms import Duel, LateEntry, SmallPots
from pokerphysics.model.tournament import Tournament

SMALLEST, LARGEST = 1e-50, 1e50
"""The range of amounts of chips whose powers stay within floating point."""

_MAX_STACKS = 100_000


@dataclass(frozen=True)
class ExtraTerm(Primitive):
    """The user's own FiPy term: ``function(density, time)``."""

    function: Callable[[Any, float], Any]


class Moment(NamedTuple):
    """The equation at one deal: the terms that move stacks, and those that bring players in."""

    time: float
    blind: float
    moves: tuple[Term, ...]
    entries: tuple[Term, ...]

    def arrivals(self, eliminations: float) -> list[float]:
        """The players per deal that each of `entries` brings, when so many go out per deal."""
        return [term.arrivals(self.time, eliminations) for term in self.entries]


@dataclass(frozen=True, eq=False)
class Problem:
    """`counts[i]` players hold `stacks[i]` chips at deal `start`; the stacks increase.

    `first_output` is the first deal at which the solution must be accurate. Each unit of
    `refinement` halves the cells and shortens the steps that `tolerance` alone would give.
    """

    tournament: Tournament
    start: float
    stacks: Array
    counts: Array
    tolerance: float
    first_output: float = math.inf
    refinement: int = 0
    most_cells: int = 2**18  # a solve then takes about a minute and 500 MB

    @cached_property
    def players(self) -> float:
        """The number of players at the start."""
        return float(self.counts.sum())

    @cached_property
    def chips(self) -> float:
        """The chips in play at the start."""
        return float(self.counts @ self.stacks)

    @cached_property
    def ties(self) -> float:
        """The chance that two players drawn at the start have equal stacks."""
        return float(self.counts @ self.counts) / self.players**2

    @cached_property
    def opening(self) -> Moment:
        """The equation at the start. Its terms keep their order and their kinds ever after."""
        blind = self.tournament.blind_at(self.start)
        terms = self.tournament.terms_at(self.start, self.chips / self.players / blind)
        moves = tuple(term for term in terms if term.keeps_chips)
        return Moment(self.start, blind, moves, tuple(t for t in terms if not t.keeps_chips))

    @cached_property
    def breaks(self) -> list[float]:
        """The deals after the start at which a coefficient is known to jump, then infinity."""
        times = [math.inf, *(time for term in self.tournament.terms for time in term.breaks)]
        if isinstance(blinds := self.tournament.blinds, LevelBlinds):
            times += blinds.starts
        return sorted(time for time in times if time > self.start)

    @cached_property
    def entry_closes(self) -> float:
        """The deal from which the field can only shrink."""
        return max([self.start, *(time for term in self.opening.entries for time in term.breaks)])

    @cached_property
    def unusual_terms(self) -> list[Term]:
        """The terms that move stacks otherwise than the paper's small pots and all-ins do."""
        return [term for term in self.opening.moves if not (is_even_walk(term) or is_all_in(term))]

    @cached_property
    def is_small_pots(self) -> Array:
        """1 or 0 for each term, in the order of `opening`."""
        terms = self.opening.moves + self.opening.entries
        return np.array([isinstance(term, SmallPots) for term in terms], dtype=float)

    @cached_property
    def follows_depth(self) -> bool:
        """Whether the tournament's own two terms are functions of the time and the mean stack."""
        return callable(self.tournament.sigma) or callable(self.tournament.all_in_rate)

    @cached_property
    def has_extra_term(self) -> bool:
        """Whether a term is the user's own FiPy code, of which nothing is known beforehand."""
        return any(isinstance(term, ExtraTerm) for term in self.opening.moves)

    def next_break(self, time: float) -> float:
        """The first of `breaks` after `time`."""
        return self.breaks[bisect_right(self.breaks, time)]

    def negligible(self, players: float) -> float:
        """A share of this many players too small to matter, even to the expected leader."""
        return max(min(self.tolerance / 10, 0.05 / players), 1e-9)

    def return_chances(self, time: float) -> list[float]:
        """For each term that brings players in, those that it brings for each one who goes out."""
        return [term.arrivals(time, 1) - term.arrivals(time, 0) for term in self.opening.entries]

    def chips_after(self, entries: float) -> float:
        """The chips that must be in play after so many entries."""
        return self.chips + entries * self.tournament.stack

    def at(self, time: float, mean_stack: float) -> Moment:
        """The equation at a deal at which the mean stack is this."""
        tournament, (_, _, moves, entries) = self.tournament, self.opening
        blind = tournament.blind_at(time)
        if self.follows_depth:
            moves = tournament.terms_at(time, mean_stack / blind)[:2] + moves[2:]
        return Moment(time, blind, moves, entries)


def is_even_walk(term: Term) -> bool:
    """Whether the term is small pots with one σ for all stacks."""
    return isinstance(term, SmallPots) and not callable(term.sigma)


def is_all_in(term: Term) -> bool:
    """Whether the term is the paper's duel: for the whole shorter stack, at one rate for all."""
    return isinstance(term, Duel) and term.stake == 1 and not callable(term.rate)


def checked_problem(
    tournament: object,
    stacks: ArrayLike | None,
    start: float,
    tolerance: float,
    late_entry: object = None,
    extra_term: Callable[[Any, float], Any] | None = None,
) -> Problem:
    """The problem that a user's arguments state. The last two become terms of the tournament."""
    if not isinstance(tournament, Tournament):
        raise InputError(f"tournament must be a Tournament; got {checks.shown(tournament)}")
    if not isinstance(late_entry, LateEntry | None):
        raise InputError(f"late_entry must be a LateEntry; got {checks.shown(late_entry)}")
    added: list[Term] = [] if late_entry is None else [late_entry]
    if extra_term is not None:
        checks.function("extra_term", extra_term, "density", "time")
        added.append(ExtraTerm(extra_term, name="extra_term"))
    if added:
        tournament = replace(tournament, terms=[*tournament.terms, *added])
    start = checks.number("start", start, at_least=0)
    if stacks is None:
        sizes, counts = np.array([tournament.stack]), np.array([float(tournament.players)])
    else:
        given = checks.vector("stacks", stacks, above=0)
        checks.integer("the number of stacks", given.size, at_least=2, at_most=_MAX_STACKS)
        sizes, repeats = np.unique(given, return_counts=True)
        counts = repeats.astype(float)
    for size in (sizes[0], sizes[-1]):
        checks.number("each stack", size, at_least=SMALLEST, at_most=LARGEST)
    return Problem(tournament, start, sizes, counts, tolerance)
