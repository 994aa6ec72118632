"""An equilibrium of three or more players, by regret matching on sampled deals.

In each round every decision is sampled afresh. Each hand then enters the pot or folds in proportion
to how much it regrets not having done so in the past, and the answer is the average strategy. No
theorem makes that an equilibrium of more than two players, so it is judged on fresh deals.
"""

import numpy as np
from numpy.random import default_rng

from pokerphysics._support.types import Array, Progress
from pokerphysics.games._push_fold.deals import sample
from pokerphysics.games._push_fold.tree import DEALT, Play, Tree, reach
from pokerphysics.holdem._cards import HANDS, Integers

_ROUNDS_PER_ROOT = 0.44  # times √(deals per player): more deals buy more rounds and larger ones
_BATCHES = 20  # of fresh deals, whose spread gives the standard errors
_FRESH_SHARE = 1 / 3  # of all the deals
_FIRST_GUESS = 0.3  # the probability with which every hand enters the pot in the first round
_AVERAGING_POWER = 2  # round t counts t² times in the average, which thus forgets the first guess
_PURE = 0.03  # a probability this close to 0 or 1 is a trace of early rounds, or of sampling
_RARE = 1e-4  # a chance below which all rounds count alike, so that every decision is learnt
_REPLAN = 10  # rounds for which one sharing of the deals is kept

# Decisions share the deals as the root of their chance, which minimises the regret from sampling.
_LEAST_CHANCE = 1e-5  # every overcall needs a range, however rare it is
_LEAST_CHANCE_OF_CALL = 0.1  # and each player's first call needs a good one
_LATER_PUSHERS = 0.4  # the weight of the play after the first player folds, which is not shown


def equilibrium(tree: Tree, deals: float, progress: Progress) -> Play:
    """The strategy that is learnt from most of so many `deals`, and its play in the rest."""
    strategy = _learn(tree, deals * (1 - _FRESH_SHARE), progress)
    strategy = np.where(abs(strategy - 0.5) > 0.5 - _PURE, strategy.round(), strategy.round(2))
    return judge(tree, strategy, deals * _FRESH_SHARE, progress)


def judge(tree: Tree, strategy: Array, deals: float, progress: Progress) -> Play:
    """Measure a strategy on fresh deals.

    A player decides once in a hand, so a best response takes the better action at each decision.
    It is chosen on the same deals that value it, so the exploitability errs on the high side.
    """
    plan, tallies = _share(tree, strategy, deals / _BATCHES), []
    for batch in range(_BATCHES):
        tallies.append(sample(tree, strategy, plan, default_rng([1, batch])))
        progress(1 - _FRESH_SHARE * (1 - (batch + 1) / _BATCHES))
    sums, counts, folds = (np.array(each, np.float64) for each in zip(*tallies, strict=True))
    seen = counts.mean(axis=0).clip(1 / _BATCHES)
    gains = sums.mean(axis=0) / seen
    deviations = (sums - gains * counts) / seen  # of each batch, to first order in the ratio
    value = folds[:, 1].mean() / plan[1] + DEALT @ (strategy[1] * gains[1])
    gains[tree.committed] = deviations[:, tree.committed] = 0

    holds = DEALT * seen / (seen @ DEALT)[:, None]  # by decision: the chance of each hand
    enters = np.where(tree.committed, 1, (holds * strategy).sum(axis=1))
    changes = reach(enters)[: enters.size, None] * holds * ((gains > 0) - strategy)
    by_decision = (changes * (gains + deviations)).sum(axis=2)
    regrets = np.add.reduceat(by_decision, 1 << np.arange(tree.deepest_first.size), axis=1)
    worst = regrets[:, regrets.mean(axis=0).argmax()]
    exploitability = max(float(worst.mean()), 0.0), float(_error(worst))
    return Play(strategy, gains, _error(deviations), enters, float(value), *exploitability)


def _learn(tree: Tree, deals: float, progress: Progress) -> Array:
    strategy = np.where(tree.committed[:, None], 1, np.full(HANDS, _FIRST_GUESS))
    average, regrets = strategy.copy(), np.zeros((2, *strategy.shape))
    rounds = int(np.ceil(_ROUNDS_PER_ROOT * np.sqrt(deals / tree.deepest_first.size)))
    for done in range(rounds):
        if done % _REPLAN == 0:
            plan = _share(tree, average, deals / rounds)
        # With a stream for each round, the depths of a chart see deals that are alike.
        tally = sample(tree, strategy, plan, default_rng([0, done]))
        # A round counts for more at a decision that it reaches more often than the average does.
        now, usually = (_chances(each) + _RARE for each in (strategy, average))
        gains = tally.gains * (~tree.committed * now / usually / plan.clip(1))[:, None]
        latest = np.array([(1 - strategy) * gains, -strategy * gains])
        regrets = regrets * (done + 1) / (done + 2) + latest  # so round t counts t times
        # The latest regret counts twice, as a forecast of the next. That damps cycles on a bubble.
        enter, fold = (regrets + latest).clip(0)
        np.divide(enter, enter + fold, out=strategy, where=enter + fold > 0)
        average += (strategy - average) * (_AVERAGING_POWER + 1) / (_AVERAGING_POWER + 1 + done)
        progress((1 - _FRESH_SHARE) * (done + 1) / rounds)
    return average


def _share(tree: Tree, strategy: Array, deals: float) -> Integers:
    """How many of the `deals` each decision gets."""
    chances = _chances(strategy).clip(_LEAST_CHANCE)
    call = 3
    while call < chances.size:
        chances[call] = max(chances[call], _LEAST_CHANCE_OF_CALL)
        call = 2 * call + tree.committed[call]
    weights = np.sqrt(chances) * (tree.matters & ~tree.committed)
    for player in range(1, tree.deepest_first.size):
        weights[2 << player - 1 : 3 << player - 1] *= _LATER_PUSHERS
    weights[1] = 1  # the first player has a value, even with no choice
    return np.asarray(np.ceil(deals * weights / weights.sum()), np.int64)


def _chances(strategy: Array) -> Array:
    """Roughly how often each decision is reached: without card removal."""
    return reach(strategy @ DEALT)[: len(strategy)]


def _error(batches: Array) -> Array:
    return np.asarray(batches.std(axis=0, ddof=1) / np.sqrt(_BATCHES))
