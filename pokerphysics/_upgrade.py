"""Converting the pickles of commit 279d36e, which name private classes, to format 1.

A public class is found by its name, and a private one is read as a `_Record` of its data. Nothing
is solved: an `Evolution` or a `Prospects` solves again from its inputs when it needs to.
"""

import copy
import copyreg
import importlib
import io
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np

import pokerphysics as pp
from pokerphysics._support.errors import InputError
from pokerphysics._support.stored import Plain, restore
from pokerphysics.model.groups import EVERYONE

# What a Derivation and a Report hold, which is as it was.
_UNCHANGED = (
    "pokerphysics.symbolic._blocks",
    "pokerphysics.symbolic._derivations.figures",
    "pokerphysics.validation._claim",
    "pokerphysics.validation._figures",
)


def upgraded(data: bytes) -> bytes:
    """A file of one or more pickles in today's format; the same bytes if it already is."""
    stream, parts, is_ours = io.BytesIO(data), [], False
    with _script() as script:
        while (begin := stream.tell()) < len(data):
            reader = _Reader(stream, script)
            value = reader.load()
            is_ours |= reader.is_ours
            is_old = reader.is_ours and not reader.is_current
            parts.append(pickle.dumps(value) if is_old else data[begin : stream.tell()])
    if not is_ours:
        raise InputError("it holds nothing from pokerphysics")
    return b"".join(parts)


class _Record:
    """Stands for a class or a function that is not here. An instance pickles as it was read."""

    arguments: tuple[Any, ...]
    state: Any = None
    is_called = False

    def __new__(cls, *arguments: Any) -> "_Record":
        record = super().__new__(cls)
        record.arguments = arguments
        return record

    def __init__(self, *_: Any) -> None:
        self.is_called = True

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def __getitem__(self, name: str) -> Any:
        return self.state[name]

    def __reduce__(self) -> tuple[Any, ...]:
        kind, arguments = type(self), vars(self).get("arguments", ())
        if self.is_called:
            return kind, arguments, self.state
        return copyreg.__newobj__, (kind, *arguments), self.state  # type: ignore[attr-defined]


@contextmanager
def _script() -> Iterator[ModuleType]:
    """A stand-in for the user's script, whose functions and classes a pickle only names."""
    running = sys.modules["__main__"]
    sys.modules["__main__"] = script = ModuleType("__main__")
    try:
        yield script
    finally:
        sys.modules["__main__"] = running


class _Reader(pickle.Unpickler):
    def __init__(self, stream: io.BytesIO, script: ModuleType) -> None:
        super().__init__(stream)
        self._script, self.is_ours, self.is_current = script, False, False

    def find_class(self, module: str, name: str) -> Any:
        if module == "__main__":
            return vars(self._script).setdefault(name, _record(module, name))
        root, package, *_ = *module.split("."), ""
        if root != "pokerphysics":
            try:
                found = super().find_class(module, name)
            except (ImportError, AttributeError) as error:
                raise InputError(
                    f"it needs {name} from the module {module}, which cannot be imported "
                    f"({error}); install that module, or run this in the folder that holds it"
                ) from error
            return _method if found is getattr else found
        self.is_ours = True
        self.is_current |= name == restore.__name__
        is_public = package and not package.startswith("_")
        home = importlib.import_module(f"{root}.{package}") if is_public else pp
        if name in getattr(home, "__all__", ()):
            found = getattr(home, name)
            return _converting(found) if name in _CONVERSIONS else found
        if module in _UNCHANGED:
            return getattr(importlib.import_module(module), name)
        return _record(module, name)


@cache
def _record(module: str, name: str) -> type[_Record]:
    return type(name, (_Record,), {"__module__": module})


def _method(owner: object, name: str) -> object:
    """A bound method, which a pickle gets by `getattr`. That of a record is a call to be made."""
    return _Call(owner, name) if isinstance(owner, _Record) else getattr(owner, name)


class _Call(_Record):
    """The method ``arguments[1]`` of the record ``arguments[0]``."""

    def __call__(self) -> None:
        """Never called, but `functools.partial` insists."""

    def __reduce__(self) -> tuple[Any, ...]:
        return getattr, self.arguments


@cache
def _converting(kind: Any) -> type:
    """A class whose instances become those of `kind` as they are read, wherever they are held."""

    def convert(self: Any, old: Plain) -> None:
        object.__setattr__(self, "__class__", kind)
        self.__setstate__(kind._attributes(_CONVERSIONS[kind.__name__](old)))

    return type(kind.__name__, (kind,), {"__slots__": (), "__setstate__": convert})


def _public(old: Plain) -> Plain:
    return {name: value for name, value in old.items() if not name.startswith("_")}


def _inputs(problem: _Record, method: str, times: object) -> Plain:
    """An `extra_term` was the last of the terms."""
    tournament, extra_term = problem["tournament"], None
    if tournament.terms and type(tournament.terms[-1]).__name__ == "ExtraTerm":
        tournament, extra_term = copy.copy(tournament), tournament.terms[-1]["function"]
        vars(tournament)["terms"] = tournament.terms[:-1]
    start = {"time": problem["start"], "stacks": problem["stacks"], "spread": 0.0}
    return {
        "tournament": tournament,
        "extra_term": extra_term,
        "start": start | {"counts": problem["counts"][None]},
        "tol": problem["tolerance"],
        "method": method,
        "times": times,
    }


