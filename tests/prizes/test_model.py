import itertools
import json
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import pokerphysics as pp
from pokerphysics.prizes._model import late_stage
from pokerphysics.prizes._play_out.engine import STEP
from pokerphysics.prizes._play_out.play_out import PlayOut

NINE = np.array([1, 2, 2.5, 6, 9, 14, 20, 21, 45])
METHODS = {"icm": {}, "model": {"method": "model", "runs": 50}}


def all_ins_alone(chips, players):
    """The exact table of places for each way to share the chips, by iterating the Markov chain."""
    states = [s for s in itertools.product(range(chips + 1), repeat=players) if sum(s) == chips]
    moves, direct = np.zeros((len(states),) * 2), np.zeros((len(states), players, players))
    for row, state in enumerate(states):
        left = np.flatnonzero(state)
        pairs = list(itertools.permutations(left, 2))
        direct[row, left, 0] = left.size == 1
        for winner, loser in pairs:
            after, stake = list(state), min(state[winner], state[loser])
            after[winner] += stake
            after[loser] -= stake
            moves[row, states.index(tuple(after))] += 1 / len(pairs)
            direct[row, loser, left.size - 1] += (after[loser] == 0) / len(pairs)
    tables = np.linalg.solve(np.eye(len(states)) - moves, direct.reshape(len(states), -1))
    return dict(zip(states, tables.reshape(direct.shape), strict=True))


def test_without_all_ins_the_big_stack_is_out_first_less_often_than_icm_says():
    result = pp.finishing_places([1, 1, 2], [0, 0, 1], "model", intensity=0, runs=1_000_000)
    assert result.errors[2] == pytest.approx(3.49e-4, rel=0.01)  # √(p (1 − p) / runs)
    assert result.places[2, 2] == pytest.approx(0.142155, abs=1e-3)
    assert pp.finishing_places([1, 1, 2]).places[2, 2] == pytest.approx(1 / 6)


def test_all_ins_alone_equal_their_markov_chain():
    result = pp.finishing_places([0.1, 0.2, 0.3, 0.4], None, "model", intensity=4, runs=100_000)
    assert_allclose(result.places, all_ins_alone(10, 4)[1, 2, 3, 4], atol=5e-3)


