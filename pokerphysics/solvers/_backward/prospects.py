"""What a stack is worth in a large field: its chance of lasting, of placing, and its prize."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import CubicSpline

from pokerphysics._support import checks
from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics._support.stored import Plain, Stored
from pokerphysics._support.types import Array, Progress
from pokerphysics.model.groups import Group
from pokerphysics.model.tournament import Tournament
from pokerphysics.solvers._backward.equation import Opponents, Player
from pokerphysics.solvers._backward.places import WORST, Places, thinned
from pokerphysics.solvers._forward import accuracy
from pokerphysics.solvers._forward.inputs import Inputs
from pokerphysics.solvers._forward.solve import rising
from pokerphysics.solvers._forward.trajectory import Trajectory
from pokerphysics.solvers._problem import ties
from pokerphysics.solvers._problem.problem import Problem

_MAX_QUESTIONS = 1000
_MAX_PRIZES = 1_000_000
MOST_NODES = 2**16  # for the field. About a quarter hold players, and those are summed in pairs
# Beyond so many mean stacks the error allowed grows with the stack, up to so many tolerances.
_LONG, _MOST_SLACK = 2, 10
# Halving the cells changes an answer by at least this many times its error. That is more than in
# `accuracy`, because the change is the worst over many stacks, and so is seldom small by chance.
_GAIN = 3
_CHECKED = (0.5, 0.1, 0.0)  # the shares of the field whose places `error_estimate` looks at


@dataclass(frozen=True, eq=False, repr=False)
class Prospects(Stored):
    """One player's future from the start, for any stack, as returned by `solve_backward`.

    In every method `stack` is in chips: a number or an array, or None for the tournament's starting
    stack. Each time, place or table of payouts takes one solve, which then serves every stack. A
    stack that is too large a part of the chips for an answer within 1% is refused.

    Attributes
    ----------
    tournament, start, who
        As they were given.
    win_chance
        The player's own, or None for a player who is drawn from groups that differ in it.
    tol
        The tolerance to which the field was solved.
    finish
        The deal at which one player is left.
    """

    tournament: Tournament
    win_chance: float | None
    start: float
    who: str | None
    tol: float
    finish: float
    _field_size: float
    _inputs: Inputs
    _players: list[tuple[Group, float]]
    _rebuys: bool
    _is_strict: bool
    _progress: Progress | None = None
    _outlooks: dict[object, CubicSpline] = field(default_factory=dict)

    def _plain(self) -> Plain:
        plain = {k: v for k, v in super()._plain().items() if k not in ("_progress", "_outlooks")}
        return plain | {"_inputs": self._inputs.plain}

    @classmethod
    def _attributes(cls, plain: Plain) -> Plain:
        return plain | {"_inputs": Inputs(plain["_inputs"], MOST_NODES), "_outlooks": {}}

    def __repr__(self) -> str:
        return f"<Prospects among {self._field_size:,.0f} players at deal {self.start:g}>"

    @cached_property
    def error_estimate(self) -> float:
        """The solver's largest error over the stacks, from a second solve on first use.

        It is that of the chances of the top half, the top tenth and the win, each over the field's
        mean of it, and is relative to that mean or to the stack's own value if that is larger.
        """
        places = {max(share * self._places.last, 1.0) for share in _CHECKED}
        rewards = {self._places.deal_of(place): 1 / place for place in places}
        found, problem = self._outlook(rewards, 0.0)
        try:
            other = self._solved(replace(problem, refinement=problem.refinement + 1), rewards, 0.0)
        except ConvergenceError:
            other = self._solved(replace(problem, refinement=problem.refinement - 1), rewards, 0.0)
        return self._difference((found, problem), other)

    def survival(self, time: ArrayLike, stack: ArrayLike | None = None) -> Array:
        """The chance of still being in at the deal `time`, or at the finish if that comes first.

        `time` and `stack` broadcast against each other. There may be 1,000 different times.
        """
        times = checks.array("time", time)
        if (times < self.start).any():
            raise InputError(f"time must be at least {self.start:g}; got {checks.shown(time)}")
        return self._chances("time", np.minimum(times, self._course.last.time), stack)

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
        return self._chances("places", sizes, stack)

    def value(self, stack: ArrayLike | None = None, payouts: ArrayLike | None = None) -> Array:
        """The expected prize, before the cost of any rebuy. `payouts` start with the winner's."""
        stacks, prizes = self._stacks(stack), self._prizes(payouts)
        rewards: dict[float, float] = defaultdict(float)
        by_place = self._by_place(prizes)
        self._places.check_shares(by_place, stacks)
        for place, reward in by_place.items():
            rewards[self._places.deal_of(place)] += reward
        return np.clip(self._expected(rewards, stacks), 0, prizes.max())[()]

    def lifetime(self, stack: ArrayLike | None = None) -> Array:
        """The number of deals for which the stack can expect to last, up to the finish."""
        stacks, finish = self._stacks(stack), self._course.last.time
        times = np.linspace(self.start, finish, 9)
        self._check_lasting(((times[:-1] + times[1:]) / 2).tolist(), stacks)
        deals = self._expected({finish: 0.0}, stacks, wage=1.0)
        return np.clip(deals, 0, finish - self.start)[()]

    def _span(self, means: float, payouts: ArrayLike | None) -> tuple[Array, float]:
        """Stacks that have a value, up to so many mean ones or the longest, and all the chips."""
        places, rewards = self._places, self._by_place(self._prizes(payouts))
        end = max(means * places.chips / places.field.counts.sum(), places.longest)
        stacks = np.linspace(0, min(end, places.chips), 400)
        is_trusted = places.errors(rewards, stacks) <= WORST
        if np.count_nonzero(is_trusted) <= 2:
            places.check_shares(rewards, stacks)
        return stacks[is_trusted], places.all_chips

    def _by_place(self, prizes: Array) -> dict[float, float]:
        return thinned(-np.diff(prizes, append=0.0), self._places.last)

    def _chances(self, name: str, values: Array, stack: ArrayLike | None) -> Array:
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
        for value in distinct.tolist():
            chosen = values == value
            if name == "time":
                self._check_lasting([value], stacks[chosen])
            else:
                self._places.check_shares({value: 1.0}, stacks[chosen])
            deal = value if name == "time" else self._places.deal_of(value)
            chances[chosen] = self._expected({deal: 1.0}, stacks[chosen])
        return np.clip(chances, 0, 1)[()]

    def _check_lasting(self, times: list[float], stacks: Array) -> None:
        """A player whom no rule ties to the others lasts as long in a field of any size."""
        rules = self._course.problem.rules
        is_tied = any(e.rate for e in rules.encounters) or any(d.velocity for d in rules.diffusions)
        if is_tied or rules.follows_depth:
            self._places.check_shares(dict.fromkeys(map(self._places.at, times), 1.0), stacks)

    def _expected(self, rewards: dict[float, float], stacks: Array, wage: float = 0.0) -> Array:
        """The expected sum of the rewards for being in at some deals, and a wage for each deal."""
        later = {time: reward for time, reward in rewards.items() if time > self.start}
        sure = rewards.get(self.start, 0.0)
        if not (later and (wage or any(later.values()))):
            return np.where(stacks > 0, sure, 0.0)
        if (key := (*later.items(), wage)) not in self._outlooks:
            self._outlooks[key] = self._outlook(later, wage)[0]
        return np.where(stacks > 0, sure + self._outlooks[key](stacks), 0.0)

    def _outlook(self, rewards: dict[float, float], wage: float) -> tuple[CubicSpline, Problem]:
        """One answer. A stack may go where the field has nobody, so it is checked too."""
        problem, times = self._course.problem, np.array([min(rewards), max(rewards)])
        # The values are as sharp at the start as a field that had set out then would be.
        early = accuracy.for_times(problem, times - self.start + problem.start.time)
        if not accuracy.is_resolved(self._course, early := replace(early, refinement=0)):
            problem = accuracy.solve_within(early, "fipy", times, self._is_strict).problem
        solve = partial(self._solved, rewards=rewards, wage=wage)
        if problem.rules.is_diagonal and self.start == problem.start.time:
            return solve(problem)
        found, reached = accuracy.refined(
            problem, solve, self._difference, lambda _: self._course, self._is_strict, _GAIN
        )
        accuracy.warn_if_looser(reached, problem.tolerance)
        return found

    def _solved(
        self, problem: Problem, rewards: dict[float, float], wage: float
    ) -> tuple[CubicSpline, Problem]:
        """One backward solve, against the field that this problem gives."""
        course, progress = self._course, rising(self._progress)
        if problem is not course.problem:
            course = accuracy.solve(problem, "fipy", np.array([max(rewards)]))
        opponents = Opponents(course)
        outlooks = [
            Player(opponents, group, self._rebuys).outlook(self.start, rewards, wage, progress)
            for group, _ in self._players
        ]
        nodes, weights = outlooks[0].x, [weight for _, weight in self._players]
        return CubicSpline(nodes, np.dot(weights, [each(nodes) for each in outlooks])), problem

    def _difference(
        self, first: tuple[CubicSpline, Problem], second: tuple[CubicSpline, Problem]
    ) -> float:
        """The largest between two answers, relative to their mean over the field."""
        (ours, problem), theirs, field = first, second[0], self._places.field
        counts, chips = field.counts.sum(axis=0), self._places.chips
        stacks = ours.x[ours.x <= min(max(chips / 20, 2 * field.stacks[-1]), chips)]
        if not problem.rules.has_pots:  # a value then jumps at zero, and at every tie
            stacks = field.stacks
        scale = np.maximum(np.abs(ours(stacks)), counts @ np.abs(ours(field.stacks)) / counts.sum())
        scale *= np.clip(stacks * counts.sum() / chips / _LONG, 1, _MOST_SLACK)
        return float(np.max(np.abs(ours(stacks) - theirs(stacks)) / scale))

    @property
    def _course(self) -> Trajectory:
        return self._inputs.trajectory

    @cached_property
    def _places(self) -> Places:
        return Places(self._course, self.start)

    def _stacks(self, stack: ArrayLike | None) -> Array:
        stack = self.tournament.stack if stack is None else stack
        stacks, chips = checks.array("stack", stack), self._places.chips
        if stacks.size and not 0 <= stacks.min() <= stacks.max() <= chips * (1 + 1e-12):
            raise InputError(
                f"a stack must be from 0 to the {chips:,.10g} chips in play; "
                f"got {checks.shown(stack)}"
            )
        if (lattice := ties.lattice(self._course.problem)) and not ties.are_whole(
            stacks / lattice.unit
        ):
            raise InputError(
                f"with sigma=0 every stack is a multiple of {lattice.unit:g} chips; ask about "
                "those, or give a sigma above 0"
            )
        return stacks

    def _prizes(self, payouts: ArrayLike | None) -> Array:
        if payouts is None:
            raise InputError("value needs payouts: the prize for each place, the winner's first")
        prizes = np.trim_zeros(checks.vector("payouts", payouts, at_least=0), "b")
        most = min(round(self._places.last), _MAX_PRIZES)
        checks.integer("the number of prizes for this field", prizes.size, at_least=1, at_most=most)
        return prizes
