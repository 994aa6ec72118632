"""The decorator for compiled code, on small modules of its own."""

import errno
import gc
import importlib
import os
import sys
from pathlib import Path

import numba
import pytest
from numba.core import event

from pokerphysics._support import jit

ENGINE = Path("jit_sample/topic/engine")
CALLEE = """from pokerphysics._support.jit import jit
@jit(inline="always")
def factor(): return {}
"""
CALLER = """from pokerphysics._support.jit import jit
from jit_sample.topic.callee import factor
@jit
def scaled(x): return factor() * x
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Imports the two modules, from different folders, as a new process would."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    (tmp_path / ENGINE).mkdir(parents=True)
    (tmp_path / ENGINE / "caller.py").write_text(CALLER)

    def load(factor):
        (tmp_path / ENGINE.parent / "callee.py").write_text(CALLEE.format(factor))
        for name in [name for name in sys.modules if name.startswith("jit_sample")]:
            del sys.modules[name]
        jit._sources_digest.cache_clear()
        importlib.invalidate_caches()
        return importlib.import_module("jit_sample.topic.engine.caller").scaled

    return load


def compiles(function, argument, expected):
    """Whether the call had to compile."""
    with event.install_recorder("numba:compile") as recorder:
        assert function(argument) == expected
    assert gc.isenabled()
    return bool(recorder.buffer)


def test_code_is_cached_until_a_function_that_it_calls_changes(load):
    scaled = load(2)
    assert compiles(scaled, 5, 10)
    assert compiles(scaled, 0.5, 1)
    again = load(2)
    assert not compiles(again, 5, 10)
    assert not compiles(again, 0.5, 1)
    assert compiles(load(3), 5, 15)


def test_the_cache_depends_on_the_decorators_too(load, tmp_path, monkeypatch):
    load(2)(5)
    monkeypatch.setattr(jit, "__file__", tmp_path / ENGINE / "caller.py")
    assert compiles(load(2), 5, 10)


@pytest.mark.parametrize(
    ("suffix", "damaged"),
    [
        ("nbi", lambda data: b""),
        ("nbc", lambda data: data[:-99]),
        ("nbc", lambda data: data[:500] + bytes(500) + data[1000:]),  # within the machine code
        ("sha256", lambda data: b""),
    ],
)
def test_a_damaged_cache_is_replaced(load, tmp_path, suffix, damaged):
    load(2)(5)
    for file in tmp_path.rglob(f"*.{suffix}"):
        file.write_bytes(damaged(file.read_bytes()))
    assert compiles(load(2), 5, 10)
    assert not compiles(load(2), 5, 10)


def test_it_works_where_the_cache_can_be_neither_read_nor_replaced(load, tmp_path):
    load(2)(5)
    for file in list(tmp_path.rglob("*.nb?")):
        file.unlink()
        file.mkdir()  # it fails as another user's file does, even for a superuser
    assert compiles(load(2), 5, 10)


def test_it_works_on_a_full_disk(load, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    scaled = load(2)
    monkeypatch.setattr(os, "replace", fail)
    assert scaled(5) == 10


@pytest.mark.skipif(sys.platform == "win32", reason="the cache is not under HOME there")
def test_it_works_where_no_cache_can_be_written(load, tmp_path, monkeypatch):
    blocker = tmp_path / ENGINE / "__pycache__"
    blocker.write_text("a file, so that not even the superuser can write below it")
    for variable in ("HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(variable, str(blocker))
    assert load(2)(5) == 10
    assert not list(tmp_path.rglob("*.nb?"))
