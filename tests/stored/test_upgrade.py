"""The pickles that commit 279d36e wrote still open, and answer as they did."""

import json
import pickle
import runpy
import stat
import sys
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import pokerphysics as pp
from pokerphysics import symbolic
from pokerphysics._upgrade import upgraded

SCRIPT = runpy.run_path(str(Path(__file__).with_name("released.py")))
flattened, answers = SCRIPT["flattened"], SCRIPT["answers"]
with zipfile.ZipFile(SCRIPT["ARCHIVE"]) as archive:
    FILES = {name: archive.read(name) for name in archive.namelist()}
NAMES = [name.removesuffix(".pickle") for name in FILES if name.endswith(".pickle")]
SOLVED_AGAIN = {"Evolution", "Evolution-terms", "Evolution-extra", "Prospects", "Prospects.used"}


@pytest.fixture(autouse=True)
def _the_script_s_own_function(monkeypatch):
    monkeypatch.setattr(sys.modules["__main__"], "leaving", SCRIPT["leaving"], raising=False)


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "law.pickle"
    path.write_bytes(FILES["ScalingLaw.pickle"])
    return path


@cache
def opened(name):
    return pickle.loads(upgraded(FILES[f"{name}.pickle"]))


def recorded(name):
    return json.loads(FILES[f"{name.removesuffix('.used')}.json"])


@pytest.mark.parametrize("name", [name for name in NAMES if "mixed" not in name])
def test_it_keeps_every_number_and_answers_as_it_did(name, repickled):
    result, record = opened(name), recorded(name)
    assert type(result).__name__ == name.split("-")[0].removesuffix(".used")
    if name != "Evolution-extra":  # which names the script's function
        result = repickled(result)
    fields = flattened(result)
    kept = {key: fields[key] for key in record["fields"]}
    if "Tournament" not in name:  # whose function prints as its address
        np.testing.assert_equal(kept, record["fields"])
    found = answers(result)
    tolerance = 1e-2 if name in SOLVED_AGAIN else 1e-12  # the first is the tol that was asked for
    for key, value in record["answers"].items():
        if isinstance(value, str | None):
            assert found[key] == value
        else:
            np.testing.assert_allclose(found[key], value, tolerance, tolerance / 10, err_msg=key)
    assert repr(result)
    if hasattr(result, "to_frame"):
        assert result._repr_html_()


def test_an_evolution_solves_again_for_what_it_did_not_store():
    fresh, used, record = opened("Evolution"), opened("Evolution.used"), recorded("Evolution")
    assert used.error_estimate == record["error_estimate"]
    assert fresh.time_at([100, 1]) == pytest.approx(record["time_at"], rel=fresh.tol)
    exact = pp.solve_fokker_planck(fresh.tournament, fresh.times, method="spectral", tol=1e-6)
    error = np.abs(fresh.players_left / exact.players_left - 1).max()
    assert error / 2 < fresh.error_estimate < fresh.tol
    later = pp.solve_fokker_planck(fresh.tournament, 60, stacks=fresh, start=30, tol=1e-2)
    assert exact.time_at(later.players_left) == pytest.approx(60, rel=1e-2)


def test_the_other_results_go_on_working(tmp_path):
    law = opened("ScalingLaw")
    assert law.relaxation_rate == pytest.approx(recorded("ScalingLaw")["relaxation_rate"])
    assert opened("Forecast-small").outlook(2000).win == pytest.approx(opened("Outlook").win)
    assert opened("Outlook").value_error is None
    latex = symbolic.export(opened("Derivation-figure"))
    assert r"\begin{picture}" in latex
    assert latex == symbolic.export(pickle.loads(FILES["Derivation-figure.pickle"]))
    opened("Report").write(tmp_path)
    assert "A blank." in (tmp_path / "report.html").read_text()
    with pytest.raises(pp.InputError, match="without overcalls"):
        opened("PushFoldSolution-prizes").overcall("BB", after="SB")


def test_a_model_needs_no_upgrade():
    tournament, duel = (pickle.loads(FILES[f"{name}.pickle"]) for name in ("Tournament", "Duel"))
    assert {tournament, duel} == {SCRIPT["result"]("Tournament"), SCRIPT["result"]("Duel")}
    assert (tournament.groups, duel.who) == ((), None)
    assert pp.solve_fokker_planck(tournament, 1, tol=1e-2).entries[0] > 1


