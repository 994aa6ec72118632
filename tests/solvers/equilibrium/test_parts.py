"""The hands on a mesh, the ladder and the best reply, each against a slower way."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pokerphysics as pp
from pokerphysics.model.groups import EVERYONE
from pokerphysics.model.primitives import roles
from pokerphysics.solvers._backward.places import Places
from pokerphysics.solvers._equilibrium import solve
from pokerphysics.solvers._equilibrium.backward import Backward, _best_reply
from pokerphysics.solvers._equilibrium.ladder import Ladder
from pokerphysics.solvers._finite_volume.hands import AllIns, Hands
from pokerphysics.solvers._finite_volume.jumps import JumpTable
from pokerphysics.solvers._finite_volume.mesh import Mesh
from pokerphysics.solvers._problem.rules import Rules

MESH, UNIT = Mesh(24, 16, 8, 0.15), 0.7
(HAND,) = pp.ShoveOrFold(lambda x, y: 0.2 * x / (x + y), ante=1.3).parts()
HANDS = Hands(AllIns(MESH), HAND, UNIT)
FIELD = (MESH.nodes * np.exp(-MESH.nodes / 5) * MESH.volumes)[None] / 25
CONCAVE = 1 - np.exp(-MESH.nodes / 12)
SATELLITE = pp.Tournament(
    100, 20, pp.ExponentialBlinds(1, 100), sigma=1, all_in_rate=0, terms=[pp.ShoveOrFold(0.1)]
)


def test_hands_for_chips_are_the_general_table_of_jumps():
    table = JumpTable(HAND, MESH, UNIT, roles(HAND, [EVERYONE], [EVERYONE]), has_ties=True)
    jumps = HANDS.played_for(MESH.nodes)
    change = jumps.forward(FIELD, FIELD)[0]
    assert change == pytest.approx(table.forward(FIELD, FIELD)[0], abs=1e-12)
    assert jumps.backward(CONCAVE, FIELD) == pytest.approx(
        table.backward(CONCAVE, FIELD), abs=1e-12
    )


def test_any_play_keeps_the_chips():
    change = HANDS.played_for(CONCAVE).forward(FIELD, FIELD)[0]
    assert change @ MESH.nodes == pytest.approx(0, abs=1e-14)


@pytest.mark.parametrize(("fold", "call"), [(0.0, 0.2), (0.3, 0.5), (0.6, 0.95)])
def test_the_best_reply_gains_what_a_choice_for_each_card_gains(fold, call):
    own, opponent, cards = 20, 14, (np.arange(2000) + 0.5) / 2000
    folded, stolen, won, lost = (
        np.broadcast_to(each, HANDS.has_choice.shape)[own, opponent]
        for each in HANDS.prospects(CONCAVE)[0]
    )
    showdowns = np.where(cards[:, None] > cards, won, lost) + (lost - won) / -2 * np.eye(2000)
    starting = np.maximum(np.where(cards > call, showdowns, stolen).mean(axis=1), folded).mean()
    called = np.maximum(showdowns[:, cards > fold].mean(axis=1), folded).mean()
    answering = fold * stolen + (1 - fold) * called
    gains = np.array([starting, answering]) - CONCAVE[own]
    expected = gains @ [HANDS.rate[own, opponent], HANDS.rate[opponent, own]]
    reply = _best_reply(HANDS, CONCAVE, fold * HANDS.has_choice, call * HANDS.has_choice)
    found = reply.backward(CONCAVE, np.eye(MESH.size)[None, opponent])[0, own]
    assert found == pytest.approx(expected, abs=1e-7)


def test_the_play_for_chips_is_found_to_be_exploitable_in_a_satellite():
    places = Places(pp.solve_fokker_planck(SATELLITE, 200, tol=1e-2)._trajectory, 0.0)
    deals = {30: places.deal_of(30)}
    backward = Backward(Rules(SATELLITE), Ladder(np.ones(30)), places, 0.12, deals)
    gains = backward.gains(replace(backward.values(), times=np.zeros(2), breaks=()))
    assert np.interp(20, backward.cells.stacks, gains) > 0.05 * 0.3


def test_rounds_that_do_not_settle_raise(monkeypatch):
    monkeypatch.setattr(solve, "_ROUNDS", 1)
    monkeypatch.setattr(solve, "_LEVELS", (solve._ROUGH,))
    with pytest.raises(pp.ConvergenceError, match="no equilibrium was found: after 3 rounds"):
        pp.solve_equilibrium(SATELLITE, np.ones(30))


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 1000), min_size=1, max_size=90))
def test_the_steps_and_the_final_table_pay_out_the_pool(amounts):
    ladder = Ladder(np.sort(amounts)[::-1].astype(float))
    last = ladder.last_players
    players = np.unique([*np.linspace(last, 120, 12), *ladder.jumps])[::-1]
    first, second = ladder.slope(players)
    shares = np.linspace(0.2, 1.8, 50) / last
    at_the_end = ladder.shared(shares, np.full(50, last / 50)).mean() * last
    in_jumps = sum(ladder.rewards[place - 1] * (place - last) for place in ladder.jumps)
    paid = -np.diff(players) @ (first + second) / 2 + in_jumps + at_the_end
    assert paid == pytest.approx(sum(amounts), rel=2e-3)
