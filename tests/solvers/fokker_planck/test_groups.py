"""Groups of players, against a lattice, the single field and the backward equation."""

from dataclasses import replace

import numpy as np
import pytest

import pokerphysics as pp
from benchmarks.baselines import lattice

TIMES = [50, 100, 200]
PLAIN = pp.Tournament(1000, 20, pp.ExponentialBlinds(1, 100), sigma=1.5, all_in_rate=0.02)
SHARKS = replace(PLAIN, groups=[pp.Group("sharks", 0.2, win_chance=0.6), pp.Group("others", 0.8)])
GRINDERS = replace(
    PLAIN,
    groups=[pp.Group("grinders", 0.3), pp.Group("others", 0.7)],
    terms=[pp.Drift(0.05, who="grinders")],
)


@pytest.mark.parametrize(
    ("tournament", "first", "second", "chips"),
    [
        (
            SHARKS,
            [135.839, 82.848, 32.8815],
            [500.276, 274.691, 86.6404],
            [0.22448, 0.2476, 0.29733],
        ),
        (
            GRINDERS,
            [198.692, 120.39, 46.3095],
            [437.06, 236.676, 73.0276],
            [0.32775, 0.35537, 0.40845],
        ),
    ],
)
def test_the_values_of_a_lattice_prototype(tournament, first, second, chips):
    result = pp.solve_fokker_planck(tournament, TIMES)
    one, other = result.groups.values()
    assert one.players_left == pytest.approx(first, rel=1e-4)
    assert other.players_left == pytest.approx(second, rel=1e-4)
    assert one.chip_share == pytest.approx(chips, rel=1e-4)
    assert result.chip_error < 1e-10
    x = np.linspace(0, 3000, 30_001)
    assert np.trapezoid(x * one.density(x), x) == pytest.approx(20_000 * one.chip_share, rel=1e-3)
    assert one.density(x) + other.density(x) == pytest.approx(result.density(x), abs=1e-3)


def test_three_groups_with_a_rule_between_two_of_them_against_a_plain_lattice():
    groups = [pp.Group("a", 0.1, 0.7), pp.Group("b", 0.3), pp.Group("c", 0.6, 0.45)]
    outcomes = [(lambda x, y: 0.7, lambda x, y: y / 2), (lambda x, y: 0.3, lambda x, y: -x)]
    raid = pp.Encounter(lambda x, y: 0.3 / (5 + x), outcomes, who="b", against="c")
    tournament = replace(PLAIN, stack=10, groups=groups, terms=[raid])
    odds = [1 / group.win_chance - 1 for group in groups]
    duels = [
        lattice.duel(a, b, 0.02, odds[b] / (odds[a] + odds[b]))
        for b in range(3)
        for a in range(b + 1)
    ]
    model = 10, 100, 1.5, [0.1, 0.3, 0.6], [*duels, (1, 2, raid.rate, outcomes)], [30]
    exact = 1000 * lattice.extrapolated(*model, h=1, reach=130, dt=1)[0]
    result = pp.solve_fokker_planck(tournament, 30)
    assert [group.players_left[0] for group in result.groups.values()] == pytest.approx(
        exact, rel=1e-4
    )


@pytest.mark.parametrize("terms", [[], [pp.Duel(lambda m: 0.1 / (5 + m), 0.5), pp.Drift(np.tanh)]])
def test_identical_groups_give_the_single_field(terms):
    single = replace(PLAIN, terms=[*terms, pp.Rebuy(0.5, 60), pp.LateEntry(100, 60)])
    groups = [
        pp.Group(name, share, 0.7) for name, share in zip("abc", (0.1, 0.3, 0.6), strict=True)
    ]
    whole, split = (
        pp.solve_fokker_planck(t, TIMES) for t in (single, replace(single, groups=groups))
    )
    assert split.players_left == pytest.approx(whole.players_left, rel=1e-5)
    assert split.groups["b"].players_left == pytest.approx(0.3 * whole.players_left, rel=1e-5)
    assert split.groups["b"].cdf(30) == pytest.approx(whole.cdf(30), abs=1e-5)


