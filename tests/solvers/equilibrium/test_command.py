"""``pokerphysics equilibrium``, and its plot."""

import pytest

SMALL = ["equilibrium", "--players", "40", "--stack", "10", "--growth-time", "40"]


def test_it_reads_a_file_and_draws(cli, tmp_path):
    payouts, picture = tmp_path / "payouts.csv", tmp_path / "play.svg"
    payouts.write_text("Place,Prize\n1,$500\n2,$300\n3-20,$100\n")
    found = cli.json(*SMALL, "--payouts", payouts, "--plot", picture)
    assert (found["paid"], found["payouts"]["total"]) == (20, 2600)
    assert found["exploitability"] < 1e-3
    (bubble,) = (row for row in found["table"] if row["players_left"] == 21)
    assert bubble["time"] > bubble["time_for_chips"]
    assert bubble["long_push"] > 2 * bubble["push"]
    assert bubble["bubble_factor"] > 1.5
    assert found["table"][-1]["value"] is None  # five players are no density
    assert "The value of a stack" in picture.read_text()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--payouts", "50,30,20", "--rate", "0"], "no choice"),
        (["--payouts", "50,30,20", "--ante", "0"], "ante"),
        (["--payouts", ",".join(["1"] * 41)], "number of prizes"),
        (["--payouts", "1", "--model", "mine.py", "--rate", "1"], "--model replaces --rate"),
    ],
)
def test_bad_options_are_refused(cli, options, cause):
    assert cause in cli.error(*SMALL, *options)
