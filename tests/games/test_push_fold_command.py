import csv

import pytest
from matplotlib.figure import Figure

from pokerphysics import Range, games, plots, push_fold
from pokerphysics.games._push_fold import solve

COMMAND = ("game", "push-fold", "--stacks")


@pytest.fixture(autouse=True)
def few_deals(monkeypatch):
    monkeypatch.setattr(solve, "_DEALS_PER_PLAYER", 30_000)


def test_json_holds_the_ranges_and_every_hand(cli):
    options = ["4,6,3", "--big-blind-ante", "1", "--payouts", "65%,35%", "--others", "9"]
    result = cli.json(*COMMAND, *options)
    expected = push_fold([4, 6, 3], payouts=[65, 35], big_blind_ante=1, others=[9])
    assert Range(result["BTN_range"]) == expected.push
    assert result["BB_share"] == pytest.approx(expected.calls[1].percent() / 100)
    assert [row["SB_gain"] for row in result["table"]] == expected.gains[1].ravel().tolist()
    assert Range(result["BB_after_SB_range"]) == expected.overcall("BB", ["SB"])
    assert result["table"][1]["BB_after_SB_gain"] == expected.gain("AKs", "BB", ["SB"])
    assert result["players_left"] == 4
    assert tuple(result["bubble_factors"].values()) == expected.bubble_factors


def test_the_terminal_shows_the_likeliest_overcalls_and_a_file_all(cli, tmp_path):
    text = cli.text(*COMMAND, 3, "--players", 6, "--csv", tmp_path / "all.csv")
    assert text.count(" calls after ") == 12
    assert "12 likeliest of 26 overcalls" in text
    heading = (tmp_path / "all.csv").read_text().splitlines()[0]
    assert heading.count("_after_") == 2 * 26
    assert "BB_after_HJ_and_CO_and_BTN_and_SB_gain" in heading


def test_the_payouts_and_the_others_come_from_files(cli, tmp_path):
    (tmp_path / "prizes.csv").write_text("Place,Prize\n1,$500\n2,$300\n3,$200\n")
    (tmp_path / "chips.csv").write_text('Player,Chips\nAnn,"16,000"\nBob,"45,000"\n')
    files = "--payouts", tmp_path / "prizes.csv", "--others", tmp_path / "chips.csv"
    assert "give --others-big-blind" in cli.error(*COMMAND, 10, *files)
    read = cli.json(*COMMAND, 10, *files, "--others-big-blind", "2k")
    typed = cli.json(*COMMAND, 10, "--payouts", "500,300,200", "--others", "8,22.5")
    assert (read.pop("payouts_file")["rows"], read.pop("others_file")["rows"]) == (3, 2)
    assert read == typed


def test_the_terminal_rounds_the_weights(cli):
    text = cli.text(*COMMAND, 10)
    assert "58.3%: 22+, A2s+" in text
    assert "43s:0.71\n" in text
    assert len(cli.text(*COMMAND, 10, "--hands").splitlines()) > 169 > len(text.splitlines())


@pytest.mark.parametrize(
    ("options", "answer"),
    [
        ("10 --hand A9o", "A9o: SB shoves (+1.429); BB calls (+2.471)."),
        ("10 --hand 3s4s", "43s: SB shoves 71% of the time (+0.000); BB folds"),
        ("10,0.7 --hand 72o", "BB cannot fold"),
        ("5 --players 6 --folded 3 --hand AA", "; BB calls after SB (+"),
        ("10 --payouts 2,1 --others 10 --hand AA", "3 players left; bubble factors BB 1.50"),
        (
            "8 --chart --step 1 --hand 63s",
            "SB shoves up to 7 big blinds, with gaps; BB calls up to 3",
        ),
        ("3 --chart --step 1 --hand 32o", "SB shoves at no depth"),
    ],
)
def test_one_hand_is_answered_in_one_line(cli, tmp_path, options, answer):
    [line] = cli.text(*COMMAND, *options.split(), "--csv", tmp_path / "hand.csv").splitlines()
    assert answer in line
    [row] = csv.DictReader((tmp_path / "hand.csv").read_text().splitlines())
    assert line.startswith(row["hand"])


def test_the_chart_as_text_and_as_json(cli):
    options = (*COMMAND, 5, "--chart", "--step", 1)
    assert "2    5+    5+    5+     4     2     2     –" in cli.text(*options)
    aces = {"hand": "AA", "SB_deepest": 5, "SB_gaps": False, "BB_deepest": 5, "BB_gaps": False}
    assert cli.json(*options)["table"][0] == aces


def test_the_plots_caption_each_hand():
    pusher, caller = plots.push_fold(push_fold([10, 10]))
    assert "A9o\n+1.43" in [text.get_text() for text in pusher.texts]
    assert "calls 37.4%" in caller.get_title("left")
    three = push_fold([5, 5, 5])
    assert "% after SB" in plots.push_fold(three)[3].get_title("left")
    assert len(plots.push_fold(three, axes=Figure().subplots(3))) == 3
    axes = Figure().subplots(2)
    assert plots.push_fold_chart(games.push_fold_chart(deepest=5, step=1), axes=axes) == list(axes)
    assert "J2o\n4" in [text.get_text() for text in axes[0].texts]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("10,x", "--stacks takes numbers"),
        ("10,10 --players 3", "--players is 3"),
        ("10 --hand AK", "one hand"),
        ("10 --payouts 1,000,500", "commas"),
        ("10,12 --chart", "equal stacks"),
        ("10 --payouts 50,30,20", "as others"),
        ("10 --others-big-blind 500", "--others too"),
        ("10 --step 1", "--chart too"),
        ("10 --ante nan", "ante"),
    ],
)
def test_bad_input(cli, options, message):
    assert message in cli.error(*COMMAND, *options.split())


def test_the_one_card_model_points_here(cli):
    [note] = cli.json("game", "first-all-in", "--pot", 1.5, "--stacks", 10)["notes"]
    assert "one-card model" in note
    assert "push-fold" in note
