"""One seed, one result: whatever the workers, and however often the run is interrupted."""

import json
import math
import os
import shutil
import signal
import subprocess
import sys
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from pokerphysics import ExponentialBlinds, InputError, LevelBlinds, Tournament, simulate
from pokerphysics.simulation._cards import plan

pytestmark = pytest.mark.usefixtures("small_batches")

SMALL = Tournament(60, 10, ExponentialBlinds(1, 30))


def interrupt_after(share):
    def progress(done):
        if done > share:
            raise KeyboardInterrupt

    return progress


@pytest.mark.parametrize("method", ["fast", "reference"])
def test_workers_do_not_change_a_bit(bits, method):
    one = bits(simulate(SMALL, 300, method=method, workers=1))
    assert bits(simulate(SMALL, 300, method=method, workers=5)) == one
    with ThreadPoolExecutor(3) as executor:
        assert bits(simulate(SMALL, 300, method=method, executor=executor)) == one
    assert bits(simulate(SMALL, 300, method=method, seed=2)) != one


def test_a_run_does_not_depend_on_how_many_follow():
    assert simulate(SMALL, 500).durations[:7].tolist() == simulate(SMALL, 7).durations.tolist()


def test_merged_moments_are_those_of_the_runs():
    result = simulate(Tournament(2, 5, ExponentialBlinds(1, 10)), 1000)
    left = 1 + (result.durations[:, None] > result.times)
    assert result.players_left.value == pytest.approx(left.mean(axis=0))
    assert result.players_left.error == pytest.approx(left.std(axis=0, ddof=1) / 1000**0.5)


def test_progress_rises_to_one():
    seen = []
    simulate(SMALL, 200, progress=seen.append)
    assert seen == sorted(seen)
    assert (len(seen) > 10, seen[0] >= 0, seen[-1]) == (True, True, 1)


def test_one_huge_tournament_reports_progress_and_can_be_interrupted():
    huge = Tournament(100_000, 100, ExponentialBlinds(1, 100_000))  # many minutes, card by card
    with pytest.raises(KeyboardInterrupt):
        simulate(huge, 1, method="reference", progress=interrupt_after(0))


def test_memory_does_not_grow_with_the_stacks_seen(monkeypatch):
    monkeypatch.setattr(plan, "_KEPT_STACKS", 9000)
    tournament = Tournament(2000, 1, ExponentialBlinds(1, 2))
    first = simulate(tournament, 5)
    tracemalloc.start()
    result = simulate(tournament, 1000, workers=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.stacks(0.5).tolist() == first.stacks(0.5).tolist()
    assert result.snapshot(0.5).leader_ratios.size == 1000
    assert peak < 1000 * 1800 * 8 / 3


def test_an_interrupted_run_resumes_to_the_same_result(bits, tmp_path, monkeypatch):
    path, expected = tmp_path / "run.npz", bits(simulate(SMALL, 300))
    for share in (0.3, 0.7):
        with pytest.raises(KeyboardInterrupt):
            simulate(SMALL, 300, workers=1, checkpoint=path, progress=interrupt_after(share))
    seen = []
    assert bits(simulate(SMALL, 300, workers=3, checkpoint=path, progress=seen.append)) == expected
    assert seen[0] > 0.6
    monkeypatch.delattr(plan.Plan, "play")
    assert bits(simulate(SMALL, 300, checkpoint=path)) == expected


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
def test_the_command_resumes_after_a_kill_and_after_ctrl_c(cli, tmp_path, monkeypatch):
    monkeypatch.undo()  # the other process has batches of the usual size
    path = tmp_path / "run.npz"
    arguments = ["simulate", "--players", "2000", "--runs", "200", "--workers", "1"]
    expected = cli.json(*arguments)
    command = [sys.executable, "-m", "pokerphysics", *arguments, "--checkpoint", path]

    def saved_runs():
        if not path.exists():
            return 0
        with np.load(path) as archive:
            return len(archive["runs"])

    for stop, status in [(signal.SIGKILL, -9), (signal.SIGINT, 130)]:
        before = saved_runs()
        with subprocess.Popen(
            command,
            stderr=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            while saved_runs() == before and process.poll() is None:
                time.sleep(0.02)
            process.send_signal(stop)
            assert b"Traceback" not in process.communicate(timeout=60)[1]
        assert process.returncode == status
        assert before < saved_runs() < 200
    assert cli.json(*arguments, "--checkpoint", path) == expected


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"seed": 2}, "seed"),
        ({"runs": 11}, "runs"),
        ({"q": 0}, "q"),
        ({"method": "reference"}, "method"),
        ({"snapshots": [0.5]}, "snapshots"),
        ({"evaluation": lambda card, bets: card}, "evaluation"),
        ({"tournament": Tournament(61, 10, ExponentialBlinds(1, 30))}, "players"),
        ({"tournament": Tournament(60, 10, ExponentialBlinds(2, 30))}, "blinds"),
        ({"tournament": Tournament(60, 100, ExponentialBlinds(1, 30))}, "stack"),
    ],
)
def test_a_checkpoint_for_other_parameters_is_refused(tmp_path, change, named):
    arguments = {"tournament": SMALL, "runs": 10, "checkpoint": tmp_path / "run.npz"}
    simulate(**arguments)
    before = arguments["checkpoint"].read_bytes()
    with pytest.raises(InputError, match=rf"other parameters \(.*{named}"):
        simulate(**{**arguments, **change})
    assert arguments["checkpoint"].read_bytes() == before


