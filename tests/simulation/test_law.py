"""The list of outcomes behind the fast engine, against exact values."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokerphysics import ExponentialBlinds, Tournament
from pokerphysics.model import betting
from pokerphysics.simulation._cards import alias, rules
from pokerphysics.simulation._cards.outcomes import (
    CALLED,
    betting_odds,
    list_outcomes,
    sigma_squared,
)
from pokerphysics.simulation._cards.outcomes import gains as gains_of


def odds(q, evaluation=None):
    tournament = Tournament(10, 10, ExponentialBlinds(1, 10))
    return betting_odds(rules.make_rules(tournament, q, evaluation))


@pytest.mark.parametrize("size", [2, 5, 10])
def test_without_all_ins_the_law_is_the_exact_rational_one(size):
    outcomes = list_outcomes(odds(0), size)
    ours = Counter()
    for chance, gains in zip(outcomes.probability, gains_of(outcomes, size), strict=True):
        ours[tuple(gains)] += chance
    exact = {gains: float(chance) for chance, gains in betting.outcomes(size)}
    assert dict(+ours) == pytest.approx(exact, rel=1e-13)


@pytest.mark.parametrize(
    ("size", "expected"), [(2, 17 / 36), (6, 0.990972562074), (10, 1.183188851943)]
)
def test_sigma_squared(size, expected):
    assert sigma_squared(odds(0), size) == pytest.approx(expected, abs=1e-12)


@settings(max_examples=15)
@given(q=st.floats(0, 1), size=st.integers(2, 10))
def test_outcomes_add_up_and_the_alias_table_keeps_them(q, size):
    outcomes = list_outcomes(odds(q), size)
    two_high_cards = 1 - (1 - q) ** size - size * q * (1 - q) ** (size - 1)
    called = outcomes.kind == CALLED
    assert outcomes.probability.sum() == pytest.approx(1, abs=1e-13)
    assert outcomes.probability[called].sum() == pytest.approx(two_high_cards, abs=1e-13)
    assert called[: size * (size - 1) // 2].sum() == called.sum()
    assert not gains_of(outcomes, size).sum(axis=1).any()

    table = alias.alias_table(outcomes.probability)
    keeps, aliases = (table >> 12) / 2**52, (table & 4095).astype(int)
    drawn = (keeps + np.bincount(aliases, 1 - keeps, 4096)) / 4096
    wanted = np.pad(outcomes.probability, (0, 4096 - called.size))
    assert drawn == pytest.approx(wanted, abs=1e-13)
    assert not drawn[wanted == 0].any()


@pytest.mark.parametrize("q", [0, 0.12345])
def test_a_tabulated_function_gives_the_closed_form(q):
    """The midpoint rule on 10,000 cells is off by about n (n + 1) h² / 24 < 1e-7."""
    exact, tabulated = odds(q), odds(q, lambda card, bets: card**bets)
    assert tabulated.entry == pytest.approx(exact.entry, abs=1e-7)
    assert np.concatenate(tabulated.wins) == pytest.approx(np.concatenate(exact.wins), abs=1e-7)


def test_a_threshold_rule_is_integrated_exactly():
    threshold = odds(0, lambda card, bets: card > 0.6)
    assert threshold.entry[1] == pytest.approx(0.4, abs=1e-13)
    assert threshold.wins[2] == pytest.approx([0.4 / 3, 1.3 / 3, 1.3 / 3], abs=1e-12)