@pytest.mark.parametrize("stacks", [NINE, np.geomspace(1, 30, 50)], ids=["table", "large"])
def test_the_chance_of_winning_is_the_share_of_the_chips(stacks):
    result = pp.finishing_places(stacks, method="model", runs=600_000 // stacks.size)
    assert np.all(abs(result.values - stacks / stacks.sum()) < 4 * result.errors)


def test_a_shorter_step_changes_no_value():
    play_out = PlayOut(late_stage(9, NINE.sum(), 0))

    def prizes(step, runs):
        played = play_out.runs(NINE, runs, np.random.default_rng(runs), step=step)
        return np.array([30, 20, 14, 10, 8, 6, 5, 4, 3])[(-played.exits).argsort().argsort()]

    usual, fine = prizes(STEP, 60_000), prizes(STEP / 2, 30_000)
    assert_allclose(usual.mean(axis=0), fine.mean(axis=0), atol=0.2)  # three standard errors


def test_the_standard_errors_are_the_scatter_between_seeds():
    results = [
        pp.finishing_places([1, 1, 1, 4, 9], [50, 30, 20], "model", runs=100, seed=seed)
        for seed in range(400)
    ]
    scatter = np.std([result.values for result in results], axis=0)
    assert_allclose(np.mean([result.errors for result in results], axis=0), scatter, rtol=0.12)


@pytest.mark.parametrize("intensity", [0, 0.3, 1, 2, 3, 3.9, 4, 7])
def test_the_intensity_is_that_of_the_scaling_law(intensity):
    spread = np.sqrt(2) / pp.solve_scaling(intensity).mean_over_xhat
    assert late_stage(9, 9, intensity).sigma_at(0, 1) == pytest.approx(spread, rel=4e-3)


def test_the_seed_fixes_the_result_in_any_order():
    first, turned, other = (
        pp.finishing_places(stacks, [3, 2, 1], "model", runs=100, seed=seed).values
        for stacks, seed in [(NINE, 5), (NINE[::-1], 5), (NINE, 6)]
    )
    assert_allclose(first, turned[::-1])
    assert not np.allclose(first, other)


@pytest.mark.parametrize("method", METHODS)
@given(
    st.lists(st.sampled_from([0, 1e-6, 1, 2, 3.5, 1e6]), min_size=1, max_size=45).filter(any),
    st.lists(st.floats(0, 1e6), min_size=1, max_size=50),
)
def test_equal_stacks_get_equal_values_that_add_up_to_the_pool(method, stacks, payouts):
    result = pp.finishing_places(stacks, payouts, **METHODS[method])
    assert result.values.sum() == pytest.approx(sum(payouts[: len(stacks)]), rel=1e-10)
    assert len(set(zip(stacks, result.values, strict=True))) == len(set(stacks))
    assert_allclose(
        result.places @ result.payouts, result.values, atol=1e-10 * max(payouts) + 1e-99
    )
    assert_allclose(result.places.sum(axis=0), 1, rtol=1e-10)
    assert result.places.min() >= 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"stacks": [0, 0]}, "every stack is 0"),
        ({"stacks": [5, -1]}, "each of stacks .* at least 0"),
        ({"stacks": [1, 1e-16]}, "give 0 for a player who is out"),
        ({"stacks": np.ones(20_001)}, "at most 20,000 stacks"),
        ({"stacks": np.ones(1001), "method": "model"}, "the model 1,000; got 1,001"),
        ({"payouts": []}, "payouts must be a flat list"),
        ({"payouts": [1e200]}, "each of payouts .* at most"),
        ({"progress": 3}, "progress"),
        ({"method": "chips"}, "'icm', 'model'"),
        ({"intensity": 2}, "use method='model'"),
        ({"method": "model", "intensity": -1}, "intensity must"),
        ({"method": "model", "runs": 1e12}, "runs must be a whole number from 2 to"),
        ({"method": "model", "seed": -1}, "seed must"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(pp.InputError, match=message):
        pp.finishing_places(**{"stacks": [3, 2, 1], **arguments})


@pytest.mark.parametrize("options", [{}, {"method": "model", "runs": 1000}], ids=METHODS)
def test_progress_rises_to_1(options):
    seen = []
    pp.finishing_places(np.arange(1, 301), progress=seen.append, **options)
    assert seen == sorted(seen)
    assert 0 < seen[-2] < seen[-1] == 1


def test_values_outlast_the_limit_on_the_table(monkeypatch):
    expected = pp.finishing_places(NINE, [3, 2, 1]).values
    monkeypatch.setattr("pokerphysics.prizes._places._MAX_TABLE", 20)
    result = pp.finishing_places(NINE, [3, 2, 1])
    assert_array_equal(result.values, expected)
    with pytest.raises(pp.InputError, match="give at most 2 payouts"):
        _ = result.places


def test_icm_does_not_import_numba():
    code = "import sys, pokerphysics as pp; pp.finishing_places([3, 2, 1]); print(*sys.modules)"
    assert "numba" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()


def test_the_script_scores_a_list_and_holds_each_fold_out(tmp_path, monkeypatch, capsys):
    script = runpy.run_path(str(Path(__file__).parents[2] / "scripts/score_prizes.py"))
    lists = [{"stacks": [3, 1], "places": [2, 1], "payouts": [k]} for k in range(1, 21)]
    (tmp_path / "lists").write_text("\n".join(map(json.dumps, lists)))
    monkeypatch.setattr("sys.argv", ["score", str(tmp_path / "lists")])
    script["main"]()
    assert "ICM 0.5625000" in " ".join(capsys.readouterr().out.split())

    # The second column wins on the first list alone, which must not gain from it.
    errors = np.array([[20.0, 0]] + [[0, 1]] * 9)
    assert_array_equal(script["cross_validate"](errors, np.arange(10))[0], [20] + [1] * 9)
