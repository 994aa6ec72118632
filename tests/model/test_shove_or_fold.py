"""The one-card game, against the cards themselves."""

import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pokerphysics as pp
from pokerphysics import formulas
from pokerphysics.model.primitives import jumps
from pokerphysics.model.term import reduced

CARDS = (np.arange(2000) + 0.5) / 2000
stacks, curvatures = st.floats(1.1, 60), st.sampled_from([0.2, 0.6, 1, 2])


@given(x=stacks, y=stacks, mine=curvatures, theirs=curvatures)
def test_no_card_gains_by_leaving_the_thresholds(x, y, mine, theirs):
    m = min(x, y)
    lost, folded, stolen, won = (x + np.array([-m, -1, 1, m])) ** mine
    beaten, passed, doubled = (y + np.array([-m, -1, m])) ** theirs
    fold_below, call_above = formulas.shove_or_fold_thresholds(
        formulas.shove_or_fold_folds_needed(lost, folded, stolen),
        formulas.shove_or_fold_equity_needed(beaten, passed, doubled),
    )
    beats = np.maximum(CARDS - call_above, 0)
    shoving = call_above * stolen + beats * won + (1 - call_above - beats) * lost - folded
    equity = np.maximum(CARDS - fold_below, 0) / (1 - fold_below)
    calling = equity * doubled + (1 - equity) * beaten - passed
    assert (shoving * np.sign(CARDS - fold_below)).min() > -1e-9
    assert (calling * np.sign(CARDS - call_above)).min() > -1e-9


def test_the_chances_count_the_pairs_of_cards():
    mine, theirs = np.meshgrid(CARDS[::4], CARDS[1::4])
    shoves, calls = mine > 0.2, theirs > 0.7
    results = [~shoves, shoves & ~calls, calls & (mine > theirs), shoves & calls & (mine < theirs)]
    expected = [result.mean() for result in results]
    assert formulas.shove_or_fold_chances(0.2, 0.7) == pytest.approx(expected, abs=5e-4)


def test_the_term_is_borels_game_or_a_coin():
    term = pickle.loads(pickle.dumps(pp.ShoveOrFold(0.1, ante=2, who="a", against=["b"])))
    (encounter,) = reduced(term)
    assert (encounter.name, encounter.who, encounter.against) == ("ShoveOrFold", "a", ("b",))
    rates, gains = jumps(encounter, np.array([6.0, 50, 0.5]), np.array([9.0, 2, 7]))
    np.testing.assert_allclose(
        rates.T * 10, [[1 / 4, 3 / 8, 1 / 8, 1 / 4], [0, 0, 0.5, 0.5], [0, 0, 0.5, 0.5]], atol=1e-15
    )
    assert gains.T.tolist() == [[-2, 2, 6, -6], [-2, 2, 2, -2], [-0.5, 0.5, 0.5, -0.5]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"ante": 0}, "ante"), ({"rate": -1}, "rate"), ({"against": 3}, "against")],
)
def test_bad_arguments_are_refused(options, cause):
    with pytest.raises(pp.InputError, match=cause):
        pp.ShoveOrFold(**{"rate": 0.1} | options)
