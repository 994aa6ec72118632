"""The cross-checks pass a right model, and each turns red on the fault that it is there for."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

import pokerphysics as pp
from pokerphysics.solvers._finite_volume import binding, equation, quadrature, sines
from pokerphysics.solvers._problem.rules import Rules
from pokerphysics.solvers._scaling.model import LateModel
from pokerphysics.validation._model import trial
from pokerphysics.validation._model.orders import Window

BLINDS = pp.ExponentialBlinds(1, 100)
HALF_POTS = pp.Tournament(6, 15, BLINDS, all_in_rate=0.01, terms=[pp.Duel(0.02, stake=0.5)])
GROUPS = pp.Group("sharks", 0.4, win_chance=0.75), pp.Group("fish", 0.6, win_chance=0.3)
SHARKS = pp.Tournament(100, 20, BLINDS, sigma=1.5, all_in_rate=0.04, groups=GROUPS)
UNEVEN = pp.Encounter(
    lambda x, y: 0.04 * x / (x + y), [(0.3, np.minimum), (0.7, lambda x, y: -np.minimum(x, y) / 4)]
)
BULLY = pp.Tournament(100, 20, BLINDS, sigma=1.5, all_in_rate=0, terms=[UNEVEN])


@dataclass(frozen=True)
class OpenDoors(pp.terms.Term):
    def parts(self):
        return [pp.LateEntry(80, until=30, who="fish"), pp.Rebuy(0.9, until=20, who="sharks")]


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


def test_a_term_that_starts_after_the_last_deal_is_named():
    entries = [pp.LateEntry(2, until=20, name="early"), pp.LateEntry(2, since=5000, until=5010)]
    report = pp.validate(tournament=replace(HALF_POTS, terms=entries), only=["model-keeps-chips"])
    note = report.outcomes["model-keeps-chips"].note
    assert "was not reached, since it starts at deal 5,000" in note
    assert "early" not in note


def test_a_late_change_in_a_function_of_time_is_checked_or_named(monkeypatch):
    model = replace(SHARKS, groups=(), sigma=lambda time, depth: 4 if 170 <= time < 180 else 1.5)
    only = ["model-keeps-players", "model-against-particles"]
    balance, particles = pp.validate(tournament=model, only=only).outcomes.values()
    assert (balance.verdict, "not reached" in balance.note) == ("confirmed", False)
    assert "The change in sigma at deal 170 was not reached" in particles.note
    right = Rules.at
    monkeypatch.setattr(
        Rules, "at", lambda rules, time, mean: right(rules, time, mean)._replace(variances=(2.25,))
    )
    assert verdicts(model, "keeps-players") == ["failed"]


def test_a_rate_that_steps_is_promised_no_order():
    step = pp.Duel(lambda shorter: np.where(shorter < 10, 0.05, 0.005), name="push or fold")
    assert set(Window.at(replace(BULLY, terms=[UNEVEN, step]), 50, 30).rough()) == {step.name}


def test_all_ins_alone_are_checked_with_their_ties():
    report = pp.validate(tournament=replace(HALF_POTS, sigma=0, terms=[]))
    skipped = [name for name, each in report.outcomes.items() if each.verdict == "skipped"]
    assert (report.passed, skipped) == (True, ["model-order-in-space", "model-scaling-law"])


def test_a_sigma_that_steps_is_confirmed():
    pots = pp.SmallPots(lambda x: np.where(x < 10, 3, 0))
    model = replace(BULLY, sigma=1, terms=[pots])
    found = verdicts(model, "keeps-players", "against-particles", "scaling-law")
    assert found == ["confirmed"] * 3


def test_a_wrong_table_of_jumps(monkeypatch):
    assert verdicts(BULLY, "keeps-players", "against-particles") == ["confirmed"] * 2
    right = quadrature.jumps
    monkeypatch.setattr(
        quadrature, "jumps", lambda rule, x, y: (right(rule, x, y)[0][::-1], right(rule, x, y)[1])
    )
    found = verdicts(BULLY, "keeps-chips", "keeps-players", "against-particles")
    assert found == ["confirmed", "failed", "failed"]


def test_a_rate_that_is_off_by_one_part_in_fifty(monkeypatch):
    right = binding.roles
    monkeypatch.setattr(binding, "roles", lambda *arguments: 1.02 * right(*arguments))
    assert verdicts(HALF_POTS, "keeps-chips", "keeps-players") == ["confirmed", "failed"]


def test_skill_that_the_solver_takes_against_a_half_and_not_by_log5(monkeypatch):
    assert verdicts(SHARKS, "keeps-players", "against-particles") == ["confirmed"] * 2
    right = binding.roles

    def wrong(encounter, *sides):
        even = ([replace(g, win_chance=max(g.win_chance, 0.5)) for g in side] for side in sides)
        return right(encounter, *even)

    for module in (binding, sines):
        monkeypatch.setattr(module, "roles", wrong)
    found = verdicts(SHARKS, "keeps-chips", "keeps-players", "against-particles")
    assert found == ["confirmed", "failed", "failed"]


def test_entries_that_go_to_the_wrong_group(monkeypatch):
    model = replace(SHARKS, all_in_rate=0.01, terms=[OpenDoors()])
    assert verdicts(model, "keeps-players", "against-particles") == ["confirmed"] * 2
    right = Rules.entering
    monkeypatch.setattr(Rules, "entering", lambda rules, time: right(rules, time)[..., ::-1])
    assert verdicts(model, "keeps-players", "against-particles") == ["failed"] * 2


def test_a_group_too_small_for_particles_is_named():
    model = replace(SHARKS, groups=[pp.Group("one", 1e-5, 0.6), pp.Group("rest", 1 - 1e-5)])
    (found,) = pp.validate(tournament=model, only="model-against-particles").outcomes.values()
    assert (found.verdict, "“one” is left out" in found.note) == ("confirmed", True)


def test_a_term_that_loses_chips(monkeypatch):
    right = equation.Equation.meetings

    def leaky(self, counts):
        change, knockouts = right(self, counts)
        return change - 1e-6 * counts, knockouts

    monkeypatch.setattr(equation.Equation, "meetings", leaky)
    assert verdicts(HALF_POTS, "keeps-chips") == ["failed"]


def test_a_term_that_the_scaling_solver_leaves_out(monkeypatch):
    monkeypatch.setattr(LateModel, "is_the_papers", True)
    assert verdicts(HALF_POTS, "scaling-law") == ["failed"]


def test_a_model_that_cannot_be_solved_fails_with_the_reason():
    report = pp.validate(tournament=replace(HALF_POTS, terms=[pp.Duel(lambda shorter: -shorter)]))
    assert not report.passed
    assert "the rate of Duel" in report.outcomes["model-keeps-chips"].note
