"""The play-out within a forecast: small fields, endgames, rebuys and one player's prospects."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import erf

import pokerphysics as pp
from pokerphysics.events import Profile, Structure
from pokerphysics.events._forecast import outlook

SHEET = Structure(100 * 1.4 ** np.arange(30), 20)
STEADY = Profile(sigma=2, all_in_rate=0, deals_per_hour=60, spread=0)


def forecast(players, **options):
    return pp.forecast(SHEET, players=players, stack=10_000, **{"profile": "home", **options})


def still_playing(stack, chips, variance):
    """The chance that Brownian motion from `stack` has touched neither 0 nor `chips`."""
    k = np.arange(1, 2000, 2) * np.pi
    return np.sum(4 / k * np.sin(k * stack / chips) * np.exp(-(k**2) * variance / (2 * chips**2)))


def test_heads_up_is_a_gamblers_ruin():
    sheet, field = Structure([6000] * 20, 30), {"players": 24, "stack": 10_000, "after_level": 0}
    lopsided, even = (
        pp.forecast(sheet, **field, profile=STEADY, stacks=[short, 240_000 - short])
        for short in (4000, 120_000)
    )
    for result, short in ((lopsided, 4000), (even, 120_000)):
        times = result.finish.earliest, result.finish.minutes, result.finish.latest
        chances = [still_playing(short, 240_000, 12_000**2 * minutes) for minutes in times]
        assert chances == pytest.approx([0.95, 0.5, 0.05], abs=0.02)
    assert lopsided.finish.latest < even.finish.latest / 5


def test_a_small_field_thins_as_an_error_function():
    result = forecast(20, profile=STEADY)
    exact = 20 * erf(10_000 / np.sqrt(2 * np.cumsum(80 * SHEET.big_blinds**2)))
    assert result.levels.players_left[:11] == pytest.approx(exact[:11], abs=0.25)


def test_a_profile_may_depend_on_the_time_and_the_depth():
    halved = replace(STEADY, sigma=lambda time, depth: 1.0 if time > 100 and depth > 0 else 2.0)
    blinds = SHEET.big_blinds / np.where(np.arange(30) < 5, 1, 2)
    same = pp.forecast(Structure(blinds, 20), players=9, stack=10_000, profile=STEADY)
    assert forecast(9, profile=halved).finish.minutes == pytest.approx(same.finish.minutes)


@pytest.mark.parametrize("extras", [{}, {"rebuys": 20, "add_ons": 25, "late_levels": 6.5}])
def test_nothing_jumps_where_the_equation_takes_over(extras):
    small, large = forecast(40, **extras), forecast(41, **extras)
    for players in (1, 9, 20):
        before, after = (vars(result.time_at(players)) for result in (small, large))
        for name in ("earliest", "clock_minutes", "latest"):
            assert after[name] == pytest.approx(before[name], abs=5)  # a quarter of a level
    assert large.levels.median_stack[:12] == pytest.approx(small.levels.median_stack[:12], rel=0.07)


def test_nothing_jumps_when_the_last_players_are_played_out():
    result = forecast(300)
    minutes = np.linspace(result.time_at(60).minutes, result.time_at(25).minutes, 400)
    for counts in (result.players_left_at(minutes), *result.interval_at(minutes)):
        assert np.abs(np.diff(counts)).max() < 0.6


@pytest.mark.parametrize(("players", "rebuys"), [(24, 1), (24, 12), (4, 30), (600, 300)])
def test_rebuys_refill_seats_as_often_as_expected(players, rebuys):
    result = forecast(players, rebuys=rebuys, late_levels=6)
    levels, event = result.levels, result._course.event
    assert levels.most.max() <= players
    assert (levels.players_left * levels.mean_stack)[5:] == pytest.approx((players + rebuys) * 1e4)
    if players > 40:  # the chance comes from play-outs, which the equation checks
        bought = event.evolve(np.array([120.0])).entries[0]
    else:
        bought = event.play_out(0).runs(event.present, 4000, np.random.default_rng(5)).rebuys.mean()
    assert bought == pytest.approx(rebuys, rel=0.08)


@pytest.mark.parametrize("players", [12, 500])
def test_add_ons_for_all_are_a_deeper_stack(players):
    early = {"late_levels": 0.5, "add_ons": players, "add_on_chips": 20_000, "profile": STEADY}
    result = forecast(players, **early)
    deep = pp.forecast(SHEET, players=players, stack=30_000, profile=STEADY)
    assert result.levels.mean_stack[0] == pytest.approx(30_000, rel=1e-4)
    assert result.levels.players_left[:12] == pytest.approx(deep.levels.players_left[:12], rel=0.03)


def test_add_ons_need_players_to_take_them():
    assert "left to take the 12" in forecast(12, add_ons=12, late_levels=8).notes[-1]


@pytest.mark.parametrize(("players", "late"), [(16, 3), (45, 3), (2, 60)])
def test_milestones_agree_with_the_table_while_entry_is_open(players, late):
    result = forecast(players, late_entries=late, late_levels=14, profile="online")
    levels = result.levels
    for moment in map(result.time_at, (1, 3, 9)):
        assert (levels.players_left[levels.minutes >= moment.minutes] <= moment.players + 0.5).all()
        if moment.minutes > 0:
            assert result.players_left_at(moment.minutes - 1e-6) > moment.players + 0.5 - 1e-3


def test_confidence_shortens_the_levels():
    result = forecast(9, finish_in="4h", confidence=0.95)
    sheet = SHEET.with_level_minutes(result.level_minutes + 1)
    longer = pp.forecast(sheet, players=9, stack=10_000)
    assert result.finish.latest <= 240 < longer.finish.latest


@pytest.mark.parametrize("players", [9, 200])
def test_a_forecast_can_be_pickled(players):
    result = forecast(players, rebuys=players, late_levels=4)
    copy = pickle.loads(pickle.dumps(result))
    assert copy.finish == result.finish
    assert copy.levels.leader.tolist() == result.levels.leader.tolist()


def test_equal_stacks_have_equal_prospects():
    mine = forecast(12, paid="25%").outlook(10_000, [60, 40, 20])
    assert (mine.cash, mine.final_table, mine.win) == pytest.approx(
        (1 / 4, 3 / 4, 1 / 12), abs=7e-3
    )
    assert mine.value == pytest.approx(10, rel=0.02)


@pytest.mark.parametrize("profile", ["live", "online"])
def test_the_value_is_good_to_1_percent_and_says_so(profile):
    prizes = 1 / np.arange(1, 24)
    mine = forecast(150, profile=profile).outlook(10_000, prizes)
    assert 0 < mine.value_error < 0.01 * mine.value
    assert mine.value == pytest.approx(prizes.sum() / 150, abs=3 * mine.value_error)  # by symmetry


def test_most_of_a_large_fields_chips_are_worth_most_of_first_prize():
    mine = forecast(500).outlook(4_500_000, [100, 10])
    assert (mine.win, mine.value) == pytest.approx((0.9, 91), rel=0.01)


def test_a_heads_up_stack_lasts_as_long_as_a_gamblers_ruin():
    result = pp.forecast(Structure([500] * 50, 60), players=2, stack=10_000, profile=STEADY)
    mine = result.outlook(4000, [70, 30])
    assert mine.minutes == pytest.approx(4000 * 16_000 / 1000**2, rel=0.02)
    assert mine.value == pytest.approx(30 + 40 * 0.2)


def test_the_play_out_and_the_backward_equation_give_the_same_prospects(monkeypatch):
    steady = replace(Profile.named("home"), spread=0)
    result = forecast(100, paid=15, rebuys=40, late_levels=6, profile=steady)
    played = vars(result.outlook(20_000, np.arange(15, 0, -1)))
    monkeypatch.setattr(outlook, "_MOST_PLAYED", 99)
    solved = vars(result.outlook(20_000, np.arange(15, 0, -1)))
    assert solved.pop("value_error") is None
    assert played.pop("value_error") > 0
    assert solved == pytest.approx(played, rel=0.04)


@pytest.mark.parametrize(
    ("stack", "payouts", "message"),
    [(60_000, None, "chips in play"), (0, None, "stack"), (5000, [1] * 7, "number of prizes")],
)
def test_impossible_prospects_are_refused(stack, payouts, message):
    with pytest.raises(pp.InputError, match=message):
        forecast(6).outlook(stack, payouts)
