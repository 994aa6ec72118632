"""Encounters, groups and kinds of term of one's own, before any tool takes them."""

import logging
from dataclasses import dataclass

import numpy as np
import pytest

import pokerphysics as pp
from pokerphysics.model.primitives import Diffusion, is_the_papers, jumps, pairings
from pokerphysics.model.start import checked_start
from pokerphysics.model.tournament import primitives

X, Y = np.array([[2.0], [30.0]]), np.array([5.0, 40.0])
GROUPS = [pp.Group("sharks", 0.25, win_chance=0.6), pp.Group("fish", 0.75, win_chance=0.45)]


def model(*terms, groups=(), **changes):
    return pp.Tournament(
        100, 20, pp.ExponentialBlinds(1, 100), terms=terms, groups=groups, **changes
    )


class Maniacs(pp.terms.Term):
    def __init__(self, rate):
        self.rate = rate

    def parts(self):
        return [pp.Duel(self.rate), pp.SmallPots(2.0)]


def test_a_kind_of_ones_own_reduces_to_primitives_under_its_own_name():
    *_, duel, pots, second, _ = primitives(model(Maniacs(0.05), Maniacs(0.2)))
    assert (duel.name, duel.rate, second.name, second.rate) == ("Maniacs", 0.025, "Maniacs 2", 0.1)
    assert pots == Diffusion(4.0, name="Maniacs")
    assert all(map(is_the_papers, primitives(model(Maniacs(0.05), pp.Rebuy(0.5, 9)))))


def test_parts_apply_within_the_groups_of_the_whole():
    @dataclass(frozen=True)
    class Style(pp.terms.Term):
        def parts(self):
            return [Maniacs(0.1), pp.Rebuy(0.5, 30)]

    style = Style(who="fish")
    assert [part.who for part in primitives(model(style, groups=GROUPS))[2:]] == ["fish"] * 3
    assert (style.keeps_chips, style.breaks) == (False, (30,))


@pytest.mark.parametrize(
    ("base", "override", "arguments"),
    [
        (pp.Duel, {"outcomes": ((0.4, 1), (0.6, -1))}, [0.1]),
        (pp.Duel, {"stake": 0.5}, [0.1]),
        (pp.Duel, {"rate_at": lambda self, m: m}, [0.1]),
        (pp.Rebuy, {"arrivals": lambda self, time, out: 1}, [0.5, 9]),
        (pp.terms.Term, {"arrivals": lambda self, time, out: 1}, []),
        (pp.terms.Term, {"keeps_chips": False}, []),
    ],
)
def test_a_subclass_that_would_be_ignored_in_part_is_refused(base, override, arguments):
    with pytest.raises(pp.InputError, match=f"Mine overrides {next(iter(override))}.*parts"):
        model(type("Mine", (base,), override)(*arguments))


@pytest.mark.parametrize(
    ("methods", "cause"),
    [
        ({}, "must define parts"),
        ({"parts": lambda self: [self]}, "never end"),
        ({"parts": lambda self: None}, "list of terms"),
    ],
)
def test_bad_parts_are_refused(methods, cause):
    with pytest.raises(pp.InputError, match=cause):
        model(type("Mine", (pp.terms.Term,), methods)())


@pytest.mark.parametrize(
    ("outcomes", "cause"),
    [
        ([(0.5, np.minimum), (0.4, 0)], "chances of mine are 0.5, 0.4 .* 2 blinds .* of 5"),
        ([(lambda x, y: x / 20, 0), (lambda x, y: 1 - x / 20, 0)], "1.5, -0.5 .* 30 blinds"),
        ([(1, lambda x, y: x)], "outcome 1 of mine has a gain of 30 .* 30 blinds .* of 5"),
        ([(0.5, 1), (0.5, -3)], "outcome 2 of mine has a gain of -3 .* 2 blinds"),
        ([(1, lambda x, y: np.log(x - y))], "gain of mine is nan at stacks of 2 and 5 blinds"),
        ([(1, lambda x, y: min(x, y))], "gain of mine raised ValueError .* np.where"),
    ],
)
def test_an_impossible_rule_is_named_with_both_stacks(outcomes, cause):
    with pytest.raises(pp.InputError, match=cause):
        jumps(pp.Encounter(0.1, outcomes, name="mine"), X, Y)


def test_a_gain_need_not_be_possible_where_its_outcome_never_happens():
    bet = [(lambda x, y: y >= 10, 10), (lambda x, y: y < 10, np.minimum)]
    rates, gains = jumps(pp.Encounter(0.1, bet), X, Y)
    assert (rates * gains).sum(axis=0) == pytest.approx(0.1 * np.array([[2, 10], [5, 10]]))


def test_skill_moves_a_duel_by_the_log5_rule_and_leaves_an_encounter_alone():
    own = pp.Encounter(0.1, [(1, np.minimum)], who="sharks", against="fish")
    _, duel, encounter = primitives(model(own, groups=GROUPS))
    wins, losses = pairings(duel, GROUPS, GROUPS) / 2
    assert wins == pytest.approx(np.array([[0.5, 0.33 / 0.51], [0.18 / 0.51, 0.5]]))
    assert wins + losses == pytest.approx(1)
    assert pairings(encounter, GROUPS, GROUPS).tolist() == [[[0, 1], [0, 0]]]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: model(groups=GROUPS[:1]), r"'sharks' \(0.25\) add up to 0.25"),
        (lambda: model(groups=[pp.Group("a", 0.5)] * 2), "same name.*'a'"),
        (lambda: model(pp.Duel(1, who="whales"), groups=GROUPS), "'whales'.*'sharks'.*'fish'"),
        (lambda: model(pp.Encounter(1, [(1, 0)], against="fish")), "give the tournament groups"),
        (lambda: model(sigma=0, all_in_rate=0), "no pot is ever played"),
        (lambda: pp.Encounter(0.1, [0.5, 0.5]), r"pairs \(chance, gain\)"),
        (lambda: pp.Encounter(lambda m: m, [(1, 0)]), r"rate\(x, y\)"),
        (lambda: pp.Group("sharks", 20), "share of 'sharks'"),
        (lambda: checked_start(model(groups=GROUPS), {"fish": [1, 2]}, 0), "none for 'sharks'"),
    ],
)
def test_bad_models_are_refused(make, cause):
    with pytest.raises(pp.InputError, match=cause):
        make()


def test_a_drift_that_is_the_same_for_everybody_says_that_it_does_nothing(caplog):
    with caplog.at_level(logging.WARNING):
        model(pp.Drift(0.1, who="sharks"), groups=GROUPS)
        assert not caplog.text
        model(pp.Drift(0.1))
    assert "Drift does nothing" in caplog.text


def test_stacks_are_shared_among_the_groups_unless_each_has_its_own():
    tournament = model(groups=GROUPS)
    shared = checked_start(tournament, [9, 4, 9], 5)
    own = checked_start(tournament, {"fish": [9, 4], "sharks": [9]}, None)
    assert shared.counts.tolist() == [[0.25, 0.5], [0.75, 1.5]]
    assert (own.stacks.tolist(), own.counts.tolist()) == ([4, 9], [[0, 1], [1, 1]])