def test_a_vanishing_group_lasts_like_one_skilled_player():
    rare = replace(PLAIN, groups=[pp.Group("one", 1e-9, 0.6), pp.Group("rest", 1 - 1e-9)])
    alone = pp.solve_backward(PLAIN, win_chance=0.6).survival(200)
    left = pp.solve_fokker_planck(rare, 200).groups["one"].players_left
    assert left == pytest.approx(1e-6 * alone, rel=1e-4)
    assert pp.solve_backward(rare, who="one").survival(200) == pytest.approx(alone, rel=1e-4)


@pytest.mark.parametrize("tournament", [SHARKS, GRINDERS])
def test_the_groups_values_add_up_to_the_prize_pool(tournament):
    payouts, names = np.repeat([9.0, 4, 2], 50), [group.name for group in tournament.groups]
    *values, anyone = (
        pp.solve_backward(tournament, who=who, tol=1e-3).value(payouts=payouts)
        for who in (*names, None)
    )
    total = 1000 * np.dot([group.share for group in tournament.groups], values)
    assert (total, 1000 * anyone) == pytest.approx((750, 750), rel=1e-3)
    assert values[0] > 1.2 * values[1]


def test_entries_and_given_stacks_keep_to_their_groups():
    terms = [pp.Rebuy(1, until=100, who="sharks"), pp.LateEntry(50, until=100, who="others")]
    stacks = {"others": [10, 30] * 100, "sharks": [40] * 70}
    result = pp.solve_fokker_planck(replace(SHARKS, terms=terms), [0, 100], stacks=stacks)
    sharks, others = result.groups["sharks"], result.groups["others"]
    assert sharks.players_left == pytest.approx([70, 70], rel=1e-5)
    assert (sharks.quantile(0.1)[0], others.quantile(0.1)[0]) == (40, 10)
    assert others.entries[1] == pytest.approx(50)
    assert sharks.entries == pytest.approx(result.entries_by_term["Rebuy"])


def test_small_pots_for_one_group_leave_the_other_alone():
    wild = replace(SHARKS, all_in_rate=0, terms=[pp.SmallPots(2.0, who="sharks")])
    groups = pp.solve_fokker_planck(wild, 100).groups
    for name, players, sigma in ("sharks", 200, 2.5), ("others", 800, 1.5):
        alone = pp.solve_fokker_planck(
            replace(PLAIN, sigma=sigma, all_in_rate=0), 100, method="spectral"
        )
        assert groups[name].players_left == pytest.approx(
            players / 1000 * alone.players_left, rel=1e-4
        )


def test_frames_and_datasets_show_the_groups():
    result = pp.solve_fokker_planck(SHARKS, TIMES, tol=1e-2)
    data, frame = result.to_xarray([10, 20]), result.to_frame()
    assert frame["chip_share: sharks"].tolist() == result.groups["sharks"].chip_share.tolist()
    assert data.players_left_by_group.sum("group").values == pytest.approx(result.players_left)
    assert data.density_by_group.dims == ("time", "group", "stack")


@pytest.mark.parametrize(
    ("solve", "cause"),
    [
        (lambda: pp.solve_fokker_planck(SHARKS, 9, method="spectral"), "groups needs method"),
        (
            lambda: pp.solve_fokker_planck(SHARKS, 9, extra_term=lambda p, t: p),
            "cannot take groups",
        ),
        (lambda: pp.solve_backward(SHARKS, who="whales"), "'whales'.*'sharks'.*'others'"),
    ],
)
def test_what_cannot_take_the_groups_says_so(solve, cause):
    with pytest.raises(pp.InputError, match=cause):
        solve()


def test_ties_in_a_group_that_plays_no_small_pots_are_refused():
    with pytest.raises(pp.ConvergenceError, match="ties"):
        pp.solve_fokker_planck(replace(SHARKS, sigma=0, terms=[pp.SmallPots(2, who="sharks")]), 75)