def _evolution(old: Plain) -> Plain:
    """It holds the distributions at its times only if one had been asked for."""
    tables = {}
    for row, profile in zip(old["times"].argsort(), old.get("_kept_profiles", ()), strict=False):
        table = {name[1:]: value for name, value in profile.state.items() if name != "_survival"}
        tables[int(row)] = table if "density" in table else table | {"given": True}
    inputs = _inputs(old["_trajectory"]["problem"], old["method"], old["_solved_times"])
    profiles = {"inputs": inputs, "times": old["times"], "tables": tables}
    return _public(old) | {"groups": {}, "_profiles": profiles}


def _prospects(old: Plain) -> Plain:
    problem = old["_course"]["problem"]
    return _public(old) | {
        "who": None,
        "tol": problem["tolerance"],
        "finish": old["_course"]["last"]["time"],
        "_field_size": float(problem["counts"].sum()),
        "_inputs": _inputs(problem, "fipy", np.array([old["start"], np.inf])),
        "_players": [(replace(EVERYONE, win_chance=old["win_chance"]), 1.0)],
        "_rebuys": old["_rebuys"],
        "_is_strict": old["_is_strict"],
    }


def _scaling_law(old: Plain) -> Plain:
    tournament = None if old["_model"] is None else old["_model"]["tournament"]
    return _public(old) | {"groups": {}, "_curve": _curve(old["_shape"]), "_tournament": tournament}


def _curve(shape: _Record) -> Plain:
    if type(shape).__name__ == "Weibull":
        return {"kind": "weibull", "power": shape["power"]}
    raw, mass, mean = shape.arguments[:3]
    if type(shape).__name__ == "Piecewise":
        density = raw["density"]
        panels = {"edges": density["panels"]["edges"], "f": density["f"], "power": density["power"]}
        tail = {"last": raw["last"], "rate": raw["rate"], "has_wall": True}
        return {"kind": "panels", "mean": mean, **panels, **tail}
    if isinstance(raw, _Call):
        profile = raw.arguments[0]
        grid = tuple(profile["grid"][name] for name in ("size", "length", "core", "bend"))
        values = {"u": profile["u"], "rate": profile["rate"], "mass": mass, "mean": mean}
        return {"kind": "series", "grid": grid, **values}
    return {"kind": "rare", "rate": raw.args[0], "log_amplitude": raw.args[1], "mean": mean}


def _forecast(old: Plain) -> Plain:
    from pokerphysics.events._forecast.event import Event
    from pokerphysics.events._forecast.large_field import SHORT

    course, large = old["_course"], None
    if (crowd := course["_crowd"]) is not None:
        minutes, times, field = crowd["minutes"], crowd["_times"], crowd["_field"]
        stacks = [
            np.column_stack([part.quantile([SHORT, 0.5]), part.leader])[:rows]
            for part, rows in field["_parts"]
        ]
        large = {
            "minutes": minutes,
            "handover": crowd["handover"],
            "_times": times,
            "_counts": np.append(field["players_left"][minutes < times[-1]], 1.0),
            "_stacks": np.concatenate(stacks),
        }
    event = course["event"].state
    plain = {
        "event": {each.name: event[each.name] for each in fields(Event)},
        "purchases": event["sales"].state if "sales" in event else {},
        "large": large,
        "endgame": course["_endgame"].state,
    }
    return old | {"_course": plain}


def _push_fold(old: Plain) -> Plain:
    """It keeps its ranges, which were solved without overcalls."""
    from pokerphysics.games._push_fold.valuation import Valuation

    payouts = None if old["payouts"] is None else np.array(old["payouts"])
    valuation = Valuation(np.array(old["stacks"]), np.empty(0), payouts)
    none = np.empty((0, old["gains"].shape[-1]))
    return old | {
        "others": (),
        "overcalls": {},
        "gain_errors": np.zeros_like(old["gains"]),
        "exploitability_error": 0.0,
        "bubble_factors": tuple(valuation.bubble_factors(old["folded"]).tolist()),
        "_overcall_frequencies": none,
        "_overcall_gains": none,
    }


def _chart(old: Plain) -> Plain:
    played = old["frequencies"] >= 0.5
    gaps = (played[1:] > played[:-1]).any(axis=0)
    return old | {"gaps": gaps, "deepest_errors": np.zeros(gaps.shape)}


_CONVERSIONS: dict[str, Callable[[Plain], Plain]] = {
    "Evolution": _evolution,
    "Prospects": _prospects,
    "ScalingLaw": _scaling_law,
    "Forecast": _forecast,
    "Outlook": lambda old: old | {"value_error": None},
    "ParticleSimulation": lambda old: old | {"groups": {}},
    "PushFoldSolution": _push_fold,
    "PushFoldChart": _chart,
}
