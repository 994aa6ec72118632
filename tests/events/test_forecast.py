import json
import math
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import erf

import pokerphysics as pp
from pokerphysics.events import Observations, Profile, Structure, read_observations
from pokerphysics.events._forecast.course import Course
from pokerphysics.events._forecast.endgame import WORK
from pokerphysics.events._forecast.event import Event

ROOT = Path(__file__).parents[2]
BLINDS = np.array([100, 150, 200, 300, 400, 600, 800, 1000, 1500, 2000, 3000, 4000, 6000, 8000])
BLINDS = np.append(BLINDS, 8000 * 1.4 ** np.arange(1, 14))
SHEET = Structure(BLINDS, 20, breaks=np.tile([0, 0, 10], 9))
FIELD = {"players": 200, "stack": 10_000}
NO_ALL_INS = Profile(sigma=2, all_in_rate=0, deals_per_hour=45)


@pytest.fixture(scope="module")
def plain():
    return pp.forecast(SHEET, **FIELD, paid=24)


@pytest.mark.parametrize(("antes", "weight"), [(0, 1), (1, 4 / 3), (1 / 8, 1 + 9 / 24)])
def test_without_all_ins_the_field_is_an_error_function(antes, weight):
    sheet = Structure(BLINDS, 20, antes=antes * BLINDS)
    result = pp.forecast(sheet, players=1000, stack=10_000, profile=NO_ALL_INS)
    tau = np.cumsum((2 * weight * BLINDS) ** 2 * 15)

    def exact(minutes):
        return 1000 * erf(10_000 / np.sqrt(2 * np.interp(minutes, sheet.ends, tau)))

    levels = result.levels
    solved = np.flatnonzero(levels.players_left > 40)  # the rest are played out
    assert levels.players_left[solved] == pytest.approx(exact(levels.minutes[solved]), rel=2e-3)
    between = np.linspace(20, result.time_at(3).minutes, 300)
    assert result.players_left_at(between) == pytest.approx(exact(between), rel=0.02)
    assert exact(result.finish.minutes) == pytest.approx(1.5, abs=0.1)
    # Late on, the stacks follow Wigner's law, whose quantiles are √(−4 ln(1 − q) / π).
    for row, tolerance in ((solved[-1], 2e-3), (solved[-1] + 2, 0.05)):
        short, median = np.sqrt(-4 * np.log([0.9, 0.5]) / np.pi) * levels.mean_stack[row]
        assert levels.short_stack[row] == pytest.approx(short, rel=tolerance)
        assert levels.median_stack[row] == pytest.approx(median, rel=tolerance)


@pytest.mark.parametrize(("name", "stack"), [("live", 80_000), ("online", 10_000)])
def test_counts_at_any_minute_are_the_solvers(name, stack):
    profile, minutes = replace(Profile.named(name), slowest_doubling=None), np.linspace(20, 330, 50)
    pace = profile.deals_per_hour / 60
    blinds = pp.LevelBlinds(BLINDS, 20 * pace)
    model = pp.Tournament(5000, stack, blinds, sigma=profile.sigma, all_in_rate=profile.all_in_rate)
    exact = pp.solve_fokker_planck(model, minutes * pace, method="spectral", tol=1e-3)
    result = pp.forecast(SHEET, players=5000, stack=stack, profile=profile)
    assert result.players_left_at(minutes) == pytest.approx(exact.players_left, rel=0.02)


