"""What a stack is worth in a large field: its chance of lasting, of placing, and its prize."""

import math
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import CubicSpline, KroghInterpolator
from scipy.optimize import brentq

from pokerphysics._support import checks
from pokerphysics._support.errors import InputError
from pokerphysics._support.types import Array
from pokerphysics.model.tournament import Tournament
from pokerphysics.solvers._fokker_planck import accuracy
from pokerphysics.solvers._fokker_planck.backward import Field, Player
from pokerphysics.solvers._fokker_planck.problem import Problem, checked_problem
from pokerphysics.solvers._fokker_planck.solve import first_output
from pokerphysics.solvers._fokker_planck.trajectory import Trajectory

_MAX_QUESTIONS = 1000
_MAX_PRIZES = 1_000_000
_MOST_CELLS = 2**16  # of the field; a quarter of them hold players enough to be summed in pairs
_ROUNDING = 1e-12
_GAIN = 3  # halving the cells changes an outlook by at least this many times what it leaves
_SPACING = 0.3  # between the places that are solved for, as a share of the place
_DEGREE = 5  # of the polynomials between them; together they give an error of 2e-5 or less


@dataclass(frozen=True, eq=False, repr=False)
class Prospects:
    """One player's future from the start, for any stack, as returned by `solve_backward`.

    In every method `stack` is in chips: a number or an array, or None for the tournament's starting
    stack. Each time, place or table of payouts takes one solve, which then serves every stack.

    Attributes
    ----------
    tournament, win_chance, start
        As they were given.
    """

    tournament: Tournament
    win_chance: float
    start: float
    _course: Trajectory
    _rebuys: bool
    _is_strict: bool
    _outlooks: dict[object, CubicSpline] = field(default_factory=dict)
    _fields: dict[int, Field] = field(default_factory=dict)

    def __repr__(self) -> str:
        players = self._course.problem.players
        return f"<Prospects among {players:,.0f} players at deal {self.start:g}>"

    @property
    def tol(self) -> float:
        """The tolerance to which the field was solved."""
        return self._course.problem.tolerance

    @property
    def finish(self) -> float:
        """The deal at which one player is left."""
        return self._course.last.time

    def survival(self, time: ArrayLike, stack: ArrayLike | None = None) -> Array:
        """The chance of still being in at the deal `time`, or at the finish if that comes first.

        `time` and `stack` broadcast against each other. There may be 1,000 different times.
        """
        times = checks.array("time", time)
        if (times < self.start).any():
            raise InputError(f"time must be at least {self.start:g}; got {checks.shown(time)}")
        return self._chances("time", times, stack, lambda deal: min(deal, self.finish))

    def chance_of_top(self, places: ArrayLike, stack: ArrayLike | None = None) -> Array:
        """The chance of being in when `places` players are left, counting those yet to enter.

        `places` and `stack` broadcast against each other. There may be 1,000 different places.
        """
        sizes = checks.array("places", places)
        if (sizes < 1).any():
            raise InputError(
                "places must be at least 1: a number of players, not a share of them; "
                f"got {checks.shown(places)}"
            )
        return self._chances("places", sizes, stack, self._deal_of)

    def value(self, stack: ArrayLike | None = None, payouts: ArrayLike | None = None) -> Array:
        """The expected prize, before the cost of any rebuy. `payouts` start with the winner's."""
        stacks, prizes = self._stacks(stack), self._prizes(payouts)
        rewards: dict[float, float] = defaultdict(float)
        for place, reward in _thinned(-np.diff(prizes, append=0.0), self._most_players).items():
            rewards[self._deal_of(place)] += reward
        return np.clip(self._expected(rewards, stacks), 0, prizes.max())[()]

    def lifetime(self, stack: ArrayLike | None = None) -> Array:
        """The number of deals for which the stack can expect to last, up to the finish."""
        deals = self._expected({self.finish: 0.0}, self._stacks(stack), wage=1.0)
        return np.clip(deals, 0, self.finish - self.start)[()]

    def _chances(
        self, name: str, values: Array, stack: ArrayLike | None, deal: Callable[[float], float]
    ) -> Array:
        stacks = self._stacks(stack)
        try:
            values, stacks = np.broadcast_arrays(values, stacks)
        except ValueError:
            raise InputError(
                f"{name} has the shape {values.shape} and stack {stacks.shape}; for a table, give "
                "one of them as a column"
            ) from None
        distinct, chances = np.unique(values), np.empty(values.shape)
        count = f"the number of different values of {name}"
        checks.integer(count, distinct.size, at_least=0, at_most=_MAX_QUESTIONS)
        for value in distinct:
            chosen = values == value
            chances[chosen] = self._expected({deal(float(value)): 1.0}, stacks[chosen])
        return np.clip(chances, 0, 1)[()]

    def _expected(self, rewards: dict[float, float], stacks: Array, wage: float = 0.0) -> Array:
        """The expected sum of the rewards for being in at some deals, and a wage for each deal."""
        later = {time: reward for time, reward in rewards.items() if time > self.start}
        sure = rewards.get(self.start, 0.0)
        if not (later and (wage or any(later.values()))):
            return np.where(stacks > 0, sure, 0.0)
        if (key := (*later.items(), wage)) not in self._outlooks:
            self._outlooks[key] = self._outlook(later, wage)
        return np.where(stacks > 0, sure + self._outlooks[key](stacks), 0.0)

    def _outlook(self, rewards: dict[float, float], wage: float) -> CubicSpline:
        """One backward solve. A stack may go where the field has nobody, so it is checked too."""
        problem, times = self._course.problem, np.array([min(rewards), max(rewards)])
        early = replace(problem, first_output=first_output(problem, times), refinement=0)
        course, fields = self._course, self._fields
        if not accuracy.is_resolved(course, early):
            course, fields = accuracy.solve_within(early, "fipy", times, self._is_strict), {}

        def solve(variant: Problem) -> CubicSpline:
            if (level := variant.refinement) not in fields:
                is_solved, until = level == course.problem.refinement, np.array([course.last.time])
                fields[level] = Field(
                    course if is_solved else accuracy.solve(variant, "fipy", until)
                )
            return Player(fields[level], self.win_chance, self._rebuys).outlook(rewards, wage)

        if not problem.unusual_terms:
            return solve(course.problem)
        difference = partial(_difference, problem)
        found: CubicSpline
        found, reached = accuracy.refined(course.problem, solve, difference, self._is_strict)
        accuracy.warn_if_looser(reached, course.problem.tolerance)
        return found

    @cached_property
    def _most_players(self) -> float:
        return self._course.problem.players + self._to_come(self.start)

    def _to_come(self, time: float) -> float:
        """The late entrants who will join between this deal and the finish."""
        problem = self._course.problem
        edges = [time, *(deal for deal in problem.breaks if time < deal < self.finish), self.finish]
        sources = problem.opening.entries
        return sum(t.arrivals(a, 0) * (b - a) for a, b in pairwise(edges) for t in sources)

    def _deal_of(self, place: float) -> float:
        """The deal at which the player who goes out takes this place."""
        if place >= self._most_players * (1 - _ROUNDING):
            return self.start

        def excess(time: float) -> float:
            if time == self.start:
                return self._most_players - place
            return next(self._course.states([time])).players + self._to_come(time) - place

        closes = min(self._course.problem.entry_closes, self.finish)
        if closes == self.start or place == 1 or excess(closes) >= 0:
            return self._course.time_at(place)
        return float(brentq(excess, self.start, closes, rtol=_ROUNDING))

    def _stacks(self, stack: ArrayLike | None) -> Array:
        stack = self.tournament.stack if stack is None else stack
        stacks = checks.array("stack", stack)
        chips = self._course.problem.chips
        if stacks.size and not 0 <= stacks.min() <= stacks.max() <= chips:
            raise InputError(
                f"a stack must be from 0 to the {chips:,.10g} chips in play; "
                f"got {checks.shown(stack)}"
            )
        return stacks

    def _prizes(self, payouts: ArrayLike | None) -> Array:
        if payouts is None:
            raise InputError("value needs payouts: the prize for each place, the winner's first")
        prizes = np.trim_zeros(checks.vector("payouts", payouts, at_least=0), "b")
        most = min(round(self._most_players), _MAX_PRIZES)
        checks.integer("the number of prizes for this field", prizes.size, at_least=1, at_most=most)
        return prizes


