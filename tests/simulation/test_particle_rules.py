"""Particles under any rule between two players, in groups, and from any start.

The values that are not exact are those of a lattice solver, extrapolated to about 5 digits.
"""

import math
from dataclasses import dataclass

import numpy as np
import pytest
from scipy.special import erf
from scipy.stats import skellam

import pokerphysics as pp
from pokerphysics.model.start import Start

BLINDS, FLAT = pp.ExponentialBlinds(1, 100), pp.LevelBlinds([1], 1)
GROUPS = [pp.Group("sharks", 0.2, win_chance=0.6), pp.Group("fish", 0.8)]


def model(*terms, players=1000, stack=20, blinds=BLINDS, sigma=1.5, all_in_rate=0, groups=()):
    return pp.Tournament(players, stack, blinds, 10, sigma, all_in_rate, terms, groups)


def agrees(estimate, exact):
    return np.all(abs(estimate.value - exact) <= 4 * estimate.error)


def shorter(share):
    return lambda x, y: share * np.minimum(x, y)


def edge(x, y):
    return 0.5 + 0.1 * (x - y) / (x + y)


class Sizes(pp.terms.Term):
    def parts(self):
        return [
            pp.Encounter(0.03, [(0.2, np.minimum), (0.3, shorter(-0.5)), (0.5, shorter(-0.25))])
        ]


BULLY = pp.Encounter(
    lambda x, y: 0.02 * x / (x + y),
    [(edge, np.minimum), (lambda x, y: 1 - edge(x, y), shorter(-1))],
)


@pytest.mark.parametrize(
    ("term", "times", "left"),
    [
        (BULLY, [50, 100, 200], [629.771, 350.492, 115.6606]),
        (Sizes(), [50, 100, 200], [667.989, 380.883, 130.1587]),
    ],
    ids=["bully", "a term of one's own"],
)
def test_an_encounter_gives_the_values_of_a_lattice_solver(term, times, left):
    assert agrees(pp.simulate_particles(model(term), times, runs=40, step=0.05).players_left, left)


def test_with_all_ins_alone_ties_knock_out_and_the_step_does_not_matter():
    tournament = model(players=5000, stack=0.1, sigma=0, all_in_rate=0.02)
    result = pp.simulate_particles(tournament, [50, 200, 600], step=0.1)
    assert agrees(result.players_left, 5 * np.array([657.8115, 254.28514, 30.242159]))
    assert result.stacks * 10 == pytest.approx((result.stacks * 10).round(), abs=1e-9)


@pytest.mark.parametrize("rate", [5, lambda x, y: 5], ids=["a number", "a function"])
def test_many_small_bets_in_a_step_are_a_walk_on_whole_numbers(rate):
    bet = [(0.5, lambda x, y, s=sign: s * np.minimum(np.minimum(x, y), 0.3)) for sign in (1, -1)]
    tournament = model(pp.Encounter(rate, bet), stack=1.5, blinds=FLAT, sigma=0)
    result = pp.simulate_particles(tournament, [3], runs=12, step=0.1)
    assert agrees(result.players_left, 1000 * (skellam.cdf(5, 15, 15) - skellam.cdf(-5, 15, 15)))


def test_skill_wins_chips():
    result = pp.simulate_particles(
        model(all_in_rate=0.02, groups=GROUPS), [50, 100, 200], runs=60, step=0.05
    )
    sharks, fish = result.groups.values()
    assert agrees(sharks.players_left, [135.839, 82.848, 32.8815])
    assert agrees(fish.players_left, [500.276, 274.691, 86.6404])
    assert agrees(sharks.chip_share, [0.22448, 0.2476, 0.29733])
    assert agrees(
        sharks.mean_stack, 2e4 * np.array([0.22448 / 135.839, 0.2476 / 82.848, 0.29733 / 32.8815])
    )
    assert sharks.stacks.mean() == pytest.approx(sharks.mean_stack.value[-1])
    assert sharks.stacks.sum() == pytest.approx(result.stacks[sharks.members].sum())


def test_the_field_pays_for_the_drift_of_a_group():
    groups = [pp.Group("grinders", 0.3), pp.Group("others", 0.7)]
    tournament = model(pp.Drift(0.05, who="grinders"), all_in_rate=0.02, groups=groups)
    grinders = pp.simulate_particles(tournament, [50, 200], runs=60, step=0.05).groups["grinders"]
    assert agrees(grinders.players_left, [198.692, 46.3095])
    assert agrees(grinders.chip_share, [0.32775, 0.40845])


def test_who_and_against_pick_the_pairs_and_rebuys_keep_their_group():
    """Sharks rob fish, who always come back. A shark's opponent is a fish 80 times in 119."""
    groups = [pp.Group("sharks", 1 / 6), pp.Group("fish", 2 / 3), pp.Group("crabs", 1 / 6)]
    rob = pp.Encounter(0.1, [(1, lambda x, y: y)], who="sharks", against="fish")
    tournament = model(rob, pp.Rebuy(1, 99, who="fish"), players=120, sigma=0, groups=groups)
    result = pp.simulate_particles(tournament, [30], runs=100)
    assert [group.players_left.value[0] for group in result.groups.values()] == [20, 80, 20]
    assert agrees(result.entries, 20 * 0.1 * 30 * 80 / 119)
    assert set(result.groups["fish"].stacks) == set(result.groups["crabs"].stacks) == {20}


def test_shares_need_not_be_whole_players():
    groups = [pp.Group("few", 0.07), pp.Group("some", 0.31), pp.Group("most", 0.62)]
    entry = pp.LateEntry(2.5, until=1, who=["few", "some"])
    tournament = model(entry, players=5, stack=1000, groups=groups)
    result = pp.simulate_particles(tournament, [0, 1], runs=2000, stacks=[1e3, 2e3, 3e3, 4e3, 5e3])
    few = result.groups["few"]
    assert agrees(few.players_left, [0.35, 0.35 + 2.5 * 7 / 38])
    assert few.members[:, :5].mean(axis=0) == pytest.approx([0.07] * 5, abs=0.025)


def test_a_mapping_gives_each_group_its_stacks_in_the_order_given():
    stacks = {"fish": [5, 3], "sharks": [9, 1, 2]}
    result = pp.simulate_particles(model(groups=GROUPS), [0], runs=2, stacks=stacks)
    assert result.stacks[1].tolist() == [5, 3, 9, 1, 2]
    assert result.groups["fish"].stacks.tolist() == [5, 3, 5, 3]
    pytest.importorskip("xarray")
    assert result.to_frame().loc[0, "chip_share: sharks"] == 0.6
    assert result.to_xarray().group_mean_stack.sel(group="fish", time=0) == 4


@dataclass
class Stage:
    tournament: pp.Tournament
    counts: list

    def _field_at(self, time):
        return Start(time or 40.0, np.array([5.0, 30.0]), np.array(self.counts), spread=1.0)


def test_each_run_draws_its_field_from_an_earlier_stage():
    tournament = model(blinds=FLAT, groups=GROUPS)
    stage = Stage(tournament, [[0.4, 30.3], [100.5, 0.2]])
    result = pp.simulate_particles(tournament, [40, 90], runs=400, stacks=stage, step=0.1)
    lasts = np.array([[1, 1], erf(np.array([5, 30]) / math.sqrt(225))])
    for group, counts in zip(result.groups.values(), stage.counts, strict=True):
        assert agrees(group.players_left, lasts @ counts)
    with pytest.raises(pp.InputError, match=r"only 1\.5 players are left at deal 40"):
        pp.simulate_particles(tournament, [50], stacks=Stage(tournament, [[1, 0], [0, 0.5]]))
