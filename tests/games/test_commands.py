import csv
import subprocess
import sys
from fractions import Fraction as F

import numpy as np
import pytest

from pokerphysics import games
from pokerphysics.plots import _games

RIVER = "river AA,76 QQ,JJ --board Kh9d4c2s2h --pot 100 --bet 100"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("von-neumann", {"bet": "2", "value": "1/9"}),
        ("von-neumann --bet 1/2", {"value": "2/27", "value_decimal": 2 / 27}),
        ("von-neumann --bet 0.1", {"bet": "1/10", "value": "10/451"}),
        ("von-neumann --bet 1 --bluff-below 0", {"counter_call_above": "31/40"}),
        ("newman --hand 25/28", {"value": "1/7", "hand_bet": pytest.approx(2)}),
        ("borel --bet 2", {"value": "-1/4"}),
        ("kuhn --bluff 0", {"value": "-1/18", "exploitability": "0"}),
        ("one-card --bet 2 --call-with 9:3/4,T+", {"caller_exploitability": "1/1326"}),
        ("one-card --deck distinct", {"value": "23/234"}),
        ("polarised --pot 1 --bet 1/3", {"bluff_share": "1/5", "call_frequency": "3/4"}),
        ("first-all-in --pot 1 --stacks 50 --stack 1", {"q0": 0.75}),
        (RIVER, {"value_bets": "AA", "call_frequency": pytest.approx(0.5)}),
        (f"{RIVER} --call-with QQ,JJ", {"counter_bets": "AA"}),
    ],
)
def test_json(cli, line, expected):
    result = cli.json("game", *line.split())
    assert {key: result[key] for key in expected} == expected
    assert max(map(len, cli.text("game", *line.split()).splitlines())) <= 80


def test_the_terminal_merges_ranks_but_the_csv_lists_them_all(cli, tmp_path):
    assert "4-8" in cli.text("game", "one-card", "--bet", 2)
    cli.text("game", "one-card", "--bet", 2, "--csv", tmp_path / "ranks.csv")
    rows = list(csv.DictReader((tmp_path / "ranks.csv").read_text().splitlines()))
    assert [float(row["call_frequency"]) for row in rows] == [0] * 7 + [11 / 16] + [1] * 5


def test_river_lists_each_combo_and_names_hands_that_the_board_cuts(cli):
    result = cli.json("game", *RIVER.replace("AA,76", "AK,76").split())
    assert result["value_bets_in_brief"] == "AKs,AKo"
    rows = {row["combo"]: row for row in result["table"]}
    assert len(rows) == 12 + 16 + 12
    assert [rows[combo]["action"] for combo in ("AsKs", "7s6s", "QsQh")] == ["bet", "bluff", "call"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("von-neumann --bet 1/0", "such as 1/2"),
        ("newman --bet 1,,2", "bet must be"),
        ("one-card --bet-with Z", "cannot read 'Z'"),
        ("first-all-in --pot 1 --stacks 5,x", "'x'"),
        (RIVER.replace("AA", "AZ"), "AZ"),
    ],
)
def test_bad_input(cli, line, message):
    assert message in cli.error("game", *line.split())


@pytest.mark.parametrize(
    "line", ["von-neumann", "newman", "one-card", "first-all-in --pot 1 --stacks 5,9", RIVER]
)
def test_plots_are_written(cli, tmp_path, line):
    cli.text("game", *line.split(), "--plot", tmp_path / "game.svg")
    assert "<svg" in (tmp_path / "game.svg").read_text()


def test_the_drawn_payoff_square_integrates_to_the_value():
    [ax] = _games.payoff_square(games.von_neumann(2))
    total = 0
    for region, text in zip(ax.patches, ax.texts, strict=True):
        x, y = region.get_xy().T
        area = abs(np.trapezoid(y, x))
        total += area * F(text.get_text().replace("−", "-"))
    assert total == pytest.approx(1 / 9)


def test_games_load_only_what_they_need():
    script = """
import sys
import pokerphysics.cli._games.game
assert "numpy" not in sys.modules
from pokerphysics import games
games.von_neumann(), games.newman(), games.borel(), games.kuhn(), games.polarised(1, 1)
games.one_card(), games.first_all_in(1, [5])
games.river("AA", "KK", board="2c3c4c8d9d", pot=1, bet=1)
print(*{"numba", "sympy", "matplotlib"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
