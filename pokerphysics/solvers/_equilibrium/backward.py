"""The backward equation of players who choose, against a field that is given.

One mesh, whose gaps widen in proportion to the stack, serves from the first deal to the last. The
rules are frozen in the middle of each step, and the step is implicit in all the hands.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.linalg import lu_factor, lu_solve

from pokerphysics import formulas
from pokerphysics._support.types import Array
from pokerphysics.model.shove_or_fold import Hand
from pokerphysics.solvers._backward.places import Places
from pokerphysics.solvers._equilibrium.ladder import Ladder
from pokerphysics.solvers._equilibrium.values import Values
from pokerphysics.solvers._finite_volume.binding import bound_hands
from pokerphysics.solvers._finite_volume.cells import Cells
from pokerphysics.solvers._finite_volume.equation import Equation
from pokerphysics.solvers._finite_volume.grid import CellGrid
from pokerphysics.solvers._finite_volume.hands import HandJumps, Hands
from pokerphysics.solvers._finite_volume.mesh import Mesh
from pokerphysics.solvers._problem.rules import Rules
from pokerphysics.solvers._problem.step import State
from pokerphysics.solvers._problem.strength import strength

_EVEN = 1 / 3  # of the starting stack, below which the gaps are nearly equal
_BULK = 3.0  # in the last mean stacks; beyond it the gaps widen faster
_BEYOND = 4.0  # the mesh reaches this many times all the chips
_STEP = 0.9  # in gradings: the change in the logarithm of the field or of the blind in one step
_PACE = 1 / 16  # the weight of the pace of the rules beside those two, which short stacks inflate
_SPAN = 0.3  # the steps shrink from a field this much larger than a satellite's seats
_APPROACH = 2.0  # over the grading: the shrinking steps that lead up to a satellite's bubble
_GAMMA = 1 - math.sqrt(0.5)  # of Alexander's two-stage method, which is L-stable


class Step(NamedTuple):
    """The deals at which a step starts and ends, and the prize for going out at each."""

    start: float
    end: float
    first_prize: float
    last_prize: float

    @property
    def middle(self) -> float:
        """The deal halfway through."""
        return (self.start + self.end) / 2


class _Linear(NamedTuple):
    """The change per deal in the excess g of the values over that prize: matrix g + source."""

    matrix: Array
    source: Array

    def halfway(self, values: Array, step: Step) -> Array:
        """A first guess at the values in the middle of a step, from those at its end."""
        prize = (step.first_prize + step.last_prize) / 2
        length = (step.end - step.start) / 2
        return prize + self._solver(length)(values - prize + length * self.source)

    def before(self, values: Array, step: Step) -> Array:
        """The values at the start of a step, from those at its end."""
        length, excess = step.end - step.start, values - step.last_prize
        solve = self._solver(_GAMMA * length)
        source = _GAMMA * (length * self.source + step.last_prize - step.first_prize)
        stage = solve(excess + source)
        return step.first_prize + solve(excess + (1 / _GAMMA - 1) * (stage - excess) + source)

    def _solver(self, length: float) -> Callable[[Array], Array]:
        matrix = -length * self.matrix[1:, 1:]
        matrix.flat[:: len(matrix) + 1] += 1
        factors = lu_factor(matrix.T, overwrite_a=True, check_finite=False)
        return lambda right: np.append(0.0, lu_solve(factors, right[1:], 1, check_finite=False))


@dataclass(frozen=True, eq=False)
class Backward:
    """The `rules` and the `ladder`, against the field whose `places` are known.

    Each gap of the mesh is wider than the last by the share `grading`. The steps go with it too.
    `deals` says when the players reach each of the ladder's stops.
    """

    rules: Rules
    ladder: Ladder
    places: Places
    grading: float
    deals: dict[int, float]

    def values(self) -> Values:
        """The values of stacks when every pair plays the equilibrium that those values give."""
        values = self._last_values()
        times, table, linear = [self.end], [values], None
        for step, rules in self._rules_by_step():

            def frozen(guess: Array, rules: _Frozen = rules) -> _Linear:
                utility = self._outline.with_chips(guess, self.cells.stacks)
                return rules.linear(guess, [hands.played_for(utility) for hands in rules.hands])

            values = np.append(step.last_prize, values[1:])
            if step.end in self._outline.breaks:
                times.append(step.end)
                table.append(values)
            linear = frozen((linear or frozen(values)).halfway(values, step))
            values = linear.before(values, step)
            times.append(step.start)
            table.append(values)
        return replace(self._outline, times=np.array(times[::-1]), table=np.array(table[::-1]))

    def gains(self, played: Values) -> Array:
        """What the best reply to the others' play adds to each stack's value at the start."""
        values = self._last_values()
        gains = np.zeros(values.size)
        for step, rules in self._rules_by_step(played.breaks):
            utility = played.utility(step.middle)(self.cells.stacks)
            theirs = [hands.thresholds(utility) for hands in rules.hands]
            chances = [formulas.shove_or_fold_chances(*each) for each in theirs]
            jumps = [hands.jumps(c, c) for hands, c in zip(rules.hands, chances, strict=True)]
            following = rules.linear(played.at(step.middle)(self.cells.stacks), jumps)
            later, values = values, following.before(values, step)
            excess = np.append(0.0, (later + values - step.first_prize - step.last_prize)[1:] / 2)
            replies = [
                _best_reply(hands, excess + gains, *each)
                for hands, each in zip(rules.hands, theirs, strict=True)
            ]
            # The gains obey the equation of the best reply, with its advantage as their source.
            matrix, source = rules.linear(gains, replies)
            best = _Linear(matrix, source + (matrix - following.matrix) @ excess)
            gains = best.before(gains, step._replace(first_prize=0.0, last_prize=0.0))
        return gains

    @property
    def end(self) -> float:
        """The deal at which the ladder's last players are left."""
        return self.deals[self.ladder.last_players]

    @cached_property
    def cells(self) -> Cells:
        """The mesh, in chips."""
        grading, chips = self.grading, self.places.all_chips
        even, bulk = _EVEN * self.rules.tournament.stack, _BULK * chips / self.ladder.last_players
        wall = math.ceil(math.log1p(bulk / even) / grading)
        width = grading * even * math.exp(grading * wall)
        return Cells(Mesh.reaching(_BEYOND * chips / width, 1, wall, grading), width)

    @cached_property
    def _outline(self) -> Values:
        """The values, but for their table."""
        breaks = [deal for deal in self.deals.values() if deal > 0]
        per_chip = self.ladder.prizes.sum() / self.places.all_chips
        return Values(np.zeros(0), self.cells.stacks, np.zeros(0), tuple(breaks), per_chip)

    def _last_values(self) -> Array:
        counts = self._counts(next(self.places.course.states([self.end])))[0]
        return self.ladder.shared(self.cells.stacks / self.places.all_chips, counts)

    def _counts(self, state: State) -> Array:
        """The players of the field at the nodes."""
        grid = state.grid
        assert isinstance(grid, CellGrid)
        layers = zip(grid.weights, grid.layers, grid.to_counts(state.modes), strict=True)
        return np.asarray(sum(w * cells.moved(counts, self.cells) for w, cells, counts in layers))

    def _times(self) -> Array:
        """Parts of the forward steps, which end where a rule jumps, and more before a pay jump."""
        rules, course, parts = self.rules, self.places.course, [np.array([self.end])]
        states = [*(state for state, _ in course.steps), course.last]
        for state, later in pairwise(states):
            now = rules.at(state.time, state.mean_stack)
            pace = strength(rules, now, state.mean_stack).pace(state.mean_stack)
            change = max(
                abs(math.log(state.players / later.players)),
                (later.time - state.time) * max(rules.growth, _PACE * pace),
            )
            count = math.ceil(change / (_STEP * self.grading))
            parts.append(np.linspace(state.time, later.time, count + 1))
        for place, size in self.ladder.jumps.items():
            # The values change over the time in which the field shrinks by a good part.
            deal = self.deals[place]
            span = deal - min(self.places.deal_of(place * (1 + _SPAN * size**0.5)), deal)
            count = math.ceil(_APPROACH * size**0.5 / self.grading)
            parts.append(deal - span * (np.arange(count) / count) ** 2)
        times = np.unique(np.concatenate(parts))
        return times[times <= self.end]

    def _rules_by_step(self, stops: Sequence[float] = ()) -> Iterator[tuple[Step, "_Frozen"]]:
        """From the last step to the first. None passes over any of the `stops`."""
        times = np.union1d(self._times(), [stop for stop in stops if stop < self.end])
        prizes = np.array(self.ladder.slope(np.array([self.places.at(time) for time in times])))
        for place in self.ladder.stops[:-1]:
            prizes += self.ladder.rewards[place - 1] * (times[:-1] >= self.deals[place])
        steps = [*map(Step, times[:-1], times[1:], *prizes)][::-1]
        states = self.places.course.states(step.middle for step in steps)
        for step, state in zip(steps, states, strict=True):
            yield step, _Frozen(self.rules, self.cells, state, self._counts(state))


