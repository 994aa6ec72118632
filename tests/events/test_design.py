import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pokerphysics as pp
from pokerphysics.events._design.ladder import ladder, payable_blinds

GAME = {"players": 12, "stack": 10_000, "finish_in": "4h", "chips": [25, 100, 500, 1000]}


@settings(max_examples=50)
@given(
    chips=st.sets(st.sampled_from([0.05, 0.25, 1, 5, 10, 20, 25, 100, 500, 5000]), min_size=1),
    growth=st.floats(1.1, 2),
)
def test_a_ladder_rises_smoothly_in_blinds_that_the_chips_can_pay(chips, growth):
    chips = np.array(sorted(chips), float)
    blinds = ladder(payable_blinds(chips, 1e7), chips[0], growth, 1e6, 0)
    counts = (blinds[:, None] / chips).round(6)
    assert (counts % 1 == 0).any(axis=1).all()
    rises = blinds[1:] / blinds[:-1]
    assert blinds[-2] < 1e6 <= blinds[-1]
    assert 1 < rises.min() <= rises.max() <= max(2, 1.35 * growth)


@pytest.mark.parametrize(
    "changes", [{}, {"rebuys": 6, "late_levels": 4, "level_minutes": 12, "confidence": 0.95}]
)
def test_a_design_ends_on_time(changes):
    plan = pp.events.design(**GAME, **changes)
    sheet = plan.structure
    assert 225 < (plan.finish.latest if changes else plan.finish.clock_minutes) <= 240
    assert set(sheet.minutes) == {changes.get("level_minutes", 20)}
    assert set(sheet.breaks) == {0, 10}
    assert sheet.big_blinds[0] == 100
    assert plan.finish.latest < sheet.clock_minutes(sheet.ends[-1])
    assert plan.profile.name == "home"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"chips": [5000]}, "smaller chips"),
        ({"chips": [0, 25]}, "chips"),
        ({"first_big_blind": 60}, "big blind of 50"),
        ({"level_minutes": 12.5}, "whole number"),
        ({"level_minutes": 60}, "allow more time"),
        ({"players": 1}, "players"),
    ],
)
def test_an_impossible_design_is_refused(changes, message):
    with pytest.raises(pp.InputError, match=message):
        pp.events.design(**{**GAME, **changes})
