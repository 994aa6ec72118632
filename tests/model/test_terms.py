import math
import pickle
from dataclasses import replace

import numpy as np
import pytest

import pokerphysics as pp

STACKS = np.array([0.5, 2.0, 8.0, 40.0])
BLINDS = pp.ExponentialBlinds(1, 400)


def test_the_papers_model_is_two_terms_and_the_users_follow():
    mine = [pp.Duel(0.1), pp.Duel(0.2, 0.5), pp.Duel(0.3, name="all-ins"), pp.Rebuy(0.5, 9)]
    tournament = pp.Tournament(10, 50, BLINDS, sigma=lambda time, depth: depth / 10, terms=mine)
    pots, all_ins, *rest = tournament.terms_at(0, 30)
    assert (pots.variance_at(STACKS), all_ins.rate_at(STACKS), all_ins.stake) == (9, 2 / 400, 1)
    assert [term.name for term in rest] == ["Duel", "Duel 2", "all-ins 2", "Rebuy"]
    assert replace(tournament, players=20).terms == tuple(rest)


def test_a_tournament_of_plain_terms_is_a_value():
    tournament = pp.Tournament(10, 50, BLINDS, terms=[pp.Drift(np.sqrt), pp.LateEntry(5, 9)])
    assert {pickle.loads(pickle.dumps(tournament))} == {tournament}


def test_a_function_may_give_one_number_and_may_change_its_argument():
    def in_place(stacks):
        stacks /= 2
        return stacks

    stacks = STACKS.copy()
    assert pp.Duel(lambda shorter: 3).rate_at(stacks).tolist() == [3] * 4
    assert pp.Duel(in_place).rate_at(stacks).tolist() == [0.25, 1, 4, 20]
    assert stacks.tolist() == STACKS.tolist()


def refuses_deep_stacks(stacks):
    if np.any(stacks > 5):
        raise KeyError("deep")
    return stacks


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda m: 5 - m, "is -3 at a stack of 8 blinds"),
        (lambda m: np.log(m - 1), "is nan at a stack of 0.5 blinds"),
        (lambda m: 1 / (m - 2) ** 2, "is inf at a stack of 2 blinds"),
        (lambda m: m[:2], r"4 stacks from 0.5 to 40 blinds .* shape \(2,\)"),
        (lambda m: None, "one real number for each stack"),
        (lambda m: m * 1j, "one real number for each stack"),
        (refuses_deep_stacks, "KeyError .* at a stack of 8 blinds"),
        (lambda m: 1 if m < 5 else 0, "ValueError .* np.where"),
        (lambda m: math.exp(-m), "TypeError .* np.vectorize"),
    ],
)
def test_a_bad_function_is_named_with_its_term_and_the_stack(function, cause):
    with pytest.raises(pp.InputError, match=f"the rate of shoves.*{cause}"):
        pp.Duel(function, name="shoves").rate_at(STACKS)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: pp.Duel(-1), "rate of Duel"),
        (lambda: pp.Duel(0.1, stake=50), "stake of Duel"),
        (lambda: pp.Duel(lambda time, depth: 1), r"rate\(shorter\)"),
        (lambda: pp.SmallPots(math.nan), "sigma of SmallPots"),
        (lambda: pp.Drift("fast"), "velocity of Drift"),
        (lambda: pp.Rebuy(60, 300), "chance of Rebuy"),
        (lambda: pp.Rebuy(0.5, math.inf), "close of Rebuy"),
        (lambda: pp.Tournament(9, 9, BLINDS, terms=[pp.Duel]), "list of Duel"),
        (lambda: pp.Tournament(9, 9, BLINDS, terms=[pp.Rebuy(0.6, 9)] * 2), "add up to 1.2"),
    ],
)
def test_bad_terms_are_refused(make, cause):
    with pytest.raises(pp.InputError, match=cause):
        make()
