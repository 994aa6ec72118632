"""The play at which nobody gains by changing, when the players seek prizes and not chips."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pokerphysics._support import checks
from pokerphysics._support.errors import ConvergenceError, InputError
from pokerphysics._support.types import Array, Progress
from pokerphysics.model.shove_or_fold import Hand
from pokerphysics.model.start import checked_start
from pokerphysics.model.tournament import Tournament
from pokerphysics.solvers._backward.places import Places
from pokerphysics.solvers._equilibrium.backward import Backward
from pokerphysics.solvers._equilibrium.ladder import Ladder
from pokerphysics.solvers._equilibrium.mixing import Mixer
from pokerphysics.solvers._equilibrium.played import played
from pokerphysics.solvers._equilibrium.result import Equilibrium
from pokerphysics.solvers._equilibrium.values import FOR_CHIPS, Values
from pokerphysics.solvers._forward import accuracy
from pokerphysics.solvers._forward.solve import solve_fokker_planck
from pokerphysics.solvers._forward.trajectory import Trajectory
from pokerphysics.solvers._problem.problem import checked_problem
from pokerphysics.solvers._problem.rules import Rules

_FEWEST_PLAYERS, _MOST_PLAYERS = 20, 1_000_000
_EXPLOITABILITY = 1e-3  # of the mean prize: the most that a result may have
_ROUNDS = 12  # on each level
_ROOM = 1.1  # a round is solved to this many times the deal at which the last one ended
_STUCK = 1 / 3  # if the values change by less than this share of an error, it needs a finer level
_NEARBY = 0.03  # the fall in ln(players) over which its slope is measured
_ENTRY_TIMES = 65  # at which the value of a late entry is read
_ADVANCE = 0.2  # the share of the work left that each round is taken to do


class _Level(NamedTuple):
    """The forward solver's tolerance, the grading of the values' mesh, and two relative errors.

    The rounds have `settled` when the values come back within that of what was played. A finer
    level follows if they then miss the prize `pool` by more than that.
    """

    tolerance: float
    grading: float
    settled: float
    pool: float


_ROUGH = _Level(accuracy.LOOSEST, 0.12, 5e-3, 0.0)
_LEVELS = (
    _Level(1e-3, 0.06, 4e-4, 1e-3),
    _Level(2e-4, 0.05, 1e-3, 1e-3),
    _Level(1e-4, 0.035, 1e-3, 3e-3),
)


def solve_equilibrium(
    tournament: Tournament, payouts: ArrayLike, *, progress: Progress | None = None
) -> Equilibrium:
    """Find how a large field plays its `ShoveOrFold` hands when everybody seeks the most prize.

    The field obeys the forward equation under the play. The value of a stack obeys the backward
    equation against that field, and decides the play. The two are solved in turn until they agree.

    Parameters
    ----------
    tournament
        From 20 to 1,000,000 players, with small pots and a `ShoveOrFold` term. Other terms may
        stand beside it, but no `Rebuy`, and it may have no groups.
    payouts
        The prize for each place, the winner's first. None is larger than the one before.
    progress
        Called with an estimate of the fraction of the work that is done.

    Returns
    -------
    Equilibrium
        The course of the tournament, the value of a stack, and the play.

    Raises
    ------
    ConvergenceError
        If a player could still gain 0.001 of the mean prize by playing otherwise, or the values at
        the start miss the prize pool by over 0.3%.
    """
    rules = _checked_rules(tournament)
    ladder = Ladder(_checked_prizes(payouts, rules))
    if progress is not None:
        checks.function("progress", progress, "fraction")
    try:
        found = _Search(rules, ladder, progress or (lambda fraction: None)).equilibrium()
    except ConvergenceError as error:
        # The forward solver's remedies include its tol, which this caller cannot give.
        raise ConvergenceError(f"no equilibrium was found: {error.args[0]}") from None
    if progress is not None:
        progress(1.0)
    return found


class _Search:
    """Rounds of a forward solve and a backward one: rough at first, and then as fine as need be."""

    def __init__(self, rules: Rules, ladder: Ladder, progress: Progress) -> None:
        self._rules, self._ladder, self._progress = rules, ladder, progress
        self._mean_prize, self._rounds = float(ladder.prizes.sum() / _entrants(rules)), 1
        first = self._backward(self._course(FOR_CHIPS, _ROUGH, np.inf), _ROUGH)
        self._values = first.values()
        self._stops = [place for place in ladder.stops if first.deals[place] > 0]
        later = [first.places.deal_of(place * math.exp(-_NEARBY)) for place in self._stops]
        self._decay_times = np.subtract(later, self._values.breaks) / _NEARBY

    def equilibrium(self) -> Equilibrium:
        for change in self._changes(_ROUGH):
            if change < _ROUGH.settled:
                break
        for level in _LEVELS:
            for change in self._changes(level):
                fault = f"the values still change by {change:.0e} in each"
                if change > level.settled:
                    continue
                if (missed := self._pool_error()) > level.pool:
                    fault = f"the values miss the prize pool by {missed:.2%}"
                    if change < missed * _STUCK:
                        break
                    continue
                if (found := self._result(level)).exploitability < _EXPLOITABILITY:
                    return found
                fault = f"a player can still gain {found.exploitability:.1e} of the mean prize"
                if change < level.settled * _STUCK:
                    break
        raise ConvergenceError(
            f"after {self._rounds} rounds {fault}; give a larger sigma, or a lower rate of hands"
        )

    def _changes(self, level: _Level) -> Iterator[float]:
        """Play round after round, and yield how far the values of each were from what they gave."""
        mixer = Mixer(self._mean_prize)
        for _ in range(_ROUNDS):
            course = self._course(self._values, level, _ROOM * self._values.times[-1])
            deals = self._next_deals(Places(course, 0.0))
            course = course.until(max(deals.values()))
            found = Backward(self._rules, self._ladder, Places(course, 0.0), level.grading, deals)
            values = found.values()
            means = np.array([state.mean_stack for state in course.states(values.times)])
            self._values, change = mixer.mixed(self._values, values, means)
            self._rounds += 1
            self._progress(1 - (1 - _ADVANCE) ** self._rounds)
            yield change

    def _next_deals(self, places: Places) -> dict[int, float]:
        """When to expect each of the ladder's stops, by a step of Newton's method.

        The deal at which the field really got there is a poor guide, because it stalls before the
        deal that the players expect and races after it. But the players left at that deal are
        smooth in it, and fall about as fast as they do for chips.
        """
        expected = np.array(self._values.breaks)
        excess = np.log([places.at(deal) for deal in expected.tolist()]) - np.log(self._stops)
        gaps = np.diff(expected + self._decay_times * excess, prepend=0.0)
        deals = np.maximum(gaps, np.diff(expected, prepend=0.0) / 2).cumsum()
        return dict.fromkeys(self._ladder.stops, 0.0) | dict(
            zip(self._stops, deals.tolist(), strict=True)
        )

    def _course(self, values: Values, level: _Level, until: float) -> Trajectory:
        """The field that plays for these values, on the mesh that the tolerance suggests."""
        problem = checked_problem(
            played(self._rules.tournament, values), None, None, level.tolerance
        )
        return accuracy.solve(problem, "fipy", np.array([until]))

    def _result(self, level: _Level) -> Equilibrium:
        """The last values as a play by the deal, with its own course and the best reply to it."""
        tournament, values, prizes = self._rules.tournament, self._values, self._ladder.prizes
        evolution = solve_fokker_planck(played(tournament, values), tol=level.tolerance)
        backward = self._backward(evolution._trajectory, level)
        gain = np.interp(tournament.stack, backward.cells.stacks, backward.gains(values))
        exploitability = max(float(gain), 0.0) / self._mean_prize
        return Equilibrium(tournament, prizes, evolution, exploitability, self._rounds, values)

    def _backward(self, course: Trajectory, level: _Level) -> Backward:
        """The equation in which each prize comes when this field reaches its place."""
        places = Places(course, 0.0)
        deals = {place: places.deal_of(place) for place in self._ladder.stops}
        if (end := max(deals.values())) < self._rules.entry_closes:
            raise InputError(
                f"the field is down to its last {self._ladder.last_players:,} places at deal "
                f"{end:.0f}, while late entry is open; close it before that"
            )
        return Backward(self._rules, self._ladder, places, level.grading, deals)

    def _pool_error(self) -> float:
        """The relative difference between the pool and what all the entrants expect of it."""
        tournament, values = self._rules.tournament, self._values
        stack = np.array(tournament.stack)
        total = tournament.players * values.at(0.0)(stack)
        for entry in self._rules.entries:
            times = np.linspace(entry.since, entry.until, _ENTRY_TIMES)
            total += entry.rate * np.trapezoid([values.at(time)(stack) for time in times], times)
        return float(abs(total / self._ladder.prizes.sum() - 1))


def _entrants(rules: Rules) -> float:
    return rules.tournament.players + sum(e.rate * (e.until - e.since) for e in rules.entries)


def _checked_rules(tournament: Tournament) -> Rules:
    checked_start(tournament, None, None)
    rules = Rules(tournament)
    if not any(isinstance(each, Hand) and each.rate for each in rules.encounters):
        raise InputError(
            "the players have no choice to make in this tournament; add a term such as "
            "ShoveOrFold(rate=0.1)"
        )
    if tournament.groups:
        raise InputError(
            "solve_equilibrium takes no groups, since it gives all players one value of a stack; "
            "leave out groups="
        )
    if not rules.has_pots:
        raise InputError(
            "with sigma=0 the value of a stack jumps at every tie, and gives no thresholds; give a "
            "sigma above 0"
        )
    if rebuy := next((entry for entry in rules.entries if entry.chance), None):
        raise InputError(
            f"{rebuy.name} costs nothing in the model, so a short stack would play to go out; "
            "leave it out, or count those who come back in a LateEntry"
        )
    name = "the number of players in an equilibrium, which takes the field to be large,"
    checks.integer(name, round(_entrants(rules)), at_least=_FEWEST_PLAYERS, at_most=_MOST_PLAYERS)
    return rules


def _checked_prizes(payouts: ArrayLike, rules: Rules) -> Array:
    prizes = np.trim_zeros(checks.vector("payouts", payouts, at_least=0), "b")
    most = int(_entrants(rules) + 1e-9)
    checks.integer("the number of prizes for this field", prizes.size, at_least=1, at_most=most)
    if (rises := np.flatnonzero(np.diff(prizes) > 0)).size:
        raise InputError(
            f"place {rises[0] + 2:,} pays more than place {rises[0] + 1:,}; list the payouts from "
            "the winner's down"
        )
    if prizes.size == most and prizes[-1] == prizes[0]:
        raise InputError("every place pays the same, so any play is as good; pay fewer places")
    prizes.flags.writeable = False
    return prizes