@pytest.mark.parametrize("name", ["PushFoldSolution", "PushFoldChart", "ParticleSimulation"])
def test_a_result_never_opens_in_part(name):
    with pytest.raises(pp.InputError, match="pokerphysics upgrade FILE"):
        pickle.loads(FILES[f"{name}.pickle"])


@pytest.mark.parametrize("protocol", [0, 2, 5])
def test_results_are_converted_inside_lists_and_dicts(protocol):
    mixed = opened(f"mixed-{protocol}")
    assert (mixed["law"].cdf(1), mixed["note"]) == (opened("ScalingLaw").cdf(1), "é")
    assert mixed["runs"][0] is mixed["runs"][1]
    assert mixed["runs"][0] == opened("Outlook")


def test_the_command_keeps_every_original_and_can_be_run_twice(cli, old):
    old.chmod(0o600)
    assert "law.pickle.orig" in cli.text("upgrade", old)
    converted = old.read_bytes()
    assert "already up to date" in cli.text("upgrade", old)
    assert old.read_bytes() == converted
    old.write_bytes(several := converted + FILES["Outlook.pickle"] + pickle.dumps("end"))
    cli.text("upgrade", old)
    with old.open("rb") as file:
        law, outlook, end = (pickle.load(file) for _ in range(3))
    assert (law.mu, outlook, end) == (opened("ScalingLaw").mu, opened("Outlook"), "end")
    originals = sorted(old.parent.glob("*.orig*"))
    assert [path.read_bytes() for path in originals] == [FILES["ScalingLaw.pickle"], several]
    assert {stat.S_IMODE(path.stat().st_mode) for path in originals} == {old.stat().st_mode & 0o777}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"stack,count\n1,2\n", "not a whole pickle"),
        (FILES["ScalingLaw.pickle"][:-50], "not a whole pickle"),
        (b"", "nothing from pokerphysics"),
        (pickle.dumps([1, 2]), "nothing from pokerphysics"),
        (b"cmy_absent_rules\nleaving\n.", "needs leaving from the module my_absent_rules"),
        (b"cpokerphysics\nrestore\n(I2\nVa\n}tR.", "install a newer pokerphysics"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_left_alone_and_the_others_are_converted(cli, old, content, cause):
    (bad := old.with_name("bad")).write_bytes(content)
    status, out, err = cli.run("upgrade", bad, old)
    assert (status, err.count("\n"), bad.read_bytes()) == (2, 1, content)
    assert cause in err
    assert "upgraded" in out
    assert len(list(old.parent.iterdir())) == 3


def test_it_names_a_file_that_it_cannot_read_or_replace(cli, old):
    assert "No such file" in cli.error("upgrade", old.with_name("absent"))
    assert "not a file" in cli.error("upgrade", old.parent)
    old.chmod(0o444)
    assert "read-only" in cli.error("upgrade", old)
    assert list(old.parent.iterdir()) == [old]


def test_the_user_s_modules_come_from_the_working_folder(cli, old, monkeypatch):
    old.with_name("own_rule.py").write_text("def leaving(density, time):\n    return 0\n")
    old.write_bytes(FILES["Evolution-extra.pickle"].replace(b"__main__", b"own_rule"))
    monkeypatch.chdir(old.parent)
    cli.text("upgrade", old.name)
    assert pickle.loads(old.read_bytes()).times == 5
    del sys.modules["own_rule"]


def test_the_objects_of_the_user_s_script_pass_through(monkeypatch):
    source = (
        "import collections, dataclasses, enum\n"
        "Run = collections.namedtuple('Run', 'day stake')\n"
        "Kind = enum.Enum('Kind', 'LIVE ONLINE')\n"
        "@dataclasses.dataclass\nclass Study:\n    parts: list\n"
    )
    script = type(sys)("__main__")
    monkeypatch.setitem(sys.modules, "__main__", script)
    exec(source, vars(script))
    study = script.Study([script.Run(3, 0.5), script.Kind.LIVE, "DUEL"])
    data = pickle.dumps(study, 2).replace(b"X\4\0\0\0DUEL", b"cpokerphysics.terms\nDuel\n")
    study.parts[-1] = pp.Duel
    assert pickle.loads(upgraded(data)) == study