class _Frozen:
    """The rules at the time of a state, whose players are these `counts` on the cells."""

    def __init__(self, rules: Rules, cells: Cells, state: State, counts: Array) -> None:
        now = rules.at(state.time, state.mean_stack)
        games = [row for row, each in enumerate(rules.encounters) if isinstance(each, Hand)]
        self.hands = [bound_hands(rules, row, cells.mesh, cells.unit(now.blind)) for row in games]
        rates = tuple(0.0 if row in games else rate for row, rate in enumerate(now.rates))
        self._others = Equation(rules, cells, now._replace(rates=rates), rules.groups[0])
        down, stay, up = self._others.stiff_bands(counts)[:, 0]
        self._stiff = np.diag(stay) + np.diag(down[1:], -1) + np.diag(up[:-1], 1)
        self._counts = counts

    def linear(self, guess: Array, jumps: Sequence[HandJumps]) -> _Linear:
        """The equation under these hands. The other rules' long jumps act on the `guess`."""
        excess, field = guess - guess[0], self._counts / self._counts.sum()
        source = self._others.backward(excess, self._counts) - self._stiff @ excess
        return _Linear(sum((each.generator(field) for each in jumps), self._stiff), source)


def _best_reply(hands: Hands, values: Array, fold_below: Array, call_above: Array) -> HandJumps:
    """The jumps of one who seeks these values, against others who keep to these thresholds."""
    starter, other = hands.prospects(values)
    with np.errstate(divide="ignore", invalid="ignore"):
        # Every card below the other's threshold does as well as a bluff. Each above it wins more.
        shortfall = starter.folded - call_above * starter.stolen - (1 - call_above) * starter.lost
        folds = (call_above + shortfall / (starter.won - starter.lost)) * (shortfall > 0)
        equity = formulas.shove_or_fold_equity_needed(other.lost, other.folded, other.won)
    folds, equity = (np.fmin(np.fmax(each, 0), hands.has_choice) for each in (folds, equity))
    folded, stolen, won, lost = formulas.shove_or_fold_chances(folds, call_above)
    forgone = np.maximum(folds - call_above, 0) ** 2 / 2  # the showdowns of folded cards that win
    calls = fold_below + equity * (1 - fold_below)
    return hands.jumps(
        (folded, stolen, won - forgone, lost + forgone),
        formulas.shove_or_fold_chances(fold_below, calls),
    )