def solve_backward(
    tournament: Tournament,
    stacks: ArrayLike | None = None,
    start: float = 0.0,
    win_chance: float = 0.5,
    *,
    rebuys: bool = True,
    tol: float | None = None,
) -> Prospects:
    """Solve for the prospects of one player in a large field, whatever that player's stack.

    The chance u(x, t) of lasting until T obeys the adjoint of the Fokker–Planck equation, with
    u(x, T) = 1. A place is a time: a player who is in when k are left finishes in the top k.

    Parameters
    ----------
    tournament
        The players, blinds, σ, all-in rate and terms.
    stacks
        Every player's chips at `start`, in place of the tournament's equal stacks.
    start
        The deal from which the player looks ahead.
    win_chance
        This player's chance of winning a duel. The others win half of theirs.
    rebuys
        Whether this player comes back through a `Rebuy` term, as the others do.
    tol
        The error to aim for, relative to the field's mean of the answer, as in
        `solve_fokker_planck`. None aims for 1e-4.

    Returns
    -------
    Prospects
        Its methods give the chance of lasting, the chance of a place and the expected prize.
    """
    problem = checked_problem(tournament, stacks, start, accuracy.checked_tolerance(tol, "fipy"))
    problem = replace(problem, most_cells=_MOST_CELLS)
    win_chance = checks.number("win_chance", win_chance, at_least=0, at_most=1)
    rebuys = checks.choice("rebuys", rebuys, (True, False))
    course = accuracy.solve_within(problem, "fipy", np.array([math.inf]), tol is not None)
    return Prospects(tournament, win_chance, problem.start, course, rebuys, tol is not None)


