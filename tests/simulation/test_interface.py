"""`simulate`, its command and its plot, as a user meets them."""

import csv
import json
import math
import os
import sys

import numpy as np
import pytest

from pokerphysics import ExponentialBlinds, Group, InputError, LevelBlinds, Tournament, simulate
from pokerphysics.plots import _simulation, _style
from pokerphysics.simulation._cards import rules
from pokerphysics.terms import Duel, Rebuy

BLINDS = ExponentialBlinds(1, 30)
SMALL = Tournament(60, 10, BLINDS)
COMMAND = ("simulate", "--players", 60, "--stack", 10, "--growth-time", 30, "--runs", 20)


def test_q_is_equation_13_or_follows_from_the_all_in_rate():
    assert simulate(SMALL, 1).q == pytest.approx(math.sqrt(2 / (9 * 30)))
    assert simulate(Tournament(60, 10, BLINDS, all_in_rate=0), 1).q == 0
    assert simulate(Tournament(60, 10, BLINDS, 2, all_in_rate=0.04), 1).q == pytest.approx(0.2)
    assert simulate(Tournament(60, 10, ExponentialBlinds(1, 0.01)), 1).q == 1


def test_blinds_may_be_any_function():
    function = Tournament(60, 10, lambda deal: BLINDS(deal))
    expected = simulate(SMALL, 20, q=0.1).durations
    assert simulate(function, 20, q=0.1).durations.tolist() == expected.tolist()


def test_a_blind_too_large_for_a_float_is_all_the_chips():
    huge, whole = (Tournament(60, 10, lambda deal, b=b: b) for b in (10**400, 600))
    assert simulate(huge, 5, q=0).duration.value == simulate(whole, 5, q=0).duration.value


def test_stacks_are_pooled_and_scaled_by_each_runs_mean():
    result = simulate(SMALL, 50, snapshots=[0.1, 0.3, 0.3])
    assert [snapshot.fraction for snapshot in result.snapshots] == [0.3, 0.1]
    assert 16 * 50 < result.stacks(0.1 + 0.2).size <= 18 * 50
    assert result.stacks(0.3).mean() == pytest.approx(1)
    assert not result.stacks(0.3).flags.writeable
    assert len(repr(result)) < 100
    with pytest.raises(InputError, match=r"taken: 0\.3, 0\.1"):
        result.stacks(0.5)


def test_what_cannot_be_estimated_says_so():
    result = simulate(Tournament(2, 1, ExponentialBlinds(5, 1)), 1)
    assert result.duration.error == math.inf
    assert result.sigma_squared is None
    assert result.snapshot(0.1).gumbel_distance is None
    assert result.stacks(0.1).tolist() == [1]
    assert simulate(SMALL, 2, snapshots=()).snapshots == ()


@pytest.mark.parametrize(("players", "stack"), [(2, 1.5), (3, 1.05), (10, 1.5), (30, 2)])
def test_errors_are_not_too_small_when_nearly_every_stack_is_short(players, stack):
    tournament, measured = Tournament(players, stack, ExponentialBlinds(1, 2)), 0
    for seed, runs in enumerate([5, 20, 100, 1000] * 3):
        result = simulate(tournament, runs, seed=seed)
        rate, sigma = result.all_in_rate, result.sigma_squared
        assert abs(rate.value - result.exact_all_in_rate) < 6 * rate.error
        if sigma is not None:
            measured += 1
            assert abs(sigma.value - result.exact_sigma_squared) < 4.5 * sigma.error < 1
    assert 3 <= measured < 12


