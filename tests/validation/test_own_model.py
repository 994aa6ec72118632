"""The cross-checks pass a right model, and each turns red on the fault that it is there for."""

from dataclasses import dataclass, replace

import numpy as np
import pytest
from pokerphysics.solvers._fokker_planck import finite_volume

import pokerphysics as pp
from pokerphysics.solvers._scaling.model import LateModel
from pokerphysics.validation._model import trial

BLINDS = pp.ExponentialBlinds(1, 100)
HALF_POTS = pp.Tournament(6, 15, BLINDS, all_in_rate=0.01, terms=[pp.Duel(0.02, stake=0.5)])


@pytest.fixture(autouse=True)
def fewer_particles(monkeypatch):
    monkeypatch.setattr(trial, "_PEAK", 600)


def verdicts(tournament, *checks):
    only = [f"model-{check}" for check in checks] or None
    report = pp.validate(tournament=tournament, only=only)
    assert all(each.ours or each.verdict == "skipped" for each in report.outcomes.values())
    return [each.verdict for each in report.outcomes.values()]


def test_a_right_model_is_confirmed_throughout():
    assert verdicts(HALF_POTS) == ["confirmed"] * 7


def test_a_home_game_skips_only_the_scaling_law():
    entries = [pp.Rebuy(0.7, until=40), pp.LateEntry(5, until=30)]
    game = pp.Tournament(9, 2000, pp.LevelBlinds([100, 200, 400], 20), sigma=2.5, terms=entries)
    report = pp.validate(tournament=game)
    assert (report.counts["confirmed"], report.counts["skipped"]) == (6, 1)
    assert "ExponentialBlinds" in report.outcomes["model-scaling-law"].note


def test_a_rate_that_steps_is_promised_no_order():
    step = pp.Duel(lambda shorter: np.where(shorter < 10, 0.05, 0.005), name="push or fold")
    report = pp.validate(tournament=replace(HALF_POTS, terms=[step]), only="model-order-in-time")
    assert "push or fold is not smooth" in report.outcomes["model-order-in-time"].note


def test_a_term_that_the_equation_gets_wrong(monkeypatch):
    right = finite_volume.discretise

    def wrong(term, *rest):
        return right(replace(term, stake=0.8) if term.name == "Duel" else term, *rest)

    monkeypatch.setattr(finite_volume, "discretise", wrong)
    assert verdicts(HALF_POTS, "keeps-chips", "against-particles") == ["confirmed", "failed"]


def test_a_term_that_loses_chips(monkeypatch):
    @dataclass
    class Leaky:
        operator: object

        def forward(self, counts):
            return self.operator.forward(counts) - 1e-6 * counts

    right = finite_volume.discretise

    def wrong(term, *rest):
        return Leaky(right(term, *rest)) if term.name == "Duel" else right(term, *rest)

    monkeypatch.setattr(finite_volume, "discretise", wrong)
    assert verdicts(HALF_POTS, "keeps-chips") == ["failed"]


def test_a_term_that_the_scaling_solver_leaves_out(monkeypatch):
    monkeypatch.setattr(LateModel, "is_the_papers", True)
    assert verdicts(HALF_POTS, "scaling-law") == ["failed"]


def test_a_model_that_cannot_be_solved_fails_with_the_reason():
    report = pp.validate(tournament=replace(HALF_POTS, terms=[pp.Duel(lambda shorter: -shorter)]))
    assert not report.passed
    assert "the rate of Duel" in report.outcomes["model-keeps-chips"].note