def _difference(problem: Problem, first: CubicSpline, second: CubicSpline) -> float:
    """The error of the finer of two outlooks, relative to its mean over the field."""
    largest = min(max(problem.chips / 20, 2 * problem.stacks[-1]), problem.chips)
    stacks = first.x[first.x <= largest]
    mean = problem.counts @ np.abs(first(problem.stacks)) / problem.players
    scale = np.maximum(np.abs(first(stacks)), mean)
    return float(np.max(np.abs(first(stacks) - second(stacks)) / scale)) / _GAIN


def _thinned(rewards: Array, players: float) -> dict[float, float]:
    """Rewards for a few places that are worth the same as these, for the places from 1 on.

    A stack's chance of the top k is smooth in k, so it is interpolated between some places. That
    keeps Σ k rewardₖ, which is the prize pool.
    """
    paid, rungs = np.flatnonzero(rewards) + 1.0, [1.0]
    while rungs[-1] < math.ceil(players):
        room = min(rungs[-1], (players - rungs[-1]) / 2)
        rungs.append(rungs[-1] + max(math.floor(_SPACING * room), 1))
    ladder, count = np.array(rungs), min(_DEGREE + 1, len(rungs))
    firsts = np.clip(np.searchsorted(ladder, paid) - count // 2, 0, ladder.size - count)
    weights = np.zeros(ladder.size)
    for first in np.unique(firsts):
        places, nearest = paid[firsts == first], slice(first, first + count)
        basis = KroghInterpolator(ladder[nearest], np.eye(count))(places)
        weights[nearest] += rewards[places.astype(int) - 1] @ basis
    if paid.size <= np.count_nonzero(weights):
        return dict(zip(paid.tolist(), rewards[rewards != 0].tolist(), strict=True))
    return dict(zip(ladder[weights != 0].tolist(), weights[weights != 0].tolist(), strict=True))
