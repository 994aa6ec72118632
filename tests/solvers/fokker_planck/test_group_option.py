"""`evolve --group`, `--sigma 0` their plots, and the example about skill."""

import csv
import runpy
from pathlib import Path

import pytest

import pokerphysics as pp

CASE = ("evolve", "--players", 1000, "--stack", 20, "--growth-time", 100, "--all-in-rate", 0.02)
QUICK = (*CASE, "--tol", 1e-2, "--times", "0,50")


def test_the_rest_of_the_field_is_a_group_of_its_own(cli):
    result = cli.json(*CASE, "--sigma", 1.5, "--times", 50, "--group", "sharks=20%:0.6")
    keys = "players_left: sharks", "players_left: others", "chip_share: sharks"
    assert [result["table"][0][key] for key in keys] == pytest.approx(
        [135.839, 500.276, 0.22448], rel=1e-4
    )


def test_table_and_csv(cli, tmp_path):
    groups = ("--group", "=a: b = 0.25 : 60 %", "--group", "[red]=75%")
    text = cli.text(*QUICK, *groups, "--csv", tmp_path / "e.csv")
    assert max(map(len, text.splitlines())) <= 80
    assert "[red]" in text
    first = next(csv.DictReader((tmp_path / "e.csv").read_text().splitlines()))
    shares = {key: float(value) for key, value in first.items() if key.startswith("chip_share")}
    assert shares == {"chip_share: =a: b": 0.25, "chip_share: [red]": 0.75}


@pytest.mark.parametrize(
    ("groups", "cause"),
    [
        (["sharks"], "sharks=20%:0.6"),
        (["a=20%,b=30%"], "once for each group"),
        (["a=20"], "write 20% or 0.2"),
        (["a=20%:60"], "write 60% or 0.6"),
        (["a=0%"], "the share of 'a'"),
        (["a=60%", "b=60%"], "120%"),
        (["a=10%", "a=20%"], "same name"),
        (["others=10%"], "rename"),
    ],
)
def test_bad_groups(cli, groups, cause):
    assert cause in cli.error(*QUICK, *(f"--group={each}" for each in groups))


def test_all_ins_alone(cli, tmp_path):
    result = cli.json(*CASE, "--sigma", 0, "--times", 50, "--plot", tmp_path / "e.svg")
    assert result["table"][0]["players_left"] == pytest.approx(657.8115, rel=1e-4)
    assert "share up to X" in (tmp_path / "e.svg").read_text("utf-8")


def test_the_plot_shows_names_as_they_are_given(tmp_path):
    names = [r"$\oops$", "_hidden"]
    groups = [pp.Group(names[0], 0.3, 0.6), pp.Group(names[1], 0.7)]
    model = pp.Tournament(100, 20, pp.ExponentialBlinds(1, 100), groups=groups)
    course = pp.solve_fokker_planck(model, [100, 50], tol=1e-2)
    axes = pp.plots.evolution(course)
    pp.plots.save(axes, tmp_path / "e.svg")
    assert [text.get_text() for text in axes[4].get_legend().get_texts()] == names
    assert axes[4].get_lines()[0].get_ydata()[0] == course.groups[names[0]].chip_share[1]


def test_the_example_gives_the_profit_that_the_manual_shows():
    example = runpy.run_path(str(Path(__file__).parents[3] / "examples" / "skill_and_blinds.py"))
    assert example["profit"](25, 0.01, tol=1e-2) == pytest.approx(0.11, abs=0.01)
