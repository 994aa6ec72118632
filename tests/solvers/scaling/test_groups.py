"""The late law of a field whose players differ."""

import math
import pickle
import re

import numpy as np
import pytest

import pokerphysics as pp
from pokerphysics import Drift, Encounter, Group, LateEntry, SmallPots

TWO = Group("a", 0.3), Group("b", 0.7)


def solve(groups, *terms, all_in_rate=0.02, tol=2e-3):
    blinds = pp.ExponentialBlinds(1, 100)
    model = pp.Tournament(1000, 20, blinds, 10, 1.5, all_in_rate, terms, groups)
    return pp.solve_scaling(tournament=model, tol=tol)


def shares(law):
    return np.array([[group.share, group.chip_share] for group in law.groups.values()]).T


@pytest.mark.parametrize(
    ("groups", "terms"),
    [([Group("a", 0.01, 0.501), Group("b", 0.99)], []), (TWO, [Drift(0.05, who="a")])],
)
def test_a_group_with_an_edge_takes_over_and_has_the_papers_law(groups, terms):
    law = solve(groups, *terms, tol=None)
    assert shares(law).tolist() == [[1, 0], [1, 0]]
    assert law.mu == pytest.approx(1.56215626852668, abs=1e-12)
    assert 0 < law.relaxation_rate < 0.3  # that of the other group, which is slower than 0.649


def test_a_group_that_dies_out_does_so_at_the_rate_that_its_prospects_show():
    law = solve([Group("sharks", 0.2, 0.6), Group("fish", 0.8)])
    share = np.exp([-9.0, -10.0])
    early, late = law.chance_of_top(share, 1e2, who="fish") / share
    assert math.log(early / late) == pytest.approx(law.relaxation_rate, rel=0.1)
    weak = pp.solve_scaling().chance_of_top(0.15, 1, win_chance=0.4)
    assert law.chance_of_top(0.15, 1, who="fish") == pytest.approx(weak, abs=1e-6)


def test_groups_that_play_alike_keep_the_shares_with_which_they_enter():
    assert shares(solve(TWO)).tolist() == [[0.3, 0.7], [0.3, 0.7]]
    law = solve(TWO, LateEntry(500, until=100, who="a"))
    assert np.abs(shares(law)[:, 0] - 800 / 1500).max() <= law.groups["a"].error_estimate < 1e-3


def test_a_brief_burst_of_all_ins_moves_the_shares():
    """Among Wigner's fields the shorter of two stacks is 1/√2 of the mean."""
    groups = Group("sharks", 0.5, 0.6), Group("fish", 0.5)
    law = solve(groups, all_in_rate=lambda time, depth: 0.05 * (900 <= time < 901))
    gain = 0.05 * 0.25 * (0.6 - 0.4) / math.sqrt(2)
    assert law.groups["sharks"].chip_share - 0.5 == pytest.approx(gain, rel=0.03)


def test_under_fair_rules_each_group_keeps_its_chips():
    """With no all-ins each has Wigner's law, with a mean in proportion to its σ."""
    law = solve(TWO, SmallPots(2.0, who="a"), all_in_rate=0)
    players = np.array([0.3 / 2.5, 0.7 / 1.5])
    exact = np.array([players / players.sum(), [0.3, 0.7]])
    assert np.abs(shares(law) - exact).max() <= law.groups["a"].error_estimate < 1e-3
    means, x = exact[1] / exact[0], np.linspace(0, 5, 51)
    above = exact[0] @ np.exp(-math.pi / 4 * (x / means[:, None]) ** 2)
    assert np.abs(law.sf(x) - above).max() <= law.error_estimate
    assert law.relaxation_rate == pytest.approx(2, abs=1e-3)
    alone = pp.solve_scaling(0).chance_of_top(0.15, 1 / means[0])
    assert law.chance_of_top(0.15, 1, who="a") == pytest.approx(alone, abs=1e-4)
    with pytest.raises(pp.InputError, match="give who="):
        law.chance_of_top(0.15, 1)


@pytest.mark.parametrize("edge", [0.9, 0.501])
def test_groups_that_beat_each_other_in_a_ring_have_no_law(edge):
    outcomes = [(edge, np.minimum), (1 - edge, lambda x, y: -np.minimum(x, y))]
    ring = [Encounter(0.01, outcomes, who=a, against=b) for a, b in ("ab", "bc", "ca")]
    with pytest.raises(pp.InputError, match="take turns"):
        solve([Group("a", 1e-8), Group("b", 1e-3 - 1e-8), Group("c", 0.999)], *ring, all_in_rate=0)


def test_a_pickle_holds_none_of_the_solver():
    law = solve(TWO, pp.Duel(0.05, stake=0.5), all_in_rate=0)
    before, data = law.cdf(1), pickle.dumps(law)
    assert not re.search(rb"_scaling\.(?!law)", data)
    assert len(data) < 20_000
    assert (pickle.loads(data).cdf(1), pickle.loads(data).groups) == (before, law.groups)
