"""A pickle holds a format version, public names and plain data."""

import copy
import importlib
import inspect
import pickle
import runpy
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import pokerphysics as pp
from pokerphysics._support import stored

SCRIPT = runpy.run_path(str(Path(__file__).with_name("released.py")))
flattened, answers, result = SCRIPT["flattened"], SCRIPT["answers"], SCRIPT["result"]
GROUPS = [pp.Group("strong", 0.25, win_chance=0.6), pp.Group("weak", 0.75)]
GROUPED = pp.Tournament(400, 10, SCRIPT["BLINDS"], sigma=2, groups=GROUPS)
NEWER = {
    "groups": lambda: pp.solve_fokker_planck(GROUPED, [6, 0, 3], tol=1e-2),
    "terms": lambda: [
        pp.ShoveOrFold(0.1),
        pp.Encounter(0.1, [(0.5, 0), (0.5, 0)]),
        SCRIPT["BLINDS"],
    ],
}
KEEP_MORE = ["Evolution", "Forecast", "Derivation-own", "Report"]
PACKAGES = "events games holdem prizes simulation solvers symbolic terms tournament validation"
NOT_RESULTS = {"FipyModel", "Skip", "Worksheet"}


@dataclass(frozen=True)
class Flips(pp.terms.Term):
    rate: float

    def parts(self):
        return [pp.Duel(self.rate)]


def again(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("name", [*KEEP_MORE, *NEWER])
def test_a_pickle_names_nothing_private_and_gives_the_same_answers(name, repickled):
    made = NEWER[name]() if name in NEWER else result(name)
    before = answers(made)  # so that it holds whatever it keeps
    copied = repickled(repickled(made))
    np.testing.assert_equal(flattened(copied), flattened(made))
    np.testing.assert_equal(answers(copied), before)


@pytest.mark.parametrize("package", PACKAGES.split())
def test_every_public_class_is_stored_so(package):
    module = importlib.import_module(f"pokerphysics.{package}")
    for name in set(module.__all__) - NOT_RESULTS:
        if inspect.isclass(kind := getattr(module, name)):
            assert issubclass(kind, stored.Stored)
            assert stored._path_of(kind) == f"{module.__name__}.{name}"


def test_an_evolution_solves_again_only_for_what_lies_between_its_times(monkeypatch):
    made = NEWER["groups"]()
    copied = again(made)
    with monkeypatch.context() as patch:
        patch.delattr("pokerphysics.solvers._forward.accuracy.solve_within")
        for ours, theirs in (made, copied), (made.groups["weak"], copied.groups["weak"]):
            assert theirs.density([3, 20]).tolist() == ours.density([3, 20]).tolist()
        assert copied.leader.tolist() == made.leader.tolist()
    assert copied.time_at(300) == made.time_at(300)
    assert copied.error_estimate == made.error_estimate
    stages = [pp.solve_fokker_planck(GROUPED, 7, stacks=e, tol=1e-2) for e in (made, copied)]
    assert stages[0].players_left == stages[1].players_left


def test_a_term_of_one_s_own_keeps_its_class():
    term = Flips(0.1, name="flips", who="weak")
    assert copy.deepcopy(term) == copy.copy(term) == term
    assert copy.copy(pp.Range("AA")) == pp.Range("AA")
    assert term.__reduce_ex__(4)[1] == (Flips,)


def test_a_newer_format_is_refused(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(stored, "FORMAT", 2)
        data = pickle.dumps(GROUPED)
    with pytest.raises(pp.InputError, match=r"format 2.*up to format 1; install a newer"):
        pickle.loads(data)