def test_breaks_move_the_clock_and_nothing_else(plain):
    unbroken = pp.forecast(Structure(BLINDS, 20), **FIELD)
    assert unbroken.finish.minutes == plain.finish.minutes == unbroken.finish.clock_minutes
    assert plain.finish.clock_minutes == plain.finish.minutes + 10 * ((plain.finish.level - 1) // 3)
    assert plain.levels.clock_minutes[:4].tolist() == [20, 40, 60, 90]


def test_milestones_agree_with_the_counts_and_their_intervals(plain):
    assert plain.bubble.minutes < plain.final_table.minutes < plain.finish.minutes
    assert plain.players_left_at([0, plain.finish.minutes, math.inf]) == pytest.approx(
        [200, 1.5, 1]
    )
    assert plain.players_left_at(plain.final_table.minutes) == pytest.approx(9.5)
    early, late = SHEET.play_minutes([plain.bubble.earliest, plain.bubble.latest])
    bounds = plain.interval_at(early)[0], plain.interval_at(late)[1]
    assert bounds == pytest.approx((24.5, 24.5), abs=0.05)  # one run of the play-out is a step
    assert pp.forecast(SHEET, players=6, stack=10_000).final_table is None


@pytest.mark.parametrize(("late", "name"), [(10, "home"), (11, "live")])
def test_the_default_profile_goes_by_the_people(late, name):
    field = {"players": 30, "stack": 10_000, "late_entries": late, "late_levels": 2}
    plan = pp.events.design(**field, finish_in="4h", chips=[25, 100, 500])
    again = pp.forecast(plan.structure, **field)
    assert (plan.profile.name, again.profile.name) == (name, name)
    assert again.finish == plan.finish
    assert f"the {name} profile" in repr(again)


def test_re_entries_count_as_entries_and_rebuys_do_not():
    field = {"players": 240, "stack": 10_000, "late_levels": 6, "paid": "15%"}
    entered, bought = (pp.forecast(SHEET, **field, **{key: 60}) for key in ("re_entries", "rebuys"))
    assert (entered.paid, bought.paid) == (45, 36)
    assert entered.finish == bought.finish
    few = {**field, "players": 4, "paid": "50%"}
    assert pp.forecast(SHEET, **few, re_entries=8).paid == 4  # nobody is paid twice


def test_rule_of_20(plain):
    assert plain.rule_of_20_at([0, 150, 160, 161]) == pytest.approx([200, 100, 100, 200 / 3])


def test_a_short_sheet_is_continued_and_says_so(plain):
    short = pp.forecast(Structure(BLINDS[:8], 20), **FIELD)
    assert "runs out after level 8" in short.notes[-1]
    assert short.levels.players_left[:8] == pytest.approx(plain.levels.players_left[:8], rel=1e-3)
    assert short.levels.big_blind[8] == pytest.approx(1000 * 5 ** (1 / 5))
    assert not any("sheet" in note for note in plain.notes)


def test_a_fixed_all_in_rate_that_outruns_the_blinds_is_flagged():
    fixed = replace(Profile.named("online"), slowest_doubling=None)
    slow = pp.forecast(SHEET.with_level_minutes(90), **FIELD, profile=fixed)
    assert "big blinds in play" in slow.notes[-1]


def test_the_online_profile_follows_a_far_slower_event_than_it_was_fitted_to():
    sheet = pp.read_structure("sample:wsop_main_structure")
    seen = pp.events.read_observations("sample:wsop_main_2024_players_left")
    profile = replace(Profile.named("online"), deals_per_hour=30)
    result = pp.forecast(sheet, players=10_112, stack=60_000, profile=profile)
    fewest, most = result.interval_at(seen.play_minutes(sheet))
    assert ((fewest <= seen.players_left) & (seen.players_left <= most)).all()
    assert result.finish.earliest < sheet.starts[43] < result.finish.latest  # it ended in level 44


def test_very_deep_stacks_wait_for_the_blinds():
    sheet = Structure(100 * 1.3 ** np.arange(45), 60)
    level = pp.forecast(sheet, players=9, stack=1e6, profile="online").finish.level
    assert 9e6 / sheet.big_blinds[level - 1] < 500


def test_late_entrants_bring_their_chips():
    late = pp.forecast(SHEET, players=5, stack=10_000, late_entries=120, late_levels=6)
    chips = late.levels.players_left * late.levels.mean_stack
    assert chips[[0, 2, 5, -1]] == pytest.approx([250_000, 650_000, 1_250_000, 1_250_000])
    assert late.players_left_at(20) == pytest.approx(25, rel=0.02)
    assert late.final_table.minutes > 120
    prompt = pp.forecast(SHEET, players=125, stack=10_000)
    assert late.players_left_at(120) > prompt.players_left_at(120)


@pytest.mark.parametrize("pace", [15, 60])
def test_counts_recalibrate_the_pace(pace):
    field = {"players": 3000, "stack": 10_000}
    truth = pp.forecast(SHEET, **field, profile=replace(Profile.named("live"), deals_per_hour=pace))
    seen = Observations([7, 9, 11], truth.levels.players_left[[6, 8, 10]].round(), by="level")
    result = pp.forecast(SHEET, **field, observed=seen)
    assert result.profile.deals_per_hour == pytest.approx(pace, rel=0.06)
    assert result.players_left_at([0, 140, 180, 220]) == pytest.approx([3000, *seen.players_left])
    assert result.interval_at(220) == pytest.approx([seen.players_left[-1]] * 2)
    assert result.levels.number[0] == 12
    assert result.players_left_at(320) == pytest.approx(truth.players_left_at(320), rel=0.03)


def test_stacks_continue_by_the_method_of_images():
    stacks = np.tile([3000, 9000, 9000, 20_000, 55_000, 104_000], 20)
    result = pp.forecast(
        SHEET, players=400, stack=10_000, profile=NO_ALL_INS, stacks=stacks, after_level=8.5
    )
    tau = 4 * (7.5 * 1500**2 + 15 * 2000**2)
    assert result.players_left_at(200) == pytest.approx(erf(stacks / (2 * tau) ** 0.5).sum(), 2e-3)
    assert (result.start, result.notes) == (170, ())


def test_stacks_without_a_time_are_placed_by_their_number(plain):
    result = pp.forecast(SHEET, **FIELD, stacks=np.linspace(1e4, 14e4, 24))
    assert result.start == plain.bubble.minutes
    assert "--after-level" in result.notes[1]
    assert "90% of the chips" in result.notes[2]


@pytest.mark.parametrize(("target", "minutes"), [("5h", 300), (125, 125)])
def test_finish_in_gives_the_longest_level_that_ends_on_time(target, minutes):
    length = pp.forecast(SHEET, **FIELD, finish_in=target).level_minutes
    on_time, late = (pp.forecast(SHEET.with_level_minutes(length + x), **FIELD) for x in (0, 1))
    assert length == round(length)
    assert on_time.finish.clock_minutes <= minutes < late.finish.clock_minutes


def test_finish_in_leaves_the_levels_already_started():
    seen = Observations([6.5], [150], by="level")
    result = pp.forecast(SHEET, **FIELD, observed=seen, finish_in="5h")
    assert result.structure.minutes[:8].tolist() == [20] * 7 + [result.level_minutes]
    assert 285 < result.finish.clock_minutes <= 300


@settings(max_examples=15)
@given(
    rises=st.lists(st.floats(0.8, 2.5), min_size=1, max_size=12),
    minutes=st.floats(1, 120),
    players=st.integers(2, 5000),
    depth=st.floats(1, 3000),
    profile=st.sampled_from(["home", "live", "online"]),
)
def test_any_sheet_gives_an_orderly_forecast(rises, minutes, players, depth, profile):
    sheet = Structure(np.cumprod(rises), minutes)
    result = pp.forecast(sheet, players=players, stack=depth * rises[0], profile=profile)
    levels, finish = result.levels, result.finish
    for counts in (levels.fewest, levels.players_left, levels.most):
        assert (np.diff(counts, prepend=players) <= 1e-9).all()
    assert ((levels.fewest <= levels.players_left) & (levels.players_left <= levels.most)).all()
    assert levels.players_left[-1] == 1
    assert (levels.short_stack > 0).all()
    assert (np.diff([levels.short_stack, levels.median_stack, levels.leader], axis=0) >= 0).all()
    assert finish.earliest <= finish.clock_minutes <= finish.latest


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"players": 1}, "players"),
        ({"stack": 50}, "same chips"),
        ({"stack": math.nan}, "stack"),
        ({"profile": "casino"}, "'online'"),
        ({"seats": 11}, "seats"),
        ({"paid": 201}, "paid"),
        ({"late_entries": 5}, "--late-levels"),
        ({"late_entries": 5, "late_levels": 20}, "close entry sooner"),
        ({"paid": "150%"}, "percentage"),
        ({"paid": "most"}, "15%"),
        ({"re_entries": 5}, "--late-levels"),
        ({"re_entries": -1, "late_levels": 6}, "re_entries"),
        ({"rebuys": 5}, "--late-levels"),
        ({"rebuys": -1, "late_levels": 6}, "rebuys"),
        ({"add_ons": 201, "late_levels": 6}, "add_ons"),
        ({"add_on_chips": 5000}, "--add-ons"),
        ({"confidence": 0.9}, "--finish-in"),
        ({"stacks": [9e4, 8e4, 7e4], "after_level": 5}, "give everyone's stack"),
        ({"confidence": 90, "finish_in": "5h"}, "confidence"),
        ({"observed": [1, 2]}, "Observations"),
        ({"observed": Observations([2], [201], by="level")}, "only 200 entered"),
        ({"observed": Observations([2, 3], [150, 160], by="level")}, "grows"),
        ({"observed": Observations([20], [1], by="level")}, "over"),
        ({"observed": Observations([9999], [5], by="play")}, "missing levels"),
        ({"observed": Observations([9], [99], by="level"), "finish_in": 60}, "already passed"),
        ({"stacks": [12, 30], "after_level": 9}, "same chips"),
        ({"stacks": [0, 0]}, "number of stacks"),
        ({"after_level": 3}, "stacks"),
        ({"finish_in": "soon"}, "5h"),
        ({"finish_in": 10}, "allow more time"),
        ({"finish_in": "900h"}, "end sooner"),
    ],
)
def test_bad_input_is_refused(changes, message):
    with pytest.raises(pp.InputError, match=message):
        pp.forecast(SHEET, **{**FIELD, **changes})


