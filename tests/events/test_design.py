import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pokerphysics as pp
from pokerphysics.events import Structure
from pokerphysics.events._design.ladder import ladders

GAME = {"players": 12, "stack": 10_000, "finish_in": "4h", "chips": [25, 100, 500, 1000]}


CHIP_SETS = [
    [25, 100, 500, 1000],
    [100, 500, 1000, 5000],
    [5, 25, 100, 500],
    [1, 5, 25, 100],
    [10, 50, 100, 500],
    [50, 100, 500, 2500],
    [0.05, 0.25, 1, 5],
]


def assert_even(blinds, chips):
    """Round, payable and evenly rising; only a small blind of one chip has to double."""
    digits = {float(f"{blind:.5e}"[:7]) for blind in blinds}
    assert digits <= {1, 1.2, 1.5, 1.6, 2, 2.5, 3, 4, 5, 6, 8}
    assert ((blinds / 2 / chips[0]).round(6) % 1 == 0).all()
    rises = (blinds[1:] / blinds[:-1]).round(9)
    if blinds[0] == 2 * chips[0]:
        assert rises[0] == 2
        rises = rises[1:]
    assert ((rises >= 1.2) & (rises <= 1.67)).all()
    assert (np.abs(np.diff(rises)).round(9) <= 0.3).all()


@pytest.mark.parametrize("chips", CHIP_SETS)
def test_every_ladder_is_even(chips):
    firsts = [round(count * chips[0], 2) for count in (2, 4, 8, 20, 40)]
    for blinds in (found := ladders(np.array(chips, float), firsts, top=5000 * chips[0])):
        assert_even(blinds, chips)
        assert blinds[-2] < 5000 * chips[0] <= blinds[-1]
    assert len(found) > 5 * len(firsts)


@settings(max_examples=6)
@given(
    players=st.integers(6, 40),
    chips=st.sampled_from(CHIP_SETS),
    depth=st.sampled_from([100, 200, 300, 400, 800]),
    minutes=st.integers(180, 420),
)
def test_a_plausible_request_gives_an_even_sheet_that_uses_the_time(players, chips, depth, minutes):
    plan = pp.events.design(players=players, stack=depth * chips[0], finish_in=minutes, chips=chips)
    assert_even(plan.structure.big_blinds, chips)
    assert 0.92 * minutes < plan.finish.clock_minutes <= minutes
    assert len(plan.notes) == 1  # that of the profile


@pytest.mark.parametrize(
    ("changes", "note"),
    [
        (
            {"stack": 5000, "chips": [100, 500]},
            "25 big blinds; for 50, give a stack of 10,000",
        ),
        ({"first_big_blind": 400}, "only 25 big blinds; for 50, start at a big blind of 200"),
        ({"level_minutes": 40}, "allow more time, or shorter levels"),
        ({"finish_in": 50}, "-minute levels leave too few deals"),
        ({"late_levels": 14, "rebuys": 3}, "for 15, close it after level"),
    ],
)
def test_a_poor_event_is_told_what_to_change(changes, note):
    assert note in pp.events.design(**{**GAME, **changes}).notes[0]


def test_a_design_keeps_late_entrants_deep_if_it_can():
    plan = pp.events.design(**GAME, late_levels=8, late_entries=4)
    assert plan.structure.big_blinds[7] <= 10_000 / 15


def test_a_chip_leaves_at_the_first_break_after_its_last_use():
    blinds, breaks = [50, 200, 250, 400, 1000, 2000, 4000], [0, 10, 0, 10, 0, 0, 0]
    chips = [25, 100, 500, 1000]
    assert Structure(blinds, 20, breaks=breaks).colour_ups(chips) == {25: 4, 100: 4, 500: 5}
    assert Structure(blinds, 20).colour_ups(chips) == {25: 3, 100: 4, 500: 5}
    assert Structure(blinds, 20, antes=100).colour_ups(chips) == {25: 3}
    assert Structure([0.1, 0.3, 0.5, 1.5], 20).colour_ups([0.05, 0.25]) == {0.05: 2}


@pytest.mark.parametrize(
    "changes", [{}, {"rebuys": 6, "late_levels": 4, "level_minutes": 12, "confidence": 0.95}]
)
def test_a_design_ends_on_time(changes):
    plan = pp.events.design(**GAME, **changes)
    sheet = plan.structure
    assert 225 < (plan.finish.latest if changes else plan.finish.clock_minutes) <= 240
    assert set(sheet.minutes) == {changes.get("level_minutes", plan.level_minutes)}
    assert set(sheet.breaks) == {0, 10}
    assert sheet.big_blinds[0] == 100
    assert plan.finish.latest < sheet.clock_minutes(sheet.ends[-1])
    assert plan.profile.name == "home"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"chips": [5000]}, "smaller chips"),
        ({"chips": [7, 49]}, "no round blinds"),
        ({"late_levels": 40}, "close entry sooner"),
        ({"chips": [0, 25]}, "chips"),
        ({"first_big_blind": 60}, "big blind of 50"),
        ({"level_minutes": 12.5}, "whole number"),
        ({"level_minutes": 60, "first_big_blind": 100}, "allow more time"),
        ({"players": 1}, "players"),
    ],
)
def test_an_impossible_design_is_refused(changes, message):
    with pytest.raises(pp.InputError, match=message):
        pp.events.design(**{**GAME, **changes})