def test_an_estimate_of_one_number_is_a_float():
    result = simulate(SMALL, 5)
    assert float(result.duration) == result.durations.mean()
    with pytest.raises(TypeError, match="holds an array"):
        float(result.players_left)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"tournament": 60}, "must be a Tournament"),
        ({"tournament": Tournament(10**8, 10, BLINDS)}, "players must be"),
        ({"tournament": Tournament(60, 1e12, BLINDS)}, "smaller stacks"),
        ({"tournament": Tournament(60, 10, BLINDS, terms=[Duel(1)])}, "Duel; use simulate_parti"),
        ({"tournament": Tournament(60, 10, BLINDS, terms=[Rebuy(1, 9)])}, "no rule for Rebuy"),
        ({"tournament": Tournament(60, 10, BLINDS, sigma=1)}, "leave sigma out"),
        ({"tournament": Tournament(60, 10, BLINDS, sigma=0)}, "leave sigma out"),
        ({"tournament": Tournament(60, 10, BLINDS, groups=[Group("pros", 1)])}, "groups .'pros'"),
        ({"tournament": Tournament(60, 10, BLINDS, all_in_rate=2)}, "at most 1"),
        ({"tournament": Tournament(60, 10, BLINDS, all_in_rate=max)}, "constant all_in_rate"),
        ({"tournament": Tournament(60, 10, BLINDS, all_in_rate=0), "q": 0}, "only one"),
        ({"tournament": Tournament(60, 10, ExponentialBlinds(1, 1e9))}, "grow faster"),
        ({"tournament": Tournament(60, 10, math.exp)}, "pass q"),
        ({"tournament": Tournament(60, 10, lambda deal: 3 - deal), "q": 0}, "blind at deal 3"),
        ({"runs": 0}, "runs must be"),
        ({"seed": -1}, "seed must be"),
        ({"method": "exact"}, "method must be"),
        ({"snapshots": [30]}, "such as 0.3"),
        ({"snapshots": [0]}, "above 0"),
        ({"snapshots": np.linspace(0.1, 1, 51)}, "at most 50"),
        ({"q": 1.5}, "q must be"),
        ({"evaluation": lambda card: card}, r"e\(card, bets\)"),
        ({"evaluation": lambda card, bets: card * bets}, r"e\(0.50005, 2\) is 1.0001"),
        ({"evaluation": lambda card, bets: math.nan}, "is nan"),
        ({"evaluation": lambda card, bets: 0, "q": 0}, "nobody would ever bet"),
        ({"evaluation": lambda card, bets: card / (bets - 1)}, "by zero"),
        ({"tournament": Tournament(60, 10, lambda deal: deal >= 0), "q": 0}, "got True"),
        ({"progress": True}, "progress must be a function"),
        ({"checkpoint": "x" * 300}, "another path"),
        ({"workers": 0}, "workers must be"),
        ({"checkpoint": 3}, "must be a path"),
        ({"checkpoint": "."}, "it is a folder"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        simulate(**{"tournament": SMALL, **arguments})


def test_a_tournament_that_does_not_end_is_refused(monkeypatch):
    monkeypatch.setattr(rules, "MAX_DEALS", 1000)
    with pytest.raises(InputError, match="still running after 1,000 deals"):
        simulate(Tournament(5, 1000, LevelBlinds([1], 1)))


def test_the_command_reports_the_result(cli):
    result, document = simulate(SMALL, 20), cli.json(*COMMAND)
    assert document["duration"] == result.duration.value
    assert document["r_max_error"] == result.r_max.error
    assert document["table"][1]["leader_ratio"] == result.snapshot(0.3).leader_ratio.value
    text = cli.text(*COMMAND)
    assert f"{result.duration.value:.1f} ± {result.duration.error:.1f}" in text
    assert max(map(len, text.splitlines())) <= 80


def test_the_command_writes_each_table(cli, tmp_path):
    result, path = simulate(SMALL, 20), tmp_path / "table.csv"
    expected = {
        "times": ("players_left_error", result.players_left.error),
        "stacks": ("cdf", np.concatenate([s.cdf.value[1:] for s in result.snapshots])),
        "runs": ("leader_ratio_0.1", result.snapshot(0.1).leader_ratios),
    }
    for table, (column, values) in expected.items():
        cli.text(*COMMAND, "--table", table, "--csv", path)
        rows = csv.DictReader(path.read_text().splitlines())
        assert [float(row[column]) for row in rows] == values.tolist()


def test_the_command_takes_levels_and_one_run(cli, tmp_path):
    levels = ("--blinds", "5,20", "--level-deals", 3, "--method", "reference", "--q", 0.2)
    document = cli.json(
        "simulate", "--players", 2, "--runs", 1, *levels, "--plot", tmp_path / "a.png"
    )
    assert (document["q"], document["duration_error"]) == (0.2, None)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(("option", "name"), [("--csv", "a.csv"), ("--plot", "a.svg")])
def test_the_results_are_printed_even_if_a_file_fails(cli, tmp_path, monkeypatch, option, name):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    status, out, err = cli.run(*COMMAND, "--json", option, tmp_path / name)
    assert (status, json.loads(out)["runs"], err.count("\n")) == (2, 20, 1)


def test_the_command_refuses_in_one_line(cli, monkeypatch):
    assert "at most 1" in cli.error(*COMMAND, "--all-in-rate", "1e308")
    assert "fractions of the field" in cli.error(*COMMAND, "--snapshots", "50,30")
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "pokerphysics[cluster]" in cli.error(*COMMAND, "--scheduler", "127.0.0.1:0")


def test_the_plot_draws_the_result():
    result = simulate(SMALL, 20, snapshots=np.linspace(0.1, 0.9, 9))
    left, stacks, leader, gumbel = axes = _simulation.simulation(result)
    assert left.lines[0].get_ydata().tolist() == result.players_left.value.tolist()
    assert max(leader.lines[0].get_ydata()) == result.r_max.value
    assert len(stacks.lines) == len(gumbel.lines) == 6
    assert all(ax.get_xlabel() and ax.get_ylabel() for ax in axes)
    assert _style.render(axes, "svg").startswith(b"<?xml")
    with pytest.raises(InputError, match="needs the result of simulate"):
        _simulation.simulation(result.snapshots[0])
