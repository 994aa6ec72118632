"""The report can fail: each injected fault turns the right claim red, and leaves another alone."""

import pytest

import pokerphysics as pp
from pokerphysics import formulas
from pokerphysics.model import betting
from pokerphysics.simulation._cards import outcomes


def verdicts(*names):
    outcomes = pp.validate(only=names).outcomes
    return [outcomes[name].verdict for name in names]


def test_the_claims_hold_without_a_fault():
    names = ("tail-rate", "coefficient-in-equation-18", "sigma-squared", "fast-against-reference")
    assert verdicts(*names) == ["confirmed", "corrected", "confirmed", "confirmed"]


def test_the_printed_coefficient_of_equation_18(monkeypatch):
    monkeypatch.setattr(formulas, "kernel_weights", lambda: (1 / 4, 1 / 2, 1 / 4))
    names = ("tail-rate", "coefficient-in-equation-18", "three-quarters-survive", "optimal-q")
    assert verdicts(*names) == ["failed", "failed", "failed", "confirmed"]


def test_a_q_that_counts_a_player_among_their_own_opponents(monkeypatch):
    assert verdicts("optimal-q") == ["confirmed"]
    monkeypatch.setattr(formulas, "optimal_all_in_probability", lambda n, t: (2 / (n * t)) ** 0.5)
    assert verdicts("optimal-q") == ["failed"]


def test_skill_mixed_by_another_rule_than_log5(monkeypatch):
    monkeypatch.setattr(
        pp.Group, "beats", lambda a, b: a.win_chance / (a.win_chance + b.win_chance)
    )
    assert verdicts("group-with-skill", "all-ins-only") == ["failed", "confirmed"]


def test_a_variance_that_ignores_the_rotation_of_the_blind(monkeypatch):
    monkeypatch.setattr(betting, "variance", lambda seats: 1.22407)
    report = pp.validate(only=["sigma-squared", "tail-rate"])
    assert [outcome.verdict for outcome in report.outcomes.values()] == ["confirmed", "failed"]
    assert report.outcomes["sigma-squared"].ours[0] == pytest.approx(-0.041, abs=0.005)


def test_a_deal_biased_towards_the_blinder(monkeypatch):
    fair = outcomes.betting_odds

    def biased(rules):
        odds = fair(rules)
        wins = [(0.25 + 0.75 * first, *(0.75 * w for w in rest)) for first, *rest in odds.wins]
        return odds._replace(wins=tuple(wins))

    monkeypatch.setattr(outcomes, "betting_odds", biased)
    report = pp.validate(only=["tail-rate", "sigma-squared", "fast-against-reference"])
    assert [o.verdict for o in report.outcomes.values()] == ["confirmed", "failed", "failed"]
    assert all(outcome.ours for outcome in report.outcomes.values())  # measured, not crashed