def test_a_solver_that_fails_names_a_remedy_of_the_forecast(monkeypatch):
    def fail(*_, **__):
        raise pp.ConvergenceError("raise tol")

    monkeypatch.setattr("pokerphysics.events._forecast.event.solve_fokker_planck", fail)
    with pytest.raises(pp.ConvergenceError, match="check the blinds") as caught:
        pp.forecast(SHEET, **FIELD)
    assert "tol" not in str(caught.value)


def test_a_forecast_is_a_table(plain):
    frame = plain.to_frame()
    assert frame["players_left"].tolist() == plain.levels.players_left.tolist()
    assert frame.index.tolist() == plain.levels.to_frame().index.tolist()
    assert (frame.attrs["profile_name"], frame.attrs["units"]["leader"]) == ("live", "chips")


def test_the_live_profile_scores_what_its_fit_recorded():
    sheet = pp.read_structure(ROOT / "pokerphysics/data/wsop_main_structure.csv")
    seen = read_observations(ROOT / "pokerphysics/data/wsop_main_2024_players_left.csv")
    result, minutes = pp.forecast(sheet, players=10_112, stack=60_000), seen.play_minutes(sheet)
    # The score's standard deviation over seeds is 0.002 with the usual runs, and 0.0003 with these.
    steady = Course(Event(sheet, 10_112, 60_000, Profile.named("live")), 16 * WORK)
    score, error, by_rule = (
        np.sqrt(np.mean(np.log(left(minutes) / seen.players_left) ** 2))
        for left in (steady.players_left, result.players_left_at, result.rule_of_20_at)
    )
    recorded = json.loads((ROOT / "pokerphysics/events/profiles.json").read_text())["scores"]
    assert score == pytest.approx(recorded["live_in_sample"]["rms_log_error"], abs=0.002)
    assert error == pytest.approx(score, abs=4 * 0.002)
    assert error < 0.15
    assert by_rule == pytest.approx(1.13, abs=0.005)
    assert result.finish.earliest < 43.5 * 120 < result.finish.latest


def test_the_example_runs(capsys):
    runpy.run_path(str(ROOT / "examples/main_event.py"))
    assert "RMS log error 1.13: rule of 20" in capsys.readouterr().out
