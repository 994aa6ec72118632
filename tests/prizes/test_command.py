import csv
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import pokerphysics as pp
from pokerphysics._readers import Options
from pokerphysics.cli._events.prizes_input import players, prize_table
from pokerphysics.cli._shared.amounts import prize_ladder
from pokerphysics.prizes._deal import to_the_cent

QUICK = ("--runs", 2000)


def column(document, key):
    return [row[key] for row in document["table"]]


def test_a_deal_side_by_side(cli):
    text = cli.text("prizes", "Ann=5000", "Bob=3000", "Cy=2000", "--payouts", "50,30,20", *QUICK)
    ann = next(line for line in text.splitlines() if "Ann" in line).split()
    # ICM gives her 50/2 + 30 × 19/56 + 20 × 9/56, and the chip split 20 + 40/2.
    assert ann[:4] + ann[5:] == ["Ann", "5,000", "50.0%", "38.39", "40.00"]
    assert float(ann[4]) == pytest.approx(38.6, abs=0.6)


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        (["5000,300"], None),
        (["5,000", "300"], None),
        (["5000,", "300"], None),
        (["5,000; 300"], None),
        (["5k, 300"], None),
        (["Kim Lee=5,000", "2pac=300"], ["Kim Lee", "2pac"]),
        (["Kim Lee=5,000,2pac=300"], ["Kim Lee", "2pac"]),
        (["A\x1b[2J = 5k, 300"], ["A[2J", "Player 2"]),
    ],
)
def test_ways_to_type_the_stacks(cli, typed, names):
    document = cli.json("prizes", *typed, "--payouts", "$1,000 $600")
    assert column(document, "stack") == [5000, 300]
    assert column(document, "name") == (names or ["Player 1", "Player 2"])
    assert column(document, "icm") == column(document, "chip_split") == [977.36, 622.64]


@pytest.mark.parametrize(
    ("stacks", "payouts"),
    [("300,200,100", "500,300,200,100"), ("120,100,80", "46.875,28.125,15.625,9.375")],
)
def test_commas_with_one_likely_reading_part_the_amounts(stacks, payouts):
    assert players([stacks], Options())[1].tolist() == json.loads(f"[{stacks}]")
    assert prize_ladder(payouts, Options())[0].tolist() == json.loads(f"[{payouts}]")


def test_money_left_to_play_for_comes_off_first_prize(cli):
    options = ("--payouts", "50%,30%,20%", "--pool", "1,234.57", "--leave", "10%", *QUICK)
    document = cli.json("prizes", "7,5,3,1", *options)
    assert (document["pool"], document["left_to_play_for"]) == (1234.57, 123.46)
    for key in ("icm", "model", "chip_split"):
        assert sum(round(100 * amount) for amount in column(document, key)) == 123457 - 12346
    rest = pp.finishing_places([7, 5, 3, 1], [617.29 - 123.46, 370.37, 246.91])
    assert_allclose(column(document, "icm"), rest.values, atol=0.01)


def test_shares_of_a_pool_may_be_fractions():
    assert prize_table(np.array([0.5, 0.3, 0.2]), "900", []).tolist() == [450, 270, 180]


def test_a_busted_player_spare_prizes_and_an_odd_cent(cli):
    document = cli.json("prizes", "1,0,1,1", "--payouts", "50,30,20,7,5", *QUICK)
    for key in ("icm", "model", "chip_split"):
        assert column(document, key) == [33.34, 7, 33.33, 33.33]
    assert "(5.00 in all)" in document["notes"][0]
    assert "last cent" in document["notes"][1]


@pytest.mark.parametrize(
    ("arguments", "note"),
    [
        (["90,1,1", "--payouts", "60,40"], "more than winning"),
        (["3,2", "--payouts", "30,20", "--pool", 900], "only 50% of --pool"),
        ([*range(100, 106), "--payouts", "9000"], "raise --runs"),
        ([*range(1, 1002), "--payouts", "60,40"], "the model is left out"),
    ],
)
def test_notes(cli, arguments, note):
    assert note in " ".join(cli.json("prizes", *arguments, *QUICK)["notes"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["5000"], "at least two stacks"),
        (["5,000,3,000"], "with spaces"),
        (["12,500,8,200"], "for 2 amounts write '12,500 8,200', and for 4 write '12 500 8 200'"),
        (["12,500,800"], "write '12,500 800'"),
        (["1,250,500,2,300,750"], "write '1,250,500 2,300,750'"),
        (["12,5k,8,2k"], "write '12,5k 8,2k'"),
        (["3,2", "--payouts", "2,500,1,200"], "write '2,500 1,200'"),
        (["5,-3"], "negative"),
        (["0,0"], "every stack is 0"),
        (["missing.csv"], "missing.csv"),
        (["3,2", "--payouts", "20,30"], "rise from 20 to 30 at place 2"),
        (["3,2", "--payouts", ""], "no amounts"),
        (["3,2", "--payouts", "0,0"], "between 0.01 and"),
        (["3,2", "--payouts", "700,300", "--pool", "1000"], "leave --pool out"),
        (["3,2", "--leave", "41"], "at most 40.00"),
        (["3,2,1", "--intensity", "inf"], "intensity must be"),
    ],
)
def test_refusals(cli, arguments, message):
    assert message in cli.error("prizes", "--payouts", "70,30", *arguments)


def test_files_in_and_out(cli, tmp_path):
    source, table, image = (tmp_path / name for name in ("1.csv", "deal.csv", "deal.svg"))
    source.write_text('Player,Chips\nAnn,"5,000"\nDi,0\nBob,3000\nCy,2000\n')
    (payouts := tmp_path / "payouts.txt").write_text("1st: $70\n2nd: $30\n")
    cli.text("prizes", source, "--payouts", payouts, "--csv", table, "--plot", image, *QUICK)
    rows = list(csv.DictReader(table.read_text().splitlines()))
    assert [row["icm"] for row in rows] == ["45.18", "32.25", "22.57"]
    assert [row["name"] for row in rows] == ["Ann", "Bob", "Cy"]
    assert "Chance of each place" in image.read_text()


@given(st.lists(st.floats(0, 1e9), min_size=1, max_size=9), st.integers(1, 3))
def test_rounding_keeps_the_total_and_moves_nobody_by_a_cent(amounts, copies):
    exact = np.repeat(amounts, copies)
    rounded = to_the_cent(exact)
    assert np.round(100 * rounded).sum() == round(100 * exact.sum())
    assert abs(rounded - exact).max() < 0.01


def test_rounding_keeps_equal_amounts_equal_if_it_can():
    assert to_the_cent(np.array([2.004, 1.002, 2.004])).tolist() == [2, 1.01, 2]


def test_the_plots_show_the_result():
    result = pp.finishing_places([2000, 5000, 3000], [70, 30])
    (values,) = pp.plots.stack_values(result)
    assert_allclose(values.lines[0].get_xydata().T, [result.stacks, result.values])
    (table,) = pp.plots.finishing_places(result, names=["Cy", r"$\Ann$", "Bob"])
    assert [name.get_text() for name in table.get_yticklabels()] == [r"$\Ann$", "Bob", "Cy"]
    assert [text.get_text() for text in table.texts[::2]] == ["50.0", "30.0", "20.0"]
    table.figure.draw_without_rendering()  # fails if the name is read as mathematics
    with pytest.raises(pp.InputError, match="one name for each"):
        pp.plots.finishing_places(result, names=["Cy"])
