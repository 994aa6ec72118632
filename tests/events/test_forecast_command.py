import csv
import re
from html import unescape

import pytest

import pokerphysics as pp

FIELD = ("--players", 40, "--stack", "10k")
BLINDS = [100, 200, 300, 400, 600, 1000, 1500, 2000, 3000, 4000, 6000, 10_000]


@pytest.fixture
def sheet(tmp_path):
    rows = [f"{i},{blind // 2},{blind},20" for i, blind in enumerate(BLINDS, start=1)]
    rows.insert(4, "Break,,,15")
    path = tmp_path / "sheet.csv"
    path.write_text("\n".join(["Level,Small blind,Big blind,Minutes", *rows]))
    return path


def test_json_and_csv_hold_the_forecast(cli, sheet, tmp_path):
    result = cli.json("forecast", sheet, *FIELD, "--paid", 5, "--csv", tmp_path / "levels.csv")
    expected = pp.forecast(pp.read_structure(sheet), players=40, stack=10_000, paid=5)
    assert result["bubble"] == vars(expected.bubble)
    assert result["finish"] == vars(expected.finish)
    assert [row["leader"] for row in result["table"]] == expected.levels.leader.tolist()
    assert "runs out after level 12" in result["notes"][-1]
    rows = list(csv.DictReader((tmp_path / "levels.csv").read_text().splitlines()))
    assert float(rows[4]["clock_minutes"]) == 115
    left = [int(row["players_left"]) for row in rows]
    assert left == expected.levels.players_left.round().tolist()
    assert all(re.fullmatch(r"\d+(\.\d)?", cell) for row in rows for cell in row.values())


def test_table_shows_the_time_of_day_within_80_columns(cli, sheet):
    lines = cli.text("forecast", sheet, *FIELD, "--start", "10:30pm").splitlines()
    table = [line for line in lines if line.split()[:1] in (["4"], ["5"])]
    assert [line.split()[2] for line in table] == ["23:50", "00:25+1"]
    assert max(map(len, table)) <= 80


def test_finish_in_needs_no_lengths_on_the_sheet(cli, tmp_path):
    path = tmp_path / "blinds.txt"
    path.write_text("\n".join(f"{blind // 2}/{blind}" for blind in BLINDS))
    assert "--level-minutes" in cli.error("forecast", path, *FIELD)
    length = cli.json("forecast", path, *FIELD, "--finish-in", "4h")["level_minutes"]
    again = cli.json("forecast", path, *FIELD, "--level-minutes", length)
    assert 240 - again["finish"]["level"] < again["finish"]["clock_minutes"] <= 240


def test_a_tournament_under_way(cli, sheet, tmp_path):
    counts, stacks, plot = (tmp_path / name for name in ("left.csv", "chips.txt", "plot.svg"))
    counts.write_text("level,players left\n4,31\n8,4\n")
    stacks.write_text("40,000\n60,000\n120,000\n180,000\n")
    so_far = ("--observed", counts, "--stacks", stacks)
    result = cli.json("forecast", sheet, *FIELD, *so_far, "--profile", "live", "--plot", plot)
    assert result["profile"]["deals_per_hour"] > 45
    assert (result["stacks"]["total"], result["table"][0]["level"]) == (400_000, 9)
    assert result["final_table"] is None
    assert "<svg" in plot.read_text()


def test_the_profile_can_be_adjusted(cli, sheet):
    quick, slow = (cli.json("forecast", sheet, *FIELD, "--deals-per-hour", n) for n in (40, 20))
    assert quick["finish"]["minutes"] < slow["finish"]["minutes"]
    assert "sigma" in cli.error("forecast", sheet, *FIELD, "--sigma", -1)
    assert "standard input" in cli.error("forecast", "-", *FIELD, "--stacks", "-")


def test_counts_may_have_thousands_marks(cli, sheet):
    result = cli.json("forecast", sheet, "--players", "1,200", "--stack", "10k", "--paid", "1,000")
    assert result["bubble"]["players"] == 1000
    assert "whole number" in cli.error("forecast", sheet, "--players", "12.5", "--stack", "10k")


def test_each_file_has_the_options_that_its_messages_name(cli, sheet, tmp_path):
    stacks, counts = tmp_path / "chips.json", tmp_path / "left.csv"
    stacks.write_text('{"early": [100000, 100000, 200000], "late": [150000, 250000]}')
    counts.write_text("event,level,left,remaining\nA,2,39,38\nA,4,35,31\nB,2,9,9\nB,4,8,8\n")
    command = ("forecast", sheet, *FIELD, "--stacks", stacks, "--after-level", 10)
    assert "with --stacks-sheet" in cli.error(*command)
    assert cli.json(*command, "--stacks-sheet", "late")["stacks"]["rows"] == 2
    command = ("forecast", sheet, *FIELD, "--observed", counts)
    assert "with --observed-sheet" in cli.error(*command)
    command += ("--observed-sheet", "A")
    assert "with --observed-column" in cli.error(*command)
    assert cli.json(*command, "--observed-column", "remaining")["observed"]["total"] == 31


def test_the_table_of_a_forecast_reads_back_as_its_sheet(cli, sheet, tmp_path):
    cli.text("forecast", sheet, *FIELD, "--csv", tmp_path / "levels.csv")
    given, again = pp.read_structure(sheet), pp.read_structure(tmp_path / "levels.csv")
    for name in ("big_blinds", "minutes", "breaks"):
        assert getattr(again, name)[: len(given)].tolist() == getattr(given, name).tolist()


