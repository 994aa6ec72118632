"""What the cross-checks of one tournament share: the deals to look at, and the solution there."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

import pokerphysics as pp
from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics._support.types import Array
from pokerphysics.model.blinds import ExponentialBlinds, LevelBlinds
from pokerphysics.model.primitives import Entry
from pokerphysics.model.term import Term, reduced
from pokerphysics.model.tournament import Tournament, primitives
from pokerphysics.solvers import Evolution, GroupEvolution, _inspection

_PEAK = 2000  # players at once: the mean field is then off by about one in the 500 that are left
_FEWEST_STARTERS = 20
_LAST_SHARE = 0.25  # of the largest field so far, at which the checks end,
_MOST_TURNOVERS = 12.0  # unless the stacks have changed by their own size this many times first
_TIMES = 3
_LAST_PLAYERS = 2  # at which a second stage ends
_CHANGE = 0.05  # the share by which a function of time must change to be named
_ROUGH = 1e-3  # the tolerance of the solve that chooses them


@dataclass(frozen=True)
class Trial:
    """A tournament under test, with the settings of the report."""

    tournament: Tournament
    seed: int
    full: bool

    @property
    def course(self) -> Evolution:
        """The solution at a few deals, for a field of a size that suits the mean field."""
        if isinstance(self._course, Exception):
            raise self._course
        return self._course

    @cached_property
    def stages(self) -> list[Evolution]:
        """The `course` and, if the rules may change after it, the rest of the tournament."""
        tournament, end = self.tournament, float(self.course.times[-1])
        if not (_functions(tournament) or _entries_after(tournament, end)):
            return [self.course]
        with suppress(ConvergenceError):  # as when the blinds stop rising, and it never ends
            first = pp.solve_fokker_planck(tournament, end)
            if (last := float(first.time_at(_LAST_PLAYERS))) > end:
                times = np.linspace(end, last, _TIMES + 1)[1:]
                return [self.course, pp.solve_fokker_planck(tournament, times, stacks=first)]
        return [self.course]

    def reach(self, course: Evolution) -> str:
        """For a claim's note: the last deal of a course, and what starts or changes after it."""
        tournament, end = self.tournament, float(course.times[-1])
        depth, note = course.mean_stack[-1] / tournament.blind_at(end), ""
        for name, since in _entries_after(tournament, end):
            note += f" “{name}” was not reached, since it starts at deal {since:,g}."
        deals = np.arange(math.ceil(end), self.stages[-1].times[-1]).tolist()
        for name, function in _functions(tournament).items():
            first = function(end, depth)
            if changed := next((t for t in deals if _differ(function(t, depth), first)), None):
                note += f" The change in {name} at deal {changed:,g} was not reached."
        return f"Nothing after deal {end:,.5g} is checked.{note}"

    @cached_property
    def _course(self) -> Evolution | Exception:
        """A failure is kept too, since it may take long and every check would meet it again."""
        try:
            times, growth = _scout(self.tournament)
            starters = max(round(_PEAK / growth), _FEWEST_STARTERS)
            return pp.solve_fokker_planck(_resized(self.tournament, starters), times)
        except (InputError, ConvergenceError) as error:
            return error


def _functions(tournament: Tournament) -> dict[str, Callable[[float, float], float]]:
    """Those of the deal and the depth that the user gave. For the blinds it is their growth."""
    found: dict[str, Callable[[float, float], float]] = {}
    if not isinstance(tournament.blinds, ExponentialBlinds | LevelBlinds):
        blind = tournament.blind_at
        found["the blinds' growth"] = lambda time, _: math.log(
            blind(time) / blind(max(time - 1, 0))
        )
    if callable(tournament.sigma):
        found["sigma"] = tournament.sigma_at
    if callable(tournament.all_in_rate):
        found["all_in_rate"] = tournament.all_in_rate_at
    return found


def _differ(first: float, second: float) -> bool:
    return not math.isclose(first, second, rel_tol=_CHANGE)


def _entries_after(tournament: Tournament, time: float) -> list[tuple[str | None, float]]:
    entries = (part for part in primitives(tournament) if isinstance(part, Entry))
    return [(entry.name, entry.since) for entry in entries if entry.since >= time]


def by_group(course: Evolution) -> Sequence[Evolution | GroupEvolution]:
    """The course of each group, or that of the whole field if it has none."""
    return [*course.groups.values()] or [course]


def without_entries(tournament: Tournament) -> Tournament:
    """The tournament with only the rules that move stacks."""
    return _with_entries(tournament, lambda entry: [])


def _resized(tournament: Tournament, starters: int) -> Tournament:
    """The same model with another field. The equation's shares do not depend on its size."""
    factor = starters / tournament.players
    resized = _with_entries(tournament, lambda entry: [replace(entry, rate=factor * entry.rate)])
    return replace(resized, players=starters)


@dataclass(frozen=True)
class _Sum(Term):
    terms: Sequence[Term]

    def parts(self) -> Sequence[Term]:
        return self.terms


def _with_entries(tournament: Tournament, change: Callable[[Entry], list[Term]]) -> Tournament:
    """The tournament with each entry changed, also where it is one part of a term."""
    terms = []
    for term in tournament.terms:
        parts = (change(part) if isinstance(part, Entry) else [part] for part in reduced(term))
        terms.append(_Sum([new for each in parts for new in each], name=term.name))
    return replace(tournament, terms=terms)


def _scout(tournament: Tournament) -> tuple[Array, float]:
    """By a rough solve: deals between which as much happens, and the peak field per starter."""
    times, turnovers, peak = [0.0], [0.0], float(_PEAK)
    for stride in _inspection.strides(_resized(tournament, _PEAK), _ROUGH):
        is_over = stride.players < _LAST_SHARE * peak
        end = stride.time_at(_LAST_SHARE * peak) if is_over else stride.end
        turnovers.append(turnovers[-1] + stride.pace * (end - times[-1]))
        times.append(end)
        peak = max(peak, stride.players)
        if is_over or turnovers[-1] > _MOST_TURNOVERS:
            break
    marks = min(turnovers[-1], _MOST_TURNOVERS) * np.arange(1, _TIMES + 1) / _TIMES
    return np.interp(marks, turnovers, times), peak / _PEAK