def test_a_damaged_or_foreign_file_is_refused_and_kept(tmp_path):
    path = tmp_path / "run.npz"
    simulate(SMALL, 10, checkpoint=path)
    whole = path.read_bytes()
    with np.load(path) as archive:
        arrays = dict(archive)
    flipped = whole[:3000] + bytes([whole[3000] ^ 1]) + whole[3001:]
    before, _, after = whole.rpartition(b"moments.curves")
    entry = whole.index(b"PK\x01\x02")  # the first in the archive's directory
    for content in (
        b"",
        b"notes",
        whole[: len(whole) // 2],
        flipped,
        before + b"noments.curves" + after,
        whole[: entry + 8] + b"\x01" + whole[entry + 9 :],  # marked as encrypted
        whole.replace(b"(2, 3, 201)", b"(2, 3, 101)"),  # a shape that stops short of the checksum
    ):
        path.write_bytes(content)
        with pytest.raises(InputError, match="cannot be read as a checkpoint"):
            simulate(SMALL, 10, checkpoint=path)
        assert path.read_bytes() == content
    header = json.dumps({**json.loads(str(arrays["header"])), "version": 99})
    np.savez(path, **{**arrays, "header": header})
    with pytest.raises(InputError, match="format 99"):
        simulate(SMALL, 10, checkpoint=path)


def other_exp(monkeypatch):
    """Change the last bit of NumPy's exp, as a processor without FMA does now and then."""
    exp = np.exp
    monkeypatch.setattr(np, "exp", lambda x: np.nextafter(exp(x), np.where(x == 0, 1, np.inf)))


def test_a_checkpoint_moves_between_processors(tmp_path, monkeypatch):
    def play(last_bit):
        options = {"q": 0.1 * last_bit, "evaluation": lambda card, bets: card * last_bit}
        return simulate(SMALL, 10, checkpoint=tmp_path / "run.npz", **options).durations.tolist()

    expected = play(1)
    other_exp(monkeypatch)
    monkeypatch.delattr(plan.Plan, "play")
    assert play(1 - 2**-52) == expected


@pytest.mark.parametrize("moved", [False, True])
def test_a_format_1_file_of_the_first_release_resumes(tmp_path, monkeypatch, moved):
    """That release wrote 215 of these runs to the file, and gave these results for all 600."""
    monkeypatch.undo()  # it had batches of the usual size
    if moved:
        other_exp(monkeypatch)
    path, seen = shutil.copy(Path(__file__).parent / "data/format_1.npz", tmp_path), []

    def resume(blinds):
        tournament, q = Tournament(12, 40, blinds), math.sqrt(2 / 9000)
        return simulate(
            tournament, 600, q=q, snapshots=[0.25], checkpoint=path, progress=seen.append
        )

    for other in (ExponentialBlinds(1, 1000.01), ExponentialBlinds(2, 1000), LevelBlinds([1], 1)):
        with pytest.raises(InputError, match=r"other parameters \(blinds\)"):
            resume(other)
    result = resume(ExponentialBlinds(1, 1000))
    assert seen[0] >= 215 / 600
    assert result.durations.sum() == 1_562_344
    assert result.snapshots[0].second_moment.value == pytest.approx(1.2243636433588507, rel=1e-9)


def test_one_failed_save_warns_and_the_run_goes_on(cli, tmp_path, monkeypatch):
    def held_once(*_):
        monkeypatch.undo()
        raise PermissionError(13, "Permission denied")

    command, path = ("simulate", "--players", 20, "--runs", 30, "--json"), tmp_path / "run.npz"
    monkeypatch.setattr(Path, "replace", held_once)
    status, out, err = cli.run(*command, "--checkpoint", path)
    assert (status, json.loads(out)["runs"], err.count("\n")) == (0, 30, 1)
    assert err.startswith("warning: a checkpoint was skipped")
    with np.load(path) as archive:
        assert len(archive["runs"]) == 30


def test_the_engines_give_the_same_tournaments_without_the_compiler(capsys):
    program = """
import pokerphysics as pp
for method in ("fast", "reference"):
    tournament = pp.Tournament(140, 4, pp.ExponentialBlinds(1, 6), seats=10)
    result = pp.simulate(tournament, 2, method=method, q=0.1)
    print(result.durations, result.lead_changes, result.r_max_per_run, result.all_in_rate)
"""
    exec(program, {})
    command, environment = [sys.executable, "-W", "error", "-c", program], os.environ.copy()
    environment["NUMBA_DISABLE_JIT"] = "1"
    assert subprocess.check_output(command, env=environment).split() == (
        capsys.readouterr().out.encode().split()
    )


def test_a_seed_gives_the_tournaments_that_old_checkpoints_hold():
    """If this must change, so must the checkpoint's format version."""
    assert simulate(SMALL, 4).durations.tolist() == [138, 115, 133, 148]
    assert simulate(SMALL, 4, method="reference").durations.tolist() == [155, 139, 146, 164]