def test_lengths_in_seconds(cli, tmp_path):
    path = tmp_path / "turbo.csv"
    path.write_text("bb,duration\n" + "".join(f"{blind},180\n" for blind in BLINDS))
    assert "seconds as --length-unit" in cli.error("forecast", path, *FIELD)
    assert cli.json("forecast", path, *FIELD, "--length-unit", "seconds")["sheet"]["total"] == 36


def test_a_small_field_takes_the_home_profile(cli, sheet):
    entries = ("--re-entries", 10, "--late-levels", 4)
    result = cli.json("forecast", sheet, *FIELD, *entries, "--paid", "15%")
    assert (result["profile"]["name"], result["bubble"]["players"]) == ("home", 8)
    text = cli.text("forecast", sheet, *FIELD, "--profile", "live")
    assert "live: σ" in text
    assert "--profile home" in text


def test_left_is_a_count_without_a_file(cli, sheet, tmp_path):
    (tmp_path / "left.csv").write_text("level,players left\n6,13\n")
    typed = cli.json("forecast", sheet, *FIELD, "--left", 13, "--after-level", 6)
    read = cli.json("forecast", sheet, *FIELD, "--observed", tmp_path / "left.csv")
    assert typed["table"] == read["table"]
    assert "--after-level" in cli.error("forecast", sheet, *FIELD, "--left", 13)


def test_finish_at_takes_a_time_of_day(cli, sheet):
    command = ("forecast", sheet, "--players", 6, "--stack", "10k")
    assert "--start" in cli.error(*command, "--finish-at", "23:00")
    command += ("--start", "21:00")
    at = cli.json(*command, "--finish-at", "0:30", "--confidence", "95%")
    longer = cli.json(*command, "--level-minutes", at["level_minutes"] + 1)
    assert at["finish"]["latest"] <= 210 < longer["finish"]["latest"]
    assert "am or pm" in cli.error(*command, "--finish-at", "11:00")
    assert "as 23h" in cli.error(*command, "--finish-in", "23:00")
    assert "--finish-at" in cli.json(*command, "--finish-in", "3:00")["notes"][0]


def test_my_stack(cli, sheet):
    command = ("forecast", sheet, "--players", 12, "--stack", "10k")
    result = cli.json(*command, "--my-stack", "45k", "--payouts", "50,30,20")
    mine = result["my_stack"]
    assert (mine["win"], result["bubble"]["players"]) == (0.375, 3)
    assert 50 * mine["win"] < mine["value"] < 50 * mine["cash"]
    assert "120,000 chips in play" in cli.error(*command, "--my-stack", "121k")


def test_a_design_reads_back_with_the_same_forecast(cli, tmp_path):
    path, field = tmp_path / "sheet.csv", ("--players", 8, "--stack", "5k")
    wishes = ("--chips", "5,25,100,500", "--ante-from", 4, "--break-every", 45, "--csv", path)
    plan = cli.json("design", *field, *wishes, "--start", "7pm", "--finish-at", "21:30")
    assert 142 < plan["finish"]["clock_minutes"] <= 150
    again = cli.json("forecast", path, *field, "--csv", tmp_path / "back.csv")
    assert again["finish"] == plan["finish"]
    sheet, back = pp.read_structure(path), pp.read_structure(tmp_path / "back.csv")
    assert sheet.antes[2:5].tolist() == [0, *sheet.big_blinds[3:5]]
    assert back.antes.tolist() == sheet.antes[: len(back)].tolist()
    assert "--hours" in cli.error("design", *field, *wishes)


def rows_of(page):
    return [
        [unescape(cell) for cell in re.findall(r"<td[^>]*>(.*?)</td>", row)]
        for row in re.findall(r"<tr.*?</tr>", page, re.S)
        if "<td" in row
    ]


def test_the_page_of_a_forecast(cli, sheet, tmp_path):
    page, title = tmp_path / "wall.html", "<script>alert(1)</script> & {{ 7 * 7 }}"
    wishes = ("--start", "19:00", "--late-levels", 4, "--output", page, "--title", title)
    result = cli.json("forecast", sheet, *FIELD, *wishes)
    text = page.read_text("utf-8")
    rows, left = rows_of(text), round(result["table"][4]["players_left"])
    assert rows[4] == ["", "20:20", "Break, 15 minutes · Entry closes"]
    assert rows[8] == ["", "21:35", "Colour up the 25s and 100s"]
    assert rows[5] == ["5", "20:35", "20", "300", "600", str(left)]
    assert unescape(re.search("<h1>(.*)</h1>", text)[1]) == title
    assert not re.search(r"<script|<correlation|<img|url\(|https?:", text)
    assert "give --chips" in result["notes"][0]
    result = cli.json("forecast", sheet, *FIELD, "--chips", "50,100")
    assert result["colour_ups"] == [{"chip": 50, "after_level": 7}]


def test_the_page_of_a_design_holds_its_sheet(cli, tmp_path):
    page, wishes = tmp_path / "wall.html", ("--hours", 3, "--chips", "25,100,500", "--ante-from", 1)
    plan = cli.json("design", "--players", 8, "--stack", "5k", *wishes, "--output", page)
    levels = [row for row in rows_of(page.read_text("utf-8")) if row[0]]
    assert [row[4:6] for row in levels] == [[f"{r['big_blind']:,}"] * 2 for r in plan["table"]]
    assert "Colour up the 25s" in page.read_text("utf-8")


def test_the_page_overwrites_no_input(cli, sheet):
    assert "sheet.html" in cli.error("forecast", sheet, *FIELD, "--output", sheet)
    pasted = sheet.rename(sheet.with_suffix(".html"))
    assert "overwrite" in cli.error("forecast", pasted, *FIELD, "--output", pasted)
